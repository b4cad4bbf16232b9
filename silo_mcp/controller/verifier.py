"""The process in which verifiers run. It writes nothing, so it can be killed at any moment."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from silo_mcp.controller import logs
from silo_mcp.controller.pipes import Message, serve_parent
from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.project.versions import load_whole
from silo_mcp.runs.events import RunStart, start_of
from silo_mcp.runs.folder import read_events
from silo_mcp.runs.verdict import verdict_on

_load = cache(partial(load_whole, shelve=True))


def _outdated(suite: Suite, start: RunStart) -> str | None:
    if suite.environment.fingerprint != start["worldFingerprint"]:
        return "world"
    same = start["taskId"] in suite.tasks and suite.fingerprint(start["taskId"]) == start["taskFingerprint"]
    return None if same else "task"


def _handle(job: Message, reply: Callable[[Message], None]) -> None:
    try:
        suite = _load(job["environment"], Path(job["project"]))
        reply({"loaded": True})
        if not job["folder"]:
            return
        events = read_events(Path(job["folder"]))
        if what := not job["anyVersion"] and _outdated(suite, start_of(events)):
            reply({"outdated": what})
        else:
            result, traceback = verdict_on(suite, events).for_trace()
            reply({"result": result.to_json(), "traceback": traceback})
    except (UsageError, OSError) as error:
        reply({"error": str(error)})


if __name__ == "__main__":
    logs.capture_prints()
    serve_parent(_handle)
