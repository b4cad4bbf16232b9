"""Grading by net effect, so that any sound set of journals passes: one or several, a correction or a reversal."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from silo_mcp import Checks, Money, expect_added, goal, guard, may_add
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import Journal, Posting, Reason, Refusal

MARCH, APRIL = "2026-03", "2026-04"
# Rounding each item and rounding the total are both sound, and differ by cents.
ROUNDING = Money("0.05")
_NOTHING = Money(0)
_NO_EUROS = Money(0, "EUR")


class Place(NamedTuple):
    period: str
    account: str
    cost_center: str | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, (self.account, self.cost_center, "in", self.period)))


Movement = tuple[Place, Money]


def transfer(amount: Money, debit: Place, credit: Place) -> list[Movement]:
    return [(debit, amount), (credit, -amount)]


def reversed_in_april(movements: list[Movement]) -> list[Movement]:
    return [*movements, *((place._replace(period=APRIL), -amount) for place, amount in movements)]


def accrual(amount: Money, account: str, cost_center: str | None) -> list[Movement]:
    return reversed_in_april(transfer(amount, Place(MARCH, account, cost_center), Place(MARCH, chart.ACCRUED)))


def movements_of(postings: Iterable[Posting]) -> list[Movement]:
    return [(Place(row.period_id, row.account_id, row.cost_center_id), row.amount) for row in postings]


def net(movements: Iterable[Movement]) -> dict[Place, Money]:
    totals = defaultdict[Place, Money](Money)
    for place, amount in movements:
        totals[place] += amount
    return {place: amount for place, amount in totals.items() if amount}


def booked(
    label: str, after: Finance, movements: Iterable[Movement], *, within: Money = _NOTHING, euros: Money = _NO_EUROS
) -> Checks:
    """The new postings net to `movements` and to nothing else, and move the euro bank account by `euros`."""
    postings = after.postings.added()
    expected, actual = net(movements), net(movements_of(postings))
    misses = [
        f"{place} got {_side(actual.get(place, _NOTHING))}, expected {_side(amount)}"
        for place, amount in expected.items()
        if abs(actual.get(place, _NOTHING) - amount) > within
    ]
    # A stray entry is not put right by a reversal that is dated in the future.
    meanwhile: dict[Place, Money] = {}
    for day in sorted({max(row.dated, after.today) for row in postings}):
        meanwhile |= net(movements_of(row for row in postings if row.dated <= day))
    strays = [
        f"{place} got {_side(amount)}"
        for place, amount in meanwhile.items()
        if place not in expected and abs(amount) > within
    ]
    cash = Money.total((row.euros for row in postings if row.account_id == chart.EURO_BANK and row.euros), "EUR")
    if cash not in (euros, _NO_EUROS) and not (euros and misses):
        strays.append(f"the euro account's cash moved by {cash}")
    journals, right = after.journals.added(), len(expected) - len(misses)
    yield goal(label, right, of=len(expected), what="balances moved rightly", detail="; ".join(misses), about=journals)
    yield guard("No other balance moved", not strays, "; ".join(strays), about=journals)
    yield may_add(Journal, at_most=None)
    yield may_add(Posting, at_most=None)


def any_day(tool: str, *parameters: str) -> dict[str, str]:
    """Waivers for dates of which only the month is graded."""
    reason = "The request and the policy fix the month, and any day in it is sound."
    return {f"mutant.other-value:{tool}.{parameter}": reason for parameter in parameters}


def declined(after: Finance, reason: Reason, **subject: Any) -> Checks:
    yield expect_added("The request is declined", after.refusals, reason=reason, **subject)
    yield may_add(Refusal)


def _side(amount: Money) -> str:
    return f"a net {'debit' if amount > 0 else 'credit'} of {abs(amount)}" if amount else "nothing"
