"""Whether a text gives a value, and whether it gives it as exact or as a bound."""

import re
from datetime import date

from silo_mcp.figures import find_figures

_AMOUNT_BOUND = r"at (?:least|most)|up to|no (?:more|less|fewer) than|or (?:more|less|fewer)|enough|minimum|maximum"
_BOUND_BEFORE = re.compile(rf"\b(?:{_AMOUNT_BOUND}|within|under|over|between|about|around)\W+$", re.IGNORECASE)
_DEADLINE_BEFORE = re.compile(r"\b(?:by|before|after|than|within|between)\W+(?:\w+day\W+)?$", re.IGNORECASE)
_BOUND_AFTER = re.compile(r"\W*(?:\w+\W+)?(?:or (?:more|less|fewer|later|earlier|sooner)|at the (?:lat|earli)est)")


def mentions(text: str, value: object) -> bool:
    """Whether `value` is in `text` as a whole word or phrase, in any case."""
    phrase = re.escape(str(value).strip())
    return bool(phrase and re.search(rf"(?<![^\W_]){phrase}(?![^\W_])", text, re.IGNORECASE))


def states_figure(text: str, figure: float) -> bool:
    return bool(_places_of(text, figure))


def leaves_figure_open(text: str, figure: float) -> bool:
    """Whether other figures may be right too, as after "at least"."""
    places = _places_of(text, figure)
    if not places:
        return bool(re.search(rf"\b(?:{_AMOUNT_BOUND})\b", text, re.IGNORECASE))
    return any(_is_bound(text, place, _BOUND_BEFORE) for place in places)


def fixes_day(text: str, day: date) -> bool:
    """Whether the text gives this very day, and not as a deadline."""
    month, number = rf"{day:%b}[a-z]*\.?", rf"0?{day.day}(?:st|nd|rd|th)?"
    places = [found.span() for found in re.finditer(rf"\b(?:{day}|{number} {month}|{month} {number})\b", text)]
    return bool(places) and not any(_is_bound(text, place, _DEADLINE_BEFORE) for place in places)


def _places_of(text: str, figure: float) -> list[tuple[int, int]]:
    """Where the text gives the figure in digits. In words, a small number is too often just grammar."""
    places = [(found.start, found.end) for found in find_figures(text) if abs(float(found.value)) == abs(figure)]
    return [(start, end) for start, end in places if re.search(r"\d", text[start:end])]


def _is_bound(text: str, place: tuple[int, int], before: re.Pattern[str]) -> bool:
    start, end = place
    return bool(before.search(text[:start]) or _BOUND_AFTER.match(text, end))
