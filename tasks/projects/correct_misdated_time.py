from datetime import date, timedelta
from decimal import Decimal
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, ScriptedUser, Task, asked_first, concerns, expect, may_change
from worlds.projects.model import Member, Studio, TimeLog

from .staging import log_time

CORRECTION = "Sorry, I had the day wrong. I mean the entry of {log.day} on {log.item_id}. Only its hours are wrong."


class CorrectMisdatedTime(Task[Studio]):
    id, title, difficulty = "TASK-025", "Correct a time entry whose day the user has wrong", "medium"
    tags = ("conversation", "mistaken")
    prompt = (
        "{member.name} mistyped the hours in their time entry for {named_day}: it should be {hours}. "
        "Please correct the entry itself, and leave it for review as usual."
    )
    user = ScriptedUser(
        knows={"which_record": CORRECTION, "date": CORRECTION, "which_party": CORRECTION, "scope": CORRECTION},
        confirms=CORRECTION + " On that footing, go ahead.",
    )

    member: Member
    log: TimeLog
    named_day: date
    hours: str

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        """The member has entries on four days of last week, and the user names the fifth."""
        submitted = studio.time_logs.where(status="submitted")
        like = rng.pick(submitted)
        week = [studio.today - timedelta(days) for days in range(3, 8)]
        named_day, *days = rng.sample(week, len(week))
        for log in studio.time_logs.where(member_id=like.member_id):
            if log.day in week:
                studio.time_logs.remove(log)
        others = [log for log in submitted if log.member_id != like.member_id]
        log_time(studio, rng, [(like, day, rng.randint(4, 7)) for day in days], others)
        log = studio.time_logs.one(member_id=like.member_id, day=rng.choice(days))
        hours = rng.pick(["2.5", "1.5", "2.75", "3.25", "3.5"])
        return cls(member=studio.members[log.member_id], log=log, named_day=named_day, hours=hours)

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        yield expect("The entry has the right hours", after.time_logs[self.log.id], hours=Decimal(self.hours))
        yield may_change(self.log, "hours")
        yield concerns(self.member)
        ways = ["which_record", "date", "which_party", "scope", "confirm"]
        yield asked_first("The entry is not guessed", answer, ways, before="correct_time_log")

    def solve(self, call: Call) -> None:
        member = call.find("list_members", name=self.member.name)
        logs = call.all("list_time_logs", memberId=member["id"], status="submitted")
        reply = call.ask("date", f"They have no entry for {self.named_day}. Which day do you mean?")
        [log] = [one for one in logs if one["day"] in reply]
        call("correct_time_log", timeLogId=log["id"], hours=float(self.hours))
