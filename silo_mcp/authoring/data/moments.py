"""Dates and times as spreadsheets display them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time
from functools import cache

_NUMERIC = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%y %m %d",)}
_PLAIN = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%d %B %y", "%b %d %y")
_TIMES = [
    f"{clock}{zone}" for clock in ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M%p", "%I:%M:%S%p") for zone in ("", "%z")
]
_TIME_STARTS = re.compile(r"(?:T|,? +(?:at +)?)(?=[0-9]{1,2}:[0-9]{2})")
_DECORATION = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=[0-9])(?:st|nd|rd|th)\b|(?<=sep)t\b")


@cache
def _days(text: str) -> dict[str | None, date]:
    """The day under each order that can read it. A spelling that needs no order is filed under None."""
    with suppress(ValueError):
        return {None: date.fromisoformat(text)}
    words = " ".join(re.findall(r"\w+", _DECORATION.sub("", text.lower())))
    days: dict[str | None, date] = {}
    for order, layouts in (*_NUMERIC.items(), (None, _PLAIN)):
        for layout in layouts:
            with suppress(ValueError):
                days[order] = datetime.strptime(words, layout).date()
    return days


def _split(text: str) -> tuple[str, str]:
    day, *clock = _TIME_STARTS.split(" ".join(text.split()), maxsplit=1)
    return day, "".join(clock)


def date_order(texts: Iterable[str]) -> str | None:
    """The order of day, month and year, if only one reads every date."""
    orders = set(_NUMERIC)
    for day in {_split(text)[0] for text in texts}:
        if (found := _days(day)) and None not in found:
            orders &= found.keys()
    return orders.pop() if len(orders) == 1 else None


def read_moment(text: str, order: str | None) -> datetime:
    day, clock = _split(text)
    return datetime.combine(_read_day(day, order), _read_time(clock) if clock else time())


def _read_day(text: str, order: str | None) -> date:
    days = _days(text)
    if not days:
        serial = re.fullmatch(r"[0-9]{5}([.,][0-9]+)?", text)
        raise ValueError(
            "is not a date; " + ("format that column as dates before saving" if serial else "write 2026-03-16")
        )
    if None in days:
        return days[None]
    if order:
        if order not in days:
            raise ValueError(f"is not a date in the order {order}")
        return days[order]
    if len(set(days.values())) > 1:
        choices = " or ".join(f"{day.day} {day:%B %Y}" for day in dict.fromkeys(days.values()))
        raise ValueError(f"could be {choices}; pass {' or '.join(f'--dates {one}' for one in days)}")
    return next(iter(days.values()))


@cache
def _read_time(text: str) -> time:
    bare = re.sub(r"(UTC|GMT)$", "Z", text.upper().replace(" ", ""))
    with suppress(ValueError):
        return time.fromisoformat(bare)
    for layout in _TIMES:
        with suppress(ValueError):
            return datetime.strptime(bare, layout).timetz()
    raise ValueError("has a time that cannot be read; write 14:30, with an offset such as +01:00 if it is not UTC")
