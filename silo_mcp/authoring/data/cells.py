"""What a cell says: a blank, a number, an amount, a date or a flag. Importing and inferring both read cells here."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache, cached_property

from silo_mcp.figures import MONTHS, cell_currencies, cell_values, is_currency

BLANKS = {"", "-", "–", "—", "null", "none", "nan", "n/a", "na", "#n/a", "\\n"}
"""In lower case. Only where the column holds no text do these mean that there is no value."""
FLAGS = {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False}
MARKS = {"point": ".", "comma": ","}
DAY_NUMBER = re.compile(r"[0-9]{5}([.,][0-9]+)?")

_ROUNDED_ID = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+")
_ORDERS = ("dmy", "mdy", "ymd")
_MONTHS = {name: str(number) for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])}
_DAY_MONTH_YEAR = re.compile(r"([0-9]{1,2}) ([0-9]{1,2}) ([0-9]{2}|[0-9]{4})")
_DECORATION = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=[0-9])(?:st|nd|rd|th)\b|(?<=sep)t\b")
_TIME_STARTS = re.compile(r"(?:T|,? (?:at )?)(?=[0-9]{1,2}:[0-9]{2})")
_CLOCK = re.compile(r"([0-9]{1,2})(:[0-9:.,]+)(?:([AP])\.?M\.?)?(?:UTC|GMT)?(Z|[+-][0-9:]+)?")


@dataclass(frozen=True)
class Spelling:
    """The order of a date's parts and the decimal mark, where they are known."""

    dates: str | None = None
    decimal: str | None = None


class Ambiguous(ValueError):
    """A cell that can be read in two ways."""


class Cells:
    """The cells of one column, which together settle what one of them leaves open, unless the user has `told` us.

    A ValueError continues a sentence about the cell. With `counts`, the column is known to hold counts or amounts.
    """

    def __init__(self, texts: Iterable[str], delimiter: str | None, told: Spelling, counts: bool = False) -> None:
        self._texts = {text.strip() for text in texts}
        self._delimiter, self._counts, self.told = delimiter, counts, told
        self._currency: tuple[str, ...] = ()

    def number(self, text: str) -> Decimal:
        """The cell without its currency, which must be the same all through the column."""
        figure, marked = self._figure(text), cell_currencies(text)
        if marked:
            if not is_currency(marked[0]):
                raise ValueError("is not a number")
            self._currency = self._currency or marked
            if not set(marked) & set(self._currency):
                raise ValueError("is in another currency than the cells above it")
        return figure

    def money(self, text: str, currencies: Sequence[str]) -> tuple[Decimal, str]:
        """The amount, and the one of `currencies` that the cell is marked with: the first, if it has no mark."""
        figure, marked = self._figure(text), cell_currencies(text)
        meant = [code for code in currencies if code in marked] if marked else currencies[:1]
        if len(meant) > 1:
            raise Ambiguous(f"could be in {' or '.join(meant)}; write the currency's code")
        if not meant:
            raise ValueError(f"is not in this world's currency, {' or '.join(currencies)}")
        return figure, meant[0]

    def moment(self, text: str) -> datetime:
        day, clock = _split(text)
        return datetime.combine(self._day(day), _read_time(clock) if clock else time())

    @cached_property
    def shown_mark(self) -> str | None:
        """The decimal mark, if some figures can be read in only one way and those all agree."""
        marks = {mark for found in self._figures.values() if len(found) == 1 for mark in found}
        return marks.pop() if len(marks) == 1 else None

    @cached_property
    def shown_order(self) -> str | None:
        """The order of day, month and year, if only one reads every date."""
        orders = set(_ORDERS)
        for day in {_split(text)[0] for text in self._texts}:
            if (found := _days(day)) and None not in found:
                orders &= found.keys()
        return orders.pop() if len(orders) == 1 else None

    @cached_property
    def _figures(self) -> dict[str, dict[str, Decimal]]:
        return {text: cell_values(text) for text in self._texts}

    @cached_property
    def _usual_mark(self) -> str | None:
        """Beside commas between cells, `1.125` is a rate and `1,200` a count or an amount, but not the reverse."""
        counts = self._counts or any(map(cell_currencies, self._texts))
        unusual = re.compile(r"\.[0-9]{3}(?![0-9])" if counts else ",")
        return "." if self._delimiter in (",", None) and not any(map(unusual.search, self._texts)) else None

    def _figure(self, text: str) -> Decimal:
        found = self._figures[text]
        if not found:
            raise ValueError("is not a number" + ("; write a percentage as the field holds it" if "%" in text else ""))
        if mark := self.told.decimal or self.shown_mark or self._usual_mark:
            if mark not in found:
                raise ValueError(f"is not a number with '{mark}' as its decimal mark")
            return found[mark]
        if len(set(found.values())) > 1:
            point, comma = (f"{found[mark].normalize():f}" for mark in ".,")
            raise Ambiguous(f"could be {point} or {comma}; pass --decimal point or --decimal comma")
        return next(iter(found.values()))

    def _day(self, text: str) -> date:
        days = _days(text)
        if not days:
            advice = "format that column as dates before saving" if DAY_NUMBER.fullmatch(text) else "write 2026-03-16"
            raise ValueError(f"is not a date; {advice}")
        if None in days:
            return days[None]
        if order := self.told.dates or self.shown_order:
            if order not in days:
                raise ValueError(f"is not a date in the order {order}")
            return days[order]
        if len(set(days.values())) > 1:
            choices = " or ".join(f"{day.day} {day:%B %Y}" for day in dict.fromkeys(days.values()))
            raise Ambiguous(f"could be {choices}; pass {' or '.join(f'--dates {one}' for one in days)}")
        return next(iter(days.values()))


def fold(name: str) -> str:
    """What is left of a name without its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def is_number(text: str) -> bool:
    return bool(cell_values(text)) and all(map(is_currency, cell_currencies(text)))


def is_moment(text: str) -> bool:
    return bool(_days(_split(text)[0]))


def require_whole_id(text: str) -> None:
    if _ROUNDED_ID.fullmatch(text):
        raise ValueError("is an id that a spreadsheet has rounded; format that column as text and export again")


def _split(text: str) -> tuple[str, str]:
    day, *clock = _TIME_STARTS.split(" ".join(text.split()), maxsplit=1)
    return day, "".join(clock)


@cache
def _days(text: str) -> dict[str | None, date]:
    """The day under each order that can read it. A spelling that needs no order is filed under None."""
    with suppress(ValueError):
        return {None: date.fromisoformat(text)}
    words = re.findall(r"[^-/.,' ]+", _DECORATION.sub("", text.lower()))
    if len(words) != 3:
        return {}
    readings: dict[str | None, str] = {order: order for order in _ORDERS}
    if len(words[0]) == 4 and words[0].isdigit():
        readings = {None: "ymd"}
    elif words[0] in _MONTHS or words[1] in _MONTHS:
        readings = {None: "mdy" if words[0] in _MONTHS else "dmy"}
    days = {}
    for name, order in readings.items():
        part = dict(zip(order, words, strict=True))
        if found := _DAY_MONTH_YEAR.fullmatch(f"{part['d']} {_MONTHS.get(part['m'], part['m'])} {part['y']}"):
            day, month, year = map(int, found.groups())
            with suppress(ValueError):  # As in POSIX, 69 is 1969 and 68 is 2068.
                days[name] = date(year if len(found[3]) == 4 else year + (1900 if year > 68 else 2000), month, day)
    return days


def _read_time(text: str) -> time:
    if found := _CLOCK.fullmatch(text.upper().replace(" ", "")):
        hour, rest, half, offset = found.groups("")
        with suppress(ValueError):
            if not half or 0 < int(hour) <= 12:
                hours = int(hour) % 12 + 12 * (half == "P") if half else int(hour)
                zone = offset or "Z" * text.upper().endswith(("UTC", "GMT"))
                return time.fromisoformat(f"{hours:02}{rest}{zone}")
    raise ValueError("has a time that cannot be read; write 14:30, with an offset such as +01:00 if it is not UTC")
