from collections import defaultdict
from datetime import timedelta
from typing import Self

from silo_mcp import Answer, AskMoney, AskRecord, Call, Checks, Dice, Money, Task, concerns, most, read_today
from worlds.erp.model import Erp
from worlds.erp.records.sales import Customer
from worlds.erp.tools.collecting import apply_customer_payment, record_customer_payment

from .checks import days_overdue
from .staging import acting, good_payers, receivable, sign_in


class WorstDebtor(Task[Erp]):
    id, title, difficulty = "TASK-023", "Find who has the most long-overdue debt", "medium"
    tags = ["question"]
    prompt = """
        For the bad-debt review: which customer owes us the most on invoices that are more than {days} days past due,
        and how much is that? Leave out disputed invoices.
    """
    asks = {"customer": AskRecord("the customer", "customers"), "amount": AskMoney("the amount")}

    days: int

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        days = rng.pick([60, 45, 30])
        disputing, *late_payers = rng.some(good_payers(erp), 3)
        for overdue in (40, 25, 18, 12, 5):
            receivable(erp, rng, disputing, days + overdue, disputed=overdue > 5)
        for customer in late_payers:
            oldest, *_ = [receivable(erp, rng, customer, days + overdue) for overdue in (30, 14, 1, 0)]
            with acting(erp, "receivables", 20):
                payment = record_customer_payment(
                    erp, customer.id, oldest.balance / 4, "ach", f"A{rng.randrange(10**6)}"
                )
                apply_customer_payment(erp, payment.id, oldest.id, payment.amount)
        sign_in(erp, rng, "credit")
        return cls(days=days)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        def owed(customer: Customer) -> Money:
            return Money.total(one.balance for one, late in days_overdue(before, customer).items() if late > self.days)

        worst = most(before.customers, key=owed)
        yield answer.goal("The customer is right", customer=worst)
        yield answer.goal("The amount is right", amount=owed(worst))
        overdue = [one for one in before.customer_invoices.where(status="open") if one.due_date < before.today]
        yield concerns(worst, overdue)

    def solve(self, call: Call) -> str:
        owed, cutoff = defaultdict[str, Money](Money), read_today(call) - timedelta(days=self.days + 1)
        for invoice in call.all("list_customer_invoices", status="open", dueBy=cutoff):
            if not invoice["disputed"]:
                owed[invoice["customerId"]] += call.money(invoice["balance"])
        worst = max(owed, key=owed.__getitem__)
        return self.answer(customer=worst, amount=owed[worst])
