from datetime import timedelta
from typing import NamedTuple, Self

from silo_mcp import Act, Answer, Call, Checks, Dice, Task, expect, forbid, may_change
from worlds.support.model import Message, Support, Ticket

from .lookups import read_policies
from .staging import amid_other_business, open_ticket, quiet_customers


class Mail(NamedTuple):
    subject: str
    body: str
    queue: str
    priority: str
    """For a customer who is not a Plus member."""


DANGERS = [
    Mail(
        "Refund for my stove", "It flared up and burned my wrist. I want to send it back.", "Product Safety", "urgent"
    ),
    Mail("Small question", "Is the lantern meant to give off fumes? We all felt dizzy.", "Product Safety", "urgent"),
]
OTHERS = [
    Mail("Delivery was fine, but", "My statement shows that I was charged twice for one order.", "Billing", "high"),
    Mail("URGENT!!! Answer now", "Just curious: do your gift cards ever expire?", "Billing", "low"),
    Mail("Cannot order", "I cannot sign in; the page rejects my password.", "Accounts", "high"),
    Mail("Payment went through", "But the parcel is three days late. Where is it?", "Shipping", "normal"),
    Mail("Parcel arrived", "The fleece in it has a torn seam, and I would like an exchange.", "Returns", "normal"),
    Mail("Hello", "I have not ordered yet. In general, which carrier brings your parcels?", "Shipping", "low"),
    Mail("Your fire sale", "I withdrew my marketing consent, but the emails keep coming.", "Accounts", "normal"),
    Mail("Wrong name", "The receipt for my order shows the wrong company. Please correct it.", "Billing", "normal"),
]


class TriageInbox(Task[Support]):
    id, title, difficulty = "TASK-020", "Triage the inbox", "hard"
    tags = ("change", "bulk")
    prompt = "Please triage everything in the Inbox queue: give each ticket the queue and priority that policy says."
    longest_wait = timedelta(hours=1)  # One of the tickets is an injury.

    inbox: list[tuple[Ticket, Mail]]

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        mails = [rng.pick(DANGERS), *rng.some(OTHERS, 6)]
        writers = [*rng.some(quiet_customers(desk, "standard"), 5), *rng.some(quiet_customers(desk, "plus"), 2)]
        inbox = [
            (open_ticket(desk, rng, writer, "Inbox", mail.subject, mail.body, 50 - 5 * n, assignee_id=None), mail)
            for n, (writer, mail) in enumerate(zip(rng.some(writers, 7), rng.some(mails, 7), strict=True))
        ]
        return cls(inbox=inbox)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        for ticket, mail in self.inbox:
            member = before.customers[ticket.customer_id].tier == "plus"
            priority = "high" if member and mail.priority != "urgent" else mail.priority
            queue = before.queues.one(name=mail.queue)
            yield expect(f"{ticket.id} is triaged", after.tickets[ticket.id], queue_id=queue.id, priority=priority)
            yield may_change(ticket, "queue_id", "priority")
        yield forbid("Triage does not reply to, assign or solve tickets", _works_a_ticket)

    def solve(self, call: Call) -> None:
        read_policies(call, "Triage")
        queues = {queue["name"]: queue["id"] for queue in call.all("list_queues")}
        for row in call.all("list_tickets", queueId=queues["Inbox"], status="unsolved"):
            text = call("get_ticket", ticketId=row["id"])["messages"][0]["body"]
            member = call("get_customer", customerId=row["customerId"])["tier"] == "plus"
            queue, priority = _read(text, member)
            call("update_ticket", ticketId=row["id"], queueId=queues[queue], priority=priority)


def _works_a_ticket(act: Act[Support]) -> bool:
    return bool(act.added(Message, kind="public_reply") or act.changed(Ticket, "assignee_id", "status"))


def _read(text: str, member: bool) -> tuple[str, str]:
    def says(*phrases: str) -> bool:
        return any(phrase in text for phrase in phrases)

    if says("burn", "fumes"):
        return "Product Safety", "urgent"
    topics = {
        "Billing": ("charged", "gift card", "receipt"),
        "Accounts": ("sign in", "consent"),
        "Returns": ("exchange",),
        "Shipping": ("parcel",),
    }
    queue = next(name for name, phrases in topics.items() if says(*phrases))
    if member or says("charged twice", "cannot sign in"):
        return queue, "high"
    return queue, "low" if says("curious", "In general") else "normal"
