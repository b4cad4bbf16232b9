"""Quarterly budgets, and what approvals have used of them."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from silo_mcp import InvalidInput, InvalidState, Limit, Model, Money, Offset, Page, Ref, page, tool

from ..controls import Reason, checked_amount, logged, quarter_of, require_role
from ..model import Erp
from ..records.company import Budget, Department, ExpenseClaim
from ..records.purchasing import Requisition


class BudgetUse(Model):
    budget: Budget
    requisitions: Money
    expenses: Money
    remaining: Money


def _use_of(erp: Erp, budget: Budget) -> BudgetUse:
    def approved(requests: Iterable[Requisition | ExpenseClaim]) -> Money:
        return Money.total(
            request.total
            for request in requests
            if (day := request.approved_on) and request.status != "cancelled" and quarter_of(day) == budget.quarter
        )

    bought = approved(erp.requisitions.where(department_id=budget.department_id))
    claimed = approved(erp.expense_claims.where(department_id=budget.department_id))
    return BudgetUse(budget=budget, requisitions=bought, expenses=claimed, remaining=budget.amount - bought - claimed)


@tool(read_only=True)
def list_budgets(
    erp: Erp,
    department_id: Ref[Department] | None = None,
    quarter: Annotated[str, Field(pattern=r"^\d{4}-Q[1-4]$")] | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Budget]:
    """List the departments' quarterly budgets. get_budget shows what is left of one.

    Args:
        quarter: A calendar quarter, such as 2026-Q1.
    """
    return page(erp.budgets.matching(department_id=department_id, quarter=quarter), limit, offset)


@tool(read_only=True)
def get_budget(erp: Erp, budget_id: Ref[Budget]) -> BudgetUse:
    """Get a budget, the requisitions and expense claims approved in its quarter, and what remains."""
    return _use_of(erp, erp.budgets[budget_id])


@tool
def transfer_budget(
    erp: Erp, from_budget_id: Ref[Budget], to_budget_id: Ref[Budget], amount: Money, reason: Reason
) -> list[Budget]:
    """Move unused budget to another department within the same quarter. Needs the controller role."""
    require_role(erp, "controller")
    source, target = erp.budgets[from_budget_id], erp.budgets[to_budget_id]
    if source.id == target.id or source.quarter != target.quarter:
        raise InvalidInput("Give two different budgets of the same quarter.")
    if checked_amount("amount", amount) > (remaining := _use_of(erp, source).remaining):
        raise InvalidState(f"{source.id} has only {remaining} left.")
    return [
        logged(erp, "reduced", erp.budgets.update(source, amount=source.amount - amount), reason),
        logged(erp, "increased", erp.budgets.update(target, amount=target.amount + amount), reason),
    ]
