"""Journals that wait for a second person."""

from datetime import date
from typing import Literal

from silo_mcp import FreeText, Limit, NotAllowed, Offset, Page, Ref, page, require_status, tool

from .. import ledger
from ..model import Finance
from ..records import JournalLine, Submission


@tool(read_only=True)
def list_submissions(
    books: Finance,
    status: Literal["pending", "approved", "rejected", "withdrawn"] | None = None,
    limit: Limit = 12,
    offset: Offset = 0,
) -> Page[Submission]:
    """List journals submitted for approval, with their lines. Pending ones are not in the ledger.

    Args:
        status: Only submissions in this state.
    """
    return page(books.submissions.matching(status=status), limit, offset)


@tool
def submit_journal(
    books: Finance,
    dated: date,
    memo: FreeText,
    lines: list[JournalLine],
    reference: FreeText = "",
    reverse_on: date | None = None,
) -> Submission:
    """Send a manual journal for someone else's approval. Nothing is posted until they approve it.

    Args:
        dated: The accounting date, in an open period.
        memo: What the journal is for.
        lines: Debits and credits, equal in total.
        reference: The supporting document.
        reverse_on: On approval, also post the mirror image on this later date.
    """
    ledger.manual_entries(books, dated, lines, reverse_on)
    return books.submissions.add(
        dated=dated,
        memo=memo,
        lines=lines,
        reference=reference,
        reverse_on=reverse_on,
        prepared_by_id=books.acting_user_id,
    )


@tool
def approve_submission(books: Finance, submission_id: Ref[Submission]) -> Submission:
    """Approve someone else's pending journal, which posts it. For the controller and the CFO."""
    item = _for_review(books, submission_id)
    entries = ledger.manual_entries(books, item.dated, item.lines, item.reverse_on)
    journal = ledger.post_manual(books, item.dated, item.memo, entries, item.reference, item.reverse_on)
    return books.submissions.update(item, status="approved", decided_by_id=books.acting_user_id, journal_id=journal.id)


@tool
def reject_submission(books: Finance, submission_id: Ref[Submission], comment: FreeText) -> Submission:
    """Reject someone else's pending journal. For the controller and the CFO.

    Args:
        comment: What the preparer must put right.
    """
    item = _for_review(books, submission_id)
    return books.submissions.update(item, status="rejected", decided_by_id=books.acting_user_id, comment=comment)


@tool
def withdraw_submission(books: Finance, submission_id: Ref[Submission]) -> Submission:
    """Take back a pending journal of your own."""
    item = _pending(books, submission_id)
    if item.prepared_by_id != books.acting_user_id:
        raise NotAllowed(f"Only its preparer, {item.prepared_by_id}, may withdraw {item.id}.")
    return books.submissions.update(item, status="withdrawn")


def _pending(books: Finance, submission_id: str) -> Submission:
    return require_status(books.submissions[submission_id], "pending")


def _for_review(books: Finance, submission_id: str) -> Submission:
    ledger.require_controller(books, "review journals")
    item = _pending(books, submission_id)
    if item.prepared_by_id == books.acting_user_id:
        raise NotAllowed(f"You prepared {item.id}, so someone else must review it. You may withdraw it.")
    return item
