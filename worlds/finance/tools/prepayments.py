"""Costs paid ahead, and their monthly release."""

from silo_mcp import FreeText, InvalidInput, InvalidState, Limit, Offset, Page, Ref, page, tool

from .. import chart, ledger
from ..ledger import Entry
from ..model import Finance
from ..records import Invoice, Period, Prepayment
from ..schedules import expensed_invoice, released_by


@tool(read_only=True)
def list_prepayments(books: Finance, limit: Limit = 20, offset: Offset = 0) -> Page[Prepayment]:
    """List prepayment schedules, with how much of each has been released to expense, and through which month."""
    return page(books.prepayments, limit, offset)


@tool
def create_prepayment(
    books: Finance, invoice_id: Ref[Invoice], name: FreeText, first_period_id: Ref[Period], months: int
) -> Prepayment:
    """Move the whole cost of a vendor's invoice from its expense account to prepaid expenses, on the invoice's date,
    and set up its schedule. It releases nothing, and cannot be undone.

    Args:
        name: What was paid for.
        first_period_id: The first month of cover, such as 2026-03.
        months: How many months are covered, from 2 to 60.
    """
    invoice = expensed_invoice(books, invoice_id, books.invoices[invoice_id].dated)
    if not 2 <= months <= 60:
        raise InvalidInput("A prepayment covers from 2 to 60 months.")
    item = books.prepayments.add(
        name=name,
        account_id=invoice.account_id,
        cost_center_id=invoice.cost_center_id,
        amount=invoice.booked,
        first_period_id=first_period_id,
        months=months,
        invoice_id=invoice.id,
    )
    entries = [Entry(chart.PREPAID, item.amount), Entry(item.account_id, -item.amount, item.cost_center_id)]
    ledger.post(books, invoice.dated, f"Prepaid: {name}", entries, source="prepayments", reference=item.id)
    return item


@tool
def release_prepayment(books: Finance, prepayment_id: Ref[Prepayment], period_id: Ref[Period]) -> Prepayment:
    """Charge a month's equal share of a prepayment to expense on its last day, with any earlier months missed. This
    cannot be undone.

    Args:
        period_id: An open month, such as 2026-03.
    """
    item, end = books.prepayments[prepayment_id], books.periods[period_id].ends_on
    due = released_by(books, item, end) - item.released
    if due <= 0:
        raise InvalidState(f"{item.id} has nothing left to release for {period_id}.")
    entries = [Entry(item.account_id, due, item.cost_center_id), Entry(chart.PREPAID, -due)]
    ledger.post(books, end, f"Released: {item.name}", entries, source="prepayments", reference=item.id)
    return books.prepayments.update(item, released=item.released + due, released_through=period_id)
