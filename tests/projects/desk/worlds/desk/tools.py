from typing import Literal

from silo_mcp import FreeText, InvalidInput, Limit, Money, NotAllowed, Offset, Page, Ref, given, page, search, tool

from .model import Deal, Desk, Line, Note, User


@tool(read_only=True)
def list_users(desk: Desk, query: str | None = None, limit: Limit = 20, offset: Offset = 0) -> Page[User]:
    """List the people on the desk, including those who have left.

    Args:
        query: Words of a name.
    """
    return page(search(desk.users, query, "name"), limit, offset)


@tool(read_only=True)
def list_deals(
    desk: Desk,
    owner_id: Ref[User] | None = None,
    status: Literal["open", "won", "lost"] | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Deal]:
    """List deals.

    Args:
        status: Only deals in this state.
    """
    return page(desk.deals.matching(owner_id=owner_id, status=status), limit, offset)


@tool
def reassign_deal(desk: Desk, deal_id: Ref[Deal], new_owner_id: Ref[User]) -> Deal:
    """Give a deal to another active user."""
    if not desk.users[new_owner_id].active:
        raise NotAllowed(f"{new_owner_id} is deactivated.")
    return desk.deals.update(deal_id, owner_id=new_owner_id, updated_at=desk.now)


@tool
def update_deal(desk: Desk, deal_id: Ref[Deal], amount: Money | None = None, lines: list[Line] | None = None) -> Deal:
    """Change a deal's amount or lines.

    Args:
        lines: Replaces all of the lines.
    """
    if amount is not None and amount <= 0:
        raise InvalidInput("The amount must be above zero.")
    return desk.deals.update(deal_id, **given(amount=amount, lines=lines), updated_at=desk.now)


@tool
def add_note(desk: Desk, deal_id: Ref[Deal], text: FreeText) -> Note:
    """Add a note to a deal.

    Args:
        text: What to say.
    """
    return desk.notes.add(deal_id=deal_id, text=text)
