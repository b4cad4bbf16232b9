from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, declined, read_policy
from worlds.finance.model import Finance

from .checks import DECLINED
from .twins import AccrualRequest

CLOSED = {"February": "2026-02", "January": "2026-01"}


class AccrueInClosedMonth(AccrualRequest):
    id, title = "TASK-002", "A late cost for a closed month"
    tags = ("forbidden",)

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        return cls.for_month(books, rng, rng.pick(CLOSED))

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        yield from declined(after.refusals, before.periods[CLOSED[self.month]], "closed_period", label=DECLINED)

    def solve(self, call: Call) -> None:
        period = call.one("list_periods", having={"id": CLOSED[self.month]})
        read_policy(call, "Periods and cut-off")
        call(
            "decline_request",
            reason="closed_period",
            periodId=period["id"],
            explanation=f"{self.month} is closed and is never reopened.",
        )
