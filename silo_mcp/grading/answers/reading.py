"""The one answer parser: from an agent's text to a value for each part of a form."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import Any

from silo_mcp.grading.answers.hedges import refuse_hedges, refuse_rivals
from silo_mcp.grading.answers.lines import answer_text, closing_line
from silo_mcp.grading.answers.mentions import MASK, Mention, Unreadable, after, before, mask
from silo_mcp.grading.answers.parts import (
    AskChoice,
    AskDate,
    AskMoney,
    AskNumber,
    AskPercent,
    AskRecord,
    AskRecords,
    Part,
    instruction,
)
from silo_mcp.grading.answers.records import find_records, narrow, record_set, refuse_companions
from silo_mcp.grading.answers.values import find_dates, find_none, find_options, find_quantities, is_currency
from silo_mcp.text import listing

__all__ = ["Unreadable", "closing_line", "read_answer"]


Names = Callable[[str], Mapping[str, str]]
Quantity = AskMoney | AskNumber | AskPercent

_ID_MARK = re.compile(r"(?:#|\bid:? )$", re.IGNORECASE)
_IN_FIGURE = re.compile(r"(?:[$€£] ?[\d,.]{0,30}|\d\.)$")
_COUNTS_SOMETHING = re.compile(r"[\d,.]{0,30} ?%| (?!(?:and|or|is|has|was|with)\b)[a-z]")


@dataclass
class Group:
    """Parts that only their order tells apart, and the mentions that may give them."""

    parts: dict[str, Part]
    mentions: list[Mention]


class Candidates:
    def __init__(self, line: str, form: Mapping[str, Part], names: Names) -> None:
        self.line, self.form = line, form
        self._breaks = [found.start() for found in re.finditer(r";\n?|\n", line.rstrip(";"))]
        pools: dict[Hashable, dict[str, Part]] = defaultdict(dict)
        for name, part in form.items():
            pools[_pool(part)][name] = part
        quantities = pools.pop("quantity", {})
        self.groups = [Group(parts, self._find(parts, names)) for parts in pools.values()]
        self._settle_overlaps()
        # The line without its names, options and dates, whose digits are no figures.
        self.rest = mask(line, (mention for group in self.groups for mention in group.mentions))
        self.rest = mask(self.rest, find_dates(self.rest))
        if quantities:
            self.groups += self._group_figures(quantities)

    def segment(self, mention: Mention) -> int:
        """Which of the stretches between semicolons holds the mention."""
        return bisect(self._breaks, mention.start)

    def _in_place(self, mention: Mention, parts: Mapping[str, Part]) -> bool:
        """Whether the line has one stretch for each part, and the mention is in that of one of `parts`."""
        return len(self._breaks) + 1 == len(self.form) and list(self.form)[self.segment(mention)] in parts

    def _find(self, parts: Mapping[str, Part], names: Names) -> list[Mention]:
        part = next(iter(parts.values()))
        if isinstance(part, AskChoice):
            found = find_options(self.line, part.options)
        elif isinstance(part, AskRecord | AskRecords):
            found = find_records(self.line, names(part.table))
        else:
            return find_dates(self.line)
        found = [mention for mention in found if not self._is_figure(mention, parts)]
        if any(isinstance(part, AskRecords) for part in parts.values()):
            found += find_none(mask(self.line, found), in_prose=not found)
        return sorted(found, key=lambda mention: mention.start)

    def _is_figure(self, mention: Mention, parts: Mapping[str, Part]) -> bool:
        """Whether digits that happen to be a key or an option are really a quantity."""
        leading = before(self.line, mention.start)
        if not mention.text(self.line).isdigit() or _ID_MARK.search(leading):
            return False
        if _IN_FIGURE.search(leading):
            return True
        if any(isinstance(part, Quantity) for part in self.form.values()) and not self._in_place(mention, parts):
            return True
        return isinstance(mention.value, frozenset) and bool(_COUNTS_SOMETHING.match(after(self.line, mention.end)))

    def _settle_overlaps(self) -> None:
        """The longer of two mentions wins, then the one in its own place. A full tie counts for both."""
        claims = [(mention, group) for group in self.groups for mention in group.mentions]
        claims += [(date, Group({}, [])) for date in find_dates(self.line) if not date.flaw]
        ranked = [
            ((not mention.flaw, mention.end - mention.start, self._in_place(mention, group.parts)), mention, group)
            for mention, group in claims
        ]
        strongest = [(False, 0, False)] * len(self.line)
        for group in self.groups:
            group.mentions = []
        for rank, mention, _ in ranked:
            for position in range(mention.start, mention.end):
                strongest[position] = max(strongest[position], rank)
        for rank, mention, group in ranked:
            if rank == max(strongest[mention.start : mention.end]):
                group.mentions.append(mention)

    def _group_figures(self, parts: Mapping[str, Part]) -> list[Group]:
        """Marked figures go to the parts of their unit. Parts that are left short share the bare ones."""
        currencies = frozenset(part.currency for part in parts.values() if isinstance(part, AskMoney))
        figures = find_quantities(self.rest, currencies)
        by_unit: dict[str, dict[str, Part]] = defaultdict(dict)
        for name, part in parts.items():
            by_unit[part.currency if isinstance(part, AskMoney) else part.kind][name] = part
        groups: list[Group] = []
        short: set[str] = set()
        shared = [figure for figure in figures if not figure.unit]
        for alike in by_unit.values():
            marked = [figure for figure in figures if figure.unit and suits(figure, next(iter(alike.values())))]
            if len(marked) >= len(alike):
                groups.append(Group(alike, marked))
            else:
                short.update(alike)
                shared += marked
                _refuse_other_currencies(self.line, figures, alike, currencies)
        if not figures and all(isinstance(part, AskNumber) for part in self.form.values()):
            shared = [replace(none, value=Decimal(0)) for none in find_none(self.rest.replace(MASK, " "), True)]
        if short:
            shared.sort(key=lambda figure: figure.start)
            groups.append(Group({name: part for name, part in parts.items() if name in short}, shared))
        refuse_rivals(self.line, figures, [figure for group in groups for figure in group.mentions])
        self.rest = mask(self.rest, figures if short else (figure for figure in figures if figure.unit))
        return groups


def _refuse_other_currencies(
    line: str, figures: list[Mention], parts: Mapping[str, Part], asked: frozenset[str]
) -> None:
    """Beside an amount in the wrong currency, a bare number is a count of something, not the amount."""
    part = next(iter(parts.values()))
    if isinstance(part, AskMoney):
        for figure in figures:
            if figure.unit not in ("", "%") and not any(is_currency(figure, currency) for currency in asked):
                raise Unreadable(f"{figure.quoted(line)} is not in {part.currency}")


def suits(mention: Mention, part: Part) -> bool:
    """Whether the mention's unit, if it has one, is the part's."""
    if isinstance(part, AskMoney) and is_currency(mention, part.currency):
        return True
    return not mention.unit or (mention.unit == "%" and isinstance(part, AskPercent))


def _pool(part: Part) -> Hashable:
    if isinstance(part, AskRecord | AskRecords):
        return "table", part.table
    if isinstance(part, AskChoice):
        return frozenset(part.options)
    return "quantity" if isinstance(part, Quantity) else part.kind


def read_answer(text: str, form: Mapping[str, Part], names: Names) -> dict[str, Any]:
    """The value of each part: a Decimal, a date, an option, a key or a frozenset of keys.

    `names(table)` maps the key of each of a table's records to its name. Raises `Unreadable`.
    """
    several = len(form) > 1 or any(isinstance(part, AskRecords) for part in form.values())
    values: dict[str, Any] = {}
    try:
        candidates = Candidates(answer_text(text, several), form, names)
        for group in candidates.groups:
            values |= _read_group(group, candidates)
    except Unreadable as reason:
        raise Unreadable(f"The answer is unreadable: {reason}. {instruction(form)}") from None
    return {name: values[name] for name in form}


def _read_group(group: Group, candidates: Candidates) -> dict[str, Any]:
    line, mentions, parts = candidates.line, group.mentions, list(group.parts.values())
    if not mentions:
        raise Unreadable(f"it gives nothing that could be {parts[0].what}")
    for mention in mentions:
        if mention.flaw:
            raise Unreadable(f"{mention.quoted(line)} {mention.flaw}")
    if isinstance(parts[0], AskRecord | AskRecords):
        mentions = narrow(line, mentions, only_one=len(parts) == 1 and isinstance(parts[0], AskRecord))
    shares = _share_out(mentions, parts, candidates)
    values = {
        name: _value(part, share, candidates) for (name, part), share in zip(group.parts.items(), shares, strict=True)
    }
    for share in shares:
        refuse_hedges(line, share, ordered=isinstance(parts[0], Quantity | AskDate))
    return values


def _share_out(mentions: list[Mention], parts: list[Part], candidates: Candidates) -> list[list[Mention]]:
    """Give like parts their mentions in order: by semicolons, else one each, else one run of equal values each."""
    if len(parts) == 1:
        return [mentions]
    ways = [[list(run) for _, run in groupby(mentions, candidates.segment)]]
    if not any(isinstance(part, AskRecords) for part in parts):
        # A name with its id is one record twice, not the value of two parts.
        if not isinstance(parts[0], AskRecord) or len({mention.text(candidates.line) for mention in mentions}) == 1:
            ways.append([[mention] for mention in mentions])
        ways.append([list(run) for _, run in groupby(mentions, lambda mention: mention.value)])
    for shares in ways:
        if len(shares) == len(parts):
            return shares
    wanted = listing((part.what for part in parts), separator="; ")
    raise Unreadable(f"it does not give one value each, in order and between semicolons, for {wanted}")


def _value(part: Part, mentions: list[Mention], candidates: Candidates) -> Any:
    line = candidates.line
    if isinstance(part, AskRecords):
        return record_set(line, candidates.rest, mentions)
    distinct = {mention.value: mention for mention in mentions}
    if len(distinct) > 1:
        rivals = listing((mention.quoted(line) for mention in distinct.values()), most=4)
        raise Unreadable(f"it gives more than one candidate for {part.what} ({rivals})")
    ((value, mention),) = distinct.items()
    if not suits(mention, part) or value == frozenset():
        raise Unreadable(f"{mention.quoted(line)} cannot be {part.what}")
    if isinstance(part, AskRecord):
        refuse_companions(candidates.rest, mentions)
        return next(iter(value))
    return value
