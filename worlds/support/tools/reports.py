"""The backlog and customers' ratings."""

from collections import Counter
from datetime import date

from silo_mcp import Limit, Model, Offset, Page, Ref, page, tool, within

from ..hours import first_reply_due, resolution_due
from ..model import UNSOLVED, Queue, Rating, Support, User


class Backlog(Model):
    new: int
    open: int
    pending: int
    unassigned: int
    overdue: int


@tool(read_only=True)
def backlog_report(desk: Support, queue_id: Ref[Queue] | None = None) -> Backlog:
    """Count the unsolved tickets of one queue or all: by status, with no assignee, and past a running deadline."""
    tickets = [ticket for status in UNSOLVED for ticket in desk.tickets.matching(queue_id=queue_id, status=status)]
    by_status = Counter(ticket.status for ticket in tickets)
    deadlines = (first_reply_due(desk, ticket) or resolution_due(desk, ticket) for ticket in tickets)
    return Backlog(
        new=by_status["new"],
        open=by_status["open"],
        pending=by_status["pending"],
        unassigned=sum(ticket.assignee_id is None for ticket in tickets),
        overdue=sum(due is not None and due < desk.now for due in deadlines),
    )


@tool(read_only=True)
def list_ratings(
    desk: Support,
    agent_id: Ref[User] | None = None,
    rated_from: date | None = None,
    rated_to: date | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[Rating]:
    """List customers' satisfaction ratings of solved tickets, from 1 (worst) to 5 (best).

    Args:
        rated_from: The first day to include.
        rated_to: The last day to include.
    """
    return page(within(desk.ratings.matching(agent_id=agent_id), "rated_on", rated_from, rated_to), limit, offset)
