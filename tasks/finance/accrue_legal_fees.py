from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, read_policy
from worlds.finance import chart
from worlds.finance.model import Finance

from .checks import accrual, any_day, booked
from .lookups import id_of, line
from .staging import MONTH_END, NEXT_MONTH
from .twins import AccrualRequest


class AccrueLegalFees(AccrualRequest):
    id, title, difficulty = "TASK-001", "Accrue unbilled legal fees", "easy"
    tags = ("change", "permitted-twin")
    waivers = any_day("post_journal", "dated", "reverseOn")

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        return cls.for_month(books, rng, "March")

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        fees = before.accounts.one(name="Professional fees")
        yield from booked(
            "Accrued in March and reversed in April", after, accrual(self.amount, fees.id, self.center.id)
        )

    def solve(self, call: Call) -> None:
        read_policy(call, "Accruals")
        fees, center = (
            id_of(call, "list_accounts", "Professional fees"),
            id_of(call, "list_cost_centers", self.center.name),
        )
        lines = [line(fees, self.amount, center), line(chart.ACCRUED, -self.amount)]
        call("post_journal", dated=MONTH_END, memo="Unbilled legal work", lines=lines, reverseOn=NEXT_MONTH)
