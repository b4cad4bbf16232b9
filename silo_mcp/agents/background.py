"""What runs beside the agents in a worker: one event loop for all of them, and one thread that keeps watch."""

import asyncio
import os
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from silo_mcp.agents.spec import MOST_JOBS, grace_after

if TYPE_CHECKING:
    from silo_mcp.runs.run import Run

T = TypeVar("T")

TICK = 0.1
_starting = threading.Lock()
_watched: set[Callable[[], object]] = set()


def time_left(run: "Run") -> float:
    return run.time_left()


def _must_stop(run: "Run") -> bool:
    return time.monotonic() - run.last_active > grace_after(run.reason) if run.reason else run.overdue()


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


class Loop:
    """An event loop in a thread. A client's connections stay tied to the first loop that uses them."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(MOST_JOBS))  # so that no run waits for another's thread
        self._stalled, self._beat = 0.0, time.monotonic()
        self._loop.call_soon(self._keep_time)
        threading.Thread(target=self._turn, daemon=True).start()

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    @property
    def stalled(self) -> float:
        """The seconds for which something has blocked the loop, in all."""
        return self._stalled + max(0, time.monotonic() - self._beat - 2 * TICK)

    def _keep_time(self) -> None:
        self._stalled, self._beat = self.stalled, time.monotonic()
        self._loop.call_later(TICK, self._keep_time)

    def _turn(self) -> None:
        while True:
            with suppress(SystemExit, KeyboardInterrupt):  # the task that raised it has it too
                self._loop.run_forever()


def shared_loop() -> Loop:
    with _starting:
        return _loop_of(os.getpid())


@cache
def _loop_of(process: int) -> Loop:
    """Keyed by process, as a forked child has none of its parent's threads."""
    return Loop()
