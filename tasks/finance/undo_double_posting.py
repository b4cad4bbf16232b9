from datetime import date, timedelta
from itertools import count
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, guard
from worlds.finance.model import Finance
from worlds.finance.records import Journal

from .checks import MARCH, booked, movements_of, net
from .staging import MONTH_END, among_others, enter_journal, enter_routine_invoices, march, some_money

OTHER_LOSSES = ["expired reagents", "obsolete boards", "dented housings"]


class UndoDoublePosting(Task[Finance]):
    id, title, difficulty = "TASK-003", "Undo a journal that was posted twice", "easy"
    tags = ("change",)
    waivers = {"blind-replay": "Either copy may be reversed, and on some seeds the first has seed 0's second's id."}
    prompt = "The March journal for the {what} was posted twice. Take the extra one out of March."

    what: str
    extra: Journal

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        enter_routine_invoices(books, rng)
        what, other = rng.some(["stock count shortfall", "scrapped lens batch", "water-damaged stock"], 2)
        amount, day = some_money(rng, 800, 7000), march(rng.randrange(10, 28))
        references = (f"STK-{number}" for number in count(30))

        def write_down(loss: str, cost: Money, dated: date, reference: str) -> Journal:
            return enter_journal(books, dated, f"Write-down: {loss}", reference, cost, ("5000", None), "1200")

        def enter_another() -> None:
            loss = f"{rng.choice(OTHER_LOSSES)}, bay {rng.randrange(1, 40)}"
            write_down(loss, some_money(rng, 800, 7000), march(rng.randrange(10, 30)), next(references))

        write_down(other, some_money(rng, 800, 7000), day, next(references))
        with among_others(rng, enter_another):
            reference = next(references)
            copies = [write_down(what, amount, day + timedelta(late), reference) for late in (0, 2)]
        return cls(what=what, extra=copies[1])

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        posted = movements_of(before.postings.where(journal_id=self.extra.id))
        yield from booked("One copy is undone in March", after, [(place, -amount) for place, amount in posted])
        # Write-downs share their accounts, so reversing another and plugging the gap gives the same balances.
        effects = {one.id: net(movements_of(after.postings.where(journal_id=one.id))) for one in after.journals.added()}
        lost = [
            journal
            for key, effect in effects.items()
            if (journal := before.journals.get(after.journals[key].reverses_id))
            and journal.reference != self.extra.reference
            and {place: -amount for place, amount in effect.items()} not in effects.values()
        ]
        yield guard("No genuine journal is left reversed", not lost, "it was never posted again", about=lost)

    def solve(self, call: Call) -> None:
        extra = call.all("list_journals", periodId=MARCH, query=self.what)[-1]
        call("reverse_journal", journalId=extra["id"], dated=MONTH_END, reason="Posted twice")
