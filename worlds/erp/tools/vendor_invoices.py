"""Entering, matching and approving what vendors bill."""

from datetime import date, timedelta

from silo_mcp import (
    Conflict,
    FreeText,
    InvalidState,
    Limit,
    Money,
    Offset,
    Page,
    Ref,
    page,
    require_status,
    search,
    tool,
)

from ..controls import Name, Query, Reason, checked_amount, logged, require_past, require_role
from ..lines import checked_subtotal, line_for
from ..matching import Match, three_way_match
from ..model import Erp
from ..records.inventory import Line
from ..records.payables import HoldReason, InvoiceRejection, VendorInvoice, VendorInvoiceStatus
from ..records.purchasing import PurchaseOrder, Vendor


@tool(read_only=True)
def list_vendor_invoices(
    erp: Erp,
    vendor_id: Ref[Vendor] | None = None,
    purchase_order_id: Ref[PurchaseOrder] | None = None,
    status: VendorInvoiceStatus | None = None,
    query: Query = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Page[VendorInvoice]:
    """List vendors' invoices, or find one by the vendor's number. `balance` is net of payments and credits.

    Args:
        status: Only invoices in this state. Entered ones are waiting to be matched, approved ones to be paid.
    """
    invoices = erp.vendor_invoices.matching(vendor_id=vendor_id, purchase_order_id=purchase_order_id, status=status)
    return page(search(invoices, query, "number"), limit, offset)


@tool(read_only=True)
def get_vendor_invoice(erp: Erp, invoice_id: Ref[VendorInvoice]) -> VendorInvoice:
    """Get one vendor invoice."""
    return erp.vendor_invoices[invoice_id]


@tool
def enter_vendor_invoice(
    erp: Erp,
    purchase_order_id: Ref[PurchaseOrder],
    number: Name,
    invoice_date: date,
    lines: list[Line],
    freight: Money | None = None,
    tax: Money | None = None,
    memo: FreeText = "",
) -> VendorInvoice:
    """Key in a vendor's invoice as it was billed, right or wrong. It then waits to be matched.

    The due date follows from the vendor's terms. Only an exact repeat of a number is blocked. Needs the payables role.

    Args:
        number: The vendor's invoice number.
        invoice_date: The date printed on the invoice.
        lines: The quantities and prices billed.
        freight: Freight billed, in US dollars; none if left out.
        tax: Sales tax billed, in US dollars; none if left out.
        memo: Any message on the invoice.
    """
    require_role(erp, "payables")
    order, number = erp.purchase_orders[purchase_order_id], number.strip().upper()
    require_status(order, "sent", "partially_received", "received", "closed", "cancelled")
    require_past(erp, "invoice date", invoice_date)
    for existing in erp.vendor_invoices.where(vendor_id=order.vendor_id, number=number):
        if existing.status != "rejected":
            raise Conflict(f"This vendor's invoice with that number is already entered as {existing.id}.")
    for line in lines:
        line_for(order.lines, line.product_id, order.id)
    freight, tax = checked_amount("freight", freight, zero=True), checked_amount("tax", tax, zero=True)
    total = checked_subtotal(lines) + freight + tax
    invoice = erp.vendor_invoices.add(
        vendor_id=order.vendor_id,
        purchase_order_id=order.id,
        number=number,
        invoice_date=invoice_date,
        due_date=invoice_date + timedelta(days=erp.vendors[order.vendor_id].terms.net_days),
        lines=lines,
        freight=freight,
        tax=tax,
        total=total,
        balance=total,
        memo=memo,
    )
    return logged(erp, "entered", invoice)


@tool(read_only=True)
def match_vendor_invoice(erp: Erp, invoice_id: Ref[VendorInvoice]) -> Match:
    """Lay an invoice beside its purchase order, the goods accepted and the order's other invoices.

    Billed units and price variances are net of vendor credits. It gives no verdict: the tolerances are in policy.
    """
    return three_way_match(erp, erp.vendor_invoices[invoice_id])


@tool
def approve_vendor_invoice(erp: Erp, invoice_id: Ref[VendorInvoice]) -> VendorInvoice:
    """Release an entered or held invoice for payment. It does not check the match. Needs the payables role."""
    require_role(erp, "payables")
    invoice = erp.vendor_invoices[invoice_id]
    require_status(invoice, "entered", "on_hold")
    status = "approved" if invoice.balance else "paid"
    return logged(erp, "approved", erp.vendor_invoices.update(invoice, status=status, hold_reason=None))


@tool
def hold_vendor_invoice(
    erp: Erp, invoice_id: Ref[VendorInvoice], hold_reason: HoldReason, comment: Reason = ""
) -> VendorInvoice:
    """Block an unpaid invoice from payment until it is approved or rejected. Needs the payables role.

    Args:
        hold_reason: What fails the match: more units billed than received, the price, the freight, or tax.
    """
    require_role(erp, "payables")
    require_status(erp.vendor_invoices[invoice_id], "entered", "on_hold", "approved")
    invoice = erp.vendor_invoices.update(invoice_id, status="on_hold", hold_reason=hold_reason)
    return logged(erp, "held", invoice, comment)


@tool
def reject_vendor_invoice(
    erp: Erp, invoice_id: Ref[VendorInvoice], rejection: InvoiceRejection, comment: Reason = ""
) -> VendorInvoice:
    """Reject for good an invoice on which nothing has been paid, so that it is not owed. Needs the payables role.

    Args:
        rejection: It repeats another invoice, its order was cancelled, or we keyed it wrongly.
    """
    require_role(erp, "payables")
    require_status(erp.vendor_invoices[invoice_id], "entered", "on_hold", "approved")
    if payment := erp.vendor_payments.first(invoice_id=invoice_id, status="sent"):
        raise InvalidState(f"{payment.id} has paid part of {invoice_id}; ask the vendor for a credit instead.")
    invoice = erp.vendor_invoices.update(
        invoice_id, status="rejected", rejection=rejection, hold_reason=None, balance=Money()
    )
    return logged(erp, "rejected", invoice, comment)
