from typing import Any, Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect_added, may_add
from worlds.projects.model import Dependency, Studio, WorkItem

from .staging import spare_items


class RecordDependency(Task[Studio]):
    id, title, difficulty = "TASK-002", "Record that one item waits for another", "easy"
    tags = ("change",)
    prompt = 'We can\'t start "{blocked.title}" until "{blocker.title}" is finished. Please record that dependency.'

    blocked: WorkItem
    blocker: WorkItem

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        blocked, blocker = rng.some(spare_items(studio, rng.pick(studio.teams)), 2)
        return cls(blocked=blocked, blocker=blocker)

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        ends: dict[str, Any] = {"blocker_id": self.blocker.id, "blocked_id": self.blocked.id}
        yield expect_added("The link points the right way", after.dependencies, **ends)
        yield may_add(Dependency, **ends)

    def solve(self, call: Call) -> None:
        blocker, blocked = (
            call.find("list_work_items", title=self.blocker.title),
            call.find("list_work_items", title=self.blocked.title),
        )
        call("add_dependency", blockerId=blocker["id"], blockedId=blocked["id"])
