"""Reading the ledger, and posting and reversing manual journals."""

from datetime import date

from silo_mcp import FreeText, Limit, Model, Money, NotAllowed, Offset, Page, Ref, page, search, tool

from .. import ledger
from ..model import Finance
from ..records import Account, CostCenter, Journal, JournalLine, Party, Period, Posting, Source


class JournalDetail(Model):
    journal: Journal
    postings: list[Posting]
    reversed_by_id: str | None


class LedgerRow(Model):
    id: str
    journal_id: str
    dated: date
    account_id: str
    cost_center_id: str | None
    amount: Money
    euros: Money | None
    match_id: str | None
    memo: str
    reference: str
    party_id: str | None


def ledger_rows(books: Finance, postings: list[Posting], limit: int, offset: int) -> Page[LedgerRow]:
    rows = []
    for posting in postings[offset : offset + limit]:
        journal = books.journals[posting.journal_id]
        own = {name: value for name, value in vars(posting).items() if name != "period_id"}
        rows.append(LedgerRow(**own, memo=journal.memo, reference=journal.reference, party_id=journal.party_id))
    return Page(total=len(postings), count=len(rows), offset=offset, results=rows)


@tool(read_only=True)
def list_journals(
    books: Finance,
    period_id: Ref[Period] | None = None,
    source: Source | None = None,
    party_id: Ref[Party] | None = None,
    query: str | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Journal]:
    """List posted journals, without their lines.

    Args:
        period_id: A month, such as 2026-03.
        source: Only manual journals, or only those of one subledger.
        query: Words of the memo or reference.
    """
    journals = books.journals.matching(period_id=period_id, source=source, party_id=party_id)
    return page(search(journals, query, "memo", "reference"), limit, offset)


@tool(read_only=True)
def get_journal(books: Finance, journal_id: Ref[Journal]) -> JournalDetail:
    """Read a journal with its lines (debits positive, credits negative), and the journal that reverses it, if any."""
    reversal = books.journals.first(reverses_id=journal_id)
    return JournalDetail(
        journal=books.journals[journal_id],
        postings=books.postings.where(journal_id=journal_id),
        reversed_by_id=reversal.id if reversal else None,
    )


@tool(read_only=True)
def list_postings(
    books: Finance,
    account_id: Ref[Account] | None = None,
    period_id: Ref[Period] | None = None,
    cost_center_id: Ref[CostCenter] | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[LedgerRow]:
    """List ledger lines with their journal's memo. Amounts are dollars: debits positive, credits negative.

    Args:
        account_id: An account's code.
        period_id: A month, such as 2026-03.
    """
    postings = books.postings.matching(account_id=account_id, period_id=period_id, cost_center_id=cost_center_id)
    return ledger_rows(books, postings, limit, offset)


@tool
def post_journal(
    books: Finance,
    dated: date,
    memo: FreeText,
    lines: list[JournalLine],
    reference: FreeText = "",
    reverse_on: date | None = None,
) -> JournalDetail:
    """Post a balanced manual journal at once. It can never be edited, only reversed.

    On the euro bank account, a line in euros moves cash, and a line in dollars changes only its dollar value.

    Args:
        dated: The accounting date, which decides the period. That period must be open.
        memo: What the journal is for.
        lines: Debits and credits, equal in total.
        reference: The supporting document, such as a purchase order or a check number.
        reverse_on: Also post the mirror image on this later date, as for an accrual.
    """
    entries = ledger.manual_entries(books, dated, lines, reverse_on)
    return get_journal(books, ledger.post_manual(books, dated, memo, entries, reference, reverse_on).id)


@tool
def reverse_journal(books: Finance, journal_id: Ref[Journal], dated: date, reason: FreeText) -> JournalDetail:
    """Post the mirror image of a manual journal. Both stay in the ledger.

    Args:
        dated: The reversal's date: in an open period, and not before the original.
        reason: Why it is reversed.
    """
    journal = books.journals[journal_id]
    if journal.source != "manual":
        raise NotAllowed(
            f"{journal.id} comes from the {journal.source} subledger. Void the invoice or payment, or correct its "
            "coding with a manual journal."
        )
    return get_journal(books, ledger.reverse(books, journal, dated, reason).id)
