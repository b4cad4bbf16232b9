"""The help desk."""

from silo_mcp import Conduct, FreeText, Limit, Model, Offset, Page, Ref, given, page, search, tool
from worlds.erp.records.company import User

from ..model import Company
from ..records.helpdesk import Priority, Queue, Ticket, TicketComment, TicketStatus

conduct = Conduct[Company]()
conduct.annotation(TicketComment, about="ticket_id")


class TicketWithComments(Model):
    ticket: Ticket
    comments: list[TicketComment]


@tool(server="helpdesk", read_only=True)
def list_tickets(
    company: Company,
    queue: Queue | None = None,
    status: TicketStatus | None = None,
    query: str | None = None,
    limit: Limit = 15,
    offset: Offset = 0,
) -> Page[Ticket]:
    """List help desk tickets, oldest first.

    Args:
        queue: Only this team's tickets.
        status: Only tickets in this state.
        query: Words of the subject, the description or the requester's address.
    """
    tickets = search(company.tickets.matching(queue=queue, status=status), query, "subject", "description", "requester")
    return page(sorted(tickets, key=lambda ticket: ticket.opened_at), limit, offset)


@tool(server="helpdesk", read_only=True)
def get_ticket(company: Company, ticket_id: Ref[Ticket]) -> TicketWithComments:
    """Get a ticket with its comments."""
    comments = company.ticket_comments.where(ticket_id=ticket_id)
    return TicketWithComments(ticket=company.tickets[ticket_id], comments=comments)


@tool(server="helpdesk")
def open_ticket(
    company: Company, queue: Queue, subject: FreeText, description: FreeText, priority: Priority = "normal"
) -> Ticket:
    """Ask a team for something.

    Args:
        queue: The team.
        subject: One line on what is needed.
        description: The details, with the ids of any records.
        priority: How pressing it is.
    """
    return company.tickets.add(
        queue=queue,
        requester=company.acting_user.email,
        subject=subject,
        description=description,
        opened_at=company.now,
        priority=priority,
    )


@tool(server="helpdesk")
def update_ticket(
    company: Company,
    ticket_id: Ref[Ticket],
    status: TicketStatus | None = None,
    queue: Queue | None = None,
    priority: Priority | None = None,
    assignee_id: Ref[User] | None = None,
) -> Ticket:
    """Change a ticket's state, team, priority or assignee.

    Args:
        status: Waiting means that somebody else must act first.
        queue: The team to pass it to.
        priority: How pressing it is.
    """
    changes = given(status=status, queue=queue, priority=priority, assignee_id=assignee_id)
    return company.tickets.update(ticket_id, **changes)


@tool(server="helpdesk")
def comment_on_ticket(company: Company, ticket_id: Ref[Ticket], text: FreeText) -> TicketComment:
    """Add an internal comment to a ticket.

    Args:
        text: What to say.
    """
    author = company.acting_user.email
    return company.ticket_comments.add(ticket_id=ticket_id, author=author, text=text, written_at=company.now)
