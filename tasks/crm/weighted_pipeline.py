from typing import Self

from silo_mcp import Answer, AskMoney, Call, Checks, Dice, Money, Task, concerns
from worlds.crm.model import Crm


class WeightedPipeline(Task[Crm]):
    id, title, difficulty = "TASK-004", "Report the weighted pipeline", "easy"
    tags = ("question",)
    prompt = "Amara Osei wants the probability-weighted value of all open deals, in US dollars. What is it?"
    asks = {"total": AskMoney("the weighted total", to=1)}

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        if not rng.plain:
            for deal in rng.some(crm.opportunities.where(status="open", discount_percent=0), 6):
                crm.opportunities.update(deal, amount=deal.amount + Money(rng.randrange(500, 30_000, 20)))
        return cls()

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        deals = before.opportunities.where(status="open")
        total = sum(deal.amount.amount * deal.probability / 100 for deal in deals)
        yield answer.goal("The total is right", total=total)
        yield answer.closes()
        yield concerns(deals)

    def solve(self, call: Call) -> str:
        return self.answer(total=call("pipeline_summary")["totalWeightedAmount"])
