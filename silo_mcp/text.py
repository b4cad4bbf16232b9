"""Putting text that others wrote into our messages."""

import re
from collections.abc import Iterable

# Control characters, lone surrogates, and the marks that reorder a terminal line.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Spell out whatever a terminal or XML parser would act on. Tabs and newlines stay."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode("ascii"), text)


def shorten(text: str, width: int = 80) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def one_line(text: str, width: int = 80) -> str:
    """`text` as a single printable line, for tables and messages."""
    return shorten(printable(text[: width + 1]).replace("\n", "\\n").replace("\t", " "), width)


def seed_and_size(seed: object, size: int | None) -> str:
    """How a situation of a task is named. Size 1 goes without saying."""
    return f"seed {seed}, size {size}" if size and size > 1 else f"seed {seed}"


def listing(items: Iterable[str], most: int = 8, separator: str = ", ") -> str:
    items = list(items)
    rest = f"{separator}and {len(items) - most} more" if len(items) > most else ""
    return separator.join(items[:most]) + rest


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest known name; empty if none is near."""
    from difflib import get_close_matches

    by_folded = {candidate.casefold(): candidate for candidate in known}
    typed = name[:100].casefold()
    # By its letters alone, TASK-2 is as near to TASK-022 as to TASK-002.
    nearest = [folded for folded in by_folded if _unpadded(folded) == _unpadded(typed)]
    nearest = nearest or get_close_matches(typed, by_folded, n=1)
    return f" Did you mean {by_folded[nearest[0]]}?" if nearest else ""


def _unpadded(name: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)|[-_ ]", "", name)
