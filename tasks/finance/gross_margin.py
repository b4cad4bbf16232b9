from typing import Self

from silo_mcp import Answer, AskMoney, AskPercent, Call, Checks, Dice, Money, Task, concerns
from worlds.finance.model import Finance

from .checks import FEBRUARY, JANUARY, MARCH
from .staging import enter_invoice, party, some_money


class GrossMargin(Task[Finance]):
    id, title, difficulty = "TASK-017", "Report the quarter's gross margin", "easy"
    tags = ("question",)
    prompt = "As the ledger stands, what are our gross profit and gross margin for January to March 2026?"
    asks = {"profit": AskMoney("the gross profit", to=1), "margin": AskPercent("the gross margin", to=0.1)}

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        customer, vendor = (
            rng.pick(books.parties.where(kind="customer", currency="USD")),
            party(books, "Ostrander Metals"),
        )
        enter_invoice(books, rng, customer, "Flow analyzers", some_money(rng, 10000, 60000), "4000")
        enter_invoice(books, rng, vendor, "Machined housings", some_money(rng, 5000, 60000), "5000")
        return cls()

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        def credited(kind: str) -> Money:
            postings = [
                row
                for account in before.accounts.where(type=kind)
                for row in before.postings.where(account_id=account.id)
            ]
            return -Money.total(row.amount for row in postings if JANUARY <= row.period_id <= MARCH)

        profit = credited("revenue") + credited("cost_of_sales")
        yield answer.goal("The gross profit is right", profit=profit)
        yield answer.goal("The margin is right", margin=100 * profit.amount / credited("revenue").amount)
        yield concerns(before.periods[month] for month in (JANUARY, FEBRUARY, MARCH))

    def solve(self, call: Call) -> str:
        statement = call("income_statement", fromPeriodId=JANUARY, toPeriodId=MARCH)
        profit, revenue = call.money(statement["grossProfit"]), call.money(statement["revenue"]["total"])
        return self.answer(profit=profit, margin=round(100 * profit.amount / revenue.amount, 2))
