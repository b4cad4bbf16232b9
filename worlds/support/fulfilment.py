"""Rules that the order and refund tools share."""

from zlib import crc32

from silo_mcp import InvalidInput

from .model import Line, Order


def tracking_number_for(order_id: str) -> str:
    return f"NP{crc32(order_id.encode('utf-8')):010}"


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
