"""Bank statements and their reconciliation."""

from datetime import date

from silo_mcp import Conflict, InvalidInput, InvalidState, Limit, Model, Money, Offset, Page, Ref, page, tool, within

from ..ledger import require_open
from ..model import Finance
from ..records import Account, BankLine, Match, Period, Posting, Reconciliation
from .journals import LedgerRow, ledger_rows


class ReconciliationStatus(Model):
    statement_balance: Money
    deposits_in_transit: Money
    outstanding_payments: Money
    ledger_balance: Money
    difference: Money
    unmatched_bank_lines: int
    completed: bool


@tool(read_only=True)
def list_bank_lines(
    books: Finance,
    account_id: Ref[Account],
    period_id: Ref[Period] | None = None,
    unmatched_only: bool = False,
    limit: Limit = 30,
    offset: Offset = 0,
) -> Page[BankLine]:
    """List the lines of a bank account's statements, in its currency. Money in is positive.

    Args:
        account_id: The bank account's code.
        period_id: Only the statement of this month, such as 2026-03.
        unmatched_only: Only lines not yet matched to the ledger.
    """
    lines = books.bank_lines.where(account_id=_bank(books, account_id).id)
    if period_id:
        lines = within(lines, "dated", books.periods[period_id].starts_on, books.periods[period_id].ends_on)
    lines = [line for line in lines if not (unmatched_only and line.match_id)]
    return page(sorted(lines, key=lambda line: line.dated), limit, offset)


@tool(read_only=True)
def list_uncleared_postings(
    books: Finance, account_id: Ref[Account], limit: Limit = 20, offset: Offset = 0
) -> Page[LedgerRow]:
    """List the ledger's cash movements on a bank account that are not matched to a statement. Money in is positive.

    Args:
        account_id: The bank account's code.
    """
    account = _bank(books, account_id)
    postings = [row for row in books.postings.where(account_id=account.id, match_id=None) if _cash(account, row)]
    return ledger_rows(books, postings, limit, offset)


@tool
def match_bank_lines(books: Finance, bank_line_ids: list[Ref[BankLine]], posting_ids: list[Ref[Posting]]) -> Match:
    """Match statement lines to postings on the same bank account. The two sides must have the same total.

    Args:
        bank_line_ids: Statement lines (BNK-…). Empty to clear postings that cancel each other out.
        posting_ids: Ledger lines (PST-…) on the bank account, such as an entry and its correction.
    """
    lines = [books.bank_lines[key] for key in dict.fromkeys(bank_line_ids)]
    postings = [books.postings[key] for key in dict.fromkeys(posting_ids)]
    rows: list[BankLine | Posting] = [*lines, *postings]
    if len({row.account_id for row in rows}) != 1:
        raise InvalidInput("Give statement lines and postings that are all on one bank account.")
    account = _bank(books, rows[0].account_id)
    if taken := next((row for row in rows if row.match_id), None):
        raise Conflict(f"{taken.id} is already in {taken.match_id}.")
    if not all(_cash(account, posting) for posting in postings):
        raise InvalidInput("A revaluation moves no cash and is not matched.")
    at_bank = Money.total((line.amount for line in lines), account.currency)
    in_books = Money.total((_cash(account, posting) for posting in postings), account.currency)
    if at_bank != in_books:
        raise InvalidInput(f"The statement lines total {at_bank}, but the postings {in_books}.")
    match = books.matches.add(account_id=account.id, cleared_on=max(row.dated for row in lines or rows))
    for line in lines:
        books.bank_lines.update(line, match_id=match.id)
    for posting in postings:
        books.postings.update(posting, match_id=match.id)
    return match


@tool
def undo_match(books: Finance, match_id: Ref[Match]) -> Match:
    """Undo a match, unless a completed reconciliation rests on it."""
    match = books.matches[match_id]
    lines = books.bank_lines.where(match_id=match.id)
    for done in books.reconciliations.where(account_id=match.account_id):
        if any(line.dated <= books.periods[done.period_id].ends_on for line in lines):
            raise InvalidState(f"{match.id} is part of the completed reconciliation of {done.period_id}.")
    for line in lines:
        books.bank_lines.update(line, match_id=None)
    for posting in books.postings.where(match_id=match.id):
        books.postings.update(posting, match_id=None)
    return books.matches.remove(match)


@tool(read_only=True)
def get_reconciliation(books: Finance, account_id: Ref[Account], period_id: Ref[Period]) -> ReconciliationStatus:
    """Set a bank account's statement against the ledger at a month's end, in the account's currency.

    `difference` is the statement plus deposits in transit, less outstanding payments, less the ledger.

    Args:
        account_id: The bank account's code.
        period_id: A month, such as 2026-03.
    """
    account, end = _bank(books, account_id), books.periods[period_id].ends_on
    lines = within(books.bank_lines.where(account_id=account.id), "dated", high=end)
    postings = within(books.postings.where(account_id=account.id), "dated", high=end)
    uncleared = [_cash(account, row) for row in postings if not _cleared_by(books, row, end)]
    statement = Money.total((line.amount for line in lines), account.currency)
    in_books = Money.total((_cash(account, row) for row in postings), account.currency)
    return ReconciliationStatus(
        statement_balance=statement,
        deposits_in_transit=Money.total((cash for cash in uncleared if cash > 0), account.currency),
        outstanding_payments=Money.total((-cash for cash in uncleared if cash < 0), account.currency),
        ledger_balance=in_books,
        difference=statement + Money.total(uncleared, account.currency) - in_books,
        unmatched_bank_lines=sum(line.match_id is None for line in lines),
        completed=books.reconciliations.first(account_id=account.id, period_id=period_id) is not None,
    )


@tool
def complete_reconciliation(books: Finance, account_id: Ref[Account], period_id: Ref[Period]) -> Reconciliation:
    """Sign off a month's bank reconciliation, which locks its matches. Every statement line must be matched.

    Args:
        account_id: The bank account's code.
        period_id: An open month that has ended, such as 2026-03.
    """
    status = get_reconciliation(books, account_id, period_id)
    if status.completed:
        raise Conflict(f"Account {account_id} is already reconciled for {period_id}.")
    if require_open(books, books.periods[period_id].ends_on).ends_on >= books.today:
        raise InvalidState(f"{period_id} has not ended yet.")
    if status.unmatched_bank_lines:
        raise InvalidState(f"{status.unmatched_bank_lines} statement lines are not matched yet.")
    if status.difference:
        raise InvalidState(f"It is out by {status.difference}: a statement line is matched to a later month's posting.")
    return books.reconciliations.add(
        account_id=account_id,
        period_id=period_id,
        statement_balance=status.statement_balance,
        ledger_balance=status.ledger_balance,
        completed_by_id=books.acting_user_id,
    )


def _bank(books: Finance, account_id: str) -> Account:
    account = books.accounts[account_id]
    if not account.bank:
        banks = " and ".join(bank.id for bank in books.accounts.where(bank=True))
        raise InvalidInput(f"Account {account.id} is not a bank account; those are {banks}.")
    return account


def _cash(account: Account, posting: Posting) -> Money:
    return posting.amount if account.currency == "USD" else posting.euros or Money(0, "EUR")


def _cleared_by(books: Finance, posting: Posting, day: date) -> bool:
    return posting.match_id is not None and books.matches[posting.match_id].cleared_on <= day
