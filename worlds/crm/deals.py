"""Rules about deals that several tools share."""

from datetime import date
from typing import Any

from silo_mcp import InvalidInput, Money

from .model import CLOSED_STATUS, PROBABILITY, Crm, Opportunity, Stage
from .rights import active_user, live_account


def at_stage(stage: Stage) -> dict[str, Any]:
    """The fields that a stage decides."""
    return {"stage": stage, "status": CLOSED_STATUS.get(stage, "open"), "probability": PROBABILITY[stage]}


def positive(amount: Money) -> Money:
    if amount <= 0:
        raise InvalidInput("The amount must be above zero.")
    return amount


def repriced(deal: Opportunity, amount: Money | None) -> dict[str, Any]:
    """The fields to change for an amount typed in directly, which replaces any recorded discount."""
    if amount is None or amount == deal.amount:
        return {}
    return {"amount": positive(amount), "list_amount": None, "discount_percent": 0}


def upcoming(crm: Crm, day: date, what: str) -> date:
    if day < crm.today:
        raise InvalidInput(f"{what} cannot be in the past; today is {crm.today}.")
    return day


def open_deal(
    crm: Crm, name: str, account_id: str, owner_id: str, amount: Money, close_date: date, stage: Stage
) -> Opportunity:
    return crm.opportunities.add(
        name=name,
        account_id=live_account(crm, account_id).id,
        owner_id=active_user(crm, owner_id).id,
        amount=positive(amount),
        close_date=upcoming(crm, close_date, "An expected close date"),
        created_on=crm.today,
        **at_stage(stage),
    )
