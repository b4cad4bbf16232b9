from typing import Self

from silo_mcp import Answer, AskMoney, AskRecord, Call, Checks, Dice, Money, Task, most
from worlds.desk.model import Desk


class LargestDeal(Task[Desk]):
    id, title, difficulty = "TASK-002", "Find the largest open deal", "easy"
    prompt = "Which open deal is the largest, and what is it worth?"
    asks = {"deal": AskRecord("the deal", "deals"), "amount": AskMoney("its amount")}

    @classmethod
    def arrange(cls, desk: Desk, rng: Dice) -> Self:
        if not rng.plain:
            desk.deals.update(rng.pick(desk.deals.where(status="open")), amount=Money(rng.randrange(2000, 4000)))
        return cls()

    def verify(self, before: Desk, after: Desk, answer: Answer) -> Checks:
        deal = most(before.deals.where(status="open"), key=lambda deal: deal.amount)
        yield answer.goal("The deal is right", deal=deal)
        yield answer.goal("The amount is right", amount=deal.amount)

    def solve(self, call: Call) -> str:
        deal = max(call.all("list_deals", status="open"), key=lambda deal: call.money(deal["amount"]))
        return self.answer(deal=deal["id"], amount=deal["amount"])
