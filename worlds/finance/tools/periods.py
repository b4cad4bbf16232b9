"""The accounting calendar."""

from silo_mcp import InvalidState, Limit, Offset, Page, Ref, page, tool

from ..ledger import require_controller
from ..model import Finance
from ..records import Period


@tool(read_only=True)
def list_periods(books: Finance, limit: Limit = 20, offset: Offset = 0) -> Page[Period]:
    """List the accounting months. Only open ones take postings."""
    return page(books.periods, limit, offset)


@tool
def close_period(books: Finance, period_id: Ref[Period]) -> Period:
    """Lock the earliest open month against postings. It does not check that the month's work is done.

    Args:
        period_id: A month, such as 2026-03.
    """
    require_controller(books, "close a period")
    earliest = books.periods.first(status="open")
    if earliest is None or earliest.id != period_id:
        raise InvalidState(f"Months close in order. The earliest open one is {earliest.id if earliest else 'none'}.")
    if earliest.ends_on >= books.today:
        raise InvalidState(f"{period_id} has not ended yet.")
    return books.periods.update(period_id, status="closed")


@tool
def open_period(books: Finance, period_id: Ref[Period]) -> Period:
    """Open the next future month, or reopen the latest closed one.

    Args:
        period_id: A month, such as 2026-05.
    """
    require_controller(books, "open a period")
    neighbors = [*books.periods.where(status="closed")[-1:], *books.periods.where(status="future")[:1]]
    ids = [period.id for period in neighbors]
    if period_id not in ids:
        raise InvalidState(f"Only {' or '.join(ids) or 'a closed or future month'} can be opened.")
    return books.periods.update(period_id, status="open")
