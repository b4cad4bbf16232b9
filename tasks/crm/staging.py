"""Ways to set up a seed's situation that keep the world coherent."""

from datetime import date, timedelta
from typing import NamedTuple

from silo_mcp import Dice, reword
from worlds.crm.model import Contact, Crm, Opportunity, User


def days_ago(crm: Crm, days: int) -> date:
    return crm.today - timedelta(days)


def available_reps(crm: Crm) -> list[User]:
    return crm.users.where(role="rep", active=True, on_leave_until=None)


def reachable_contacts(crm: Crm) -> list[Contact]:
    return crm.contacts.where(active=True, email_opt_out=False)


def live_deals(crm: Crm) -> list[Opportunity]:
    """Deals in negotiation that are on time and whose owner is at work."""
    owners = {rep.id for rep in available_reps(crm)}
    deals = crm.opportunities.where(stage="negotiation")
    return [deal for deal in deals if deal.owner_id in owners and deal.close_date > crm.today]


def vary_stall_limit(crm: Crm, rng: Dice) -> int:
    days = rng.pick([21, 14, 30])
    reword(crm.policies, "21 days", f"{days} days", title="Stalled deals")
    return days


def set_quiet(crm: Crm, deal: Opportunity, days: int) -> None:
    """Make the last contact on a deal exactly `days` old."""
    day = days_ago(crm, days)
    contacts = [row for row in crm.activities.where(related_id=deal.id) if row.type != "note"]
    latest = max(contacts, key=lambda row: row.occurred_on)
    for activity in contacts:
        if activity is latest or activity.occurred_on > day:
            crm.activities.update(activity, occurred_on=day)
    crm.opportunities.update(deal, last_contact_on=day)


def add_follow_up(crm: Crm, deal: Opportunity) -> None:
    crm.follow_ups.add(
        subject="Agree next steps",
        related_type="opportunity",
        related_id=deal.id,
        owner_id=deal.owner_id,
        due_date=crm.today + timedelta(7),
    )


class Limits(NamedTuple):
    """The largest discount, in percent, that each may allow."""

    rep: int
    manager: int
    director: int


def vary_limits(crm: Crm, rng: Dice) -> Limits:
    limits = Limits(rng.pick([10, 5, 8, 12]), rng.pick([20, 16, 18, 22]), rng.pick([30, 26, 28, 35]))
    for old, new in zip((10, 20, 30), limits, strict=True):
        reword(crm.policies, f"up to {old}%", f"up to {new}%", title="Discounts")
    return limits
