"""Finding and reading work items."""

from datetime import date

from silo_mcp import Limit, Model, Offset, Page, Ref, page, search, tool

from ..model import (
    Dependency,
    ItemStatus,
    ItemType,
    Member,
    Milestone,
    Priority,
    Project,
    Skill,
    Sprint,
    Studio,
    Team,
    WorkItem,
)
from ..rules import open_blockers


class ItemRow(Model):
    id: str
    project_id: str
    title: str
    type: ItemType
    status: ItemStatus
    priority: Priority
    points: int | None
    skill: Skill | None
    assignee_id: str | None
    sprint_id: str | None
    due_date: date | None
    labels: list[str]
    carry_overs: int
    open_blocker_ids: list[str]


_ROW_FIELDS = [field for field in ItemRow.model_fields if field in WorkItem.model_fields]


class ItemDetail(Model):
    item: WorkItem
    blocked_by: list[Dependency]
    blocks: list[Dependency]
    open_blocker_ids: list[str]
    comment_count: int


@tool(read_only=True)
def list_work_items(
    studio: Studio,
    query: str | None = None,
    project_id: Ref[Project] | None = None,
    team_id: Ref[Team] | None = None,
    sprint_id: Ref[Sprint] | None = None,
    milestone_id: Ref[Milestone] | None = None,
    assignee_id: Ref[Member] | None = None,
    type: ItemType | None = None,
    status: ItemStatus | None = None,
    priority: Priority | None = None,
    label: str | None = None,
    open_only: bool = False,
    backlog_only: bool = False,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[ItemRow]:
    """List work items, oldest first. `openBlockerIds` names the unfinished items that each waits for directly.

    Args:
        query: Words of a title or description.
        team_id: Only items of this team's projects.
        type: Only items of this type.
        status: Only items in this state.
        priority: Only items of this priority.
        label: Only items with this label.
        open_only: Leave out done and cancelled items.
        backlog_only: Only open items that are in no sprint.
    """
    items = studio.items.matching(
        project_id=project_id,
        sprint_id=sprint_id,
        milestone_id=milestone_id,
        assignee_id=assignee_id,
        type=type,
        status=status,
        priority=priority,
    )
    if team_id:
        projects = {project.id for project in studio.projects.where(team_id=team_id)}
        items = [item for item in items if item.project_id in projects]
    if open_only or backlog_only:
        items = [item for item in items if item.is_open and not (backlog_only and item.sprint_id)]
    if label:
        items = [item for item in items if label.strip().lower() in item.labels]
    found = page(search(items, query, "title", "description"), limit, offset)
    rows = [_row(studio, item) for item in found.results]
    return Page(total=found.total, count=found.count, offset=found.offset, results=rows)


@tool(read_only=True)
def get_work_item(studio: Studio, item_id: Ref[WorkItem]) -> ItemDetail:
    """Get a work item in full, with its dependencies in both directions. For its discussion, use list_comments."""
    return ItemDetail(
        item=studio.items[item_id],
        blocked_by=studio.dependencies.where(blocked_id=item_id),
        blocks=studio.dependencies.where(blocker_id=item_id),
        open_blocker_ids=open_blockers(studio, item_id),
        comment_count=len(studio.comments.where(item_id=item_id)),
    )


def _row(studio: Studio, item: WorkItem) -> ItemRow:
    shared = {field: getattr(item, field) for field in _ROW_FIELDS}
    return ItemRow(**shared, open_blocker_ids=open_blockers(studio, item.id))
