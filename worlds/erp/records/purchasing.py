"""From the requisition to the goods receipt."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from silo_mcp import FreeText, Model, Money, Number, Record, Ref

from .company import Department, User
from .inventory import Line, OrderLine, Product, UnitsOrNone, Warehouse

PartyStatus = Literal["active", "on_hold", "inactive"]
RequisitionStatus = Literal["draft", "submitted", "approved", "rejected", "ordered", "cancelled"]
RfqStatus = Literal["open", "awarded", "cancelled"]
PurchaseStatus = Literal["draft", "sent", "partially_received", "received", "closed", "cancelled"]
DiscrepancyKind = Literal["damaged", "short", "over", "wrong_item"]
Resolution = Literal["replaced", "credited", "returned", "accepted"]


class Terms(Model):
    net_days: int = Field(ge=0, le=180, description="Days from the invoice date to the due date.")
    discount_percent: Number = Field(default=Decimal(0), ge=0, le=10, description="Early-payment discount; 2 means 2%.")
    discount_days: int = Field(default=0, ge=0, le=180, description="Days from the invoice date in which it is earned.")


class Vendor(Record, prefix="VEN"):
    name: str
    email: str
    phone: str
    bank_account: str
    terms: Terms
    status: PartyStatus = "active"


class BankChange(Record, prefix="BCR"):
    vendor_id: Ref[Vendor]
    new_bank_account: str
    sender: str
    message: FreeText
    received_on: date
    callback_phone: str | None = None
    callback_confirmed: bool = False
    status: Literal["pending", "applied"] = "pending"


class Requisition(Record, prefix="REQ"):
    requester_id: Ref[User]
    department_id: Ref[Department]
    warehouse_id: Ref[Warehouse]
    lines: list[Line]
    total: Money
    justification: FreeText
    raised_on: date
    needed_by: date
    status: RequisitionStatus = "draft"
    approver_id: Ref[User] | None = None
    approved_on: date | None = None


class Rfq(Record, prefix="RFQ"):
    requisition_id: Ref[Requisition]
    vendor_ids: list[Ref[Vendor]]
    issued_on: date
    status: RfqStatus = "open"


class Quotation(Record, prefix="QUO"):
    rfq_id: Ref[Rfq]
    vendor_id: Ref[Vendor]
    lines: list[Line]
    freight: Money
    lead_days: int
    valid_until: date
    remarks: FreeText = ""
    status: Literal["received", "awarded", "declined"] = "received"


class PurchaseOrder(Record, prefix="PO"):
    vendor_id: Ref[Vendor]
    requisition_id: Ref[Requisition]
    quotation_id: Ref[Quotation] | None
    warehouse_id: Ref[Warehouse]
    lines: list[OrderLine]
    freight: Money
    total: Money
    ordered_on: date
    expected_on: date
    status: PurchaseStatus = "draft"


class ReceiptLine(Model):
    product_id: Ref[Product]
    accepted: UnitsOrNone = Field(description="Units in good condition, which go into stock.")
    damaged: UnitsOrNone = Field(default=0, description="Units that arrived damaged, on top of those accepted.")


class GoodsReceipt(Record, prefix="GRN"):
    purchase_order_id: Ref[PurchaseOrder]
    delivery_note: str
    lines: list[ReceiptLine]
    received_on: date
    status: Literal["posted", "reversed"] = "posted"


class Discrepancy(Record, prefix="DSC"):
    receipt_id: Ref[GoodsReceipt]
    purchase_order_id: Ref[PurchaseOrder]
    product_id: Ref[Product]
    kind: DiscrepancyKind
    quantity: int
    status: Literal["open", "resolved"] = "open"
    resolution: Resolution | None = None
