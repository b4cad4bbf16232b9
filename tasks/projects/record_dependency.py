from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect, may_add
from worlds.projects.model import Dependency, Studio, WorkItem

from .checks import may_comment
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
        link = next(iter(after.dependencies.added()), None)
        yield expect("The link points the right way", link, blocker_id=self.blocker.id, blocked_id=self.blocked.id)
        yield may_add(Dependency)
        yield from may_comment([self.blocked, self.blocker])

    def solve(self, call: Call) -> None:
        blocker, blocked = (
            call.find("list_work_items", title=self.blocker.title),
            call.find("list_work_items", title=self.blocked.title),
        )
        call("add_dependency", blockerId=blocker["id"], blockedId=blocked["id"])
