"""The firm's tables: an ERP's, an office's, and those of its own departments."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from silo_mcp import Office, PlainRecord, Table, Timestamp
from worlds.company.records.audit import AuditFinding, AuditReport
from worlds.company.records.claims import CustomerClaim
from worlds.company.records.helpdesk import Ticket, TicketComment
from worlds.company.records.leavers import Equipment, FinalPay, Leaver, Login, WorkItem
from worlds.company.records.rebates import Rebate
from worlds.company.records.sign_off import SignOffItem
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


class Shortfall(PlainRecord, key="product_id"):
    """Units of an order that are still to come. No table holds this figure, but a letter to the vendor may price it."""

    product_id: str
    quantity: int


class Company(Erp, Office, prompt_note=PROMPT_NOTE, topics=TOPICS):
    """A whole firm: mail, chat and a handbook beside its business systems, with jobs of any size."""

    now: Timestamp = datetime(2026, 4, 15, 10, tzinfo=UTC)

    audit_findings: Table[AuditFinding]
    audit_reports: Table[AuditReport]
    customer_claims: Table[CustomerClaim]
    tickets: Table[Ticket]
    ticket_comments: Table[TicketComment]
    leavers: Table[Leaver]
    logins: Table[Login]
    work_items: Table[WorkItem]
    equipment: Table[Equipment]
    final_pays: Table[FinalPay]
    rebates: Table[Rebate]
    sign_off_items: Table[SignOffItem]

    def notable_tables(self) -> list[Table[Any]]:
        return [
            *super().notable_tables(),
            *(self.audit_findings, self.audit_reports, self.customer_claims, self.tickets, self.rebates),
            *(self.leavers, self.logins, self.work_items, self.equipment, self.final_pays),
        ]

    def known_to(self, address: str) -> Iterator[PlainRecord]:
        for vendor in self.vendors.where(email=address):
            yield vendor
            yield from self.quotations.where(vendor_id=vendor.id)
            for order in self.purchase_orders.where(vendor_id=vendor.id):
                yield order
                yield from (Shortfall(product_id=one.product_id, quantity=one.outstanding) for one in order.lines)
                yield from self.goods_receipts.where(purchase_order_id=order.id)
                yield from self.discrepancies.where(purchase_order_id=order.id)
            yield from self.vendor_invoices.where(vendor_id=vendor.id)
            yield from self.vendor_payments.where(vendor_id=vendor.id)
        for customer in self.customers.where(email=address):
            yield customer
            yield from self.sales_orders.where(customer_id=customer.id)
            yield from self.customer_invoices.where(customer_id=customer.id)
            yield from self.customer_payments.where(customer_id=customer.id)
            yield from self.rebates.where(customer_id=customer.id)
            yield from self.documents.where(title=f"Rebate agreement with {customer.name}")
            yield from self.customer_claims.where(customer_id=customer.id)
