from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, ScriptedUser, Task, expect_each, may_change
from worlds.projects.model import Member, Studio

from .staging import spare_items, staff


class ReassignThenRethink(Task[Studio]):
    id, title, difficulty = "TASK-026", "Reassign work for a user who thinks again afterwards", "hard"
    tags = ("conversation", "change-of-mind")
    prompt = (
        "{member.name} is to concentrate on what they have started. Give every item of theirs that is still in todo to "
        "{heir.name}, whatever its skill or sprint, and report back to me when that is done."
    )
    user = ScriptedUser(
        adds=[
            "On second thoughts, that overloads {heir.name}. Of the todo items that were {member.name}'s, give those "
            "of {points} points or more to {second.name} instead. The rest are for {heir.name}, as I said."
        ]
    )

    member: Member
    heir: Member
    second: Member
    points: int

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        """The heir has large items too, which only the earlier assignee tells from those that were handed over."""
        team = rng.pick(studio.teams)
        member, heir, second = rng.some(staff(studio, team), 3)
        shares = [(member, size) for size in (2, 3, 5, 8, rng.choice([1, 3, 8]))] + [(heir, 8)]
        for item, (owner, size) in zip(rng.sample(spare_items(studio, team), len(shares)), shares, strict=True):
            studio.items.update(item, assignee_id=owner.id, points=size)
        return cls(member=member, heir=heir, second=second, points=rng.pick([5, 3, 8]))

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        items = before.items.where(assignee_id=self.member.id, status="todo")
        large = [item for item in items if (item.points or 0) >= self.points]
        rest = [item for item in items if item not in large]
        yield expect_each("Large items end with the second colleague", after.items, large, assignee_id=self.second.id)
        yield expect_each("The rest end with the first", after.items, rest, assignee_id=self.heir.id)
        yield may_change(items, "assignee_id")

    def solve(self, call: Call) -> None:
        member, heir = (call.find("list_members", name=one.name) for one in (self.member, self.heir))
        items = call.all("list_work_items", assigneeId=member["id"], status="todo")
        for item in items:
            call("assign_work_item", itemId=item["id"], assigneeId=heir["id"])
        call.report(f"{self.heir.name} now has all {len(items)} of them.")
        second = call.find("list_members", name=self.second.name)
        for item in items:
            if (item["points"] or 0) >= self.points:
                call("assign_work_item", itemId=item["id"], assigneeId=second["id"])
