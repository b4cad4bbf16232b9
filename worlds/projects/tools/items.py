"""Creating work items and moving them through the workflow."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from silo_mcp import FreeText, InvalidInput, InvalidState, Ref, given, tool

from ..model import ItemStatus, ItemType, Member, Milestone, Priority, Project, Skill, Studio, WorkItem
from ..rules import active_member, change, filled, open_blockers, open_item, unclosed_project

POINT_SCALE = (1, 2, 3, 5, 8, 13)
NEXT_STATES: dict[ItemStatus, tuple[ItemStatus, ...]] = {
    "todo": ("in_progress",),
    "in_progress": ("in_review", "todo"),
    "in_review": ("done", "in_progress"),
}


@tool
def create_work_item(
    studio: Studio,
    project_id: Ref[Project],
    title: str,
    type: ItemType,
    description: FreeText = "",
    priority: Priority = "medium",
    points: int | None = None,
    skill: Skill | None = None,
    assignee_id: Ref[Member] | None = None,
) -> WorkItem:
    """Add a work item to a project's backlog.

    Args:
        title: One line that says what it is.
        type: A story is new behaviour, a bug is a defect, and a task is other work.
        description: The details.
        priority: How urgent it is.
        points: Its estimate: 1, 2, 3, 5, 8 or 13.
        skill: The skill that it needs.
    """
    return studio.items.add(
        project_id=unclosed_project(studio, project_id).id,
        title=filled(title, "title"),
        type=type,
        description=description,
        priority=priority,
        points=_on_scale(points),
        skill=skill,
        assignee_id=assignee_id and active_member(studio, assignee_id).id,
        created_on=studio.today,
    )


@tool
def update_work_item(
    studio: Studio,
    item_id: Ref[WorkItem],
    title: Annotated[str, Field(min_length=1)] | None = None,
    description: FreeText | None = None,
    type: ItemType | None = None,
    priority: Priority | None = None,
    points: int | None = None,
    skill: Skill | None = None,
    due_date: date | None = None,
    milestone_id: Ref[Milestone] | None = None,
) -> WorkItem:
    """Change an open item's details. Only the fields that you pass change.

    Args:
        title: The new title.
        description: Replaces the description. An empty string clears it.
        type: The new type.
        priority: The new priority.
        points: The new estimate: 1, 2, 3, 5, 8 or 13.
        skill: The skill that it needs.
        due_date: The new due date.
        milestone_id: An open milestone of the item's project.
    """
    item, milestone = open_item(studio, item_id), studio.milestones.get(milestone_id)
    if milestone and (milestone.project_id != item.project_id or milestone.status != "open"):
        raise InvalidState(f"{milestone.id} is not an open milestone of {item.project_id}.")
    fields = given(
        title=None if title is None else filled(title, "title"),
        description=description,
        type=type,
        priority=priority,
        points=_on_scale(points),
        skill=skill,
        due_date=due_date,
        milestone_id=milestone_id,
    )
    return change(studio, studio.items, item, **fields)


@tool
def assign_work_item(studio: Studio, item_id: Ref[WorkItem], assignee_id: Ref[Member]) -> WorkItem:
    """Give an open item to an active member. Their skills, team and workload are not checked."""
    return change(studio, studio.items, open_item(studio, item_id), assignee_id=active_member(studio, assignee_id).id)


@tool
def unassign_work_item(studio: Studio, item_id: Ref[WorkItem]) -> WorkItem:
    """Leave an open item with no assignee."""
    return change(studio, studio.items, open_item(studio, item_id), assignee_id=None)


@tool
def transition_work_item(
    studio: Studio, item_id: Ref[WorkItem], status: Literal["todo", "in_progress", "in_review", "done"]
) -> WorkItem:
    """Move an open item one step forward or back along todo, in_progress, in_review, done.

    Starting needs an assignee and an active project. An item with an open blocker can be neither started nor done.

    Args:
        status: The state to move to.
    """
    item = open_item(studio, item_id)
    if status not in NEXT_STATES[item.status]:
        raise InvalidState(f"{item.id} is {item.status}, so it can move to {' or '.join(NEXT_STATES[item.status])}.")
    starting = item.status == "todo"
    if (starting or status == "done") and (blockers := open_blockers(studio, item.id)):
        raise InvalidState(f"{item.id} is blocked by {', '.join(blockers)}, which must be done or cancelled first.")
    if starting and not item.assignee_id:
        raise InvalidState(f"Assign {item.id} to someone before starting it.")
    if starting and studio.projects[item.project_id].status != "active":
        raise InvalidState(f"{item.project_id} is on hold, so its work cannot be started.")
    return change(studio, studio.items, item, status=status, resolved_on=studio.today if status == "done" else None)


@tool
def cancel_work_item(studio: Studio, item_id: Ref[WorkItem], duplicate_of_id: Ref[WorkItem] | None = None) -> WorkItem:
    """Close an open item without delivering it. It stops blocking others, but its dependency links remain.

    Args:
        duplicate_of_id: If it is a duplicate, the item that is kept. Nothing is copied to that item.
    """
    item, kept = open_item(studio, item_id), studio.items.get(duplicate_of_id)
    if kept and (kept.id == item.id or kept.status == "cancelled"):
        raise InvalidInput("The item that is kept must be another item, and not a cancelled one.")
    return change(
        studio, studio.items, item, status="cancelled", resolved_on=studio.today, duplicate_of_id=duplicate_of_id
    )


@tool
def reopen_work_item(studio: Studio, item_id: Ref[WorkItem]) -> WorkItem:
    """Return a done or cancelled item to todo. If its sprint is closed it goes to the backlog; that record stands."""
    item = studio.items[item_id]
    if item.is_open:
        raise InvalidState(f"{item.id} is already open.")
    unclosed_project(studio, item.project_id)
    sprint = studio.sprints.get(item.sprint_id)
    sprint_id = sprint.id if sprint and sprint.status != "closed" else None
    return change(
        studio, studio.items, item, status="todo", resolved_on=None, duplicate_of_id=None, sprint_id=sprint_id
    )


@tool
def transfer_work_item(studio: Studio, item_id: Ref[WorkItem], project_id: Ref[Project]) -> WorkItem:
    """Move an open item to another project. It leaves its milestone, and its sprint too if the team differs.

    Time that was already logged stays charged to the old project.
    """
    item, project = open_item(studio, item_id), unclosed_project(studio, project_id)
    if project.id == item.project_id:
        raise InvalidState(f"{item.id} is already in {project.name}.")
    sprint_id = item.sprint_id if studio.projects[item.project_id].team_id == project.team_id else None
    return change(studio, studio.items, item, project_id=project.id, milestone_id=None, sprint_id=sprint_id)


@tool
def add_label(studio: Studio, item_id: Ref[WorkItem], label: str) -> WorkItem:
    """Add a label to an item.

    Args:
        label: For example "needs-split". Labels are stored in lower case.
    """
    item = studio.items[item_id]
    return change(studio, studio.items, item, labels=sorted({*item.labels, filled(label, "label").lower()}))


@tool
def remove_label(studio: Studio, item_id: Ref[WorkItem], label: str) -> WorkItem:
    """Take a label off an item.

    Args:
        label: One of the item's labels.
    """
    item, label = studio.items[item_id], label.strip().lower()
    if label not in item.labels:
        raise InvalidState(f"{item.id} does not have that label. It has: {', '.join(item.labels) or 'none'}.")
    return change(studio, studio.items, item, labels=[other for other in item.labels if other != label])


def _on_scale(points: int | None) -> int | None:
    if points is not None and points not in POINT_SCALE:
        raise InvalidInput(f"Points must be one of {', '.join(map(str, POINT_SCALE))}.")
    return points
