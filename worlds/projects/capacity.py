"""How much time a person has between two dates."""

from datetime import date, timedelta
from decimal import Decimal

from silo_mcp import Model, Number

from .model import WEEKDAYS, Member, Studio


class Availability(Model):
    member_id: str
    name: str
    scheduled_days: int
    holiday_days: int
    leave_days: int
    available_days: int
    focus_hours: Number


def days_between(start: date, end: date) -> list[date]:
    return [start + timedelta(days) for days in range((end - start).days + 1)]


def availability(studio: Studio, member: Member, start: date, end: date, focus_percent: int) -> Availability:
    """A day is lost once: a holiday inside leave is a holiday, and neither counts on a day off."""
    pattern = {WEEKDAYS.index(day) for day in member.work_days}
    scheduled = {day for day in days_between(start, end) if day.weekday() in pattern}
    holidays = scheduled & {holiday.day for holiday in studio.holidays.where(office=member.office)}
    approved = studio.leave.where(member_id=member.id, status="approved")
    away = {day for one in approved for day in scheduled if one.start_date <= day <= one.end_date} - holidays
    available = len(scheduled) - len(holidays) - len(away)
    return Availability(
        member_id=member.id,
        name=member.name,
        scheduled_days=len(scheduled),
        holiday_days=len(holidays),
        leave_days=len(away),
        available_days=available,
        focus_hours=available * member.hours_per_day * focus_percent / Decimal(100),
    )
