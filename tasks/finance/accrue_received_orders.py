from collections import defaultdict
from datetime import date
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, concerns, goal_each, mentions, read_policy
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import PurchaseOrder

from .checks import MARCH, Movement, Place, accrual, any_day, booked, in_dollars, movements_of, net
from .lookups import closing_rate, line
from .staging import MONTH_END, NEXT_MONTH, acting_as, centers, enter_invoice, enter_journal, march, party, some_money

SMALLEST = Money(500)
IN_EUROS = ("Linzer Optik GmbH", "Lens recoating", "6600")
SERVICES = [
    ("Larkspur Consulting", "Process review", "6500"),
    ("Pemberton Maintenance", "Extractor overhaul", "6600"),
    ("Brightwater Media", "Product video", "6300"),
    ("Redwing Workshops", "Metrology course", "6550"),
    ("Foxhall Advisory", "Customs advice", "6500"),
    ("Dunmore Supply", "Cleanroom consumables", "6700"),
    ("Corvid Travel", "Conference travel", "6400"),
]


def expense_of(order: PurchaseOrder) -> Place:
    return Place(MARCH, order.account_id, order.cost_center_id)


def charged_citing(after: Finance) -> dict[str, list[Movement]]:
    """By order, what the new journals with its id in their reference moved. One journal may cover several orders."""
    cited = defaultdict[str, list[Movement]](list)
    for journal in after.journals.added(period_id=MARCH):
        movements = movements_of(after.postings.where(journal_id=journal.id))
        orders = [order for order in after.purchase_orders if mentions(journal.reference, order.id)]
        # A reference that also lists orders which the journal does not touch says nothing.
        if {expense_of(order) for order in orders} <= {place for place, _ in movements}:
            for order in orders:
                cited[order.id] += movements
    return cited


class AccrueReceivedOrders(Task[Finance]):
    id, title, difficulty = "TASK-008", "Finish the month's purchase accruals", "hard"
    tags = ("change", "half-done")
    waivers = any_day("post_journal", "dated", "reverseOn")
    prompt = "Sunita began March's accruals for purchase orders before she went on leave. Post the ones still missing."

    done: PurchaseOrder

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        def order(service: tuple[str, str, str], amount: Money, received_on: date) -> PurchaseOrder:
            return books.purchase_orders.add(
                party_id=party(books, service[0]).id,
                description=service[1],
                account_id=service[2],
                cost_center_id=rng.choice(centers(books)).id,
                amount=amount,
                ordered_on=march(rng.randrange(2, 10)),
                received_on=received_on,
            )

        small, late, *others = rng.sample(SERVICES, len(SERVICES))
        received = []
        for service in rng.some([small, IN_EUROS, late, *others], len(SERVICES) + 1):
            if service == small:
                order(service, some_money(rng, 120, 480), march(19))
            elif service == IN_EUROS:
                order(service, some_money(rng, 1500, 5000, "EUR"), march(17))
            elif service == late:
                order(service, some_money(rng, 900, 5000), NEXT_MONTH)
            else:
                received.append(order(service, some_money(rng, 900, 5000), march(rng.randrange(12, 27))))
        done, billed_in_march, billed_in_april = rng.sample(received, 3)
        for one, day in ((billed_in_march, march(30)), (billed_in_april, date(2026, 4, 2))):
            vendor, coding = books.parties[one.party_id], (one.account_id, one.cost_center_id)
            invoice = enter_invoice(books, rng, vendor, one.description, one.amount, *coding, dated=day)
            books.purchase_orders.update(one, invoice_id=invoice.id)
        with acting_as(books, books.users.one(name="Sunita Rao").id):
            memo, debit = f"Accrue {done.description}", (done.account_id, done.cost_center_id)
            enter_journal(books, MONTH_END, memo, done.id, done.amount, debit, chart.ACCRUED, NEXT_MONTH)
        return cls(done=done)

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        movements: list[Movement] = []
        missing = []
        for order in before.purchase_orders:
            invoice, amount = before.invoices.get(order.invoice_id), in_dollars(before, order.amount)
            received = order.received_on is not None and order.received_on <= MONTH_END
            billed = invoice is not None and invoice.dated <= MONTH_END
            if received and not billed and amount >= SMALLEST and order.id != self.done.id:
                movements += accrual(amount, order.account_id, order.cost_center_id)
                missing.append(order)
        yield from booked("The missing orders are accrued in March and reversed in April", after, movements)
        cited = charged_citing(after)

        def is_cited(order: PurchaseOrder) -> bool:
            return net(cited[order.id]).get(expense_of(order), Money(0)) >= in_dollars(before, order.amount)

        yield goal_each("Each accrual has its order's id in the reference", missing, is_cited, what="have it")
        yield concerns(before.purchase_orders)

    def solve(self, call: Call) -> None:
        read_policy(call, "Accruals")
        accrued = [row["reference"] for row in call.all("list_postings", accountId=chart.ACCRUED, periodId=MARCH)]
        billed_later = [invoice["id"] for invoice in call.all("list_invoices", fromDate=NEXT_MONTH)]
        rate = closing_rate(call)
        for order in call.all("list_purchase_orders"):
            amount = call.money(order["amount"])
            amount = amount.convert(rate, "USD") if amount.currency == "EUR" else amount
            received = order["receivedOn"] and order["receivedOn"] <= str(MONTH_END)
            unbilled = order["invoiceId"] in (None, *billed_later)
            if received and unbilled and amount >= SMALLEST and order["id"] not in accrued:
                call(
                    "post_journal",
                    dated=MONTH_END,
                    memo=f"Accrue {order['description']}",
                    reference=order["id"],
                    lines=[line(order["accountId"], amount, order["costCenterId"]), line(chart.ACCRUED, -amount)],
                    reverseOn=NEXT_MONTH,
                )
