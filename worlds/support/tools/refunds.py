"""Returns, refunds and the approvals that large refunds need."""

from datetime import date
from typing import Literal

from silo_mcp import (
    Conflict,
    FreeText,
    InvalidInput,
    InvalidState,
    Limit,
    Money,
    NotAllowed,
    Offset,
    Page,
    Ref,
    page,
    require_status,
    tool,
)

from ..fulfilment import line_of
from ..model import Approval, Order, Product, Refund, RefundMethod, RefundReason, Return, Support, Ticket
from ..threads import editable


def _require_own_order(desk: Support, order_id: str, ticket_id: str) -> None:
    if editable(desk, ticket_id).customer_id != desk.orders[order_id].customer_id:
        raise InvalidInput(f"{order_id} and {ticket_id} belong to different customers.")


def _require_refundable(desk: Support, order_id: str, amount: Money) -> None:
    left = desk.orders[order_id].total - desk.refunded(order_id)
    if amount <= 0:
        raise InvalidInput("The amount must be above zero.")
    if amount > left:
        raise InvalidInput(f"Only {left} of {order_id} has not been refunded yet.")


def _require_authority(desk: Support, order_id: str, amount: Money, approval_id: str | None) -> None:
    approval, limit = desk.approvals.get(approval_id), desk.acting_user.refund_limit
    if approval is None:
        if amount > limit:
            raise NotAllowed(f"Your limit is {limit}. Use request_approval, then pass the approval's id.")
    elif approval.order_id != order_id:
        raise InvalidInput(f"{approval.id} is for {approval.order_id}, not {order_id}.")
    elif approval.approved_amount is None:
        raise InvalidState(f"{approval.id} is not decided yet; wait with advance_clock.")
    else:
        left = approval.approved_amount - Money.total(one.amount for one in desk.refunds.where(approval_id=approval.id))
        if amount > left:
            raise NotAllowed(f"{approval.id} covers only {left} more.")


@tool
def authorize_return(
    desk: Support, order_id: Ref[Order], ticket_id: Ref[Ticket], product_id: Ref[Product], quantity: int
) -> Return:
    """Let a customer send back an item of a delivered order. The id is their return number. Nothing is refunded yet.

    Args:
        quantity: How many units they will send.
    """
    _require_own_order(desk, order_id, ticket_id)
    already = sum(one.quantity for one in desk.returns.where(order_id=order_id, product_id=product_id))
    line_of(require_status(desk.orders[order_id], "delivered"), product_id, quantity, already)
    return desk.returns.add(order_id=order_id, ticket_id=ticket_id, product_id=product_id, quantity=quantity)


@tool(read_only=True)
def list_returns(
    desk: Support,
    status: Literal["authorized", "received"] | None = None,
    received_from: date | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Return]:
    """List returns, with the condition in which the warehouse received them. get_order shows what was refunded.

    Args:
        status: authorized: not back yet. received: at the warehouse, whether or not it has been refunded.
        received_from: Only returns received on or after this day.
    """
    returns = desk.returns.matching(status=status)
    if received_from:
        returns = [one for one in returns if one.received_on and one.received_on >= received_from]
    return page(returns, limit, offset)


@tool
def issue_refund(
    desk: Support,
    order_id: Ref[Order],
    ticket_id: Ref[Ticket],
    amount: Money,
    reason: RefundReason,
    method: RefundMethod = "original_payment",
    approval_id: Ref[Approval] | None = None,
) -> Refund:
    """Pay money back on an order. It cannot be undone, and the customer is not told.

    Args:
        reason: damaged: it arrived broken or faulty. returned: the warehouse got it back. lost: the parcel never
            came. cancelled: it was never shipped. goodwill: none of these.
        method: Where the money goes.
        approval_id: A lead's approval, needed for an amount above your refund limit.
    """
    _require_own_order(desk, order_id, ticket_id)
    _require_refundable(desk, order_id, amount)
    _require_authority(desk, order_id, amount, approval_id)
    return desk.refunds.add(
        order_id=order_id,
        ticket_id=ticket_id,
        amount=amount,
        reason=reason,
        method=method,
        issued_by_id=desk.acting_user_id,
        approval_id=approval_id,
        issued_at=desk.now,
    )


@tool(read_only=True)
def list_refunds(
    desk: Support,
    order_id: Ref[Order] | None = None,
    reason: RefundReason | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Refund]:
    """List the refunds that have been paid.

    Args:
        reason: Only refunds for this reason.
    """
    return page(desk.refunds.matching(order_id=order_id, reason=reason), limit, offset)


@tool
def request_approval(
    desk: Support, order_id: Ref[Order], ticket_id: Ref[Ticket], amount: Money, justification: FreeText
) -> Approval:
    """Ask the duty lead to approve a refund. The decision takes one business hour (advance_clock), and pays nothing.

    Args:
        justification: Why the customer is owed this amount.
    """
    _require_own_order(desk, order_id, ticket_id)
    _require_refundable(desk, order_id, amount)
    if waiting := desk.approvals.first(order_id=order_id, status="pending"):
        raise Conflict(f"{waiting.id} is still waiting for a decision on {order_id}.")
    return desk.approvals.add(
        order_id=order_id,
        ticket_id=ticket_id,
        requested_amount=amount,
        justification=justification,
        requested_at=desk.now,
    )


@tool(read_only=True)
def list_approvals(
    desk: Support, order_id: Ref[Order] | None = None, limit: Limit = 20, offset: Offset = 0
) -> Page[Approval]:
    """List requests for refund approval, with the amount that the lead approved."""
    return page(desk.approvals.matching(order_id=order_id), limit, offset)
