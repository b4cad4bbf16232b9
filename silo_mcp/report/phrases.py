"""Small phrases that the terminal, the pages and the diagnoses share."""

import json
from collections.abc import Iterable
from typing import Any

from silo_mcp.grading.results import Evidence
from silo_mcp.runs.stored_run import StoredCall
from silo_mcp.text import listing, one_line
from silo_mcp.world.diff import SCALARS, RowChange, show_change

STANDINGS = {"solid": "solid", "flaky": "flaky", "never": "never solved", "ungraded": "not graded"}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """Never rounds some to none, or most to all."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}".replace(".0%", "%")


def odds(chance: float) -> str:
    """Never says that chance cannot do a thing."""
    return "<0.000001" if chance < 1e-6 else f"{chance:.2g}" if chance >= 1e-4 else f"{chance:.6f}"


def points(difference: float) -> str:
    return f"{difference * 100:+.1f}"


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return ""
    if milliseconds < 1000:
        return f"{milliseconds:.{1 if milliseconds < 10 else 0}f} ms"
    seconds = milliseconds / 1000
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.1f} min"


def compact(value: Any, width: int = 100) -> str:
    return one_line(json.dumps(value, ensure_ascii=False), width)


def canonical(value: Any) -> str:
    """Equal for equal JSON, whatever the order of its keys."""
    return json.dumps(value, sort_keys=True)


def show_call(call: StoredCall, width: int = 100) -> str:
    return f"{one_line(call.label)} {compact(call.input, width)}"


def show_outcome(call: StoredCall, width: int = 100) -> str:
    if call.is_error:
        return one_line(f"{call.event.get('code', 'error')}: {call.message}", width)
    return compact(call.output, width)


def show_evidence(one: Evidence) -> str:
    """The record and the field, and whether the agent left that field alone."""
    place = " ".join(one_line(str(part)) for part in (one["id"], one.get("field")) if part not in (None, SCALARS))
    return f"{place} untouched" if "field" in one and "callId" not in one else place


def call_numbers(calls: Iterable[StoredCall]) -> str:
    numbers = [str(call.id) for call in calls]
    return f"call{'s' if len(numbers) > 1 else ''} {listing(numbers, 6)}"


def change_lines(rows: Iterable[RowChange]) -> list[str]:
    return [show_change(row, field) for row in rows for field in (row.fields() if row.op == "update" else [None])]


def indented(text: str, spaces: int) -> list[str]:
    return [" " * spaces + line if line else "" for line in text.splitlines()]
