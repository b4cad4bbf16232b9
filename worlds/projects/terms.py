"""The figures and terms of the written policies, which no seed changes. The tools use none of this."""

from collections.abc import Collection
from datetime import date
from decimal import Decimal

from .model import Member, Studio, TimeLog

BUDGET_PERCENT = 10
DAILY_LIMIT = 10
MOST_AWAY = 2
SATURDAY = 5
POLICY_LABELS = ("needs-split", "fixed-date")
"""The labels that change what policy does with an item."""


def days_on_leave(studio: Studio, member: Member, days: Collection[date]) -> set[date]:
    approved = studio.leave.where(member_id=member.id, status="approved")
    return {day for leave in approved for day in days if leave.start_date <= day <= leave.end_date}


def days_away(studio: Studio, member: Member, days: Collection[date]) -> set[date]:
    """Those of `days` on which the member is on leave, or their office is closed."""
    closed = {holiday.day for holiday in studio.holidays.where(office=member.office)}
    return closed.intersection(days) | days_on_leave(studio, member, days)


def faults_in(studio: Studio, logs: list[TimeLog]) -> dict[str, str]:
    """The time entries that must be rejected, by id, each with the reason."""
    faults = {}
    for member_id in dict.fromkeys(log.member_id for log in logs):
        theirs = [log for log in logs if log.member_id == member_id]
        away = days_away(studio, studio.members[member_id], {log.day for log in theirs})
        for log in theirs:
            if log.day.weekday() >= SATURDAY or log.day in away:
                faults[log.id] = "is for a day off"
            elif _hours_on(studio, member_id, log.day) > DAILY_LIMIT:
                faults[log.id] = f"is for a day of more than {DAILY_LIMIT} hours"
    return faults


def _hours_on(studio: Studio, member_id: str, day: date) -> Decimal:
    same_day = studio.time_logs.where(member_id=member_id, day=day)
    return sum((log.hours for log in same_day if log.status != "rejected"), Decimal(0))
