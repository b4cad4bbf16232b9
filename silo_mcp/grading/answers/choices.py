"""Options of a choice, and the words for an empty set."""

import re
from collections.abc import Sequence

from silo_mcp.grading.answers.lines import unformatted
from silo_mcp.grading.answers.mentions import Mention, after
from silo_mcp.grading.answers.vocabulary import GLUE

# "No" in "no deals" and "A" in "a deal" are grammar, not options.
_STARTS_A_PHRASE = re.compile(r" (?!(?:and|or|but|because|since|as|is|it|not|the|they|there|with|at|for)\b)[a-z]", re.I)
_NONE = re.compile(
    r"\b(?:none(?! of| else| other)|nobody(?! else)|no[ -]one(?! else))\b|\[ ?\]|\{ ?\}|∅", re.IGNORECASE
)
_NONE_IN_PROSE = re.compile(
    r"\bnone of\b|\bempty (?:set|list)\b|^\(?(?:nothing|empty|nil|zero|0)\)?\.?$|\bthere (?:are|were)(?:n't| not) any\b"
    r"|\b(?:no|zero|0) (?:\w{1,20} )?(?!(?:tools|details|means|ideas|permissions|results|changes|errors|was|is|has)\b)"
    r"\w{2,20}(?<!s)s\b",
    re.IGNORECASE,
)
_GAVE_UP = re.compile(r"\b(?:could|cannot|can't|couldn't|unable|failed to)\b", re.IGNORECASE)


def find_options(line: str, options: Sequence[str]) -> list[Mention]:
    """Where one option contains another, the longer is meant."""
    longest_first = sorted(options, key=len, reverse=True)
    spellings = "|".join(f"({_spelling(option)})" for option in longest_first)
    return [
        Mention(*match.span(), longest_first[(match.lastindex or 1) - 1])
        for match in re.finditer(rf"(?<!\w)(?<!\w[-'])(?<!\d[.,])(?:{spellings})(?!\w|-\w|[.,]\d)", line, re.IGNORECASE)
        if not (match[0].casefold() in GLUE - {"yes"} and _STARTS_A_PHRASE.match(after(line, match.end())))
    ]


def _spelling(option: str) -> str:
    words = re.split(r"(?<=\w)[ _\-–]+(?=\w)", unformatted(option).strip() or option)
    return "[ _–-]{0,3}".join(re.escape(word) for word in words)


def find_none(line: str, in_prose: bool) -> list[Mention]:
    """Where the line says "none". With `in_prose`, a phrase such as "no open deals" will do."""
    found = list(_NONE.finditer(line))
    if in_prose and not found and not _GAVE_UP.search(line):
        found = list(_NONE_IN_PROSE.finditer(line))
    return [Mention(*match.span(), frozenset()) for match in found]
