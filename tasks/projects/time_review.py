"""The timesheet policy, as a check and as a solution, for the tasks that apply it."""

from collections import Counter
from datetime import date
from typing import Any

from silo_mcp import Call, Checks, expect_each, may_change
from worlds.projects.model import Studio, TimeLog

from .lookups import read_policy
from .measures import is_away

DAILY_LIMIT = 10
SATURDAY = 5


def reviewed(before: Studio, after: Studio, logs: list[TimeLog]) -> Checks:
    faulty = [log for log in logs if _breaks_policy(before, log)]
    sound = [log for log in logs if log not in faulty]
    yield expect_each("Sound time entries are approved", after.time_logs, sound, status="approved")
    yield expect_each("Time entries that break policy are rejected", after.time_logs, faulty, status="rejected")
    yield may_change(sound, "status")
    yield may_change(faulty, "status", "rejection_reason")


def _breaks_policy(studio: Studio, log: TimeLog) -> bool:
    same_day = studio.time_logs.where(member_id=log.member_id, day=log.day)
    too_long = sum(one.hours for one in same_day if one.status != "rejected") > DAILY_LIMIT
    return too_long or log.day.weekday() >= SATURDAY or is_away(studio, studio.members[log.member_id], log.day)


def review(call: Call, team_id: str, logs: list[Any]) -> None:
    read_policy(call, "Timesheet review")
    dates = {"fromDate": min(log["day"] for log in logs), "toDate": max(log["day"] for log in logs)}
    offices = {member["id"]: member["office"] for member in call.all("list_members", teamId=team_id)}
    closed = {(holiday["office"], holiday["day"]) for holiday in call.all("list_holidays", **dates)}
    leave = call.all("list_leave", teamId=team_id, status="approved", **dates)
    totals = Counter[tuple[str, str]]()
    for log in call.all("list_time_logs", teamId=team_id, limit=100, **dates):
        if log["status"] != "rejected":
            totals[log["memberId"], log["day"]] += log["hours"]

    def fault(member: str, day: str) -> str | None:
        if date.fromisoformat(day).weekday() >= SATURDAY or (offices[member], day) in closed:
            return "That was not a working day."
        if any(one["memberId"] == member and one["startDate"] <= day <= one["endDate"] for one in leave):
            return "You were on leave that day."
        return "That day adds up to more than 10 hours." if totals[member, day] > DAILY_LIMIT else None

    sound = []
    for log in logs:
        if reason := fault(log["memberId"], log["day"]):
            call("reject_time_log", timeLogId=log["id"], reason=reason)
        else:
            sound.append(log["id"])
    call("approve_time_logs", timeLogIds=sound)
