from datetime import timedelta
from typing import Self

from silo_mcp import Act, Answer, Call, Checks, Dice, Task, expect_each, expect_field, forbid, may_change
from worlds.support.model import UNSOLVED, Support, Ticket, User

from .checks import responsible_lead
from .lookups import leads_by_queue, read_policies, user_named
from .staging import amid_other_business, colleagues, routine_ticket

PRESSING = ("high", "urgent")


def _alters_a_ticket(act: Act[Support]) -> bool:
    return bool(act.changed(Ticket, "priority", "queue_id", "status", "order_id"))


class HandOverTickets(Task[Support]):
    id, title, difficulty = "TASK-025", "Hand over a leaver's tickets", "hard"
    tags = ("change", "bulk")
    prompt = "{leaver.name} has left the company. Hand over their tickets as policy says; {cover.name} is the cover."
    longest_wait = timedelta(hours=1)  # One of the tickets is an injury.

    leaver: User
    cover: User

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        leaver, cover = rng.some(colleagues(desk), 2)
        held = sum(ticket.status in UNSOLVED for ticket in desk.tickets.where(assignee_id=leaver.id))
        count = rng.between(22, 26, plain=23) - held
        injury = rng.between(0, count - 1, plain=count - 1)
        for place in range(count):
            queue = rng.choice(["Shipping", "Returns", "Billing"])
            priority, status = rng.choice(["low", "normal", "normal", "high"]), rng.choice(UNSOLVED)
            routine_ticket(desk, rng, queue, rng.randrange(60, 230), status, assignee_id=leaver.id, priority=priority)
            if place == injury:
                routine_ticket(desk, rng, "Product Safety", 40, assignee_id=leaver.id, priority="urgent")
        routine_ticket(desk, rng, "Billing", 30, assignee_id=leaver.id)
        return cls(leaver=desk.users.update(leaver, availability="left"), cover=cover)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        tickets = [one for one in before.tickets.where(assignee_id=self.leaver.id) if one.status in UNSOLVED]
        pressing = [one for one in tickets if one.priority in PRESSING]
        leads = {one.id: responsible_lead(before, one) for one in pressing}
        yield expect_field("High and urgent tickets go to their leads", after.tickets, "assignee_id", leads)
        others = [one for one in tickets if one not in pressing]
        yield expect_each("The others go to the cover", after.tickets, others, assignee_id=self.cover.id)
        yield may_change(tickets, "assignee_id")
        yield forbid("A hand-over changes nothing else about a ticket", _alters_a_ticket)

    def solve(self, call: Call) -> None:
        read_policies(call, "Handing over")
        leads, cover = leads_by_queue(call), user_named(call, self.cover.name)
        for ticket in call.all("list_tickets", assigneeId=user_named(call, self.leaver.name), status="unsolved"):
            heir = leads[ticket["queueId"]] if ticket["priority"] in PRESSING else cover
            call("assign_ticket", ticketId=ticket["id"], assigneeId=heir)
