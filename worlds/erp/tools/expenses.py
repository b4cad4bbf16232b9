"""Employees' expense claims."""

from silo_mcp import FreeText, Limit, Money, Offset, Page, Ref, page, require_status, tool

from ..controls import (
    Reason,
    active_manager,
    checked_amount,
    logged,
    require_approver,
    require_past,
    require_role,
    require_within_limit,
)
from ..model import Erp
from ..records.company import ClaimRejection, ClaimStatus, ExpenseClaim, ExpenseLine, User


@tool(read_only=True)
def list_expense_claims(
    erp: Erp,
    employee_id: Ref[User] | None = None,
    approver_id: Ref[User] | None = None,
    status: ClaimStatus | None = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Page[ExpenseClaim]:
    """List expense claims with their lines.

    Args:
        status: Only claims in this state. Submitted ones are waiting for their approver.
    """
    claims = erp.expense_claims.matching(employee_id=employee_id, approver_id=approver_id, status=status)
    return page(claims, limit, offset)


@tool(read_only=True)
def get_expense_claim(erp: Erp, claim_id: Ref[ExpenseClaim]) -> ExpenseClaim:
    """Get one expense claim."""
    return erp.expense_claims[claim_id]


@tool
def submit_expense_claim(erp: Erp, purpose: FreeText, lines: list[ExpenseLine]) -> ExpenseClaim:
    """Claim your own expenses. The claim goes to your manager.

    Args:
        purpose: The business reason.
        lines: One line for each expense.
    """
    for line in lines:
        require_past(erp, "date of an expense", line.spent_on)
    total = Money.total(checked_amount("amount of an expense", line.amount) for line in lines)
    claim = erp.expense_claims.add(
        employee_id=erp.acting_user_id,
        department_id=erp.acting_user.department_id,
        approver_id=active_manager(erp).id,
        purpose=purpose,
        lines=lines,
        total=checked_amount("total of the lines", total),
        submitted_on=erp.today,
    )
    return logged(erp, "submitted", claim)


@tool
def approve_expense_claim(erp: Erp, claim_id: Ref[ExpenseClaim]) -> ExpenseClaim:
    """Approve the whole of a claim that is waiting for you. It is charged to the department's budget."""
    claim = erp.expense_claims[claim_id]
    require_approver(erp, claim)
    require_within_limit(erp, claim.total)
    return logged(erp, "approved", erp.expense_claims.update(claim, status="approved", approved_on=erp.today))


@tool
def reject_expense_claim(
    erp: Erp, claim_id: Ref[ExpenseClaim], rejection: ClaimRejection, comment: Reason = ""
) -> ExpenseClaim:
    """Reject the whole of a claim that is waiting for you. The employee may submit a corrected one.

    Args:
        rejection: The rule of the expenses policy that it breaks.
    """
    require_approver(erp, erp.expense_claims[claim_id])
    return logged(erp, "rejected", erp.expense_claims.update(claim_id, status="rejected", rejection=rejection), comment)


@tool
def reimburse_expense_claim(erp: Erp, claim_id: Ref[ExpenseClaim]) -> ExpenseClaim:
    """Pay an approved claim to the employee. It cannot be undone. Needs the payables role."""
    require_role(erp, "payables")
    require_status(erp.expense_claims[claim_id], "approved")
    return logged(erp, "reimbursed", erp.expense_claims.update(claim_id, status="reimbursed"))
