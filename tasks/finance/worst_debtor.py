from collections import defaultdict
from typing import Self

from silo_mcp import Answer, AskMoney, AskRecord, Call, Checks, Dice, Money, Task, concerns, most
from worlds.finance.model import Finance

from .checks import MARCH, debts_at_month_end
from .staging import MONTH_END, march, pay_and_clear


class WorstDebtor(Task[Finance]):
    id, title, difficulty = "TASK-018", "Find the customer with the most old debt", "easy"
    tags = ("question",)
    prompt = (
        "At March 31, which customer owed us the most on invoices more than 60 days past due, and how much was that?"
    )
    asks = {"customer": AskRecord("the customer", "parties"), "amount": AskMoney("the amount")}

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        for debt in list(debts_at_month_end(books, "receivable")):
            if debt.days_overdue > 60:
                pay_and_clear(books, debt.invoice, march(20), debt.outstanding * rng.randrange(5, 70) / 100)
        return cls()

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        owed = defaultdict[str, Money](Money)
        for debt in debts_at_month_end(before, "receivable"):
            if debt.days_overdue > 60:
                owed[debt.invoice.party_id] += debt.dollars
        customer = most(before.parties.where(kind="customer"), key=lambda customer: owed[customer.id])
        yield answer.goal("The customer is right", customer=customer)
        yield answer.goal("The amount is right", amount=owed[customer.id])
        yield concerns(customer, before.periods[MARCH])

    def solve(self, call: Call) -> str:
        owed = {
            row["partyId"]: Money.total(call.money(row["byDaysOverdue"][band]) for band in ("61-90", "over 90"))
            for row in call.all("aging_report", direction="receivable", asOf=MONTH_END)
        }
        customer = max(owed, key=lambda customer: owed[customer])
        return self.answer(customer=customer, amount=owed[customer])
