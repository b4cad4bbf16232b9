"""The one answer parser: from an agent's text to a value for each part of a form."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from silo_mcp.grading.answers.candidates import Candidates, Group, Names, Quantity, suits
from silo_mcp.grading.answers.hedges import refuse_hedges
from silo_mcp.grading.answers.lines import answer_text, closing_line
from silo_mcp.grading.answers.mentions import Mention, Unreadable
from silo_mcp.grading.answers.parts import AskDate, AskRecord, AskRecords, Part, instruction
from silo_mcp.grading.answers.records import narrow, record_set, refuse_companions
from silo_mcp.text import listing

__all__ = ["Unreadable", "closing_line", "read_answer"]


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
