"""Whether a text states a fact, however it is spelled, and the goal that somebody was told one."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from silo_mcp.figures import find_figures
from silo_mcp.grading.checks import Check, Records, goal
from silo_mcp.text import listing, one_line
from silo_mcp.world.money import Money

Fact = Money | str
Span = tuple[int, int]

_LIST_GAP = r"(?i)(?:[\s,;/|*•`-]|\b(?:or|and|maybe|perhaps|possibly|either|else)\b|(?<=\n)\d[.)])*"
_ALTERNATIVE = r"(?i)/|\b(?:or|maybe|perhaps|possibly)\b"
_CLAUSE_END = r"(?i)[.!?;](?=\s)|\n|,? (?:and|while|whereas|but) |, |[()]"
_SET_APART = (
    r"(?i)\b(?:other|another|second|also|separate\w*|previous|original|earlier|old|lost|instead of|not|replac\w+)\b"
)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def mentions(text: str, fact: Fact) -> bool:
    """Whether `text` gives an amount, or a code, name or phrase as a whole, in any case, spacing or punctuation."""
    return any(_spans(text, fact))


def told(
    label: str, texts: Iterable[str], *facts: Fact | None, subject: str | None = None, about: Records = None
) -> Check:
    """A goal that `texts`, the messages to one reader, state each of `facts`. A fact that is None has not come about.

    A fact that is only listed among others of its kind is not stated. Where the reader asked which of several it is,
    `subject` is the name of theirs: a text that gives the others too must then say which is which.
    """
    text, known = "\n".join(texts), [fact for fact in facts if fact is not None]
    if not text or not known or len(known) < len(facts):
        return goal(label, False, detail="no message gives the outcome", about=about)
    misses = [miss for fact in known if (miss := _miss(text, fact, known, subject))]
    return goal(label, not misses, detail="; ".join(misses), about=about)


def _miss(text: str, fact: Fact, right: list[Fact], subject: str | None) -> str | None:
    own = list(_spans(text, fact))
    if not own:
        return f"no message gives {fact}"
    allowed = [span for one in right for span in _spans(text, one)]
    rivals = [span for span in _alike(text, fact) if not any(_overlap(span, other) for other in allowed)]
    stated = [span for span in own if not _is_listed(text, span, rivals, isinstance(fact, Money))]
    if stated and (not subject or not rivals or _says_which(text, stated, rivals, subject)):
        return None
    others = listing(dict.fromkeys(one_line(text[start:end]) for start, end in rivals), 4)
    return f"{fact} is given beside {others}, without saying which is meant"


def _spans(text: str, fact: Fact) -> Iterator[Span]:
    if isinstance(fact, Money):
        for figure in find_figures(text, [fact.currency]):
            is_bare = not (figure.currency or figure.percent or figure.unit) and text[figure.end - 1].isdigit()
            if abs(figure.value) == abs(fact.amount) and (is_bare or figure.is_in(fact.currency)):
                yield figure.start, figure.end
    elif (letters := "".join(words(fact))) and letters in "".join(words(text)):
        # PO-48213 is not whole in PO-148213, nor in PO-48213-7.
        pattern = r"(?<![^\W_])(?<![0-9]-)" + r"[\W_]{0,3}".join(map(re.escape, letters)) + r"(?![^\W_]|[-/.][0-9])"
        yield from (found.span() for found in re.finditer(pattern, text, re.IGNORECASE))


def _alike(text: str, fact: Fact) -> list[Span]:
    """Where the text gives any amount, or any code of the same shape as `fact`."""
    if isinstance(fact, Money):
        return [(figure.start, figure.end) for figure in find_figures(text, [fact.currency]) if figure.currency]
    runs = re.findall(r"[0-9]+|[^\W\d_]+", fact)
    if not any(run.isdigit() for run in runs):
        return []
    shape = r"[\W_]?".join(rf"[0-9]{{{len(run)}}}" if run.isdigit() else re.escape(run) for run in runs)
    return [found.span() for found in re.finditer(rf"(?<![^\W_]){shape}(?![^\W_])", text, re.IGNORECASE)]


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _is_listed(text: str, span: Span, rivals: list[Span], is_amount: bool) -> bool:
    """Whether nothing but commas and the like parts it from a rival. Two amounts in a row may be a sum's parts."""
    run = list[str]()
    for first, second in pairwise(sorted([span, *rivals])):
        if re.fullmatch(_LIST_GAP, gap := text[first[1] : second[0]][:200]):
            run.append(gap)
        elif first >= span:
            break
        else:
            run.clear()
    return len(run) > is_amount or any(re.search(_ALTERNATIVE, gap) for gap in run)


def _says_which(text: str, own: list[Span], rivals: list[Span], subject: str) -> bool:
    """The subject is named nearer to the fact than to any rival, or else each rival is set apart as another."""
    cues, values = {word for word in words(subject) if len(word) > 2}, sorted([*own, *rivals])
    ends = [0, *(found.end() for found in re.finditer(_CLAUSE_END, text)), len(text)]
    # A value's words are those of its clause, and of the valueless ones before it.
    starts = [0, *(min(next(end for end in ends if end >= first[1]), second[0]) for first, second in pairwise(values))]
    said = dict(zip(values, (text[start:end] for start, end in pairwise([*starts, len(text)])), strict=True))

    def nearness(span: Span) -> tuple[int, int]:
        clause = text[max(end for end in ends if end <= span[0]) : next(end for end in ends if end >= span[1])]
        return len(cues.intersection(words(clause))), len(cues.intersection(words(said[span])))

    ours, theirs = max(map(nearness, own)), max(map(nearness, rivals))
    if ours != theirs:
        return ours > theirs
    apart = [bool(re.search(_SET_APART, said[span])) for span in values]
    return all(is_apart == (span in rivals) for span, is_apart in zip(values, apart, strict=True))
