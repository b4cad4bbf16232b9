"""A sprint's life: planned, filled, started and completed."""

from collections.abc import Iterable
from datetime import date

from silo_mcp import Conflict, FreeText, InvalidState, Limit, Model, Offset, Page, Ref, page, tool

from ..model import Estimate, Sprint, SprintStatus, Studio, Team, WorkItem
from ..rules import change, filled, open_item, require_manager, require_span

LONGEST_SPRINT = 28


class SprintRow(Model):
    id: str
    team_id: str
    name: str
    start_date: date
    end_date: date
    status: SprintStatus
    goal: str


@tool(read_only=True)
def list_sprints(
    studio: Studio,
    team_id: Ref[Team] | None = None,
    status: SprintStatus | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[SprintRow]:
    """List sprints, earliest first. For the work in one, use list_work_items.

    Args:
        status: Only sprints in this state.
    """
    sprints = sorted(studio.sprints.matching(team_id=team_id, status=status), key=lambda sprint: sprint.start_date)
    found = page(sprints, limit, offset)
    rows = [SprintRow(**{field: getattr(one, field) for field in SprintRow.model_fields}) for one in found.results]
    return Page(total=found.total, count=found.count, offset=found.offset, results=rows)


@tool(read_only=True)
def get_sprint(studio: Studio, sprint_id: Ref[Sprint]) -> Sprint:
    """Get a sprint with its record: the items `committed` at its start, and `delivered` or `unfinished` at its close.

    An item that is delivered or unfinished but not committed was added after the sprint started.
    """
    return studio.sprints[sprint_id]


@tool
def create_sprint(
    studio: Studio, team_id: Ref[Team], name: str, start_date: date, end_date: date, goal: FreeText = ""
) -> Sprint:
    """Plan a sprint of up to four weeks that overlaps none of the team's others.

    Args:
        name: For example "Atlas 21".
        start_date: Its first day.
        end_date: Its last day.
        goal: What it should achieve.
    """
    require_manager(studio, "plan a sprint", team_id)
    require_span(start_date, end_date, LONGEST_SPRINT)
    if start_date < studio.today:
        raise InvalidState(f"A sprint cannot be planned in the past; today is {studio.today}.")
    for other in studio.sprints.where(team_id=team_id):
        if other.start_date <= end_date and start_date <= other.end_date:
            raise Conflict(f"That overlaps {other.name} ({other.start_date} to {other.end_date}).")
    return studio.sprints.add(
        team_id=team_id, name=filled(name, "name"), start_date=start_date, end_date=end_date, goal=goal
    )


@tool
def set_sprint_goal(studio: Studio, sprint_id: Ref[Sprint], goal: FreeText) -> Sprint:
    """Set the goal of a planned or active sprint.

    Args:
        goal: What it should achieve.
    """
    sprint = _unclosed(studio, sprint_id)
    require_manager(studio, "set a sprint's goal", sprint.team_id)
    return change(studio, studio.sprints, sprint, goal=goal)


@tool
def move_to_sprint(studio: Studio, item_id: Ref[WorkItem], sprint_id: Ref[Sprint]) -> WorkItem:
    """Put an open item into a planned or active sprint of its project's team. Capacity is not checked."""
    item, sprint = open_item(studio, item_id), _unclosed(studio, sprint_id)
    if (team_id := studio.projects[item.project_id].team_id) != sprint.team_id:
        raise InvalidState(f"{item.id} is {team_id}'s work, but {sprint.name} is {sprint.team_id}'s sprint.")
    return change(studio, studio.items, item, sprint_id=sprint.id)


@tool
def move_to_backlog(studio: Studio, item_id: Ref[WorkItem]) -> WorkItem:
    """Take an open item out of its sprint. It keeps its status and assignee."""
    return change(studio, studio.items, open_item(studio, item_id), sprint_id=None)


@tool
def start_sprint(studio: Studio, sprint_id: Ref[Sprint]) -> Sprint:
    """Start a planned sprint, on or after its first day. The open items now in it are recorded as its commitment.

    This cannot be undone.
    """
    sprint = studio.sprints[sprint_id]
    require_manager(studio, "start a sprint", sprint.team_id)
    if sprint.status != "planned":
        raise InvalidState(f"{sprint.name} is {sprint.status}; only a planned sprint can start.")
    if running := studio.sprints.first(team_id=sprint.team_id, status="active"):
        raise InvalidState(f"{running.name} ({running.id}) is still active; complete it first.")
    if sprint.start_date > studio.today:
        raise InvalidState(f"{sprint.name} does not begin until {sprint.start_date}.")
    scope = [item for item in studio.items.where(sprint_id=sprint.id) if item.is_open]
    return change(studio, studio.sprints, sprint, status="active", committed=_estimates(scope))


@tool
def complete_sprint(studio: Studio, sprint_id: Ref[Sprint], carry_to_sprint_id: Ref[Sprint] | None = None) -> Sprint:
    """Close an active sprint for good, recording what was delivered and what was unfinished.

    Every unfinished item leaves the sprint, and its `carryOvers` goes up by one.

    Args:
        carry_to_sprint_id: A planned sprint of the same team that takes all unfinished items. Without it, they all
            go to the backlog.
    """
    sprint, target = studio.sprints[sprint_id], studio.sprints.get(carry_to_sprint_id)
    require_manager(studio, "complete a sprint", sprint.team_id)
    if sprint.status != "active":
        raise InvalidState(f"{sprint.name} is {sprint.status}; only an active sprint can be completed.")
    if target and (target.status != "planned" or target.team_id != sprint.team_id):
        raise InvalidState(f"Work can be carried only into a planned sprint of {sprint.team_id}.")
    items = studio.items.where(sprint_id=sprint.id)
    unfinished = [item for item in items if item.is_open]
    for item in unfinished:
        change(studio, studio.items, item, sprint_id=carry_to_sprint_id, carry_overs=item.carry_overs + 1)
    delivered = _estimates(item for item in items if item.status == "done")
    return change(
        studio, studio.sprints, sprint, status="closed", delivered=delivered, unfinished=_estimates(unfinished)
    )


def _estimates(items: Iterable[WorkItem]) -> list[Estimate]:
    return [Estimate(item_id=item.id, points=item.points or 0) for item in items]


def _unclosed(studio: Studio, sprint_id: str) -> Sprint:
    sprint = studio.sprints[sprint_id]
    if sprint.status == "closed":
        raise InvalidState(f"{sprint.name} is closed, and its record cannot change.")
    return sprint
