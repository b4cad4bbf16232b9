"""Going on from a point in another run: a fork of a live one, or a stored or pickled one that is opened again.

No tool is executed, unlike in `rebuilding.py`. The new trace begins with a copy of the history, so it stands alone.
"""

from contextlib import nullcontext
from copy import copy
from pathlib import Path
from typing import cast

from silo_mcp.decimals import usual_decimals
from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.runs.events import Event, Failure, Parent, RunOptions, RunStart, ToolResult, every, size_in, start_of
from silo_mcp.runs.folder import FORMAT_VERSION, read_events
from silo_mcp.runs.limits import at_size
from silo_mcp.runs.opening import begin_trace
from silo_mcp.runs.owners import new_run_id
from silo_mcp.runs.result import Result
from silo_mcp.runs.run import Run
from silo_mcp.runs.trace import Trace, timestamp
from silo_mcp.world.world import copy_of

_OF_THE_SITUATION = ("size", "maxToolCalls", "faults", "servers", "tools")
"""What a reopened run keeps. A stored run must not name the models to which its reader's keys are sent."""
_OF_THE_DRIVER = ("agent", "command", "model", "batchId", "trial", "transport", "pinned")
_HISTORY = ("tool_call", "tool_result", "task_fetched", "answer_rejected", "agent_message", "user_message")
"""The rest, such as model steps and usage, belongs to the agent that is being replaced."""


def fork(run: Run, store: bool) -> Run:
    runs_dir = run.folder.parent if run.folder and store else None
    with run.chat.turn if run.chat else nullcontext(), run._lock:
        config = cast("RunOptions", {name: one for name, one in run.config.items() if name not in _OF_THE_DRIVER})
        config["via"] = "api"
        if run.folder:
            config["parent"] = Parent(runId=run.id, call=run.calls, dir=str(run.folder))
        start: RunStart = {**run.start, "runId": new_run_id(runs_dir) if runs_dir else "", "config": config}
        starts_alike = not run.folder and config == run.config
        trace = run.trace.copy() if starts_alike else begin_trace(start, runs_dir, run.trace.after_start())
        twin = Run(run.environment, start, trace, run.private_notes, run.suite, copy_of(run.world), run.origin)
        twin.calls, twin.reason, twin.prompt = run.calls, run.reason, run.prompt
        # A run that is kept to fork from must not use up the time of its later forks.
        twin.started -= run.last_active - run.started
        twin._stalled_before = run._stalled_before
        twin._faults, twin._fault_of_ours = copy(run._faults), run._fault_of_ours.copy()
        if run.unwritten_ending:
            trace.append(*run.unwritten_ending)
        if run.chat and twin.chat:
            twin.chat.messages, twin.chat.last_write = run.chat.messages.copy(), run.chat.last_write
        if twin.reason:
            trace.close()
        if run._result:
            twin._result = twin.finish() if runs_dir else run._result
    return twin


def reopen(suite: Suite, config: RunOptions, run_id: str = "", runs_dir: Path | None = None) -> Run:
    """An open run that stands where `config["parent"]` stood after its call, before whatever it said or did next.

    It goes on, and is graded, with today's code. Raises `UsageError` if its records no longer fit.
    """
    parent = config["parent"]
    events = read_events(Path(parent["dir"]))
    start, task = start_of(events).copy(), suite.task(start_of(events)["taskId"])
    kept = {name: value for name, value in start["config"].items() if name in _OF_THE_SITUATION}
    config = cast("RunOptions", kept | {name: value for name, value in config.items() if value is not None})
    if config.get("size") == 1:
        del config["size"]
    usual_timeout = config.pop("defaultTimeout", None)
    config.setdefault("timeout", usual_timeout and at_size(task.timeout or usual_timeout, size_in(config)))
    start.update(
        {"runId": run_id, "config": config, "client": None, "at": timestamp(), "formatVersion": FORMAT_VERSION}
    )
    start.update({"worldFingerprint": suite.environment.fingerprint, "taskFingerprint": suite.fingerprint(task.id)})
    last = every(events, ToolResult)[parent["call"] - 1] if parent["call"] else None
    if (
        last
        and not last["isError"]
        and (tool := suite.environment.tools.get(last["tool"]))
        and tool.declaration.ends_run
    ):
        raise UsageError(f"{tool.name} ended run {parent['runId']}. Reopen it at {parent['call'] - 1} or earlier.")
    end = last["seq"] if last else 1
    history = [{**event, "at": start["at"]} for event in events[1:end] if event["type"] in _HISTORY]
    draft = Trace(None)
    draft.append(start, *(cast("Event", event | {"seq": seq}) for seq, event in enumerate(history, 2)))
    # In memory first, so that a run which no longer fits leaves no folder.
    run = _restored(suite, draft, suite.situation(task.id, start["seed"], size_in(config)).private_notes)
    if runs_dir:
        run.trace, run.folder = begin_trace(start, runs_dir, draft.after_start()), runs_dir / run_id
    return run


def parent_at(folder: Path, events: list[Event], call: int | None) -> Parent:
    """The point after `call`, or after the last one. Raises `UsageError` if the run cannot go on from there."""
    results = every(events, ToolResult)
    call = len(results) if call is None else call
    if call > len(results):
        raise UsageError(f"Run {folder.name} has no call {call}. It can be reopened at 0 to {len(results)}.")
    if broke := next((result["callId"] for result in results[:call] if "crash" in result), None):
        raise UsageError(f"A tool broke in call {broke} of run {folder.name}. Reopen it at {broke - 1} or earlier.")
    return Parent(runId=start_of(events)["runId"], call=call, dir=str(folder))


def pickled(run: Run) -> tuple[object, ...]:
    """The arguments of `unpickle`. The world's data stays behind, as the other side loads its own."""
    twin, location = fork(run, store=False), run.environment.location
    untraced = run.prompt, run.private_notes, run.last_active - run.started, run._fault_of_ours, run._result
    project = "." if location.bundled else str(location.root)
    return location.name, project, twin.start, twin.trace.after_start(), *untraced


def unpickle(
    env: str,
    project: str,
    start: RunStart,
    history: bytes,
    prompt: str,
    notes: str,
    age: float,
    fault: Failure,
    result: Result | None,
) -> Run:
    suite = Suite.shared(env, project)
    now = suite.environment.fingerprint, suite.fingerprint(suite.task(start["taskId"]).id)
    if now != (start["worldFingerprint"], start["taskFingerprint"]):
        raise UsageError(f"The run cannot be unpickled: {env} or its task {start['taskId']} is not the same here.")
    run = _restored(suite, begin_trace(start, None, history), notes)
    run.started -= age
    run.prompt, run._fault_of_ours, run._result = prompt, fault, result
    return run


def _restored(suite: Suite, trace: Trace, private_notes: str) -> Run:
    """The run that stands where a trace in memory ends."""
    events = trace.kept()
    try:
        run = Run(suite.environment, start_of(events), trace, private_notes, suite)
        for event in events:
            if event["type"] == "tool_result":
                with usual_decimals():
                    run.world.apply(event["changes"])
                run.count_call(event["tool"], event.get("fault"))
            elif run.chat and (event["type"] == "agent_message" or event["type"] == "user_message"):
                run.chat.messages.append(event)
            elif event["type"] == "run_end":
                run.reason = event["reason"]
    except Exception as error:
        raise UsageError(f"The world has changed so much that the run's records no longer fit: {error}") from error
    return run
