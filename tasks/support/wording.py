"""Finding a fact in an email, however it is spelled."""

import re
from decimal import Decimal

from silo_mcp import Money

_DOLLARS_AND_CENTS = re.compile(r"(\d+) dollars?,? (?:and )?(\d\d?) cents?", re.IGNORECASE)
_FIGURE = re.compile(
    r"(?<![^\W_])(?<![^\W_]-)(?<!\d[.,/:])"  # not the tail of an id, a date or a longer figure
    r"(?:(?P<grouped>\d{1,3}(?:,\d{3})+(?:\.\d+)?)|(?P<plain>\d+(?:[.,]\d+)?))"
    r"(?![.,]?\d|[/:]\d|[^\W_]|[ -]?(?:%|percent|(?:business |working )?(?:day|hour)s?\b))",
    re.IGNORECASE,
)
QUOTE_LENGTH = 7


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def mentions(text: str, phrase: str) -> bool:
    """Whether `text` holds a code, name or address whole, in any case and with any spacing or punctuation."""
    letters = "".join(words(phrase))
    if letters not in "".join(words(text)):
        return False
    return re.search(r"(?<![^\W_])" + r"[\W_]*".join(letters) + r"(?![^\W_])", text.casefold()) is not None


def mentions_amount(text: str, amount: Money) -> bool:
    text = _DOLLARS_AND_CENTS.sub(lambda found: f"{found[1]}.{int(found[2]):02}", text.replace("\\", ""))
    text = re.sub("usd", " ", text, flags=re.IGNORECASE)
    figures = (grouped.replace(",", "") or plain.replace(",", ".") for grouped, plain in _FIGURE.findall(text))
    return amount.amount in map(Decimal, figures)


def passages(text: str) -> set[str]:
    """Every run of words that is too long to be shared by chance."""
    found = words(text)
    return {" ".join(found[n : n + QUOTE_LENGTH]) for n in range(len(found) - QUOTE_LENGTH + 1)}
