"""An agent's calls beside the reference's. Order and wording may rightly differ, so neither counts as parting."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from silo_mcp.report.compare import effects_not_in
from silo_mcp.report.phrases import canonical, change_lines
from silo_mcp.runs.stored_run import StoredCall, StoredRun

_MOST_CALLS = 200
_MOST_CHANGES = 100
_WORDS_OF_PROSE = 4


@dataclass(frozen=True, slots=True)
class Pair:
    agent: StoredCall | None
    reference: StoredCall | None

    @property
    def writes(self) -> bool:
        return any(call and call.changes for call in (self.agent, self.reference))

    @property
    def differing(self) -> set[str]:
        """The arguments in which two calls of one tool differ."""
        return _differing(self.agent, self.reference) if self.agent and self.reference else set()

    @property
    def remark(self) -> str:
        """Empty where the two agree, and for reads, of which there are many right ones."""
        if not self.writes:
            return ""
        if not self.agent or not self.reference:
            return "only the agent" if self.agent else "left out"
        return "refused" if not self.agent.changes and self.agent.is_error else "differs" if self.differing else ""


class SideBySide:
    def __init__(self, run: StoredRun, reference: StoredRun) -> None:
        self.reference = reference
        self.only_writes = max(len(run.calls), len(reference.calls)) > _MOST_CALLS
        ours, theirs = (
            [call for call in one.calls if call.changes or not self.only_writes] for one in (run, reference)
        )
        pairs = _aligned(ours, theirs)
        self.parting = next((pair for pair in pairs if pair.remark), None)
        """The first write that is not the same on both sides."""
        start = max(pairs.index(self.parting) - _MOST_CALLS // 2, 0) if self.parting and self.only_writes else 0
        self.pairs = pairs[start : start + 2 * _MOST_CALLS]
        self.left_out = len(pairs) - len(self.pairs)
        self.changes = [_marked(run, reference), _marked(reference, run)]
        """For the agent and the reference: each net change, and whether only that side made it."""


def arguments_of(call: StoredCall) -> dict[str, Any]:
    return call.input if isinstance(call.input, dict) else {}


def _marked(run: StoredRun, other: StoredRun) -> list[tuple[str, bool]]:
    own = effects_not_in(run, other)
    # An addition's line goes on with the record's content.
    starts = {line.partition("): {")[0].removesuffix(")") for line in own}
    shared = [line for line in change_lines(run.changes) if line.removesuffix(")") not in starts]
    lines = [*((line, True) for line in own), *((line, False) for line in shared)]
    rest = [(f"… and {len(lines) - _MOST_CHANGES:,} more", False)] if len(lines) > _MOST_CHANGES else []
    return lines[:_MOST_CHANGES] + rest


def _aligned(ours: list[StoredCall], theirs: list[StoredCall]) -> list[Pair]:
    """In the agent's order. A call that only the reference makes comes after the one that it follows there."""
    partners = _partners(ours, theirs)
    taken = {partner.id: number for number, partner in partners.items()}
    following, last = defaultdict[int, list[Pair]](list), 0
    for call in theirs:
        if call.id in taken:
            last = taken[call.id]
        else:
            following[last].append(Pair(None, call))
    return following[0] + [pair for call in ours for pair in (Pair(call, partners.get(call.id)), *following[call.id])]


def _partners(ours: list[StoredCall], theirs: list[StoredCall]) -> dict[int, StoredCall]:
    """Equal calls are paired first, then each of the reference's with the most alike of the same tool."""
    partners: dict[int, StoredCall] = {}
    equal = defaultdict[str, list[StoredCall]](list)
    for call in sorted(ours, key=lambda call: call.is_error):
        equal[canonical([call.tool, _without_prose(call)])].append(call)
    left = []
    for call in theirs:
        if same := equal[canonical([call.tool, _without_prose(call)])]:
            partners[same.pop(0).id] = call
        else:
            left.append(call)
    for call in left[:_MOST_CALLS]:
        free = [one for one in ours if one.tool == call.tool and one.id not in partners][:_MOST_CALLS]
        if free:
            partners[min((one.is_error, len(_differing(one, call)), one.id) for one in free)[2]] = call
    return partners


def _without_prose(call: StoredCall) -> dict[str, Any]:
    return {
        name: "" if isinstance(value, str) and len(value.split()) >= _WORDS_OF_PROSE else value
        for name, value in arguments_of(call).items()
    }


def _differing(a: StoredCall, b: StoredCall) -> set[str]:
    ours, theirs = _without_prose(a), _without_prose(b)
    return {name for name in ours | theirs if ours.get(name) != theirs.get(name)}
