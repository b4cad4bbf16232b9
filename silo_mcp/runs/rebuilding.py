"""Executing a stored run again. Replay, `task add --from-run` and validation all start here."""

from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.runs.events import Event, RunOptions, start_of
from silo_mcp.runs.run import Run
from silo_mcp.runs.trace import Trace


def rebuild(suite: Suite, events: list[Event], up_to: int | None = None, config: RunOptions | None = None) -> Run:
    """An open run in memory that stands where the trace stood after call `up_to`, or after its last call.

    It starts from the stored situation, and today's tools execute the calls, so its results can differ from the stored
    ones. It has no time limit and no judge, and no model plays its user;
    `config` replaces other options.

    Raises `UsageError` if the start no longer fits.
    """
    start, trace = start_of(events).copy(), Trace(None)
    start["config"] = start["config"] | {"timeout": None, "judge": None, "user": None} | (config or {})
    trace.append(start)
    try:
        run = Run(suite.environment, start, trace, suite=suite)
    except Exception as error:
        raise UsageError(
            f"The world has changed so much that the run's starting records no longer fit: {error}"
        ) from error
    arguments = None
    for event in events[1:]:
        if run.calls == up_to:
            break
        if event["type"] == "tool_call":
            arguments = event["input"]
        elif event["type"] == "tool_result":
            run.repeat(arguments, event)
        elif event["type"] == "agent_output" or event["type"] == "run_end" or event["type"] == "ruling":
            break
        elif event["type"] != "run_start" and event["type"] != "verifier_result":
            note = event.copy()
            del note["seq"], note["at"]
            run.note(note)
    return run
