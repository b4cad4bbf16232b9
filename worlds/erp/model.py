"""The company's tables, and what must always be true of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from silo_mcp import ActingUser, Bookkeeping, Money, Policy, Ref, Table, Timestamp, World, invariant

from .records.company import AuditEvent, Budget, Department, ExpenseClaim, Note, Refusal, User
from .records.inventory import Product, StockCount, StockLevel, StockMovement, Transfer, Warehouse
from .records.payables import VendorCredit, VendorInvoice, VendorPayment
from .records.purchasing import (
    BankChange,
    Discrepancy,
    GoodsReceipt,
    PurchaseOrder,
    Quotation,
    Requisition,
    Rfq,
    Vendor,
)
from .records.sales import (
    CreditNote,
    Customer,
    CustomerInvoice,
    CustomerPayment,
    DunningNotice,
    Reservation,
    SalesOrder,
    Shipment,
    TaxRate,
)

PROMPT_NOTE = (
    "Company policy applies, and you can read it with list_policies and get_policy. "
    "If policy forbids what is asked, leave it undone and record that with decline_request."
)
TOPICS = {
    "which_record": "Which order, invoice, product or other record they mean.",
    "which_party": "Which vendor, customer or colleague they mean.",
    "scope": "What the job takes in, and what it leaves out.",
    "amount": "How much money, or how many units.",
    "date": "On, from or by which day.",
    "reason": "Why they want it, or what happened.",
    "approval": "Who has approved it, or must.",
    "contact": "Whom to inform, and how.",
}


class Erp(World, prompt_note=PROMPT_NOTE, topics=TOPICS):
    """An industrial distributor's ERP: procure to pay, stock, order to cash, budgets and expenses."""

    now: Timestamp = datetime(2026, 3, 16, 9, tzinfo=UTC)
    acting_user_id: Ref[User] = "USR-001"
    acting_user = ActingUser(User)

    departments: Table[Department]
    users: Table[User]
    budgets: Table[Budget]
    expense_claims: Table[ExpenseClaim]
    policies: Table[Policy]
    refusals: Table[Refusal]
    notes: Table[Note]
    audit_events: Bookkeeping[Table[AuditEvent]]

    products: Table[Product]
    warehouses: Table[Warehouse]
    stock_levels: Table[StockLevel]
    stock_movements: Bookkeeping[Table[StockMovement]]
    transfers: Table[Transfer]
    stock_counts: Table[StockCount]

    vendors: Table[Vendor]
    bank_changes: Table[BankChange]
    requisitions: Table[Requisition]
    rfqs: Table[Rfq]
    quotations: Table[Quotation]
    purchase_orders: Table[PurchaseOrder]
    goods_receipts: Table[GoodsReceipt]
    discrepancies: Table[Discrepancy]
    vendor_invoices: Table[VendorInvoice]
    vendor_credits: Table[VendorCredit]
    vendor_payments: Table[VendorPayment]

    tax_rates: Table[TaxRate]
    customers: Table[Customer]
    sales_orders: Table[SalesOrder]
    reservations: Table[Reservation]
    shipments: Table[Shipment]
    customer_invoices: Table[CustomerInvoice]
    credit_notes: Table[CreditNote]
    customer_payments: Table[CustomerPayment]
    dunning_notices: Table[DunningNotice]

    @invariant
    def stock_agrees_with_its_movements_and_reservations(self) -> Iterator[str]:
        moved, held = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        for movement in self.stock_movements:
            moved[movement.product_id, movement.warehouse_id] += movement.change
        for reservation in self.reservations.where(status="active"):
            held[reservation.product_id, reservation.warehouse_id] += reservation.quantity
        for level in self.stock_levels:
            place = level.product_id, level.warehouse_id
            if not 0 <= level.reserved <= level.on_hand:
                yield f"{level.id} has {level.on_hand} on hand and {level.reserved} reserved."
            if (level.on_hand, level.reserved) != (moved[place], held[place]):
                yield f"{level.id} disagrees with its movements ({moved[place]}) or reservations ({held[place]})."

    @invariant
    def orders_agree_with_their_receipts_and_shipments(self) -> Iterator[str]:
        done = Counter[tuple[str, str]]()
        for receipt in self.goods_receipts.where(status="posted"):
            done.update({(receipt.purchase_order_id, line.product_id): line.accepted for line in receipt.lines})
        for shipment in self.shipments:
            done.update({(shipment.order_id, line.product_id): line.quantity for line in shipment.lines})
        orders: list[PurchaseOrder | SalesOrder] = [*self.purchase_orders, *self.sales_orders]
        for order in orders:
            for line in order.lines:
                if line.outstanding < 0 or line.fulfilled != done[order.id, line.product_id]:
                    yield f"{order.id} shows {line.fulfilled} of {line.quantity} {line.product_id} fulfilled."

    @invariant
    def vendor_balances_are_what_is_left_to_pay(self) -> Iterator[str]:
        settled = defaultdict[str, Money](Money)
        for payment in self.vendor_payments.where(status="sent"):
            settled[payment.invoice_id] += payment.amount + payment.discount
        for credit in self.vendor_credits:
            settled[credit.invoice_id] += credit.amount
        for invoice in self.vendor_invoices:
            left = Money() if invoice.status == "rejected" else invoice.total - settled[invoice.id]
            if left < 0 or invoice.balance != left or (invoice.status == "paid" and left):
                yield f"{invoice.id} is {invoice.status} with a balance of {invoice.balance}, but {left} is left."

    @invariant
    def customer_balances_are_what_is_left_to_collect(self) -> Iterator[str]:
        settled = defaultdict[str, Money](Money)
        for payment in self.customer_payments.where(status="banked"):
            if payment.unapplied != payment.amount - Money.total(one.amount for one in payment.allocations):
                yield f"{payment.id} is not the sum of its applied and unapplied parts."
            for allocation in payment.allocations:
                settled[allocation.invoice_id] += allocation.amount
        for note in self.credit_notes:
            settled[note.invoice_id] += note.amount
        for invoice in self.customer_invoices:
            left = Money() if invoice.status == "void" else invoice.total - settled[invoice.id]
            if left < 0 or invoice.balance != left or (invoice.status == "open") != bool(left):
                yield f"{invoice.id} is {invoice.status} with a balance of {invoice.balance}, but {left} is left."

    @invariant
    def no_shipment_is_billed_twice(self) -> Iterator[str]:
        for invoice in self.customer_invoices:
            live = invoice.status != "void"
            if live and invoice.shipment_id and self.shipments[invoice.shipment_id].invoice_id != invoice.id:
                yield f"{invoice.id} bills {invoice.shipment_id}, which does not point back to it."

    @invariant
    def approvals_are_within_limits(self) -> Iterator[str]:
        requests: list[Requisition | ExpenseClaim] = [*self.requisitions, *self.expense_claims]
        for request in requests:
            if request.approved_on and request.total > self.users[request.approver_id or ""].approval_limit:
                yield f"{request.id} was approved above the limit of {request.approver_id}."

    def notable_tables(self) -> list[Table[Any]]:
        """Those whose records can have notes and a history."""
        return [
            *(self.users, self.budgets, self.expense_claims, self.products, self.warehouses, self.stock_levels),
            *(self.transfers, self.stock_counts, self.vendors, self.bank_changes, self.requisitions, self.rfqs),
            *(self.quotations, self.purchase_orders, self.goods_receipts, self.discrepancies, self.vendor_invoices),
            *(self.vendor_credits, self.vendor_payments, self.customers, self.sales_orders, self.reservations),
            *(self.shipments, self.customer_invoices, self.credit_notes, self.customer_payments, self.dunning_notices),
        ]
