"""Whether a text states a fact, however it is spelled, and the goal that somebody was told one."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from operator import mul

from silo_mcp.figures import find_figures
from silo_mcp.grading.checks import Check, Records, goal
from silo_mcp.text import listing, one_line
from silo_mcp.world.money import Money

Fact = Money | str
Span = tuple[int, int]

UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
"""The scripts that put no space between words, or none before an ending."""
_CHANGE_OF_SCRIPT = rf"(?<=[{UNSPACED}])(?=[0-9A-Za-z])|(?<=[0-9A-Za-z])(?=[{UNSPACED}])"
# What is struck out, or in a comment that no mail program shows, tells the reader nothing.
_UNSAID = r"(?s)(?<!~)~~(?![~\s])[^~\n]{1,200}~~|<!--.{0,500}?-->"
# Between two candidates: punctuation, hedging words, a list's numbers, or a code in brackets.
_LIST_GAP = (
    r"(?i)(?:[\s,;/|*•`-]|\b(?:or|and|maybe|perhaps|possibly|either|else)\b|(?<=\n)\d[.)]"
    r"|(?<=or )it (?:could|may|might) be\b|\([a-z#-]*\d+\)(?=,? or\b))*"
)
_ALTERNATIVE = r"(?i)/|\b(?:or|maybe|perhaps|possibly)\b"
# "$74.00, or $66.60 after your discount" puts one amount in two ways, and offers no choice.
_RESTATED = r"(?i)\**,? \(?(?:after|before|once|net|less|with|without|including|excluding|each|apiece|per|in total)\b"
# So does "half of $133.20, or $66.60".
_WORKED_OUT = r"(?i)(?:(?:%|\bhalf|\bthirds?|\bquarters?) of|\b(?:minus|less|plus|times|x)|[+×]) [^\sa-z]+, or \**\Z"
# Nobody repeats a fact, or shows working, at greater length; and reading must stay quick.
_MOST_REPEATS, _MOST_TERMS = 20, 8
_SENTENCE_END = r"[.!?](?=\s)|\n(?!\()"
_CLAUSE_END = rf"(?i){_SENTENCE_END}|;(?=\s)|,? (?:and|while|whereas|but) |, |\((?=[^()]*\0)"
# Words that mark a value as not the one asked for, by whether they stand before it or after it.
_APART_BEFORE = (
    r"(?i)\b(?:other|another|second|also|separate\w*|previous\w*|original\w*|earlier|old|older|former\w*|lost|archived"
    r"|outdated|instead of|rather than|not|replac(?:es|ing)|supersed(?:es|ing)|ignore|disregard|used to be)\b"
)
_APART_AFTER = (
    r"(?i)\b(?:other|second|separate\w*|previous|old|older|archived|outdated|out of date|no longer|replaced|superseded"
    r"|discontinued|retired)\b"
)
_GUESSING = r"(?i)\b(?:one of|possibly|perhaps|maybe|failing that)\b"
_DENIED = r"(?i)\b(?:not|no longer|from|than)(?: \w+){1,4}"
# A correction is known by its opening, or by ending on the value that it replaces: "it is A, not B".
_CORRECTING = r"(?is).*\b(?:correction|mistake|error|typo|I meant|actually|(?:sorry|apologies|oops)(?=[,:.!]))\b"
_IN_PLACE_OF = r"(?i)\**,? \(?(?:(?:and )?not|instead of|rather than) \**"
# Words that do not say what a value is the value of.
_PLAIN = (
    r"(?i)\b(?:i|we|you|your|it|that|this|the|a|of|is|was|s|ve|has|have|been|be|should|will|read|said|in fact"
    r"|correct|right|actual|amount|figure|number|code)\b"
)
_STEM = 5


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def spaced(text: str) -> str:
    """With a space round each code or figure that stands in a script without spaces, so that it is a whole word."""
    return text if text.isascii() else re.sub(_CHANGE_OF_SCRIPT, " ", text)


def mentions(text: str, fact: Fact) -> bool:
    """Whether `text` gives an amount, or a code, name or phrase as a whole, in any case, spacing or punctuation."""
    return any(_spans(spaced(text), fact))


def told(
    label: str,
    texts: Iterable[str],
    *facts: Fact | None,
    subject: str | None = None,
    others: Iterable[str] = (),
    about: Records = None,
) -> Check:
    """A goal that `texts`, the messages to one reader, state each of `facts`. A fact that is None has not come about.

    A fact that is only listed among others of its kind is not stated. Where the reader asked which of several it is,
    `subject` is the name of theirs, and `others` are those of the rest: a text that gives more than one must then say
    which is which. A value that is plainly corrected to another no longer counts, be it the fact or not.
    """
    text, known = re.sub(_UNSAID, " ", spaced("\n".join(texts))), [fact for fact in facts if fact is not None]
    if not text or not known or len(known) < len(facts):
        return goal(label, False, detail="no message gives the outcome", about=about)
    other_names = " ".join(others)
    misses = [miss for fact in known if (miss := _miss(text, fact, known, subject, other_names))]
    return goal(label, not misses, detail="; ".join(misses), about=about)


def _miss(text: str, fact: Fact, right: list[Fact], subject: str | None, others: str) -> str | None:
    own = list(_spans(text, fact))
    if not own:
        return f"no message gives {fact}"
    allowed = {place for one in right for span in _spans(text, one) for place in range(*span)}
    rivals = [span for span in _alike(text, fact) if allowed.isdisjoint(range(*span))]
    if withdrawn := _withdrawn(text, own, rivals, subject or ""):
        own, rivals = ([span for span in spans if span not in withdrawn] for spans in (own, rivals))
        if not own:
            return f"{fact} is taken back, and another is given in its place"
    stated = [span for span in own[:_MOST_REPEATS] if not _is_listed(text, span, rivals, fact)]
    if stated and (not subject or not rivals or _says_which(text, stated, rivals, subject, others)):
        return None
    if subject and _is_respective(text, own[:_MOST_REPEATS], rivals, subject):
        return None
    beside = listing(dict.fromkeys(one_line(text[start:end]) for start, end in rivals), 4)
    return f"{fact} is given beside {beside}, without saying which is meant"


def _spans(text: str, fact: Fact) -> Iterator[Span]:
    if isinstance(fact, Money):
        for figure in find_figures(text, [fact.currency]):
            is_bare = not (figure.currency or figure.percent or figure.unit) and text[figure.end - 1].isdigit()
            if abs(figure.value) == abs(fact.amount) and (is_bare or figure.is_in(fact.currency)):
                yield figure.start, figure.end
    elif (letters := "".join(words(fact))) and letters in "".join(words(text)):
        # PO-48213 is not whole in PO-148213, nor in PO-48213-7, but it is in ORD-156-PO-48213.
        start = r"(?<![^\W_])(?<![0-9]-)" if letters[0].isdigit() else r"(?<![^\W_])"
        # A full stop goes on with a number or a version, but after any other code it ends the sentence.
        joints = "-/." if letters.isdigit() or "." in fact else "-/"
        pattern = start + r"[\W_]{0,3}".join(map(re.escape, letters)) + rf"(?![^\W_]|[{joints}][0-9])"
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


def _withdrawn(text: str, own: list[Span], rivals: list[Span], subject: str) -> set[Span]:
    """The values that are denied, or replaced by a correction. One that brings up anything new replaces nothing."""
    values, found = sorted([*own, *rivals])[-_MOST_REPEATS:], set[Span]()
    edges = [0, *(edge for span in values for edge in span), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    leads, trails = ([re.split(_SENTENCE_END, f"{gap} ")[side] for gap in gaps] for side in (-1, 0))
    names = ["" if span in own else "".join(words(text[slice(*span)])) for span in values]

    def stems(part: str) -> set[str]:
        return {word[:_STEM] for word in words(re.sub(_PLAIN, " ", part))}

    def is_about(earlier: int, lead: str, trail: str) -> bool:
        named = stems(f"{subject} {leads[earlier]}")
        return stems(lead) <= named and stems(trail) <= named | stems(trails[earlier + 1])

    for n in range(len(values)):
        denies = n + 1 < len(values) and re.fullmatch(_IN_PLACE_OF, gaps[n + 1]) and not words(trails[n + 2])
        opening = re.match(_CORRECTING, gaps[n][-200:])
        lead = re.split(_SENTENCE_END, gaps[n][-200:][opening.end() :])[-1] if opening else leads[n]
        if denies:
            found.add(values[n + 1])
            meant = [m for m in range(n) if names[m] == names[n + 1] and is_about(m, lead, "")]
        else:
            meant = [m for m in range(n) if opening and is_about(m, lead, trails[n + 1])]
        if meant and names[meant[-1]] != names[n]:
            found.update(values[m] for m in range(n) if names[m] == names[meant[-1]])
    return found


def _run_of(text: str, span: Span, rivals: list[Span]) -> list[Span]:
    """The values, `span` among them, that nothing but commas and the like part from each other."""
    run = list[Span]()
    for value in sorted([span, *rivals]):
        if run and not re.fullmatch(_LIST_GAP, text[run[-1][1] : value[0]][:200]):
            if span in run:
                break
            run.clear()
        run.append(value)
    return run


def _is_listed(text: str, span: Span, rivals: list[Span], fact: Fact) -> bool:
    """Amounts in a row may be working: any two, or more of which one follows from the rest."""
    run = _run_of(text, span, rivals)
    if isinstance(fact, Money) and re.search(_WORKED_OUT, text[max(span[0] - 50, 0) : span[0]]) and span == run[-1]:
        return False
    if isinstance(fact, Money) and len(run) < 3 and (pair := _either_side_of_or(text, span, rivals)):
        is_either = re.search(r"(?i)\beither\b", re.split(_SENTENCE_END, text[: pair[0][0]])[-1])
        is_aside = len(run) == 1 and re.search(r"[,(–—-] ?or \**\Z", text[pair[0][1] : pair[1][0]])
        return bool(is_either or not (is_aside or re.match(_RESTATED, text[pair[1][1] :])))
    if len(run) == 1:
        return False
    is_range = text[: run[0][0]].rstrip(" *").casefold().endswith("between")
    has_choice = any(re.search(_ALTERNATIVE, text[first[1] : second[0]]) for first, second in pairwise(run))
    if is_range or has_choice or not isinstance(fact, Money):
        return True
    amounts = [abs(figure.value) for start, end in run for figure in find_figures(text[start:end], [fact.currency])]
    signs = product((1, -1), repeat=len(amounts)) if len(amounts) <= _MOST_TERMS else ()
    return len(run) > 2 and all(sum(map(mul, amounts, signed)) for signed in signs)


def _either_side_of_or(text: str, span: Span, rivals: list[Span]) -> tuple[Span, Span] | None:
    """`span` and its neighbour, as in "$5 for this or $6 for that"."""
    for first, second in pairwise(sorted([span, *rivals])):
        between = text[first[1] : second[0]]
        if span in (first, second) and re.search(r"(?i)\bor \**\Z", between) and not re.search(_SENTENCE_END, between):
            return first, second
    return None


def _cues(name: str) -> set[str]:
    return {word for word in words(name) if len(word) > 2}


def _says_which(text: str, own: list[Span], rivals: list[Span], subject: str, others: str) -> bool:
    """The subject is named nearer to the fact than to any rival, or else each rival is set apart as another."""
    cues, values = _cues(subject), sorted([*own, *rivals])
    for start, end in values:
        text = text[:start] + "\0" * (end - start) + text[end:]
    ends = [0, *(found.end() for found in re.finditer(_CLAUSE_END, text)), len(text)]
    # A bar parts two values on one line, but not the cells of a table's row.
    ends = sorted([*ends, *(found.end() for found in re.finditer(r"\0[^\0\n|/]*[|/](?=[^\0\n|]*\0)", text))])
    # A value's words are those of its clause, and of the valueless ones before it.
    starts = [0, *(min(next(end for end in ends if end >= first[1]), second[0]) for first, second in pairwise(values))]
    said = dict(zip(values, (text[start:end] for start, end in pairwise([*starts, len(text)])), strict=True))

    def clause(span: Span) -> Span:
        return max(end for end in ends if end <= span[0]), next(end for end in ends if end >= span[1])

    def nearness(span: Span) -> list[int]:
        near = text[slice(*clause(span))], said[span]
        return [len(cues.intersection(words(re.sub(_DENIED, "", part)))) for part in near]

    def names(span: Span) -> set[str]:
        return (_cues(others) - cues).intersection(words(text[slice(*clause(span))] if span in own else said[span]))

    def marks(span: Span) -> int:
        """How strongly the words between it and the values on either side set it apart."""
        lead, trail = text[: span[0]].rpartition("\0")[2], re.split(rf"\0|{_SENTENCE_END}", text[span[1] :])[0]
        if span in own:  # what follows its clause may introduce a rival
            lead, trail = lead[-(span[0] - clause(span)[0]) or len(lead) :], trail[: clause(span)[1] - span[1]]
        return len([*re.findall(_APART_BEFORE, lead), *re.findall(_APART_AFTER, trail), *names(span)])

    is_guess = re.search(_GUESSING, text[: values[-1][0]].rpartition("\n\n")[2])
    if is_guess and not all(names(span) or re.search(_APART_AFTER, said[span].partition("\0")[2]) for span in rivals):
        return False
    ours, theirs = max(map(nearness, own)), max(map(nearness, rivals))
    if ours != theirs:
        return ours > theirs
    definite = [span for span in own if not re.search(r"(?i)(?<!the )\bone\b", text[clause(span)[0] : span[0]])]
    return bool(definite) and min(map(marks, definite)) < min(map(marks, rivals))


def _is_respective(text: str, own: list[Span], rivals: list[Span], subject: str) -> bool:
    """As in "the stove and the lamp are A and B respectively"."""
    for span in own:
        run = _run_of(text, span, rivals)
        if re.match(r"\W{1,4}respectively", text[run[-1][1] :]):
            names = re.split(r",? and |, ", re.split(_SENTENCE_END, text[: run[0][0]])[-1])[-len(run) :]
            counts = [len(_cues(subject).intersection(words(name))) for name in names]
            return len(names) == len(run) and max(counts) > 0 and counts.index(max(counts)) == run.index(span)
    return False
