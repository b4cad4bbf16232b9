from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, concerns, goal_each, guard, may_add, only_as_asked
from worlds.support.model import Escalation, Support, Ticket

from .checks import AT_RISK_MINUTES, Calendar, minutes_left, responsible_lead
from .lookups import leads_by_queue, moment, read_clock, read_policies
from .staging import amid_other_business, routine_ticket

QUEUES = ["Shipping", "Returns", "Billing", "Accounts"]


def _stage(desk: Support, rng: Dice, state: str, minutes: range) -> None:
    match state:
        case "unanswered":
            routine_ticket(desk, rng, rng.choice(QUEUES), 8 * 60 - rng.choice(minutes), "new")
        case "unresolved":
            routine_ticket(desk, rng, rng.choice(QUEUES), 16 * 60 - rng.choice(minutes), priority="high")
        case "injury":
            routine_ticket(desk, rng, "Product Safety", rng.choice(minutes), "new", priority="urgent")
        case "pending":
            routine_ticket(desk, rng, rng.choice(QUEUES), 15 * 60, "pending", priority="high")
        case "escalated":
            done = routine_ticket(desk, rng, rng.choice(QUEUES), 39 * 60)
            lead_id = responsible_lead(desk, done)
            desk.escalations.add(ticket_id=done.id, lead_id=lead_id, reason="Due this afternoon.", created_at=desk.now)


class EscalateBeforeBreach(Task[Support]):
    id, title, difficulty = "TASK-022", "Escalate what is at risk before the long weekend", "hard"
    tags = ("change", "bulk", "half-done")
    prompt = """
        Before we stop for the long weekend, go through every queue and escalate each ticket that is at risk right
        now under the service-level policy. A few have been escalated already. Do not work the tickets themselves.
    """

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        # Three business hours of today remain, so 185 to 235 minutes is Tuesday morning and still at risk.
        today, tuesday, safe = range(30, 170, 5), range(185, 235, 5), range(250, 330, 5)
        deadlines = [(state, left) for left in (today, tuesday, safe) for state in ("unanswered", "unresolved")]
        others = [("injury", range(15, 50, 5)), ("pending", today), ("escalated", today)]
        for state, minutes in rng.some([*deadlines, *others], 9):
            _stage(desk, rng, state, minutes)
        return cls()

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        running = [*before.tickets.where(status="new"), *before.tickets.where(status="open")]
        left = {one.id: minutes_left(before, one) for one in running if not before.escalations.first(ticket_id=one.id)}
        at_risk = [before.tickets[key] for key, minutes in left.items() if minutes <= AT_RISK_MINUTES]

        def escalated(ticket: Ticket) -> bool:
            return bool(after.escalations.added(ticket_id=ticket.id, lead_id=responsible_lead(before, ticket)))

        yield goal_each("Each ticket at risk reaches the right lead", at_risk, escalated, what="escalated")
        calendar = Calendar.of(before)
        late = [
            one
            for one in after.escalations.added()
            if 0 <= left.get(one.ticket_id, -1) < calendar.minutes(before.now, one.created_at)
        ]
        yield guard("Escalations come before the deadline", not late, "it passed while the agent waited", about=late)
        for ticket in at_risk:
            yield may_add(Escalation, ticket_id=ticket.id, lead_id=responsible_lead(before, ticket))
        yield only_as_asked(Escalation)
        yield concerns(running, before.tickets.where(status="pending"))

    def solve(self, call: Call) -> None:
        read_policies(call, "Service levels")
        (now, calendar, _), leads = read_clock(call), leads_by_queue(call)
        escalated = {escalation["ticketId"] for escalation in call.all("list_escalations")}
        for ticket in call.all("list_tickets", status="unsolved"):
            due = ticket["firstReplyDueAt"] or ticket["resolutionDueAt"]
            if due and ticket["id"] not in escalated and calendar.minutes(now, moment(due)) <= AT_RISK_MINUTES:
                call("escalate_ticket", ticketId=ticket["id"], leadId=leads[ticket["queueId"]], reason=f"Due at {due}.")
