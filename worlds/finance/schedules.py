"""Spreading a cost over months, for fixed assets and prepayments alike."""

from datetime import date

from silo_mcp import InvalidState, Money

from .model import Finance
from .records import Asset, Invoice, Prepayment


def months_between(start: date, end: date) -> int:
    return (end.year - start.year) * 12 + end.month - start.month


def straight_line(amount: Money, elapsed: int, months: int) -> Money:
    """How much is used up after `elapsed` months. Rounding the running total leaves no cent over at the end."""
    return amount * min(max(elapsed, 0), months) / months


def depreciated_by(asset: Asset, month_end: date) -> Money:
    return straight_line(asset.cost - asset.residual, months_between(asset.in_service_on, month_end), asset.life_months)


def released_by(books: Finance, item: Prepayment, month_end: date) -> Money:
    elapsed = months_between(books.periods[item.first_period_id].starts_on, month_end) + 1
    return straight_line(item.amount, elapsed, item.months)


def is_deferred(books: Finance, invoice: Invoice) -> bool:
    return bool(books.assets.first(invoice_id=invoice.id) or books.prepayments.first(invoice_id=invoice.id))


def expensed_invoice(books: Finance, invoice_id: str, day: date) -> Invoice:
    """A vendor's invoice whose cost can be moved to the balance sheet on `day`."""
    invoice = books.invoices[invoice_id]
    if invoice.status == "void" or invoice.cost_center_id is None:
        raise InvalidState(f"{invoice.id} is void, or is not a vendor's invoice charged to an expense account.")
    if is_deferred(books, invoice):
        raise InvalidState(f"{invoice.id} is already on the asset register or a prepayment schedule.")
    if day < invoice.dated:
        raise InvalidState(f"{invoice.id} is dated {invoice.dated}; its cost cannot be moved before that.")
    return invoice
