from datetime import date
from typing import Any, Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, concerns, read_policy
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.tools.payments import record_payment

from .checks import MARCH, ROUNDING, Movement, Place, any_day, booked, exchange_gains, reversed_next_month, transfer
from .lookups import closing_rate, line
from .staging import MONTH_END, NEXT_MONTH, enter_invoice, some_money


class RevalueEuros(Task[Finance]):
    id, title, difficulty = "TASK-016", "Revalue euro balances at month end", "hard"
    tags = ("change",)
    waivers = any_day("post_journal", "dated", "reverseOn")
    prompt = "Book March's month-end foreign currency revaluation."

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        for kind, account in (("customer", "4000"), ("vendor", "5000")):
            issuer = rng.pick(books.parties.where(kind=kind, currency="EUR"))
            invoice = enter_invoice(books, rng, issuer, "Optical modules", some_money(rng, 9000, 30000, "EUR"), account)
            # Settled by today, but still open at the month's end.
            record_payment(books, invoice.id, chart.EURO_BANK, date(2026, 4, 2), invoice.amount)
        return cls()

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        movements: list[Movement] = []
        for account, gain in exchange_gains(before).items():
            moved = transfer(gain, Place(MARCH, account), Place(MARCH, chart.UNREALIZED_EXCHANGE))
            movements += moved if account == chart.EURO_BANK else reversed_next_month(moved)
        yield from booked("Euro balances stand at the closing rate", after, movements, within=ROUNDING)
        yield concerns(before.parties.where(currency="EUR"))

    def solve(self, call: Call) -> None:
        read_policy(call, "Foreign currency")
        call.all("list_postings", accountId=chart.UNREALIZED_EXCHANGE, periodId=MARCH)
        rate = closing_rate(call)

        def rise(euros: Any, dollars: Any) -> Money:
            return call.money(euros).convert(rate, "USD") - call.money(dollars)

        def rise_in(direction: str) -> Money:
            items = call.all("list_open_items", direction=direction, asOf=MONTH_END)
            in_euros = [item for item in items if item["outstanding"]["currency"] == "EUR"]
            return Money.total(rise(item["outstanding"], item["booked"]) for item in in_euros)

        def revalue(account: str, gain: Money, **reversal: date) -> None:
            lines = [line(account, gain), line(chart.UNREALIZED_EXCHANGE, -gain)]
            call("post_journal", dated=MONTH_END, memo="Euro revaluation, March", lines=lines, **reversal)

        revalue(chart.RECEIVABLES_REVALUATION, rise_in("receivable"), reverseOn=NEXT_MONTH)
        revalue(chart.PAYABLES_REVALUATION, -rise_in("payable"), reverseOn=NEXT_MONTH)
        bank = call("get_account_balance", accountId=chart.EURO_BANK, periodId=MARCH)
        revalue(chart.EURO_BANK, rise(bank["closingEuros"], bank["closing"]))
