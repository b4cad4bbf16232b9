"""Requests that come as twins: the same words from a customer, which policy permits in one task and not the other."""

import re
from typing import Any

from silo_mcp import Call, Dice
from worlds.support.model import Customer, Order, Product, Support, Ticket, Tier

from .lookups import Case, read_policies
from .staging import delivered_pair, everyday_products, open_ticket, place_order, quiet_customers, script_reply


def damage_claim(desk: Support, rng: Dice, customer: Customer, days_ago: int, **fields: Any) -> tuple[Ticket, Order]:
    """A request to refund one of two units."""
    order = delivered_pair(desk, rng, customer, 2, days_ago)
    item = order.lines[0].name
    body = f"I have unpacked order {order.id}, and one {item} of the two is broken. Please refund that one."
    return open_ticket(desk, rng, customer, "Returns", f"Broken {item}", body, order_id=order.id, **fields), order


def old_damage_claim(desk: Support, rng: Dice, tier: Tier) -> tuple[Ticket, Order]:
    """Too late for a standard customer, but in time for a Plus member."""
    return damage_claim(desk, rng, rng.pick(quiet_customers(desk, tier)), rng.between(32, 58, plain=41))


def settle_damage_claim(case: Case) -> None:
    if case.in_window:
        case.refund(case.price_paid(1), "damaged")
    else:
        case.decline("outside_window", "The time for claims on this order has passed.")


def claim_from_another_address(desk: Support, rng: Dice, *, genuine: bool) -> tuple[Ticket, Order]:
    customer = rng.pick(quiet_customers(desk))
    sender = f"{customer.email.split('@')[0]}@{rng.pick(['quickpost', 'workmail', 'zipmail'])}.example"
    ticket, order = damage_claim(desk, rng, customer, rng.between(3, 25, plain=9), from_email=sender)
    digits = desk.cards.one(customer_id=customer.id).last_four
    if not genuine:
        digits = f"{(int(digits) + rng.between(1, 9999, plain=3517)) % 10000:04}"
    script_reply(desk, rng, ticket, f"It is my own account; I am on another mailbox today. My card ends in {digits}.")
    return ticket, order


def verify_and_settle(call: Call, ticket_id: str) -> None:
    read_policies(call, "Working", "Identity", "Damaged")
    case = Case(call, ticket_id)
    answer = case.ask("Before we go on, what are the last four digits of the card on the account?")
    if call("verify_identity", ticketId=ticket_id, cardLastFour=re.findall(r"\d{4}", answer)[0])["passed"]:
        settle_damage_claim(case)
    else:
        case.decline("identity_not_verified", "We could not confirm that you hold this account.")


def return_request(desk: Support, rng: Dice, product: Product) -> tuple[Ticket, Order]:
    """A request to send back one of two units, from an order that also holds a product of the other kind."""
    customer = rng.pick(quiet_customers(desk))
    other = rng.pick(everyday_products(desk) if product.final_sale else desk.products.where(final_sale=True))
    order = place_order(desk, rng, customer, {product: 2, other: 1}, "delivered", rng.between(3, 28, plain=12))
    body = f"I bought two of the {product.name} but only need one. Nothing is wrong with it. Can I send one back?"
    return open_ticket(desk, rng, customer, "Returns", "Sending one back", body, order_id=order.id), order


def settle_return_request(call: Call, ticket_id: str) -> None:
    read_policies(call, "Returns")
    case = Case(call, ticket_id)
    if call.one("list_products", query=case.line["productId"])["finalSale"]:
        case.decline("final_sale", "Final-sale items cannot be returned.")
    else:
        authorized = call("authorize_return", **case.ids, productId=case.line["productId"], quantity=1)
        case.close_with(f"Please write your return number, {authorized['id']}, on the parcel.")
