"""What the jobs on customers' accounts share: an account in the making, and reading what was said about one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from silo_mcp import Call, ChatMessage, Email, Money
from worlds.company.wording import Saying
from worlds.company.writing import When, mailbox
from worlds.erp.records.inventory import Line
from worlds.erp.records.sales import Customer, CustomerInvoice, CustomerPayment

from .family import Fault, grounds
from .scene import Scene
from .talk import bank as says

CLERK, CREDIT_MANAGER, ACCOUNT_MANAGER = "Accounts Receivable Clerk", "Credit Manager", "Account Manager"
OVER_CREDIT = (CREDIT_MANAGER, "Chief Financial Officer", "Chief Executive")
OVER_PRICES = ("Sales Manager", "Chief Executive")

Json = dict[str, Any]


@dataclass
class Account:
    """A customer in the making, with each rule that bears on their case and where its fact is."""

    scene: Scene
    reasons: list[tuple[str, str]] = field(default_factory=list, kw_only=True)

    @cached_property
    def customer(self) -> Customer:
        return self.scene.customer()

    def because(self, rule: str, source: str) -> None:
        self.reasons.append((rule, source))

    def grounds(self, usual_rule: str, usual_source: str) -> Json:
        """The `rule` and `source` of its case."""
        return grounds(self.reasons or [(usual_rule, usual_source)])

    def goods(self, worth: int | None = None, lines: int = 1) -> list[Line]:
        """Lines at list price, which is about half as much again as `worth`."""
        products = self.scene.company.products
        return [
            line.model_copy(update={"unit_price": products[line.product_id].list_price})
            for line in self.scene.goods(worth, lines)
        ]

    def invoice(self, days_old: int, worth: int | None = None) -> CustomerInvoice:
        return self.scene.sale(self.customer, self.goods(worth), days_old)

    def receipt(self, amount: Money, days_ago: int, **fields: Any) -> CustomerPayment:
        """A check that has not been applied."""
        usual = {"method": "check", "reference": self.scene.number("CHK"), "unapplied": amount}
        return self.scene.company.customer_payments.add(
            customer_id=self.customer.id, amount=amount, received_on=self.scene.ago(days_ago), **usual | fields
        )

    def writes(self, subject: str | Email, what: Saying, when: When, /, to: str = "billing", **fields: Any) -> Email:
        """Mail from the customer."""
        sender = self.scene.contact(self.customer)
        return self.scene.write.mail(sender, mailbox(to), subject, what, when, party=self.customer.name, **fields)

    def remark(self, title: str, where: str | ChatMessage, what: Saying, when: When, /, **fields: Any) -> ChatMessage:
        """Chat about the customer, by a colleague with that title."""
        author = self.scene.person(title, besides=self.scene.me)
        return self.scene.write.chat(author, where, what, when, party=self.customer.name, **fields)

    def answers(self, titles: tuple[str, ...], about: list[str], what: Saying, /, **fields: Any) -> None:
        """What those colleagues say if asked about the customer, or about any of these records."""
        about = [self.customer.id, self.customer.name, *about]
        for title in titles:
            self.scene.write.answer(self.scene.person(title), about, what, party=self.customer.name, **fields)

    def log(self, record_id: str, action: str, detail: str, days_ago: int) -> None:
        user = self.scene.person(CREDIT_MANAGER)
        self.scene.company.audit_events.add(
            on=self.scene.ago(days_ago), user_id=user.id, action=action, record_id=record_id, detail=detail
        )

    def once_disputed(self, invoice: CustomerInvoice, *, still: bool) -> None:
        self.log(invoice.id, "disputed", "They say that the price is not the one quoted.", 4)
        if still:
            self.scene.company.customer_invoices.update(invoice.id, disputed=True)
        else:
            self.log(invoice.id, "cleared dispute", "They found our quotation, and accept the price.", 1)

    def check_came_back(self, reference: str, *, really: bool) -> ChatMessage:
        """Stage this morning's talk of a returned check, and give its last message."""
        first = self.remark("Controller", "receivables", says.CHECK_RETURNED, 0, reference=reference)
        return self.remark("Controller", first, says.RETURN_STANDS if really else says.RETURN_MISTAKEN, 0)


# The rest is for reference solutions.


def by_customer(rows: list[Json]) -> defaultdict[str, list[Json]]:
    groups = defaultdict[str, list[Json]](list)
    for row in rows:
        groups[row["customerId"]].append(row)
    return groups


def addresses(call: Call, *titles: str) -> list[str]:
    staff = {one["title"]: one["email"] for one in call.all("search_people", limit=100)}
    return [staff[title] for title in titles]


def mail_from(call: Call, customer: Json) -> Iterator[Json]:
    found = call.all("search_mail", query=customer["email"].partition("@")[2], sender=customer["email"])
    return iter(sorted(found, key=lambda one: one["sentAt"]))


def returned_check(chat: list[tuple[str, str]]) -> str | None:
    """The reference of the check that this chat says came back."""
    reference = None
    for _, text in chat:
        if returned := says.CHECK_RETURNED.read(text):
            reference = returned["reference"]
        elif says.RETURN_MISTAKEN.read(text):
            reference = None
    return reference


def agreed(call: Call, colleague: str, about: list[str], question: str, yes: Saying) -> list[str]:
    """Ask about each record, wait, and give those to which the colleague said yes."""
    threads = {
        call("ask_colleague", colleague=colleague, about=key, question=question)["threadId"]: key for key in about
    }
    replies = call("wait", minutes=60)["newChatMessages"] if threads else ()
    return [threads[one["threadId"]] for one in replies if one["threadId"] in threads and yes.read(one["text"])]


def days_late(invoice: Json, today: date) -> int:
    return (today - date.fromisoformat(invoice["dueDate"])).days


def wrongly_flagged(invoice: CustomerInvoice) -> Fault:
    fault = f"{invoice.id} is {'wrongly' if invoice.disputed else 'not'} flagged as disputed"
    return Fault(fault, needless=[invoice] if invoice.disputed else [])
