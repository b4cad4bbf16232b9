from datetime import date, timedelta
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Task,
    closing,
    expect,
    expect_each,
    expect_field,
    may_change,
    read_policy,
)
from worlds.projects.model import Member, Studio, WorkItem
from worlds.projects.terms import days_on_leave

from .checks import open_points
from .staging import Booking, book_leave, next_sprint, spare_items, staff


class RehomeLeaver(Task[Studio]):
    id, title, difficulty = "TASK-016", "Rehome a leaver's work", "hard"
    tags = ("change",)
    prompt = "Friday was {leaver.name}'s last day. Please offboard them: their work, their leave and their account."

    leaver: Member

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        team = rng.pick(studio.teams)
        leaver = rng.pick(staff(studio, team))
        in_sprint = rng.between(3, 5, plain=4)
        for position, item in enumerate(rng.some(spare_items(studio, team), in_sprint + 2)):
            sprint_id = next_sprint(studio, team).id if position < in_sprint else None
            studio.items.update(item, assignee_id=leaver.id, sprint_id=sprint_id, points=item.points or 3)
        summer = date(2026, 8, 3) + timedelta(weeks=rng.between(0, 3, plain=0))
        # The obvious heir to the first item is off sick.
        first = next(item for item in studio.items.where(assignee_id=leaver.id) if item.is_open and item.sprint_id)
        colleagues = [one for one in studio.members.where(team_id=team.id, active=True) if one.id != leaver.id]
        sick = min(colleagues, key=lambda one: (first.skill not in one.skills, open_points(studio, one)))
        tomorrow = studio.today + timedelta(1)
        book_leave(
            studio,
            rng,
            team,
            [
                Booking(leaver, summer, summer + timedelta(4), "approved"),
                Booking(sick, studio.today, tomorrow, "approved", "sick"),
            ],
        )
        return cls(leaver=leaver)

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        items = [item for item in before.items.where(assignee_id=self.leaver.id) if item.is_open]
        heirs = self._heirs(before, [item for item in items if item.sprint_id])
        backlog = [item for item in items if not item.sprint_id]
        leave = [
            one for one in before.leave.where(member_id=self.leaver.id) if one.stands and one.start_date > before.today
        ]
        yield expect_field("Each sprint item has the right new assignee", after.items, "assignee_id", heirs)
        yield expect_each("Backlog items are unassigned", after.items, backlog, assignee_id=None)
        yield expect_each("Future leave is cancelled", after.leave, leave, status="cancelled")
        yield closing(expect("The leaver is deactivated", after.members[self.leaver.id], active=False))
        yield may_change(items, "assignee_id")
        yield may_change(leave, "status")
        yield may_change(self.leaver, "active")

    def _heirs(self, before: Studio, items: list[WorkItem]) -> dict[str, str]:
        team = before.teams[str(self.leaver.team_id)]
        members = before.members.where(team_id=team.id, active=True)
        load = {member.id: open_points(before, member) for member in members}
        colleagues = [one for one in members if one.id != self.leaver.id]
        present = [one for one in colleagues if not days_on_leave(before, one, [before.today])]
        heirs = {}
        for item in items:
            able = [member.id for member in present if item.skill in member.skills]
            heirs[item.id] = heir = min(able, key=lambda key: (load[key], key), default=team.lead_id)
            load[heir] += item.points or 0
        return heirs

    def solve(self, call: Call) -> None:
        read_policy(call, "When someone leaves")
        today = call("get_current_user")["today"]
        leaver = call.find("list_members", name=self.leaver.name)
        call("deactivate_member", memberId=leaver["id"])
        team = call("get_team", teamId=leaver["teamId"])
        away = call.all("list_leave", teamId=leaver["teamId"], status="approved", fromDate=today, toDate=today)
        present = [one for one in team["members"] if one["id"] not in [leave["memberId"] for leave in away]]
        for item in call.all("list_work_items", assigneeId=leaver["id"], openOnly=True):
            if not item["sprintId"]:
                call("unassign_work_item", itemId=item["id"])
                continue
            able = [member["id"] for member in present if item["skill"] in member["skills"]]
            rows = sorted(call("get_workload", teamId=leaver["teamId"]), key=lambda row: row["openPoints"])
            heir = next((row["memberId"] for row in rows if row["memberId"] in able), team["team"]["leadId"])
            call("assign_work_item", itemId=item["id"], assigneeId=heir)
        for leave in call.all("list_leave", memberId=leaver["id"]):
            if leave["status"] in ("requested", "approved") and leave["startDate"] > today:
                call("cancel_leave", leaveId=leave["id"])
