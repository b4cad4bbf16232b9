"""A ticket's life: its states, its messages, and the people who answer while the agent waits."""

from datetime import datetime, timedelta
from typing import Literal

from silo_mcp import InvalidInput, InvalidState

from .hours import add_business_time, business_minutes
from .model import Approval, Message, Status, Support, Ticket

DECISION_TIME = timedelta(hours=1)


def editable(desk: Support, ticket_id: str) -> Ticket:
    ticket = desk.tickets[ticket_id]
    if ticket.status == "closed":
        way_on = f"It was merged into {ticket.merged_into_id}." if ticket.merged_into_id else "Create a new ticket."
        raise InvalidState(f"{ticket.id} is closed and cannot be changed. {way_on}")
    return ticket


def move(desk: Support, ticket_id: str, status: Status, at: datetime) -> Ticket:
    """Change the status, stopping or restarting the resolution clock."""
    ticket = desk.tickets[ticket_id]
    paused = ticket.paused_minutes
    if status != ticket.status and ticket.clock_stopped_at:
        paused += business_minutes(desk, ticket.clock_stopped_at, at)
    stopped = ticket.clock_stopped_at if status == ticket.status else None if status == "open" else at
    return desk.tickets.update(ticket, status=status, clock_stopped_at=stopped, paused_minutes=paused)


def write(desk: Support, ticket_id: str, kind: Literal["public_reply", "internal_note"], body: str) -> Message:
    editable(desk, ticket_id)
    if not body.strip():
        raise InvalidInput("The body is empty; write the message in it.")
    return desk.messages.add(ticket_id=ticket_id, kind=kind, author_id=desk.acting_user_id, sent_at=desk.now, body=body)


def prompt_customer(desk: Support, ticket_id: str) -> None:
    """Start the customer on their next scripted reply. Writing again before it arrives does not hurry it."""
    script = desk.scripted_replies.first(ticket_id=ticket_id, delivered=False)
    if script and script.due_at is None:
        desk.scripted_replies.update(script, due_at=desk.now + timedelta(minutes=script.delay_minutes))


def deliver_replies(desk: Support) -> list[Message]:
    due = [(one.due_at, one) for one in desk.scripted_replies if one.due_at and not one.delivered]
    arrived = []
    for sent_at, script in sorted(due, key=lambda pair: pair[0]):
        if sent_at > desk.now:
            break
        desk.scripted_replies.update(script, delivered=True)
        ticket = desk.tickets[desk.tickets[script.ticket_id].merged_into_id or script.ticket_id]
        arrived.append(desk.messages.add(ticket_id=ticket.id, kind="customer", sent_at=sent_at, body=script.body))
        if ticket.status != "closed":
            move(desk, ticket.id, "open", sent_at)
    return arrived


def decide_approvals(desk: Support) -> list[Approval]:
    decided = []
    for approval in desk.approvals.where(status="pending"):
        if add_business_time(desk, approval.requested_at, DECISION_TIME) > desk.now:
            continue
        amount, comment = approval.requested_amount, "Approved as requested."
        script = desk.scripted_decisions.first(order_id=approval.order_id)
        if script and script.ceiling < amount:
            amount, comment = script.ceiling, script.comment
        decided.append(desk.approvals.update(approval, status="approved", approved_amount=amount, comment=comment))
    return decided
