"""Grading a trace. Every route to a verdict comes through here."""

import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any

from silo_mcp.errors import AuthorError
from silo_mcp.grading.answer import Answer, CallMade
from silo_mcp.grading.scoring import score
from silo_mcp.project.suite import Suite
from silo_mcp.runs.closing import changes_in, close_folder, outline, settle
from silo_mcp.runs.result import EARLY_ENDS, Result
from silo_mcp.runs.trace import Event, first
from silo_mcp.world.world import World


def rebuild(suite: Suite, events: list[Event]) -> tuple[World, World]:
    """The world as the run found it, and as the run left it."""
    before = suite.environment.world_after(events[0]["changes"])
    after = before.fork()
    for event in events:
        if event["type"] == "tool_result" and event["changes"]:
            after.apply(event["changes"], event["callId"])
    return before.lock("verify"), after.lock("verify")


def judge(suite: Suite, events: list[Event]) -> tuple[Result, str | None]:
    """The verdict on an ended trace and, if the verifier broke, its traceback."""
    result = outline(events)
    try:
        task = suite.task(events[0]["taskId"]).load_facts(events[0]["facts"])
        before, after = rebuild(suite, events)
        scored = score(task, before, after, _answer(task.asks, after, events), changes_in(events))
    except (Exception, SystemExit) as bug:
        cause = AuthorError.caused_by(bug, suite.files.get(events[0]["taskId"]))
        return replace(result, status="error", error=f"The verifier broke. {cause}"), traceback.format_exc()
    status = "pass" if scored.met and result.termination_reason not in EARLY_ENDS else result.status
    error = None if status == "pass" else result.error
    return replace(
        result, status=status, error=error, reward=scored.reward, checks=scored.checks, metrics=scored.metrics
    ), None


def grade_folder(suite: Suite, folder: Path, ending: list[Event]) -> Result:
    """Close a stored run that nobody writes to any more. `ending` is used only if the trace has none."""
    trace, events = settle(folder, ending)
    return close_folder(folder, trace, events, lambda: judge(suite, events))


def _answer(form: Any, after: World, events: list[Event]) -> Answer:
    said, conversation = first(events, "agent_output"), first(events, "conversation")
    inputs = {event["callId"]: event["input"] for event in events if event["type"] == "tool_call"}
    calls = [
        CallMade(event["callId"], event["tool"], inputs[event["callId"]], event["isError"])
        for event in events
        if event["type"] == "tool_result"
    ]
    # Only the end of an answer past the limit is kept, and the part cut off might have contradicted it.
    text = said["output"] if said and not said.get("truncated") else ""
    return Answer(text, form, after.names_in, calls, conversation["messages"] if conversation else ())
