"""Wording that keeps an answer from committing to its value: a denial, a bound, an alternative or a correction.

The patterns read an outline of the answer, in which each mention is one character. In them, ⓥ is the value, ⓢ the same
value said again, ⓡ a rival to it, ⓞ a figure that measures something else, and ⓟ another part's value.
"""

import re
from collections.abc import Sequence
from decimal import Decimal

from silo_mcp.grading.answers.mentions import Mention, Unreadable
from silo_mcp.grading.answers.parts import AskDate, AskPercent, AskRecord, AskRecords, Part
from silo_mcp.grading.answers.records import is_common
from silo_mcp.grading.answers.values import Quantity

# The small words that may stand between a hedge and what it hedges.
_FILLER = (
    r"(?:[ ,:(\[\"'~≈\n]{1,3}(?:a|an|the|it|it's|its|that|that's|this|is|was|be|been|to|equal|exactly|quite|really|"
    r"actually|even|yet|think|believe|say|tell|sure|certain|confirm|verify|whether|if|answer|total|come|add|up|amount|"
    r"about|around|roughly|on|only|just|for|include|fully|also|else|well|closer|as \w+ as)\b){0,5}[ ,:(\[\"'~≈\n]{0,3}"
)
_PAUSE = r"[ ,;(—–-]"
_ENDS = r"(?:[\n;,)]|\.\s| [(—–-])"
_NOUN = r"(?: [a-z]+){0,2}"
_ANSWER = rf"ⓥ(?:{_PAUSE}{{1,4}}ⓟ\)?)?"  # The value, and the next part's if that comes straight after.
_MAYBE = r"\b(?:maybe|perhaps|possibly|potentially|arguably|alternatively|(?:could|might|may)(?: \w+)? be)"

_DENIED = [
    r"(?:\b(?:not|cannot|never|neither|nor|no longer|except|excluding|besides|doubt|(?:other|rather) than|instead of|"
    rf"apart from|(?:any\w{{0,5}}|every\w{{0,5}}|all) but|partly|partially)|n't|≠|!=)(?![,:\n]){_FILLER}ⓥ",
    r"ⓥ(?:\)? \(?|[ ,;.(—–-]{1,4}(?:(?:but|no|hmm),? )?(?:which|that|this|it) ?)(?:is|'s|was|would be)"
    r"(?: wrong| incorrect|(?: not|n't) (?:right|correct|the answer))",
    r"ⓥ\)? \(?(?:is|was|does|did|would)"
    r"(?: excluded|(?: not|n't)(?: (?:it|the|be|one|included|count|qualify)\b|[.,;)\n]))",
    r"ⓥ[?.,; (—–-]{1,4}(?:no|not|nope|wrong|incorrect|scratch that)[.!,)\n]",
]
_BOUND = [
    r"(?:\b(?:at (?:least|most)|(?:more|less|fewer|greater|higher|lower|later|earlier) than(?: the)?|over|under|above|"
    r"below|(?<!add )(?<!adds )(?<!sum )(?<!sums )(?<!adding )up to|exceeds?|exceeding|in excess of|upwards of|between|"
    r"before|after|(?:minimum|maximum|min|max|bound)(?: of|:)?|as (?:many|much|few|little|high|low) as|nearly|almost|"
    r"half of|twice) |(?<![-=])[<>]=? ?|[≤≥] ?)(?:about |~)?ⓥ",
    rf"ⓥ\+|ⓥ{_NOUN}{_PAUSE}{{0,4}}(?:±|\+/?-|plus or minus|give or take|(?<=, )up to ⓡ)",
    rf"ⓥ{_NOUN}{_PAUSE}{{1,4}}(?:or|if not|probably|likely|{_MAYBE}){_NOUN} "
    rf"(?:more|less|fewer|higher|lower|above|below|later|earlier|sooner)(?:{_ENDS}| if| dep)",
    rf"ⓥ{_NOUN}{_PAUSE}{{1,4}}(?:and (?:up|above|over|counting)|at (?:the )?(?:very )?(?:least|most|earliest|latest)|"
    rf"(?:at (?:a )?)?(?:minimum|maximum|max)|(?:(?:this )?is |as )?(?:an? )?(?:lower|upper) bound){_ENDS}",
]
_ALTERNATIVE = [
    # "Or" may bring the same value in other words.
    rf"ⓥ[ ,;.()\"'\n—–-]{{1,4}}(?:and/)?or\b(?! so\b| thereabouts|[^ⓥⓡⓟ\n;)]{{1,30}}[ⓢⓞ](?!{_NOUN} or))",
    # Between two other mentions, it belongs to an aside: "26 (items of 3 or 5 points)".
    rf"(?<![ⓡⓞ] )\bor{_FILLER}ⓡ|(?<!ⓢ )\b(?:or|either){_FILLER}ⓥ",
    rf"{_MAYBE}{_FILLER}[ⓥⓡ]|\b(?:probably|likely|alternatives?|candidates?|possibilit\w+){_FILLER}ⓡ",
    rf"ⓡ\?|ⓡ{_NOUN} (?:is )?(?:also |equally )?(?:possible|plausible)",
    rf"ⓥ{_NOUN},? if [^(ⓡ]{{1,120}}(?:(?:otherwise|else){_FILLER}ⓡ|ⓡ{_NOUN} (?:if|otherwise)\b)",
]
_CORRECTED = [
    r"ⓥ[^ⓥ]{0,120}?\b(?:wait|oops|sorry|correction|corrected|I meant?|make (?:that|it)|scratch that|second thoughts?|"
    r"on reflection|but I (?:get|got|make it|calculate|count))\b[^ⓥⓢⓡ]{0,60}ⓡ",
    r"ⓥ[^ⓥ]{0,120}?\b(?:actually|rather|should be|but it(?:'s| is)|no(?=[,:]| ⓡ)|"
    rf"(?:real|true|actual|correct|right|final) \w+ is){_FILLER}ⓡ",
    rf"ⓡ{_NOUN} instead(?! of)",
]
_RANGE = [
    r"ⓥ(?:[-–−/]| ?(?:\.{2,3}|to|through|thru|[+×x^]) ?)ⓡ|ⓡ(?:[-–−/]| ?(?:\.{2,3}|to|[+×x^]) ?)ⓥ",
    r"ⓥ ?[-–—] ?ⓡ(?:[\n;]|\.\s| \(|,? dep)",  # With more words after it, the dash opens an aside.
]
_RESCALED = [r"ⓥ \(?(?:in )?(?:thousands|millions|cents)\b"]
_LISTED = [
    rf"{_ANSWER}(?:[ ,;/|&\n]|\b(?:and|vs\.?|versus|plus|then)|→|-?>|\.\.\.){{1,5}}"
    r"ⓡ(?:[\n;,/|]|\.\s| [(ⓡ]| (?:and|vs)\b| ?[-–—] ?[ⓢⓞ])",
    r"ⓥ(?: \([^()]{1,60}\)[,;\n] ?(?:and )?ⓡ){2}",
]
_SECOND_PLACE = [
    r"\b(?:ahead of|behind|followed by|after|than|then) ⓥ|ⓥ (?:is|was|comes?|came) (?:second|next|(?:the )?runner)",
    r"\A\n(?-i:[A-Z][a-z]+ [A-Z][a-z]+), [a-z ]{1,40}ⓥ",  # After a name that is no record's.
]
_SHARED_PLACE = [rf"{_ANSWER}{_PAUSE}{{1,4}}(?:and|&|(?:tied|level|along|together|jointly) with) ⓡ"]
_OPEN_LIST = [
    r"ⓥ(?: ?\(?\?|,? \(?(?:maybe|perhaps|possibly|probably|unsure|might|may be)\b)|\bprobably ⓥ",
    r"ⓥ,? ?(?:etc\b|\.\.\.|(?:and|among|plus) (?:\w+ )?(?:others|more)\b)",
    r"ⓥ ?(?:[-–—/]|to|through) ?ⓥ|\((?:and|also|plus) ⓡ",
]

_SECONDS = {"second": 1, "minute": 60, "hour": 3600}


def refuse_hedges(
    line: str, part: Part, own: Sequence[Mention], free: Sequence[Mention], chosen: Sequence[Mention], labelled: bool
) -> None:
    """Refuse the part's value, its `own` mentions, unless the line commits to it.

    `free` are its other mentions, and `chosen` those that give the value of any part.
    """
    value = own[0]
    # After another part's figure, a bare one is about that part.
    limit = min((one.start for one in chosen if one.figure and one.start > value.start), default=len(line))
    if value.figure and re.fullmatch(r"[-–—]", line[value.end : limit]) and limit < len(line):
        raise Unreadable(f"it gives {value.quoted(line)} as part of a range")
    keys = frozenset[str]().union(*(one.value for one in own)) if isinstance(part, AskRecords) else None
    roles = {one: _role(part, value, keys, one) for one in free if not (one.fit == "bare" and one.start > limit)}
    said = {one.value for one in chosen}
    for one, role in roles.items():
        if role == "ⓡ" and one.value not in said and _is_firm_rival(line, value, one, labelled):
            raise Unreadable(f"it gives both {value.quoted(line)} and {one.quoted(line)} for {part.what}")
    outline = _outline(line, roles | dict.fromkeys(chosen, "ⓟ") | dict.fromkeys(own, "ⓥ"), value)

    is_ordered = isinstance(part, Quantity | AskDate)
    rules = [
        (True, _DENIED, "it rules out {}; give only what the answer is"),
        (is_ordered, _BOUND, "it gives {} as a bound, not as the value"),
        (True, _ALTERNATIVE, "it offers {} as one of several alternatives"),
        (True, _CORRECTED, "it gives {} and then corrects it"),
        (True, _RANGE, "it gives {} as part of a range or a sum"),
        (is_ordered, _RESCALED, "{} is not in the unit that was asked for"),
        (True, _LISTED, "it lists other candidates after {}"),
        (not is_ordered, _SECOND_PLACE, "it does not put {} first"),
        (not isinstance(part, Quantity), _SHARED_PLACE, "it gives a second candidate beside {}"),
        (isinstance(part, AskRecords), _OPEN_LIST, "it leaves the list open after {}; name each record"),
    ]
    for applies, patterns, message in rules:
        if applies and any(re.search(pattern, outline, re.IGNORECASE) for pattern in patterns):
            raise Unreadable(message.format(value.quoted(line)))
    # Where one record is asked for, "Dana and Bob" gives two, even if there is no Bob.
    other = isinstance(part, AskRecord) and re.search(r"ⓥ (?:and|&) ([A-Z][a-z]{1,30})\b", outline)
    if other and not is_common(other[1]):
        raise Unreadable(f'"{other[1]}" names no record')


def _role(part: Part, value: Mention, keys: frozenset[str] | None, other: Mention) -> str:
    if isinstance(part, AskRecord | AskRecords):
        return "ⓢ" if other.value & (value.value if keys is None else keys) else "ⓡ"
    if not (isinstance(part, Quantity) and value.figure and other.figure):
        return "ⓢ" if other.value == value.value else "ⓡ"
    ours, theirs = _SECONDS.get(value.figure.unit or value.unit), _SECONDS.get(other.figure.unit)
    if ours and theirs and ours != theirs:
        return "ⓢ" if abs(value.value * ours - other.value * theirs) < max(ours, theirs) else "ⓡ"
    if other.fit in ("other", "foreign"):
        return "ⓡ" if other.figure.currency and value.figure.currency else "ⓞ"
    # The same figure to fewer or more places, or a percentage as a fraction.
    rough = other.figure.scale > 1 and abs(other.value - value.value) < abs(value.value) / 100
    same = rough or abs(other.value - value.value) < part.to / 2
    as_share = isinstance(part, AskPercent) and abs(other.value * 100 - value.value) < Decimal("0.5")
    return "ⓢ" if same or as_share else "ⓡ"


def _is_firm_rival(line: str, value: Mention, rival: Mention, labelled: bool) -> bool:
    """Whether the rival casts doubt without a word to say so: "$500 ($600)", or "$507, 500" for one figure."""
    gap = line[value.end : rival.start] if 0 <= rival.start - value.end <= 3 else ""
    if value.figure and "," in gap and re.fullmatch(r"\d{3}(?:\.\d+)?", rival.text(line)):
        return True
    if not labelled:
        return rival.fit == "marked" or (rival.fit == "bare" and (value.fit == "bare" or not rival.figure))
    return gap == " (" and line[rival.end : rival.end + 1] == ")" and rival.fit == "marked" == value.fit


def _outline(line: str, roles: dict[Mention, str], value: Mention) -> str:
    """A mention takes in its noun, if that says only what is asked, and the value its restatements beside it."""
    pieces, position = ["\n"], 0
    for one in sorted(roles, key=lambda mention: (mention.start, roles[mention] != "ⓥ")):
        if one.start < position:
            continue
        pieces += [line[position : one.start], roles[one]]
        position, noun = one.end, one.figure.noun if one.figure else ""
        is_own_noun = roles[one] != "ⓡ" or one.fit != "bare" or (value.figure and value.figure.noun == noun)
        if one.figure and (one.figure.unit or noun.endswith("s")) and is_own_noun:
            words = re.match(rf"(?i) ?(?:[a-z]+[ -]){{0,2}}{noun}\b", line[position : position + 100])
            position += words.end() if words else 0
    outline = "".join([*pieces, line[position:], "\n"])
    return re.sub(r"ⓥ(?: ?\(ⓢ\)|(?: or| [-–—/]|,)? ⓢ(?![ ]?[a-z]))*+", "ⓥ", outline)
