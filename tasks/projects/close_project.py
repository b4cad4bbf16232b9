from datetime import timedelta
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, closing, concerns, expect, expect_each, may_change, read_policy
from worlds.projects.model import Project, Studio

from .checks import reviewed, unlinked
from .lookups import review
from .staging import client_projects, log_time


class CloseProject(Task[Studio]):
    id, title, difficulty = "TASK-019", "Wind down and close a project", "hard"
    tags = ("change",)
    waivers = {"mutant.stray:remove_dependency": "A cancelled item's links hold nothing up, and may be tidied away."}
    prompt = "{project.client} has ended {project.name} early. Please wind it down and close it."

    project: Project

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        project = rng.pick(
            project
            for project in client_projects(studio)
            if any(item.is_open for item in studio.items.where(project_id=project.id, type="bug"))
        )
        backlog = studio.items.where(project_id=project.id, sprint_id=None, status="todo")
        features = [item for item in backlog if item.type != "bug"]
        for item in rng.some(features, max(len(features) - 2, 0)):
            studio.items.update(item, status="cancelled", resolved_on=studio.today)
        usual = rng.pick(studio.time_logs.where(project_id=project.id, status="submitted"))
        saturday = usual.day + timedelta(5 - usual.day.weekday())
        log_time(studio, rng, [(usual, saturday, 3)], studio.time_logs.where(project_id=project.id, status="submitted"))
        return cls(project=project)

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        items = [item for item in before.items.where(project_id=self.project.id) if item.is_open]
        bugs, others = [item for item in items if item.type == "bug"], [item for item in items if item.type != "bug"]
        maintenance = before.projects.one(name=f"{before.teams[self.project.team_id].name} Maintenance")
        milestones = before.milestones.where(project_id=self.project.id, status="open")
        yield expect_each("Open bugs moved to maintenance", after.items, bugs, project_id=maintenance.id)
        yield expect_each("Other open items are cancelled", after.items, others, status="cancelled")
        yield expect_each("Open milestones are cancelled", after.milestones, milestones, status="cancelled")
        yield from reviewed(before, after, before.time_logs.where(project_id=self.project.id, status="submitted"))
        yield closing(expect("The project is closed", after.projects[self.project.id], status="closed"))
        yield may_change(bugs, "project_id")
        # A transfer takes a bug off its milestone, and puts it on no other.
        yield may_change([bug for bug in bugs if not after.items[bug.id].milestone_id], "milestone_id")
        yield may_change(others, "status", "resolved_on")
        yield from unlinked(before, after, others)
        yield may_change([*milestones, self.project], "status")
        yield concerns(maintenance)

    def solve(self, call: Call) -> None:
        read_policy(call, "Closing a project")
        project = call.find("list_projects", name=self.project.name)
        maintenance = call.one("list_projects", teamId=project["teamId"], query="maintenance")
        for item in call.all("list_work_items", projectId=project["id"], openOnly=True):
            if item["type"] == "bug":
                call("transfer_work_item", itemId=item["id"], projectId=maintenance["id"])
            else:
                call("cancel_work_item", itemId=item["id"])
        review(call, project["teamId"], call.all("list_time_logs", projectId=project["id"], status="submitted"))
        for milestone in call.all("list_milestones", projectId=project["id"], status="open"):
            call("close_milestone", milestoneId=milestone["id"], outcome="cancelled")
        call("close_project", projectId=project["id"])
