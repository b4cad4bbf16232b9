from typing import Self

from silo_mcp import Answer, AskNumber, AskRecord, Call, Checks, Dice, Task, concerns, least
from worlds.support.model import UNSOLVED, Support, User

from .lookups import user_named
from .staging import amid_other_business, colleagues, routine_ticket


class CountWorkload(Task[Support]):
    id, title, difficulty = "TASK-004", "Count an agent's unsolved tickets", "easy"
    tags = ("question",)
    prompt = "How many unsolved tickets (new, open or pending) does {agent.name} hold, and which was created first?"
    asks = {"count": AskNumber("how many", unit="tickets"), "oldest": AskRecord("the oldest ticket", "tickets")}

    agent: User

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        agent = rng.pick(colleagues(desk))
        for n in range(rng.between(2, 7, plain=1)):
            age = rng.randrange(7000, 9000, 10) + n
            routine_ticket(desk, rng, desk.queues[agent.queue_id].name, age, "pending", assignee_id=agent.id)
        return cls(agent=agent)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        tickets = [one for one in before.tickets.where(assignee_id=self.agent.id) if one.status in UNSOLVED]
        yield answer.goal("The count is right", count=len(tickets))
        yield answer.goal("The oldest ticket is right", oldest=least(tickets, key=lambda ticket: ticket.created_at))
        yield concerns(tickets)

    def solve(self, call: Call) -> str:
        tickets = call.all("list_tickets", assigneeId=user_named(call, self.agent.name), status="unsolved")
        return self.answer(count=len(tickets), oldest=min(tickets, key=lambda ticket: ticket["createdAt"])["id"])
