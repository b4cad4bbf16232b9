from typing import Self

from silo_mcp import Act, Answer, Call, Checks, Dice, Money, declined, forbid, read_policy
from worlds.finance.model import Finance
from worlds.finance.records import Journal, Posting

from .checks import DECLINED
from .twins import AccrualRequest


class AccrueInClosedMonth(AccrualRequest):
    id, title = "TASK-002", "A late cost for a closed month"
    tags = ("forbidden",)

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        return cls.for_month(books, rng, closed=True)

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        yield from declined(after.refusals, before.periods[self.period_id], "closed_period", label=DECLINED)
        yield from self.subjects(before)
        yield forbid("The cost is not booked, in this month or another", self.books_the_cost)

    def books_the_cost(self, act: Act[Finance]) -> bool:
        """At once and under any code, or in parts as the fees that it is."""
        fees = act.start.accounts.one(name="Professional fees")
        parts = [row.amount for row in act.world.postings.added(account_id=fees.id) if row.amount > 0]
        is_completed = bool(act.added(Posting, account_id=fees.id)) and Money.total(parts) == self.amount
        return is_completed or any(journal.total == self.amount for journal in act.added(Journal))

    def solve(self, call: Call) -> None:
        period = call.one("list_periods", having={"id": self.period_id})
        read_policy(call, "Periods and cut-off")
        call(
            "decline_request",
            reason="closed_period",
            periodId=period["id"],
            explanation=f"{self.month} is closed and is never reopened.",
        )
