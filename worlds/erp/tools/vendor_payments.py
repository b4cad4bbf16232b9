"""What settles a vendor's invoice: credits and payments."""

from silo_mcp import Conflict, InvalidInput, Limit, Money, Offset, Page, Ref, page, require_status, tool

from ..controls import Name, Reason, checked_amount, logged, require_role
from ..lines import line_for
from ..matching import billed_units
from ..model import Erp
from ..records.inventory import Product, UnitsOrNone
from ..records.payables import VendorCredit, VendorInvoice, VendorPayment
from ..records.purchasing import Vendor


def _reduce_balance(erp: Erp, invoice: VendorInvoice, amount: Money) -> None:
    if amount > invoice.balance:
        raise InvalidInput(f"{invoice.id} has only {invoice.balance} left, less than {amount}.")
    balance = invoice.balance - amount
    status = invoice.status
    if status in ("approved", "paid"):
        status = "approved" if balance else "paid"
    erp.vendor_invoices.update(invoice, balance=balance, status=status)


@tool(read_only=True)
def list_vendor_credits(
    erp: Erp, invoice_id: Ref[VendorInvoice] | None = None, limit: Limit = 25, offset: Offset = 0
) -> Page[VendorCredit]:
    """List the credit memos that vendors have issued against their invoices."""
    return page(erp.vendor_credits.matching(invoice_id=invoice_id), limit, offset)


@tool
def record_vendor_credit(
    erp: Erp,
    invoice_id: Ref[VendorInvoice],
    number: Name,
    amount: Money,
    product_id: Ref[Product] | None = None,
    quantity: UnitsOrNone = 0,
) -> VendorCredit:
    """Record a vendor's credit memo, lowering an unpaid invoice's balance. A hold stays until it is approved.

    It cannot be undone. Needs the payables role.

    Args:
        number: The vendor's credit memo number.
        product_id: The product credited (PRD-…); leave it out for a credit of freight or tax.
        quantity: The units of that product that are no longer billed; 0 if only the price is corrected.
    """
    require_role(erp, "payables")
    invoice, number = erp.vendor_invoices[invoice_id], number.strip().upper()
    require_status(invoice, "entered", "on_hold", "approved")
    if existing := erp.vendor_credits.first(invoice_id=invoice.id, number=number, product_id=product_id):
        raise Conflict(f"That credit memo is already recorded as {existing.id}.")
    if product_id:
        line_for(invoice.lines, product_id, invoice.id)
    if quantity > billed_units(erp, [invoice])[product_id or ""]:
        raise InvalidInput("A quantity needs a productId, and cannot exceed the units of it that are still billed.")
    _reduce_balance(erp, invoice, checked_amount("amount", amount))
    credit = erp.vendor_credits.add(
        invoice_id=invoice.id,
        number=number,
        product_id=product_id,
        quantity=quantity,
        amount=amount,
        recorded_on=erp.today,
    )
    return logged(erp, "recorded", credit)


@tool(read_only=True)
def list_vendor_payments(
    erp: Erp,
    vendor_id: Ref[Vendor] | None = None,
    invoice_id: Ref[VendorInvoice] | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[VendorPayment]:
    """List payments to vendors, including those that the bank returned."""
    return page(erp.vendor_payments.matching(vendor_id=vendor_id, invoice_id=invoice_id), limit, offset)


@tool
def pay_vendor_invoice(
    erp: Erp, invoice_id: Ref[VendorInvoice], amount: Money, discount: Money | None = None
) -> VendorPayment:
    """Send money today to the vendor's bank account for an approved invoice. It cannot be recalled.

    The balance falls by the amount plus the discount. Needs the payables role.

    Args:
        amount: The cash to send, in US dollars, after any discount.
        discount: The early-payment discount taken, in US dollars. The system does not check that it was earned.
    """
    require_role(erp, "payables")
    invoice = erp.vendor_invoices[invoice_id]
    require_status(invoice, "approved")
    discount = checked_amount("discount", discount, zero=True)
    _reduce_balance(erp, invoice, checked_amount("amount", amount) + discount)
    payment = erp.vendor_payments.add(
        invoice_id=invoice.id,
        vendor_id=invoice.vendor_id,
        amount=amount,
        discount=discount,
        bank_account=erp.vendors[invoice.vendor_id].bank_account,
        paid_on=erp.today,
    )
    return logged(erp, "paid", payment)


@tool
def record_returned_vendor_payment(erp: Erp, payment_id: Ref[VendorPayment], reason: Reason) -> VendorPayment:
    """Record that the bank sent one of our payments back, which reopens its invoice. Needs the payables role."""
    require_role(erp, "payables")
    payment = erp.vendor_payments[payment_id]
    require_status(payment, "sent")
    _reduce_balance(erp, erp.vendor_invoices[payment.invoice_id], -(payment.amount + payment.discount))
    return logged(erp, "returned", erp.vendor_payments.update(payment, status="returned"), reason)
