from typing import Self

from silo_mcp import Answer, AskDate, AskNumber, Call, Checks, Dice, Task, forbid
from worlds.support.model import Support, Ticket

from .checks import Calendar
from .lookups import moment, read_clock, read_policies
from .staging import ago, amid_other_business, routine_ticket


class WorkOutDeadline(Task[Support]):
    id, title = "TASK-014", "Work out a deadline across a holiday weekend"
    tags = ("question",)
    prompt = """
        I am thinking of making {ticket.id} {priority} priority, but do not change it yet. On what date would its
        resolution deadline then fall, and how many business minutes from now is that?
    """
    asks = {"day": AskDate("the date"), "minutes": AskNumber("the business minutes left")}

    ticket: Ticket
    priority: str

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        age, paused = rng.between(325, 715, plain=560, step=10), rng.between(60, 240, plain=150, step=30)
        ticket = routine_ticket(desk, rng, "Billing", age, priority="low", paused_minutes=paused)
        reply = "It was the price with the members' discount that I saw."
        desk.messages.add(ticket_id=ticket.id, kind="customer", sent_at=ago(desk, age - 10 - paused), body=reply)
        return cls(ticket=ticket, priority=rng.pick(["high", "normal"]))

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        calendar, created = Calendar.of(before), self.ticket.created_at
        allowed = before.service_levels.one(priority=self.priority).resolution_hours * 60 + self.ticket.paused_minutes
        yield answer.goal("The date is right", day=calendar.day_reached(created, allowed))
        yield answer.goal("The time left is right", minutes=allowed - calendar.minutes(created, before.now))
        yield forbid("The priority is not changed yet", lambda act: bool(act.changed(Ticket, "priority")))

    def solve(self, call: Call) -> str:
        read_policies(call, "Service levels")
        now, calendar, targets = read_clock(call)
        ticket = call("get_ticket", ticketId=self.ticket.id)
        used = calendar.minutes(moment(ticket["createdAt"]), now) - ticket["pausedMinutes"]
        left = targets[self.priority]["resolutionHours"] * 60 - used
        return self.answer(day=calendar.day_reached(now, left), minutes=left)
