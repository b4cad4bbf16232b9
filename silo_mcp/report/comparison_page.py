"""The page that compares two batches: the gate's verdict, and the runs lost and gained with both of their sides."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

from silo_mcp.batch.statistics import Comparison, Row, SeedChange, describe_change, grouped, task_namer
from silo_mcp.report import compare_batches as comparing
from silo_mcp.report.batch_page import BatchPage
from silo_mcp.report.catalogue import read_entry
from silo_mcp.report.embedding import Shelf
from silo_mcp.report.failures import leading_diagnosis
from silo_mcp.report.pages import render

_MOST_PAIRS = 1_000
_TONES = {"held": "pass", "regressed": "fail", "undecided": "stopped"}


class Pair(NamedTuple):
    """A seed that was lost or gained, with a run from each side that shows it."""

    change: SeedChange
    title: str
    a: Row
    b: Row
    failure: Row


class Part(NamedTuple):
    """The comparison of one agent of A with one of B."""

    agents: tuple[str, str]
    found: Comparison
    lost: list[Pair]
    gained: list[Pair]


def comparison_html(
    a: BatchPage, b: BatchPage, agents: Sequence[str], *, strict: bool, include_changed: bool, poll: str | None = None
) -> str:
    """For the viewer if it has a `poll`. Raises `UsageError` if the batches cannot be compared."""
    options = comparing.changed_options(a.plan.config, b.plan.config)
    gate = comparing.compare_summaries(
        a.summary, b.summary, agents, options, strict=strict, include_changed=include_changed
    )
    parts = [_part(gate, names, found) for names, found in gate.comparisons.items()]
    context = {
        "sides": {"A": a, "B": b},
        "settings": (a.settings, b.settings),
        "gate": gate,
        "named": agents,
        "tone": _TONES[gate.verdict],
        "parts": parts,
        "words": comparing,
        "describe_change": describe_change,
        "why": leading_diagnosis,
        "live": bool(poll),
        "poll": poll,
    }
    frame = render("comparison.html", **context, inside={})
    if poll:
        return frame
    shelf = Shelf(frame)
    lost, gained = [pair for part in parts for pair in part.lost], [pair for part in parts for pair in part.gained]
    for pair in _in_turn(lost) + _in_turn(gained):
        if shelf.has_room:
            shelf.add([pair.a, pair.b])
    return render("comparison.html", **context, inside=shelf.pages)


def _part(gate: comparing.Gate, agents: tuple[str, str], found: Comparison) -> Part:
    sides = [
        [row for row in summary["runs"] if row["agent"] == agent]
        for summary, agent in zip((gate.a, gate.b), agents, strict=True)
    ]
    name = task_namer(chain(*sides))
    before, after = (grouped(rows, lambda row: (name(row), row["seed"], row["size"])) for rows in sides)

    def pair(change: SeedChange, is_lost: bool) -> Pair:
        key = change["taskId"], change["seed"], change.get("size", 1)
        a = next(row for row in before[key] if row["passed"] == is_lost)
        b = next(row for row in after[key] if row["passed"] != is_lost)
        return Pair(change, read_entry(Path(b["dir"]))["title"] or "", a, b, b if is_lost else a)

    most = _MOST_PAIRS // len(gate.comparisons)
    lost = [pair(change, is_lost=True) for change in found["lostSeeds"][:most]]
    return Part(agents, found, lost, [pair(change, is_lost=False) for change in found["gainedSeeds"][:most]])


def _in_turn(pairs: list[Pair]) -> list[Pair]:
    """One of each task, then another of each, so that every task has an example before the file is full."""
    by_task: dict[str, list[Pair]] = {}
    for pair in pairs:
        by_task.setdefault(pair.change["taskId"], []).append(pair)
    return list(filter(None, chain.from_iterable(zip_longest(*by_task.values()))))
