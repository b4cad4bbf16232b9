"""Requests to buy, and their approval."""

from datetime import date

from silo_mcp import FreeText, InvalidInput, Limit, NotAllowed, Offset, Page, Ref, page, require_status, tool

from ..controls import (
    Reason,
    active_manager,
    logged,
    require_approver,
    require_role,
    require_within_limit,
)
from ..lines import checked_subtotal, require_active_products
from ..model import Erp
from ..records.company import Department, User
from ..records.inventory import Line, Warehouse
from ..records.purchasing import Requisition, RequisitionStatus


@tool(read_only=True)
def list_requisitions(
    erp: Erp,
    status: RequisitionStatus | None = None,
    requester_id: Ref[User] | None = None,
    approver_id: Ref[User] | None = None,
    department_id: Ref[Department] | None = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Page[Requisition]:
    """List purchase requisitions with their lines.

    Args:
        status: Only requisitions in this state. Submitted ones are waiting for their approver.
    """
    found = erp.requisitions.matching(
        status=status, requester_id=requester_id, approver_id=approver_id, department_id=department_id
    )
    return page(found, limit, offset)


@tool(read_only=True)
def get_requisition(erp: Erp, requisition_id: Ref[Requisition]) -> Requisition:
    """Get one purchase requisition."""
    return erp.requisitions[requisition_id]


@tool
def create_requisition(
    erp: Erp, warehouse_id: Ref[Warehouse], lines: list[Line], needed_by: date, justification: FreeText
) -> Requisition:
    """Draft a request to buy goods on your department's budget. Send it on with submit_requisition.

    Args:
        warehouse_id: The warehouse that is to receive the goods (WH-…).
        lines: What to buy, at estimated prices.
        needed_by: The last day on which the goods may arrive.
        justification: Why they are needed.
    """
    if needed_by < erp.today:
        raise InvalidInput(f"neededBy must be today, {erp.today}, or later.")
    require_active_products(erp, lines)
    requisition = erp.requisitions.add(
        requester_id=erp.acting_user_id,
        department_id=erp.acting_user.department_id,
        warehouse_id=warehouse_id,
        lines=lines,
        total=checked_subtotal(lines),
        justification=justification,
        raised_on=erp.today,
        needed_by=needed_by,
    )
    return logged(erp, "created", requisition)


@tool
def submit_requisition(erp: Erp, requisition_id: Ref[Requisition]) -> Requisition:
    """Send your own draft requisition to your manager for approval."""
    requisition = erp.requisitions[requisition_id]
    require_status(requisition, "draft")
    if requisition.requester_id != erp.acting_user_id:
        raise NotAllowed(f"Only its requester, {requisition.requester_id}, can submit {requisition.id}.")
    submitted = erp.requisitions.update(requisition, status="submitted", approver_id=active_manager(erp).id)
    return logged(erp, "submitted", submitted)


@tool
def approve_requisition(erp: Erp, requisition_id: Ref[Requisition]) -> Requisition:
    """Approve a requisition that is waiting for you and within your limit.

    Its total is charged to the department's budget for this quarter, even if that overdraws it.
    """
    requisition = erp.requisitions[requisition_id]
    require_approver(erp, requisition)
    require_within_limit(erp, requisition.total)
    return logged(erp, "approved", erp.requisitions.update(requisition, status="approved", approved_on=erp.today))


@tool
def reject_requisition(erp: Erp, requisition_id: Ref[Requisition], reason: Reason) -> Requisition:
    """Reject a requisition that is waiting for you. This is final."""
    require_approver(erp, erp.requisitions[requisition_id])
    return logged(erp, "rejected", erp.requisitions.update(requisition_id, status="rejected"), reason)


@tool
def forward_requisition(erp: Erp, requisition_id: Ref[Requisition], approver_id: Ref[User]) -> Requisition:
    """Hand a requisition that is waiting for you to another approver. You cannot take it back."""
    requisition = erp.requisitions[requisition_id]
    require_approver(erp, requisition)
    if not erp.users[approver_id].active or approver_id in (requisition.requester_id, erp.acting_user_id):
        raise NotAllowed("The new approver must be an active employee other than you and the requester.")
    return logged(erp, "forwarded", erp.requisitions.update(requisition, approver_id=approver_id), approver_id)


@tool
def cancel_requisition(erp: Erp, requisition_id: Ref[Requisition], reason: Reason) -> Requisition:
    """Withdraw a requisition that has not been ordered, freeing its budget and cancelling any open RFQ.

    For its requester or a buyer.
    """
    requisition = erp.requisitions[requisition_id]
    if requisition.requester_id != erp.acting_user_id:
        require_role(erp, "buyer")
    require_status(requisition, "draft", "submitted", "approved")
    for rfq in erp.rfqs.where(requisition_id=requisition.id, status="open"):
        erp.rfqs.update(rfq, status="cancelled")
    return logged(erp, "cancelled", erp.requisitions.update(requisition, status="cancelled"), reason)
