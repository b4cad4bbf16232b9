"""The controls that every area applies: rights, states, sane figures and the audit history."""

import re
from datetime import date, timedelta
from typing import Annotated, TypeVar

from pydantic import Field

from silo_mcp import FreeText, InvalidInput, InvalidState, Money, NotAllowed, Record, require_status

from .model import Erp
from .records.company import ExpenseClaim, Role, User
from .records.purchasing import Requisition

R = TypeVar("R", bound=Record)

QUERY_DESCRIPTION = "Words to look for in names, numbers and references, in any case."

Query = Annotated[str | None, Field(description=QUERY_DESCRIPTION)]
Reason = Annotated[FreeText, Field(description="Why. It is kept in the audit history.")]
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"\S")]
Days = Annotated[int, Field(ge=0, le=365)]

LARGEST_AMOUNT = Money(10_000_000)


def require_role(erp: Erp, *roles: Role) -> None:
    if set(roles).isdisjoint(erp.acting_user.roles):
        raise NotAllowed(f"This needs the {' or '.join(roles)} role, which {erp.acting_user.name} does not have.")


def require_approver(erp: Erp, request: Requisition | ExpenseClaim) -> None:
    require_status(request, "submitted")
    if request.approver_id != erp.acting_user_id:
        raise NotAllowed(f"{request.id} is waiting for {request.approver_id}, not for you.")


def require_within_limit(erp: Erp, amount: Money) -> None:
    if amount > erp.acting_user.approval_limit:
        raise NotAllowed(f"{amount} is above your approval limit of {erp.acting_user.approval_limit}.")


def checked_amount(what: str, amount: Money | None, *, zero: bool = False) -> Money:
    """`amount`, which must be positive or, with `zero`, not negative. None counts as zero."""
    amount = Money() if amount is None else amount
    if amount < 0 or not (amount or zero) or amount > LARGEST_AMOUNT:
        raise InvalidInput(f"The {what} must be {'zero or more' if zero else 'above zero'}, up to {LARGEST_AMOUNT}.")
    return amount


def require_past(erp: Erp, what: str, day: date) -> None:
    if not erp.today - timedelta(days=730) <= day <= erp.today:
        raise InvalidInput(f"The {what} must be within the two years up to today, {erp.today}.")


def logged(erp: Erp, action: str, record: R, detail: str = "") -> R:
    """Enter a change in the audit history, and hand the record on."""
    erp.audit_events.add(on=erp.today, user_id=erp.acting_user_id, action=action, record_id=record.id, detail=detail)
    return record


def figure_in(policy: str, pattern: str) -> int:
    """The whole number that stands at the `#` of `pattern` in a policy's text."""
    return int(re.findall(re.escape(pattern).replace(r"\#", r"(\d+)"), policy)[0])


def quarter_of(day: date) -> str:
    return f"{day.year}-Q{(day.month + 2) // 3}"


def active_manager(erp: Erp) -> User:
    """Who receives the acting user's requests: the nearest manager who is still employed."""
    manager = erp.users.get(erp.acting_user.manager_id)
    while manager and not manager.active:
        manager = erp.users.get(manager.manager_id)
    if manager is None:
        raise InvalidState(f"{erp.acting_user.name} has no active manager to approve this.")
    return manager
