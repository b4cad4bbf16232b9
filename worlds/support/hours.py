"""Business hours, and the service-level deadlines that run in them."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta

from .model import Support, Ticket

OPENS, CLOSES = time(9, tzinfo=UTC), time(17, tzinfo=UTC)
DAY = timedelta(days=1)


def _shifts(desk: Support, start: datetime) -> Iterator[tuple[datetime, datetime]]:
    """Every stretch of business time from `start` on, without end."""
    day, holidays = start.date(), {holiday.day for holiday in desk.holidays}
    while True:
        if day.weekday() < 5 and day not in holidays:
            opens, closes = max(start, datetime.combine(day, OPENS)), datetime.combine(day, CLOSES)
            if opens < closes:
                yield opens, closes
        day += DAY


def add_business_time(desk: Support, start: datetime, span: timedelta) -> datetime:
    """A span that runs out exactly at closing time ends then, not on the next morning."""
    shifts = _shifts(desk, start)
    opens, closes = next(shifts)
    while span > closes - opens:
        span -= closes - opens
        opens, closes = next(shifts)
    return opens + span


def business_minutes(desk: Support, start: datetime, end: datetime) -> int:
    span = timedelta()
    for opens, closes in _shifts(desk, start):
        if opens >= end:
            break
        span += min(closes, end) - opens
    return span // timedelta(minutes=1)


def first_reply_due(desk: Support, ticket: Ticket) -> datetime | None:
    if ticket.first_replied_at or ticket.clock_stopped_at:
        return None
    hours = desk.service_levels.one(priority=ticket.priority).first_reply_hours
    return add_business_time(desk, ticket.created_at, timedelta(hours=hours))


def resolution_due(desk: Support, ticket: Ticket) -> datetime | None:
    if ticket.clock_stopped_at:
        return None
    hours = desk.service_levels.one(priority=ticket.priority).resolution_hours
    return add_business_time(desk, ticket.created_at, timedelta(hours=hours, minutes=ticket.paused_minutes))
