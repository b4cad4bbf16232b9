"""Sorting a line's mentions into the candidates for each group of like parts."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from silo_mcp.grading.answers.choices import find_none, find_options
from silo_mcp.grading.answers.dates import find_dates
from silo_mcp.grading.answers.figures import find_figures, is_currency
from silo_mcp.grading.answers.hedges import refuse_rivals
from silo_mcp.grading.answers.mentions import MASK, Mention, Unreadable, after, before, mask
from silo_mcp.grading.answers.names import find_records
from silo_mcp.grading.answers.parts import AskChoice, AskMoney, AskNumber, AskPercent, AskRecord, AskRecords, Part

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
        figures = find_figures(self.rest, currencies)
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
