"""What vendors bill, and what we pay them."""

from datetime import date
from typing import Literal

from silo_mcp import FreeText, Money, Record, Ref

from .inventory import Line, Product
from .purchasing import PurchaseOrder, Vendor

VendorInvoiceStatus = Literal["entered", "on_hold", "approved", "paid", "rejected"]
HoldReason = Literal["quantity", "price", "freight", "tax", "other"]
InvoiceRejection = Literal["duplicate", "cancelled_order", "entered_in_error"]


class VendorInvoice(Record, prefix="VIN", named_by="number"):
    vendor_id: Ref[Vendor]
    purchase_order_id: Ref[PurchaseOrder]
    number: str
    invoice_date: date
    due_date: date
    lines: list[Line]
    freight: Money
    tax: Money
    total: Money
    balance: Money
    memo: FreeText = ""
    status: VendorInvoiceStatus = "entered"
    hold_reason: HoldReason | None = None
    rejection: InvoiceRejection | None = None


class VendorCredit(Record, prefix="VCR", named_by="number"):
    invoice_id: Ref[VendorInvoice]
    number: str
    product_id: Ref[Product] | None
    quantity: int
    amount: Money
    recorded_on: date


class VendorPayment(Record, prefix="PAY"):
    invoice_id: Ref[VendorInvoice]
    vendor_id: Ref[Vendor]
    amount: Money
    discount: Money
    bank_account: str
    paid_on: date
    status: Literal["sent", "returned"] = "sent"
