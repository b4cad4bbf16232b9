"""Customers' orders."""

from pydantic import Field

from silo_mcp import Limit, Money, Offset, Page, Ref, given, page, require_status, search, tool

from ..controls import Name, Query, Reason, logged, require_role
from ..lines import amended, checked_subtotal, require_active_products
from ..model import Erp
from ..records.inventory import Item, OrderLine, Product, Units
from ..records.sales import Customer, SalesOrder, SalesStatus
from ..stock import end_reservation


class SaleItem(Item):
    unit_price: Money | None = Field(default=None, description="In US dollars; the list price if left out.")


@tool(read_only=True)
def list_sales_orders(
    erp: Erp,
    customer_id: Ref[Customer] | None = None,
    status: SalesStatus | None = None,
    query: Query = None,
    limit: Limit = 12,
    offset: Offset = 0,
) -> Page[SalesOrder]:
    """List sales orders, or find one by the customer's reference. A line's `fulfilled` is the units shipped.

    Args:
        status: Only orders in this state.
    """
    orders = erp.sales_orders.matching(customer_id=customer_id, status=status)
    return page(search(orders, query, "customer_reference"), limit, offset)


@tool(read_only=True)
def get_sales_order(erp: Erp, order_id: Ref[SalesOrder]) -> SalesOrder:
    """Get one sales order. A line's `fulfilled` is the units shipped."""
    return erp.sales_orders[order_id]


@tool
def create_sales_order(
    erp: Erp, customer_id: Ref[Customer], customer_reference: Name, items: list[SaleItem]
) -> SalesOrder:
    """Draft a customer's order. Repeated references are not blocked. Needs the sales role.

    Args:
        customer_reference: The customer's own purchase order number.
        items: What they want.
    """
    require_role(erp, "sales")
    require_status(erp.customers[customer_id], "active", "on_hold")
    require_active_products(erp, items)
    lines = [
        OrderLine(
            product_id=item.product_id,
            quantity=item.quantity,
            unit_price=erp.products[item.product_id].list_price if item.unit_price is None else item.unit_price,
        )
        for item in items
    ]
    order = erp.sales_orders.add(
        customer_id=customer_id,
        customer_reference=customer_reference.strip(),
        lines=lines,
        subtotal=checked_subtotal(lines),
        ordered_on=erp.today,
    )
    return logged(erp, "created", order)


@tool
def amend_sales_order(
    erp: Erp,
    order_id: Ref[SalesOrder],
    product_id: Ref[Product],
    quantity: Units | None = None,
    unit_price: Money | None = None,
) -> SalesOrder:
    """Change the quantity or price of one line of a draft order. Needs the sales role.

    Args:
        quantity: The new quantity.
    """
    require_role(erp, "sales")
    order = erp.sales_orders[order_id]
    require_status(order, "draft")
    lines = amended(order, product_id, given(quantity=quantity, unit_price=unit_price))
    return logged(erp, "amended", erp.sales_orders.update(order, lines=lines, subtotal=checked_subtotal(lines)))


@tool
def confirm_sales_order(erp: Erp, order_id: Ref[SalesOrder]) -> SalesOrder:
    """Commit to an active customer's draft order, so that stock can be reserved for it.

    It reserves nothing and does not check the credit limit. Needs the sales role.
    """
    require_role(erp, "sales")
    order = erp.sales_orders[order_id]
    require_status(order, "draft")
    require_status(erp.customers[order.customer_id], "active")
    return logged(erp, "confirmed", erp.sales_orders.update(order, status="confirmed"))


@tool
def cancel_sales_order(erp: Erp, order_id: Ref[SalesOrder], reason: Reason) -> SalesOrder:
    """Cancel what has not been shipped and release its reservations. A partly shipped order becomes closed.

    This is final. Needs the sales role.
    """
    require_role(erp, "sales")
    order = erp.sales_orders[order_id]
    require_status(order, "draft", "confirmed", "partially_shipped")
    for reservation in erp.reservations.where(order_id=order.id, status="active"):
        end_reservation(erp, reservation, "released")
    status = "closed" if order.status == "partially_shipped" else "cancelled"
    return logged(erp, status, erp.sales_orders.update(order, status=status), reason)
