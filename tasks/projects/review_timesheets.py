from datetime import date
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task
from worlds.projects.model import Studio, Team, TimeLog
from worlds.projects.terms import DAILY_LIMIT

from .checks import reviewed
from .lookups import review
from .staging import Entry, log_time

LONDON_HOLIDAY, A_SATURDAY, LAST_DAY = date(2026, 5, 4), date(2026, 5, 9), date(2026, 5, 15)


class ReviewTimesheets(Task[Studio]):
    id, title, difficulty = "TASK-020", "Review a fortnight of timesheets", "hard"
    tags = ("change", "bulk")
    prompt = (
        "Please review all the submitted time that members of the {team.name} team logged for days up to and "
        "including 15 May: approve what is in order and reject what is not."
    )
    max_tool_calls = 150

    team: Team

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        team = rng.pick(studio.teams)
        logs = _submitted(studio, team)
        long_day, full_day, weekend, today = rng.some([log for log in logs if log.day > A_SATURDAY], 4)
        in_london = [log for log in logs if studio.members[log.member_id].office == "London"]
        absence = rng.pick(
            leave
            for leave in studio.leave.where(status="approved")
            if studio.members[leave.member_id].team_id == team.id and LONDON_HOLIDAY <= leave.start_date <= LAST_DAY
        )
        entries: list[Entry] = [
            (long_day, long_day.day, DAILY_LIMIT - long_day.hours + rng.between(1, 2, plain=1)),
            (full_day, full_day.day, DAILY_LIMIT - full_day.hours),
            (weekend, A_SATURDAY, rng.between(2, 6, plain=4)),
            (rng.pick(in_london), LONDON_HOLIDAY, rng.between(4, 7, plain=6)),
            (next(log for log in logs if log.member_id == absence.member_id), absence.end_date, 5),
            (today, studio.today, 1),
        ]
        log_time(studio, rng, entries, [log for log in logs if log not in (long_day, full_day)])
        return cls(team=team)

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        yield from reviewed(before, after, [log for log in _submitted(before, self.team) if log.day <= LAST_DAY])

    def solve(self, call: Call) -> None:
        team_id = call.find("list_teams", name=self.team.name)["id"]
        review(call, team_id, call.all("list_time_logs", teamId=team_id, status="submitted", toDate=LAST_DAY))


def _submitted(studio: Studio, team: Team) -> list[TimeLog]:
    members = {member.id for member in studio.members.where(team_id=team.id)}
    return [log for log in studio.time_logs.where(status="submitted") if log.member_id in members]
