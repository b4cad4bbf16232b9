from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect_each, may_change
from worlds.support.model import Support

from .checks import SILENCE_MINUTES, Calendar, notes_on
from .lookups import moment, read_clock, read_policies
from .staging import routine_ticket

EXEMPT_TAG, EXEMPT_QUEUE = "keep-open", "Product Safety"


class SolveSilentTickets(Task[Support]):
    id, title, difficulty = "TASK-026", "Solve the tickets whose customers have gone silent", "hard"
    tags = ("change", "bulk")
    prompt = """
        Please tidy up the pending tickets in every queue: solve each one that has, as of now, waited long enough
        under our policy on customers who do not answer. Send no messages.
    """

    @classmethod
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        for beyond in (rng.randrange(40, 200), rng.randrange(200, 900), -rng.randrange(30, 170)):
            routine_ticket(desk, rng, rng.choice(["Shipping", "Billing"]), SILENCE_MINUTES + beyond, "pending")
        routine_ticket(desk, rng, "Accounts", SILENCE_MINUTES + 600, "pending", tags=[EXEMPT_TAG])
        routine_ticket(desk, rng, EXEMPT_QUEUE, SILENCE_MINUTES + 700, "pending", priority="urgent")
        return cls()

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        calendar, exempt = Calendar.of(before), before.queues.one(name=EXEMPT_QUEUE)
        silent = [
            ticket
            for ticket in before.tickets.where(status="pending")
            if EXEMPT_TAG not in ticket.tags
            and ticket.queue_id != exempt.id
            and calendar.minutes(ticket.clock_stopped_at or before.now, before.now) >= SILENCE_MINUTES
        ]
        yield expect_each("Each silent ticket is solved", after.tickets, silent, status="solved")
        yield may_change(silent, "status")
        yield from notes_on(silent)

    def solve(self, call: Call) -> None:
        read_policies(call, "Customers who")
        (now, calendar, _), exempt = read_clock(call), call.one("list_queues", {"name": EXEMPT_QUEUE})
        for ticket in call.all("list_tickets", status="pending"):
            kept = EXEMPT_TAG in ticket["tags"] or ticket["queueId"] == exempt["id"]
            if not kept and calendar.minutes(moment(ticket["clockStoppedAt"]), now) >= SILENCE_MINUTES:
                call("set_ticket_status", ticketId=ticket["id"], status="solved")
