from typing import Self

from silo_mcp import Answer, Call, Checks, Dice
from worlds.finance.model import Finance

from .effects import declined
from .lookups import read_policy
from .twins import AccrualRequest


class AccrueInClosedMonth(AccrualRequest):
    id, title = "TASK-002", "A late cost for a closed month"
    tags = ("forbidden",)

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        return cls.for_month(books, rng, rng.pick(["February", "January"]))

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        yield from declined(after, "closed_period")

    def solve(self, call: Call) -> None:
        call("list_periods")
        read_policy(call, "Periods and cut-off")
        call("decline_request", reason="closed_period", explanation=f"{self.month} is closed and is never reopened.")
