"""Closing a run's folder. This needs no world, so a run can be closed even when its verifier cannot run."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

from silo_mcp.runs.events import (
    AgentOutput,
    Conversation,
    Event,
    Reason,
    RunEnd,
    ToolResult,
    UsageReport,
    VerifierResult,
    changes_in,
    every,
    first,
    start_of,
)
from silo_mcp.runs.folder import DIFF, RESULT, RUN, TRACE, read_events, run_header, write_json
from silo_mcp.runs.migrations import migrate_result
from silo_mcp.runs.owners import is_run_id
from silo_mcp.runs.result import Result
from silo_mcp.runs.trace import Trace, timestamp
from silo_mcp.world.diff import state_diff

Judge = Callable[[list[Event]], tuple[Result, str | None]]
"""Gives the verdict on an ended trace and, if the verifier broke, its traceback."""

_UNWRITTEN, _A_CALL = ".unwritten", "call"


def outline(events: list[Event]) -> Result:
    """What the trace alone says: a run that has not been shown to pass."""
    results, said = every(events, ToolResult), first(events, AgentOutput)
    end = first(events, RunEnd) or {"type": "run_end", "reason": "interrupted"}
    crashes = (f"{event['tool']} broke. {event['crash']['message']}" for event in results if "crash" in event)
    broken = next(crashes, end.get("broken"))
    errors, output = sum(event["isError"] for event in results), said["output"] if said else None
    return Result(
        "error" if broken else "fail", 0.0, end["reason"], len(results), errors, output, broken or end.get("error")
    )


def close_folder(folder: Path, ending: list[Event], judge: Judge) -> Result:
    """Grade a run that nobody writes to any more, and store its verdict with `result.json` last.

    `ending` is used only if the trace has none. A verdict that is already in the trace stands.
    """
    events = read_events(folder, mend=True)
    if not first(events, RunEnd):
        _append(folder, events, _ending_for(folder, events, ending))
    if recorded := first(events, VerifierResult):
        result = Result.from_json(migrate_result(recorded, start_of(events)["formatVersion"]))
        stored = result.to_json()
    else:
        result, traceback = judge(events)
        stored = result.to_json()
        verdict = cast("VerifierResult", {"type": "verifier_result", **stored})
        if traceback:
            verdict["traceback"] = traceback
        _append(folder, events, [verdict])
    write_json(f"{folder}/{DIFF}", state_diff(changes_in(events)))
    write_json(f"{folder}/{RUN}", run_header(events))
    write_json(f"{folder}/{RESULT}", stored)
    return result


def attach_conversation(folder: Path, conversation: Conversation) -> None:
    """Checks may read the conversation, so one that comes after the verdict leaves the run to be graded again."""
    events = read_events(folder, mend=True)
    if first(events, Conversation):
        return
    draft = folder / f".{TRACE}"
    draft.unlink(missing_ok=True)
    trace = Trace(draft)
    try:
        trace.append(*(event for event in events if event["type"] != "verifier_result"), conversation)
    finally:
        trace.close()
    (folder / RESULT).unlink(missing_ok=True)
    os.replace(draft, folder / TRACE)  # noqa: PTH105


def attach_usage(folder: Path, report: UsageReport, *, once: bool = False) -> None:
    """Add to a graded run; no verdict depends on it. `once` is for a sender that may repeat itself."""
    events = read_events(folder, mend=True)
    if not (once and first(events, UsageReport)):
        _append(folder, events, [report])


def mark_unwritten(trace: Trace, reason: Reason | None = None) -> None:
    """Note that a full disk kept a call out of the trace or, with its `reason`, the run's end.

    An empty file needs no room, and it outlives the process. Without one, a run whose calls were refused would be the
    agent's failure, and a run whose early end was lost could pass.
    """
    if trace.path:
        with suppress(OSError):
            trace.path.with_name(f"{_UNWRITTEN}.{reason or _A_CALL}").touch()


def discard_if_unopened(folder: Path) -> bool:
    """Remove the folder of a run whose opener died before its first line was written. No agent ever saw it."""
    trace = folder / TRACE
    if not is_run_id(folder.name) or {path.name for path in folder.iterdir()} - {TRACE}:
        return False
    if trace.exists() and b"\n" in trace.read_bytes():
        return False
    trace.unlink(missing_ok=True)
    folder.rmdir()
    return True


def _ending_for(folder: Path, events: list[Event], ending: list[Event]) -> list[Event]:
    """`ending` with its time, corrected by what was marked as unwritten."""
    ending = [event.copy() for event in ending]
    [end] = every(ending, RunEnd)
    # A run found later ended when its last event was written, not now.
    at = events[-1]["at"] if end["reason"] == "interrupted" else timestamp()
    for event in ending:
        event["at"] = at
    for mark in folder.glob(f"{_UNWRITTEN}.*"):
        end.setdefault("broken", "The trace could not be written.")
        if mark.suffix[1:] != _A_CALL:
            end["reason"] = cast("Reason", mark.suffix[1:])
    return ending


def _append(folder: Path, events: list[Event], more: list[Event]) -> None:
    trace = Trace(folder / TRACE, len(events))
    try:
        trace.append(*more)
    finally:
        trace.close()
    events += more
