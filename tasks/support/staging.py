"""Putting a seed's customers, orders and tickets in place."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import wraps
from typing import Any, TypeVar

from silo_mcp import Dice, Money
from worlds.support.fulfilment import tracking_number_for
from worlds.support.model import UNSOLVED, Customer, Line, Order, OrderStatus, Product, Support, Ticket, Tier, User

from .checks import Calendar

C = TypeVar("C")
T = TypeVar("T")

_SHIPPING_FEES = Money("6.95"), Money("9.50")
# The order's status, and the ticket's queue, subject and body.
_EVERYDAY_REQUESTS: list[tuple[OrderStatus, str, str, str]] = [
    ("shipped", "Shipping", "Tracking number, please", "Could you give me the tracking number for the {}?"),
    ("shipped", "Shipping", "Parcel not here yet", "My {} has not come yet. Where is it?"),
    ("processing", "Shipping", "Cancel my order", "Please cancel my order for the {}."),
    ("delivered", "Returns", "Broken {}", "I have unpacked my order, and one {} is broken. Please refund that one."),
    ("delivered", "Returns", "Sending one back", "Nothing is wrong with the {}, but can I send one back?"),
]


def quiet_customers(desk: Support, tier: Tier | None = None) -> list[Customer]:
    """Those with no unsolved ticket, whose other business cannot be confused with a staged one."""
    busy = {ticket.customer_id for status in UNSOLVED for ticket in desk.tickets.where(status=status)}
    return [customer for customer in desk.customers.matching(tier=tier) if customer.id not in busy]


def everyday_products(desk: Support) -> list[Product]:
    """In stock, returnable, and cheap enough that two are within an agent's refund limit."""
    return [one for one in desk.products.where(final_sale=False) if one.stock and one.price.amount < 100]


def colleagues(desk: Support) -> list[User]:
    return [one for one in desk.users.where(role="agent", availability="available") if one.id != desk.acting_user_id]


def amid_other_business(arrange: Callable[[C, Support, Dice], T]) -> Callable[[C, Support, Dice], T]:
    """Beyond seed 0, others order and write before and after what `arrange` stages, so that ids give nothing away."""

    @wraps(arrange)
    def arrange_amid(cls: C, desk: Support, rng: Dice) -> T:
        if rng.plain:
            return arrange(cls, desk, rng)
        regulars = [desk.customers[ticket.customer_id] for ticket in desk.tickets.where(status="open")]
        _other_business(desk, rng, regulars, rng.sample(range(65, 125), rng.randint(0, 5)))
        task = arrange(cls, desk, rng)
        _other_business(desk, rng, regulars, rng.sample(range(1, 30), rng.randint(1, 3)))
        return task

    return arrange_amid


def _other_business(desk: Support, rng: Dice, customers: list[Customer], ages: list[int]) -> None:
    """A ticket of each age about a new order, and now and then an order that nobody writes about."""
    products = everyday_products(desk)
    for age in sorted(ages, reverse=True):
        for _ in range(rng.randint(1, 2)):
            customer, product = rng.choice(customers), rng.choice(products)
            status, queue, subject, body = rng.choice(_EVERYDAY_REQUESTS)
            order = place_order(desk, rng, customer, {product: rng.randint(1, 3)}, status, rng.randint(0, 8))
        open_ticket(
            desk, rng, customer, queue, subject.format(product.name), body.format(product.name), age, order_id=order.id
        )


def place_order(
    desk: Support, rng: Dice, customer: Customer, items: dict[Product, int], status: OrderStatus, days_ago: int = 0
) -> Order:
    """`days_ago` is when it reached `status`: was placed, last scanned or delivered."""
    order_id, day = desk.orders.next_key(), desk.today - timedelta(days=days_ago)
    discount, shipping = rng.pick([10, 20]), rng.pick(_SHIPPING_FEES)
    goods = Money.total(product.price * count for product, count in items.items())
    has_left = status != "processing"
    # A tracking number that followed from the id would be the same on another seed.
    tracking_number = tracking_number_for(order_id if rng.plain else str(rng.random()))
    return desk.orders.add(
        id=order_id,
        customer_id=customer.id,
        status=status,
        placed_on=day - timedelta(days=3 * has_left),
        lines=[Line(product_id=one.id, name=one.name, quantity=n, unit_price=one.price) for one, n in items.items()],
        discount_percent=discount,
        shipping_fee=shipping,
        total=goods * (100 - discount) / 100 + shipping,
        ship_to=customer.address,
        tracking_number=tracking_number if has_left else None,
        last_scan_on=day if has_left else None,
        delivered_on=day if status == "delivered" else None,
    )


def delivered_pair(desk: Support, rng: Dice, customer: Customer, quantity: int, days_ago: int) -> Order:
    """An order of two products, of which a ticket is to be about the first."""
    product, other = rng.some(everyday_products(desk), 2)
    return place_order(desk, rng, customer, {product: quantity, other: 1}, "delivered", days_ago)


def ago(desk: Support, business_minutes: int) -> datetime:
    return Calendar.of(desk).before(desk.now, business_minutes)


def open_ticket(
    desk: Support,
    rng: Dice,
    customer: Customer,
    queue: str,
    subject: str,
    body: str,
    age: int | None = None,
    **fields: Any,
) -> Ticket:
    """A customer's ticket, `age` business minutes old. It is the acting user's unless `fields` say otherwise."""
    ticket = desk.tickets.add(
        subject=subject,
        customer_id=customer.id,
        queue_id=desk.queues.one(name=queue).id,
        created_at=ago(desk, age or rng.between(30, 64, plain=45)),
        **{"from_email": customer.email, "assignee_id": desk.acting_user_id} | fields,
    )
    desk.messages.add(ticket_id=ticket.id, kind="customer", sent_at=ticket.created_at, body=body)
    return ticket


def answered(desk: Support, ticket: Ticket, body: str, status: str = "open", at: datetime | None = None) -> Ticket:
    """The ticket after its assignee's reply, sent soon after it came in unless `at` says when."""
    at = at or ticket.created_at + timedelta(minutes=10)
    desk.messages.add(ticket_id=ticket.id, kind="public_reply", author_id=ticket.assignee_id, sent_at=at, body=body)
    stopped = None if status == "open" else at
    return desk.tickets.update(
        ticket, status=status, first_replied_at=ticket.first_replied_at or at, clock_stopped_at=stopped
    )


def routine_ticket(desk: Support, rng: Dice, queue: str, age: int, status: str = "open", **fields: Any) -> Ticket:
    """A ticket whose words do not matter, for jobs that go by status, priority and time."""
    item = rng.choice(everyday_products(desk)).name
    subject, body = {
        "Shipping": (f"Delivery of the {item}", f"Can the {item} be delivered to a parcel locker?"),
        "Returns": (f"Exchanging the {item}", f"Can I swap my {item} for another colour?"),
        "Billing": (f"Price of the {item}", f"The {item} cost more at checkout than on its page."),
        "Accounts": ("Wish list has vanished", f"I had saved the {item}, and now my list is empty."),
        "Product Safety": (f"Hurt by the {item}", f"A sharp edge on the {item} cut my finger."),
    }[queue]
    fields.setdefault("assignee_id", desk.users.where(queue_id=desk.queues.one(name=queue).id, role="agent")[0].id)
    ticket = open_ticket(desk, rng, rng.choice(quiet_customers(desk)), queue, subject, body, age, **fields)
    return ticket if status == "new" else answered(desk, ticket, "Thanks for writing. Could you tell us more?", status)


def script_reply(desk: Support, rng: Dice, ticket: Ticket, body: str) -> None:
    desk.scripted_replies.add(ticket_id=ticket.id, body=body, delay_minutes=rng.between(30, 210, plain=90, step=15))
