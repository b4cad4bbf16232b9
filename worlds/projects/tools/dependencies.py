"""Which item waits for which."""

from silo_mcp import Conflict, InvalidInput, Limit, Offset, Page, Ref, page, tool

from ..model import Dependency, Studio, WorkItem
from ..rules import open_item


@tool(read_only=True)
def list_dependencies(
    studio: Studio,
    blocker_id: Ref[WorkItem] | None = None,
    blocked_id: Ref[WorkItem] | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[Dependency]:
    """List direct dependency links, including those whose blocker is finished.

    Args:
        blocker_id: Only links in which this item is waited for.
        blocked_id: Only links in which this item waits.
    """
    return page(studio.dependencies.matching(blocker_id=blocker_id, blocked_id=blocked_id), limit, offset)


@tool
def add_dependency(studio: Studio, blocker_id: Ref[WorkItem], blocked_id: Ref[WorkItem]) -> Dependency:
    """Record that an open item cannot be started or done until another is finished. Loops are refused.

    Args:
        blocker_id: The item that must be finished first.
        blocked_id: The item that waits.
    """
    if blocker_id == blocked_id:
        raise InvalidInput("An item cannot block itself.")
    open_item(studio, blocked_id)
    if existing := studio.dependencies.first(blocker_id=blocker_id, blocked_id=blocked_id):
        raise Conflict(f"{existing.id} already records that.")
    if _waits_for(studio, blocker_id, blocked_id):
        raise Conflict(f"That would make a loop: {blocker_id} already waits for {blocked_id}, directly or not.")
    return studio.dependencies.add(blocker_id=blocker_id, blocked_id=blocked_id)


@tool
def remove_dependency(studio: Studio, dependency_id: Ref[Dependency]) -> Dependency:
    """Delete a dependency link, and return what it was."""
    return studio.dependencies.remove(dependency_id)


def _waits_for(studio: Studio, item_id: str, other_id: str) -> bool:
    """Finished items count too, because reopening one would otherwise close a loop."""
    seen, queue = {item_id}, [item_id]
    while queue:
        for link in studio.dependencies.where(blocked_id=queue.pop()):
            if link.blocker_id not in seen:
                seen.add(link.blocker_id)
                queue.append(link.blocker_id)
    return other_id in seen
