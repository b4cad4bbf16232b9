"""Numbers and amounts as spreadsheets display them."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

MARKS = {"point": ".", "comma": ","}

_SYMBOLS = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"),
    "US$": ("USD",),
    "€": ("EUR",),
    "£": ("GBP",),
    "¥": ("JPY", "CNY"),
    "₹": ("INR",),
}
_UNIT = re.compile(r"US\$|[$€£¥₹]|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])")
_FIGURE = {
    mark: re.compile(
        rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}(?:[ '’{other}][0-9]{{2}})*(?:[ '’{other}][0-9]{{3}})+)"
        rf"(?:[{mark}](?P<part>[0-9]*))?(?P<power>[eE][+-]?[0-9]{{1,2}})?"
    )
    for mark, other in (".,", ",.")
}


def readings(text: str) -> dict[str, Decimal]:
    """The value of `text` under each decimal mark that can read it. Its currency is ignored."""
    bare = " ".join(_UNIT.sub("", text, count=1).replace("−", "-").split())
    negative = re.fullmatch(r"-(.*)|(.*)-|\((.*)\)", bare)
    digits = ("".join(negative.groups("")) if negative else bare.removeprefix("+")).strip()
    values = {}
    for mark, pattern in _FIGURE.items():
        if (found := pattern.fullmatch(digits)) and (found["whole"] or found["part"]):
            whole = re.sub(r"\D", "", found["whole"])
            values[mark] = Decimal(f"{'-' * bool(negative)}{whole}.{found['part'] or ''}{found['power'] or ''}")
    return values


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that the figures show, if some can be read in only one way and those all agree."""
    marks = {mark for found in map(readings, texts) if len(found) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else None


def read_figure(text: str, mark: str | None) -> Decimal:
    found = readings(text)
    if not found:
        raise ValueError("is not a number" + ("; write a percentage as the field holds it" if "%" in text else ""))
    if mark:
        if mark not in found:
            raise ValueError(f"is not a number with '{mark}' as its decimal mark")
        return found[mark]
    if len(set(found.values())) > 1:
        point, comma = (f"{found[mark].normalize():f}" for mark in ".,")
        raise ValueError(f"could be {point} or {comma}; pass --decimal point or --decimal comma")
    return next(iter(found.values()))


def read_currency(text: str, currencies: Sequence[str]) -> str:
    """The one of the world's `currencies` that `text` is marked with; the default if it has no mark."""
    unit = _UNIT.search(text)
    if not unit:
        return currencies[0]
    meant = [code for code in currencies if code in _SYMBOLS.get(unit[0], (unit[0],))]
    if len(meant) > 1:
        raise ValueError(f"could be in {' or '.join(meant)}; write the currency's code")
    if not meant:
        raise ValueError(f"is not in this world's currency, {' or '.join(currencies)}")
    return meant[0]
