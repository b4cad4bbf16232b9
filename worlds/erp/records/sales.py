"""From the customer's order to their payment."""

from datetime import date
from typing import Literal

from silo_mcp import FreeText, Model, Money, Number, Record, Ref

from .inventory import Item, Line, OrderLine, Product, Warehouse
from .purchasing import PartyStatus

SalesStatus = Literal["draft", "confirmed", "partially_shipped", "shipped", "closed", "cancelled"]
ReservationStatus = Literal["active", "shipped", "released"]
ShipmentStatus = Literal["in_transit", "delivered"]
CustomerInvoiceStatus = Literal["open", "paid", "void"]
PaymentMethod = Literal["check", "ach", "wire"]
DunningLevel = Literal["reminder", "warning", "final"]


class TaxRate(Record, prefix="TAX", named_by="state"):
    state: str
    percent: Number


class Customer(Record, prefix="CUS"):
    name: str
    email: str
    state: str
    home_warehouse_id: Ref[Warehouse]
    net_days: int
    credit_limit: Money
    tax_exempt_until: date | None = None
    status: PartyStatus = "active"


class SalesOrder(Record, prefix="SO", named_by="customer_reference"):
    customer_id: Ref[Customer]
    customer_reference: str
    lines: list[OrderLine]
    subtotal: Money
    ordered_on: date
    status: SalesStatus = "draft"


class Reservation(Record, prefix="RSV"):
    order_id: Ref[SalesOrder]
    product_id: Ref[Product]
    warehouse_id: Ref[Warehouse]
    quantity: int
    status: ReservationStatus = "active"


class Shipment(Record, prefix="SHP"):
    order_id: Ref[SalesOrder]
    customer_id: Ref[Customer]
    warehouse_id: Ref[Warehouse]
    lines: list[Line]
    shipped_on: date
    status: ShipmentStatus = "in_transit"
    invoice_id: Ref["CustomerInvoice"] | None = None


class CustomerInvoice(Record, prefix="INV"):
    customer_id: Ref[Customer]
    shipment_id: Ref[Shipment] | None
    description: FreeText = ""
    invoice_date: date
    due_date: date
    subtotal: Money
    tax_percent: Number
    tax: Money
    total: Money
    balance: Money
    disputed: bool = False
    status: CustomerInvoiceStatus = "open"


class CreditNote(Record, prefix="CRN"):
    invoice_id: Ref[CustomerInvoice]
    kind: Literal["return", "allowance", "write_off"]
    amount: Money
    returned: Item | None = None
    issued_on: date


class Allocation(Model):
    invoice_id: Ref[CustomerInvoice]
    amount: Money


class CustomerPayment(Record, prefix="RCT", named_by="reference"):
    customer_id: Ref[Customer]
    method: PaymentMethod
    reference: str
    amount: Money
    unapplied: Money
    allocations: list[Allocation] = []
    remittance: FreeText = ""
    received_on: date
    status: Literal["banked", "bounced"] = "banked"
    bounced_on: date | None = None


class DunningNotice(Record, prefix="DUN"):
    customer_id: Ref[Customer]
    level: DunningLevel
    sent_on: date
