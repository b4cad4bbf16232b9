import re
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, concerns, guard, read_policy
from worlds.finance import chart
from worlds.finance.model import Finance

from .checks import (
    MARCH,
    ROUNDING,
    Place,
    booked,
    debts_at_month_end,
    march_balance,
    movements_of,
    net,
    settled,
    transfer,
)
from .lookups import line
from .staging import MONTH_END, march, pay_and_clear, some_money
from .twins import WRITE_OFF_AGE, WRITE_OFF_LIMIT

POLICY = "Allowance for doubtful accounts"
SHARES = re.compile(r"(31-60|61-90|over 90) days, (\d+)%")


class ProvideForBadDebts(Task[Finance]):
    id, title, difficulty = "TASK-019", "Write off dead debts and reset the allowance", "hard"
    tags = ("change",)
    prompt = """
        The quarter is over. As of March 31, and dated that day, write off every customer debt that policy lets us write
        off, then bring the allowance for doubtful accounts to where policy wants it.
    """

    percents: dict[str, int]

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        percents = {
            "31-60": rng.between(3, 8, plain=5),
            "61-90": rng.between(15, 30, plain=20),
            "over 90": rng.between(40, 75, plain=50, step=5),
        }
        policy = books.policies.one(title=POLICY)
        books.policies.update(policy, text=SHARES.sub(lambda old: f"{old[1]} days, {percents[old[1]]}%", policy.text))
        # A part payment brings one large old debt under the limit.
        old = [debt for debt in debts_at_month_end(books, "receivable") if debt.days_overdue > WRITE_OFF_AGE]
        debt = rng.pick(debt for debt in old if debt.outstanding > WRITE_OFF_LIMIT)
        pay_and_clear(books, debt.invoice, march(18), debt.outstanding - some_money(rng, 1000, 4800))
        return cls(percents=percents)

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        dead, needed = [], Money(0)
        for debt in debts_at_month_end(before, "receivable"):
            yield concerns(debt.invoice)
            days = debt.days_overdue
            if days > WRITE_OFF_AGE and debt.dollars <= WRITE_OFF_LIMIT:
                dead.append(debt.invoice)
            elif days > 30:
                band = "over 90" if days > 90 else "61-90" if days > 60 else "31-60"
                needed += debt.dollars * self.percents[band] / 100
        yield from settled("Every qualifying debt is written off", after, dead, MONTH_END, written_off=True)
        allowance, lost = Place(MARCH, chart.DOUBTFUL_ACCOUNTS), Money.total(invoice.outstanding for invoice in dead)
        charge = needed + march_balance(before, chart.DOUBTFUL_ACCOUNTS) + lost
        movements = [
            *transfer(lost, allowance, Place(MARCH, chart.RECEIVABLES)),
            *transfer(charge, Place(MARCH, chart.BAD_DEBTS), allowance),
        ]
        yield from booked("The allowance stands at the policy's figure", after, movements, within=ROUNDING)
        misdated = net(movements_of(row for row in after.postings.added() if row.dated != MONTH_END))
        yield guard("It is all dated March 31", not misdated, f"other days move {', '.join(map(str, misdated))}")

    def solve(self, call: Call) -> None:
        read_policy(call, "Write-offs")
        shares = SHARES.findall(read_policy(call, POLICY))
        for item in call.all("list_open_items", direction="receivable", asOf=MONTH_END):
            if item["daysOverdue"] > WRITE_OFF_AGE and call.money(item["booked"]) <= WRITE_OFF_LIMIT:
                call("write_off_invoice", invoiceId=item["invoiceId"], dated=MONTH_END)
        rows = call.all("aging_report", direction="receivable", asOf=MONTH_END)
        needed = Money.total(
            Money.total(call.money(row["byDaysOverdue"][band]) for row in rows) * percent / 100
            for band, percent in shares
        )
        balance = call("get_account_balance", accountId=chart.DOUBTFUL_ACCOUNTS, periodId=MARCH)
        charge = needed + call.money(balance["closing"])
        lines = [line(chart.BAD_DEBTS, charge), line(chart.DOUBTFUL_ACCOUNTS, -charge)]
        call("post_journal", dated=MONTH_END, memo="Quarter-end allowance", lines=lines)
