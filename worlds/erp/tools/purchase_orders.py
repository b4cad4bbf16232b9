"""Orders to vendors."""

from collections.abc import Sequence
from datetime import timedelta

from silo_mcp import InvalidInput, Limit, Money, Offset, Page, Ref, given, page, require_status, tool

from ..controls import Days, Reason, checked_amount, logged, require_role
from ..lines import amended, checked_subtotal, line_for, order_lines
from ..model import Erp
from ..records.inventory import Line, OrderLine, Product, Units, Warehouse
from ..records.purchasing import PurchaseOrder, PurchaseStatus, Requisition, Vendor


def receiving_status(lines: Sequence[OrderLine]) -> PurchaseStatus:
    if not any(line.outstanding for line in lines):
        return "received"
    return "partially_received" if any(line.fulfilled for line in lines) else "sent"


@tool(read_only=True)
def list_purchase_orders(
    erp: Erp,
    vendor_id: Ref[Vendor] | None = None,
    status: PurchaseStatus | None = None,
    requisition_id: Ref[Requisition] | None = None,
    warehouse_id: Ref[Warehouse] | None = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Page[PurchaseOrder]:
    """List purchase orders with their lines. A line's `fulfilled` is the units accepted so far.

    Args:
        status: Only orders in this state.
    """
    orders = erp.purchase_orders.matching(
        vendor_id=vendor_id, status=status, requisition_id=requisition_id, warehouse_id=warehouse_id
    )
    return page(orders, limit, offset)


@tool(read_only=True)
def get_purchase_order(erp: Erp, purchase_order_id: Ref[PurchaseOrder]) -> PurchaseOrder:
    """Get one purchase order. A line's `fulfilled` is the units accepted so far."""
    return erp.purchase_orders[purchase_order_id]


@tool
def create_purchase_order(
    erp: Erp,
    requisition_id: Ref[Requisition],
    vendor_id: Ref[Vendor],
    lead_days: Days,
    lines: list[Line] | None = None,
    freight: Money | None = None,
) -> PurchaseOrder:
    """Draft an order for an approved requisition without quotations; to order from one, use award_quotation.

    A requisition can be split over several orders, so repeats are not blocked. Needs the buyer role.

    Args:
        lead_days: Calendar days from today to the promised delivery.
        lines: Products of the requisition at the agreed prices; by default, its lines as they are.
        freight: The agreed charge for delivery, in US dollars; none if left out.
    """
    require_role(erp, "buyer")
    requisition = erp.requisitions[requisition_id]
    require_status(requisition, "approved", "ordered")
    require_status(erp.vendors[vendor_id], "active", "on_hold")
    lines = requisition.lines if lines is None else lines
    for line in lines:
        if line.quantity > (approved := line_for(requisition.lines, line.product_id, requisition.id).quantity):
            raise InvalidInput(f"{requisition.id} approved only {approved} of {line.product_id}.")
    freight = checked_amount("freight", freight, zero=True)
    erp.requisitions.update(requisition, status="ordered")
    order = erp.purchase_orders.add(
        vendor_id=vendor_id,
        requisition_id=requisition.id,
        quotation_id=None,
        warehouse_id=requisition.warehouse_id,
        lines=order_lines(lines),
        freight=freight,
        total=checked_subtotal(lines) + freight,
        ordered_on=erp.today,
        expected_on=erp.today + timedelta(days=lead_days),
    )
    return logged(erp, "created", order)


@tool
def send_purchase_order(erp: Erp, purchase_order_id: Ref[PurchaseOrder]) -> PurchaseOrder:
    """Send a draft order to its vendor, after which goods can be received against it. Needs the buyer role."""
    require_role(erp, "buyer")
    require_status(erp.purchase_orders[purchase_order_id], "draft")
    return logged(erp, "sent", erp.purchase_orders.update(purchase_order_id, status="sent"))


@tool
def amend_purchase_order(
    erp: Erp,
    purchase_order_id: Ref[PurchaseOrder],
    product_id: Ref[Product],
    reason: Reason,
    quantity: Units | None = None,
    unit_price: Money | None = None,
) -> PurchaseOrder:
    """Change the quantity or agreed price of one line. Invoices are then matched to it. Needs the buyer role.

    Args:
        quantity: The new quantity, no lower than what has been received.
    """
    require_role(erp, "buyer")
    order = erp.purchase_orders[purchase_order_id]
    require_status(order, "draft", "sent", "partially_received", "received")
    lines = amended(order, product_id, given(quantity=quantity, unit_price=unit_price))
    status = "draft" if order.status == "draft" else receiving_status(lines)
    order = erp.purchase_orders.update(order, lines=lines, total=checked_subtotal(lines) + order.freight, status=status)
    return logged(erp, "amended", order, reason)


@tool
def cancel_purchase_order(erp: Erp, purchase_order_id: Ref[PurchaseOrder], reason: Reason) -> PurchaseOrder:
    """Cancel an order on which nothing has been received. This is final. Needs the buyer role.

    Its requisition goes back to approved unless another order covers it.
    """
    require_role(erp, "buyer")
    require_status(erp.purchase_orders[purchase_order_id], "draft", "sent")
    order = erp.purchase_orders.update(purchase_order_id, status="cancelled")
    if all(other.status == "cancelled" for other in erp.purchase_orders.where(requisition_id=order.requisition_id)):
        erp.requisitions.update(order.requisition_id, status="approved")
    return logged(erp, "cancelled", order, reason)


@tool
def close_purchase_order(erp: Erp, purchase_order_id: Ref[PurchaseOrder], reason: Reason) -> PurchaseOrder:
    """Close a partly received order short: no more goods are accepted, but what came can still be billed.

    Needs the buyer role.
    """
    require_role(erp, "buyer")
    require_status(erp.purchase_orders[purchase_order_id], "partially_received")
    return logged(erp, "closed", erp.purchase_orders.update(purchase_order_id, status="closed"), reason)
