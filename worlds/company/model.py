"""The firm's tables: an ERP's, an office's, and those that each module in `records/` declares."""

from collections.abc import Iterator
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from silo_mcp import Office, PlainRecord, Timestamp, World
from worlds.erp.model import Erp

DOMAIN = "tessaly.example"
PROMPT_NOTE = "You work at Tessaly Industrial. Its handbook is among the documents, and begins at GEN-100."
TOPICS = {
    "which_record": "Which invoice, order, claim or other record they mean.",
    "which_party": "Which customer, vendor or colleague they mean.",
    "scope": "What the job takes in, and what it leaves out.",
    "amount": "How much, or how many.",
    "date": "On, from or by which day.",
    "priority": "What matters most, or which of several options they prefer.",
    "reason": "Why they want it, or what happened.",
    "contact": "Whom to inform or hand over to.",
}

if TYPE_CHECKING:
    Departments = World
else:
    # A department adds its tables in a file of its own, as a `World` called `Tables`. Reach one with `table(Record)`.
    _files = sorted(Path(__file__).parent.glob("records/[a-z]*.py"))
    _parts = [import_module(f"{__package__}.records.{file.stem}").Tables for file in _files]
    Departments = type("Departments", tuple(_parts), {})


class Company(Erp, Office, Departments, prompt_note=PROMPT_NOTE, topics=TOPICS):
    """A whole firm: mail, chat and a handbook beside its business systems, with jobs of any size."""

    now: Timestamp = datetime(2026, 4, 15, 10, tzinfo=UTC)

    def known_to(self, address: str) -> Iterator[PlainRecord]:
        for vendor in self.vendors.where(email=address):
            yield vendor
            yield from self.purchase_orders.where(vendor_id=vendor.id)
            yield from self.vendor_invoices.where(vendor_id=vendor.id)
            yield from self.vendor_payments.where(vendor_id=vendor.id)
        for customer in self.customers.where(email=address):
            yield customer
            yield from self.sales_orders.where(customer_id=customer.id)
            yield from self.customer_invoices.where(customer_id=customer.id)
            yield from self.customer_payments.where(customer_id=customer.id)
