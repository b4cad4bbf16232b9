"""What was owed on a given day."""

from collections import defaultdict
from datetime import date

from silo_mcp import Limit, Model, Money, Offset, Page, Ref, page, tool

from ..model import Finance
from ..records import Direction, Invoice, Party, Payment

BANDS = {"current": 0, "1-30": 30, "31-60": 60, "61-90": 90}
OLDEST = "over 90"


class OpenItem(Model):
    invoice_id: str
    party_id: str
    number: str
    due_on: date
    days_overdue: int
    outstanding: Money
    booked: Money


class AgingRow(Model):
    party_id: str
    name: str
    by_days_overdue: dict[str, Money]
    total: Money


@tool(read_only=True)
def list_open_items(
    books: Finance,
    direction: Direction,
    as_of: date,
    party_id: Ref[Party] | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[OpenItem]:
    """List the invoices that were unpaid at the end of a day: what was outstanding in their own currency, and that part
    in dollars at the rate at which it was booked.

    Args:
        direction: payable for what we owed, receivable for what we were owed.
        as_of: The day. Later invoices and payments are ignored.
    """
    return page(_open_items(books, direction, as_of, party_id), limit, offset)


@tool(read_only=True)
def aging_report(
    books: Finance, direction: Direction, as_of: date, limit: Limit = 20, offset: Offset = 0
) -> Page[AgingRow]:
    """Age each party's unpaid invoices by days past due, in dollars as booked.

    Args:
        direction: payable for what we owed, receivable for what we were owed.
        as_of: The day. Later invoices and payments are ignored.
    """
    owed = defaultdict[str, dict[str, Money]](dict.fromkeys([*BANDS, OLDEST], Money(0)).copy)
    for item in _open_items(books, direction, as_of, None):
        band = next((name for name, most in BANDS.items() if item.days_overdue <= most), OLDEST)
        owed[item.party_id][band] += item.booked
    rows = (
        AgingRow(party_id=key, name=books.parties[key].name, by_days_overdue=bands, total=Money.total(bands.values()))
        for key, bands in sorted(owed.items())
    )
    return page(rows, limit, offset)


def _stood_on(document: Invoice | Payment, day: date) -> bool:
    return document.dated <= day and (document.voided_on is None or document.voided_on > day)


def _open_items(books: Finance, direction: Direction, day: date, party_id: str | None) -> list[OpenItem]:
    payments = defaultdict[str, list[Payment]](list)
    for payment in books.payments.matching(party_id=party_id):
        if _stood_on(payment, day):
            payments[payment.invoice_id].append(payment)
    items = []
    for invoice in books.invoices.matching(direction=direction, party_id=party_id):
        paid = payments[invoice.id]
        settled = Money.total([payment.amount for payment in paid], invoice.amount.currency)
        if settled != invoice.amount and _stood_on(invoice, day):
            item = OpenItem(
                invoice_id=invoice.id,
                party_id=invoice.party_id,
                number=invoice.number,
                due_on=invoice.due_on,
                days_overdue=max((day - invoice.due_on).days, 0),
                outstanding=invoice.amount - settled,
                booked=invoice.booked - Money.total([payment.relieved for payment in paid]),
            )
            items.append(item)
    return items
