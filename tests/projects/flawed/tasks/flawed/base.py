"""Sound tasks for the others to spoil."""

from collections.abc import Iterator
from typing import Any

from silo_mcp import Answer, AskMoney, Call, Checks, Task, expect, may_change
from worlds.flawed.model import Shop


class Reprice(Task[Shop]):
    title = "Reprice a deal"
    prompt = "Set the amount of DEAL-001 to $1,500."

    def verify(self, before: Shop, after: Shop, answer: Answer) -> Checks:
        yield expect("The amount is set", after.deals["DEAL-001"], amount=1500)
        yield may_change(before.deals["DEAL-001"], "amount")
        yield from self.more(before, after, answer)

    def more(self, before: Shop, after: Shop, answer: Answer) -> Iterator[Any]:
        yield from ()

    def solve(self, call: Call) -> str | None:
        call("update_deal", dealId="DEAL-001", amount=1500)
        return None


class Worth(Task[Shop]):
    title = "Tell a deal's worth"
    prompt = "What is the Kiln refit worth?"
    asks = {"amount": AskMoney("its amount")}

    def verify(self, before: Shop, after: Shop, answer: Answer) -> Checks:
        yield answer.goal("The amount is right", amount=before.deals["DEAL-001"].amount)

    def solve(self, call: Call) -> str:
        return self.answer(amount=call.one("list_deals", having={"name": "Kiln refit"})["amount"])
