"""Capacity, velocity, burndown, workload and budget."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from silo_mcp import InvalidState, Limit, Model, Number, Offset, Page, Ref, page, tool

from ..capacity import Availability, availability, days_between
from ..model import Estimate, Project, Sprint, Studio, Team, TimeStatus


class Capacity(Model):
    sprint_id: str
    focus_percent: int
    scheduled_days: int
    available_days: int
    focus_hours: Number
    members: list[Availability]


class SprintResult(Model):
    sprint_id: str
    name: str
    end_date: date
    committed_points: int
    delivered_points: int


class BurndownDay(Model):
    day: date
    remaining_points: int


class Workload(Model):
    member_id: str
    name: str
    open_items: int
    open_points: int
    started_items: int


class BudgetReport(Model):
    project_id: str
    baseline_hours: int
    budget_hours: int
    approved_hours: Number
    submitted_hours: Number
    remaining_hours: Number


@tool(read_only=True)
def get_sprint_capacity(studio: Studio, sprint_id: Ref[Sprint]) -> Capacity:
    """Work out the time that the team's present members have in a sprint.

    Scheduled days follow each person's working pattern. Available days are those less their office's holidays and
    their approved leave, no day being taken off twice. Focus hours are available days × their hours per day × the
    team's focus percentage. Leave that is only requested is not counted.
    """
    sprint = studio.sprints[sprint_id]
    focus = studio.teams[sprint.team_id].focus_percent
    members = studio.members.where(team_id=sprint.team_id, active=True)
    rows = [availability(studio, member, sprint.start_date, sprint.end_date, focus) for member in members]
    return Capacity(
        sprint_id=sprint.id,
        focus_percent=focus,
        scheduled_days=sum(row.scheduled_days for row in rows),
        available_days=sum(row.available_days for row in rows),
        focus_hours=sum((row.focus_hours for row in rows), Decimal(0)),
        members=rows,
    )


@tool(read_only=True)
def get_velocity_report(
    studio: Studio, team_id: Ref[Team], limit: Limit = 10, offset: Offset = 0
) -> Page[SprintResult]:
    """List the points committed and delivered in a team's closed sprints, latest first.

    Delivered points include items added during the sprint, so the difference is not the carry-over; see get_sprint.
    """
    closed = studio.sprints.where(team_id=team_id, status="closed")
    results = [
        SprintResult(
            sprint_id=sprint.id,
            name=sprint.name,
            end_date=sprint.end_date,
            committed_points=_points(sprint.committed),
            delivered_points=_points(sprint.delivered),
        )
        for sprint in sorted(closed, key=lambda sprint: sprint.end_date, reverse=True)
    ]
    return page(results, limit, offset)


@tool(read_only=True)
def get_burndown(studio: Studio, sprint_id: Ref[Sprint]) -> list[BurndownDay]:
    """Give the committed points still open at the end of each weekday of a sprint so far. Added work is left out."""
    sprint = studio.sprints[sprint_id]
    if sprint.status == "planned":
        raise InvalidState(f"{sprint.name} has not started, so it has no commitment to burn down.")
    resolved = [(studio.items[entry.item_id].resolved_on, entry.points) for entry in sprint.committed]
    return [
        BurndownDay(day=day, remaining_points=sum(points for on, points in resolved if on is None or on > day))
        for day in days_between(sprint.start_date, min(sprint.end_date, studio.today))
        if day.isoweekday() <= 5
    ]


@tool(read_only=True)
def get_workload(studio: Studio, team_id: Ref[Team]) -> list[Workload]:
    """Total the open items assigned to each active member of a team, in every sprint and the backlog."""
    rows = []
    for member in studio.members.where(team_id=team_id, active=True):
        items = [item for item in studio.items.where(assignee_id=member.id) if item.is_open]
        rows.append(
            Workload(
                member_id=member.id,
                name=member.name,
                open_items=len(items),
                open_points=sum(item.points or 0 for item in items),
                started_items=sum(item.status != "todo" for item in items),
            )
        )
    return rows


@tool(read_only=True)
def get_budget_report(studio: Studio, project_id: Ref[Project]) -> BudgetReport:
    """Compare a project's budget with the time charged to it. Approved and submitted hours both use it up."""
    project = studio.projects[project_id]

    def hours(status: TimeStatus) -> Decimal:
        return sum((log.hours for log in studio.time_logs.where(project_id=project_id, status=status)), Decimal(0))

    approved, submitted = hours("approved"), hours("submitted")
    return BudgetReport(
        project_id=project.id,
        baseline_hours=project.baseline_hours,
        budget_hours=project.budget_hours,
        approved_hours=approved,
        submitted_hours=submitted,
        remaining_hours=project.budget_hours - approved - submitted,
    )


def _points(entries: Iterable[Estimate]) -> int:
    return sum(entry.points for entry in entries)
