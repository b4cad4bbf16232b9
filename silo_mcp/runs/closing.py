"""Closing a run's folder. This needs no world, so a run can be closed even when its verifier cannot run."""

import os
from collections.abc import Callable
from pathlib import Path

from silo_mcp.errors import UsageError
from silo_mcp.runs.folder import DIFF, FORMAT_VERSION, RESULT, RUN, TRACE, run_header, write_json
from silo_mcp.runs.owners import is_run_id
from silo_mcp.runs.result import Result
from silo_mcp.runs.trace import Event, Trace, first, parse_trace, timestamp
from silo_mcp.runs.unwritten import with_unwritten
from silo_mcp.world.diff import RowChange, net_changes, state_diff


def ended(reason: str, **details: str) -> list[Event]:
    return [{"type": "run_end", "reason": reason, **details}]


def changes_in(events: list[Event]) -> list[RowChange]:
    return net_changes((event["callId"], event["changes"]) for event in events if event["type"] == "tool_result")


def outline(events: list[Event]) -> Result:
    """What the trace alone says: a run that has not been shown to pass."""
    results = [event for event in events if event["type"] == "tool_result"]
    end, said = first(events, "run_end") or {}, first(events, "agent_output") or {}
    crashes = (f"{event['tool']} broke. {event['crash']['message']}" for event in results if "crash" in event)
    broken = next(crashes, end.get("broken"))
    errors = sum(event["isError"] for event in results)
    reason, error = end.get("reason", "interrupted"), broken or end.get("error")
    return Result("error" if broken else "fail", 0.0, reason, len(results), errors, said.get("output"), error)


def settle(folder: Path, ending: list[Event]) -> tuple[Trace, list[Event]]:
    """Drop a torn last line, and add `ending` if the trace has no end."""
    path = folder / TRACE
    data = path.read_bytes()
    events, whole = parse_trace(data, path)
    if not events or events[0]["type"] != "run_start":
        raise UsageError(f"{path} does not begin with run_start.")
    if events[0].get("formatVersion") != FORMAT_VERSION:
        raise UsageError(f"{path} is not of format version {FORMAT_VERSION}, which this silo-mcp grades.")
    if whole < len(data):
        os.truncate(path, whole)
    trace = Trace(path, len(events))
    if not first(events, "run_end"):
        # A run found later ended when its last event was written, not now.
        at = events[-1]["at"] if ending[-1]["reason"] == "interrupted" else timestamp()
        ending = [event | {"at": at} for event in with_unwritten(folder, ending)]
        try:
            trace.append(*ending)
        finally:
            trace.close()
        events += ending
    return trace, events


def close_folder(
    folder: Path, trace: Trace, events: list[Event], judge: Callable[[], tuple[Result, str | None]]
) -> Result:
    """Write the verdict, with `result.json` last. A verdict already in the trace stands: a run is graded once."""
    if recorded := first(events, "verifier_result"):
        result = Result.from_json(recorded)
        stored = result.to_json()
    else:
        result, traceback = judge()
        stored = result.to_json()
        try:
            trace.append({"type": "verifier_result", **stored, **({"traceback": traceback} if traceback else {})})
        finally:
            trace.close()
    write_json(f"{folder}/{DIFF}", state_diff(changes_in(events)))
    write_json(f"{folder}/{RUN}", run_header(events))
    write_json(f"{folder}/{RESULT}", stored)
    return result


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
