"""Products, orders and what can be done to them after checkout."""

from silo_mcp import InvalidState, Limit, Model, Money, Offset, Page, Ref, page, require_status, search, tool

from ..fulfilment import line_of, tracking_number_for
from ..model import Address, Customer, Line, Order, OrderStatus, Product, Refund, Return, Support, Ticket
from ..threads import editable


class OrderFile(Model):
    order: Order
    refunds: list[Refund]
    returns: list[Return]
    replacements: list[Order]


def _file(desk: Support, order_id: str) -> OrderFile:
    return OrderFile(
        order=desk.orders[order_id],
        refunds=desk.refunds.where(order_id=order_id),
        returns=desk.returns.where(order_id=order_id),
        replacements=desk.orders.where(replaces_order_id=order_id),
    )


@tool(read_only=True)
def list_products(desk: Support, query: str | None = None, limit: Limit = 30, offset: Offset = 0) -> Page[Product]:
    """List products with today's price, the units in stock and whether they are final sale.

    Args:
        query: Words of the name, or the id.
    """
    return page(search(desk.products, query, "name", "id"), limit, offset)


@tool(read_only=True)
def list_orders(
    desk: Support,
    customer_id: Ref[Customer] | None = None,
    status: OrderStatus | None = None,
    tracking_number: str | None = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Page[Order]:
    """List orders. Unit prices are before the order's discount; the total is what was paid, with shipping.

    Args:
        status: Only orders in this state.
        tracking_number: Only the order with exactly this tracking number.
    """
    orders = desk.orders.matching(customer_id=customer_id, status=status, tracking_number=tracking_number)
    return page(orders, limit, offset)


@tool(read_only=True)
def get_order(desk: Support, order_id: Ref[Order]) -> OrderFile:
    """Read an order with its refunds, returns and replacements. Unit prices are before the order's discount."""
    return _file(desk, order_id)


@tool
def change_shipping_address(desk: Support, order_id: Ref[Order], address: Address) -> Order:
    """Send an order that has not shipped yet to another address. The account's default address stays.

    Args:
        address: Where to deliver it.
    """
    return desk.orders.update(require_status(desk.orders[order_id], "processing"), ship_to=address)


@tool
def cancel_order(desk: Support, order_id: Ref[Order], ticket_id: Ref[Ticket]) -> OrderFile:
    """Cancel an order that has not shipped. This restocks it and refunds all that was paid, whatever your limit.

    Args:
        ticket_id: The ticket on which the customer asked.
    """
    editable(desk, ticket_id)
    order = desk.orders.update(require_status(desk.orders[order_id], "processing"), status="cancelled")
    for line in order.lines:
        desk.products.update(line.product_id, stock=desk.products[line.product_id].stock + line.quantity)
    if owed := order.total - desk.refunded(order_id):
        desk.refunds.add(
            order_id=order_id,
            ticket_id=ticket_id,
            amount=owed,
            reason="cancelled",
            method="original_payment",
            issued_by_id=desk.acting_user_id,
            issued_at=desk.now,
        )
    return _file(desk, order_id)


@tool
def send_replacement(desk: Support, order_id: Ref[Order], product_id: Ref[Product], quantity: int) -> Order:
    """Ship an item of an order again, free, to the same address. It takes stock and makes a new, tracked order.

    Args:
        order_id: The original order.
        quantity: How many units to send.
    """
    order, product = require_status(desk.orders[order_id], "shipped", "delivered"), desk.products[product_id]
    sent = [line for one in desk.orders.where(replaces_order_id=order_id) for line in one.lines]
    line = line_of(order, product_id, quantity, sum(one.quantity for one in sent if one.product_id == product_id))
    if product.stock < quantity:
        raise InvalidState(f"Only {product.stock} of {product.name} are in stock.")
    desk.products.update(product, stock=product.stock - quantity)
    return desk.orders.add(
        customer_id=order.customer_id,
        status="shipped",
        placed_on=desk.today,
        lines=[Line(product_id=product_id, name=line.name, quantity=quantity, unit_price=Money(0))],
        total=Money(0),
        ship_to=order.ship_to,
        tracking_number=tracking_number_for(desk.orders.next_key()),
        last_scan_on=desk.today,
        replaces_order_id=order_id,
    )
