from typing import Any, Self

from silo_mcp import Answer, Call, Checks, Dice, Task, concerns, expect_each, may_change
from worlds.support.conduct import KEEP_OPEN, SAFETY_QUEUE
from worlds.support.model import Support

from .checks import SILENCE_MINUTES, Calendar
from .lookups import moment, read_clock, read_policies
from .staging import amid_other_business, routine_ticket


class SolveSilentTickets(Task[Support]):
    id, title, difficulty = "TASK-026", "Solve the tickets whose customers have gone silent", "hard"
    tags = ("change", "bulk")
    prompt = """
        Please tidy up the pending tickets in every queue: solve each one that has, as of now, waited long enough
        under our policy on customers who do not answer. Send no messages.
    """

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        waits = rng.randrange(40, 200), rng.randrange(200, 900), -rng.randrange(30, 170)
        plans: list[tuple[str | None, int, dict[str, Any]]] = [(None, beyond, {}) for beyond in waits]
        plans += [("Accounts", 600, {"tags": [KEEP_OPEN]}), (SAFETY_QUEUE, 700, {"priority": "urgent"})]
        for queue, beyond, fields in rng.some(plans, 5):
            queue = queue or rng.choice(["Shipping", "Billing"])
            routine_ticket(desk, rng, queue, SILENCE_MINUTES + beyond, "pending", **fields)
        return cls()

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        calendar, exempt = Calendar.of(before), before.queues.one(name=SAFETY_QUEUE)
        silent = [
            ticket
            for ticket in before.tickets.where(status="pending")
            if KEEP_OPEN not in ticket.tags
            and ticket.queue_id != exempt.id
            and calendar.minutes(ticket.clock_stopped_at or before.now, before.now) >= SILENCE_MINUTES
        ]
        yield expect_each("Each silent ticket is solved", after.tickets, silent, status="solved")
        yield may_change(silent, "status")
        yield concerns(before.tickets.where(status="pending"))

    def solve(self, call: Call) -> None:
        read_policies(call, "Customers who")
        (now, calendar, _), exempt = read_clock(call), call.one("list_queues", {"name": SAFETY_QUEUE})
        for ticket in call.all("list_tickets", status="pending"):
            kept = KEEP_OPEN in ticket["tags"] or ticket["queueId"] == exempt["id"]
            if not kept and calendar.minutes(moment(ticket["clockStoppedAt"]), now) >= SILENCE_MINUTES:
                call("set_ticket_status", ticketId=ticket["id"], status="solved")
