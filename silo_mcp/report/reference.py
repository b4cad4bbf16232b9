"""What the task's own solution does from a stored run's start, and how a page gets it without trusting the run.

Run as a module, this is the process that plays it: a solution may hang, and a viewer outlives edits to the world.
"""

import json
import subprocess
import sys
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from silo_mcp.errors import UsageError
from silo_mcp.project.locate import BUNDLED, locate
from silo_mcp.runs.events import RunStart, start_of
from silo_mcp.runs.limits import DEFAULT_MAX_TOOL_CALLS, at_size, verifier_timeout
from silo_mcp.runs.result import Result
from silo_mcp.runs.stored_run import StoredRun
from silo_mcp.text import one_line

if TYPE_CHECKING:
    from silo_mcp.project.suite import Suite


class NoReference(Exception):
    """Its message says why, in a sentence for the page."""


def reference_run(run: StoredRun, suite: "Suite") -> StoredRun:
    """What the task's own solution does from the same start, in this process."""
    from silo_mcp.project.importing import blaming
    from silo_mcp.runs.rebuilding import rebuild

    budget = at_size(suite.task(run.task_id).max_tool_calls or DEFAULT_MAX_TOOL_CALLS, run.size)
    start = start_of(run.events).copy()
    start["offered"] = list(suite.environment.offer(suite.offered(run.task_id)))  # however the run was narrowed
    reference = rebuild(suite, [start], up_to=0, config={"maxToolCalls": budget, "faults": None})
    with blaming(suite.files[run.task_id]):
        result = reference.finish(reference.solve())
    events = reference.events()
    start_of(events).update({"runId": "reference", "config": {"agent": "reference", "size": run.size}})
    return StoredRun(events, result)


def reference_beside(run: StoredRun, project: Path | None) -> StoredRun:
    """Played in a bundled world, or in the one that the user's `project` gives: never in one that only the run names.

    Raises `NoReference`.
    """
    if project is None:
        raise NoReference(f"It is not played for the runs of a batch's report. `silo-mcp report {run.id}` plays it.")
    root = _trusted_root(run, project) if run.start["project"] else BUNDLED
    played = _played(json.dumps(run.start), root)
    return StoredRun(played["events"], Result.from_json(played["result"]))


def _trusted_root(run: StoredRun, project: Path) -> Path:
    try:
        if not (location := locate(run.environment, project)).bundled:
            return location.root
    except UsageError:
        pass
    raise NoReference(
        f"The world {one_line(run.environment)} is not in this project. The run was made in "
        f"{one_line(str(run.start['project']), 300)}, whose code is loaded only if you name it with `--project`."
    )


@lru_cache(maxsize=16)
def _played(start: str, root: Path) -> Any:
    command, seconds = [sys.executable, "-P", "-m", __name__, str(root)], verifier_timeout()
    try:
        process = subprocess.run(command, input=start.encode(), capture_output=True, timeout=seconds, check=False)
        reply = json.loads(process.stdout.splitlines()[-1])
    except subprocess.TimeoutExpired:
        raise NoReference(f"The task's solution did not finish within {seconds:g} seconds.") from None
    except (IndexError, ValueError):
        raise NoReference("The task's solution killed its process.") from None
    if "absent" in reply:
        raise NoReference(reply["absent"])
    return reply


def _play(start: RunStart, root: Path) -> dict[str, Any]:
    from silo_mcp.grading.task import Task
    from silo_mcp.project.suite import Suite

    run, suite = StoredRun([start], None), Suite.load(start["environment"], root)
    task = suite.task(run.task_id)
    same = {
        "world": suite.environment.fingerprint == start["worldFingerprint"],
        "task": suite.fingerprint(run.task_id) == start["taskFingerprint"],
    }
    if changed := next((what for what, is_same in same.items() if not is_same), None):
        today = f"`silo-mcp compare {run.id} reference` plays today's solution all the same."
        return {"absent": f"The {changed} has changed since this run. {today}"}
    if task.solve is Task.solve:
        return {"absent": "The task has no reference solution."}
    reference = reference_run(run, suite)
    if not reference.result or not reference.result.passed:
        return {"absent": "The task's own solution does not pass from this start. `silo-mcp env validate` says why."}
    return {"events": reference.events, "result": reference.result.to_json()}


def _main() -> None:
    with redirect_stdout(sys.stderr):
        try:
            reply = _play(json.load(sys.stdin), Path(sys.argv[1]))
        except Exception as error:
            reply = {"absent": f"It could not be played: {one_line(str(error), 500)}"}
    print("\n" + json.dumps(reply))


if __name__ == "__main__":
    _main()
