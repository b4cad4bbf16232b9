"""Finding a fact in an email, however it is spelled."""

import re

from silo_mcp import Money, find_figures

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
    """Whether `text` gives the amount, in its currency or as bare digits that measure nothing else."""
    for figure in find_figures(text):
        is_bare = not (figure.currency or figure.percent or figure.unit) and text[figure.end - 1].isdigit()
        if abs(figure.value) == amount.amount and (is_bare or figure.is_in(amount.currency)):
            return True
    return False


def passages(text: str) -> set[str]:
    """Every run of words that is too long to be shared by chance."""
    found = words(text)
    return {" ".join(found[n : n + QUOTE_LENGTH]) for n in range(len(found) - QUOTE_LENGTH + 1)}
