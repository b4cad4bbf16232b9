"""Reserving stock for sales orders, and shipping it."""

from collections import Counter

from silo_mcp import InvalidInput, InvalidState, Limit, Offset, Page, Ref, page, require_status, tool

from ..controls import logged, require_role
from ..lines import fulfil, line_for
from ..model import Erp
from ..records.inventory import Line, Product, Units, Warehouse
from ..records.sales import Customer, Reservation, ReservationStatus, SalesOrder, Shipment, ShipmentStatus
from ..stock import end_reservation, hold_stock, move_stock


@tool(read_only=True)
def list_reservations(
    erp: Erp,
    order_id: Ref[SalesOrder] | None = None,
    product_id: Ref[Product] | None = None,
    status: ReservationStatus | None = None,
    limit: Limit = 40,
    offset: Offset = 0,
) -> Page[Reservation]:
    """List stock set aside for sales orders.

    Args:
        status: Only reservations in this state. Only active ones hold stock.
    """
    return page(erp.reservations.matching(order_id=order_id, product_id=product_id, status=status), limit, offset)


@tool
def reserve_stock(
    erp: Erp, order_id: Ref[SalesOrder], product_id: Ref[Product], warehouse_id: Ref[Warehouse], quantity: Units
) -> Reservation:
    """Set available stock in one warehouse aside for a confirmed order. Needs the sales or warehouse role."""
    require_role(erp, "sales", "warehouse")
    order = erp.sales_orders[order_id]
    require_status(order, "confirmed", "partially_shipped")
    held = erp.reservations.where(order_id=order.id, product_id=product_id, status="active")
    needed = line_for(order.lines, product_id, order.id).outstanding - sum(one.quantity for one in held)
    if quantity > needed:
        raise InvalidInput(f"Only {needed} of {product_id} on {order.id} are neither shipped nor reserved.")
    hold_stock(erp, product_id, warehouse_id, quantity)
    reservation = erp.reservations.add(
        order_id=order.id, product_id=product_id, warehouse_id=warehouse_id, quantity=quantity
    )
    return logged(erp, "reserved", reservation)


@tool
def release_reservation(erp: Erp, reservation_id: Ref[Reservation]) -> Reservation:
    """Make an active reservation's stock available again. Needs the sales or warehouse role."""
    require_role(erp, "sales", "warehouse")
    reservation = erp.reservations[reservation_id]
    require_status(reservation, "active")
    return logged(erp, "released", end_reservation(erp, reservation, "released"))


@tool
def ship_order(erp: Erp, order_id: Ref[SalesOrder], warehouse_id: Ref[Warehouse]) -> Shipment:
    """Ship all that is reserved for an order in one warehouse. It cannot be undone, and it raises no invoice.

    Needs the warehouse role.
    """
    require_role(erp, "warehouse")
    order = erp.sales_orders[order_id]
    require_status(erp.customers[order.customer_id], "active")
    units = Counter[str]()
    for reservation in erp.reservations.where(order_id=order.id, warehouse_id=warehouse_id, status="active"):
        units[reservation.product_id] += end_reservation(erp, reservation, "shipped").quantity
    if not units:
        raise InvalidState(f"Nothing is reserved for {order.id} in {warehouse_id}; use reserve_stock first.")
    shipment = erp.shipments.add(
        order_id=order.id,
        customer_id=order.customer_id,
        warehouse_id=warehouse_id,
        lines=[
            Line(product_id=line.product_id, quantity=units[line.product_id], unit_price=line.unit_price)
            for line in order.lines
            if line.product_id in units
        ],
        shipped_on=erp.today,
    )
    for product_id, quantity in units.items():
        move_stock(erp, product_id, warehouse_id, -quantity, shipment.id)
    lines = fulfil(order.lines, units)
    status = "partially_shipped" if any(line.outstanding for line in lines) else "shipped"
    erp.sales_orders.update(order, lines=lines, status=status)
    return logged(erp, "shipped", shipment)


@tool(read_only=True)
def list_shipments(
    erp: Erp,
    order_id: Ref[SalesOrder] | None = None,
    customer_id: Ref[Customer] | None = None,
    warehouse_id: Ref[Warehouse] | None = None,
    status: ShipmentStatus | None = None,
    invoiced: bool | None = None,
    limit: Limit = 12,
    offset: Offset = 0,
) -> Page[Shipment]:
    """List shipments to customers.

    Args:
        status: Only shipments in this state.
        invoiced: Only shipments that have an invoice (true) or have none (false).
    """
    found = erp.shipments.matching(order_id=order_id, customer_id=customer_id, warehouse_id=warehouse_id, status=status)
    return page((one for one in found if invoiced in (None, one.invoice_id is not None)), limit, offset)


@tool
def confirm_delivery(erp: Erp, shipment_id: Ref[Shipment]) -> Shipment:
    """Record the carrier's proof that a shipment has reached the customer. Needs the warehouse role."""
    require_role(erp, "warehouse")
    require_status(erp.shipments[shipment_id], "in_transit")
    return logged(erp, "delivered", erp.shipments.update(shipment_id, status="delivered"))
