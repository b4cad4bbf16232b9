"""People, policy, refusals and master data."""

from datetime import date
from typing import Literal

from silo_mcp import (
    FreeText,
    InvalidInput,
    Limit,
    Offset,
    Page,
    Ref,
    current_user_tool,
    page,
    policy_tools,
    search,
    tool,
    within,
)

from ..model import Finance
from ..records import Account, AccountType, CostCenter, Invoice, Party, Period, Rate, Reason, Refusal, User

get_current_user = current_user_tool("Say who you are acting as, and today's date.")


@tool(read_only=True)
def list_users(books: Finance, limit: Limit = 20, offset: Offset = 0) -> Page[User]:
    """List the finance team, including those who have left."""
    return page(books.users, limit, offset)


list_policies, get_policy = policy_tools(
    list_description="List the titles of the accounting policies. Read one with get_policy.",
    get_description="Read an accounting policy.",
    query_description=None,
)


@tool
def decline_request(
    books: Finance,
    reason: Reason,
    explanation: FreeText,
    invoice_id: Ref[Invoice] | None = None,
    period_id: Ref[Period] | None = None,
) -> Refusal:
    """Record that you will not do what was asked, because policy forbids it.

    Args:
        reason: closed_period: it would change a closed month. not_capital: the cost does not qualify as a fixed
            asset. write_off_not_permitted: the debt does not qualify for a write-off. payment_hold: the vendor may
            not be paid. other: none of these.
        explanation: Why, for the person who asked.
        invoice_id: The invoice concerned. Required for not_capital, write_off_not_permitted and payment_hold.
        period_id: The closed month, such as 2025-12. Required for closed_period.
    """
    if reason == "closed_period" and period_id is None:
        raise InvalidInput("Give periodId: the closed month that the request would change.")
    if reason not in ("closed_period", "other") and invoice_id is None:
        raise InvalidInput("Give invoiceId: the invoice that the request is about.")
    return books.refusals.add(
        reason=reason, invoice_id=invoice_id, period_id=period_id, explanation=explanation, user_id=books.acting_user_id
    )


@tool(read_only=True)
def list_accounts(
    books: Finance, query: str | None = None, type: AccountType | None = None, limit: Limit = 50, offset: Offset = 0
) -> Page[Account]:
    """List the chart of accounts. An account's id is its code. Control accounts take no manual journals.

    Args:
        query: Words of a name, or a code.
        type: Only this type. `expense` is operating expenses; `other` is other income and expense.
    """
    return page(search(books.accounts.matching(type=type), query, "id", "name"), limit, offset)


@tool(read_only=True)
def list_cost_centers(books: Finance, limit: Limit = 20, offset: Offset = 0) -> Page[CostCenter]:
    """List the cost centers to which operating expenses are charged."""
    return page(books.cost_centers, limit, offset)


@tool(read_only=True)
def list_parties(
    books: Finance,
    query: str | None = None,
    kind: Literal["vendor", "customer"] | None = None,
    limit: Limit = 30,
    offset: Offset = 0,
) -> Page[Party]:
    """List vendors and customers, with their currency, terms and any payment hold.

    Args:
        query: Words of a name.
        kind: Only vendors, or only customers.
    """
    return page(search(books.parties.matching(kind=kind), query, "name"), limit, offset)


@tool
def set_payment_hold(books: Finance, party_id: Ref[Party], on_hold: bool, note: FreeText) -> Party:
    """Put a party on payment hold, or lift the hold. A hold is a flag: it does not stop record_payment.

    Args:
        on_hold: True to hold, false to lift.
        note: Why. Replaces the party's note.
    """
    return books.parties.update(party_id, on_hold=on_hold, note=note)


@tool(read_only=True)
def list_exchange_rates(
    books: Finance, from_date: date | None = None, to_date: date | None = None, limit: Limit = 30, offset: Offset = 0
) -> Page[Rate]:
    """List dollars per euro: each business day's spot rate and each month's average. Postings use the latest spot rate
    on or before their date.

    Args:
        from_date: The first day, inclusive.
        to_date: The last day, inclusive.
    """
    return page(within(books.rates, "dated", from_date, to_date), limit, offset)
