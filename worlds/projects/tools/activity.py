"""Comments, and the history of changes."""

from datetime import date

from silo_mcp import FreeText, Limit, Offset, Page, Ref, page, tool

from ..model import Comment, Event, Member, Studio, WorkItem
from ..rules import filled


@tool(read_only=True)
def list_comments(studio: Studio, item_id: Ref[WorkItem], limit: Limit = 20, offset: Offset = 0) -> Page[Comment]:
    """Read a work item's discussion, oldest first."""
    return page(studio.comments.where(item_id=item_id), limit, offset)


@tool
def add_comment(studio: Studio, item_id: Ref[WorkItem], text: FreeText) -> Comment:
    """Comment on a work item. A comment cannot be edited or deleted.

    Args:
        text: What to say.
    """
    return studio.comments.add(
        item_id=item_id, author_id=studio.acting_user_id, text=filled(text, "comment"), posted_at=studio.now
    )


@tool(read_only=True)
def list_history(
    studio: Studio,
    record_id: str | None = None,
    actor_id: Ref[Member] | None = None,
    since: date | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[Event]:
    """See who changed which field of a record, from what and to what, newest first. It goes back to 4 May 2026.

    Args:
        record_id: Only changes to this work item, sprint, milestone, project or other record.
        actor_id: Only changes made by this member.
        since: Only changes made on or after this day.
    """
    events = studio.events.matching(record_id=record_id and record_id.strip().upper(), actor_id=actor_id)
    return page([event for event in reversed(events) if since is None or event.at.date() >= since], limit, offset)
