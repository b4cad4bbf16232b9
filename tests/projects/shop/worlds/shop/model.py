"""A shop with one of everything that a world's conduct can declare."""

from datetime import timedelta
from typing import Literal

from silo_mcp import (
    Bookkeeping,
    FreeText,
    Money,
    NotAllowed,
    Record,
    Ref,
    Refusal,
    Table,
    Timestamp,
    World,
    decline_tool,
    given,
    tool,
)


class Customer(Record, prefix="CUS"):
    name: str
    email: str
    street: str


class Order(Record, prefix="ORD"):
    customer_id: Ref[Customer]
    item: str
    unit_price: Money
    quantity: int
    discount_percent: int
    tracking: str
    on_hold: bool = False
    status: Literal["open", "closed"] = "open"
    claim: Literal["pending", "granted", "denied"] = "pending"
    tags: list[str] = []
    remark: FreeText = "Leave at the door."


class Refund(Record, prefix="RFD"):
    order_id: Ref[Order]
    amount: Money
    status: Literal["paid", "void"] = "paid"


class Note(Record, prefix="NOTE"):
    order_id: Ref[Order]
    text: FreeText


class Email(Record, prefix="MAIL"):
    order_id: Ref[Order]
    body: FreeText


TOPICS = {
    "which_order": "Which order they mean.",
    "amount": "How much to pay back.",
    "reason": "Why they want it.",
    "deadline": "By when it must be done.",
    "contact": "Whom to inform, and how.",
}


class Shop(World, topics=TOPICS):
    """Orders, refunds and emails."""

    now: Bookkeeping[Timestamp] = World.now

    customers: Table[Customer]
    orders: Table[Order]
    refunds: Table[Refund]
    notes: Table[Note]
    emails: Table[Email]
    refusals: Table[Refusal]

    def records_of(self, order_id: str) -> list[Record]:
        customer = self.customers[self.orders[order_id].customer_id]
        return [customer, *self.orders.where(customer_id=customer.id), *self.refunds.where(order_id=order_id)]


@tool(read_only=True)
def get_order(shop: Shop, order_id: Ref[Order]) -> dict[str, object]:
    """Read an order and its notes."""
    return {"order": shop.orders[order_id], "notes": shop.notes.where(order_id=order_id)}


@tool
def update_order(
    shop: Shop,
    order_id: Ref[Order],
    on_hold: bool | None = None,
    status: Literal["open", "closed"] | None = None,
    tags: list[str] | None = None,
    remark: FreeText | None = None,
) -> Order:
    """Change an order.

    Args:
        on_hold: Whether it is on hold.
        status: Its status.
        tags: All of its tags.
        remark: Its whole remark.
    """
    return shop.orders.update(order_id, **given(on_hold=on_hold, status=status, tags=tags, remark=remark))


@tool
def decide_claim(shop: Shop, order_id: Ref[Order], decision: Literal["granted", "denied"]) -> Order:
    """Decide an order's claim, for good.

    Args:
        decision: The decision.
    """
    if shop.orders[order_id].claim != "pending":
        raise NotAllowed("It is decided.")
    return shop.orders.update(order_id, claim=decision)


@tool
def refund(shop: Shop, order_id: Ref[Order], amount: Money) -> Refund:
    """Pay money back."""
    return shop.refunds.add(order_id=order_id, amount=amount)


@tool
def void_refund(shop: Shop, refund_id: Ref[Refund]) -> Refund:
    """Take a refund back."""
    return shop.refunds.update(refund_id, status="void")


@tool
def add_note(shop: Shop, order_id: Ref[Order], text: FreeText) -> Note:
    """Leave a note for colleagues.

    Args:
        text: The note.
    """
    return shop.notes.add(order_id=order_id, text=text)


@tool
def send_email(shop: Shop, order_id: Ref[Order], body: FreeText) -> Email:
    """Write to an order's customer.

    Args:
        body: The email.
    """
    return shop.emails.add(order_id=order_id, body=body)


@tool
def wait_a_day(shop: Shop) -> Timestamp:
    """Let a day pass."""
    shop.advance_clock(timedelta(days=1))
    return shop.now


decline_request = decline_tool({"on_hold": "the order is on hold"}, about=[Order])
