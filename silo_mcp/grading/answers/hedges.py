"""Wording that takes a value back: a denial, a bound, an alternative, another unit, or another value for what is asked.

The patterns read an outline of the answer, in which each mention is one character. In them, ⓥ is the value, ⓢ the same
value said again, ⓡ a rival to it, ⓞ a figure that measures something else, and ⓟ another part's value.
"""

import re
from collections.abc import Sequence
from decimal import Decimal

from silo_mcp.grading.answers.mentions import Mention, Unreadable
from silo_mcp.grading.answers.parts import (
    AskChoice,
    AskDate,
    AskMoney,
    AskNumber,
    AskPercent,
    AskRecord,
    AskRecords,
    Part,
)
from silo_mcp.grading.answers.records import GLUE, is_common
from silo_mcp.grading.answers.values import Quantity, unit_of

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
    r"below|(?<!add )(?<!adds )(?<!sum )(?<!sums )(?<!adding )up to|exceeds?|exceeding|between|before|after|nearly|"
    r"(?:minimum|maximum|min|max|bound)(?: of|:)?|as (?:many|much|few|little|high|low) as|almost|twice|"
    r"(?:in excess|upwards|north|south|shy|half) of) |(?<![-=])[<>]=? ?|[≤≥] ?)(?:about |~)?ⓥ",
    rf"ⓥ\+|ⓥ{_NOUN}{_PAUSE}{{0,4}}(?:±|\+/?-|plus or minus|give or take|(?<=, )up to ⓡ)",
    rf"ⓥ{_NOUN}{_PAUSE}{{1,4}}(?:or|if not|probably|likely|{_MAYBE}){_NOUN} "
    rf"(?:more|less|fewer|higher|lower|above|below|later|earlier|sooner)(?:{_ENDS}| if| dep)",
    rf"ⓥ{_NOUN}{_PAUSE}{{1,4}}(?:and (?:up|above|over|counting)|(?:at (?:a )?)?(?:minimum|maximum|max)|"
    r"at (?:the )?(?:very )?(?:least|most|best|worst|earliest|latest)|"
    rf"(?:(?:this )?is |as )?(?:an? )?(?:lower|upper) bound){_ENDS}",
]
_ALTERNATIVE = [
    # "Or" may bring the same value in other words.
    rf"ⓥ[ ,;.()\"'\n—–-]{{1,4}}(?:and/)?or\b(?! so\b| thereabouts|[^ⓥⓡⓟ\n;)]{{1,30}}[ⓢⓞ](?!{_NOUN} or))",
    # Between two other mentions, it belongs to an aside: "26 (items of 3 or 5 points)".
    rf"(?<![ⓡⓞ] )\bor{_FILLER}ⓡ|(?<!ⓢ )\b(?:or|either){_FILLER}ⓥ",
    rf"{_MAYBE}{_FILLER}[ⓥⓡ]|\b(?:probably|likely|alternatives?|candidates?|possibilit\w+){_FILLER}ⓡ",
    rf"ⓡ\?|ⓡ{_NOUN} (?:is )?(?:also |equally )?(?:possible|plausible)",
    rf"ⓥ{_NOUN},? if [^(ⓡ]{{1,120}}(?:(?:otherwise|else){_FILLER}ⓡ|ⓡ{_NOUN} (?:if|otherwise)\b)",
    # A list of candidates.
    rf"{_ANSWER}(?:[ ,;/|&\n]|\b(?:and|vs\.?|versus|plus|then)|→|-?>|\.\.\.){{1,5}}"
    r"ⓡ(?:[\n;,/|]|\.\s| [(ⓡ]| (?:and|vs)\b| ?[-–—] ?[ⓢⓞ])|ⓥ(?: \([^()]{1,60}\)[,;\n] ?(?:and )?ⓡ){2}",
]
_CORRECTED = [
    r"ⓥ[^ⓥ]{0,120}?\b(?:wait|oops|sorry|correction|corrected|I meant?|make (?:that|it)|scratch that|second thoughts?|"
    r"on reflection|but I (?:get|got|make it|calculate|count))\b[^ⓥⓢⓡ]{0,60}ⓡ",
    r"ⓥ[^ⓥ]{0,120}?\b(?:actually|rather|should be|but it(?:'s| is)|no(?=[,:]| ⓡ)|"
    rf"(?:real|true|actual|correct|right|final) \w+ is){_FILLER}ⓡ|ⓡ{_NOUN} instead(?! of)",
]
_RANGE = [
    r"ⓥ(?:[-–−/]| ?(?:\.{2,3}|to|through|thru|[+×x^]) ?)ⓡ|ⓡ(?:[-–−/]| ?(?:\.{2,3}|to|[+×x^]) ?)ⓥ",
    r"ⓥ ?[-–—] ?ⓡ(?:[\n;]|\.\s| \(|,? dep)",  # With more words after it, the dash opens an aside.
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
# The parts to which each kind of wording applies, and why the answer is sent back.
_HEDGES = [
    (Part, _DENIED, "it rules out {}; give only what the answer is"),
    (Quantity | AskDate, _BOUND, "it gives {} as a bound, not as the value"),
    (Part, _RANGE, "it gives {} as part of a range or a sum"),
    (Part, _CORRECTED, "it gives {} and then corrects it"),
    (Part, _ALTERNATIVE, "it offers {} as one of several alternatives"),
    (Quantity, [r"ⓥ \(?(?:in )?(?:thousands|millions|cents)\b"], "{} is not in the unit that was asked for"),
    (AskChoice | AskRecord | AskRecords, _SECOND_PLACE, "it does not put {} first"),
    (AskChoice | AskRecord | AskRecords | AskDate, _SHARED_PLACE, "it gives a second candidate beside {}"),
    (AskRecords, _OPEN_LIST, "it leaves the list open after {}; name each record"),
]
# Most answers are their values and nothing more, which leaves no wording to read.
_ONLY_VALUES = "ⓥⓟ,; \n"

_BUT = r"\b(?:but|though|although|however|yet)\b"
_IN_CLAUSE = rf"(?! [-/] | and |(?i:{_BUT}))[^\n,;.()|—–]"
# A name holds on to what follows it: "Sam Lee, 21 points" is one clause.
_CLAUSE = re.compile(rf"(?i:{_BUT},?)?(?:\b[A-Z][\w-]{{0,30}}(?:, | \(| [-–—|] )|{_IN_CLAUSE})+")
_LABELS = re.compile(rf"\A(?:{_IN_CLAUSE})+|[ⓢⓡⓩⓞ] \w+")
_ZERO = re.compile(r"\b(?:(?:none|nothing|nil)\b(?! else)|no(?! other| more)(?= \w)|not ⓡ)", re.IGNORECASE)
# A clause of working, or one that gives a whole or somebody else's figure.
_ELSEWHERE = re.compile(r"[ⓡⓩ].*[ⓡⓩ]|[ⓥⓢ]|\bof ⓡ|\w [A-Z](?:[a-z]|\w*-\d)|[A-Z][\w-]{0,30} [ⓡⓩ]")
# Once another subject is named, the rest of the sentence or bracket is about that: "(Reno: 40 on hand, 0 available)".
_SUBJECT = re.compile(r"\b(?:([A-Z][\w-]*)|others?|else|next|after)\b|ⓡ and ⓡ")
_STATEMENT = re.compile(r"(?:[^\n;.()]|\.(?=\d))+")
_CANCELS = re.compile(rf"^(?:{_BUT},?| ?of which(?= only)) (?:(?:only|just) ⓡ|all\b.* (?:reserved|held))")
_PLAIN = re.compile(
    rf"{_BUT}|\b(?:of (?:which|them|these|those|it)|which|that|there|the|it|their|is|are|so|with|only|just|really|"
    r"actually|in fact|still|and|(?:to|can|could) (?:promise|sell|ship|use)|can|could|be|we(?: have)?)\b"
)
# Words for what remains of a stock, and of a debt.
_IN_STOCK = {"available", "free", "left", "remaining", "usable", "more"}
_OWING = {"available", "left", "remaining", "due", "owed", "payable", "more"}
_AT_PRESENT = {"right", "now", "currently", "today"}
_SECONDS = {"second": 1, "minute": 60, "hour": 3600}


def refuse_hedges(
    line: str, part: Part, own: Sequence[Mention], free: Sequence[Mention], chosen: Sequence[Mention], labelled: bool
) -> None:
    """Refuse the part's value, its `own` mentions, unless the line commits to it.

    `free` are its other mentions, and `chosen` those that give the value of any part.
    """
    value = own[0]
    # After another part's figure, a bare one is about that part.
    limit = len(line)
    for one in chosen:
        if one.figure and value.start < one.start < limit:
            limit = one.start
    if value.figure and limit < len(line) and line[value.end : limit] in ("-", "–", "—"):
        raise Unreadable(f"it gives {value.quoted(line)} as part of a range")
    roles = _roles(line, part, own, free, limit) if free else {}
    said = {one.value for one in chosen} if roles else ()
    for one, role in roles.items():
        if role == "ⓡ" and one.value not in said and _is_firm_rival(line, value, one, labelled):
            raise Unreadable(f"it gives both {value.quoted(line)} and {one.quoted(line)} for {part.what}")
    roles |= dict.fromkeys(chosen, "ⓟ") | dict.fromkeys(own, "ⓥ")
    outline = _outline(line, roles)
    if not outline.strip(_ONLY_VALUES):
        return
    outline = _shortened(outline, roles)
    for kinds, patterns, message in _HEDGES:
        if isinstance(part, kinds) and any(re.search(pattern, outline, re.IGNORECASE) for pattern in patterns):
            raise Unreadable(message.format(value.quoted(line)))
    # Where one record is asked for, "Dana and Bob" gives two, even if there is no Bob.
    other = isinstance(part, AskRecord) and re.search(r"ⓥ (?:and|&) ([A-Z][a-z]{1,30})\b", outline)
    if other and not is_common(other[1]):
        raise Unreadable(f'"{other[1]}" names no record')
    if _answers_again(line, part, value, roles):
        raise Unreadable(f"beside {value.quoted(line)} it seems to give another value for {part.what}")


def may_answer(line: str, part: Part) -> bool:
    """Whether a line speaks of what is asked and of nothing else, as "None available" does."""
    asked, telling = _asked(part)
    words = _words(_ZERO.sub("", line))
    return bool(words & telling) and words <= asked


def _answers_again(line: str, part: Part, value: Mention, roles: dict[Mention, str]) -> bool:
    """Whether a later clause gives another value for the very thing asked: "12 on hand, but none available".

    It does if it cancels the value, or if it has a rival or a zero (ⓩ) and only the question's words. Some of those
    will do if the value is itself called something else, as by "on hand". With any other word, it is about another
    thing: "but none in Reno", "but no deals have closed".
    """
    what, is_figure = part.what.lower(), isinstance(part, Quantity) and value.value > 0
    lesser = (one for one, role in roles.items() if is_figure and role == "ⓡ" and one.value is not None)
    recast = {one: "ⓞ" if one.value else "ⓩ" for one in lesser if one.value <= 0}  # A negative one is a change.
    if isinstance(part, AskMoney) and value.fit == "marked":  # Beside an amount, "3 overdue" is a count.
        recast |= {one: "ⓞ" for one in roles if one.fit == "bare" and one.value and one.text(line).isdigit()}
    later = _outline(line, roles | recast).partition("ⓥ")[2]
    later = _ZERO.sub("ⓩ", later) if is_figure else later
    side = re.search(r"\b(over|under) (\w+)", what)
    if side and re.match(rf" (?!{side[1]})(?:over|under) {side[2]}", later, re.IGNORECASE):
        return True
    (asked, telling), standing = _asked(part), _OWING if isinstance(part, AskMoney) else _IN_STOCK
    if isinstance(part, Quantity):  # In "12 On Hand, 0 Available", the capitals make no names.
        later = _LABELS.sub(lambda label: label[0].lower(), later)
        later = re.sub(r"[A-Z]\w+", lambda one: one[0].lower() if _words(one[0]) <= asked | standing else one[0], later)
    called = _words(own[0]) if (own := _CLAUSE.match(later)) else set()
    is_renamed = not isinstance(part, Quantity) or (called - asked and not called & telling)
    for clause in _CLAUSE.findall(_STATEMENT.sub(_before_another_subject, later)):
        words, doubts = _words(clause), re.match(_BUT, clause, re.IGNORECASE)
        words -= _AT_PRESENT if "ⓩ" in clause else set()
        is_asked = words <= asked and words & telling and (is_renamed or words >= telling)
        is_bare = words <= asked | standing and (doubts or ("ⓩ" in clause and words & standing))
        again = re.search("[ⓡⓩ]", clause) and (is_bare or is_asked)
        if (again or (is_figure and _CANCELS.match(clause.lower()))) and not _ELSEWHERE.search(clause):
            return True
    return False


def _before_another_subject(statement: re.Match[str]) -> str:
    """With a ⓢ in place of the rest, so that the clause which is cut short counts as `_ELSEWHERE`."""
    subjects = (one for one in _SUBJECT.finditer(statement[0]) if not (one[1] and is_common(one[1])))
    return next((statement[0][: one.start()] + "ⓢ" for one in subjects), statement[0])


def _asked(part: Part) -> tuple[set[str], set[str]]:
    """The words of the question, and those of them that tell what it is after."""
    asked = _words(f"{unit_of(part)} {part.what}")
    return asked, asked - GLUE - _words(f"total amount value number {unit_of(part)}")


def _words(text: str) -> set[str]:
    """Those that carry meaning, in the singular."""
    return {word.removesuffix("s") for word in re.findall("[a-z]+", _PLAIN.sub("", text.lower()))}


def _roles(line: str, part: Part, own: Sequence[Mention], free: Sequence[Mention], limit: int) -> dict[Mention, str]:
    keys = {key for one in own if isinstance(one.value, frozenset) for key in one.value}
    return {one: _role(line, part, own[0], keys, one) for one in free if not (one.fit == "bare" and one.start > limit)}


def _role(line: str, part: Part, value: Mention, keys: set[str], other: Mention) -> str:
    if isinstance(other.value, frozenset):
        return "ⓢ" if other.value & keys else "ⓡ"
    if not (isinstance(part, Quantity) and value.figure and other.figure):
        return "ⓢ" if other.value == value.value else "ⓡ"
    ours, theirs = _SECONDS.get(value.figure.unit or unit_of(part)), _SECONDS.get(other.figure.unit)
    if ours and theirs and ours != theirs:
        return "ⓢ" if abs(value.value * ours - other.value * theirs) < max(ours, theirs) else "ⓡ"
    if other.fit in ("other", "foreign"):
        return "ⓡ" if other.figure.currency and value.figure.currency else "ⓞ"
    # Eleven deals hold the four of "4/11 deals". But "3/4 deals" may be a guess, and "1/4 hours" is a fraction.
    counts = isinstance(part, AskNumber) and other.figure.noun.endswith("s") and not other.figure.unit
    if counts and line[value.end : other.start] == "/" and other.value > max(value.value + 1, value.value * 5 / 4):
        return "ⓞ"
    # The same figure to fewer or more places, or a percentage as a fraction.
    rough = other.figure.scale > 1 and abs(other.value - value.value) < abs(value.value) / 100
    as_share = isinstance(part, AskPercent) and abs(other.value * 100 - value.value) < Decimal("0.5")
    return "ⓢ" if rough or as_share or abs(other.value - value.value) < part.to / 2 else "ⓡ"


def _is_firm_rival(line: str, value: Mention, rival: Mention, labelled: bool) -> bool:
    """Whether the rival casts doubt without a word to say so: "$500 ($600)", or "$507, 500" for one figure."""
    gap = line[value.end : rival.start] if 0 <= rival.start - value.end <= 3 else ""
    if value.figure and "," in gap and re.fullmatch(r"\d{3}(?:\.\d+)?", rival.text(line)):
        return True
    if not labelled:
        return rival.fit == "marked" or (rival.fit == "bare" and (value.fit == "bare" or not rival.figure))
    return gap == " (" and line[rival.end : rival.end + 1] == ")" and rival.fit == "marked" == value.fit


def _outline(line: str, roles: dict[Mention, str]) -> str:
    pieces, position = ["\n"], 0
    for one in sorted(roles, key=lambda mention: (mention.start, roles[mention] != "ⓥ")):
        if one.start >= position:
            pieces += [line[position : one.start], roles[one]]
            position = one.end
    return "".join([*pieces, line[position:], "\n"])


def _shortened(outline: str, roles: dict[Mention, str]) -> str:
    """A figure takes in its noun, unless a bare rival counts something else, and the value its restatements."""
    figures = (one.figure for one, role in roles.items() if one.figure and (role != "ⓡ" or one.fit != "bare"))
    if nouns := "|".join(sorted({one.noun for one in figures if one.unit or one.noun.endswith("s")})):
        outline = re.sub(rf"(?i)(?<=[ⓥⓢⓡⓞⓟ]) ?(?:(?!or )[a-z]+[ -]){{0,2}}(?:{nouns})\b", "", outline)
    return re.sub(r"ⓥ(?: ?\(ⓢ\)|(?: or| [-–—/]|,)? ⓢ(?![ ]?[a-z]))*+", "ⓥ", outline)
