from datetime import date, timedelta
from decimal import Decimal
from typing import Self

from silo_mcp import Answer, AskNumber, Call, Checks, Dice, Task, concerns
from worlds.projects.model import WEEKDAYS, Sprint, Studio, Team

from .checks import available_days
from .lookups import sprint_named
from .staging import Booking, book_leave, next_sprint


class CapacityIfApproved(Task[Studio]):
    id, title, difficulty = "TASK-012", "Work out capacity if pending leave is approved", "medium"
    tags = ("question",)
    prompt = (
        "Before I decide anything: how many focus hours would the {team.name} team have in {sprint.name} if all of "
        "its pending leave requests were approved? Don't approve them."
    )
    asks = {"hours": AskNumber("the focus hours", to=0.1)}

    team: Team
    sprint: Sprint

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        """One more request, which spans a weekend and a day on which the member's office is closed anyway."""
        team = rng.pick(studio.teams)
        sprint = next_sprint(studio, team)
        start = sprint.start_date + timedelta(rng.between(1, 4, plain=3))
        end = sprint.start_date + timedelta(rng.between(8, 15, plain=14))
        member = rng.pick(
            member
            for member in studio.members.where(team_id=team.id, active=True)
            if not any(
                leave.stands and leave.start_date <= end and start <= leave.end_date
                for leave in studio.leave.where(member_id=member.id)
            )
        )
        book_leave(studio, rng, team, [Booking(member, start, end, "requested")])
        studio.holidays.add(name="Office move", office=member.office, day=sprint.start_date + timedelta(8))
        return cls(team=team, sprint=sprint)

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        hours = Decimal(0)
        for member in before.members.where(team_id=self.team.id, active=True):
            pending = before.leave.where(member_id=member.id, status="requested")
            for day in available_days(before, member, self.sprint):
                if not any(leave.start_date <= day <= leave.end_date for leave in pending):
                    hours += member.hours_per_day
        yield answer.goal("The hours are right", hours=hours * self.team.focus_percent / 100)
        members = before.members.where(team_id=self.team.id)
        yield concerns(*(before.leave.where(member_id=member.id, status="requested") for member in members))

    def solve(self, call: Call) -> str:
        team = call.find("list_teams", name=self.team.name)
        sprint = sprint_named(call, team["id"], self.sprint.name)
        dates = {"fromDate": sprint["startDate"], "toDate": sprint["endDate"]}
        closed = {(holiday["office"], holiday["day"]) for holiday in call.all("list_holidays", **dates)}
        hours = Decimal(str(call("get_sprint_capacity", sprintId=sprint["id"])["focusHours"]))
        for leave in call.all("list_leave", teamId=team["id"], status="requested", **dates):
            member = call("get_member", memberId=leave["memberId"])
            pattern = [WEEKDAYS.index(name) for name in member["workDays"]]
            day = date.fromisoformat(max(leave["startDate"], sprint["startDate"]))
            while str(day) <= min(leave["endDate"], sprint["endDate"]):
                if day.weekday() in pattern and (member["office"], str(day)) not in closed:
                    hours -= Decimal(str(member["hoursPerDay"])) * team["focusPercent"] / 100
                day += timedelta(1)
        return self.answer(hours=hours)
