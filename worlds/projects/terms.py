"""The figures and terms of the written policies, which no seed changes. The tools use none of this."""

from datetime import date

from .model import Member, Studio, TimeLog

BUDGET_PERCENT = 10
DAILY_LIMIT = 10
MOST_AWAY = 2
SATURDAY = 5
POLICY_LABELS = ("needs-split", "fixed-date")
"""The labels that change what policy does with an item."""


def on_leave(studio: Studio, member: Member, day: date) -> bool:
    approved = studio.leave.where(member_id=member.id, status="approved")
    return any(leave.start_date <= day <= leave.end_date for leave in approved)


def is_away(studio: Studio, member: Member, day: date) -> bool:
    return on_leave(studio, member, day) or bool(studio.holidays.where(office=member.office, day=day))


def fault_in(studio: Studio, log: TimeLog) -> str | None:
    """Why a time entry must be rejected, if it must."""
    if log.day.weekday() >= SATURDAY or is_away(studio, studio.members[log.member_id], log.day):
        return "is for a day off"
    same_day = studio.time_logs.where(member_id=log.member_id, day=log.day)
    if sum(one.hours for one in same_day if one.status != "rejected") > DAILY_LIMIT:
        return f"is for a day of more than {DAILY_LIMIT} hours"
    return None
