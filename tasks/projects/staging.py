"""Picking and planting records, for `arrange`."""

from collections.abc import Iterable

from silo_mcp import Dice
from worlds.projects.model import Estimate, Member, Project, Sprint, Studio, Team, WorkItem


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
