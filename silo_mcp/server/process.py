"""The life of a `serve` process. The SDK is imported late, while the controller loads the tasks."""

import gc
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from silo_mcp.controller import logs
from silo_mcp.controller.link import Link
from silo_mcp.controller.pipes import STOP_SIGNALS
from silo_mcp.errors import UsageError
from silo_mcp.project.locate import Location

if TYPE_CHECKING:
    from silo_mcp.server.host import Host

GRADING_WAIT = 10.0


@contextmanager
def loading() -> Iterator[None]:
    """Nearly everything made during start-up lives for good, so collecting garbage then is wasted time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def leave_on_signals(link: Link, first: Callable[[], object] = lambda: None) -> None:
    def handle(*_: object) -> None:
        first()
        leave(link)

    for stop in STOP_SIGNALS:
        signal.signal(stop, handle)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, handle)


def leave(link: Link) -> NoReturn:
    """Every answered call is already in its trace, so there is nothing to save: only grading to wait for."""
    for stop in STOP_SIGNALS:
        signal.signal(stop, lambda *_: os._exit(0))
    link.close(GRADING_WAIT)
    logs.flush()
    os._exit(0)


def start_host(location: Location, link: Link, **settings: Any) -> "Host":
    from silo_mcp.project.environment import Environment
    from silo_mcp.runs.task_tools import PARAMETERS
    from silo_mcp.server.host import Host, Settings

    logs.capture_library_logs()
    link.version.result()  # the world is imported only after its files have been noted, so that any edit shows
    host = Host(Environment(location), link, Settings(**settings))
    for name, tool in host.environment.tools.items():
        if name in PARAMETERS and host.settings.task_tools:
            raise UsageError(f"{location.name} has its own tool called {name}; rename it, or use --no-task-tools.")
        if schema := link.ready.result()["schemas"].get(name):
            tool.input_schema = schema
    return host


def serve_until_done(host: "Host", link: Link, serve: Callable[[], Awaitable[None]]) -> None:
    import anyio

    from silo_mcp.runs import watchdog
    from silo_mcp.server.listening import run_loop

    async def main() -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(host.enforce_time_limits)
            await serve()
            tasks.cancel_scope.cancel()

    logs.capture_prints()
    leave_on_signals(link, watchdog.stand_down)
    watchdog.watch_native_loops()
    run_loop(main)


def stdio_transport(wire: tuple[int, int]) -> Callable[["Host"], Awaitable[None]]:
    from silo_mcp.server.protocol import build_server
    from silo_mcp.server.session import Session
    from silo_mcp.server.stdio import serve_stdio

    def serve(host: "Host") -> Awaitable[None]:
        new_session = partial(Session, host.environment, host.settings, host, "stdio")
        return serve_stdio(build_server(host.environment, host.settings, host, new_session=new_session), *wire)

    return serve
