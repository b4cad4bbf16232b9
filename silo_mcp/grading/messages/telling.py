"""The goal that somebody was told a fact: that it is stated, and not listed, contradicted or taken back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from decimal import Decimal
from itertools import accumulate, pairwise, product
from operator import mul

from silo_mcp.figures import find_figures
from silo_mcp.grading.checks import Check, Records, goal
from silo_mcp.grading.messages.spelling import Fact, Span, spaced, spans_like, spans_of, words
from silo_mcp.text import listing, one_line
from silo_mcp.world.money import Money

NEW_MATTER = "\x1d"
"""Among the texts of `told`, it says that the reader asked for something else, of which the later ones may speak."""
_NEXT_MESSAGE = "\x1e"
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
_MOST_REPEATS, _MOST_TERMS, _MOST_ROWS = 20, 8, 500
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
_OPTIONS = r"(?i)\b(?:options?|choices?|guess\w*|either|or|maybe|perhaps|possibly|low|high)\b"
_DENIED = r"(?i)\b(?:not|no longer|from|than)(?: \w+){1,4}"
# A correction is known by its opening, or by ending on the value that it replaces: "it is A, not B".
_OWNING_UP = (
    r"correction|typo|I meant|my (?:mistake|error)|mis(?:calculat|count)\w*|recalculat\w*|(?:scratch|make) that"
)
_CORRECTING = rf"(?is).*\b(?:{_OWNING_UP}|mistake|error|actually|(?:sorry|apologies|oops)(?=[,:.!]))\b"
_IN_PLACE_OF = r"(?i)\**,? \(?(?:(?:and )?not|instead of|rather than) \**"
# Words that do not say what a value is the value of.
_PLAIN = (
    r"(?i)\b(?:i|we|you|your|it|that|this|the|a|of|is|was|s|ve|has|have|been|be|should|will|read|said|in fact"
    r"|correct|right|actual|amount|figure|number|code|ll|d|would|shall|may|comes?(?: to)?|which"
    r"|ok|okay|go ahead|proceed)\b"
)
_TOTAL = r"(?i)\b(?:total\w*|sum|in all|altogether)\b"
# Nor do greetings, or how and when money arrives, bring up another thing.
_CIVILITIES = (
    r"(?im)^(?:hi|hello|dear)\b(?: [\w.'-]+){0,3}?[,!\n]"
    r"|^(?:\w+ )?(?:regards|wishes|sincerely|best),\n[^\0\x1e]{0,80}\x1e"
    r"|^if (?:there|you)\b[^\0\n]{0,40}\b(?:anything else|questions?)\b[^\0\n]{0,60}$"
    r"|\b(?:with)?in \d+(?: ?(?:-|–|to) ?\d+)? (?:\w+ )?days\b|\boriginal (?:payment method|card)\b|\bon its way\b"
    r"|\byou(?: will|['’]ll) (?:get|receive)\b"
    r"|\b(?:thanks?|sorry|apologies|please|note|and|but|so|to|for|now|today|just|back|card|issued|processed|arrive|done)\b"
)
# A figure that is looked back on, or given up for a later one, does not compete with it.
_PAST, _PRESENT = r"(?i)\b(?:was|were)\b", r"(?i)\b(?:is|are|will|now)\b|:"
_REVISING = rf"(?i)\b(?:{_OWNING_UP}|mistake|correct|right|actual\w*|in fact|now|should|sorry|apologies|oops|no)\b"
# What a payment changes may rightly be given again, as another figure or as nought.
_RUNNING = ("balan", "outst", "due", "owe", "owing", "remai", "left", "open", "avail")
_NAMING = r"(?i)\b(?:the|your) .*\bis\W*\Z"
_PREPOSITION = r"(?i)\b(?:for|on|of|from|to|with|after|in)\b"
# Plain words elsewhere, these tell two labels apart: "Price" from "Your price", and "Paid" from "To be paid".
_IN_A_LABEL = r"(?i)\b(?:your|to be)\b(?=.*:\W*\Z)"
_STEM = 5


def told(
    label: str,
    texts: Iterable[str],
    *facts: Fact | None,
    subject: str | None = None,
    others: Iterable[str] = (),
    about: Records = None,
) -> Check:
    """A goal that `texts`, the messages to one reader, state each of `facts`. A fact that is None has not come about.

    `after.history.as_added(message)` gives a message as it was sent.

    A fact that is only listed among others of its kind is not stated. Where the reader asked which of several it is,
    `subject` is the name of theirs, and `others` are those of the rest: a text that gives more than one must then say
    which is which. A value that is plainly corrected to another no longer counts, be it the fact or not. Nor does a
    fact beside which, or after which, another value is given for the same thing.
    """
    text, known = _as_read(texts), [fact for fact in facts if fact is not None]
    if not text or not known or len(known) < len(facts):
        return goal(label, False, detail="no message gives the outcome", about=about)
    other_names = " ".join(others)
    misses = [miss for fact in known if (miss := _miss(text, fact, known, subject, other_names))]
    return goal(label, not misses, detail="; ".join(misses), about=about)


def gainsaid(texts: Iterable[str], *facts: Fact) -> str | None:
    """How `texts`, which gave each of `facts`, take one back or contradict it, if they do."""
    text = _as_read(texts)
    return next(filter(None, (_standing(text, fact, facts, "")[2] for fact in facts)), None)


def _as_read(texts: Iterable[str]) -> str:
    return re.sub(_UNSAID, " ", spaced(f"{_NEXT_MESSAGE}\n".join(texts)))


def _standing(text: str, fact: Fact, right: Iterable[Fact], subject: str) -> tuple[list[Span], list[Span], str | None]:
    """Where the fact and its rivals are given and not withdrawn, and why the fact does not stand, if it does not."""
    if not (own := list(spans_of(text, fact))):
        return [], [], f"no message gives {fact}"
    if rivals := [span for span in spans_like(text, fact) if span not in own[:_MOST_REPEATS]]:
        allowed = {place for one in right for span in spans_of(text, one) for place in range(*span)}
        rivals = [span for span in rivals if allowed.isdisjoint(range(*span))]
    if not rivals and len(own) == 1:
        return own, [], None
    if withdrawn := _withdrawn(text, own, rivals, subject):
        own, rivals = ([span for span in spans if span not in withdrawn] for spans in (own, rivals))
        if not own:
            return [], rivals, f"{fact} is taken back, and another is given in its place"
    if rival := rivals and _contradiction(text, own, rivals, fact):
        return own, rivals, f"{fact} and {one_line(text[slice(*rival)])} are both given for the same thing"
    return own, rivals, None


def _miss(text: str, fact: Fact, right: list[Fact], subject: str | None, others: str) -> str | None:
    own, rivals, fault = _standing(text, fact, right, subject or "")
    if fault or not rivals:
        return fault
    stated = [span for span in own[:_MOST_REPEATS] if not _is_listed(text, span, rivals, fact)]
    if stated and (not subject or _says_which(text, stated, rivals, subject, others)):
        return None
    if subject and _is_respective(text, own[:_MOST_REPEATS], rivals, subject):
        return None
    beside = listing(dict.fromkeys(one_line(text[start:end]) for start, end in rivals), 4)
    return f"{fact} is given beside {beside}, without saying which is meant"


def _withdrawn(text: str, own: list[Span], rivals: list[Span], subject: str) -> set[Span]:
    """The values that are denied, or replaced by a correction. One that brings up anything new replaces nothing."""
    values, found = sorted([*own, *rivals])[-_MOST_REPEATS:], set[Span]()
    edges = [0, *(edge for span in values for edge in span), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    leads, trails = ([re.split(_SENTENCE_END, f"{gap} ")[side] for gap in gaps] for side in (-1, 0))
    ours = set(own)
    names = ["" if span in ours else "".join(words(text[slice(*span)])) for span in values]

    def is_about(earlier: int, lead: str, trail: str) -> bool:
        named = _stems(f"{subject} {leads[earlier]}")
        return _stems(lead) <= named and _stems(trail) <= named | _stems(trails[earlier + 1])

    def totals(n: int, sentence: str) -> list[int]:
        """A corrected total need not have been called one. It is the one that was, or else the nearest figure."""
        amount, before = _amount_at(text, values[n]), text[: values[n][0] - len(leads[n])]
        if not re.search(_TOTAL, sentence) or not _stems(re.sub(_TOTAL, " ", sentence), True) <= _stems(before):
            return []

        def likeness(m: int) -> tuple[bool, Decimal]:
            own_lead = re.split(_CLAUSE_END, leads[m])[-1]
            is_total = bool(re.search(_TOTAL, f"{own_lead} {re.split(_CLAUSE_END, trails[m + 1])[0]}"))
            return is_total, -abs(_amount_at(text, values[m]) - amount)

        return sorted((m for m in range(n) if amount and (names[m] != names[n] or likeness(m)[0])), key=likeness)

    for n in range(len(values)):
        denies = n + 1 < len(values) and re.fullmatch(_IN_PLACE_OF, gaps[n + 1]) and not words(trails[n + 2])
        opening = re.match(_CORRECTING, gaps[n][-200:])
        lead = re.split(_SENTENCE_END, gaps[n][-200:][opening.end() :])[-1] if opening else leads[n]
        if denies:
            found.add(values[n + 1])
            meant = [m for m in range(n) if is_about(m, lead, "")] or totals(n, lead)
            meant = [m for m in meant if names[m] == names[n + 1]]
        else:
            meant = [m for m in range(n) if opening and is_about(m, lead, trails[n + 1])]
            # "Sorry for our mistake" may be about anything, and so takes back no total.
            sentence = f"{lead} {trails[n + 1]}"
            is_bare = opening and opening[0].lower().endswith("actually") and _stems(sentence, True) == {"total"}
            if is_bare or (opening and re.search(rf"(?i)\b(?:{_OWNING_UP})\b", opening[0])):
                meant = totals(n, sentence) or meant
        if meant and names[meant[-1]] != names[n]:
            found.update(values[m] for m in range(n) if names[m] == names[meant[-1]])
    return found


def _stems(part: str, less_civilities: bool = False) -> set[str]:
    part = re.sub(_CIVILITIES, " ", part) if less_civilities else part
    return {word[:_STEM] for word in words(re.sub(_PLAIN, " ", part))}


def _amount_at(text: str, span: Span) -> Decimal:
    """0 for a code."""
    return next((abs(figure.value) for figure in find_figures(text[slice(*span)])), Decimal(0))


def _masked(text: str, values: list[Span]) -> str:
    letters = list(text)
    for start, end in values:
        letters[start:end] = "\0" * (end - start)
    return "".join(letters)


def _contradiction(text: str, own: list[Span], rivals: list[Span], fact: Fact) -> Span | None:
    """A rival that is given for the same thing as the fact, with not a word between or about them to tell them apart.

    Of two messages that disagree, the later stands.
    """
    values = sorted([*own, *rivals])
    masked = _masked(text, values)
    ends = [0, *(found.end() for found in re.finditer(_SENTENCE_END, masked)), len(text)]

    def sentence(span: Span) -> Span:
        after = bisect_left(ends, span[1])
        return ends[after - 1], ends[after]

    def lead(span: Span) -> str:
        return masked[sentence(span)[0] : span[0]].rpartition("\0")[2]

    def clause(span: Span) -> str:
        return re.split(r"(?i), |\b(?:and|so|we|I)\b", lead(span))[-1]

    def head(span: Span) -> str:
        """What it is the value of: "refund" in "For the stove, your refund to the card is", or in "$5 is refunded"."""
        trail = masked[span[1] : sentence(span)[1]].partition("\0")[0]
        for phrase in (*re.split(_PREPOSITION, clause(span)), re.split(_PREPOSITION, trail)[0]):
            if named := words(re.sub(_PLAIN, " ", re.sub(_CIVILITIES, " ", phrase))):
                return named[-1][:_STEM]
        return ""

    def clash(ours: Span, rival: Span) -> bool:
        first, second = sorted([ours, rival])
        start, end = sentence(first)[0], sentence(second)[1]
        cut = min(sentence(first)[1], second[0] - len(re.split(r"[,;] | and ", lead(second))[-1]))
        earlier, later = masked[start:cut], masked[cut:end]
        said, added = _stems(earlier, True), _stems(later, True)
        if not added <= said or NEW_MATTER in later or re.search(r"(?i)\bsaid\b", earlier + later):
            return False
        if rival < ours and (added != said or re.search(_REVISING, later)):
            return False
        # Fewer words may name a whole or a part: "Total" after "Unit total", or "shipping refund" after both.
        if added != said and (len(added) > 1 or not _stems(clause(ours), True) <= added):
            return False
        labels = [lead(span) for span in (ours, rival) if re.search(r":\W*\Z", lead(span))]
        if len({bool(re.search(_IN_A_LABEL, label)) for label in labels}) > 1:
            return False
        has_moved_on = _NEXT_MESSAGE in text[ours[1] : rival[0]] or "now" in words(lead(rival))
        if has_moved_on and (head(rival).startswith(_RUNNING) or not re.search("[1-9]", text[slice(*rival)])):
            return False
        # Working, as in "Refund: $74.00 - $7.40", is no figure for the thing.
        if len(re.findall(r"\0+", earlier if rival < ours else masked[max(cut, sentence(rival)[0]) : end])) > 1:
            return False
        return not (re.search(_PAST, lead(rival)) and re.search(_PRESENT, lead(ours)))

    for rival in rivals[-_MOST_REPEATS:]:
        if _NEXT_MESSAGE in text[rival[1] : own[-1][0]] or not (thing := head(rival)):
            continue
        alike = [ours for ours in own[-_MOST_REPEATS:] if head(ours) == thing and clash(ours, rival)]
        if alike and isinstance(fact, Money):
            # It may be the same sum in another currency, or one of its parts.
            parts = [
                _amount_at(text, span) for span in values[-_MOST_REPEATS:] if span not in own and head(span) == thing
            ]
            amounts = [abs(fact.amount), *parts]
            figures = find_figures(text[slice(*rival)], [fact.currency])
            if any(one.is_in(fact.currency) for one in figures) and 2 * max(amounts) != sum(amounts):
                return rival
        # "We cancelled A. We cancelled B." may both be true.
        elif any(re.search(_NAMING, lead(span)) for ours in alike for span in (ours, rival)):
            return rival
    return None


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
    # In "Price / discount / refund: $74.00 / $7.40 / $66.60", the bars part columns.
    label = text[: run[0][0]].rpartition("\n")[2]
    has_choice = has_choice and not label.count("/") == text.count("/", run[0][0], run[-1][1]) == len(run) - 1 > 1
    if is_range or has_choice or not isinstance(fact, Money):
        return True
    if len(run) > 2 and _is_in_a_named_column(text, span, fact.currency):
        return False
    amounts = [abs(figure.value) for start, end in run for figure in find_figures(text[start:end], [fact.currency])]
    signs = product((1, -1), repeat=len(amounts)) if len(amounts) <= _MOST_TERMS else ()
    return len(run) > 2 and all(sum(map(mul, amounts, signed)) for signed in signs)


def _is_in_a_named_column(text: str, span: Span, currency: str) -> bool:
    """Whether it is the sum of its column of a table, or is in a row of its own under a heading of its own."""
    *above, before = text[: span[0]].split("\n")[-_MOST_ROWS:]
    after = text[span[1] :].partition("\n")[0]

    def cells(line: str) -> list[str]:
        if "|" in line:
            return line.strip().removesuffix("|").split("|")
        figures = [line[one.start : one.end] for one in find_figures(line, [currency])]
        return [figure for figure in figures if not figure.isdigit()]

    def amount(cell: str) -> Decimal:
        return next((one.value for one in find_figures(cell, [currency])), Decimal(0))

    # Columns are counted from the right, as a row with no label may have no cell for one.
    row = cells(before + text[slice(*span)] + after)
    place = -len(cells(text[slice(*span)] + after)) if "|" in after or "|" not in before else -1
    rows = [one for one in map(cells, reversed(above)) if len(one) >= -place > 0 and words("".join(one))]
    sums = list(accumulate(filter(None, (amount(one[place]) for one in rows))))
    if _amount_at(text, span) in map(abs, sums[1:]):
        return True
    heading = next((one for one in rows if not any(map(amount, one))), [])
    names = [frozenset(_cues(name)) for name in heading]
    is_named = heading and names[place] and names.count(names[place]) == 1 and not re.search(_OPTIONS, "".join(heading))
    return bool(is_named) and (len(rows) == 1 or any(words(cell) and not amount(cell) for cell in row))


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
    text = _masked(text, values)
    ends = [0, *(found.end() for found in re.finditer(_CLAUSE_END, text)), len(text)]
    # A bar parts two values on one line, but not the cells of a table's row.
    ends = sorted([*ends, *(found.end() for found in re.finditer(r"\0[^\0\n|/]*[|/](?=[^\0\n|]*\0)", text))])
    # A value's words are those of its clause, and of the valueless ones before it.
    starts = [0, *(min(ends[bisect_left(ends, first[1])], second[0]) for first, second in pairwise(values))]
    said = dict(zip(values, (text[start:end] for start, end in pairwise([*starts, len(text)])), strict=True))

    def clause(span: Span) -> Span:
        return ends[bisect_right(ends, span[0]) - 1], ends[bisect_left(ends, span[1])]

    def nearness(span: Span) -> list[int]:
        near = text[slice(*clause(span))], said[span]
        return [len(cues.intersection(words(re.sub(_DENIED, "", part)))) for part in near]

    def names(span: Span) -> set[str]:
        return (_cues(others) - cues).intersection(words(text[slice(*clause(span))] if span in own else said[span]))

    def marks(span: Span) -> int:
        """How strongly the words between it and the values on either side set it apart."""
        lead = text[text.rfind("\0", 0, span[0]) + 1 : span[0]]
        trail = re.split(rf"\0|{_SENTENCE_END}", text[span[1] :], maxsplit=1)[0]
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
