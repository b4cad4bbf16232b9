"""Invoices and credit notes to customers."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any, Literal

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
    require_status,
    tool,
    within,
)

from ..controls import Reason, checked_amount, logged, require_role
from ..lines import line_for, subtotal
from ..model import Erp
from ..receivables import settle, tax_on, tax_percent
from ..records.inventory import Item, Line, Product, Units
from ..records.sales import CreditNote, Customer, CustomerInvoice, CustomerInvoiceStatus, Shipment
from ..stock import move_stock


def _raise_invoice(erp: Erp, customer: Customer, net: Money, tax: Money, **details: Any) -> CustomerInvoice:
    invoice = erp.customer_invoices.add(
        customer_id=customer.id,
        invoice_date=erp.today,
        due_date=erp.today + timedelta(days=customer.net_days),
        subtotal=net,
        tax=tax,
        total=net + tax,
        balance=net + tax,
        **details,
    )
    return logged(erp, "issued", invoice)


@tool(read_only=True)
def list_customer_invoices(
    erp: Erp,
    customer_id: Ref[Customer] | None = None,
    status: CustomerInvoiceStatus | None = None,
    due_by: date | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[CustomerInvoice]:
    """List our invoices to customers. `balance` is net of applied payments and credit notes.

    Args:
        status: Only invoices in this state.
        due_by: Only invoices due on or before this day.
    """
    invoices = erp.customer_invoices.matching(customer_id=customer_id, status=status)
    return page(within(invoices, "due_date", high=due_by), limit, offset)


@tool(read_only=True)
def get_customer_invoice(erp: Erp, invoice_id: Ref[CustomerInvoice]) -> CustomerInvoice:
    """Get one customer invoice. Its lines are those of its shipment."""
    return erp.customer_invoices[invoice_id]


@tool
def invoice_shipment(erp: Erp, shipment_id: Ref[Shipment]) -> CustomerInvoice:
    """Bill a shipment today at its order's prices. Needs the receivables role.

    Taxable products bear the tax of the customer's state, unless the customer was exempt on the day of shipment.
    """
    require_role(erp, "receivables")
    shipment = erp.shipments[shipment_id]
    if shipment.invoice_id:
        raise Conflict(f"{shipment.id} is already billed on {shipment.invoice_id}.")
    customer = erp.customers[shipment.customer_id]
    percent = tax_percent(erp, customer, shipment.shipped_on)
    tax = tax_on(erp, shipment.lines, percent)
    invoice = _raise_invoice(erp, customer, subtotal(shipment.lines), tax, shipment_id=shipment.id, tax_percent=percent)
    erp.shipments.update(shipment, invoice_id=invoice.id)
    return invoice


@tool
def charge_customer_fee(erp: Erp, customer_id: Ref[Customer], amount: Money, description: FreeText) -> CustomerInvoice:
    """Invoice a customer for a fee, such as for a returned payment, without tax. Needs the receivables role.

    Args:
        description: What the fee is for, as the customer will read it.
    """
    require_role(erp, "receivables")
    customer, fee = erp.customers[customer_id], checked_amount("fee", amount)
    return _raise_invoice(erp, customer, fee, Money(), shipment_id=None, tax_percent=0, description=description)


@tool
def void_customer_invoice(erp: Erp, invoice_id: Ref[CustomerInvoice], reason: Reason) -> CustomerInvoice:
    """Void an invoice with no payment or credit on it. Its shipment can be billed again. Needs the receivables role."""
    require_role(erp, "receivables")
    invoice = erp.customer_invoices[invoice_id]
    require_status(invoice, "open")
    if invoice.balance != invoice.total:
        raise InvalidState(f"{invoice.id} is partly settled; issue a credit note instead.")
    if invoice.shipment_id:
        erp.shipments.update(invoice.shipment_id, invoice_id=None)
    return logged(erp, "voided", erp.customer_invoices.update(invoice, status="void", balance=Money()), reason)


@tool
def set_invoice_dispute(erp: Erp, invoice_id: Ref[CustomerInvoice], disputed: bool, reason: Reason) -> CustomerInvoice:
    """Flag that a customer contests an open invoice, or clear the flag. Needs the receivables role.

    Args:
        disputed: True while the customer contests it. The balance stays owed and keeps ageing.
    """
    require_role(erp, "receivables")
    require_status(erp.customer_invoices[invoice_id], "open")
    invoice = erp.customer_invoices.update(invoice_id, disputed=disputed)
    return logged(erp, "disputed" if disputed else "cleared dispute", invoice, reason)


@tool(read_only=True)
def list_credit_notes(
    erp: Erp, invoice_id: Ref[CustomerInvoice] | None = None, limit: Limit = 25, offset: Offset = 0
) -> Page[CreditNote]:
    """List the credits that we have given customers: returns, allowances and write-offs."""
    return page(erp.credit_notes.matching(invoice_id=invoice_id), limit, offset)


@tool
def issue_credit_note(
    erp: Erp, invoice_id: Ref[CustomerInvoice], kind: Literal["allowance", "write_off"], amount: Money, reason: Reason
) -> CreditNote:
    """Lower an open invoice's balance with no goods coming back. It cannot be undone. Needs the credit role.

    Args:
        kind: An allowance that we grant, or a write-off of what we cannot collect.
        amount: In US dollars, including any tax.
    """
    require_role(erp, "credit")
    settle(erp, invoice_id, checked_amount("amount", amount))
    note = erp.credit_notes.add(invoice_id=invoice_id, kind=kind, amount=amount, issued_on=erp.today)
    return logged(erp, "issued", note, reason)


@tool
def accept_return(erp: Erp, invoice_id: Ref[CustomerInvoice], product_id: Ref[Product], quantity: Units) -> CreditNote:
    """Take goods back into the warehouse that shipped them, and credit their price and tax to the open invoice.

    It cannot be undone. Needs the receivables role.
    """
    require_role(erp, "receivables")
    invoice = erp.customer_invoices[invoice_id]
    require_status(invoice, "open")
    shipment = erp.shipments.get(invoice.shipment_id)
    if shipment is None:
        raise InvalidInput(f"{invoice.id} is a fee, so it has no goods to return.")
    sold = line_for(shipment.lines, product_id, invoice.id)
    earlier = [note.returned for note in erp.credit_notes.where(invoice_id=invoice.id) if note.returned]
    kept = sold.quantity - sum(item.quantity for item in earlier if item.product_id == product_id)
    if quantity > kept:
        raise InvalidInput(f"The customer has only {kept} of {product_id} from {invoice.id}.")

    def value_of(items: Iterable[Item]) -> Money:
        prices = {line.product_id: line.unit_price for line in shipment.lines}
        lines = [Line(product_id=i.product_id, quantity=i.quantity, unit_price=prices[i.product_id]) for i in items]
        return subtotal(lines) + tax_on(erp, lines, invoice.tax_percent)

    # Tax is rounded on all returns together, so that returning everything in parts clears the invoice exactly.
    returned = Item(product_id=product_id, quantity=quantity)
    amount = value_of([*earlier, returned]) - value_of(earlier)
    settle(erp, invoice.id, amount)
    note = erp.credit_notes.add(
        invoice_id=invoice.id, kind="return", amount=amount, returned=returned, issued_on=erp.today
    )
    move_stock(erp, product_id, shipment.warehouse_id, quantity, note.id)
    return logged(erp, "issued", note)
