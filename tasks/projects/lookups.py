"""Reads and steps that several reference solutions share."""

from collections import Counter
from datetime import date
from typing import Any

from silo_mcp import Call, read_policy
from worlds.projects.terms import DAILY_LIMIT, SATURDAY


def sprint_named(call: Call, team_id: str, name: str) -> Any:
    return call.one("list_sprints", having={"name": name}, teamId=team_id)


def last_three(call: Call, team_id: str) -> list[Any]:
    return list(call("get_velocity_report", teamId=team_id, limit=3)["results"])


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
