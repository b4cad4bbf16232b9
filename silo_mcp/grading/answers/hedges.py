"""Wording that mentions a value without committing to it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from silo_mcp.grading.answers.mentions import Mention, Unreadable, after, before

_FILLER = (
    "a|an|the|it|it's|its|that|this|is|was|be|been|to|equal|exactly|quite|really|actually|even|yet|think|believe|say|"
    "sure|certain|confirm|verify|whether|if|answer|total|come|add|up|amount|about|around|on|only|just|for|include|fully"
)
_OPENING = r"[ (\[\"':~≈\n]{0,3}$"
_DENIED_BEFORE = re.compile(
    r"(?:\b(?:not|cannot|never|neither|nor|no longer|except|excluding|besides|doubt|(?:other|rather) than|instead of|"
    r"apart from|(?:any\w{0,5}|every\w{0,5}|all) but|partly|partially)|n't|≠|!=)"
    rf"(?: (?:{_FILLER})){{0,5}}[ (\[\"'~≈]{{0,3}}$",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r"\)? \(?(?:(?:is|was|would be) (?:wrong|incorrect|excluded)|"
    r"(?:is|was|does|did|would)(?: not|n't)(?: (?:it|the|be|right|correct|one|included|count|qualify)\b|[.,;)\n]))",
    re.IGNORECASE,
)
_BOUND_BEFORE = re.compile(
    r"(?:\b(?:at (?:least|most)|(?:more|less|fewer|greater|higher|lower|later|earlier) than|over|under|above|below|"
    r"(?<!add )(?<!adds )(?<!sum )(?<!sums )(?<!adding )up to|exceeds?|exceeding|in excess of|upwards of|between|"
    r"before|after) |(?<![-=])[<>]=? ?|[≤≥] ?)$",
    re.IGNORECASE,
)
_BOUND_AFTER = re.compile(
    r"\+| ?(?:±|\+/?-)| plus or minus|,? give or take| and (?:up|above|over)[.\n]| at (?:least|most)[.\n]|"
    r"(?: \w{1,20})? or (?:more|less|fewer)\b",
    re.IGNORECASE,
)
_OR_BEFORE = re.compile(rf"\b(?:or|either|alternatively)(?: (?:maybe|perhaps|possibly|else))?{_OPENING}", re.IGNORECASE)
_OR_AFTER = re.compile(r"[ ,;()\"'\n]{1,4}(?:and/)?or\b(?! so\b| thereabouts)", re.IGNORECASE)
_MAYBE_BEFORE = re.compile(
    rf"\b(?:maybe|perhaps|possibly|probably|potentially|(?:could|might|may) be|vs\.?|versus)(?: also)?{_OPENING}", re.I
)
_MAYBE_AFTER = re.compile(r" ?\(?\?|,? \(?(?:maybe|perhaps|possibly|probably|unsure|might|may be)\b", re.IGNORECASE)
_RANGE = re.compile(r"[-–—−/]| ?(?:\.{2,3}|to|through|thru) ?", re.IGNORECASE)
_ARITHMETIC = re.compile(r" ?[-–—−/+×x^] ?")
_SPLIT_GROUP = re.compile(r"\d(?:, | ,| , )\d{3}(?![\d%]| (?!USD|dollars)[a-z]+s\b)", re.IGNORECASE)
_AS_A_SHARE = re.compile(r",? \(?or (?:about |roughly )?[\d.]+ ?%")
_AND_MORE = re.compile(r",? ?(?:etc\b|\.\.\.|(?:and|among|plus) (?:\w+ )?(?:others|more)\b)", re.IGNORECASE)
_NOUN = re.compile(r" [a-z]", re.IGNORECASE)


def refuse_hedges(line: str, candidates: Sequence[Mention], ordered: bool) -> None:
    """Refuse a candidate that is denied, offered as one alternative or, if values are `ordered`, only a bound."""
    for index, mention in enumerate(candidates):
        leading, trailing = before(line, mention.start), after(line, mention.end)
        if _DENIED_BEFORE.search(leading) or _DENIED_AFTER.match(trailing):
            raise Unreadable(f"it rules out {mention.quoted(line)}; give only what the answer is")
        if ordered and (_BOUND_BEFORE.search(leading) or _BOUND_AFTER.match(trailing)):
            raise Unreadable(f"it gives {mention.quoted(line)} as a bound, not as the value")
        restates = index > 0 and candidates[index - 1].value == mention.value
        restated = index + 1 < len(candidates) and candidates[index + 1].value == mention.value
        restated = restated or bool(mention.unit not in ("", "%") and _AS_A_SHARE.match(trailing))
        if (_OR_BEFORE.search(leading) and not restates) or (_OR_AFTER.match(trailing) and not restated):
            raise Unreadable(f"it offers {mention.quoted(line)} as one of several alternatives")


def refuse_rivals(line: str, figures: Sequence[Mention], candidates: Sequence[Mention]) -> None:
    """A bare number is outranked by a marked one, but not in "$5-6" or "$5, maybe 6"."""
    chosen = {candidate.start for candidate in candidates}
    for left, right in pairwise(figures):
        unlike = left.unit and right.unit and left.unit != right.unit
        if unlike or left.value == right.value or not {left.start, right.start} & chosen:
            continue
        gap = line[left.end : right.start]
        may_be_group = not right.unit or not left.unit
        if may_be_group and _SPLIT_GROUP.match(line, left.end - 1) and not {left.start, right.start} <= chosen:
            raise Unreadable(f"{left.quoted(line)} and {right.quoted(line)} could be one figure or two")
        spanned = _RANGE.fullmatch(gap) or _ARITHMETIC.fullmatch(gap)
        is_aside = (
            gap.startswith(" ") and (right.unit or _NOUN.match(after(line, right.end))) and not gap[1:2].isalpha()
        )
        both_asked = {left.start, right.start} <= chosen and gap.strip() != "" and " " in gap
        offered = _MAYBE_BEFORE.search(gap) or _OR_BEFORE.search(gap)
        if (spanned and not is_aside and not both_asked) or (offered and not both_asked):
            raise Unreadable(f"it gives {left.quoted(line)} and {right.quoted(line)} as a range or as alternatives")


def refuse_doubtful_members(line: str, members: Sequence[Mention]) -> None:
    for member in members:
        if _MAYBE_BEFORE.search(before(line, member.start)) or _MAYBE_AFTER.match(after(line, member.end)):
            raise Unreadable(f"it leaves open whether {member.quoted(line)} belongs")
        if _AND_MORE.match(after(line, member.end)):
            raise Unreadable(f"the list breaks off after {member.quoted(line)}; list each record")
    for left, right in pairwise(members):
        if left.value != right.value and _RANGE.fullmatch(line[left.end : right.start].strip(" ")):
            raise Unreadable(f"it gives a range from {left.quoted(line)}; list each record")
