"""Projects, their budgets and their milestones."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from silo_mcp import (
    Conflict,
    FreeText,
    InvalidInput,
    InvalidState,
    Limit,
    Money,
    Offset,
    Page,
    Ref,
    given,
    page,
    require_status,
    search,
    tool,
)

from ..model import Milestone, MilestoneStatus, Project, ProjectStatus, Studio, Team
from ..rules import change, filled, require_manager, unclosed_project

BudgetHours = Annotated[int, Field(ge=1, le=1_000_000)]
HIGHEST_RATE = Money(10_000)


@tool(read_only=True)
def list_projects(
    studio: Studio,
    query: str | None = None,
    team_id: Ref[Team] | None = None,
    status: ProjectStatus | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Project]:
    """List projects. `baselineHours` is the budget that the client signed; `budgetHours` is the budget now.

    Args:
        query: Words of a project's name or client.
        status: Only projects in this state.
    """
    projects = studio.projects.matching(team_id=team_id, status=status)
    return page(search(projects, query, "name", "client"), limit, offset)


@tool(read_only=True)
def get_project(studio: Studio, project_id: Ref[Project]) -> Project:
    """Get one project. For hours used, see get_budget_report."""
    return studio.projects[project_id]


@tool
def create_project(
    studio: Studio,
    name: str,
    client: str,
    team_id: Ref[Team],
    budget_hours: BudgetHours,
    hourly_rate: Money,
    description: FreeText = "",
) -> Project:
    """Open a project for a team. Its first budget becomes its baseline.

    Args:
        name: A name that no other project has.
        client: Who pays for it.
        budget_hours: The hours in the statement of work.
        hourly_rate: What the client pays for an hour; 0 for internal work.
        description: What it is for.
    """
    require_manager(studio, "open a project")
    if not Money(0) <= hourly_rate <= HIGHEST_RATE:
        raise InvalidInput(f"The hourly rate must be between 0 and {HIGHEST_RATE}.")
    if existing := studio.projects.first(name=name.strip()):
        raise Conflict(f"{existing.id} already has that name.")
    return studio.projects.add(
        name=filled(name, "name"),
        client=filled(client, "client"),
        team_id=team_id,
        baseline_hours=budget_hours,
        budget_hours=budget_hours,
        hourly_rate=hourly_rate,
        description=description,
    )


@tool
def update_project(
    studio: Studio,
    project_id: Ref[Project],
    status: Literal["active", "on_hold"] | None = None,
    description: Annotated[FreeText, Field(min_length=1)] | None = None,
) -> Project:
    """Put a project on hold, resume it, or change its description. Work on a held project cannot be started.

    Args:
        status: The new state. To close a project, use close_project.
        description: Replaces the description.
    """
    require_manager(studio, "change a project")
    project = unclosed_project(studio, project_id)
    return change(studio, studio.projects, project, **given(status=status, description=description))


@tool
def set_project_budget(studio: Studio, project_id: Ref[Project], budget_hours: BudgetHours) -> Project:
    """Set a project's current budget. Its baseline stays as signed.

    Args:
        budget_hours: The new total, not the increase.
    """
    require_manager(studio, "change a budget")
    return change(studio, studio.projects, unclosed_project(studio, project_id), budget_hours=budget_hours)


@tool
def close_project(studio: Studio, project_id: Ref[Project]) -> Project:
    """Close a project that has no open work items, no open milestones and no time awaiting review."""
    require_manager(studio, "close a project")
    project = unclosed_project(studio, project_id)
    if ends := studio.loose_ends(project_id):
        raise InvalidState(
            f"{len(ends)} open items, open milestones or unreviewed time logs must be settled first, "
            f"starting with {', '.join(ends[:15])}."
        )
    return change(studio, studio.projects, project, status="closed")


@tool
def reopen_project(studio: Studio, project_id: Ref[Project]) -> Project:
    """Make a closed project active again."""
    require_manager(studio, "reopen a project")
    project = studio.projects[project_id]
    require_status(project, "closed")
    return change(studio, studio.projects, project, status="active")


@tool(read_only=True)
def list_milestones(
    studio: Studio,
    project_id: Ref[Project] | None = None,
    status: MilestoneStatus | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[Milestone]:
    """List the dates that have been promised to clients.

    Args:
        status: Only milestones in this state.
    """
    return page(studio.milestones.matching(project_id=project_id, status=status), limit, offset)


@tool
def create_milestone(studio: Studio, project_id: Ref[Project], name: str, due_date: date) -> Milestone:
    """Add a milestone to a project.

    Args:
        name: A name that is new within the project.
        due_date: The day promised.
    """
    require_manager(studio, "add a milestone", unclosed_project(studio, project_id).team_id)
    if existing := studio.milestones.first(project_id=project_id, name=name.strip()):
        raise Conflict(f"{existing.id} already has that name.")
    return studio.milestones.add(project_id=project_id, name=filled(name, "name"), due_date=due_date)


@tool
def reschedule_milestone(studio: Studio, milestone_id: Ref[Milestone], due_date: date) -> Milestone:
    """Move an open milestone. The due dates of its work items do not move with it.

    Args:
        due_date: The new day.
    """
    return change(studio, studio.milestones, _managed_milestone(studio, milestone_id), due_date=due_date)


@tool
def close_milestone(
    studio: Studio, milestone_id: Ref[Milestone], outcome: Literal["reached", "cancelled"]
) -> Milestone:
    """Close a milestone for good. Its work items are left as they are.

    Args:
        outcome: It can be `reached` only when none of its items is open.
    """
    milestone = _managed_milestone(studio, milestone_id)
    unfinished = [item.id for item in studio.items.where(milestone_id=milestone_id) if item.is_open]
    if outcome == "reached" and unfinished:
        raise InvalidState(f"{len(unfinished)} of its items are still open, such as {unfinished[0]}.")
    return change(studio, studio.milestones, milestone, status=outcome)


def _managed_milestone(studio: Studio, milestone_id: str) -> Milestone:
    milestone = studio.milestones[milestone_id]
    require_manager(studio, "change a milestone", studio.projects[milestone.project_id].team_id)
    require_status(milestone, "open")
    return milestone
