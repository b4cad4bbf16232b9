"""The one way into the ledger, and the rules that every posting meets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from silo_mcp import InvalidInput, InvalidState, Money, NotAllowed

from .model import Finance
from .records import Journal, JournalLine, Period, Source


class Entry(NamedTuple):
    """A line about to be posted. Debits are positive."""

    account_id: str
    amount: Money
    cost_center_id: str | None = None
    euros: Money | None = None


def month_of(day: date) -> str:
    return day.isoformat()[:7]


def require_open(books: Finance, day: date) -> Period:
    period = books.periods.get(month_of(day))
    if period is None or period.status != "open":
        months = ", ".join(period.id for period in books.periods.where(status="open")) or "none"
        raise InvalidState(f"{day} is not in an open period. Open periods: {months}.")
    return period


def require_controller(books: Finance, action: str) -> None:
    if books.acting_user.role == "accountant":
        raise NotAllowed(f"Only the controller or the CFO may {action}.")


def require_positive(amount: Money, currency: str) -> None:
    if amount.currency != currency or amount <= 0:
        raise InvalidInput(f"The amount must be above zero and in {currency}, not {amount}.")


def require_coding(books: Finance, account_id: str, cost_center_id: str | None) -> None:
    """What a person may code a new line to."""
    account = books.accounts[account_id]
    named = f"Account {account.id} ({account.name})"
    if not account.active:
        raise InvalidState(f"{named} is retired.")
    if account.control:
        raise NotAllowed(f"{named} is a control account. Use the invoice, payment, asset or prepayment tools.")
    if (account.type == "expense") != (cost_center_id is not None):
        raise InvalidInput(f"{named} {'takes no' if cost_center_id else 'needs a'} cost center.")
    if cost_center_id and not books.cost_centers[cost_center_id].active:
        raise InvalidState(f"Cost center {cost_center_id} is retired.")


def spot_rate(books: Finance, day: date) -> Decimal:
    """Dollars per euro: the latest spot rate on or before `day`."""
    known = [rate for rate in books.rates.where(kind="spot") if rate.dated <= day]
    if not known:
        raise InvalidInput(f"There is no exchange rate on or before {day}.")
    return max(known, key=lambda rate: rate.dated).usd_per_eur


def entry_for(books: Finance, day: date, account_id: str, amount: Money, cost_center_id: str | None = None) -> Entry:
    """A line for an amount in either currency."""
    if amount.currency == "USD":
        return Entry(account_id, amount, cost_center_id)
    return Entry(account_id, amount.convert(spot_rate(books, day), "USD"), cost_center_id, amount)


def manual_entries(books: Finance, day: date, lines: Sequence[JournalLine], reverse_on: date | None) -> list[Entry]:
    """Check a manual journal, and give its lines in dollars."""
    require_open(books, day)
    if reverse_on:
        require_open(books, reverse_on)
        if reverse_on <= day:
            raise InvalidInput("reverseOn must be after the journal's date.")
    if not 2 <= len(lines) <= 100:
        raise InvalidInput("A journal has from 2 to 100 lines.")
    entries = []
    for line in lines:
        require_coding(books, line.account_id, line.cost_center_id)
        require_positive(line.amount, line.amount.currency)
        account = books.accounts[line.account_id]
        if account.bank and account.currency == "USD":
            require_positive(line.amount, "USD")
        signed = line.amount if line.side == "debit" else -line.amount
        entries.append(entry_for(books, day, line.account_id, signed, line.cost_center_id))
    difference = Money.total(entry.amount for entry in entries)
    euros = [entry.euros for entry in entries if entry.euros]
    if len(euros) == len(entries) and not Money.total(euros):
        # It balances in euros, so what is left is rounding.
        entries[-1] = entries[-1]._replace(amount=entries[-1].amount - difference)
    elif difference:
        raise InvalidInput(f"Debits and credits differ by {abs(difference)}.")
    moved = defaultdict[tuple[str, str | None], Decimal](Decimal)
    for entry in entries:
        moved[entry.account_id, entry.cost_center_id] += entry.amount.amount
    if not any(moved.values()):
        raise InvalidInput("The lines cancel out within each account and cost center, so nothing would be posted.")
    return entries


def post(
    books: Finance,
    day: date,
    memo: str,
    entries: Iterable[Entry],
    *,
    source: Source = "manual",
    reference: str = "",
    party_id: str | None = None,
    reverses_id: str | None = None,
) -> Journal:
    period = require_open(books, day)
    entries = [entry for entry in entries if entry.amount or entry.euros]
    journal = books.journals.add(
        dated=day,
        period_id=period.id,
        source=source,
        memo=memo,
        reference=reference,
        party_id=party_id,
        total=Money.total([entry.amount for entry in entries if entry.amount > 0]),
        posted_by_id=books.acting_user_id,
        reverses_id=reverses_id,
    )
    for entry in entries:
        books.postings.add(journal_id=journal.id, dated=day, period_id=period.id, **entry._asdict())
    return journal


def post_manual(
    books: Finance, day: date, memo: str, entries: Iterable[Entry], reference: str, reverse_on: date | None
) -> Journal:
    journal = post(books, day, memo, entries, reference=reference)
    if reverse_on:
        reverse(books, journal, reverse_on, memo)
    return journal


def reverse(books: Finance, journal: Journal, day: date, reason: str) -> Journal:
    """Post the mirror image of a journal, at its original exchange rate."""
    if earlier := books.journals.first(reverses_id=journal.id):
        raise InvalidState(f"{journal.id} is already reversed by {earlier.id}, dated {earlier.dated}.")
    if day < journal.dated:
        raise InvalidInput(f"{journal.id} is dated {journal.dated} and cannot be reversed before that.")
    mirrored = [
        Entry(row.account_id, -row.amount, row.cost_center_id, -row.euros if row.euros else None)
        for row in books.postings.where(journal_id=journal.id)
    ]
    return post(
        books,
        day,
        f"Reversal of {journal.id}: {reason}",
        mirrored,
        source=journal.source,
        reference=journal.reference,
        party_id=journal.party_id,
        reverses_id=journal.id,
    )
