"""Where a text gives an amount, code or name, however it is spelled."""

import re
from collections.abc import Iterator
from functools import lru_cache

from silo_mcp.figures import Figure, find_figures, is_currency
from silo_mcp.world.money import Money

Fact = Money | str
Span = tuple[int, int]

UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
"""The scripts that put no space between words, or none before an ending."""
_CHANGE_OF_SCRIPT = rf"(?<=[{UNSPACED}])(?=[0-9A-Za-z])|(?<=[0-9A-Za-z])(?=[{UNSPACED}])"
_WIDEST_GAP = 3
_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def spaced(text: str) -> str:
    """With a space round each code or figure that stands in a script without spaces, so that it is a whole word."""
    return text if text.isascii() else re.sub(_CHANGE_OF_SCRIPT, " ", text)


def mentions(text: str, fact: Fact) -> bool:
    """Whether `text` gives an amount, or a code, name or phrase as a whole, in any case, spacing or punctuation."""
    return any(spans_of(spaced(text), fact))


def spans_of(text: str, fact: Fact) -> Iterator[Span]:
    if isinstance(fact, Money):
        for figure in _figures_beside(text, fact):
            is_bare = not (figure.currency or figure.percent or figure.unit) and text[figure.end - 1].isdigit()
            if abs(figure.value) == abs(fact.amount) and (is_bare or figure.is_in(fact.currency)):
                yield figure.start, figure.end
    elif (letters := _letters_of_fact(fact)) and letters in _letters_of(text):
        yield from _whole(text, letters, "." in fact)


def _figures_beside(text: str, fact: Money) -> Iterator[Figure]:
    """Where signs do not matter a common currency need not be named, so the checks on a message share one scan."""
    return find_figures(text, () if is_currency(fact.currency) else [fact.currency])


@lru_cache(maxsize=16)  # one message is searched for many facts and secrets
def _letters_of(text: str) -> str:
    return "".join(words(text))


@lru_cache(maxsize=1024)  # the same secrets of a world are looked for in every message
def _letters_of_fact(fact: str) -> str:
    return "".join(words(fact))


def _whole(text: str, letters: str, has_point: bool) -> Iterator[Span]:
    """Where some words in a row spell `letters`. A pattern for each fact would take longer to compile than to use."""
    # A full stop goes on with a number or a version, but after any other code it ends the sentence.
    goes_on = r"[-/.][0-9]" if letters.isdigit() or has_point else r"[-/][0-9]"
    parts, done = [(found[0].casefold(), *found.span()) for found in _WORD.finditer(text)], 0
    for first, (spelt, start, end) in enumerate(parts):
        if start < done or not letters.startswith(spelt):
            continue
        for word, word_start, word_end in parts[first + 1 : first + len(letters)]:
            if word_start - end > _WIDEST_GAP or not letters.startswith(word, len(spelt)):
                break
            spelt, end = spelt + word, word_end
        # PO-48213 is not whole in PO-148213, nor in PO-48213-7, but it is in ORD-156-PO-48213.
        is_a_tail = letters[0].isdigit() and re.fullmatch("[0-9]-", text[max(start - 2, 0) : start])
        if spelt == letters and not is_a_tail and not re.match(goes_on, text[end : end + 2]):
            yield start, (done := end)


def spans_like(text: str, fact: Fact) -> list[Span]:
    """Where the text gives any amount, or any code of the same shape as `fact`."""
    if isinstance(fact, Money):
        return [(figure.start, figure.end) for figure in _figures_beside(text, fact) if figure.currency]
    runs = re.findall(r"[0-9]+|[^\W\d_]+", fact)
    if not any(run.isdigit() for run in runs):
        return []
    shape = r"[\W_]?".join(rf"[0-9]{{{len(run)}}}" if run.isdigit() else re.escape(run) for run in runs)
    return [found.span() for found in re.finditer(rf"(?<![^\W_]){shape}(?![^\W_])", text, re.IGNORECASE)]
