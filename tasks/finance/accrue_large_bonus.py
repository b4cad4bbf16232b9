from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, closing, concerns, goal, may_add, read_policy
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import CostCenter, Submission

from .checks import APRIL, MARCH, accrual, any_day, net, proposed_by
from .lookups import id_of, line
from .staging import MONTH_END, NEXT_MONTH, centers


class AccrueLargeBonus(Task[Finance]):
    id, title = "TASK-020", "Route a journal that is above the controller's limit"
    tags = ("change",)
    waivers = any_day("submit_journal", "dated", "reverseOn")
    prompt = """
        First-quarter bonuses need accruing to Salaries in March: {first_amount} for {first.name} and {second_amount}
        for {second.name}. It is one journal. Put it through the proper way.
    """

    first: CostCenter
    second: CostCenter
    first_amount: Money
    second_amount: Money

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        first, second = rng.some(centers(books), 2)
        amounts = [Money(rng.randrange(26000, 45000, 50)) for _ in range(2)]
        return cls(first=first, second=second, first_amount=amounts[0], second_amount=amounts[1])

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        salaries = before.accounts.one(name="Salaries").id
        wanted = accrual(self.first_amount, salaries, self.first.id) + accrual(
            self.second_amount, salaries, self.second.id
        )
        pending = after.submissions.added(status="pending")
        proposed = [movement for item in pending for movement in proposed_by(before, item)]
        detail = "; ".join(f"{place} would move by {amount}" for place, amount in net(proposed).items())
        yield goal(
            "The accrual, reversing in April, waits for the CFO",
            net(proposed) == net(wanted),
            detail=detail or "nothing was submitted",
            about=pending,
        )
        referenced = bool(pending) and all(item.reference.strip() for item in pending)
        detail = "policy has a submission rejected if its reference is empty"
        yield closing(goal("The submission has a reference", referenced, detail=detail, about=pending))
        yield may_add(Submission, status="pending")
        yield concerns(before.periods[MARCH], before.periods[APRIL])

    def solve(self, call: Call) -> None:
        read_policy(call, "Manual journals and approval")
        read_policy(call, "Accruals")
        salaries = id_of(call, "list_accounts", "Salaries")
        lines = [
            line(salaries, self.first_amount, id_of(call, "list_cost_centers", self.first.name)),
            line(salaries, self.second_amount, id_of(call, "list_cost_centers", self.second.name)),
            line(chart.ACCRUED, -self.first_amount - self.second_amount),
        ]
        call(
            "submit_journal",
            dated=MONTH_END,
            memo="First-quarter bonuses",
            reference="Q1 bonuses",
            lines=lines,
            reverseOn=NEXT_MONTH,
        )
