"""Closing a run's folder. This needs no world, so a run can be closed even when its verifier cannot run."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, TypedDict, cast

from silo_mcp.runs.events import (
    AgentOutput,
    Conversation,
    Event,
    Pending,
    Reason,
    Ruling,
    RunEnd,
    ToolCall,
    ToolResult,
    UsageReport,
    VerifierResult,
    changes_in,
    every,
    first,
    start_of,
)
from silo_mcp.runs.folder import DIFF, RESULT, RUN, TRACE, patiently, read_events, read_json, run_header, write_json
from silo_mcp.runs.judging import judged, unheard, with_rulings
from silo_mcp.runs.migrations import migrate_result
from silo_mcp.runs.owners import is_run_id
from silo_mcp.runs.result import Result
from silo_mcp.runs.trace import Trace, timestamp
from silo_mcp.world.diff import state_diff

Verifier = Callable[[list[Event]], tuple[Result, str | None]]
"""Gives the verdict on an ended trace and, if the verifier broke, its traceback. It may raise `Outdated`."""

_UNWRITTEN, _A_CALL = ".unwritten", "call"
_SLOW_CALL = ".slow-call.json"
# A kill can catch any call in progress. One that had taken this many seconds by then is taken to have hung.
_SUSPECT_AFTER = 1.0


class Outdated(Exception):
    """The code that would grade a run is not the code that the run began with."""

    def __init__(self, what: Literal["world", "task"]) -> None:
        super().__init__(
            f"The {what} was changed after this run began, so the run was not graded. "
            "`silo-mcp regrade` grades it with today's code."
        )
        self.what = what


class _SlowCall(TypedDict):
    waited: float
    call: ToolCall
    result: ToolResult


def outline(events: list[Event]) -> Result:
    """What the trace alone says: a run that has not been shown to pass."""
    results, said = every(events, ToolResult), first(events, AgentOutput)
    end = first(events, RunEnd) or {"type": "run_end", "reason": "interrupted"}
    crashes = (
        f"{event['tool']} {'hung' if crash.get('hung') else 'broke'}. {crash['message']}"
        for event in results
        if (crash := event.get("crash"))
    )
    broken = next(crashes, end.get("broken"))
    errors, output = sum(event["isError"] for event in results), said["output"] if said else None
    return Result(
        "error" if broken else "fail", 0.0, end["reason"], len(results), errors, output, broken or end.get("error")
    )


def ungraded(events: list[Event], cause: str, pending: Pending | None = None) -> Result:
    return replace(outline(events), status="error", error=cause, pending=pending)


def end_trace(folder: Path, ending: list[Event]) -> list[Event]:
    """Add `ending` to a trace that has none, and give its events."""
    events = read_events(folder, mend=True)
    if not first(events, RunEnd):
        _append(folder, events, _ending_for(folder, events, ending))
        clear_slow_call(folder)
    return events


def close_folder(folder: Path, ending: list[Event], verify: Verifier, *, may_judge: bool = True) -> Result:
    """Grade a run that nobody writes to any more, and store its verdict with `result.json` last.

    `ending` is used only if the trace has none. A verdict that is already in the trace stands. A reader passes
    `may_judge=False`, as a stored run must not decide where that reader's key is sent.
    """
    events = end_trace(folder, ending)
    if recorded := first(events, VerifierResult):
        result = Result.from_json(migrate_result(recorded, start_of(events)["formatVersion"]))
        stored = result.to_json()
    else:
        outdated = None
        try:
            result, traceback = verify(events)
        except Outdated as cause:
            result, traceback, outdated = ungraded(events, str(cause), "code"), None, cause.what
        if judge := start_of(events)["config"].get("judge"):
            result, store = with_rulings(result, every(events, Ruling)), partial(_append, folder, events)
            result = judged(result, events, judge, store) if may_judge else unheard(result, judge)
        stored = result.to_json()
        verdict = cast("VerifierResult", {"type": "verifier_result", **stored})
        if outdated:
            verdict["outdated"] = outdated
        if traceback:
            verdict["traceback"] = traceback
        _append(folder, events, [verdict])
    write_json(f"{folder}/{DIFF}", state_diff(changes_in(events)))
    with suppress(PermissionError):  # on Windows a reader may have locked it, and all that it says is in the trace
        write_json(f"{folder}/{RUN}", run_header(events))
    write_json(f"{folder}/{RESULT}", stored)
    return result


def attach_conversation(folder: Path, conversation: Conversation) -> None:
    """Checks may read the conversation, so one that comes after the verdict leaves the run to be graded again."""
    events = read_events(folder, mend=True)
    if not first(events, Conversation):
        withdraw_verdict(folder, [*events, conversation])


def withdraw_verdict(folder: Path, events: list[Event]) -> None:
    """Make `events`, less their verdict, the run's trace. The run is then to be closed again."""
    from silo_mcp.runs.index import forget

    draft = folder / f".{TRACE}"
    draft.unlink(missing_ok=True)
    trace = Trace(draft)
    try:
        trace.append(*(event for event in events if event["type"] != "verifier_result"))
    finally:
        trace.close()
    patiently(lambda: (folder / RESULT).unlink(missing_ok=True))
    patiently(lambda: draft.replace(folder / TRACE))
    forget(folder)


def attach_usage(folder: Path, report: UsageReport, *, once: bool = False) -> None:
    """Add to a graded run; no verdict depends on it. `once` is for a sender that may repeat itself."""
    events = read_events(folder, mend=True)
    if not (once and any("by" not in one for one in every(events, UsageReport))):
        _append(folder, events, [report])


def mark_unwritten(trace: Trace, reason: Reason | None = None) -> None:
    """Note that a full disk kept a call out of the trace or, with its `reason`, the run's end.

    An empty file needs no room, and it outlives the process. Without one, a run whose calls were refused would be the
    agent's failure, and a run whose early end was lost could pass.
    """
    if trace.path:
        with suppress(OSError):
            trace.path.with_name(f"{_UNWRITTEN}.{reason or _A_CALL}").touch()


def mark_slow_call(folder: Path, waited: float, call: ToolCall, result: ToolResult) -> None:
    """Leave word of a call in progress, as it should be traced if the process is killed before it returns."""
    write_json(folder / _SLOW_CALL, _SlowCall(waited=waited, call=call, result=result))


def clear_slow_call(folder: Path) -> None:
    with suppress(OSError):
        (folder / _SLOW_CALL).unlink()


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
    """`ending` with its time, corrected by what was marked as unwritten or as a slow call."""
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
    if (folder / _SLOW_CALL).exists():
        slow: _SlowCall = read_json(folder / _SLOW_CALL)
        unanswered = slow["call"]["callId"] > len(every(events, ToolResult))
        if unanswered and (slow["waited"] >= _SUSPECT_AFTER or end["reason"] == "timeout"):
            end["reason"] = "interrupted" if end["reason"] == "interrupted" else "tool_hung"
            slow["call"]["at"] = slow["result"]["at"] = at
            return [slow["call"], slow["result"], *ending]
    return ending


def _append(folder: Path, events: list[Event], more: Sequence[Event]) -> None:
    trace = Trace(folder / TRACE, len(events))
    try:
        trace.append(*more)
    finally:
        trace.close()
    events += more
