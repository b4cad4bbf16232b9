"""Deliveries from vendors, and what was wrong with them."""

from typing import Literal

from silo_mcp import Conflict, InvalidInput, InvalidState, Limit, Offset, Page, Ref, page, require_status, search, tool

from ..controls import Name, Query, Reason, logged, require_role
from ..lines import fulfil, line_for, require_distinct
from ..matching import accepted_invoices, billed_units
from ..model import Erp
from ..records.inventory import Product, Units
from ..records.purchasing import Discrepancy, DiscrepancyKind, GoodsReceipt, PurchaseOrder, ReceiptLine, Resolution
from ..stock import move_stock
from .purchase_orders import receiving_status


def _book(erp: Erp, receipt: GoodsReceipt, sign: int) -> None:
    order = erp.purchase_orders[receipt.purchase_order_id]
    units = {line.product_id: sign * line.accepted for line in receipt.lines}
    for product_id, change in units.items():
        move_stock(erp, product_id, order.warehouse_id, change, receipt.id)
    lines = fulfil(order.lines, units)
    erp.purchase_orders.update(order, lines=lines, status=receiving_status(lines))


@tool(read_only=True)
def list_goods_receipts(
    erp: Erp,
    purchase_order_id: Ref[PurchaseOrder] | None = None,
    query: Query = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[GoodsReceipt]:
    """List deliveries booked against purchase orders, or find one by its delivery note."""
    receipts = erp.goods_receipts.matching(purchase_order_id=purchase_order_id)
    return page(search(receipts, query, "delivery_note"), limit, offset)


@tool
def receive_goods(
    erp: Erp, purchase_order_id: Ref[PurchaseOrder], delivery_note: Name, lines: list[ReceiptLine]
) -> GoodsReceipt:
    """Book a delivery against a sent order. Needs the warehouse role.

    Accepted units go into stock at the order's warehouse. Damaged units do not: they stay outstanding on the order,
    and a discrepancy is opened for them automatically.

    Args:
        delivery_note: The number on the vendor's delivery note.
        lines: What arrived, by product.
    """
    require_role(erp, "warehouse")
    order = erp.purchase_orders[purchase_order_id]
    require_status(order, "sent", "partially_received")
    require_distinct([line.product_id for line in lines])
    delivery_note = delivery_note.strip().upper()
    if booked := erp.goods_receipts.first(purchase_order_id=order.id, delivery_note=delivery_note, status="posted"):
        raise Conflict(f"That delivery note is already booked as {booked.id}.")
    for line in lines:
        outstanding = line_for(order.lines, line.product_id, order.id).outstanding
        if line.accepted > outstanding:
            raise InvalidInput(f"Only {outstanding} of {line.product_id} are outstanding; report any excess instead.")
    if not any(line.accepted or line.damaged for line in lines):
        raise InvalidInput("A receipt needs at least one accepted or damaged unit.")
    receipt = erp.goods_receipts.add(
        purchase_order_id=order.id, delivery_note=delivery_note, lines=lines, received_on=erp.today
    )
    _book(erp, receipt, 1)
    for line in lines:
        if line.damaged:
            report_discrepancy(erp, receipt.id, line.product_id, "damaged", line.damaged)
    return logged(erp, "received", receipt)


@tool
def reverse_goods_receipt(erp: Erp, receipt_id: Ref[GoodsReceipt], reason: Reason) -> GoodsReceipt:
    """Undo a receipt that was booked in error, taking its units back out of stock. Needs the warehouse role.

    Not possible once an approved invoice relies on those units.
    """
    require_role(erp, "warehouse")
    receipt = erp.goods_receipts[receipt_id]
    require_status(receipt, "posted")
    require_status(erp.purchase_orders[receipt.purchase_order_id], "sent", "partially_received", "received")
    _book(erp, receipt, -1)
    order = erp.purchase_orders[receipt.purchase_order_id]
    billed = billed_units(erp, accepted_invoices(erp, order.id))
    if any(billed[line.product_id] > line.fulfilled for line in order.lines):
        raise InvalidState(f"An approved invoice on {order.id} bills these units; get a vendor credit first.")
    for discrepancy in erp.discrepancies.where(receipt_id=receipt.id, status="open"):
        erp.discrepancies.update(discrepancy, status="resolved")
    return logged(erp, "reversed", erp.goods_receipts.update(receipt, status="reversed"), reason)


@tool(read_only=True)
def list_discrepancies(
    erp: Erp,
    purchase_order_id: Ref[PurchaseOrder] | None = None,
    status: Literal["open", "resolved"] | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[Discrepancy]:
    """List problems found with deliveries.

    Args:
        status: Only discrepancies in this state.
    """
    return page(erp.discrepancies.matching(purchase_order_id=purchase_order_id, status=status), limit, offset)


@tool
def report_discrepancy(
    erp: Erp, receipt_id: Ref[GoodsReceipt], product_id: Ref[Product], kind: DiscrepancyKind, quantity: Units
) -> Discrepancy:
    """Open a discrepancy on a delivery. Stock does not change. Needs the warehouse role.

    Args:
        kind: short and over are against the delivery note. Damage given to receive_goods is already reported.
    """
    require_role(erp, "warehouse")
    receipt = erp.goods_receipts[receipt_id]
    require_status(receipt, "posted")
    order = erp.purchase_orders[receipt.purchase_order_id]
    line_for(order.lines, product_id, order.id)
    if existing := erp.discrepancies.first(receipt_id=receipt.id, product_id=product_id, kind=kind):
        raise Conflict(f"{existing.id} already reports this.")
    discrepancy = erp.discrepancies.add(
        receipt_id=receipt.id, purchase_order_id=order.id, product_id=product_id, kind=kind, quantity=quantity
    )
    return logged(erp, "reported", discrepancy)


@tool
def resolve_discrepancy(erp: Erp, discrepancy_id: Ref[Discrepancy], resolution: Resolution) -> Discrepancy:
    """Close a discrepancy. Any credit or replacement is booked separately. For warehouse, buyer or payables roles.

    Args:
        resolution: The vendor replaced or credited the units, we returned them, or we accepted things as they are.
    """
    require_role(erp, "warehouse", "buyer", "payables")
    require_status(erp.discrepancies[discrepancy_id], "open")
    return logged(erp, "resolved", erp.discrepancies.update(discrepancy_id, status="resolved", resolution=resolution))
