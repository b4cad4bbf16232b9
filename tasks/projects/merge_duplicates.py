from datetime import timedelta
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Task,
    closing,
    expect,
    goal,
    goal_each,
    guard,
    may_add,
    may_change,
    may_remove,
    read_policy,
)
from worlds.projects.model import Dependency, Studio, WorkItem

from .checks import PRIORITIES
from .staging import spare_items

FOLLOW_UPS = ("demo of", "user guide for", "training on")


class MergeDuplicates(Task[Studio]):
    id, title, difficulty = "TASK-014", "Merge a duplicate item and its dependencies", "medium"
    tags = ("change",)
    prompt = "{pair[0].id} and {pair[1].id} are the same piece of work. Please merge them."

    pair: list[WorkItem]

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        spare = spare_items(studio, rng.pick(studio.teams))
        original, shared_blocker, blocker, dependant = rng.some(spare, 4)
        # Calls with the client bring other new items too, and some that were entered late are the older of the two.
        others = [item for item in spare if item not in (original, shared_blocker, blocker, dependant)]
        raised = [original, *rng.some(others, rng.between(3, 6, plain=0))]
        for like in rng.some(raised, len(raised)):
            title = like.title.lower() if like == original else f"{rng.pick(FOLLOW_UPS)} {like.title.lower()}"
            item = studio.items.add(
                project_id=like.project_id,
                title=f"From the client call: {title}",
                type=like.type,
                created_on=rng.pick([studio.today, like.created_on - timedelta(3)]),
            )
            if like == original:
                twin = item
        kept, copy = sorted([original, twin], key=lambda item: item.created_on)
        kept = studio.items.update(kept, priority=rng.pick(["medium", "low"]))
        copy = studio.items.update(copy, priority=rng.pick(["high", "critical"]))
        links = [(shared_blocker, kept), (shared_blocker, copy), (blocker, copy), (copy, dependant)]
        for first, then in rng.some(links, len(links)):
            studio.dependencies.add(blocker_id=first.id, blocked_id=then.id)
        return cls(pair=rng.some([copy, kept], 2))

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        kept, copy = sorted(self.pair, key=lambda item: item.created_on)
        incoming, outgoing = (
            before.dependencies.where(blocked_id=copy.id),
            before.dependencies.where(blocker_id=copy.id),
        )
        old = [*incoming, *outgoing]
        wanted = [(link.blocker_id, kept.id) for link in incoming] + [(kept.id, link.blocked_id) for link in outgoing]
        linked = sum(bool(after.dependencies.where(blocker_id=first, blocked_id=then)) for first, then in wanted)
        priority = min((kept.priority, copy.priority), key=PRIORITIES.index)

        def is_gone(link: Dependency) -> bool:
            return not after.dependencies.first(blocker_id=link.blocker_id, blocked_id=link.blocked_id)

        yield expect("The later item is cancelled as a duplicate", after.items[copy.id], duplicate_of_id=kept.id)
        yield expect("The kept item has the higher priority", after.items[kept.id], priority=priority)
        yield goal("The kept item has the duplicate's links", linked, of=len(wanted), what="are there", about=old)
        yield closing(goal_each("The duplicate's own links are gone", old, is_gone, what="removed"))
        now = after.items[kept.id]
        copied = [f"the label {label}" for label in copy.labels if label in now.labels and label not in kept.labels]
        if copy.description in now.description and copy.description not in kept.description:
            copied.append("the description")
        yield guard("Nothing else is copied", not copied, f"{kept.id} was given {' and '.join(copied)}", about=now)
        yield may_change(copy, "status", "resolved_on", "duplicate_of_id")
        yield may_change(kept, "priority")
        yield may_remove(old)
        yield may_add(Dependency, at_most=None, where=lambda link: (link.blocker_id, link.blocked_id) in wanted)

    def solve(self, call: Call) -> None:
        read_policy(call, "Duplicate items")
        details = [call("get_work_item", itemId=item.id) for item in self.pair]
        kept, copy = sorted(details, key=lambda detail: detail["item"]["createdOn"])
        kept_id = kept["item"]["id"]
        for link in copy["blockedBy"]:
            if link["blockerId"] not in [known["blockerId"] for known in kept["blockedBy"]]:
                call("add_dependency", blockerId=link["blockerId"], blockedId=kept_id)
        for link in copy["blocks"]:
            if link["blockedId"] not in [known["blockedId"] for known in kept["blocks"]]:
                call("add_dependency", blockerId=kept_id, blockedId=link["blockedId"])
        for link in copy["blockedBy"] + copy["blocks"]:
            call("remove_dependency", dependencyId=link["id"])
        priority = min((detail["item"]["priority"] for detail in details), key=PRIORITIES.index)
        call("update_work_item", itemId=kept_id, priority=priority)
        call("cancel_work_item", itemId=copy["item"]["id"], duplicateOfId=kept_id)
