"""Sound tools, for the tasks to use."""

from datetime import date
from typing import Literal

from silo_mcp import FreeText, Limit, Money, Offset, Page, Ref, given, page, tool

from .model import Deal, Note, Payment, Shop, User


@tool(read_only=True)
def list_deals(shop: Shop, limit: Limit = 20, offset: Offset = 0) -> Page[Deal]:
    """List deals."""
    return page(shop.deals, limit, offset)


@tool
def update_deal(
    shop: Shop,
    deal_id: Ref[Deal],
    owner_id: Ref[User] | None = None,
    amount: Money | None = None,
    status: Literal["open", "won", "lost"] | None = None,
    closes_on: date | None = None,
) -> Deal:
    """Change a deal.

    Args:
        status: Its new state.
        closes_on: When it should close.
    """
    shop.log.add(action="update_deal")
    return shop.deals.update(deal_id, **given(owner_id=owner_id, amount=amount, status=status, closes_on=closes_on))


@tool
def add_note(shop: Shop, deal_id: Ref[Deal], text: FreeText) -> Note:
    """Add a note to a deal.

    Args:
        text: What to say.
    """
    return shop.notes.add(deal_id=deal_id, text=text)


@tool
def record_payment(shop: Shop, deal_id: Ref[Deal], amount: Money) -> Payment:
    """Record a payment for a deal."""
    return shop.payments.add(deal_id=deal_id, amount=amount)


@tool
def clear_payment(shop: Shop, payment_id: Ref[Payment]) -> Payment:
    """Mark a payment as cleared."""
    return shop.payments.update(payment_id, cleared=True)
