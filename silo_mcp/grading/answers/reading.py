"""The one answer parser: from an agent's text to a value for each part of a form.

`lines` finds the answer in the reply, and `values` and `records` find what it mentions. This module picks the mention
that leads each part's slot, and `hedges` checks that the words around it leave it standing.
"""

import re
from bisect import bisect
from collections.abc import Callable, Mapping
from typing import Any

from silo_mcp.figures import find_figures
from silo_mcp.grading.answers.hedges import refuse_hedges
from silo_mcp.grading.answers.lines import answer_lines, closing_line, whole_reply
from silo_mcp.grading.answers.mentions import MASK, Mention, Unreadable, after, before, mask
from silo_mcp.grading.answers.parts import AskChoice, AskDate, AskRecord, AskRecords, Part, instruction
from silo_mcp.grading.answers.records import find_records, identify, record_set
from silo_mcp.grading.answers.values import Quantity, find_dates, find_none, find_options, find_quantities

__all__ = ["Unreadable", "closing_line", "read_answer"]

Names = Callable[[str], Mapping[str, str]]

_LABEL = r"(?:[^\x00]{0,80}(?::|\b(?:is|are)\b))?"
_OPENS_SLOT = re.compile(rf"{_LABEL}(?:[\W\x01]|\b(?:about|approx\w*|roughly|exactly|with|has|at|by)\b)*+", re.I)
_PRESENTED = re.compile(r"(?:[\n:;=]|\b(?:is|are|was|were)) ?$", re.IGNORECASE)
_BRACKET_OPENS = re.compile(r"(?:[(\[](?:with |[^\w()]|\w*\d\w*|[A-Z]+-){0,12}|\([^()]{0,60}:) ?$")
_NO_ANSWER = re.compile(
    r"\b(?:unknown|unclear|unsure|unable|n/a|cannot|can't|could ?n[o']t|not (?:sure|known|available|possible)|no idea|"
    r"don't know|none|nobody|no[ -]one|nothing|neither|but|(?:al)?though|however|of which|tied?|either)\b",
    re.IGNORECASE,
)
_SHARE = re.compile(r"(?:^|(?<=; ))(\d{1,6})/(\d{1,6})(?= (?:[a-z-]+ ){0,2}?([a-z]+s)\b)", re.MULTILINE)
# A record that opens a clause after a list is no item of it: "Kim, Nair; Sam came close".
_NEW_CLAUSE = re.compile(r"(?:[;.]| —) $")
_REMARK = re.compile(r" (?:is|was|has|had|came|comes|does|did)\b(?![^;.]*\b(?:also|too|as well)\b)")


def read_answer(text: str, form: Mapping[str, Part], names: Names) -> dict[str, Any]:
    """The value of each part: a Decimal, a date, an option, a key or a frozenset of keys.

    `names(table)` maps the key of each of a table's records to its name. Raises `Unreadable`.
    """
    several = len(form) > 1 or any(isinstance(part, AskRecords) for part in form.values())
    try:
        lines = answer_lines(text, several)
        if any(part.kind == "number" for part in form.values()):
            lines = [_SHARE.sub(_share_in_words, line) for line in lines]
        values = _Line(lines[-1] if lines else whole_reply(text), form, names, labelled=bool(lines)).read()
        for line in lines[:-1]:
            if _contradicts(_Line(line, form, names, labelled=True), values):
                raise Unreadable("it has two Answer lines that differ")
    except Unreadable as reason:
        raise Unreadable(f"The answer is unreadable: {reason}. {instruction(form)}") from None
    return values


def _share_in_words(share: re.Match[str]) -> str:
    """Eleven deals hold the four of "4/11 deals". But "3/4 deals" and "20/25 deals" may be guesses, and "1/4 hours" is
    a fraction."""
    count, whole = int(share[1]), int(share[2])
    is_measure = any(one.unit or one.currency for one in find_figures(f"{whole} {share[3]}"))
    return f"{count} of {whole}" if whole > max(count + 1, count * 1.25) and not is_measure else share[0]


def _contradicts(line: "_Line", values: Mapping[str, Any]) -> bool:
    """Whether an earlier line gives other values. One that gives none, or echoes the form, does not."""
    if any(part.describe() in line.text for part in line.form.values()):
        return False
    try:
        earlier = line.read()
    except Unreadable:
        return len(line.chosen) == len(line.form)
    return not all(
        part.accepts(earlier[name], values[name]) or part.accepts(values[name], earlier[name])
        for name, part in line.form.items()
    )


class _Line:
    """An answer, cut into slots at the semicolons and line ends outside brackets.

    Only a `labelled` answer, which followed `Answer:`, says which value is meant. Any other may hold no rival to it.
    """

    def __init__(self, text: str, form: Mapping[str, Part], names: Names, labelled: bool) -> None:
        self.text, self.form, self.labelled = text, form, labelled
        dates = find_dates(text)
        self.mentions = {name: self._find(part, names, dates) for name, part in form.items()}
        self._drop_enclosed(dates)
        named = [one for found in self.mentions.values() for one in found if not one.text(text).isdigit()]
        self.rest = mask(text, [*named, *dates])  # The digits in names, options and dates are no figures.
        self.mentions |= find_quantities(self.rest, form)
        self.outer = _without_asides(self.rest)
        self.starts = [0, *(found.end() for found in re.finditer(r"(?:;|(?<!:)\n)[;\n ]*+(?=.)", self.outer))]
        if not labelled and len(self.starts) != len(form):
            self.starts = [0]
        self.chosen: dict[str, list[Mention]] = {}

    def _find(self, part: Part, names: Names, dates: list[Mention]) -> list[Mention]:
        if isinstance(part, AskChoice):
            return find_options(self.text, part.options)
        if not isinstance(part, AskRecord | AskRecords):
            return dates if isinstance(part, AskDate) else []
        found = find_records(self.text, names(part.table), self.labelled)
        if isinstance(part, AskRecords):
            found += find_none(mask(self.text, found), in_prose=not found)
        return sorted(found, key=lambda mention: mention.start)

    def _drop_enclosed(self, dates: list[Mention]) -> None:
        """Of two mentions that overlap, the longer is meant."""
        strongest = [0] * len(self.text)
        for found in (dates, *self.mentions.values()):
            for one in (mention for mention in found if not mention.flaw):
                strongest[one.start : one.end] = [max(n, one.end - one.start) for n in strongest[one.start : one.end]]
        for name, found in self.mentions.items():
            self.mentions[name] = [one for one in found if one.end - one.start >= max(strongest[one.start : one.end])]

    def read(self) -> dict[str, Any]:
        for own, (name, part) in enumerate(self.form.items()):
            self.chosen[name] = self._members(name, own) if isinstance(part, AskRecords) else [self._lead(name, own)]
        chosen = sorted((one for found in self.chosen.values() for one in found), key=lambda one: one.start)
        if self.labelled:
            self._refuse_lead_ins(chosen)
        values = {name: self._value(name, part) for name, part in self.form.items()}
        for name, part in self.form.items():
            refuse_hedges(self.text, part, self.chosen[name], self._free(name), chosen, self.labelled)
        return values

    def _slot(self, mention: Mention) -> int:
        return bisect(self.starts, mention.start) - 1

    def _is_aside(self, mention: Mention) -> bool:
        return self.outer[mention.start] == " "

    def _free(self, name: str) -> list[Mention]:
        """The part's mentions that no part has taken as its value."""
        taken = {place for found in self.chosen.values() for one in found for place in range(one.start, one.end)}
        return [one for one in self.mentions[name] if taken.isdisjoint(range(one.start, one.end))]

    def _opens_slot(self, mention: Mention) -> bool:
        """Whether only a label, another part's value or a word such as "about" comes before it."""
        start = self.starts[self._slot(mention)]
        if mention.start - start > 200:
            return False
        taken = {place for found in self.chosen.values() for one in found[:1] for place in range(one.start, one.end)}
        leading = "".join("\x01" if place in taken else self.outer[place] for place in range(start, mention.start))
        return MASK not in leading and bool(_OPENS_SLOT.fullmatch(leading))

    def _lead(self, name: str, own: int) -> Mention:
        """The first mention in the part's `own` slot or, if the parts are out of order, in another."""
        part, leads = self.form[name], dict[int, Mention]()
        for one in sorted(self._candidates(name), key=self._is_aside):
            if not self._is_aside(one) or _BRACKET_OPENS.search(before(self.text, one.start)):
                leads.setdefault(self._slot(one), one)
        near = [one for slot, one in sorted(leads.items()) if slot < len(self.form)]
        near = near or list(filter(self._opens_slot, leads.values()))[:1]
        lead = min(
            near, key=lambda one: (not self._opens_slot(one), self._slot(one) != own, self._is_aside(one)), default=None
        )
        for one in self._free(name):
            if one.fit == "foreign" and (not lead or self._displaces(one, lead)):
                raise Unreadable(f"{one.quoted(self.text)} is not in the unit that was asked for")
        if not lead:
            raise Unreadable(f"it gives nothing that could be {part.what}")
        return lead

    def _candidates(self, name: str) -> list[Mention]:
        part, found = self.form[name], [one for one in self._free(name) if one.fit in ("marked", "bare")]
        if isinstance(part, AskRecord):  # A name with its id is one record twice, not the value of two parts.
            said = {(self._slot(one), one.value): one.text(self.text) for (one, *_) in self.chosen.values()}
            return [one for one in found if said.get((self._slot(one), one.value)) in (None, one.text(self.text))]
        return self._likely_figures(name, found) if isinstance(part, Quantity) else found

    def _likely_figures(self, name: str, found: list[Mention]) -> list[Mention]:
        """A small bare number gives way to a marked figure after it, as in "Sprint 19: 240 hours".

        It stands if it is put forward as the value, and the form has no other part that it could be the count for.
        """
        kinds = [part.kind for part in self.form.values()]
        has_count = "number" in kinds and self.form[name].kind != "number"
        marked = [one for one in found if one.fit == "marked" and not self._is_aside(one)]
        last_marked = {self._slot(one): one.start for one in marked}
        swapped = has_count and kinds.count(self.form[name].kind) == 1 and any(map(self._opens_slot, marked))

        def gives_way(one: Mention) -> bool:
            is_small = one.fit == "bare" and one.value and re.fullmatch(r"\d{1,3}|[A-Za-z]+", one.text(self.text))
            is_share = re.match(r" (?:out )?of \d", after(self.text, one.end))
            put_forward = _PRESENTED.search(before(self.text, one.start)) and not (has_count or is_share)
            return bool(is_small) and not put_forward and (swapped or last_marked.get(self._slot(one), -1) > one.start)

        return [one for one in found if not gives_way(one)]

    def _displaces(self, foreign: Mention, lead: Mention) -> bool:
        """Whether a figure in another unit opens the lead's slot, and is neither a label nor another part's value."""
        if foreign.start > lead.start or self._slot(foreign) != self._slot(lead) or not self._opens_slot(foreign):
            return False
        is_label = re.match(r"\+?[a-z -]{0,30}: ", after(self.text, foreign.end), re.IGNORECASE)
        alike = (one for found in self.mentions.values() for one in found if one.start == foreign.start)
        return not is_label and not any(one.fit == "marked" for one in alike)

    def _members(self, name: str, own: int) -> list[Mention]:
        """The records that a set lists. Its items may fill several slots, unless each part has just one."""
        free = self._free(name)
        members = [one for one in free if not (self.labelled and self._is_aside(one))] or free[:1]
        if len(self.starts) == len(self.form):
            members = [one for one in members if self._slot(one) == own] or members
        if not members:
            raise Unreadable(f"it gives nothing that could be {self.form[name].what}")
        if self.labelled and not _REMARK.match(after(self.text, members[0].end)):
            for index, one in enumerate(members):
                if _NEW_CLAUSE.search(before(self.text, one.start)) and _REMARK.match(after(self.text, one.end)):
                    return members[:index]
        return members

    def _refuse_lead_ins(self, chosen: list[Mention]) -> None:
        """In "unknown; the report shows $500", the figure is part of an aside."""
        leading = mask(self.outer, chosen)
        lead_ins = (leading[self.starts[self._slot(one)] : one.start] for one in chosen[: len(self.form)])
        if self._slot(chosen[0]) > 0 or any(map(_NO_ANSWER.search, lead_ins)):
            raise Unreadable("it does not lead with its values")

    def _value(self, name: str, part: Part) -> Any:
        for one in self.chosen[name]:
            if one.flaw:
                raise Unreadable(f"{one.quoted(self.text)} {one.flaw}")
        if not isinstance(part, AskRecord | AskRecords):
            return self.chosen[name][0].value
        only_one = isinstance(part, AskRecord) and not self.labelled
        self.chosen[name] = identify(self.text, self.chosen[name], self.mentions[name], only_one)
        if isinstance(part, AskRecord):
            return min(self.chosen[name][0].value)
        others = (one for key, found in self.chosen.items() if key != name for one in found)
        return record_set(mask(self.rest, [*others, *self.chosen[name]]), self.chosen[name])


def _without_asides(text: str) -> str:
    """`text` with blanks for what is in brackets. A bracket that opens a slot wraps its value, and is no aside."""
    opened: list[bool] = []
    depth, previous, kept = 0, "\n", []
    for character in text:
        if character in "([":
            opened.append(previous not in "\n;")
            depth += opened[-1]
        kept.append(" " if depth else character)
        if character in ")]" and opened:
            depth -= opened.pop()
        previous = previous if character == " " else character
    return "".join(kept)
