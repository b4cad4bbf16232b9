from datetime import date, timedelta
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect_field, may_change, read_policy
from worlds.projects.model import Member, Milestone, Project, Studio
from worlds.projects.rules import change

from .staging import client_projects


class FinishSlip(Task[Studio]):
    id, title, difficulty = "TASK-021", "Finish rescheduling a slipped milestone", "hard"
    tags = ("change", "half-done")
    prompt = (
        "The {milestone.name} milestone of {project.name} has slipped. {colleague.name} moved the milestone this "
        "morning and started on the due dates of its items, but was called away. Please finish the job."
    )

    project: Project
    milestone: Milestone
    colleague: Member

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        project = rng.pick(client_projects(studio))
        milestone = rng.pick(studio.milestones.where(project_id=project.id, status="open"))
        colleague = studio.members[studio.teams[project.team_id].lead_id]
        slip = timedelta(rng.pick([10, 4, 11, 12, 17, 18]))
        backlog = studio.items.where(project_id=project.id, sprint_id=None, status="todo")
        items = []
        for position, item in enumerate(rng.some(backlog, 9)):
            # Milestones fall on Fridays, so this gives every weekday in turn.
            due = milestone.due_date - timedelta(weeks=rng.between(0, 3, plain=position % 3), days=position % 5)
            items.append(studio.items.update(item, milestone_id=milestone.id, due_date=due))
        fixed, dropped, *movable = items
        studio.items.update(fixed, labels=sorted([*fixed.labels, "fixed-date"]))
        studio.items.update(dropped, status="cancelled", resolved_on=studio.today)

        manager_id, studio.acting_user_id = studio.acting_user_id, colleague.id
        change(studio, studio.milestones, milestone, due_date=milestone.due_date + slip)
        for item in rng.some(movable, rng.between(2, 3, plain=3)):
            change(studio, studio.items, item, due_date=_on_a_weekday((item.due_date or milestone.due_date) + slip))
        # Touched this morning too, but not rescheduled.
        change(studio, studio.items, movable[-1], points=5 if movable[-1].points == 8 else 8)
        studio.acting_user_id = manager_id
        return cls(project=project, milestone=milestone, colleague=colleague)

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        moved = {event.record_id for event in before.events.where(field="dueDate", at=before.now)}
        slip = before.milestones[self.milestone.id].due_date - self.milestone.due_date
        items = before.items.where(milestone_id=self.milestone.id)
        dates = {
            item.id: _on_a_weekday(item.due_date + slip)
            for item in items
            if item.is_open and item.due_date and "fixed-date" not in item.labels and item.id not in moved
        }
        yield expect_field("Each remaining item has its new due date", after.items, "due_date", dates)
        yield may_change([item for item in items if item.id in dates], "due_date")

    def solve(self, call: Call) -> None:
        read_policy(call, "When a milestone slips")
        project = call.find("list_projects", name=self.project.name)
        milestone = call.one("list_milestones", having={"name": self.milestone.name}, projectId=project["id"])
        history = call.all("list_history", since=call("get_current_user")["today"])
        moved = {event["recordId"]: event for event in history if event["field"] == "dueDate"}
        slip = date.fromisoformat(milestone["dueDate"]) - date.fromisoformat(moved[milestone["id"]]["old"])
        for item in call.all("list_work_items", milestoneId=milestone["id"], openOnly=True):
            if item["dueDate"] and "fixed-date" not in item["labels"] and item["id"] not in moved:
                due = _on_a_weekday(date.fromisoformat(item["dueDate"]) + slip)
                call("update_work_item", itemId=item["id"], dueDate=due)


def _on_a_weekday(day: date) -> date:
    return day + timedelta(7 - day.weekday()) if day.isoweekday() > 5 else day
