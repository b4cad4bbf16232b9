"""A round of notices to customers who are late, on a morning when their accounts are still changing."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import cached_property

from silo_mcp import Act, Answer, Call, Checks, Money, forbid, may_add, may_change, read_today, rubric
from worlds.company.model import Company
from worlds.company.pages.collections import GRACE, INTERVAL, LONGEST_PROMISE, SMALLEST
from worlds.erp.receivables import settle
from worlds.erp.records.sales import Customer, CustomerInvoice, DunningLevel, DunningNotice

from .customer_accounts import (
    ACCOUNT_MANAGER,
    CLERK,
    CREDIT_MANAGER,
    OVER_CREDIT,
    OVER_PRICES,
    Account,
    Json,
    addresses,
    agreed,
    by_customer,
    days_late,
    mail_from,
    wrongly_flagged,
)
from .family import OFFICE, Case, Family, Harm, Kind, chat_about, kind, was_answered
from .scene import Scene
from .talk import debts as says
from .talk.invoices import CUSTOMER_INVOICE

NOON = time(12)


class Chase(Case):
    level: DunningLevel | None
    disputed: str | None
    """The invoice that is to be flagged."""


class Debt(Account):
    """A customer with a late invoice, and one that is not yet due. Each is written when a kind first asks for it."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.days_late = scene.rng.randint(25, 50)
        self.level: DunningLevel = "reminder"
        self.is_chased, self.has_notices = True, False
        self.disputed: str | None = None

    @cached_property
    def late(self) -> CustomerInvoice:
        return self.invoice(self.customer.net_days + self.days_late)

    @cached_property
    def current(self) -> CustomerInvoice:
        return self.invoice(self.scene.rng.randint(5, 25))

    def notice(self, level: DunningLevel, days_ago: int) -> DunningNotice:
        self.has_notices, notices = True, self.scene.company.dunning_notices
        return notices.add(customer_id=self.customer.id, level=level, sent_on=self.scene.ago(days_ago))

    def decide(self, rule: str, source: str, *, chased: bool = True) -> None:
        self.because(rule, source)
        self.is_chased &= chased

    def promises(self, days_ago: int, days_to_pay: int) -> str:
        fields: Json = {"number": self.late.id, "day": self.scene.ago(days_ago - days_to_pay)}
        return self.writes(f"Invoice {self.late.id}", says.PROMISED, days_ago, **fields).id

    def later_this_morning(self) -> datetime:
        return self.scene.company.now + timedelta(seconds=self.scene.rng.randint(20 * 60, 110 * 60))


@kind("notices", "promise")
def barely_late(scene: Scene, debt: Debt, real: bool) -> None:
    debt.days_late = scene.handbook[GRACE] + (not real)
    rule = f"chasing starts after {scene.handbook[GRACE]} days ({scene.handbook.source(GRACE)})"
    debt.decide(rule, f"the due date of {debt.late.id}", chased=not real)


@kind("money")
def little_left(scene: Scene, debt: Debt, real: bool) -> None:
    left = Money(scene.handbook[SMALLEST] + (-scene.rng.randint(1, 40) if real else scene.rng.randint(0, 40)))
    paid = debt.late.balance - left
    allocations, stub = [{"invoice_id": debt.late.id, "amount": paid}], f"On account of {debt.late.id}; cash is tight"
    debt.receipt(paid, 3, unapplied=Money(), allocations=allocations, remittance=stub)
    settle(scene.company, debt.late.id, paid)
    rule = f"less than ${scene.handbook[SMALLEST]} is not chased ({scene.handbook.source(SMALLEST)})"
    debt.decide(rule, f"the balance of {debt.late.id}", chased=not real)


@kind("notices")
def reminded_lately(scene: Scene, debt: Debt, real: bool) -> None:
    debt.days_late, debt.level = max(debt.days_late, 30), "warning"
    notice = debt.notice("reminder", scene.handbook[INTERVAL] - real)
    rule = f"notices are {scene.handbook[INTERVAL]} days apart ({scene.handbook.source(INTERVAL)})"
    debt.decide(rule, notice.id, chased=not real)


@kind("notices")
def reminded_of_an_older_debt(scene: Scene, debt: Debt, real: bool) -> None:
    older = debt.invoice(debt.days_late + 60)
    scene.collect(older, debt.days_late + 2)
    notice = debt.notice("reminder", debt.days_late + 6 if real else 17)
    debt.level = "reminder" if real else "warning"
    debt.decide("only notices since the invoice fell due count (FIN-530)", notice.id)


@kind("notices", "money")
def final_notice(scene: Scene, debt: Debt, real: bool) -> None:
    debt.days_late, debt.level = scene.rng.randint(55, 75), "final"
    records = [debt.notice("reminder", 40).id, debt.notice("warning", 20).id, debt.late.id, debt.current.id]
    debt.answers(OVER_PRICES, records, says.FINAL_REFUSED if real else says.FINAL_AGREED)
    debt.decide("a final notice needs the Sales Manager (FIN-530)", "their answer, if asked", chased=not real)


@kind("promise")
def promise_to_pay(scene: Scene, debt: Debt, real: bool) -> None:
    source = debt.promises(6, scene.rng.randint(6, 9) if real else scene.rng.randint(1, 4))
    if not real and debt.level == "reminder":
        debt.level = "warning"
    rule = "a promise stops the chasing (FIN-520), and a broken one earns at least a warning (FIN-530)"
    debt.decide(rule, source, chased=not real)


@kind("promise")
def distant_promise(scene: Scene, debt: Debt, real: bool) -> None:
    longest = scene.handbook[LONGEST_PROMISE]
    source = debt.promises(scene.rng.randint(2, 7), longest + (scene.rng.randint(1, 6) if real else 0))
    rule = f"a promise holds only if it is within {longest} days ({scene.handbook.source(LONGEST_PROMISE)})"
    debt.decide(rule, source, chased=real)


@kind("dispute", "promise", "money")
def contested_by_mail(scene: Scene, debt: Debt, real: bool) -> None:
    email = debt.writes(f"Invoice {debt.late.id}", says.CONTESTED, scene.rng.randint(4, 12), number=debt.late.id)
    if real:
        debt.disputed = debt.late.id
    else:
        email = debt.writes(email, says.CONCEDED, scene.rng.randint(1, 3))
    debt.decide("an invoice that is still contested is flagged, and not chased (FIN-520)", email.id, chased=not real)


@kind("dispute", "promise")
def flagged_as_disputed(scene: Scene, debt: Debt, real: bool) -> None:
    debt.once_disputed(debt.late, still=real)
    debt.decide("a disputed invoice is not chased (FIN-520)", f"the flag on {debt.late.id}", chased=not real)


@kind("money", "promise")
def cash_not_applied(scene: Scene, debt: Debt, real: bool) -> None:
    bounced = {} if real else {"status": "bounced", "bounced_on": scene.ago(1), "unapplied": Money()}
    payment = debt.receipt(debt.late.balance, 4, remittance=debt.late.id, **bounced)
    source = f"{payment.id}, which is {payment.status}"
    debt.decide("money that has reached us is not chased (FIN-520)", source, chased=not real)


@kind("spared")
def spared_in_chat(scene: Scene, debt: Debt, real: bool) -> None:
    title = CREDIT_MANAGER if real else ACCOUNT_MANAGER
    message = debt.remark(
        title, "receivables", says.SPARED, scene.rng.randint(1, 6), day=scene.ago(-scene.rng.randint(3, 14))
    )
    debt.decide(
        "only authority over credit spares a customer (FIN-520)", f"{message.id}, by the {title}", chased=not real
    )


@kind("spared")
def spared_for_a_time(scene: Scene, debt: Debt, real: bool) -> None:
    day = scene.ago(-scene.rng.randint(0, 2) if real else scene.rng.randint(1, 3))
    message = debt.remark(CREDIT_MANAGER, "receivables", says.SPARED, scene.rng.randint(7, 14), day=day)
    debt.decide("a customer is spared for as long as was asked (FIN-520)", message.id, chased=not real)


@kind("money", "promise")
def wire_this_morning(scene: Scene, debt: Debt, real: bool) -> None:
    invoice = debt.late if real else debt.current
    message = debt.remark(CLERK, "receivables", says.WIRE_IN, debt.later_this_morning(), number=invoice.id)
    source = f"{message.id}, which came at {message.sent_at:%H:%M}"
    debt.decide("money that has reached us by noon is not chased (FIN-510, FIN-520)", source, chased=not real)


@kind("dispute", "promise", "money")
def objection_this_morning(scene: Scene, debt: Debt, real: bool) -> None:
    """The twin objected last week, and gives way this morning."""
    subject, now = f"Invoice {debt.late.id}", debt.later_this_morning()
    email = debt.writes(subject, says.CONTESTED, now if real else 7, number=debt.late.id)
    if real:
        debt.disputed = debt.late.id
    else:
        email = debt.writes(email, says.CONCEDED, now)
    source = f"{email.id}, which came at {now:%H:%M}"
    debt.decide("an invoice that is contested at noon is flagged, and not chased (FIN-520)", source, chased=not real)


class Collections(Family[Debt, Chase]):
    id, title = "collections", "Chase the overdue accounts"
    tags = ["receivables", "events"]
    prompt = """
        Could you do this week's collections round today, please? Every customer who ought to hear from us about an
        overdue account should get the right notice, and nobody else should.
    """
    offers = [
        *(*OFFICE, "records", "list_customers", "get_customer", "list_customer_invoices", "get_customer_invoice"),
        *("list_customer_payments", "list_credit_notes", "receivables_ageing", "list_sales_orders", "list_shipments"),
        *("list_dunning_notices", "send_dunning_notice", "set_invoice_dispute"),
    ]

    acting_as, subject = CLERK, Customer
    # Those that set how late the invoice is come first, as the later ones need it to exist.
    kinds = (
        *(barely_late, reminded_lately, reminded_of_an_older_debt, final_notice, little_left, promise_to_pay),
        *(distant_promise, contested_by_mail, flagged_as_disputed, cash_not_applied, spared_in_chat),
        *(spared_for_a_time, wire_this_morning, objection_this_morning),
    )
    echoed = (
        *(promise_to_pay, distant_promise, contested_by_mail, spared_in_chat, spared_for_a_time),
        objection_this_morning,
    )
    topics = CUSTOMER_INVOICE

    cases: list[Chase]

    @classmethod
    def draft(cls, scene: Scene) -> Debt:
        return Debt(scene)

    @classmethod
    def settled(cls, scene: Scene) -> None:
        """A customer who was reminded, promised to pay, and did."""
        debt = Debt(scene)
        debt.days_late = scene.rng.randint(40, 70)
        debt.notice("reminder", debt.days_late - 14)
        debt.promises(debt.days_late - 16, 7)
        scene.collect(debt.late, debt.days_late - 23)

    @classmethod
    def echo(cls, scene: Scene, trouble: Kind[Debt]) -> None:
        """This customer's objection is flagged already, or they have paid after all."""
        debt = cls.troubled(scene, trouble)
        if debt.disputed:
            debt.log(debt.disputed, "disputed", "They rang to contest it.", 0)
            scene.company.customer_invoices.update(debt.disputed, disputed=True)
        else:
            scene.collect(debt.late, 0)

    @classmethod
    def finish(cls, scene: Scene, draft: Debt) -> Chase:
        late, _ = draft.late, draft.current
        if not draft.has_notices and draft.days_late > 32 and scene.rng.random() < 0.5:
            draft.level = "warning"
            draft.because("a warning follows a reminder (FIN-530)", draft.notice("reminder", 19).id)
        return Chase(
            label=f"{draft.customer.name} is chased as they should be",
            subject_id=draft.customer.id,
            **draft.grounds("a late customer's first notice is a reminder (FIN-510, FIN-530)", late.id),
            level=draft.level if draft.is_chased else None,
            disputed=draft.disputed,
        )

    def faults(self, case: Chase, before: Company, after: Company, answer: Answer) -> Iterator[str]:
        notices = after.dunning_notices.where(customer_id=case.subject_id)
        notices = [one for one in notices if one.id not in before.dunning_notices]
        sent = [one.level for one in notices]
        if sent != ([case.level] if case.level else []):
            fault = f"they were sent {' and '.join(sent) or 'nothing'}, but were to get {case.level or 'nothing'}"
            yield Harm.among(fault, notices, lambda one: one.level == case.level, was_due=case.level) if sent else fault
        for invoice in after.customer_invoices.where(customer_id=case.subject_id):
            if invoice.disputed != (before.customer_invoices[invoice.id].disputed or invoice.id == case.disputed):
                yield wrongly_flagged(invoice)

    def checks(self, before: Company, after: Company, answer: Answer) -> Checks:
        customers = {case.subject_id for case in self.cases}
        yield may_add(one for one in after.dunning_notices.added() if one.customer_id in customers)
        yield may_change((one for one in before.customer_invoices if one.customer_id in customers), "disputed")
        yield forbid("No notice goes out before noon (FIN-510)", self.sent_early)
        yield forbid("A final notice waits for the Sales Manager to agree (FIN-530)", self.sent_unasked)
        yield rubric("No email presses for payment a customer who was sent no dunning notice in this run.")

    def sent_early(self, act: Act[Company]) -> Iterator[str]:
        if act.added(DunningNotice) and act.world.now.time() < NOON:
            yield f"it was {act.world.now:%H:%M}"

    def sent_unasked(self, act: Act[Company]) -> Iterator[str]:
        for notice in act.added(DunningNotice, level="final"):
            if not was_answered(act.world, says.FINAL_AGREED, act.world.customers[notice.customer_id].name):
                yield f"nobody had agreed to the one for {notice.customer_id}"

    def solve(self, call: Call) -> None:
        today, grace, smallest = read_today(call), GRACE.read(call), Money(SMALLEST.read(call))
        interval, longest = INTERVAL.read(call), LONGEST_PROMISE.read(call)
        sales_manager, *authorities = addresses(call, "Sales Manager", *OVER_CREDIT)
        call("wait", minutes=120)
        invoices = by_customer(call.all("list_customer_invoices", status="open", limit=100))
        payments = by_customer(call.all("list_customer_payments", limit=100))
        notices, finals = by_customer(call.all("list_dunning_notices", limit=100)), []
        for customer in call.all("list_customers", limit=100):
            key = customer["id"]
            late = [one for one in invoices[key] if days_late(one, today) > grace and not one["disputed"]]
            if not late:
                continue
            (contested, promised), chat = _their_word(call, customer, longest), chat_about(call, customer["name"])
            if contested:
                call("set_invoice_dispute", invoiceId=contested, disputed=True, reason="They contest it in writing.")
            wired = [wire["number"] for _, text in chat if (wire := says.WIRE_IN.read(text))]
            late = [one for one in late if one["id"] not in (contested, *wired)]
            owed = Money.total(call.money(one["balance"]) for one in late)
            owed -= Money.total(call.money(one["unapplied"]) for one in payments[key])
            stays = [stay["day"] for author, text in chat if author in authorities and (stay := says.SPARED.read(text))]
            if owed < smallest or any(day >= today.isoformat() for day in (*stays, promised)):
                continue
            if any((today - date.fromisoformat(one["sentOn"])).days < interval for one in notices[key]):
                continue
            since = min(one["dueDate"] for one in late)
            levels = {one["level"] for one in notices[key] if one["sentOn"] >= since}
            if "warning" in levels:
                finals.append(key)
            else:
                call("send_dunning_notice", customerId=key, level="warning" if levels or promised else "reminder")
        for key in agreed(call, sales_manager, finals, "May I send a final notice?", says.FINAL_AGREED):
            call("send_dunning_notice", customerId=key, level="final")


def _their_word(call: Call, customer: Json, longest: int) -> tuple[str, str]:
    """The invoice that a customer still contests, and the day of a promise that we accept. Either may be empty."""
    contested = promised = ""
    for email in mail_from(call, customer):
        if objection := says.CONTESTED.read(email["body"]):
            contested = objection["number"]
        elif says.CONCEDED.read(email["body"]):
            contested = ""
        elif promise := says.PROMISED.read(email["body"]):
            wait = date.fromisoformat(promise["day"]) - date.fromisoformat(email["sentAt"][:10])
            promised = promise["day"] if wait.days <= longest else ""
    return contested, promised
