"""What runs beside the agents in a worker: one thread that keeps watch."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING

from silo_mcp.agents.spec import grace_after
from silo_mcp.models.loop import TICK
from silo_mcp.runs import clock

if TYPE_CHECKING:
    from silo_mcp.runs.run import Run

_starting = threading.Lock()
_watched: set[Callable[[], object]] = set()


def _must_stop(run: "Run") -> bool:
    return clock.seconds() - run.last_active > grace_after(run.reason, run.config) if run.reason else run.overdue()


def stopping(run: "Run", stop: Callable[[], object]) -> AbstractContextManager[None]:
    """Have `stop` called, and called again, once the run's agent has had its time."""
    return watching(lambda: _must_stop(run) and stop())


@contextmanager
def watching(check: Callable[[], object]) -> Iterator[None]:
    """Have `check` called several times a second."""
    with _starting:
        _start_watch()
    _watched.add(check)
    try:
        yield
    finally:
        _watched.discard(check)


@cache
def _start_watch() -> None:
    def watch() -> None:
        while True:
            time.sleep(TICK)
            for check in _watched.copy():
                with suppress(OSError):
                    check()

    threading.Thread(target=watch, daemon=True).start()
