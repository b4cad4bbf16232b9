"""Checks for tasks that pay, collect or write off invoices."""

from collections.abc import Sequence
from datetime import date

from silo_mcp import Checks, Money, goal_each, may_add, may_change
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import Invoice, Payment

from .effects import APRIL, Movement, Place
from .workings import in_dollars


def settled(label: str, after: Finance, invoices: Sequence[Invoice], day: date, *, written_off: bool = False) -> Checks:
    """Each invoice was cleared on `day`, in one part or several. A slip that was voided again is forgiven."""

    def cleared(invoice: Invoice) -> bool:
        parts = after.payments.added(invoice_id=invoice.id, dated=day, voided_on=None)
        amounts = (part.amount for part in parts if (part.kind == "written_off") == written_off)
        return Money.total(amounts, invoice.amount.currency) == invoice.outstanding

    yield goal_each(label, invoices, cleared, what=f"on {day}")
    yield may_change(invoices, "status", "outstanding")
    keys = {invoice.id for invoice in invoices}
    yield may_add(Payment, at_most=None, where=lambda row: row.invoice_id in keys or row.voided_on is not None)


def cash_settlement(books: Finance, invoice: Invoice, day: date) -> list[Movement]:
    """The effect of settling the rest of an invoice through the bank on a day in April."""
    sign = 1 if invoice.direction == "receivable" else -1
    cash = in_dollars(books, invoice.outstanding, day)
    carried = invoice.booked - Money.total(row.relieved for row in books.payments.where(invoice_id=invoice.id))
    bank = chart.EURO_BANK if invoice.amount.currency == "EUR" else chart.OPERATING_BANK
    return [
        (Place(APRIL, bank), cash * sign),
        (Place(APRIL, chart.CONTROL[invoice.direction]), -carried * sign),
        (Place(APRIL, chart.REALIZED_EXCHANGE), (carried - cash) * sign),
    ]
