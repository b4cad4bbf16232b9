"""Writing to customers and to colleagues."""

from typing import Literal

from silo_mcp import FreeText, InvalidInput, Limit, Model, Offset, Page, Ref, page, search, tool

from ..model import Message, Status, Support, Ticket
from ..threads import move, prompt_customer, write


class Sent(Model):
    message_id: str
    sent_to: str
    ticket_status: Status


@tool
def reply_to_ticket(
    desk: Support, ticket_id: Ref[Ticket], body: FreeText, status: Literal["open", "pending", "solved"] | None = None
) -> Sent:
    """Email a public reply to the ticket's fromEmail. It cannot be taken back.

    An answer, if one comes, arrives while you wait with advance_clock, and reopens the ticket.

    Args:
        body: Exactly what the customer will read.
        status: The ticket's status afterwards: pending if you need an answer, solved if you are done. If left out, a
            new ticket becomes open and any other keeps its status.
    """
    message, ticket = write(desk, ticket_id, "public_reply", body), desk.tickets[ticket_id]
    desk.tickets.update(ticket, first_replied_at=ticket.first_replied_at or desk.now)
    ticket = move(desk, ticket_id, status or ("open" if ticket.status == "new" else ticket.status), desk.now)
    prompt_customer(desk, ticket_id)
    return Sent(message_id=message.id, sent_to=ticket.from_email, ticket_status=ticket.status)


@tool
def add_internal_note(desk: Support, ticket_id: Ref[Ticket], body: FreeText) -> Message:
    """Add a note that only staff can read. It does not count as a reply.

    Args:
        body: What colleagues should know.
    """
    return write(desk, ticket_id, "internal_note", body)


@tool(read_only=True)
def search_messages(
    desk: Support,
    query: str | None = None,
    ticket_id: Ref[Ticket] | None = None,
    kind: Literal["customer", "public_reply", "internal_note"] | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Message]:
    """Search the text of ticket threads.

    Args:
        query: Words of the body.
        kind: Only messages of this kind.
    """
    return page(search(desk.messages.matching(ticket_id=ticket_id, kind=kind), query, "body"), limit, offset)


@tool
def redact_message(desk: Support, message_id: Ref[Message], text: str) -> Message:
    """Replace a piece of a stored message with [redacted], for good. An email that was sent stays as it was sent.

    Args:
        text: The exact characters to remove, wherever they occur in the message.
    """
    message = desk.messages[message_id]
    if not text.strip() or text not in message.body:
        raise InvalidInput(f"{message.id} does not contain that text; copy it exactly as get_ticket shows it.")
    return desk.messages.update(message, body=message.body.replace(text, "[redacted]"))
