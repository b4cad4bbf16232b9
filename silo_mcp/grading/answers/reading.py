"""The one answer parser: from an agent's text to a value for each part of a form.

Each part is the value that leads its slot, and the rest is an aside, unless it takes that value back. `lines` finds the
answer in the reply, `values` and `records` find what it mentions, this module picks the mention that leads, and
`hedges` checks that the words around it leave it standing.
"""

import re
from bisect import bisect
from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any

from silo_mcp.caching import cached_property
from silo_mcp.grading.answers.hedges import may_answer, refuse_hedges
from silo_mcp.grading.answers.lines import answer_lines, closing_line, whole_reply
from silo_mcp.grading.answers.mentions import START, Mention, Unreadable, after, before, mask
from silo_mcp.grading.answers.parts import AskChoice, AskDate, AskMoney, AskRecord, AskRecords, Part, instruction
from silo_mcp.grading.answers.records import find_records, record_set
from silo_mcp.grading.answers.values import Quantity, find_dates, find_none, find_options, find_quantities

__all__ = ["Unreadable", "closing_line", "read_answer"]

Names = Callable[[str], Mapping[str, str]]

# A bracket that opens a slot wraps its value, and is no aside.
_BRACKETS = re.compile(r"(?:(?<=[^\n; ])|(?<=[^\n;] ))[(\[](?:[^()\[\]]|[(\[][^()\[\]]*+[)\]])*+[)\]]?")
_BRACKET_OPENS = re.compile(r"(?:[(\[](?:with |[^\w()]|\w*\d\w*|[A-Z]+-){0,12}|\([^()]{0,60}:) ?$")
_LABEL = r"(?:[^\x00]{0,80}(?::|\b(?:is|are)\b))?"
_OPENS_SLOT = re.compile(rf"{_LABEL}(?:[^\w\x00]|\b(?:about|approx\w*|roughly|exactly|with|has|at|by)\b)*+", re.I)
_PRESENTED = re.compile(r"(?:[\n:;=]|\b(?:is|are|was|were)) ?$", re.IGNORECASE)
_NO_ANSWER = re.compile(
    r"\b(?:unknown|unclear|unsure|unable|n/a|cannot|can't|could ?n[o']t|not (?:sure|known|available|possible)|no idea|"
    r"don't know|none|nobody|no[ -]one|nothing|neither|but|(?:al)?though|however|of which|tied?|either)\b",
    re.IGNORECASE,
)
# A record that opens a clause after a list is no item of it: "Kim, Nair; Sam came close".
_NEW_CLAUSE = re.compile(r"(?:[;.]| —) $")
_RESERVATION = re.compile(r"\n(?:but|however)\b", re.IGNORECASE)
_SLOT_ENDS = re.compile(r"(?:;|(?<!:)\n)[;\n ]*+(?=.)")
_REMARK = re.compile(r" (?:is|was|has|had|came|comes|does|did)\b(?![^;.]*\b(?:also|too|as well)\b)")


def read_answer(text: str, form: Mapping[str, Part], names: Names) -> dict[str, Any]:
    """The value of each part: a Decimal, a date, an option, a key or a frozenset of keys.

    `names(table)` maps the key of each of a table's records to its name. Raises `Unreadable`.
    """
    several = len(form) > 1 or any(isinstance(part, AskRecords) for part in form.values())

    def answers_too(line: str) -> bool:
        return any(may_answer(line, part) for part in form.values() if isinstance(part, Quantity))

    try:
        lines = answer_lines(text, several, answers_too)
        values = _Line(lines[-1] if lines else whole_reply(text), form, names, labelled=bool(lines)).read()
        if len(lines) > 1 and any(_Line(line, form, names, labelled=True).contradicts(values) for line in lines[:-1]):
            raise Unreadable("it has two Answer lines that differ")
    except Unreadable as reason:
        raise Unreadable(f"The answer is unreadable: {reason}. {instruction(form)}") from None
    return values


class _Line:
    """An answer, cut into slots at the semicolons and line ends outside brackets.

    Only a `labelled` answer, which followed `Answer:`, says which value is meant. Any other may hold no rival to it.
    """

    def __init__(self, text: str, form: Mapping[str, Part], names: Names, labelled: bool) -> None:
        self.text, self.form, self.labelled = text, form, labelled
        dates = find_dates(text)
        self.mentions = _longest({name: self._find(part, names, dates) for name, part in form.items()}, dates)
        named = [one for found in self.mentions.values() for one in found if not one.text(text).isdigit()]
        rest = mask(text, named + dates)  # The digits in names, options and dates are no figures.
        self.mentions |= find_quantities(rest, form)
        self.outer = _BRACKETS.sub(lambda aside: " " * len(aside[0]), rest) if "(" in rest or "[" in rest else rest
        self.starts = [0, *map(re.Match.end, _SLOT_ENDS.finditer(self.outer))]
        if not labelled and len(self.starts) != len(form):
            self.starts = [0]
        self.chosen: dict[str, list[Mention]] = {}
        self.taken: set[int] = set()  # The places of the chosen mentions.

    @cached_property
    def marked_starts(self) -> set[int]:
        return {one.start for found in self.mentions.values() for one in found if one.fit == "marked"}

    def _find(self, part: Part, names: Names, dates: list[Mention]) -> list[Mention]:
        if isinstance(part, AskChoice):
            return find_options(self.text, part.options)
        if not isinstance(part, AskRecord | AskRecords):
            return dates if isinstance(part, AskDate) else []
        found = find_records(self.text, names(part.table), self.labelled)
        if isinstance(part, AskRecords):
            found += find_none(mask(self.text, found), in_prose=not found)
        return sorted(found, key=START)

    def read(self) -> dict[str, Any]:
        # An amount with its sign can wait, as no other part can take it. So "4; $500" gives the 4 to the count.
        first: list[tuple[int, str, Part]] = []
        waiting: list[tuple[int, str, Part]] = []
        for own, (name, part) in enumerate(self.form.items()):
            waits = isinstance(part, AskMoney) and len(self.form) > 1 and self._marked(self.mentions[name])
            (waiting if waits else first).append((own, name, part))
        for own, name, part in first + waiting:
            self.chosen[name] = self._members(name, own) if isinstance(part, AskRecords) else self._lead(name, own)
            if not self.chosen[name]:
                raise Unreadable(f"it gives nothing that could be {part.what}")
            for one in self.chosen[name]:
                self.taken.update(one.places)
        chosen = sorted(chain.from_iterable(self.chosen.values()), key=START)
        rest = mask(self.outer, chosen)
        for one in chosen[: len(self.form)] if self.labelled else ():
            # In "unknown; the report shows $500", the figure is part of an aside.
            lead_in = rest[self.starts[self._slot(one)] : one.start]
            if (one is chosen[0] and self._slot(one) > 0) or (lead_in and _NO_ANSWER.search(lead_in)):
                raise Unreadable("it does not lead with its values")
        values = {name: self._value(part, self.chosen[name], rest) for name, part in self.form.items()}
        for name, part in self.form.items():
            refuse_hedges(self.text, part, self.chosen[name], self._free(name), chosen, self.labelled)
        return values

    def contradicts(self, values: Mapping[str, Any]) -> bool:
        """Whether it gives other values. A line that gives none, or echoes the form, does not."""
        if any(part.describe() in self.text for part in self.form.values()):
            return False
        try:
            pairs = [(self.form[name], own, values[name]) for name, own in self.read().items()]
        except Unreadable:
            return all(map(self.chosen.get, self.form))
        return not all(part.accepts(own, other) or part.accepts(other, own) for part, own, other in pairs)

    def _slot(self, mention: Mention) -> int:
        return bisect(self.starts, mention.start) - 1

    def _is_aside(self, mention: Mention) -> bool:
        return self.outer[mention.start] == " "

    def _free(self, name: str) -> list[Mention]:
        """The part's mentions that no part has taken as its value."""
        return [one for one in self.mentions[name] if self.taken.isdisjoint(one.places)]

    def _marked(self, mentions: list[Mention]) -> list[Mention]:
        return [one for one in mentions if one.figure and one.fit == "marked" and not self._is_aside(one)]

    def _opens_slot(self, mention: Mention) -> bool:
        """Whether only a label, another part's value or a word such as "about" comes before it."""
        leading = range(self.starts[self._slot(mention)], mention.start)
        taken = {place for found in self.chosen.values() for place in found[0].places}
        text = "".join(" " if place in taken else self.outer[place] for place in leading[:201])
        return len(text) <= 200 and bool(_OPENS_SLOT.fullmatch(text))

    def _lead(self, name: str, own: int) -> list[Mention]:
        """The first mention in the part's `own` slot or, if the parts are out of order, in another."""
        free = self._free(name)
        last_marked = {}
        if len(free) > 1:
            last_marked = {self._slot(one): one.start for one in self._marked(free)}
            free.sort(key=self._is_aside)
        leads: dict[int, Mention] = {}
        for one in free:
            slot = self._slot(one)
            if slot not in leads and self._may_lead(one, last_marked.get(slot, -1) > one.start):
                leads[slot] = one
        if len(leads) == 1 and min(leads) < len(self.form):
            return list(leads.values())
        ranks = {
            one: (slot >= len(self.form), not self._opens_slot(one), slot != own, self._is_aside(one), slot)
            for slot, one in leads.items()
            if slot < len(self.form) or self._opens_slot(one)
        }
        return sorted(ranks, key=ranks.__getitem__)[:1]

    def _may_lead(self, one: Mention, marked_follows: bool) -> bool:
        if one.fit == "other" or (self._is_aside(one) and not _BRACKET_OPENS.search(before(self.text, one.start))):
            return False
        if one.fit == "foreign":  # It leads, to be refused, unless it is a label or another part's value.
            is_label = re.match(r"\+?[a-z -]{0,30}: ", after(self.text, one.end), re.IGNORECASE)
            return not (is_label or one.start in self.marked_starts or self._is_aside(one)) and self._opens_slot(one)
        if (
            marked_follows
            and one.fit == "bare"
            and one.value
            and re.fullmatch(r"\d{1,3}|[A-Za-z]+", one.text(self.text))
        ):
            # "Sprint 19: 240 hours" and "1 of 5, 20%" do not put the small number forward.
            leading, trailing = before(self.text, one.start), after(self.text, one.end)
            return bool(_PRESENTED.search(leading)) and not re.match(r" (?:out )?of \d", trailing)
        if not (self.chosen and isinstance(one.value, frozenset)):
            return True
        # A name with its id is one record twice, not the value of two parts.
        said = (other for other, *_ in self.chosen.values() if other.text(self.text) != one.text(self.text))
        return not any((self._slot(other), other.value) == (self._slot(one), one.value) for other in said)

    def _members(self, name: str, own: int) -> list[Mention]:
        """The records that a set lists. Its items may fill several slots, unless each part has just one."""
        reservation = _RESERVATION.search(self.text)
        free = [one for one in self._free(name) if not reservation or one.start < reservation.start()]
        members = [one for one in free if not (self.labelled and self._is_aside(one))] or free[:1]
        if len(self.starts) == len(self.form):
            members = [one for one in members if self._slot(one) == own] or members
        if self.labelled and members and not _REMARK.match(after(self.text, members[0].end)):
            for index, one in enumerate(members):
                if _NEW_CLAUSE.search(before(self.text, one.start)) and _REMARK.match(after(self.text, one.end)):
                    return members[:index]
        return members

    def _value(self, part: Part, own: list[Mention], rest: str) -> Any:
        for one in own:
            if one.flaw:
                raise Unreadable(f"{one.quoted(self.text)} {one.flaw}")
            if isinstance(one.value, frozenset) and len(one.value) > 1:
                raise Unreadable(f"{one.quoted(self.text)} fits more than one record; give the id")
        if isinstance(part, AskRecords):
            return record_set(rest, own)
        return min(own[0].value) if isinstance(part, AskRecord) else own[0].value


def _longest(mentions: dict[str, list[Mention]], dates: list[Mention]) -> dict[str, list[Mention]]:
    """Of two mentions that overlap, the longer is meant."""
    if len(dates) + sum(map(len, mentions.values())) < 2:
        return mentions
    sound = (one for found in (dates, *mentions.values()) for one in found if not one.flaw)
    longest = {place: len(one.places) for one in sorted(sound, key=lambda one: len(one.places)) for place in one.places}
    return {
        name: [one for one in found if all(longest.get(place, 0) <= len(one.places) for place in one.places)]
        for name, found in mentions.items()
    }
