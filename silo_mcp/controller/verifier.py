"""The process in which verifiers run. It writes nothing, so it can be killed at any moment."""

from collections.abc import Callable
from pathlib import Path

from silo_mcp.controller import logs
from silo_mcp.controller.pipes import Message, serve_parent
from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.runs.folder import read_events
from silo_mcp.runs.verdict import judge


def _handle(job: Message, reply: Callable[[Message], None]) -> None:
    try:
        suite = Suite.shared(job["environment"], job["project"])
        reply({"loaded": True})
        if job["folder"]:
            result, traceback = judge(suite, read_events(Path(job["folder"]))).for_trace()
            reply({"result": result.to_json(), "traceback": traceback})
    except (UsageError, OSError) as error:
        reply({"error": str(error)})


if __name__ == "__main__":
    logs.capture_prints()
    serve_parent(_handle)
