"""The policies' arithmetic, worked out apart from the tools so that the checks do not share their faults."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

from silo_mcp import Money
from worlds.support.model import Order, Support, Ticket

WINDOW_DAYS = {"standard": 30, "plus": 60}
KEPT_AFTER_RESTOCKING = Decimal("0.85")
LOST_AFTER_DAYS = 10
AT_RISK_MINUTES = 4 * 60
SILENCE_MINUTES = 40 * 60
DEPUTY_LEAD = "Marguerite Okafor"

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)


class Calendar:
    def __init__(self, holidays: Iterable[date]) -> None:
        self.holidays = set(holidays)

    @classmethod
    def of(cls, desk: Support) -> "Calendar":
        return cls(holiday.day for holiday in desk.holidays)

    def minutes(self, start: datetime, end: datetime) -> int:
        """The business minutes from `start` to `end`."""
        days = (start.date() + DAY * n for n in range((end.date() - start.date()).days + 1))
        worked = (day for day in days if day.weekday() < 5 and day not in self.holidays)
        return sum(max((min(end, _at(day, 17)) - max(start, _at(day, 9))) // MINUTE, 0) for day in worked)

    def before(self, end: datetime, minutes: int) -> datetime:
        """The moment that is this many business minutes before `end`."""
        day = end.date()
        while (spare := self.minutes(_at(day, 9), end) - minutes) < 0:
            day -= DAY
        return _at(day, 9) + MINUTE * spare

    def day_reached(self, start: datetime, minutes: int) -> date:
        """The day on which this many business minutes have passed since `start`."""
        day = start.date()
        while self.minutes(start, _at(day, 17)) < minutes:
            day += DAY
        return day


def _at(day: date, hour: int) -> datetime:
    return datetime.combine(day, time(hour), UTC)


def minutes_left(desk: Support, ticket: Ticket) -> int:
    """Business minutes to a running ticket's nearest deadline; negative once it has passed."""
    level = desk.service_levels.one(priority=ticket.priority)
    allowed = level.resolution_hours * 60 + ticket.paused_minutes
    if not ticket.first_replied_at:
        allowed = level.first_reply_hours * 60
    return allowed - Calendar.of(desk).minutes(ticket.created_at, desk.now)


def price_paid(order: Order, quantity: int) -> Money:
    """For units of the order's first line, which is the one that a staged ticket is about."""
    return order.lines[0].unit_price * quantity * (100 - order.discount_percent) / 100


def responsible_lead(desk: Support, ticket: Ticket) -> str:
    lead = desk.users[desk.queues[ticket.queue_id].lead_id]
    return lead.id if lead.availability == "available" else desk.users.one(name=DEPUTY_LEAD).id
