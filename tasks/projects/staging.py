"""Picking and planting records, for `arrange`."""

from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from silo_mcp import Dice
from worlds.projects.model import (
    Estimate,
    LeaveKind,
    LeaveStatus,
    Member,
    Project,
    Sprint,
    Studio,
    Team,
    TimeLog,
    WorkItem,
)


def client_projects(studio: Studio) -> list[Project]:
    return [project for project in studio.projects.where(status="active") if project.hourly_rate]


def staff(studio: Studio, team: Team) -> list[Member]:
    """The team's active members other than its lead."""
    return [member for member in studio.members.where(team_id=team.id, active=True) if member.id != team.lead_id]


def spare_items(studio: Studio, team: Team) -> list[WorkItem]:
    """Backlog items of the team's client projects that no dependency or split entangles."""
    projects = {project.id for project in client_projects(studio) if project.team_id == team.id}
    linked = {end for link in studio.dependencies for end in (link.blocker_id, link.blocked_id)}
    return [
        item
        for item in studio.items.where(sprint_id=None, status="todo")
        if item.project_id in projects and item.id not in linked and "needs-split" not in item.labels
    ]


def next_sprint(studio: Studio, team: Team) -> Sprint:
    return min(studio.sprints.where(team_id=team.id, status="planned"), key=lambda sprint: sprint.start_date)


def recent_sprints(studio: Studio, team: Team, count: int = 3) -> list[Sprint]:
    """The team's last closed sprints, latest first."""
    closed = studio.sprints.where(team_id=team.id, status="closed")
    return sorted(closed, key=lambda sprint: sprint.end_date, reverse=True)[:count]


class Booking(NamedTuple):
    member: Member
    start: date
    end: date
    status: LeaveStatus
    kind: LeaveKind = "vacation"


def book_leave(studio: Studio, rng: Dice, team: Team, bookings: list[Booking]) -> None:
    """Enter a team's leave among other teams' autumn holidays."""
    others = [member for member in studio.members.where(active=True) if member.team_id != team.id]
    everything = list(bookings)
    for week, member in enumerate(rng.some(others, rng.between(3, 9, plain=0))):
        start = date(2026, 9, 14) + timedelta(weeks=week, days=rng.randint(0, 2))
        everything.append(Booking(member, start, start + timedelta(2), rng.choice(["requested", "approved"])))
    for member, start, end, status, kind in rng.some(everything, len(everything)):
        studio.leave.add(member_id=member.id, kind=kind, start_date=start, end_date=end, status=status)


Entry = tuple[TimeLog, date, Decimal | int]
"""More time by the same person on the same item as an earlier entry: its day and its hours."""


def log_time(studio: Studio, rng: Dice, entries: list[Entry], usual: list[TimeLog]) -> None:
    """Submit `entries` among a few more hours on the days of some `usual` ones."""
    extra = rng.some(usual, min(rng.between(3, 8, plain=0), len(usual)))
    everything = entries + [(log, log.day, rng.randint(1, 2)) for log in extra]
    for like, day, hours in rng.some(everything, len(everything)):
        studio.time_logs.add(
            member_id=like.member_id, item_id=like.item_id, project_id=like.project_id, day=day, hours=hours
        )


def enter(studio: Studio, sprint: Sprint, item: WorkItem, lists: Iterable[str]) -> None:
    """Write an item into some of a sprint's lists: committed, delivered or unfinished."""
    sprint, entry = studio.sprints[sprint.id], Estimate(item_id=item.id, points=item.points or 0)
    studio.sprints.update(sprint, **{name: [*getattr(sprint, name), entry] for name in lists})


def add_past_work(studio: Studio, rng: Dice, sprint: Sprint, *lists: str) -> None:
    """Change a closed sprint's figures by one more item in its `lists`. An unfinished one is now in the backlog."""
    first_part = studio.items[rng.pick(sprint.delivered).item_id]
    outcome = (
        {"status": "done", "sprint_id": sprint.id, "resolved_on": sprint.end_date}
        if "delivered" in lists
        else {"carry_overs": 1, "priority": "low"}
    )
    item = studio.items.add(
        project_id=first_part.project_id,
        title=f"{first_part.title} (follow-up)",
        type=first_part.type,
        skill=first_part.skill,
        points=rng.pick([5, 2, 3, 8, 13]),
        assignee_id=first_part.assignee_id,
        created_on=sprint.start_date,
        **outcome,
    )
    enter(studio, sprint, item, lists)
