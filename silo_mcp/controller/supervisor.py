"""The parent's side of a process that runs code which may hang or die: a verifier, or a worker with an agent.

The child's side is `pipes.serve_parent`.
"""

import threading
from queue import Empty, SimpleQueue

from silo_mcp.controller.pipes import Child, Message


class ProcessLost(Exception):
    """The process ran out of time or died. It has been killed with its children; the next `send` starts another."""

    def __init__(self, timed_out: bool, status: int | None) -> None:
        self.timed_out, self.status = timed_out, status


class Supervisor:
    """Use it from one thread at a time; only `interrupt` may come from another."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._child: Child | None = None
        self._messages = SimpleQueue[Message | None]()
        self.interrupted = False

    @property
    def running(self) -> bool:
        return self._child is not None

    def send(self, message: Message) -> None:
        if self._child is None:
            self._messages = SimpleQueue()
            self._child = Child(self._module, self._messages.put)
        self._child.outbox.send(message)

    def receive(self, seconds: float) -> Message:
        """The next message. Raises `ProcessLost` if none comes in time."""
        try:
            message = (
                None if self.interrupted else self._messages.get(timeout=min(max(seconds, 0), threading.TIMEOUT_MAX))
            )
        except Empty:
            raise ProcessLost(True, self.close()) from None
        if message is None:
            raise ProcessLost(False, self.close())
        return message

    def interrupt(self) -> None:
        """Make this and every later `receive` give the process up."""
        self.interrupted = True
        self._messages.put(None)

    def close(self) -> int | None:
        """Kill the process, if there is one, and give its exit status."""
        child, self._child = self._child, None
        if child:
            child.kill()
        return child.process.returncode if child else None
