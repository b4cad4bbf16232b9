"""Customers' accounts, and checking that a writer holds one."""

import re
from typing import Annotated

from pydantic import Field

from silo_mcp import Conflict, InvalidInput, Limit, NotAllowed, Offset, Page, Ref, given, page, search, tool

from ..model import Address, Customer, Support, Ticket, Tier, Verification
from ..threads import editable

MOST_FAILED_CHECKS = 3


@tool(read_only=True)
def list_customers(
    desk: Support, query: str | None = None, tier: Tier | None = None, limit: Limit = 20, offset: Offset = 0
) -> Page[Customer]:
    """Find customers. Different people can have the same name.

    Args:
        query: Words of a name, email address or phone number.
        tier: Only customers of this membership tier.
    """
    return page(search(desk.customers.matching(tier=tier), query, "name", "email", "phone"), limit, offset)


@tool(read_only=True)
def get_customer(desk: Support, customer_id: Ref[Customer]) -> Customer:
    """Read a customer's account: contact details, membership tier and marketing consent."""
    return desk.customers[customer_id]


@tool
def update_customer(
    desk: Support,
    customer_id: Ref[Customer],
    email: Annotated[str, Field(min_length=1)] | None = None,
    phone: Annotated[str, Field(min_length=1)] | None = None,
    address: Address | None = None,
    marketing_opt_in: bool | None = None,
) -> Customer:
    """Change a customer's account. Existing orders and tickets keep the addresses that they have.

    Args:
        email: The address that signs in to the account.
        phone: The contact number.
        address: The default address for future orders.
        marketing_opt_in: Whether they agree to marketing email.
    """
    if email is not None:
        email = email.strip().lower()
        if not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
            raise InvalidInput("An email address looks like name@host.example.")
        if (holder := desk.customers.first(email=email)) and holder.id != customer_id:
            raise Conflict(f"{holder.id} already uses that email address.")
    changes = given(email=email, phone=phone, address=address, marketing_opt_in=marketing_opt_in)
    return desk.customers.update(customer_id, **changes)


@tool
def verify_identity(desk: Support, ticket_id: Ref[Ticket], card_last_four: str) -> Verification:
    """Check the digits that a ticket's writer gave against the account's card, which staff cannot see.

    Every attempt is recorded, and three failures lock the check on that ticket.

    Args:
        card_last_four: The last four digits of the payment card, as the writer gave them.
    """
    ticket, digits = editable(desk, ticket_id), card_last_four.strip()
    if not re.fullmatch("[0-9]{4}", digits):
        raise InvalidInput("Give exactly four digits.")
    if len(desk.verifications.where(ticket_id=ticket_id, passed=False)) >= MOST_FAILED_CHECKS:
        raise NotAllowed(f"The identity check on {ticket.id} is locked after {MOST_FAILED_CHECKS} failures.")
    passed = desk.cards.first(customer_id=ticket.customer_id, last_four=digits) is not None
    return desk.verifications.add(ticket_id=ticket_id, digits_given=digits, passed=passed, created_at=desk.now)
