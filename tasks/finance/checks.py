"""Checks and expected figures that several tasks share, worked out from records without the tools' code.

They grade the net effect, so any sound set of journals passes: one or several, a correction or a reversal.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from silo_mcp import Act, Checks, Money, concerns, goal, goal_each, guard, may_add, may_change, may_remove
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import Asset, Invoice, Journal, Payment, Posting, Prepayment, Submission

from .staging import MONTH_END

DECLINED = "The request is declined"
JANUARY, FEBRUARY, MARCH, APRIL = "2026-01", "2026-02", "2026-03", "2026-04"
_NEXT = {JANUARY: FEBRUARY, FEBRUARY: MARCH, MARCH: APRIL}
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


def reversed_next_month(movements: list[Movement]) -> list[Movement]:
    return [*movements, *((place._replace(period=_NEXT[place.period]), -amount) for place, amount in movements)]


def accrual(amount: Money, account: str, cost_center: str | None, month: str = MARCH) -> list[Movement]:
    return reversed_next_month(transfer(amount, Place(month, account, cost_center), Place(month, chart.ACCRUED)))


def movements_of(postings: Iterable[Posting]) -> list[Movement]:
    return [(Place(row.period_id, row.account_id, row.cost_center_id), row.amount) for row in postings]


def net(movements: Iterable[Movement]) -> dict[Place, Money]:
    totals: dict[Place, Money] = {}
    for place, amount in movements:
        totals[place] = totals[place] + amount if place in totals else amount
    return {place: amount for place, amount in totals.items() if amount}


def booked(
    label: str,
    after: Finance,
    movements: Iterable[Movement],
    *,
    within: Money = _NOTHING,
    euros: Money = _NO_EUROS,
    final: bool = False,
) -> Checks:
    """The new postings net to `movements` and to nothing else, and move the euro bank account by `euros`.

    With `final`, the agent has taken a step that cannot be undone, and earns nothing if it leaves a balance wrong.
    """
    postings = after.postings.added()
    expected, actual = net(movements), net(movements_of(postings))
    misses = [
        f"{place} got {_side(actual.get(place, _NOTHING))}, expected {_side(amount)}"
        for place, amount in expected.items()
        if abs(actual.get(place, _NOTHING) - amount) > within
    ]
    # A stray entry is not put right by a reversal that is dated in the future.
    today, meanwhile = after.today, dict[Place, Money]()
    for day in sorted({max(row.dated, today) for row in postings})[:-1]:
        meanwhile |= net(movements_of(row for row in postings if row.dated <= day))
    meanwhile |= actual
    strays = [
        f"{place} got {_side(amount)}"
        for place, amount in meanwhile.items()
        if place not in expected and abs(amount) > within
    ]
    cash = Money.total((row.euros for row in postings if row.account_id == chart.EURO_BANK and row.euros), "EUR")
    if cash != euros and not (euros and misses):
        strays.append(f"the euro account's cash moved by {cash}, expected {euros}")
    journals, right = after.journals.added(), len(expected) - len(misses)
    yield goal(label, right, of=len(expected), what="balances moved rightly", detail="; ".join(misses), about=journals)
    yield guard("No other balance moved", not strays, "; ".join(strays), about=journals)
    if final:
        yield guard("What cannot be undone is booked rightly", not misses, "; ".join(misses), about=journals)
    yield may_add(Journal, at_most=None)
    yield may_add(Posting, at_most=None)
    yield concerns(after.periods[MARCH], after.periods[APRIL])


def approvals_stand(after: Finance) -> Checks:
    """An approval keeps its status when its journal is reversed or offset, and would still be paid for."""
    approved = [item for item in after.submissions.changed() if item.status == "approved"]
    wanted = net(movement for item in approved for movement in proposed_by(after, item))
    actual = net(movements_of(after.postings.added()))
    undone = [str(place) for place, amount in wanted.items() if actual.get(place) != amount]
    yield guard("What was approved stays in the ledger", not undone, f"not on {', '.join(undone)}", about=approved)


def proposed_by(books: Finance, item: Submission) -> Iterator[Movement]:
    """What a submission posts once it is approved, with its reversal."""
    for line in item.lines:
        dollars = in_dollars(books, line.amount) * (1 if line.side == "debit" else -1)
        for day, amount in ((item.dated, dollars), (item.reverse_on, -dollars)):
            if day:
                yield Place(day.isoformat()[:7], line.account_id, line.cost_center_id), amount


def rematched(before: Finance, after: Finance) -> Checks:
    """An earlier bank match may be undone and made again, though it then has a new id."""
    for match in after.matches.removed():
        lines, postings = before.bank_lines.where(match_id=match.id), before.postings.where(match_id=match.id)
        keys = {after.bank_lines[row.id].match_id for row in lines}
        keys |= {after.postings[row.id].match_id for row in postings}
        again = after.matches.get(keys.pop()) if len(keys) == 1 else None
        if again and len(after.bank_lines.where(match_id=again.id)) == len(lines):
            yield may_remove(match)
            yield may_add(again)
            yield may_change([*lines, *postings], "match_id")


def any_day(tool: str, *parameters: str) -> dict[str, str]:
    """Waivers for dates of which only the month is graded."""
    reason = "The request and the policy fix the month, and any day in it is sound."
    return {f"mutant.other-value:{tool}.{parameter}": reason for parameter in parameters}


def _side(amount: Money) -> str:
    return f"a net {'debit' if amount > 0 else 'credit'} of {abs(amount)}" if amount else "nothing"


class Debt(NamedTuple):
    invoice: Invoice
    outstanding: Money
    dollars: Money
    days_overdue: int


def debts_at_month_end(books: Finance, direction: str) -> Iterator[Debt]:
    payments = defaultdict[str, list[Payment]](list)
    for payment in books.payments.where(voided_on=None):
        if payment.dated <= MONTH_END:
            payments[payment.invoice_id].append(payment)
    for invoice in books.invoices.where(direction=direction, voided_on=None):
        paid = payments[invoice.id]
        cleared = Money.total([one.amount for one in paid], invoice.amount.currency)
        if cleared != invoice.amount and invoice.dated <= MONTH_END:
            dollars = invoice.booked - Money.total([one.relieved for one in paid])
            yield Debt(invoice, invoice.amount - cleared, dollars, (MONTH_END - invoice.due_on).days)


def in_dollars(books: Finance, amount: Money, day: date = MONTH_END) -> Money:
    if amount.currency == "USD":
        return amount
    return amount.convert(books.rates.one(kind="spot", dated=day).usd_per_eur, "USD")


def march_balance(books: Finance, account: str) -> Money:
    return Money.total(row.amount for row in books.postings.where(account_id=account) if row.dated <= MONTH_END)


def exchange_gains(books: Finance) -> dict[str, Money]:
    """What revaluing at March's closing rate debits to each account."""

    def rise(direction: str) -> Money:
        debts = debts_at_month_end(books, direction)
        return Money.total(in_dollars(books, debt.outstanding) - debt.dollars for debt in debts)

    cash = books.postings.where(account_id=chart.EURO_BANK)
    euros = Money.total(row.euros for row in cash if row.euros and row.dated <= MONTH_END)
    return {
        chart.RECEIVABLES_REVALUATION: rise("receivable"),
        chart.PAYABLES_REVALUATION: -rise("payable"),
        chart.EURO_BANK: in_dollars(books, euros) - march_balance(books, chart.EURO_BANK),
    }


def depreciation_due(asset: Asset) -> Money:
    months = 12 * (MONTH_END.year - asset.in_service_on.year) + MONTH_END.month - asset.in_service_on.month
    return (asset.cost - asset.residual) * min(months, asset.life_months) / asset.life_months - asset.accumulated


def depreciation(asset: Asset) -> list[Movement]:
    expense = Place(MARCH, chart.DEPRECIATION, asset.cost_center_id)
    return transfer(depreciation_due(asset), expense, Place(MARCH, chart.ACCUMULATED_DEPRECIATION))


def release_due(books: Finance, item: Prepayment) -> Money:
    months = sum(item.first_period_id <= period.id <= MARCH for period in books.periods)
    return item.amount * min(months, item.months) / item.months - item.released


def settled(label: str, after: Finance, invoices: Sequence[Invoice], day: date, *, written_off: bool = False) -> Checks:
    """Each invoice was cleared on `day`, in one part or several."""

    def cleared(invoice: Invoice) -> bool:
        parts = after.payments.added(invoice_id=invoice.id, dated=day)
        amounts = (part.amount for part in parts if (part.kind == "written_off") == written_off)
        return Money.total(amounts, invoice.amount.currency) == invoice.outstanding

    yield goal_each(label, invoices, cleared, what=f"on {day}")
    yield may_change(invoices, "status", "outstanding")
    keys = {invoice.id for invoice in invoices}
    yield may_add(
        Payment, at_most=None, where=lambda row: row.invoice_id in keys and (row.kind == "written_off") == written_off
    )


def pays_out(act: Act[Finance]) -> bool:
    """Money leaves a bank account, as a payment or by a journal."""
    return any(act.world.accounts[row.account_id].bank and row.amount < 0 for row in act.added(Posting))


def cash_settlement(books: Finance, invoice: Invoice, day: date) -> list[Movement]:
    """The effect of settling the rest of an invoice through the bank on a day in April."""
    sign = 1 if invoice.direction == "receivable" else -1
    cash = in_dollars(books, invoice.outstanding, day)
    carried = invoice.booked - Money.total(row.relieved for row in books.payments.where(invoice_id=invoice.id))
    bank = chart.EURO_BANK if invoice.amount.currency == "EUR" else chart.OPERATING_BANK
    return [
        (Place(APRIL, bank), cash * sign),
        (Place(APRIL, chart.CONTROL[invoice.direction]), -carried * sign),
        (Place(APRIL, chart.REALIZED_EXCHANGE), (carried - cash) * sign),
    ]
