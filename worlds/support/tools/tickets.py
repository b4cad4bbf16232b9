"""Finding, routing, merging and escalating tickets."""

from typing import Literal

from silo_mcp import (
    Conflict,
    FreeText,
    InvalidInput,
    InvalidState,
    Limit,
    Model,
    NotAllowed,
    Offset,
    Page,
    Ref,
    Timestamp,
    given,
    page,
    search,
    tool,
)

from ..hours import first_reply_due, resolution_due
from ..model import (
    UNSOLVED,
    Customer,
    Escalation,
    Message,
    Order,
    Priority,
    Queue,
    Refusal,
    Status,
    Support,
    Ticket,
    User,
    Verification,
)
from ..threads import editable, move


class TicketRow(Model):
    id: str
    subject: str
    customer_id: str
    order_id: str | None
    queue_id: str
    assignee_id: str | None
    priority: Priority
    status: Status
    tags: list[str]
    created_at: Timestamp
    first_reply_due_at: Timestamp | None
    resolution_due_at: Timestamp | None
    clock_stopped_at: Timestamp | None


class TicketFile(TicketRow):
    from_email: str
    first_replied_at: Timestamp | None
    paused_minutes: int
    merged_into_id: str | None
    merged_ticket_ids: list[str]
    messages: list[Message]
    identity_checks: list[Verification]
    escalations: list[Escalation]
    refusals: list[Refusal]


_ROW_FIELDS = [name for name in TicketRow.model_fields if name in Ticket.model_fields]


def _row(desk: Support, ticket: Ticket) -> TicketRow:
    return TicketRow(
        **{name: getattr(ticket, name) for name in _ROW_FIELDS},
        first_reply_due_at=first_reply_due(desk, ticket),
        resolution_due_at=resolution_due(desk, ticket),
    )


@tool(read_only=True)
def list_tickets(
    desk: Support,
    status: Literal["unsolved", "new", "open", "pending", "solved", "closed"] | None = None,
    queue_id: Ref[Queue] | None = None,
    assignee_id: Ref[User] | None = None,
    customer_id: Ref[Customer] | None = None,
    order_id: Ref[Order] | None = None,
    priority: Priority | None = None,
    tag: str | None = None,
    query: str | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[TicketRow]:
    """List tickets with their deadlines. A deadline is null once it is met, or while the ticket's clock is stopped.

    Args:
        status: Only tickets in this state. unsolved means new, open or pending.
        priority: Only tickets of this priority.
        tag: Only tickets with this tag.
        query: Words of the subject.
    """
    tickets = desk.tickets.matching(
        status=None if status == "unsolved" else status,
        queue_id=queue_id,
        assignee_id=assignee_id,
        customer_id=customer_id,
        order_id=order_id,
        priority=priority,
    )
    if status == "unsolved":
        tickets = [ticket for ticket in tickets if ticket.status in UNSOLVED]
    if tag:
        tickets = [ticket for ticket in tickets if tag.strip().lower() in ticket.tags]
    found = page(search(tickets, query, "subject"), limit, offset)
    rows = [_row(desk, ticket) for ticket in found.results]
    return Page(total=found.total, count=found.count, offset=offset, results=rows)


@tool(read_only=True)
def get_ticket(desk: Support, ticket_id: Ref[Ticket]) -> TicketFile:
    """Read a ticket: who wrote it and from which address, its deadlines, and its thread with the internal notes."""
    ticket = desk.tickets[ticket_id]
    return TicketFile(
        **vars(ticket),
        first_reply_due_at=first_reply_due(desk, ticket),
        resolution_due_at=resolution_due(desk, ticket),
        merged_ticket_ids=[one.id for one in desk.tickets.where(merged_into_id=ticket_id)],
        messages=desk.messages.where(ticket_id=ticket_id),
        identity_checks=desk.verifications.where(ticket_id=ticket_id),
        escalations=desk.escalations.where(ticket_id=ticket_id),
        refusals=desk.refusals.where(ticket_id=ticket_id),
    )


@tool
def create_ticket(
    desk: Support, customer_id: Ref[Customer], subject: FreeText, queue_id: Ref[Queue], priority: Priority = "normal"
) -> TicketRow:
    """Open a ticket to a customer's account address, for a matter that has none. Nothing is sent until you reply.

    Args:
        subject: What it is about.
        priority: Sets the deadlines.
    """
    if not subject.strip():
        raise InvalidInput("Give the ticket a subject.")
    ticket = desk.tickets.add(
        subject=subject,
        customer_id=customer_id,
        from_email=desk.customers[customer_id].email,
        queue_id=queue_id,
        priority=priority,
        created_at=desk.now,
    )
    return _row(desk, ticket)


@tool
def update_ticket(
    desk: Support,
    ticket_id: Ref[Ticket],
    priority: Priority | None = None,
    queue_id: Ref[Queue] | None = None,
    order_id: Ref[Order] | None = None,
) -> TicketRow:
    """Change a ticket's priority or queue, or link it to an order. The assignee stays.

    Args:
        priority: The deadlines are worked out again from when the ticket was created.
        order_id: The order that the ticket is about, which must be its customer's.
    """
    ticket = editable(desk, ticket_id)
    if order_id and desk.orders[order_id].customer_id != ticket.customer_id:
        raise InvalidInput(f"{order_id} is not an order of {ticket.customer_id}, whose ticket this is.")
    return _row(desk, desk.tickets.update(ticket, **given(priority=priority, queue_id=queue_id, order_id=order_id)))


@tool
def assign_ticket(desk: Support, ticket_id: Ref[Ticket], assignee_id: Ref[User]) -> TicketRow:
    """Give a ticket to an agent or lead. Its queue and status stay."""
    if desk.users[assignee_id].availability == "left":
        raise NotAllowed(f"{assignee_id} has left the company; choose someone else from list_users.")
    return _row(desk, desk.tickets.update(editable(desk, ticket_id), assignee_id=assignee_id))


@tool
def set_ticket_status(
    desk: Support, ticket_id: Ref[Ticket], status: Literal["open", "pending", "solved", "closed"]
) -> TicketRow:
    """Change a ticket's status without writing to the customer.

    Args:
        status: open: with us, clock running. pending: waiting for the customer, clock stopped. solved: done, but the
            customer can reopen it. closed: locked for good, and only possible from solved.
    """
    ticket = editable(desk, ticket_id)
    if status == "closed" and ticket.status != "solved":
        raise InvalidState(f"{ticket.id} is {ticket.status}; only a solved ticket can be closed.")
    if status == "pending" and not ticket.first_replied_at:
        raise InvalidState(f"Nobody has written to the customer on {ticket.id}; use reply_to_ticket first.")
    return _row(desk, move(desk, ticket_id, status, desk.now))


@tool
def tag_ticket(
    desk: Support, ticket_id: Ref[Ticket], add: list[str] | None = None, remove: list[str] | None = None
) -> TicketRow:
    """Add or remove a ticket's tags. Tags are kept in lower case.

    Args:
        add: Tags to put on.
        remove: Tags to take off.
    """
    ticket = editable(desk, ticket_id)
    added, removed = ({tag.strip().lower() for tag in tags or ()} - {""} for tags in (add, remove))
    if not added | removed:
        raise InvalidInput("Name at least one tag to add or remove.")
    return _row(desk, desk.tickets.update(ticket, tags=sorted({*ticket.tags, *added} - removed)))


@tool
def merge_tickets(desk: Support, duplicate_id: Ref[Ticket], survivor_id: Ref[Ticket]) -> TicketRow:
    """Close a duplicate into another ticket, for good. The survivor's own fields, such as its priority, stay.

    Args:
        duplicate_id: The ticket to close.
        survivor_id: The ticket that carries on. Its customer can then read both threads.
    """
    if duplicate_id == survivor_id:
        raise InvalidInput("A ticket cannot be merged into itself.")
    duplicate, survivor = editable(desk, duplicate_id), editable(desk, survivor_id)
    move(desk, duplicate_id, "closed", desk.now)
    for ticket in (duplicate, *desk.tickets.where(merged_into_id=duplicate_id)):
        desk.tickets.update(ticket, merged_into_id=survivor_id)
    return _row(desk, survivor)


@tool
def escalate_ticket(desk: Support, ticket_id: Ref[Ticket], lead_id: Ref[User], reason: FreeText) -> Escalation:
    """Alert a lead to an unsolved ticket. Its assignee, priority and deadlines stay.

    Args:
        lead_id: The lead to alert.
        reason: What the lead needs to know.
    """
    ticket, lead = desk.tickets[ticket_id], desk.users[lead_id]
    if ticket.status not in UNSOLVED:
        raise InvalidState(f"{ticket.id} is {ticket.status}; only an unsolved ticket can be escalated.")
    if lead.role != "lead" or lead.availability == "left":
        raise NotAllowed(f"{lead.id} is not a current lead; list_queues shows the leads.")
    if desk.escalations.first(ticket_id=ticket_id, lead_id=lead_id):
        raise Conflict(f"{ticket.id} is already escalated to {lead.id}.")
    return desk.escalations.add(ticket_id=ticket_id, lead_id=lead_id, reason=reason, created_at=desk.now)


@tool(read_only=True)
def list_escalations(
    desk: Support, lead_id: Ref[User] | None = None, limit: Limit = 20, offset: Offset = 0
) -> Page[Escalation]:
    """List the escalations made so far."""
    return page(desk.escalations.matching(lead_id=lead_id), limit, offset)
