"""Numbers, amounts and percentages, with their sign, scale and unit."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from silo_mcp.grading.answers.mentions import MASK, Mention, after, before
from silo_mcp.grading.answers.numerals import DIGITS, SCALES, WORDS, digits_value, scaled, words_value
from silo_mcp.grading.answers.vocabulary import MONTHS

_CODES = re.split(
    " ",
    "USD EUR GBP JPY CNY RMB INR CAD AUD NZD SGD HKD CHF SEK NOK DKK PLN CZK HUF MXN BRL ARS CLP ZAR NGN KRW TWD THB "
    "IDR MYR VND AED SAR ILS RUB UAH PHP PKR EGP KES COP",
)
_DOLLARS = {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN"}
_SYMBOLS = {"$": "$", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "₽": "RUB", "₪": "ILS", "₺": "TRY"}
_SYMBOLS |= {"us$": "USD", "us $": "USD", "$us": "USD", "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD"}
_SYMBOLS |= {"nz$": "NZD", "s$": "SGD", "hk$": "HKD", "mx$": "MXN", "r$": "BRL", "rs": "INR", "rs.": "INR"}
_SYMBOLS |= {"₱": "PHP", "₫": "VND", "฿": "THB", "₴": "UAH", "₦": "NGN", "円": "JPY", "元": "CNY"}
_UNIT_WORDS = {"dollar": "$", "buck": "$", "us dollar": "USD", "u.s. dollar": "USD", "canadian dollar": "CAD"}
_UNIT_WORDS |= {"australian dollar": "AUD", "canadian": "CAD", "euro": "EUR", "pound": "GBP", "yen": "JPY"}
_UNIT_WORDS |= {"yuan": "CNY", "rupee": "INR", "franc": "CHF", "peso": "MXN", "kr": "SEK", "cent": "¢", "¢": "¢"}
_UNIT_WORDS |= dict.fromkeys(["%", "percent", "per cent", "per-cent", "pct", "percentage point"], "%")

_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_YEAR = r"(?:19|20)\d\d(?![\d%]|[.,]\d)"
_NOT_FIGURES = re.compile(
    "|".join(
        [
            r"(?<!\w)(?:https?://|www\.)\S+",
            r"(?<![\w.,$])\d\d?(?::\d\d){1,2}(?!\d)(?: ?[ap]\.?m\b)?",
            r"(?<![\w.,$])\d\d?(?:\.\d\d)? ?(?:[ap]\.?m\b|o'clock)",
            rf"\b(?:{_MONTH}|[qh][1-4]|fy|cy|fiscal|year|in|since|during|until|early|late|mid)\.?(?: of)?[ -]{_YEAR}"
            r"(?:[-/]\d\d(?:\d\d)?\b)?",
            rf"(?<![\w.,$]){_YEAR}(?:[ -][qh][1-4]|-(?:0[1-9]|1[0-2])|'s)\b",
            r"\b(?:on|of|by|since) \d\d?/\d\d?\b",
            r"(?<!\w)'\d\d\b(?![.,]\d|')",
            r"(?:#|\bid:? |\bfy |\bno\. ?(?=\d++(?! ?\w)))\d++",
            r"(?<![\w.,$])\d++-(?!(?:million|thousand|dollar|percent|ish|to|or)\b)[a-z]{2,}",  # A 30-day window.
        ]
    ),
    re.IGNORECASE,
)
_CODE_WORD = re.compile(r"(?<!\w)[^\W\d]\w*+(?:[-/]\w++|(?<=\d)\.\d++)*+")
_MINUS_ATTACHED = re.compile(r"(?:(?<![\w%)\x00-])[-–—]|− ?|\b(?:minus|negative) |(?:[:=;\n]|\bis) ?[-–] )$", re.I)
_MINUS_TRAILING = re.compile(r"[-−](?:[.;,)]|\n)")
_BRACKET_OPENS_VALUE = re.compile(r"(?:[\n:;=,]|\b(?:is|was|are|be|of|to|at|equals|totals)) ?\($", re.IGNORECASE)
_PRONOUN_BEFORE = re.compile(r"\b(?:the(?: \w+)?|this|that|which|no|each|any|every|a \w+|\w+est)[ -]$", re.IGNORECASE)
_PRONOUN_AFTER = re.compile(r"-|'s| (?:of (?:the|our|its|their) (?!\d)|by one|another|can|could|might|would)", re.I)
_LEADS_TO_YEAR = re.compile(r"\b(?:the|our|for|of|from|by|through) $", re.IGNORECASE)
_FRACTION = re.compile(r"[ -](?:half|thirds?|quarters|fifths?|tenths?)\b|⁄| ?(?:bps|basis points?)\b", re.IGNORECASE)


def is_currency(figure: Mention, currency: str) -> bool:
    return figure.unit == currency or (figure.unit == "$" and currency in _DOLLARS)


@lru_cache
def _figure_pattern(currencies: frozenset[str]) -> re.Pattern[str]:
    def any_of(*spellings: str) -> str:
        return "|".join(re.escape(spelling) for spelling in sorted(spellings, key=len, reverse=True))

    codes, symbols, scale = any_of(*_CODES, *currencies), any_of(*_SYMBOLS), any_of(*SCALES)
    return re.compile(
        rf"(?:(?:(?<![a-z])|(?![a-z]))(?P<prefix>(?:{codes})(?: ?\$)?|{symbols}) ?(?P<inner>[-−–(] ?)?|(?<![\w.])"
        r"|(?<=[a-z.]\.)(?=\d))"
        rf"(?:(?P<digits>{DIGITS})|(?P<words>{WORDS}))"
        rf"(?P<scales>(?:[ -]?(?:{scale})(?![\w&-])){{0,2}})"
        r"(?(inner)(?P<closed>\))?)"
        rf"(?:(?: in | \(|[ -])?(?P<suffix>(?:{any_of(*_UNIT_WORDS)})s?"
        # A code or symbol that runs into the next figure is that figure's.
        rf"|(?:(?:{codes})\b|{symbols})(?! ?[-$]?\d|\(\d))(?![a-z]))?"
        r"(?: and (?P<cents>\d\d?) cents?\b)?"
        r"(?P<glued>(?!(?:x|h|d|hrs?|hours?|days?|mins?|kg)\b)\w++)?",
        re.IGNORECASE | re.ASCII,
    )


def find_figures(line: str, currencies: frozenset[str] = frozenset()) -> list[Mention]:
    """The figures of a line whose dates and names are masked. `currencies` adds to the codes that are known."""
    pattern = _figure_pattern(currencies)

    def hide_id(word: re.Match[str]) -> str:
        is_id = any(letter.isdigit() for letter in word[0]) and not pattern.match(word[0])
        return MASK * len(word[0]) if is_id else word[0]

    line = _CODE_WORD.sub(hide_id, _NOT_FIGURES.sub(lambda found: MASK * len(found[0]), line))
    figures = list(_figures(pattern, line, asks_money=bool(currencies)))
    # "Of 2026" is a year beside another figure, and a quantity when it is all there is.
    return [figure for figure in figures if not _may_be_year(figure, line)] or figures


def _figures(pattern: re.Pattern[str], line: str, *, asks_money: bool) -> Iterator[Mention]:
    for match in pattern.finditer(line):
        is_ordinal_or_id = match["glued"] and not match["prefix"]
        if not is_ordinal_or_id and not _is_pronoun(match, line):
            yield _signed(_unsigned(match, line), match, line, asks_money)


def _is_pronoun(match: re.Match[str], line: str) -> bool:
    return match[0].lower() == "one" and bool(
        _PRONOUN_BEFORE.search(before(line, match.start())) or _PRONOUN_AFTER.match(after(line, match.end()))
    )


def _may_be_year(figure: Mention, line: str) -> bool:
    return bool(re.fullmatch(_YEAR, figure.text(line)) and _LEADS_TO_YEAR.search(before(line, figure.start)))


def _unsigned(match: re.Match[str], line: str) -> Mention:
    units = {_unit(mark) for mark in (match["prefix"], match["suffix"]) if mark}
    unit = min(units - {"$"} or units, default="")
    value = digits_value(match["digits"]) if match["digits"] else words_value(match["words"])
    if value is None or match["glued"] or len(units - {"$"}) > 1 or _FRACTION.match(after(line, match.end())):
        return Mention(*match.span(), None, "is not a well-formed figure", unit)
    value = scaled(value, match["words"] or "", re.findall("[a-z]+", match["scales"].lower()))
    if unit == "¢":
        value, unit = value / 100, "$"
    if match["cents"]:
        value = (value * 100 + int(match["cents"])) / 100
    return Mention(*match.span(), value, unit=unit)


def _unit(mark: str) -> str:
    mark = mark.lower()
    return _SYMBOLS.get(mark) or _UNIT_WORDS.get(mark.removesuffix("s")) or mark[:3].upper()


def _signed(figure: Mention, match: re.Match[str], line: str, asks_money: bool) -> Mention:
    if figure.flaw:
        return figure
    leading, trailing = before(line, figure.start), after(line, figure.end)
    if minus := _MINUS_ATTACHED.search(leading):
        return replace(figure, start=figure.start - len(minus[0].lstrip(":=;\n ")), value=-figure.value)
    inner = (match["inner"] or "").strip()
    if inner == "(":
        negative = bool(match["closed"]) or trailing.startswith(")")
    else:
        # Accountants bracket amounts and rates; around a bare count, brackets are only an aside.
        is_count = not (asks_money or figure.unit) and match[0].isdigit()
        in_brackets = not is_count and trailing.startswith(")") and _BRACKET_OPENS_VALUE.search(leading)
        negative = bool(inner or in_brackets or _MINUS_TRAILING.match(trailing))
    return replace(figure, value=-figure.value) if negative else figure
