"""Checks and expected values that several tasks share, worked out from records without the tools' code."""

from collections.abc import Iterable
from datetime import date, timedelta
from fractions import Fraction

from silo_mcp import Checks, expect_each, may_add, may_change
from worlds.projects.model import Comment, Member, Sprint, Studio, Team, TimeLog, WorkItem

from .staging import recent_sprints

DECLINED = "The request is declined, for the right reason"
PRIORITIES = ("critical", "high", "medium", "low")
DAILY_LIMIT = 10
SATURDAY = 5


def velocity(studio: Studio, team: Team) -> Fraction:
    sprints = recent_sprints(studio, team)
    return Fraction(sum(entry.points for sprint in sprints for entry in sprint.delivered), len(sprints))


def scheduled_days(member: Member, sprint: Sprint) -> list[date]:
    days = (sprint.start_date + timedelta(n) for n in range((sprint.end_date - sprint.start_date).days + 1))
    names = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
    return [day for day in days if names[day.weekday()] in member.work_days]


def on_leave(studio: Studio, member: Member, day: date) -> bool:
    approved = studio.leave.where(member_id=member.id, status="approved")
    return any(leave.start_date <= day <= leave.end_date for leave in approved)


def is_away(studio: Studio, member: Member, day: date) -> bool:
    return on_leave(studio, member, day) or bool(studio.holidays.where(office=member.office, day=day))


def available_days(studio: Studio, member: Member, sprint: Sprint) -> list[date]:
    return [day for day in scheduled_days(member, sprint) if not is_away(studio, member, day)]


def open_points(studio: Studio, member: Member) -> int:
    return sum(item.points or 0 for item in studio.items.where(assignee_id=member.id) if item.is_open)


def waits_for(studio: Studio, item: WorkItem) -> list[WorkItem]:
    blockers = (studio.items[link.blocker_id] for link in studio.dependencies.where(blocked_id=item.id))
    return [blocker for blocker in blockers if blocker.is_open]


def may_comment(items: Iterable[WorkItem]) -> Checks:
    """A note on an item that the task is about is good manners, not damage."""
    ids = {item.id for item in items}
    yield may_add(Comment, at_most=None, where=lambda comment: comment.item_id in ids)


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
