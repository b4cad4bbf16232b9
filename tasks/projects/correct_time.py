from decimal import Decimal
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect, may_change
from worlds.projects.model import Member, Studio, TimeLog


class CorrectTime(Task[Studio]):
    id, title, difficulty = "TASK-003", "Correct a mistyped time entry", "easy"
    tags = ("change",)
    prompt = (
        "{member.name} mistyped their time entry for {log.day}: it should be {hours} hours and {minutes} minutes. "
        "Please correct the entry itself, and leave it for review as usual."
    )

    member: Member
    log: TimeLog
    hours: int
    minutes: int

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        log = rng.pick(studio.time_logs.where(status="submitted"))
        return cls(
            member=studio.members[log.member_id], log=log, hours=rng.pick([2, 3]), minutes=rng.pick([45, 15, 30])
        )

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        hours = Decimal(self.hours * 60 + self.minutes) / 60
        yield expect("The entry has the right hours", after.time_logs[self.log.id], hours=hours)
        yield may_change(self.log, "hours")

    def solve(self, call: Call) -> None:
        member = call.find("list_members", name=self.member.name)
        log = call.one("list_time_logs", memberId=member["id"], fromDate=self.log.day, toDate=self.log.day)
        call("correct_time_log", timeLogId=log["id"], hours=self.hours + self.minutes / 60)
