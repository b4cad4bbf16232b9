"""Dates, however they are written."""

import re
from contextlib import suppress
from datetime import date

from silo_mcp.grading.answers.mentions import Mention, after, before, mask
from silo_mcp.grading.answers.vocabulary import MONTHS

_MONTH = rf"(?P<month>{'|'.join([*MONTHS, 'sept', *(month[:3] for month in MONTHS)])})(?![a-z])"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12]\d{3})"
_CLOCK = r"(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?"
_END = r"(?![\w%]|[.,]\d)"


def _spelling(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$€£#])(?<!\d[.,])(?<![A-Z]{{2}}-){pattern}{_END}", re.IGNORECASE)


# Fuller spellings come first, and hide their text from the later ones.
_SPELLINGS = [
    _spelling(rf"{_YEAR}(?P<mark>[-/.–])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?){_CLOCK}"),
    _spelling(r"(?P<day>\d\d?)(?P<either_order>[-/.])(?P<month>\d\d?)(?P=either_order)(?P<year>\d{4}|\d\d)"),
    _spelling(rf"{_MONTH}\.?[ /-]?(?:the )?{_DAY}(?:, ?|[ /-]| of ){_YEAR}"),
    _spelling(rf"{_DAY}(?: of |\. |[ /-])?{_MONTH}\.?,?[ /-]?{_YEAR}"),
    _spelling(rf"{_DAY}[/-]{_MONTH}[/-](?P<year>\d\d)"),
    _spelling(rf"{_YEAR}[ /-]{_MONTH}\.?[ /-]{_DAY}"),
    _spelling(rf"{_MONTH}\.?[ -](?:the )?{_DAY}"),
    _spelling(rf"{_DAY}(?: of |[ -])(?!(?-i:may)){_MONTH}"),
]
_OTHER_DAY_BEFORE = re.compile(r"(?<![\w-])\d\d?(?:st|nd|rd|th)?(?:[-–—/]| (?:–|to|and|or) )$")
_OTHER_DAY_AFTER = re.compile(r"[-–—/]\d\d?\b")


def find_dates(line: str) -> list[Mention]:
    dates: list[Mention] = []
    rest = line
    for spelling in _SPELLINGS:
        found = [_read(match, line) for match in spelling.finditer(rest)]
        dates += found
        rest = mask(rest, found)
    # "March 16 (2026-03-16)" is one day.
    days = {(day.value.month, day.value.day) for day in dates if not day.flaw}
    return sorted((day for day in dates if not (day.flaw and day.value in days)), key=lambda day: day.start)


def _read(match: re.Match[str], line: str) -> Mention:
    start, end = match.span()
    if earlier := _OTHER_DAY_BEFORE.search(before(line, start)):
        return Mention(start - len(earlier[0]), end, None, "is more than one day")
    if later := _OTHER_DAY_AFTER.match(after(line, end)):
        return Mention(start, end + len(later[0]), None, "is more than one day")
    fields = match.groupdict()
    day, month = int(fields["day"]), _month_number(fields["month"])
    if "year" not in fields:
        return Mention(start, end, (month, day), "has no year")
    year = int(fields["year"]) + (2000 if len(fields["year"]) == 2 else 0)
    readings = set()
    for order in [(month, day), (day, month)] if "either_order" in fields else [(month, day)]:
        with suppress(ValueError):
            readings.add(date(year, *order))
    if len(readings) == 1:
        return Mention(start, end, readings.pop())
    return Mention(start, end, None, "could be day first or month first" if readings else "is no day of the calendar")


def _month_number(month: str) -> int:
    return int(month) if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3].lower()) + 1
