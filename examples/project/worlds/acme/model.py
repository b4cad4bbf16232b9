from typing import Annotated

from pydantic import Field

from silo_mcp import Bookkeeping, NotFound, PlainRecord, Table, ToolError, World, tool


class Order(PlainRecord, key="order_id"):
    order_id: str
    user_id: str
    options: dict[str, str]


class Acme(World, server_name="acme-orders", instructions="Order ids start with #W.", camel_case=False):
    orders: Table[Order]
    last_number: Bookkeeping[int] = 2611340

    def error_output(self, error: ToolError) -> str:
        return f"Error: {error.message}"


@tool(read_only=True, name="findOrders", description="Orders of a user.")
def find_orders(acme: Acme, user_id: Annotated[str, Field(alias="for")]) -> list[Order]:
    if not (orders := acme.orders.where(user_id=user_id)):
        raise NotFound("user not found")
    return orders


@tool(description="Place an order.")
def place_order(acme: Acme, user_id: str, options: dict[str, str]) -> str:
    acme.last_number += 7
    order = acme.orders.add(order_id=f"#W{acme.last_number}", user_id=user_id, options=options)
    return f"Placed {order.order_id}"
