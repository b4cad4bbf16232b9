"""One event loop for a whole process, in a thread of its own."""

import asyncio
import os
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

TICK = 0.1
# As many as there can be runs in a batch, so that none waits for another's thread.
_MOST_THREADS = 1024
_starting = threading.Lock()


class Loop:
    """An event loop in a thread. A client's connections stay tied to the first loop that uses them."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_MOST_THREADS))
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
