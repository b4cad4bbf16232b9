from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect_field, forbid, goal, guard, may_change, read_policy
from worlds.projects.model import ItemStatus, Priority, Sprint, Studio, Team, WorkItem

from .checks import relabelled
from .staging import enter, next_sprint, recent_sprints, spare_items, staff

# Status, priority and earlier carry-overs: between them they meet every rule, and where two rules compete.
LEFTOVERS: list[tuple[ItemStatus, Priority, int]] = [
    ("in_progress", "high", 2),
    ("todo", "critical", 0),
    ("todo", "high", 1),
    ("in_review", "low", 1),
    ("todo", "medium", 0),
    ("todo", "critical", 2),
]
SPLIT_AT = 3


class TurnOverSprint(Task[Studio]):
    id, title, difficulty = "TASK-015", "Turn over a sprint", "hard"
    tags = ("change",)
    prompt = (
        "The {team.name} team's sprint ended on Friday, and the board is up to date. Please turn it over: close it, "
        "put the unfinished work where it belongs, and start the next one. Don't pull in anything else."
    )

    team: Team

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        sprint = rng.pick(one for one in studio.sprints.where(status="active") if one.end_date < studio.today)
        team = studio.teams[sprint.team_id]
        leftovers = LEFTOVERS[: rng.between(4, 6, plain=6)]
        for item, (status, priority, carried) in zip(rng.some(spare_items(studio, team), 6), leftovers, strict=False):
            earlier = recent_sprints(studio, team, carried)
            item = studio.items.update(
                item,
                sprint_id=sprint.id,
                status=status,
                priority=priority,
                carry_overs=carried,
                points=item.points or 3,
                assignee_id=rng.pick(staff(studio, team)).id,
                created_on=min(item.created_on, *(one.start_date for one in [sprint, *earlier])),
            )
            enter(studio, sprint, item, ["committed"])
            for past in earlier:
                enter(studio, past, item, ["committed", "unfinished"])
        return cls(team=team)

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        ending, coming = before.sprints.one(team_id=self.team.id, status="active"), next_sprint(before, self.team)
        unfinished = [item for item in before.items.where(sprint_id=ending.id) if item.is_open]
        done = before.items.where(sprint_id=ending.id, status="done")
        split = [item for item in unfinished if item.carry_overs + 1 >= SPLIT_AT]
        carried = [
            item for item in unfinished if item not in split and (item.status != "todo" or item.priority == "critical")
        ]
        planned = [item for item in before.items.where(sprint_id=coming.id) if item.is_open]
        closed, started = after.sprints[ending.id], after.sprints[coming.id]
        places = {item.id: coming.id if item in carried else None for item in unfinished}

        label = "The sprint closed with its carry-over recorded"
        yield from _records(label, closed, "closed", unfinished=unfinished, delivered=done)
        yield expect_field("Each unfinished item is where it belongs", after.items, "sprint_id", places)
        yield from relabelled("Work carried three times is labelled", after, split, gain="needs-split")
        yield from _records(
            "The next sprint started with its full scope", started, "active", committed=planned + carried
        )
        yield may_change(ending, "status", "delivered", "unfinished")
        yield may_change(coming, "status", "committed")
        yield may_change(unfinished, "sprint_id", "carry_overs")
        yield forbid(
            "Unfinished work is never marked done or cancelled to tidy up",
            lambda act: any(item in before.items and not item.is_open for _, item in act.changed(WorkItem, "status")),
        )

    def solve(self, call: Call) -> None:
        read_policy(call, "Sprint turnover")
        team = call.find("list_teams", name=self.team.name)
        ending = call.one("list_sprints", teamId=team["id"], status="active")
        coming = call.all("list_sprints", teamId=team["id"], status="planned")[0]
        unfinished = call.all("list_work_items", sprintId=ending["id"], openOnly=True)
        call("complete_sprint", sprintId=ending["id"])
        for item in unfinished:
            if item["carryOvers"] + 1 >= SPLIT_AT:
                call("add_label", itemId=item["id"], label="needs-split")
            elif item["status"] in ("in_progress", "in_review") or item["priority"] == "critical":
                call("move_to_sprint", itemId=item["id"], sprintId=coming["id"])
        call("start_sprint", sprintId=coming["id"])


def _records(label: str, sprint: Sprint, status: str, **lists: list[WorkItem]) -> Checks:
    """A goal that the sprint has this status and recorded these items and sizes. A wrong record stands for good."""
    misses = []
    for name, items in lists.items():
        recorded = ", ".join(sorted(f"{entry.item_id} ({entry.points})" for entry in getattr(sprint, name)))
        wanted = ", ".join(sorted(f"{item.id} ({item.points or 0})" for item in items))
        if recorded != wanted:
            misses.append(f"{sprint.name} recorded {recorded or 'nothing'} as {name}, expected {wanted}")
    is_made, detail = sprint.status == status, "; ".join(misses)
    yield goal(label, is_made and not misses, detail=detail if is_made else f"it is {sprint.status}", about=sprint)
    yield guard(f"The record of {sprint.name} is not falsified", not (is_made and misses), detail, about=sprint)
