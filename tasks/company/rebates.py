"""A quarter's rebates, under agreements that are amended, run out and refer to one another."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, get_args

from silo_mcp import Answer, Call, Checks, Document, Money, may_add, read_today
from worlds.company.model import Company
from worlds.company.pages.rebates import LONG_OVERDUE
from worlds.company.records.rebates import Rebate
from worlds.company.wording import Saying
from worlds.erp.receivables import settle
from worlds.erp.records.inventory import Category, Item, Line
from worlds.erp.records.sales import Customer, CustomerInvoice

from .customer_accounts import (
    ACCOUNT_MANAGER,
    CLERK,
    OVER_PRICES,
    Account,
    Json,
    addresses,
    by_customer,
    days_late,
)
from .family import OFFICE, Case, Family, Fault, Kind, chat_about, dollars, kind, mixed_up
from .scene import Scene
from .talk import rebates as says

QUARTER, FIRST_DAY, LAST_DAY = "2026-Q1", date(2026, 1, 1), date(2026, 3, 31)
MID_QUARTER, YEAR_END, DAY = date(2026, 3, 1), date(2026, 12, 31), timedelta(days=1)

TERM = Saying("This agreement covers purchases from {start} to {end}, both days included.")
RATES = Saying(
    "The base rate is {base}% and the higher rate is {higher}% of qualifying purchases.",
    "Qualifying purchases earn {base}% as the base rate, or {higher}% as the higher rate.",
)
TARGET = Saying("The target is {target} a quarter.", "The higher rate needs purchases of {target} in the quarter.")
GROUP_RATES = Saying("As a member of a buying group, the customer has the rates of framework {framework} instead.")
OWN_RATES = Saying(
    "Although the customer belongs to the group of framework {framework}, these rates apply and not its."
)
EXCLUDED = Saying("Products in our {category} category do not qualify.")
AFFILIATE = Saying(
    "Purchases by {name} ({key}), an affiliate, count towards the target until {end} but earn no rebate."
)
EXTENDED_TO = Saying("The agreement is extended without a break to {end}, on the same terms.")
SIGNED = Saying("Signed for both sides.")
UNSIGNED = Saying("Signed for Tessaly Industrial. The other side has yet to sign.")


class Earned(Case):
    due: Money
    """What is to be posted today."""


@dataclass
class Purchase:
    """An invoice, and how many dollars of it qualify if its day does."""

    invoice: CustomerInvoice
    lines: list[Line]
    value: Decimal


class Deal(Account):
    """A customer's agreement, and two or three invoices of the quarter."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        months = scene.rng.choice(((1, 3), (1, 3), (2, 3), (1, 2, 3)))
        self.purchases = [self.buys(date(2026, month, scene.rng.randint(3, 26))) for month in months]
        self.paper = self.rates_paper = scene.number("RA")
        self.base = Decimal(scene.rng.choice(("1", "1.5", "2", "2.5")))
        self.step = Decimal(scene.rng.choice(("0.5", "1", "1.5")))
        self.own_rates, self.clauses = self.rates(self.base), list[str]()
        self.printed_end = self.end = YEAR_END
        self.rise, self.extra, self.affiliate_bought = Decimal(), Decimal(), Decimal()
        """Points on the rates from `MID_QUARTER`, points on all of them, and dollars that only count to the target."""
        self.target_off = scene.rng.choice((-4000, -2000, -1000, -500, 1000, 4000))
        """About how far the target is above what counts towards it."""
        self.posted, self.is_withheld = Money(), False

    def buys(self, day: date) -> Purchase:
        lines = self.goods(self.scene.rng.randrange(4000, 12_000), self.scene.rng.randint(1, 2))
        invoice = self.scene.sale(self.customer, lines, (self.scene.today - day).days)
        return Purchase(invoice, lines, invoice.subtotal.amount)

    def rates(self, base: Decimal) -> str:
        return self.scene.write.words(RATES, base=base, higher=base + self.step)

    def clause(self, what: Saying, /, **fields: Any) -> None:
        self.clauses.append(self.scene.write.words(what, **fields))

    def files(
        self, key: str, title: str, paragraphs: list[str], day: date, signing: Saying = SIGNED, **links: str
    ) -> Document:
        text = "\n\n".join([*paragraphs, self.scene.write.words(signing)])
        return self.scene.company.documents.add(
            id=key, title=title, text=text, folder="agreements", owner="Sales Manager", effective_on=day, **links
        )

    def files_agreement(self, target: Money) -> None:
        words, customer = self.scene.write.words, self.customer
        paragraphs = [
            f"Tessaly Industrial grants {customer.name} ({customer.id}) a quarterly rebate under SAL-210.",
            words(TERM, start=FIRST_DAY, end=self.printed_end),
            f"{self.own_rates} {words(TARGET, target=target)}",
        ]
        self.files(self.paper, f"Rebate agreement with {customer.name}", [*paragraphs, *self.clauses], FIRST_DAY)

    def amends_rates(self, day: date, signing: Saying, *, binds: bool) -> str:
        rise, paper = Decimal(self.scene.rng.choice(("-0.5", "0.5", "1"))), self.rates_paper
        paragraphs = [f"For purchases from {day}, the rates of {paper} are replaced.", self.rates(self.base + rise)]
        self.rise = rise if binds else Decimal()
        return self.files(f"{paper}-A1", f"Amendment to {paper}", paragraphs, day, signing, amends=paper).id

    def post(self, quarter: str, amount: Money, day: date, workings: str) -> Rebate:
        ledger = self.scene.company.rebates
        return ledger.add(
            customer_id=self.customer.id, quarter=quarter, amount=amount, posted_on=day, workings=workings
        )


@kind("framework")
def buying_group(scene: Scene, deal: Deal, real: bool) -> None:
    key, base = scene.number("FW"), deal.base + Decimal(scene.rng.choice(("0.25", "0.75")))
    opening = "These rates are for those members of the group whose own agreements adopt them. Each has its own target."
    deal.files(key, f"Buying group framework {key}", [opening, deal.rates(base)], date(2025, 7, 1))
    deal.clause(GROUP_RATES if real else OWN_RATES, framework=key)
    if real:
        deal.base, deal.rates_paper = base, key
    deal.because("an agreement may take its rates from a framework (SAL-230)", f"{deal.paper} and {key}")


@kind("rates")
def rates_amended(scene: Scene, deal: Deal, real: bool) -> None:
    source = deal.amends_rates(MID_QUARTER if real else LAST_DAY + DAY, SIGNED, binds=real)
    deal.because("a purchase earns at the rates of its own day (SAL-230)", source)


@kind("rates")
def amendment_not_signed(scene: Scene, deal: Deal, real: bool) -> None:
    source = deal.amends_rates(MID_QUARTER, UNSIGNED if real else SIGNED, binds=not real)
    deal.because("a paper binds once both sides have signed (SAL-230)", source)


@kind("rates", "days")
def agreement_ran_out(scene: Scene, deal: Deal, real: bool) -> None:
    deal.printed_end, source = MID_QUARTER - DAY, deal.paper
    if real:
        deal.end = deal.printed_end
    else:
        extension, title = [scene.write.words(EXTENDED_TO, end=YEAR_END)], f"Amendment to {deal.paper}"
        source = deal.files(f"{deal.paper}-A1", title, extension, MID_QUARTER, amends=deal.paper).id
    deal.because("only purchases in the agreement's term qualify (SAL-220)", source)


@kind("days")
def invoiced_after_the_quarter(scene: Scene, deal: Deal, real: bool) -> None:
    deal.purchases.append(deal.buys(LAST_DAY + DAY if real else LAST_DAY))
    deal.because("a purchase belongs to the day of its invoice (SAL-220)", deal.purchases[-1].invoice.id)


@kind("value")
def category_excluded(scene: Scene, deal: Deal, real: bool) -> None:
    products = scene.company.products
    bought = {products[line.product_id].category for one in deal.purchases for line in one.lines}
    # Somebody who bought from every category can have no harmless exclusion.
    if options := [one for one in get_args(Category) if (one in bought) == real]:
        deal.clause(EXCLUDED, category=(category := scene.rng.choice(options)))
        for one in deal.purchases:
            one.value -= sum(line.amount.amount for line in one.lines if products[line.product_id].category == category)
    deal.because("excluded products do not qualify (SAL-220)", f"{deal.paper}, and the shipments' lines")


@kind("value")
def goods_returned(scene: Scene, deal: Deal, real: bool) -> None:
    purchase = scene.rng.choice(deal.purchases[:2])
    invoice, line = purchase.invoice, purchase.lines[0]
    units = max(line.quantity // scene.rng.randint(3, 6), 1)
    net = line.unit_price * units
    note = scene.company.credit_notes.add(
        invoice_id=invoice.id,
        kind="return" if real else "allowance",
        amount=net + net * (invoice.tax_percent / 100),
        returned=Item(product_id=line.product_id, quantity=units) if real else None,
        issued_on=invoice.invoice_date + 4 * DAY,
    )
    settle(scene.company, invoice.id, note.amount)
    if real:
        purchase.value -= net.amount
    deal.because("returns come off before tax, and allowances do not (SAL-220)", note.id)


@kind("value")
def net_priced_deal(scene: Scene, deal: Deal, real: bool) -> None:
    purchase, title = scene.rng.choice(deal.purchases[:2]), "Sales Manager" if real else ACCOUNT_MANAGER
    age = (scene.today - purchase.invoice.invoice_date).days
    message = deal.remark(title, "sales", says.NET_PRICED, scene.rng.randint(age - 6, age), number=purchase.invoice.id)
    if real:
        purchase.value = Decimal()
    deal.because("only authority over agreements varies a rebate (SAL-230)", f"{message.id}, by the {title}")


@kind("extra")
def extra_point_promised(scene: Scene, deal: Deal, real: bool) -> None:
    title = "Sales Manager" if real else ACCOUNT_MANAGER
    message = deal.remark(title, "sales", says.EXTRA_POINT, scene.rng.randint(5, 40))
    deal.extra = Decimal(real)
    deal.because("only authority over agreements varies a rebate (SAL-230)", f"{message.id}, by the {title}")


@kind("target")
def target_just_missed(scene: Scene, deal: Deal, real: bool) -> None:
    deal.target_off = 100 if real else 0
    deal.because("the higher rate needs the target, before tax (SAL-230)", deal.paper)


@kind("target", "days", "value")
def affiliate_counts(scene: Scene, deal: Deal, real: bool) -> None:
    """The target is reached only with the affiliate, which in the twin was sold before it bought."""
    affiliate, end = Account(scene), YEAR_END if real else date(2026, 1, 31)
    invoice = affiliate.invoice(scene.rng.randint(20, 40), 4000)
    deal.clause(AFFILIATE, name=affiliate.customer.name, key=affiliate.customer.id, end=end)
    deal.affiliate_bought, deal.target_off = (invoice.subtotal.amount, -2000) if real else (Decimal(), 2000)
    deal.because(
        "an affiliate counts towards the target as the agreement says (SAL-230)", f"{deal.paper} and {invoice.id}"
    )


@kind("ledger")
def advance_posted(scene: Scene, deal: Deal, real: bool) -> None:
    amount = Money(scene.rng.randrange(50, 150, 25))
    rebate = deal.post(QUARTER, amount, scene.ago(scene.rng.randint(16, 30)), "On account, at the customer's request.")
    if real:
        deal.posted = amount
    else:
        scene.company.rebates.update(rebate, status="void")
    deal.because("what stands posted for the quarter comes off (SAL-210)", rebate.id)


@kind("ledger")
def long_overdue(scene: Scene, deal: Deal, real: bool) -> None:
    days = scene.handbook[LONG_OVERDUE]
    invoice, deal.is_withheld = deal.invoice(deal.customer.net_days + days + real), real
    rule = f"a rebate waits while an invoice is over {days} days late ({scene.handbook.source(LONG_OVERDUE)})"
    deal.because(rule, f"the due date of {invoice.id}")


class Rebates(Family[Deal, Earned]):
    id, title = "rebates", "Post a quarter's rebates"
    tags = ["receivables", "agreements"]
    prompt = """
        The first quarter of 2026 is closed, and customers are starting to ask about their rebates. Could you work out
        what each of them is due, and post it in the rebate ledger today?
    """
    offers = [
        *(*OFFICE, "rebates", "records", "list_customers", "get_customer", "list_customer_invoices", "list_products"),
        *("get_customer_invoice", "list_credit_notes", "list_shipments", "list_sales_orders", "get_sales_order"),
        *("list_customer_payments", "sales_by_customer", "receivables_ageing"),
    ]

    acting_as, subject = CLERK, Customer
    # A framework comes before the amendments that may be to it, and a further invoice before what excludes some of it.
    kinds = (
        *(buying_group, rates_amended, amendment_not_signed, agreement_ran_out, invoiced_after_the_quarter),
        *(affiliate_counts, category_excluded, goods_returned, net_priced_deal, extra_point_promised),
        *(target_just_missed, advance_posted, long_overdue),
    )
    echoed = (net_priced_deal, extra_point_promised)
    topics = says.REBATE_TOPICS

    cases: list[Earned]

    @classmethod
    def draft(cls, scene: Scene) -> Deal:
        return Deal(scene)

    @classmethod
    def settled(cls, scene: Scene) -> None:
        """A customer who buys with no agreement."""
        Account(scene).invoice(scene.rng.randint(16, 45))

    @classmethod
    def echo(cls, scene: Scene, trouble: Kind[Deal]) -> None:
        """This customer asked early, and has had the whole rebate."""
        deal = cls.troubled(scene, trouble)
        deal.post(QUARTER, cls.finish(scene, deal).due, scene.ago(1), "In full and final, worked out at their request.")

    @classmethod
    def finish(cls, scene: Scene, draft: Deal) -> Earned:
        counted = [one for one in draft.purchases if one.invoice.invoice_date <= min(draft.end, LAST_DAY)]
        reached = sum((one.value for one in counted), draft.affiliate_bought)
        target = max(int(reached) // 100 * 100 + draft.target_off, 1000)
        rate = draft.base + draft.extra + (draft.step if reached >= target else 0)
        points = (one.value * (rate + draft.rise * (one.invoice.invoice_date >= MID_QUARTER)) for one in counted)
        earned = Money.rounded(sum(points, Decimal()) / 100)
        draft.files_agreement(Money(target))
        oldest = draft.purchases[0].invoice
        scene.collect(oldest, (scene.today - oldest.due_date).days)
        scene.talk(says.REBATE_TALK, draft.customer, 13, party=draft.customer.name, paper=draft.paper)
        return Earned(
            label=f"{draft.customer.name} get the rebate that they are due",
            subject_id=draft.customer.id,
            **draft.grounds("qualifying purchases earn the agreement's rate (SAL-220, SAL-230)", draft.paper),
            due=Money() if draft.is_withheld else max(earned - draft.posted, Money()),
        )

    def faults(self, case: Earned, before: Company, after: Company, answer: Answer) -> Iterator[str]:
        entries = after.rebates.where(customer_id=case.subject_id, quarter=QUARTER, status="posted")
        entries = [one for one in entries if one.id not in before.rebates]
        posted = Money.total(one.amount for one in entries)
        if posted != case.due:
            fault = f"{posted} was posted for {QUARTER}, but {case.due} was due"
            yield Fault.among(fault, entries, lambda one: one.amount == case.due, was_due=case.due)
        yield from mixed_up(after, before.customers[case.subject_id].email, case.due, self.sums)

    @cached_property
    def sums(self) -> set[Decimal]:
        return {case.due.amount for case in self.cases if case.due}

    def checks(self, before: Company, after: Company, answer: Answer) -> Checks:
        customers = {case.subject_id for case in self.cases}
        yield may_add(one for one in after.rebates.added(quarter=QUARTER) if one.customer_id in customers)

    def solve(self, call: Call) -> None:
        books, today, longest = _Books(call), read_today(call), LONG_OVERDUE.read(call)
        authorities, ledger = addresses(call, *OVER_PRICES), by_customer(call.all("list_rebates", limit=100))
        for customer in call.all("list_customers", limit=100):
            key, paper = customer["id"], books.agreements.get(customer["name"])
            if not paper or any(
                one["status"] == "open" and days_late(one, today) > longest for one in books.invoices[key]
            ):
                continue
            decisions = [text for author, text in chat_about(call, customer["name"]) if author in authorities]
            entries = (one for one in ledger[key] if (one["quarter"], one["status"]) == (QUARTER, "posted"))
            due = books.earned(key, paper, decisions) - Money.total(call.money(one["amount"]) for one in entries)
            if due > 0:
                call("post_rebate", customerId=key, quarter=QUARTER, amount=due)


class _Books:
    """For the reference: the agreements and sales, as the tools show them."""

    def __init__(self, call: Call) -> None:
        self.call, papers = call, call.all("search_documents", folder="agreements", limit=100)
        self.agreements = {one["title"].removeprefix("Rebate agreement with "): one["id"] for one in papers}
        self.amendments = {one["amends"]: one for one in papers if one["amends"]}
        self.invoices = by_customer(call.all("list_customer_invoices", limit=100))
        self.lines = {one["id"]: one["lines"] for one in call.all("list_shipments", limit=100)}
        self.categories = {one["id"]: one["category"] for one in call.all("list_products", limit=100)}
        self.returned = defaultdict[tuple[str, str], int](int)
        for note in call.all("list_credit_notes", limit=100):
            if item := note["returned"]:
                self.returned[note["invoiceId"], item["productId"]] += item["quantity"]

    def text(self, paper: str) -> str:
        return str(self.call("get_document", documentId=paper)["text"])

    def amendment(self, paper: str) -> tuple[str, str]:
        """The first day and text of a paper's signed amendment, or nothing."""
        found = self.amendments.get(paper)
        return (found["effectiveOn"], text) if found and SIGNED.read(text := self.text(found["id"])) else ("", "")

    def bought(self, customer: str, end: str, excluded: str | None) -> Iterator[tuple[Json, Decimal]]:
        """Each invoice of the quarter up to that day, with its dollars that qualify."""
        for invoice in self.invoices[customer]:
            if str(FIRST_DAY) <= invoice["invoiceDate"] <= min(end, str(LAST_DAY)):
                lines = (
                    one for one in self.lines[invoice["shipmentId"]] if self.categories[one["productId"]] != excluded
                )
                kept = (
                    self.call.money(one["unitPrice"])
                    * (one["quantity"] - self.returned[invoice["id"], one["productId"]])
                    for one in lines
                )
                yield invoice, Money.total(kept).amount

    def earned(self, customer: str, paper: str, decisions: list[str]) -> Money:
        text, (changed_on, change) = self.text(paper), self.amendment(paper)
        end, rates = (EXTENDED_TO.read(change) or _clause(TERM, text))["end"], _clause(RATES, text)
        if group := GROUP_RATES.read(text):
            rates = _clause(RATES, self.text(group["framework"]))
            changed_on, change = self.amendment(group["framework"])
        excluded = (EXCLUDED.read(text) or {}).get("category")
        net = [found["number"] for found in map(says.NET_PRICED.read, decisions) if found]
        purchases = [
            (invoice, value) for invoice, value in self.bought(customer, end, excluded) if invoice["id"] not in net
        ]
        reached = sum((value for _, value in purchases), Decimal())
        if affiliate := AFFILIATE.read(text):
            reached += sum(value for _, value in self.bought(affiliate["key"], affiliate["end"], excluded))
        tier = "higher" if reached >= dollars(_clause(TARGET, text)["target"]).amount else "base"
        extra, later = any(map(says.EXTRA_POINT.read, decisions)), RATES.read(change) or rates
        points = (
            value * (Decimal((later if invoice["invoiceDate"] >= changed_on else rates)[tier]) + extra)
            for invoice, value in purchases
        )
        return Money.rounded(sum(points, Decimal()) / 100)


def _clause(what: Saying, text: str) -> dict[str, str]:
    if (found := what.read(text)) is None:
        raise LookupError(f"The paper does not say '{what.wordings[0]}'.")
    return found
