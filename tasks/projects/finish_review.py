from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect, may_change
from worlds.projects.model import Studio, WorkItem

from .checks import unlinked


class FinishReview(Task[Studio]):
    id, title, difficulty = "TASK-006", "Take a finished item through to done", "easy"
    tags = ("change",)
    waivers = {"mutant.stray:remove_dependency": "A done item blocks nothing, so its links may be tidied away."}
    prompt = '"{item.title}" was reviewed and released this morning, but the board is behind. Please get it to done.'

    item: WorkItem

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        running = {sprint.id for sprint in studio.sprints.where(status="active") if sprint.end_date >= studio.today}
        item = rng.pick(item for item in studio.items if item.is_open and item.sprint_id in running)
        return cls(item=studio.items.update(item, status="in_progress"))

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        yield expect("The item is done", after.items[self.item.id], status="done")
        yield may_change(self.item, "status", "resolved_on")
        yield from unlinked(before, after, [self.item])

    def solve(self, call: Call) -> None:
        item = call.find("list_work_items", title=self.item.title)
        for status in ("in_review", "done"):
            call("transition_work_item", itemId=item["id"], status=status)
