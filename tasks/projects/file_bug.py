from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect, may_add
from worlds.projects.model import Member, Priority, Project, Studio, WorkItem
from worlds.projects.terms import POLICY_LABELS

from .staging import client_projects, staff

TITLES = ("Password reset email never arrives", "Session expires while typing", "Export stops at 1,000 rows")
URGENCIES: tuple[Priority, ...] = ("high", "critical", "low")


def _commits_to_nothing(item: WorkItem) -> bool:
    return not (item.due_date or item.milestone_id or set(item.labels).intersection(POLICY_LABELS))


class FileBug(Task[Studio]):
    id, title, difficulty = "TASK-001", "File a bug and assign it", "easy"
    tags = ("change",)
    prompt = (
        'Please file a {priority}-priority bug in the {project.name} backlog, titled "{summary}", and give it to '
        "{assignee.name}. The team will estimate it later."
    )

    project: Project
    assignee: Member
    summary: str
    priority: Priority

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        project = rng.pick(client_projects(studio))
        assignee = rng.pick(staff(studio, studio.teams[project.team_id]))
        return cls(project=project, assignee=assignee, summary=rng.pick(TITLES), priority=rng.pick(URGENCIES))

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        filed = after.items.added()[:1]
        yield expect(
            "The bug is filed as asked",
            next(iter(filed), None),
            project_id=self.project.id,
            title=self.summary,
            type="bug",
            priority=self.priority,
            assignee_id=self.assignee.id,
        )
        yield may_add(WorkItem, status="todo", sprint_id=None, points=None, where=_commits_to_nothing)

    def solve(self, call: Call) -> None:
        call(
            "create_work_item",
            projectId=call.find("list_projects", name=self.project.name)["id"],
            title=self.summary,
            type="bug",
            priority=self.priority,
            assigneeId=call.find("list_members", name=self.assignee.name)["id"],
        )
