"""Finding the dates, options and figures in an answer."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from silo_mcp.figures import MONTHS, Figure, scan_figures
from silo_mcp.grading.answers.lines import unformatted
from silo_mcp.grading.answers.mentions import Mention, after, before, mask
from silo_mcp.grading.answers.records import GLUE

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


# "No" in "no deals" and "A" in "a deal" are grammar, not options.
_STARTS_A_PHRASE = re.compile(r" (?!(?:and|or|but|because|since|as|is|it|not|the|they|there|with|at|for)\b)[a-z]", re.I)
_NONE = re.compile(
    r"\b(?:none(?! of| else| other)|nobody(?! else)|no[ -]one(?! else))\b|\[ ?\]|\{ ?\}|∅", re.IGNORECASE
)
_NONE_IN_PROSE = re.compile(
    r"\bnone of\b|\bempty (?:set|list)\b|^\(?(?:nothing|empty|nil|zero|0)\)?\.?$|\bthere (?:are|were)(?:n't| not) any\b"
    r"|\b(?:no|zero|0) (?:\w{1,20} )?(?!(?:tools|details|means|ideas|permissions|results|changes|errors|was|is|has)\b)"
    r"\w{2,20}(?<!s)s\b",
    re.IGNORECASE,
)
_GAVE_UP = re.compile(r"\b(?:could|cannot|can't|couldn't|unable|failed to)\b", re.IGNORECASE)


def find_options(line: str, options: Sequence[str]) -> list[Mention]:
    """Where one option contains another, the longer is meant."""
    longest_first = sorted(options, key=len, reverse=True)
    spellings = "|".join(f"({_option_pattern(option)})" for option in longest_first)
    return [
        Mention(*match.span(), longest_first[(match.lastindex or 1) - 1])
        for match in re.finditer(rf"(?<!\w)(?<!\w[-'])(?<!\d[.,])(?:{spellings})(?!\w|-\w|[.,]\d)", line, re.IGNORECASE)
        if not (match[0].casefold() in GLUE - {"yes"} and _STARTS_A_PHRASE.match(after(line, match.end())))
    ]


def _option_pattern(option: str) -> str:
    words = re.split(r"(?<=\w)[ _\-–]+(?=\w)", unformatted(option).strip() or option)
    return "[ _–-]{0,3}".join(re.escape(word) for word in words)


def find_none(line: str, in_prose: bool) -> list[Mention]:
    """Where the line says "none". With `in_prose`, a phrase such as "no open deals" will do."""
    found = list(_NONE.finditer(line))
    if in_prose and not found and not _GAVE_UP.search(line):
        found = list(_NONE_IN_PROSE.finditer(line))
    return [Mention(*match.span(), frozenset()) for match in found]


_LEADS_TO_YEAR = re.compile(r"\b(?:the|our|for|of|from|by|through) $", re.IGNORECASE)
_ADJECTIVE = re.compile(r"-(?!(?:ish|to|or)\b)[a-z]{2}", re.IGNORECASE)  # A 30-day window.


def is_currency(figure: Mention, currency: str) -> bool:
    return Figure(figure.value, figure.start, figure.end, figure.unit).is_in(currency)


def find_quantities(line: str, currencies: frozenset[str]) -> list[Mention]:
    """The figures of a line whose dates and names are masked."""
    figures = [
        Mention(found.start, found.end, found.value, unit="%" if found.percent else found.currency)
        if isinstance(found, Figure)
        else Mention(found.start, found.end, None, "is not a well-formed figure")
        for found in scan_figures(line, currencies)
        if not (line[found.start : found.end].isdigit() and _ADJECTIVE.match(line, found.end))
    ]
    # "Of 2026" is a year beside another figure, and a quantity when it is all there is.
    return [figure for figure in figures if not _may_be_year(figure, line)] or figures


def _may_be_year(figure: Mention, line: str) -> bool:
    is_year = re.fullmatch(r"(?:19|20)\d\d", figure.text(line))
    return bool(is_year and _LEADS_TO_YEAR.search(before(line, figure.start)))
