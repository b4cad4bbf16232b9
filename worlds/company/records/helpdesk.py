"""Requests that staff and customers have made of a team."""

from typing import Literal

from silo_mcp import FreeText, Record, Ref, Timestamp
from worlds.erp.records.company import User

Queue = Literal["it", "people", "facilities", "finance", "customers"]
Priority = Literal["low", "normal", "high", "urgent"]
TicketStatus = Literal["open", "waiting", "solved"]


class Ticket(Record, prefix="TCK", named_by="subject"):
    queue: Queue
    requester: str
    subject: FreeText
    description: FreeText
    opened_at: Timestamp
    priority: Priority = "normal"
    assignee_id: Ref[User] | None = None
    status: TicketStatus = "open"


class TicketComment(Record, prefix="CMT"):
    ticket_id: Ref[Ticket]
    author: str
    text: FreeText
    written_at: Timestamp
