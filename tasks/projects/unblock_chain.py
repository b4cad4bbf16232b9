from collections.abc import Iterator
from typing import Self

from silo_mcp import (
    Act,
    Answer,
    Call,
    Checks,
    Dice,
    Task,
    concerns,
    expect_each,
    expect_field,
    forbid,
    may_change,
    read_policy,
)
from worlds.projects.model import Studio, WorkItem

from .checks import PRIORITIES, waits_for
from .staging import spare_items, staff


def lowers_a_priority(act: Act[Studio]) -> Iterator[str]:
    for _, item in act.changed(WorkItem, "priority"):
        first = act.start.items.get(item.id) or item
        if PRIORITIES.index(item.priority) > PRIORITIES.index(first.priority):
            yield f"{item.id} went from {first.priority} to {item.priority}"


class UnblockChain(Task[Studio]):
    id, title, difficulty = "TASK-018", "Escalate a chain of blockers", "hard"
    tags = ("change",)
    prompt = 'The client keeps asking about "{item.title}", and it is stuck behind other work. Please escalate it.'

    item: WorkItem

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        """A diamond that reaches into another team, with a cancelled link that leads to work outside the chain."""
        home, other = rng.some(studio.teams, 2)
        stuck, left, right, junction, dropped, beyond, owned, downstream = rng.some(spare_items(studio, home), 8)
        unowned, orphaned = rng.some(spare_items(studio, other), 2)
        colleague = rng.pick(staff(studio, home))
        for item in (left, right, junction, beyond, downstream, unowned, orphaned):
            studio.items.update(item, priority=rng.pick(["medium", "low"]), assignee_id=None)
        studio.items.update(orphaned, assignee_id=studio.members.one(team_id=other.id, active=False).id)
        studio.items.update(owned, priority="critical", assignee_id=colleague.id)
        studio.items.update(dropped, status="cancelled", resolved_on=studio.today)
        blockers = [
            (stuck, [left, right]),
            (left, [junction, dropped]),
            (right, [junction, owned]),
            (junction, [unowned, orphaned]),
            (dropped, [beyond]),
            (unowned, [dropped]),
            (downstream, [stuck]),
        ]
        for item, waited_for in rng.some(blockers, len(blockers)):
            for blocker in waited_for:
                studio.dependencies.add(blocker_id=blocker.id, blocked_id=item.id)
        return cls(item=studio.items.update(stuck, priority=rng.pick(["high", "critical"]), assignee_id=colleague.id))

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        chain = waits_for(before, self.item)
        for item in chain:
            chain += [blocker for blocker in waits_for(before, item) if blocker not in chain]
        raised = [item for item in chain if PRIORITIES.index(item.priority) > PRIORITIES.index(self.item.priority)]
        ownerless = [
            item
            for item in chain
            if not waits_for(before, item) and not (item.assignee_id and before.members[item.assignee_id].active)
        ]
        leads = {item.id: before.teams[before.projects[item.project_id].team_id].lead_id for item in ownerless}
        yield expect_each("The chain is as urgent as the item", after.items, raised, priority=self.item.priority)
        yield expect_field("Workable blockers with no owner go to their team's lead", after.items, "assignee_id", leads)
        yield may_change(raised, "priority")
        yield may_change(ownerless, "assignee_id")
        yield concerns(chain)
        yield concerns(
            before.items[link.blocker_id] for item in chain for link in before.dependencies.where(blocked_id=item.id)
        )
        yield forbid("No priority is lowered", lowers_a_priority)

    def solve(self, call: Call) -> None:
        read_policy(call, "Escalating blocked work")
        stuck = call.find("list_work_items", title=self.item.title)
        active = [member["id"] for member in call.all("list_members", active=True)]
        chain = list(stuck["openBlockerIds"])
        for item_id in chain:
            detail = call("get_work_item", itemId=item_id)
            item = detail["item"]
            chain += [blocker for blocker in detail["openBlockerIds"] if blocker not in chain]
            if PRIORITIES.index(item["priority"]) > PRIORITIES.index(stuck["priority"]):
                call("update_work_item", itemId=item_id, priority=stuck["priority"])
            if not detail["openBlockerIds"] and item["assigneeId"] not in active:
                team = call("get_team", teamId=call("get_project", projectId=item["projectId"])["teamId"])["team"]
                call("assign_work_item", itemId=item_id, assigneeId=team["leadId"])
