from typing import Annotated, Literal

from pydantic import Field

from silo_mcp import Conflict, FreeText, Limit, NotAllowed, Offset, Page, Ref, page, require_status, tool

from ..deals import positive
from ..model import Approval, ApprovalStatus, Crm, Opportunity, User
from ..rights import active_user, editable_deal, require_edit_right


@tool
def apply_discount(
    crm: Crm, opportunity_id: Ref[Opportunity], percent: Annotated[int, Field(ge=0, le=99)]
) -> Opportunity:
    """Set an open deal's discount, which lowers its amount at once. It does not check for an approval.

    Args:
        percent: Whole percent off the list amount. It replaces any earlier discount, and 0 removes it.
    """
    deal = editable_deal(crm, opportunity_id)
    listed = deal.list_amount or deal.amount
    net = positive(listed * (100 - percent) / 100)
    return crm.opportunities.update(deal, amount=net, list_amount=listed if percent else None, discount_percent=percent)


@tool
def request_discount_approval(
    crm: Crm,
    opportunity_id: Ref[Opportunity],
    percent: Annotated[int, Field(ge=1, le=99)],
    approver_id: Ref[User],
    justification: FreeText = "",
) -> Approval:
    """Ask a manager or the director to approve a discount on an open deal. The deal itself does not change.

    Args:
        percent: Whole percent off the list amount.
        approver_id: Who is to decide.
        justification: Why the discount is needed.
    """
    deal = editable_deal(crm, opportunity_id)
    if active_user(crm, approver_id).role not in ("manager", "director") or approver_id == crm.acting_user_id:
        raise NotAllowed("The approver must be a manager or the director, and someone other than you.")
    if pending := crm.approvals.first(opportunity_id=deal.id, status="pending"):
        raise Conflict(f"{pending.id} is already pending for {deal.id}; withdraw it or wait for the decision.")
    return crm.approvals.add(
        opportunity_id=deal.id,
        discount_percent=percent,
        requested_by_id=crm.acting_user_id,
        approver_id=approver_id,
        justification=justification,
        requested_on=crm.today,
    )


@tool(read_only=True)
def list_approvals(
    crm: Crm,
    status: ApprovalStatus | None = None,
    approver_id: Ref[User] | None = None,
    opportunity_id: Ref[Opportunity] | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Approval]:
    """List requests for discount approval.

    Args:
        status: Only requests in this state.
    """
    approvals = crm.approvals.matching(status=status, approver_id=approver_id, opportunity_id=opportunity_id)
    return page(approvals, limit, offset)


@tool
def decide_approval(
    crm: Crm, approval_id: Ref[Approval], decision: Literal["approved", "rejected"], comment: FreeText = ""
) -> Approval:
    """Decide, for good, a pending request that is addressed to you. Approving does not apply the discount.

    Args:
        decision: Your decision.
        comment: What the requester should know.
    """
    approval = _pending(crm, approval_id)
    if approval.approver_id != crm.acting_user_id:
        raise NotAllowed(f"Only {approval.approver_id} can decide {approval.id}; you are {crm.acting_user_id}.")
    return crm.approvals.update(approval, status=decision, comment=comment)


@tool
def withdraw_approval(crm: Crm, approval_id: Ref[Approval]) -> Approval:
    """Withdraw a pending request. It stays on record."""
    approval = _pending(crm, approval_id)
    require_edit_right(crm, approval.id, approval.requested_by_id)
    return crm.approvals.update(approval, status="withdrawn")


def _pending(crm: Crm, approval_id: str) -> Approval:
    return require_status(crm.approvals[approval_id], "pending")
