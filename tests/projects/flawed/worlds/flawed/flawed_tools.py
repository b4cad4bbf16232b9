"""Each tool has one flaw."""

from datetime import date
from string import ascii_lowercase
from typing import Any
from uuid import uuid4

from silo_mcp import PlainModel, Ref, tool

from .model import Deal, Shop


@tool(read_only=True)
def current_year(shop: Shop) -> int:
    """Tell the year."""
    return date.today().year


@tool(read_only=True)
def token_length(shop: Shop) -> int:
    """Tell how long a token is."""
    return len(uuid4().hex)


@tool(read_only=True)
def list_letters(shop: Shop) -> list[str]:
    """List the letters by which deals are filed."""
    return list(set(ascii_lowercase))


@tool(read_only=True)
def get_deal(shop: Shop, deal_id: Ref[Deal]) -> Deal:
    """Get a deal."""
    shop.notes.add(deal_id=deal_id, text="Viewed.")
    return shop.deals[deal_id]


@tool(read_only=True)
def notes_per_payment(shop: Shop) -> float:
    """Tell how many notes there are for each payment."""
    return len(shop.notes) / len(shop.payments)


@tool
def write_off(shop: Shop, deal_id: Ref[Deal]) -> Deal:
    """Write a deal off."""
    return shop.deals.update(deal_id, amount=0)


@tool(read_only=True)
def count_deals(shop: Shop, status: str) -> int:
    """Count deals."""
    return len(shop.deals.where(status=status))


@tool(read_only=True)
def echo(shop: Shop, value: Any) -> None:
    """Take anything.

    Args:
        value: Anything.
    """


class Totals(PlainModel):
    deal_count: int


@tool(read_only=True)
def get_totals(shop: Shop) -> Totals:
    """Tell the totals."""
    return Totals(deal_count=len(shop.deals))


@tool(read_only=True)
def get_handbook(shop: Shop) -> str:
    """Read the whole handbook."""
    return "Be kind. " * 2000


@tool(read_only=True)
def get_task(shop: Shop) -> None:
    """Get a to-do."""


@tool(read_only=True, input_schema={"type": "object", "properties": {"user_name": {"type": "string"}}})
def find_user(shop: Shop, name: str = "") -> None:
    """Find a user."""
