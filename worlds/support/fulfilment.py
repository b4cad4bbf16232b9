"""Rules that the order and refund tools share."""

from zlib import crc32

from silo_mcp import InvalidInput, InvalidState

from .model import Line, Order, OrderStatus, Support


def tracking_number_for(order_id: str) -> str:
    return f"NP{crc32(order_id.encode('utf-8')):010}"


def order_in(desk: Support, order_id: str, *statuses: OrderStatus) -> Order:
    order = desk.orders[order_id]
    if order.status not in statuses:
        raise InvalidState(f"{order.id} is {order.status}; this needs an order that is {' or '.join(statuses)}.")
    return order


def line_of(order: Order, product_id: str, quantity: int, already: int) -> Line:
    """The order's line for a product, if `quantity` more units can be claimed after those claimed `already`."""
    line = next((line for line in order.lines if line.product_id == product_id), None)
    if line is None:
        held = ", ".join(line.product_id for line in order.lines)
        raise InvalidInput(f"{order.id} does not hold {product_id}. It holds {held}.")
    if quantity < 1:
        raise InvalidInput("The quantity must be at least 1.")
    if quantity + already > line.quantity:
        raise InvalidInput(f"{order.id} holds {line.quantity} of {product_id}, of which {already} are claimed already.")
    return line
