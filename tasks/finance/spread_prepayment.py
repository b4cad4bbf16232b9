from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, expect, goal, may_add, read_policy
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import Invoice, Party, Prepayment

from .checks import MARCH, Place, booked, transfer
from .staging import among_others, centers, enter_invoice, march, party, some_money

COVER = {12: "March 2026 to February 2027", 6: "March 2026 to August 2026", 18: "March 2026 to August 2027"}


class SpreadPrepayment(Task[Finance]):
    id, title = "TASK-011", "Spread an invoice over the months it covers"
    tags = ("change",)
    prompt = """
        Invoice {invoice.number} from {vendor.name} all hit March's expenses, though it covers much longer. Treat it as
        policy says, so that March bears just its own share. Leave the other schedules to the close.
    """

    vendor: Party
    invoice: Invoice
    months: int

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        offers = [("Meridew Systems", "Simulation licenses", "6200"), ("Ashgrove Insurance", "Liability cover", "6250")]
        (name, what, account), months = rng.pick(offers), rng.pick(COVER)
        vendor, amount, center = party(books, name), some_money(rng, 4000, 24000), rng.pick(centers(books))

        def bill(cover: str, price: Money, center_id: str) -> Invoice:
            day = march(rng.between(2, 12, plain=2))
            return enter_invoice(books, rng, vendor, f"{what}, {cover}", price, account, center_id, dated=day)

        def enter_another() -> None:
            """One that rightly stays in March's expenses: it is for March alone, or too small to spread."""
            one_month = "March 2026", some_money(rng, 1500, 9000)
            small = rng.choice(list(COVER.values())), some_money(rng, 300, 1150)
            bill(*rng.choice([one_month, small]), rng.choice(centers(books)).id)

        with among_others(rng, enter_another):
            invoice = bill(COVER[months], amount, center.id)
        return cls(vendor=vendor, invoice=invoice, months=months)

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        invoice = self.invoice
        schedule = after.prepayments.first(invoice_id=invoice.id)
        yield expect("The schedule follows the cover", schedule, first_period_id=MARCH, months=self.months)
        through = schedule.released_through if schedule else None
        detail = f"it is released through {through}" if through else "nothing is released"
        yield goal("March's share is released", through == MARCH, detail=detail, about=schedule)
        yield may_add(Prepayment, invoice_id=invoice.id, where=lambda item: item.released_through in (None, MARCH))
        ahead = invoice.booked - invoice.booked / self.months
        expense = Place(MARCH, invoice.account_id, invoice.cost_center_id)
        yield from booked("The later months are prepaid", after, transfer(ahead, Place(MARCH, chart.PREPAID), expense))

    def solve(self, call: Call) -> None:
        read_policy(call, "Prepayments")
        invoice = call.find("list_invoices", number=self.invoice.number)
        [months] = [months for months, cover in COVER.items() if cover in invoice["description"]]
        item = call(
            "create_prepayment",
            invoiceId=invoice["id"],
            name=invoice["description"],
            firstPeriodId=MARCH,
            months=months,
        )
        call("release_prepayment", prepaymentId=item["id"], periodId=MARCH)
