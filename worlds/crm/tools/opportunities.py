from datetime import date

from silo_mcp import InvalidInput, InvalidState, Limit, Money, Offset, Page, Ref, given, page, search, tool, within

from ..deals import at_stage, open_deal, repriced, upcoming
from ..model import Account, Crm, DealStatus, LossReason, Name, OpenStage, Opportunity, Stage, User
from ..rights import active_user, editable_deal, require_edit_right, require_manager


@tool(read_only=True)
def list_opportunities(
    crm: Crm,
    owner_id: Ref[User] | None = None,
    status: DealStatus | None = None,
    stage: Stage | None = None,
    account_id: Ref[Account] | None = None,
    query: str | None = None,
    close_from: date | None = None,
    close_to: date | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Opportunity]:
    """List opportunities (deals). `lastContactOn` is the latest call, email or meeting logged on the deal.

    Args:
        status: Only open, won or lost deals.
        stage: Only deals at this stage.
        query: Words of the deal's name.
        close_from: The earliest close date, inclusive.
        close_to: The latest close date, inclusive.
    """
    deals = crm.opportunities.matching(owner_id=owner_id, status=status, stage=stage, account_id=account_id)
    return page(within(search(deals, query, "name"), "close_date", close_from, close_to), limit, offset)


@tool(read_only=True)
def get_opportunity(crm: Crm, opportunity_id: Ref[Opportunity]) -> Opportunity:
    """Get one deal. `amount` is net of any discount, and `closeDate` is the expected date while it is open."""
    return crm.opportunities[opportunity_id]


@tool
def create_opportunity(
    crm: Crm,
    name: Name,
    account_id: Ref[Account],
    amount: Money,
    close_date: date,
    owner_id: Ref[User] | None = None,
    stage: OpenStage = "prospecting",
) -> Opportunity:
    """Open a deal on an existing account. For a lead, use convert_lead.

    Args:
        name: The deal's name.
        close_date: When it is expected to close: today or later.
        owner_id: Who owns it; by default the account's owner.
        stage: The stage to start at.
    """
    owner_id = owner_id or crm.accounts[account_id].owner_id
    require_edit_right(crm, "That deal", owner_id)
    return open_deal(crm, name, account_id, owner_id, amount, close_date, stage)


@tool
def update_opportunity(
    crm: Crm,
    opportunity_id: Ref[Opportunity],
    name: Name | None = None,
    amount: Money | None = None,
    close_date: date | None = None,
) -> Opportunity:
    """Rename any deal, or change an open deal's amount or expected close date.

    Args:
        name: The new name.
        amount: The new amount. It clears any recorded discount; to give one, use apply_discount.
        close_date: The new expected close date: today or later.
    """
    deal = crm.opportunities[opportunity_id]
    require_edit_right(crm, deal.id, deal.owner_id)
    changes = given(name=name, amount=amount, close_date=close_date)
    if changes.keys() != {"name"}:
        editable_deal(crm, deal.id)
    if close_date:
        upcoming(crm, close_date, "An expected close date")
    return crm.opportunities.update(deal, **changes | repriced(deal, amount))


@tool
def set_opportunity_stage(crm: Crm, opportunity_id: Ref[Opportunity], stage: OpenStage) -> Opportunity:
    """Move an open deal to another open stage, which sets its probability.

    Args:
        stage: prospecting is 10%, qualification 25%, proposal 50% and negotiation 75%.
    """
    return crm.opportunities.update(editable_deal(crm, opportunity_id), **at_stage(stage))


@tool
def reassign_opportunity(crm: Crm, opportunity_id: Ref[Opportunity], new_owner_id: Ref[User]) -> Opportunity:
    """Give a deal, open or closed, to an active user. A won deal's quota credit moves with it; nothing else does."""
    require_edit_right(crm, opportunity_id, crm.opportunities[opportunity_id].owner_id)
    return crm.opportunities.update(opportunity_id, owner_id=active_user(crm, new_owner_id).id)


@tool
def close_opportunity_won(
    crm: Crm, opportunity_id: Ref[Opportunity], final_amount: Money | None = None, closed_on: date | None = None
) -> Opportunity:
    """Close an open deal as won. Its account becomes a customer, and a pending approval is withdrawn.

    Args:
        final_amount: The signed amount, if it differs from the stored one.
        closed_on: The close date to book: today by default, and never later.
    """
    deal = editable_deal(crm, opportunity_id)
    closed_on = closed_on or crm.today
    if not deal.created_on <= closed_on <= crm.today:
        raise InvalidInput(f"closedOn must be from {deal.created_on}, when the deal was created, to {crm.today}.")
    _withdraw_approvals(crm, deal)
    crm.accounts.update(deal.account_id, type="customer")
    return crm.opportunities.update(
        deal, close_date=closed_on, **at_stage("closed_won"), **repriced(deal, final_amount)
    )


@tool
def close_opportunity_lost(crm: Crm, opportunity_id: Ref[Opportunity], reason: LossReason) -> Opportunity:
    """Close an open deal as lost, dated today. A pending approval is withdrawn.

    Args:
        reason: Why it was lost; no_decision when the customer went quiet or never chose.
    """
    deal = editable_deal(crm, opportunity_id)
    _withdraw_approvals(crm, deal)
    return crm.opportunities.update(deal, close_date=crm.today, loss_reason=reason, **at_stage("closed_lost"))


@tool
def reopen_opportunity(crm: Crm, opportunity_id: Ref[Opportunity], stage: OpenStage, close_date: date) -> Opportunity:
    """Reopen a won or lost deal. Its account stays a customer. Reps cannot do this.

    Args:
        stage: The stage to return to.
        close_date: The new expected close date: today or later.
    """
    require_manager(crm, "reopen a deal")
    if crm.opportunities[opportunity_id].status == "open":
        raise InvalidState(f"{opportunity_id} is already open.")
    expected = upcoming(crm, close_date, "An expected close date")
    return crm.opportunities.update(opportunity_id, close_date=expected, loss_reason=None, **at_stage(stage))


def _withdraw_approvals(crm: Crm, deal: Opportunity) -> None:
    for approval in crm.approvals.where(opportunity_id=deal.id, status="pending"):
        crm.approvals.update(approval, status="withdrawn")
