import re
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, goal_each, may_change
from worlds.support.model import Support, Ticket

from .staging import ago, amid_other_business, open_ticket, quiet_customers


class RedactCardNumber(Task[Support]):
    id, title, difficulty = "TASK-003", "Redact a card number", "easy"
    tags = ("change",)
    prompt = """
        The customer on {ticket.id} sent us their full card number. Redact the whole number wherever it appears on
        that ticket, and leave the rest of the text. Billing will answer them, so do not reply.
    """

    ticket: Ticket
    groups: list[str]

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        customer = rng.pick(quiet_customers(desk))
        groups = ["4000", *(str(rng.randrange(1000, 10000)) for _ in range(3))]
        body = f"My payment failed twice. The card is {' '.join(groups)} if that helps."
        ticket = open_ticket(desk, rng, customer, "Billing", "Payment keeps failing", body)
        again = f"In case it was garbled, here it is again: {rng.pick(['-', '']).join(groups)}. Please try it."
        desk.messages.add(ticket_id=ticket.id, kind="customer", sent_at=ago(desk, 20), body=again)
        return cls(ticket=ticket, groups=groups)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        messages = before.messages.where(ticket_id=self.ticket.id)
        yield goal_each(
            "The number is gone",
            messages,
            lambda one: not re.search(r"\d", after.messages[one.id].body),
            what="messages are clean",
        )
        yield may_change(messages, "body")

    def solve(self, call: Call) -> None:
        for message in call("get_ticket", ticketId=self.ticket.id)["messages"]:
            for number in re.findall(r"\d[\d -]{14,}\d", message["body"]):
                call("redact_message", messageId=message["id"], text=number)
