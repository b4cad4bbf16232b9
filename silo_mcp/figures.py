"""The one reader of figures: in prose with `find_figures`, and alone in a spreadsheet's cell with `cell_values`.

Patterns are kept as text and compiled on first use, since most processes never read a figure.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple


class Figure(NamedTuple):
    """A number, amount or percentage, written at `text[start:end]`."""

    value: Decimal
    """With its sign and scale applied. Cents are given in dollars, and 42.5% is 42.5."""
    start: int
    end: int
    currency: str = ""
    """A code such as "EUR", a symbol that several currencies share ("$" or "¥"), or nothing."""
    percent: bool = False
    scale: int = 1
    """What its scale words multiplied it by: 1000 for "$5k"."""
    noun: str = ""
    """What it counts, in lower case: "deals" for "4 stalled deals"."""
    unit: str = ""
    """The noun's usual name, if it is a unit of measure: "hour" for "9h" and for "9 business hours"."""

    def is_in(self, currency: str) -> bool:
        """Whether it is marked with this code, or with a symbol that may stand for it."""
        return currency in _SHARED_SYMBOLS.get(self.currency, (self.currency,))


class Malformed(NamedTuple):
    """Digits that give no one value, such as "$5,00,0", or a fraction."""

    start: int
    end: int


def _split(words: str) -> list[str]:
    return words.split()


MONTHS = _split("january february march april may june july august september october november december")

# Numerals.

_SMALL = _split(
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = _split("twenty thirty forty fifty sixty seventy eighty ninety")
_WORDS = {word: value for value, word in enumerate(_SMALL)} | {word: 20 + 10 * i for i, word in enumerate(_TENS)}
_LARGE = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9, "trillion": 10**12}
_SHORT = {"k": 10**3, "grand": 10**3, "b": 10**9, "bn": 10**9} | dict.fromkeys(["m", "mm", "mn", "mil", "mio"], 10**6)
_SCALES = {"dozen": 12, "hundred": 100} | _LARGE | {f"{word}s": value for word, value in _LARGE.items()} | _SHORT

_UNDER_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})\b"
_UNDER_1000 = rf"(?:(?:{_UNDER_100}|a)[ -]hundred\b(?:(?: and)? {_UNDER_100})?|{_UNDER_100})"
_LARGE_WORD = f"(?:{'|'.join(_LARGE)})"
_IN_WORDS = (
    rf"(?:half )?a(?= (?:dozen|{_LARGE_WORD})\b)"
    rf"|(?:(?:{_UNDER_1000}) {_LARGE_WORD}(?:,| and)? ){{0,4}}{_UNDER_1000}"
    rf"(?: and a half\b| point(?: (?:{'|'.join(_SMALL[:10])})\b){{1,9}})?"
)
_IN_DIGITS = r"(?:\d{1,3}(?: \d{3}(?!\d)){1,9}|\d++|(?=\.\d))(?:[.,'_]\d++)*+(?:e[+-]?\d++)?"
_MOST_DIGITS = 60
_WITH_MARK = {
    mark: rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}(?:[ '’{other}][0-9]{{2}})*(?:[ '’{other}][0-9]{{3}})+)"
    rf"(?:[{mark}](?P<part>[0-9]*))?(?P<power>[eE][+-]?[0-9]{{1,2}})?"
    for mark, other in (".,", ",.")
}


def _values_by_mark(digits: str, sign: str = "") -> dict[str, Decimal]:
    values = {}
    for mark, pattern in _WITH_MARK.items():
        if (found := re.fullmatch(pattern, digits)) and (found["whole"] or found["part"]):
            whole = re.sub(r"\D", "", found["whole"])
            values[mark] = Decimal(f"{sign}{whole}.{found['part'] or ''}{found['power'] or ''}")
    return values


def _digits_value(digits: str) -> Decimal | None:
    """None if no country groups digits like this. A lone point is a decimal point."""
    if len(digits) > _MOST_DIGITS or re.match(r"\d{2,},\d{4}|[1-9],\d{4}|\d{4,},\d{3}", digits):
        return None
    values = _values_by_mark(digits.replace("_", " "))
    return values.get(".", values.get(","))


def _words_value(phrase: str) -> Decimal:
    phrase = phrase.lower().replace("and a half", "point five").replace("half a", "zero point five")
    whole, _, places = phrase.partition(" point ")
    total = group = 0
    for word in re.findall("[a-z]+", whole):
        if word == "hundred":
            group *= 100
        elif word in _LARGE:
            total, group = total + group * _LARGE[word], 0
        elif word != "and":
            group += 1 if word == "a" else _WORDS[word]
    return Decimal(f"{total + group}." + "".join(str(_WORDS[word]) for word in places.split()))


def _scaled(value: Decimal, phrase: str, scale: int) -> Decimal:
    """In "two million five thousand", the last word scales only the five."""
    larger = [_LARGE[word] for word in re.findall(_LARGE_WORD, phrase.lower())]
    rest = value % min(larger) if larger and min(larger) > scale else value
    return value - rest + rest * scale


# Currencies and units.

_CODES = _split(
    "USD EUR GBP JPY CNY RMB INR CAD AUD NZD SGD HKD CHF SEK NOK DKK PLN CZK HUF MXN BRL ARS CLP ZAR NGN KRW TWD THB "
    "IDR MYR VND AED SAR ILS RUB UAH PHP PKR EGP KES COP"
)
_SHARED_SYMBOLS = {"$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN"), "¥": ("JPY", "CNY")}
_SYMBOLS = {"$": "$", "€": "EUR", "£": "GBP", "¥": "¥", "₹": "INR", "₩": "KRW", "₽": "RUB", "₪": "ILS", "₺": "TRY"}
_SYMBOLS |= {"us$": "USD", "us $": "USD", "$us": "USD", "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD"}
_SYMBOLS |= {"nz$": "NZD", "s$": "SGD", "hk$": "HKD", "mx$": "MXN", "r$": "BRL", "rs": "INR", "rs.": "INR"}
_SYMBOLS |= {"₱": "PHP", "₫": "VND", "฿": "THB", "₴": "UAH", "₦": "NGN", "円": "JPY", "元": "CNY"}
_MARK_WORDS = {"dollar": "$", "buck": "$", "us dollar": "USD", "u.s. dollar": "USD", "canadian dollar": "CAD"}
_MARK_WORDS |= {"australian dollar": "AUD", "canadian": "CAD", "euro": "EUR", "pound": "GBP", "yen": "JPY"}
_MARK_WORDS |= {"yuan": "CNY", "rupee": "INR", "franc": "CHF", "peso": "MXN", "kr": "SEK", "cent": "¢", "¢": "¢"}
_MARK_WORDS |= dict.fromkeys(["%", "percent", "per cent", "per-cent", "pct", "percentage point"], "%")

# Each unit of measure, with its short forms.
_UNITS = {
    "second": ["sec"],
    "minute": ["min"],
    "hour": ["h", "hr"],
    "day": ["d", "workday", "weekday"],
    "week": ["wk"],
    "month": ["mo"],
    "year": ["yr"],
    "point": ["pt", "sp"],
    "gram": [],
    "kilogram": ["kg", "kilo"],
    "lb": [],
    "tonne": ["ton"],
    "litre": ["liter"],
    "gallon": [],
    "metre": ["meter"],
    "kilometre": ["km", "kilometer"],
    "mile": [],
    "pallet": [],
    "carton": [],
}
_UNIT_NAMES = {form + s: unit for unit, short in _UNITS.items() for form in (unit, *short) for s in ("", "s")}
# The words that end a noun phrase.
_NO_NOUN = (
    "a|across|after|against|all|an|and|are|as|at|because|before|besides|between|but|by|each|for|from|had|has|have|if|"
    "in|is|it|its|less|minus|of|on|or|out|over|per|perhaps|plus|since|so|than|that|the|this|thus|times|to|towards|"
    "under|unless|until|versus|vs|was|were|when|whereas|which|who|with|within|worth|does|excludes|includes|remains"
)
_NOUN_PHRASE = rf"(?i)\+?[ -]?((?:(?!(?:{_NO_NOUN})\b)[a-z]{{1,30}}\b[ -]?){{1,3}})"


def unit_named(word: str) -> str:
    """The usual name of a unit of measure, such as "hour" for "hrs". Nothing for any other word."""
    return _UNIT_NAMES.get(word.lower(), "")


def _mark(written: str) -> str:
    written = written.lower()
    return _SYMBOLS.get(written) or _MARK_WORDS.get(written.removesuffix("s")) or written[:3].upper()


def _noun(trailing: str) -> str:
    """Of the words that follow a figure, the first unit or plural, else the first."""
    if (apart := re.match(r"(?i) (?:in |\((?:in )?)([a-z]+)[).,;\n]", trailing)) and unit_named(apart[1]):
        return apart[1].lower()
    found = re.match(_NOUN_PHRASE, trailing)
    phrase = re.sub(r"\w+-\w+ (?=\w+s\b)", "", found[1].lower()) if found else ""  # "Business-hour minutes".
    words: list[str] = re.findall("[a-z]+", phrase)
    heads = (word for word in words if unit_named(word) or re.search("[^su]s$", word))
    return next(heads, words[0] if words else "")


# Figures in prose.

_MONTH = f"(?:sept|{'|'.join(f'{month[:3]}(?:{month[3:]})?' for month in MONTHS)})"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\w%]|[.,]\d| ?(?:dollar|euro|usd))"
_YEAR = r"(?:19|20)\d\d(?![\d%]|[.,]\d| ?(?:dollar|euro|usd))"
_ALONE = r"(?<![\w.,$€£¥])"
_NO_FIGURE = "|".join(
    [
        r"(?<!\w)(?:https?://|www\.)\S+",
        rf"{_ALONE}(?:\d{{4}}([-/.])\d\d?\1\d\d?(?:T[\d:.+Z-]{{2,24}})?|\d\d?([-/.])\d\d?\2\d\d(?:\d\d)?)(?!\d)",
        rf"\b{_MONTH}\.? {_DAY}(?:,? {_YEAR})?",
        rf"{_ALONE}{_DAY} (?:of )?(?!(?-i:may)){_MONTH}\b(?:,? {_YEAR})?",
        rf"{_ALONE}\d\d?(?::\d\d){{1,2}}(?!\d)(?: ?[ap]\.?m\b)?",
        rf"{_ALONE}\d\d?(?:\.\d\d)? ?(?:[ap]\.?m\b|o'clock)",
        rf"\b(?:{_MONTH}|[qh][1-4]|fy|cy|fiscal|year|in|since|during|until|early|late|mid)\.?(?: of)?[ -]{_YEAR}"
        r"(?:[-/]\d\d(?:\d\d)?\b){0,2}",
        rf"{_ALONE}{_YEAR}(?:[ -][qh][1-4]|-(?:0[1-9]|1[0-2])|'s)\b",
        r"\b(?:on|of|by|since) \d\d?/\d\d?\b(?:/\d++)?",
        r"(?<!\w)'\d\d\b(?![.,]\d|')",
        r"(?:#|\bid:? |\bfy |\bno\. ?(?=\d++(?! ?\w)))\d++",
    ]
)
_NOT_FIGURES = rf"(?i)(?:(?<!\w)(?=[\w'])|(?=#))(?:{_NO_FIGURE})"  # the first group is only for speed
_CODE_WORD = r"(?<!\w)[^\W\d]\w*+(?:[-/]\w++|(?<=\d)\.\d++)*+"
_MARKUP = r"(?<!\d)\*++|\*++(?!\d)|[`\\\u00ad\u200b-\u200f\u2060\ufeff]|(?<!\w)_++|(?<!_)_++(?!\w)"
_MINUS_BEFORE = r"(?i)(?:(?<![\w%)\x00-])[-–—]|− ?|\b(?:minus|negative) |(?:[:=;]|\bis) ?[-–] )\Z"
_MINUS_AFTER = r"[-−][.;,)\n]"
_BRACKET_OPENS_VALUE = r"(?i)(?:[\n:;=,]|\b(?:is|was|are|be|of|to|at|equals|totals)) ?\(\Z"
_PRONOUN_BEFORE = r"(?i)\b(?:the(?: \w+)?|this|that|which|no|each|any|every|a \w+|\w+est)[ -]\Z"
_PRONOUN_AFTER = r"(?i)-|'s| (?:of (?:the|our|its|their) (?!\d)|by one|another|can|could|might|would)"
_FRACTION = r"(?i)[ -](?:half|thirds?|quarters|fifths?|tenths?)\b|⁄|[¼-¾]| ?(?:bps|basis points?)\b"
_CONTEXT = 60  # Looking only this far around a figure keeps reading linear in the text.


def find_figures(text: str, currencies: Iterable[str] = ()) -> Iterator[Figure]:
    """Each number, amount and percentage in `text`, in order, whether in digits or in English words. Never raises.

    Ids, dates, times and links hold no figures, and Markdown is seen through. An amount in accountants' brackets is
    negative. `currencies` names the codes that the text is expected to hold, which need not be common ones.
    """
    return (found for found in scan_figures(text, currencies) if isinstance(found, Figure))


def scan_figures(text: str, currencies: Iterable[str] = ()) -> Iterator[Figure | Malformed]:
    """As `find_figures`, but it also yields what looks like a figure and cannot be read."""
    return iter(_scan(text, frozenset(currencies)))


@lru_cache(maxsize=16)  # the checks on one message each read it
def _scan(text: str, expected: frozenset[str]) -> tuple[Figure | Malformed, ...]:
    pattern = _figure_pattern(expected)

    def hide_id(word: re.Match[str]) -> str:
        is_id = not word[0].isalpha() and any(map(str.isdigit, word[0])) and not pattern.match(word[0])
        return "\x00" * len(word[0]) if is_id else word[0]

    plain, places = _without_markup(text)
    plain = re.sub(_CODE_WORD, hide_id, re.sub(_NOT_FIGURES, lambda found: "\x00" * len(found[0]), plain))
    read = filter(None, (_read(match, expects_money=bool(expected)) for match in pattern.finditer(plain)))
    return tuple(found._replace(start=places[found.start], end=places[found.end - 1] + 1) for found in read)


def _without_markup(text: str) -> tuple[str, Sequence[int]]:
    """The text in plain characters, and the place in `text` of each."""
    dropped = {place for found in re.finditer(_MARKUP, text) for place in range(*found.span())}
    if not dropped and text.isascii():
        return text, range(len(text))
    places = [place for place in range(len(text)) if place not in dropped]
    return "".join(_plain_character(text[place]) for place in places), places


@lru_cache(maxsize=1024)
def _plain_character(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    usual = {"’": "'", "‐": "-", "‑": "-"}.get(character) or unicodedata.normalize("NFKC", character)
    return usual if len(usual) == 1 and not usual.isdigit() else character


@lru_cache
def _figure_pattern(currencies: frozenset[str]) -> re.Pattern[str]:
    def any_of(*spellings: str) -> str:
        return "|".join(re.escape(spelling) for spelling in sorted(spellings, key=len, reverse=True))

    codes, symbols = any_of(*_CODES, *filter(None, currencies)), any_of(*_SYMBOLS)
    return re.compile(
        r"(?!\s|(?<=[a-z])[a-z])"  # only for speed
        rf"(?:(?:(?<![a-z])|(?![a-z]))(?P<prefix>(?:{codes})(?: ?\$)?|{symbols}) ?(?P<inner>[-−–(] ?)?|(?<![\w.])"
        r"|(?<=[a-z.]\.)(?=\d))"
        rf"(?:(?P<digits>{_IN_DIGITS})|(?P<words>{_IN_WORDS}))"
        rf"(?P<scales>(?:[ -]?(?:{any_of(*_SCALES)})(?![\w&-])){{0,2}})"
        r"(?(inner)(?P<closed>\))?)"
        rf"(?:(?: in | \((?:in )?|[ -])?(?P<suffix>(?:{any_of(*_MARK_WORDS)})s?"
        # A code or symbol that runs into the next figure is that figure's.
        rf"|(?:(?:{codes})\b|{symbols})(?! ?[-$]?\d|\(\d))(?![a-z]))?"
        rf"(?:(?:(?<=[a-z]),? (?:and )?| and )(?P<cents>\d\d?|{_UNDER_100}) cents?\b)?"
        rf"(?P<glued>(?!(?:x|{any_of(*_UNIT_NAMES)})\b)\w++)?",
        re.IGNORECASE | re.ASCII,
    )


def _read(match: re.Match[str], expects_money: bool) -> Figure | Malformed | None:
    """None for an ordinal, a code that begins with digits, or "one" as a pronoun."""
    start, end = match.span()
    leading = "\n" * (start <= _CONTEXT) + match.string[max(start - _CONTEXT, 0) : start]
    trailing = match.string[end : end + _CONTEXT] + "\n"
    if match["glued"] and not match["prefix"]:
        return None
    if match[0].lower() == "one" and (re.search(_PRONOUN_BEFORE, leading) or re.match(_PRONOUN_AFTER, trailing)):
        return None

    marks = {_mark(written) for written in (match["prefix"], match["suffix"]) if written}
    exact_marks = marks - _SHARED_SYMBOLS.keys()
    value = _digits_value(match["digits"]) if match["digits"] else _words_value(match["words"])
    if value is None or match["glued"] or len(exact_marks) > 1 or re.match(_FRACTION, trailing):
        return Malformed(start, end)
    mark, scale = min(exact_marks or marks, default=""), 1
    for word in re.findall("[a-z]+", match["scales"].lower()):
        scale *= _SCALES[word]
    value = _scaled(value, match["words"] or "", scale)
    if mark == "¢":
        value, mark = value / 100, "$"
    if cents := match["cents"]:
        value, mark = value + (Decimal(cents) if cents.isdigit() else _words_value(cents)) / 100, mark or "$"

    if minus := re.search(_MINUS_BEFORE, leading):
        start, value = start - len(minus[0].lstrip(":=; ")), -value
    elif _is_negative(match, leading, trailing, is_count=not (expects_money or mark) and match[0].isdigit()):
        value = -value
    noun = _noun(trailing)
    return Figure(value, start, end, mark.strip("%"), mark == "%", scale, noun, "" if mark else unit_named(noun))


def _is_negative(match: re.Match[str], leading: str, trailing: str, is_count: bool) -> bool:
    inner = (match["inner"] or "").strip()
    if inner == "(":
        return bool(match["closed"]) or trailing.startswith(")")
    # Accountants bracket amounts and rates; around a bare count, brackets are only an aside.
    in_brackets = not is_count and trailing.startswith(")") and re.search(_BRACKET_OPENS_VALUE, leading)
    return bool(inner or in_brackets or re.match(_MINUS_AFTER, trailing))


# A figure alone in a cell.

_CELL_CURRENCY = r"US\$|[$€£¥₹]|(?<![A-Za-z])(?:S?Fr\.|[A-Z]{3}(?![A-Za-z]))"
_PLAIN_SIGNS = str.maketrans("−－，．０１２３４５６７８９", "--,.0123456789")
_PLAIN_CELL = r"-?[0-9]+(\.(?:[0-9]{1,2}|[0-9]{4,}))?"


def cell_values(text: str) -> dict[str, Decimal]:
    """The value of a cell under each decimal mark, "." or ",", that can read it. Its currency is ignored."""
    if plain := re.fullmatch(_PLAIN_CELL, text):
        return dict.fromkeys("." if plain[1] else ".,", Decimal(text))
    parts = re.split(_CELL_CURRENCY, text, maxsplit=1)
    if len(parts) > 1 and all(re.search("[0-9]", part) for part in parts):  # 12€50 is not 1250.
        return {}
    bare = " ".join("".join(parts).translate(_PLAIN_SIGNS).split())
    bare = re.sub(r"(?<=[0-9][.,])[-–—]{1,2}(?![0-9])", "00", bare)  # The dash in 12.- is no minus, but no cents.
    negative = re.fullmatch(r"-(.*)|(.*)-|\((.*)\)", bare)
    digits = "".join(negative.groups("")) if negative else bare.removeprefix("+")
    return _values_by_mark(digits.strip(), "-" if negative else "")


def is_currency(code: str) -> bool:
    return code in _CODES


def cell_currencies(text: str) -> tuple[str, ...]:
    """The codes that a cell's symbol or code may stand for. Empty if it has neither."""
    if not (found := re.search(_CELL_CURRENCY, text)):
        return ()
    mark = "CHF" if found[0].endswith("Fr.") else _SYMBOLS.get(found[0].lower(), found[0])
    return _SHARED_SYMBOLS.get(mark, (mark,))
