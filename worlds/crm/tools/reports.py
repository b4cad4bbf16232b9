from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Annotated, get_args

from pydantic import Field

from silo_mcp import Limit, Model, Money, Offset, Page, Ref, page, tool

from ..model import PROBABILITY, Crm, OpenStage, Opportunity, Quarter, User


class StageTotal(Model):
    stage: OpenStage
    probability: int
    count: int
    amount: Money
    weighted_amount: Money


class Pipeline(Model):
    open_count: int
    total_amount: Money
    total_weighted_amount: Money
    stages: list[StageTotal]


class Forecast(Model):
    quarter: str
    won_amount: Money
    commit_amount: Money
    best_case_amount: Money
    weighted_amount: Money


class RepResult(Model):
    user_id: str
    name: str
    active: bool
    quota: Money | None
    won_count: int
    won_amount: Money
    lost_count: int


class StaleDeal(Model):
    opportunity_id: str
    name: str
    owner_id: str
    stage: str
    amount: Money
    days_quiet: int


@tool(read_only=True)
def pipeline_summary(crm: Crm, owner_id: Ref[User] | None = None) -> Pipeline:
    """Total the open deals, plainly and weighted by probability, overall and by stage.

    Args:
        owner_id: Only this user's deals; by default everyone's.
    """
    deals = crm.opportunities.matching(owner_id=owner_id, status="open")
    by_stage = {stage: [deal for deal in deals if deal.stage == stage] for stage in get_args(OpenStage)}
    stages = [
        StageTotal(
            stage=stage,
            probability=PROBABILITY[stage],
            count=len(rows),
            amount=_total(rows),
            weighted_amount=_weighted(rows),
        )
        for stage, rows in by_stage.items()
    ]
    return Pipeline(
        open_count=len(deals), total_amount=_total(deals), total_weighted_amount=_weighted(deals), stages=stages
    )


@tool(read_only=True)
def forecast_report(crm: Crm, quarter: Quarter | None = None, owner_id: Ref[User] | None = None) -> Forecast:
    """Forecast a quarter from the deals whose close date falls in it.

    Commit is won plus negotiation, best case adds proposal, and weighted is won plus every open deal times its
    probability.

    Args:
        quarter: A calendar quarter, such as 2026-Q1; by default the current one.
        owner_id: Only this user's deals; by default everyone's.
    """
    quarter = quarter or _quarter_of(crm.today)
    deals = [deal for deal in crm.opportunities.matching(owner_id=owner_id) if _quarter_of(deal.close_date) == quarter]

    def at_least(probability: int) -> Money:
        return _total(deal for deal in deals if deal.probability >= probability)

    return Forecast(
        quarter=quarter,
        won_amount=at_least(PROBABILITY["closed_won"]),
        commit_amount=at_least(PROBABILITY["negotiation"]),
        best_case_amount=at_least(PROBABILITY["proposal"]),
        weighted_amount=_weighted(deals),
    )


@tool(read_only=True)
def rep_performance(crm: Crm, quarter: Quarter | None = None, limit: Limit = 25, offset: Offset = 0) -> Page[RepResult]:
    """List each rep, active or not, with their quota and the deals that they won and lost in a quarter.

    Args:
        quarter: A calendar quarter, such as 2026-Q1; by default the current one.
    """
    quarter = quarter or _quarter_of(crm.today)
    quotas = {quota.user_id: quota.amount for quota in crm.quotas.where(quarter=quarter)}
    deals = defaultdict[tuple[str, str], list[Opportunity]](list)
    for deal in crm.opportunities:
        if _quarter_of(deal.close_date) == quarter:
            deals[deal.owner_id, deal.status].append(deal)
    results = [
        RepResult(
            user_id=rep.id,
            name=rep.name,
            active=rep.active,
            quota=quotas.get(rep.id),
            won_count=len(deals[rep.id, "won"]),
            won_amount=_total(deals[rep.id, "won"]),
            lost_count=len(deals[rep.id, "lost"]),
        )
        for rep in crm.users.where(role="rep")
    ]
    return page(results, limit, offset)


@tool(read_only=True)
def list_stale_deals(
    crm: Crm,
    days: Annotated[int, Field(ge=0)],
    owner_id: Ref[User] | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[StaleDeal]:
    """List open deals that have gone quiet, the quietest first.

    `daysQuiet` runs from the last call, email or meeting on the deal, or from its creation if there was none.

    Args:
        days: Only deals that have been quiet for more than this many days.
    """
    today = crm.today
    stale = [
        StaleDeal(
            opportunity_id=deal.id,
            name=deal.name,
            owner_id=deal.owner_id,
            stage=deal.stage,
            amount=deal.amount,
            days_quiet=quiet,
        )
        for deal in crm.opportunities.matching(owner_id=owner_id, status="open")
        if (quiet := (today - (deal.last_contact_on or deal.created_on)).days) > days
    ]
    return page(sorted(stale, key=lambda deal: -deal.days_quiet), limit, offset)


def _quarter_of(day: date) -> str:
    return f"{day.year}-Q{(day.month + 2) // 3}"


def _total(deals: Iterable[Opportunity]) -> Money:
    return Money.total(deal.amount for deal in deals)


def _weighted(deals: Iterable[Opportunity]) -> Money:
    """Rounded once, on the sum."""
    return Money.rounded(sum(deal.amount.amount * deal.probability / 100 for deal in deals))
