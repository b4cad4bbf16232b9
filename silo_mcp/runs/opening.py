"""Opening a run: arranging its task, and starting its trace."""

import shutil
from pathlib import Path
from typing import cast

from silo_mcp.errors import UsageError
from silo_mcp.grading.solution import ASK_USER
from silo_mcp.project.suite import Situation, Suite
from silo_mcp.runs.events import Request, RunOptions, RunStart, TaskHeader
from silo_mcp.runs.folder import FORMAT_VERSION, RUN, TRACE, run_header, write_json
from silo_mcp.runs.limits import DEFAULT_MAX_TOOL_CALLS, at_size
from silo_mcp.runs.trace import Trace, timestamp


def start_trace(
    suite: Suite, request: Request, run_id: str = "", runs_dir: Path | None = None
) -> tuple[RunStart, Trace, Situation]:
    """With no `runs_dir`, the trace is kept in memory, and the start has no `changes` until the trace is read."""
    environment, task = suite.environment, suite.task(request.task_id)
    config = cast("RunOptions", {name: value for name, value in request.config.items() if value is not None})
    if (size := config.pop("size", None) or suite.size) > 1:
        config["size"] = size
    situation = suite.situation(task.id, request.seed, size)
    config.setdefault("maxToolCalls", at_size(task.max_tool_calls or DEFAULT_MAX_TOOL_CALLS, size))
    usual_timeout = config.pop("defaultTimeout", None)
    config.setdefault("timeout", usual_timeout and at_size(task.timeout or usual_timeout, size))
    about = cast("TaskHeader", suite.describe(task.id) | {"prompt": situation.prompt, "asks": situation.form})
    if own := [
        name for name, limit in (("maxToolCalls", task.max_tool_calls), ("timeout", task.timeout)) if limit or size > 1
    ]:
        about["ownLimits"] = own
    start: RunStart = {
        "type": "run_start",
        "at": timestamp(),
        "formatVersion": FORMAT_VERSION,
        "runId": run_id,
        "environment": environment.name,
        "project": None if environment.location.bundled else str(environment.location.root),
        "taskId": task.id,
        "seed": request.seed,
        "task": about,
        "config": config,
        "client": request.client,
        "worldFingerprint": environment.fingerprint,
        "taskFingerprint": suite.fingerprint(task.id),
        "facts": situation.facts,
        "changes": situation.changes if runs_dir else [],
    }
    if (offered := suite.offered(task.id, config.get("servers"), config.get("tools"))) is not None:
        start["offered"] = offered
    if config.get("user") and situation.private_notes and ASK_USER in environment.tools:
        raise UsageError(f"{environment.name} has its own tool called {ASK_USER}, so a model cannot play its user.")
    if situation.user:
        start["user"] = situation.user
    if package := environment.location.package:
        start["package"] = {"name": package.name, "version": package.version}
    trace = begin_trace(start, runs_dir)
    if not runs_dir:
        trace.late_changes = lambda: situation.changes
    return start, trace, situation


def announce(folder: Path, start: RunStart) -> None:
    """Write `run.json` for a run that will wait for a real agent or a model.

    Any other is over in a moment, and writing the file twice would be a sixth of its cost.
    """
    write_json(f"{folder}/{RUN}", run_header([start]))


def begin_trace(start: RunStart, runs_dir: Path | None, history: bytes = b"") -> Trace:
    """`history` is what another run's trace holds after its start."""
    folder = runs_dir and runs_dir / start["runId"]
    trace = Trace(folder and folder / TRACE)
    if folder:
        folder.mkdir(parents=True)
    try:
        trace.append(start)
        if history:
            trace.append_lines(history)
        if folder and start["config"].get("via") == "serve":
            announce(folder, start)
    except OSError:
        # No agent has seen this run, so it must not be left to be graded as a failure.
        trace.close()
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    return trace
