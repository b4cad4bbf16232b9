"""Customers' claims for faulty and damaged goods."""

from datetime import date
from typing import Literal

from silo_mcp import FreeText, Money, Record, Ref
from worlds.erp.records.inventory import Product
from worlds.erp.records.sales import Customer, CustomerInvoice

Ground = Literal["warranty", "transit_damage"]
CustomerClaimStatus = Literal["open", "refunded", "replaced", "declined"]


class CustomerClaim(Record, prefix="CLM"):
    """Its ground, quantity and description are the customer's own, as they filed it."""

    customer_id: Ref[Customer]
    invoice_id: Ref[CustomerInvoice]
    product_id: Ref[Product]
    quantity: int
    ground: Ground
    description: FreeText
    filed_on: date
    status: CustomerClaimStatus = "open"
    refund: Money | None = None
    units_replaced: int = 0
    explanation: FreeText = ""
