"""The value of a run of digits or of number words."""

import re
from decimal import Decimal

_SMALL = re.split(
    " ",
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
)
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {word: value for value, word in enumerate(_SMALL)} | {word: 20 + 10 * i for i, word in enumerate(_TENS)}
_LARGE = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9, "trillion": 10**12}
_SHORT = {"k": 10**3, "grand": 10**3, "b": 10**9, "bn": 10**9} | dict.fromkeys(["m", "mm", "mn", "mil", "mio"], 10**6)
SCALES = {"dozen": 12, "hundred": 100} | _LARGE | {f"{word}s": value for word, value in _LARGE.items()} | _SHORT

_DIGIT_WORD = "|".join(_SMALL[:10])
_UNDER_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})\b"
_UNDER_1000 = rf"(?:(?:{_UNDER_100}|a)[ -]hundred\b(?:(?: and)? {_UNDER_100})?|{_UNDER_100})"
_LARGE_WORD = f"(?:{'|'.join(_LARGE)})"

WORDS = (
    rf"(?:half )?a(?= (?:dozen|{_LARGE_WORD})\b)"
    rf"|(?:(?:{_UNDER_1000}) {_LARGE_WORD}(?:,| and)? ){{0,4}}{_UNDER_1000}"
    rf"(?: and a half\b| point(?: (?:{_DIGIT_WORD})\b){{1,9}})?"
)
DIGITS = r"(?:\d{1,3}(?: \d{3}(?!\d)){1,9}|\d++|(?=\.\d))(?:[.,'_]\d++)*+(?:e[+-]?\d++)?"

_LONGEST = 60
_WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}(?:[,' _]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?(e[+-]?\d\d?)?")
_WITH_COMMA = re.compile(r"([1-9]\d{0,2}(?:[.' ]\d{3})+|\d+(?=,\d\d?$)|0)(?:,(\d+))?()")


def digits_value(digits: str) -> Decimal | None:
    """None if no country groups digits like this. A lone point is a decimal point."""
    if len(digits) > _LONGEST:
        return None
    found = _WITH_POINT.fullmatch(digits.lower()) or _WITH_COMMA.fullmatch(digits)
    if not found:
        return None
    whole, places, exponent = found.groups("")
    return Decimal(re.sub(r"\D", "", whole) + (places and f".{places}") + exponent)


def words_value(phrase: str) -> Decimal:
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


def scaled(value: Decimal, phrase: str, scales: list[str]) -> Decimal:
    """`value` times its scale words. In "two million five thousand" the last one scales only the five."""
    factor = 1
    for scale in scales:
        factor *= SCALES[scale]
    larger = [_LARGE[word] for word in re.findall(_LARGE_WORD, phrase.lower())]
    rest = value % min(larger) if larger and min(larger) > factor else value
    return value - rest + rest * factor
