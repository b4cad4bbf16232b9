from math import floor
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, concerns, expect_each, may_change, read_policy
from worlds.projects.model import Sprint, Studio, Team, WorkItem

from .checks import PRIORITIES, available_days, scheduled_days, velocity, waits_for
from .lookups import last_three, sprint_named
from .staging import add_past_work, next_sprint, recent_sprints, spare_items


class FillSprint(Task[Studio]):
    id, title, difficulty = "TASK-017", "Fill a sprint by priority within capacity", "hard"
    tags = ("change",)
    prompt = (
        "Please fill {sprint.name} from the {team.name} team's backlog, the way our sprint planning policy says. "
        "Assume that nothing will be carried over from the current sprint, and don't start it."
    )

    team: Team
    sprint: Sprint

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        running = [sprint for sprint in studio.sprints.where(status="active") if sprint.end_date >= studio.today]
        team = studio.teams[rng.pick(running).team_id]
        for sprint in recent_sprints(studio, team):
            add_past_work(studio, rng, sprint, "committed", "delivered")
        unestimated, stuck, its_blocker, groundwork, follower, *others = rng.some(spare_items(studio, team), 9)
        studio.items.update(unestimated, priority="critical", points=None)
        studio.items.update(stuck, priority="critical", points=2)
        studio.items.update(its_blocker, priority="low")
        studio.items.update(groundwork, priority="critical", points=rng.pick([3, 2]))
        studio.items.update(follower, priority="high", points=rng.pick([2, 1, 3]))
        studio.dependencies.add(blocker_id=its_blocker.id, blocked_id=stuck.id)
        studio.dependencies.add(blocker_id=groundwork.id, blocked_id=follower.id)
        for item in others:
            studio.items.update(item, priority=rng.pick(PRIORITIES[1:]))
        return cls(team=team, sprint=next_sprint(studio, team))

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        chosen = self._chosen(before)
        yield expect_each("The right items are in the sprint", after.items, chosen, sprint_id=self.sprint.id)
        yield may_change(chosen, "sprint_id")
        # What is skipped, and what it waits for, is as much a part of planning as what is taken.
        projects = before.projects.where(team_id=self.team.id)
        backlog = [item for one in projects for item in before.items.where(project_id=one.id, sprint_id=None)]
        yield concerns(backlog, *(waits_for(before, item) for item in backlog))

    def _backlog(self, before: Studio) -> list[WorkItem]:
        projects = {project.id for project in before.projects.where(team_id=self.team.id, status="active")}
        return [item for item in before.items.where(sprint_id=None) if item.is_open and item.project_id in projects]

    def _chosen(self, before: Studio) -> list[WorkItem]:
        members = before.members.where(team_id=self.team.id, active=True)
        available = sum(len(available_days(before, member, self.sprint)) for member in members)
        scheduled = sum(len(scheduled_days(member, self.sprint)) for member in members)
        room = floor(velocity(before, self.team) * available / scheduled)
        room -= sum(item.points or 0 for item in before.items.where(sprint_id=self.sprint.id) if item.is_open)
        under_way = {self.sprint.id, *(sprint.id for sprint in before.sprints.where(status="active"))}
        chosen: list[WorkItem] = []
        for item in sorted(self._backlog(before), key=lambda item: (PRIORITIES.index(item.priority), item.id)):
            if not item.points or item.points > room or "needs-split" in item.labels:
                continue
            if all(blocker.sprint_id in under_way or blocker in chosen for blocker in waits_for(before, item)):
                chosen.append(item)
                room -= item.points
        return chosen

    def solve(self, call: Call) -> None:
        read_policy(call, "Sprint planning")
        read_policy(call, "Velocity and carry-over")
        team_id = call.find("list_teams", name=self.team.name)["id"]
        sprint_id = sprint_named(call, team_id, self.sprint.name)["id"]
        capacity = call("get_sprint_capacity", sprintId=sprint_id)
        delivered = sum(sprint["deliveredPoints"] for sprint in last_three(call, team_id))
        items = call.all("list_work_items", teamId=team_id, openOnly=True)
        room = delivered * capacity["availableDays"] // (3 * capacity["scheduledDays"])
        room -= sum(item["points"] or 0 for item in items if item["sprintId"] == sprint_id)
        projects = [project["id"] for project in call.all("list_projects", teamId=team_id, status="active")]
        current = call.one("list_sprints", teamId=team_id, status="active")["id"]
        scheduled = {item["id"] for item in items if item["sprintId"] in (current, sprint_id)}
        for item in sorted(items, key=lambda item: PRIORITIES.index(item["priority"])):
            if item["sprintId"] or item["projectId"] not in projects or "needs-split" in item["labels"]:
                continue
            if item["points"] and item["points"] <= room and scheduled.issuperset(item["openBlockerIds"]):
                call("move_to_sprint", itemId=item["id"], sprintId=sprint_id)
                scheduled.add(item["id"])
                room -= item["points"]
