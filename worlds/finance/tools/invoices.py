"""Payables and receivables."""

from datetime import date, timedelta
from typing import Literal

from silo_mcp import (
    Conflict,
    FreeText,
    InvalidInput,
    InvalidState,
    Limit,
    Money,
    Offset,
    Page,
    Ref,
    page,
    search,
    tool,
    within,
)

from .. import chart, ledger
from ..model import Finance
from ..records import Account, CostCenter, Direction, Invoice, Party, PurchaseOrder
from ..schedules import is_deferred


@tool(read_only=True)
def list_invoices(
    books: Finance,
    direction: Direction | None = None,
    party_id: Ref[Party] | None = None,
    status: Literal["open", "settled", "void"] | None = None,
    query: str | None = None,
    from_date: date | None = None,
    to_date: date | None = None,
    limit: Limit = 15,
    offset: Offset = 0,
) -> Page[Invoice]:
    """List invoices as they stand today. `booked` is the dollar amount at which each was posted.

    Args:
        direction: payable for vendors' invoices, receivable for ours.
        status: Only invoices in this state.
        query: Words of the number or description.
        from_date: The earliest invoice date, inclusive.
        to_date: The latest invoice date, inclusive.
    """
    invoices = books.invoices.matching(direction=direction, party_id=party_id, status=status)
    return page(search(within(invoices, "dated", from_date, to_date), query, "number", "description"), limit, offset)


@tool(read_only=True)
def get_invoice(books: Finance, invoice_id: Ref[Invoice]) -> Invoice:
    """Read an invoice."""
    return books.invoices[invoice_id]


@tool
def record_invoice(
    books: Finance,
    party_id: Ref[Party],
    number: str,
    description: FreeText,
    dated: date,
    amount: Money,
    account_id: Ref[Account],
    cost_center_id: Ref[CostCenter] | None = None,
    purchase_order_id: Ref[PurchaseOrder] | None = None,
) -> Invoice:
    """Post a vendor's invoice to payables, or one to a customer to receivables. It falls due by the party's terms.

    Args:
        number: The number printed on the invoice.
        description: What it is for.
        dated: The invoice date, in an open period. Euros are booked at that day's spot rate.
        amount: The total, in the party's currency.
        account_id: The code of the cost or revenue account.
        cost_center_id: Required with an account of type expense.
        purchase_order_id: The order that a vendor's invoice bills.
    """
    party, account, number = books.parties[party_id], books.accounts[account_id], number.strip()
    if not party.active:
        raise InvalidState(f"{party.name} is inactive.")
    if not number:
        raise InvalidInput("Give the invoice's number.")
    if any(other.status != "void" for other in books.invoices.where(party_id=party_id, number=number)):
        raise Conflict(f"{party.name} already has an invoice numbered {number}.")
    if account.bank or (party.kind == "customer") != (account.type == "revenue"):
        raise InvalidInput("A customer's invoice goes to a revenue account; a vendor's to neither revenue nor a bank.")
    ledger.require_positive(amount, party.currency)
    ledger.require_coding(books, account_id, cost_center_id)
    direction = "payable" if party.kind == "vendor" else "receivable"
    signed = amount if direction == "payable" else -amount
    entries = [
        ledger.entry_for(books, dated, account_id, signed, cost_center_id),
        ledger.entry_for(books, dated, chart.CONTROL[direction], -signed),
    ]
    memo = f"{party.name}: {description}"
    journal = ledger.post(books, dated, memo, entries, source="invoice", reference=number, party_id=party_id)
    invoice = books.invoices.add(
        direction=direction,
        party_id=party_id,
        number=number,
        description=description,
        dated=dated,
        due_on=dated + timedelta(party.terms_days),
        amount=amount,
        booked=journal.total,
        outstanding=amount,
        account_id=account_id,
        cost_center_id=cost_center_id,
        journal_id=journal.id,
    )
    if purchase_order_id:
        order = books.purchase_orders[purchase_order_id]
        if order.party_id != party_id or order.invoice_id:
            raise InvalidState(f"{order.id} is another vendor's order, or is already invoiced.")
        books.purchase_orders.update(order, invoice_id=invoice.id)
    return invoice


@tool
def void_invoice(books: Finance, invoice_id: Ref[Invoice], dated: date, reason: FreeText) -> Invoice:
    """Cancel an invoice on which nothing is settled, and reverse its journal.

    Args:
        dated: The reversal's date, in an open period.
        reason: Why it is void.
    """
    invoice = books.invoices[invoice_id]
    if invoice.outstanding != invoice.amount:
        raise InvalidState(f"{invoice.id} is already void, or has payments that must be voided first.")
    if is_deferred(books, invoice):
        raise InvalidState(f"{invoice.id} is on the asset register or a prepayment schedule.")
    if any(payment.voided_on and payment.voided_on > dated for payment in books.payments.where(invoice_id=invoice.id)):
        raise InvalidInput(f"{invoice.id} cannot be voided before its payments were.")
    ledger.reverse(books, books.journals[invoice.journal_id], dated, reason)
    for order in books.purchase_orders.where(invoice_id=invoice.id):
        books.purchase_orders.update(order, invoice_id=None)
    return books.invoices.update(invoice, status="void", voided_on=dated, outstanding=invoice.amount * 0)


@tool(read_only=True)
def list_purchase_orders(
    books: Finance, party_id: Ref[Party] | None = None, limit: Limit = 20, offset: Offset = 0
) -> Page[PurchaseOrder]:
    """List purchase orders, with when each was received and the invoice that billed it. Orders post nothing."""
    return page(books.purchase_orders.matching(party_id=party_id), limit, offset)
