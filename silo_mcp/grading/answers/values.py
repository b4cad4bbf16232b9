"""Finding the dates, options and figures in an answer."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import lru_cache

from silo_mcp.figures import MONTHS, Figure, Malformed, scan_figures, unit_named
from silo_mcp.grading.answers.lines import unformatted
from silo_mcp.grading.answers.mentions import START, Fit, Mention, after, before, mask
from silo_mcp.grading.answers.parts import AskMoney, AskNumber, AskPercent, Part
from silo_mcp.grading.answers.records import GLUE

_MONTH = rf"(?P<month>{'|'.join([*MONTHS, 'sept', *(month[:3] for month in MONTHS)])})(?![a-z])"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, 1)}
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12]\d{3})"
_CLOCK = r"(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?"
_START, _END = r"(?<![\w$€£#])(?<!\d[.,])(?<![A-Z]{2}-)", r"(?![\w%]|[.,]\d)"
# Fuller spellings come first, and hide their text from the later ones.
_SPELLINGS = [
    rf"{_YEAR}(?P<mark>[-/.–])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?){_CLOCK}",
    r"(?P<day>\d\d?)(?P<either_order>[-/.])(?P<month>\d\d?)(?P=either_order)(?P<year>\d{4}|\d\d)",
    rf"{_MONTH}\.?[ /-]?(?:the )?{_DAY}(?:, ?|[ /-]| of ){_YEAR}",
    rf"{_DAY}(?: of |\. |[ /-])?{_MONTH}\.?,?[ /-]?{_YEAR}",
    rf"{_DAY}[/-]{_MONTH}[/-](?P<year>\d\d)",
    rf"{_YEAR}[ /-]{_MONTH}\.?[ /-]{_DAY}",
    rf"{_MONTH}\.?[ -](?:the )?{_DAY}",
    rf"{_DAY}(?: of |[ -])(?!(?-i:may)){_MONTH}",
]
# Every spelling holds one of these, and most answers hold neither.
_DATE_CUE = re.compile(rf"\d[-/.–]\d\d?[-/.–]\d|{'|'.join(_MONTH_NUMBERS)}", re.IGNORECASE)
_OTHER_DAY_BEFORE = re.compile(r"(?<![\w-])\d\d?(?:st|nd|rd|th)?(?:[-–—/]| (?:–|to|and|or) )$")
_OTHER_DAY_AFTER = re.compile(r"[-–—/]\d\d?\b")


def find_dates(line: str) -> list[Mention]:
    if not _DATE_CUE.search(line):
        return []
    dates: list[Mention] = []
    rest = line
    for spelling in _SPELLINGS:
        found = [_read(match, line) for match in re.finditer(_START + spelling + _END, rest, re.IGNORECASE)]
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
    day, month = int(fields["day"]), _MONTH_NUMBERS.get(fields["month"][:3].casefold()) or int(fields["month"])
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


# "No" in "no deals" and "A" in "a deal" are grammar, not options.
_STARTS_A_PHRASE = re.compile(r" (?!(?:and|or|but|because|since|as|is|it|not|the|they|there|with|at|for)\b)[a-z]", re.I)
_NONE = re.compile(
    r"\b(?:none(?! of| else| other)|nobody(?! else)|no[ -]one(?! else))\b|\[ ?\]|\{ ?\}|∅", re.IGNORECASE
)
_NONE_IN_PROSE = re.compile(
    r"\bnone of\b|\bempty (?:set|list)\b|^\(?(?:(?:nothing|nil)\b|(?:empty|zero|0)\)?\.?$)"
    r"|\bthere (?:are|were)(?:n't| not) any\b"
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


Quantity = AskMoney | AskNumber | AskPercent

_YEAR_IN_PROSE = re.compile(r"\b(?:the|our|for|of|from|by|through) (?:19|20)\d\d\b", re.IGNORECASE)
_ADJECTIVE = re.compile(r"\d-(?!(?:ish|to|or)\b)[a-z]{2}", re.IGNORECASE)  # A 30-day window.
_COUNTED = re.compile(r"\b(?:how many|number of) (?:[a-z-]+ ){0,2}?([a-z]*[^su\W]s)\b")
_QUALIFIER = re.compile(r"\d|\b(?:last|past|recent|next|within|than|for|over|that|with|since)\b")
_WORKING = re.compile(r"(?: ?[a-z]+\b){0,3} ?[-+−–×x/÷] ?[$\d](?:[^=;:\n—,]|,\d){0,200}= ?(?=\W?\d)")
_SLOT_OPENS = re.compile(r"[\n;:] ?$")


def find_quantities(line: str, form: Mapping[str, Part]) -> dict[str, list[Mention]]:
    """The figures of a line whose dates and names are masked, as each part of the form that takes one sees them."""
    parts = {name: part for name, part in form.items() if isinstance(part, Quantity)}
    if not parts:
        return {}
    currencies = [part.currency for part in parts.values() if isinstance(part, AskMoney)]
    figures = [one for one in scan_figures(line, currencies) if not _ADJECTIVE.match(line, one.end - 1)]
    # "Of 2026" is a year beside another figure, and a quantity when it is all there is.
    if len(figures) > 1:
        years = {(found.end() - 4, found.end()) for found in _YEAR_IN_PROSE.finditer(line)}
        figures = [one for one in figures if (one.start, one.end) not in years] or figures
    # In "$40 + $2 = $42", only the result counts.
    working: set[int] = set()
    if "=" in line:
        working.update(*(range(one.start, found.end()) for one in figures if (found := _WORKING.match(line, one.end))))
        figures = [one for one in figures if one.start not in working]
    zeros = []
    if nones := find_none(line, in_prose=True):
        starts = {one.start for one in figures} | working
        zeros = [
            none._replace(value=Decimal(0), fit="bare")
            for none in nones
            if none.start not in starts and (not figures or _SLOT_OPENS.search(before(line, none.start)))
        ]
    mentions = {}
    for name, part in parts.items():
        mentions[name] = sorted(zeros + [_as_mention(one, part, line) for one in figures], key=START)
    return mentions


@lru_cache
def unit_of(part: Part) -> str:
    """The unit of measure that a number is asked in, or else the noun that it counts, if the part tells."""
    if not isinstance(part, AskNumber):
        return ""
    what = part.what.lower()
    if noun := part.unit.lower().rpartition(" ")[2] or next(iter(_COUNTED.findall(what)), ""):
        return unit_named(noun) or noun
    return next(filter(None, map(unit_named, re.findall(r"\w+s\b", _QUALIFIER.split(what)[0]))), "")


def _as_mention(figure: Figure | Malformed, part: Quantity, line: str) -> Mention:
    if isinstance(figure, Malformed):
        return Mention(figure.start, figure.end, None, "is not a well-formed figure", "bare")
    unit = unit_of(part)
    if unit == "minute" and figure.scale == 10**6 and line[figure.end - 1] == "m":
        figure = figure._replace(value=figure.value / figure.scale, scale=1, noun="", unit=unit)
    fit = _fit(figure, part, unit)
    flaw = "is not in the unit that was asked for" if fit == "foreign" else ""
    return Mention(figure.start, figure.end, figure.value, flaw, fit, figure)


def _fit(figure: Figure, part: Quantity, unit: str) -> Fit:
    is_plural = bool(figure.noun and re.search("[^su]s$", figure.noun))
    if figure.currency or figure.percent:
        asked = figure.is_in(part.currency) if isinstance(part, AskMoney) else isinstance(part, AskPercent)
        return "marked" if asked and isinstance(part, AskPercent) == figure.percent else "foreign"
    if not isinstance(part, AskNumber):
        is_count = is_plural and figure.value.as_tuple().exponent == 0 and abs(figure.value) < 10_000
        return "other" if figure.unit or is_count else "bare"
    if unit and unit in (figure.unit, figure.noun, f"{figure.noun}s"):
        return "marked"
    if unit and figure.unit:
        return "foreign"
    return "other" if is_plural and unit_named(unit) else "bare"
