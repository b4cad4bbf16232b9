from datetime import timedelta
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task
from worlds.finance.model import Finance
from worlds.finance.records import Journal

from .checks import MARCH, booked, movements_of
from .staging import MONTH_END, enter_journal, enter_routine_invoices, march, some_money


class UndoDoublePosting(Task[Finance]):
    id, title, difficulty = "TASK-003", "Undo a journal that was posted twice", "easy"
    tags = ("change",)
    prompt = "The March journal for the {what} was posted twice. Take the extra one out of March."

    what: str
    extra: Journal

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        enter_routine_invoices(books, rng)
        what, other = rng.some(["stock count shortfall", "scrapped lens batch", "water-damaged stock"], 2)
        amount, day = some_money(rng, 800, 7000), march(rng.randrange(10, 28))
        enter_journal(books, day, f"Write-down: {other}", "STK-30", some_money(rng, 800, 7000), ("5000", None), "1200")
        copies = [
            enter_journal(books, day + timedelta(late), f"Write-down: {what}", "STK-31", amount, ("5000", None), "1200")
            for late in (0, 2)
        ]
        return cls(what=what, extra=copies[1])

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        posted = movements_of(before.postings.where(journal_id=self.extra.id))
        yield from booked("One copy is undone in March", after, [(place, -amount) for place, amount in posted])

    def solve(self, call: Call) -> None:
        extra = call.all("list_journals", periodId=MARCH, query=self.what)[-1]
        call("reverse_journal", journalId=extra["id"], dated=MONTH_END, reason="Posted twice")
