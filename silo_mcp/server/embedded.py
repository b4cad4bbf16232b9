"""MCP URLs for runs that live in this process, served from a background thread on loopback."""

import os
import threading
from functools import cache

from silo_mcp.project.environment import Environment
from silo_mcp.runs.run import Run
from silo_mcp.server.access import HostCheck
from silo_mcp.server.host import Settings
from silo_mcp.server.listening import listen, run_loop, serve_app, url_of
from silo_mcp.server.pinned import PinnedRuns, server_urls

_starting = threading.Lock()


def mcp_url(run: Run) -> str:
    """A pinned URL that opens this run and nothing else. Ask once per run."""
    with _starting:
        base, pinned = _server(run.environment, bool(run.task_tools), os.getpid())
    return base + pinned.pin(run)


def mcp_urls(run: Run) -> dict[str, str]:
    return server_urls(run.mcp_url, run.environment.server_names(run.offered, bool(run.task_tools)))


@cache
def _server(environment: Environment, task_tools: bool, process: int) -> tuple[str, PinnedRuns]:
    """Keyed by process too, as a forked child has none of its parent's threads."""
    listener, pinned = listen("127.0.0.1", 0), PinnedRuns(environment, Settings(task_tools=task_tools))

    async def serve() -> None:
        async with pinned.serving():
            await serve_app(HostCheck(pinned, "127.0.0.1"), listener)

    threading.Thread(target=run_loop, args=(serve,), daemon=True, name="silo-mcp").start()
    return url_of(listener), pinned
