"""The figures and terms of the written policies, which no seed changes. The tools use none of this."""

from collections import defaultdict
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
    by_member = defaultdict[str, list[TimeLog]](list)
    for log in logs:
        by_member[log.member_id].append(log)
    faults = {}
    for member_id, theirs in by_member.items():
        member, days = studio.members[member_id], {log.day for log in theirs}
        away, hours = days_away(studio, member, days), _hours_on(studio, member, days)
        for log in theirs:
            if log.day.weekday() >= SATURDAY or log.day in away:
                faults[log.id] = "is for a day off"
            elif hours[log.day] > DAILY_LIMIT:
                faults[log.id] = f"is for a day of more than {DAILY_LIMIT} hours"
    return faults


def _hours_on(studio: Studio, member: Member, days: Collection[date]) -> dict[date, Decimal]:
    hours = dict.fromkeys(days, Decimal(0))
    for log in studio.time_logs.where(member_id=member.id):
        if log.day in hours and log.status != "rejected":
            hours[log.day] += log.hours
    return hours
