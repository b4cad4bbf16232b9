"""The parent's side of a process that runs code which may hang or die: a verifier, or a worker with agents.

The child's side is `pipes.serve_parent`.
"""

import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue

from silo_mcp.controller.pipes import Child, Message, take

# Well under what the quickest run takes, so that a process never runs out of work while its parent rests.
_REST_FOR_A_RUN = 0.0004


class ProcessLost(Exception):
    """The process ran out of time or died. It has been killed with its children."""

    def __init__(self, timed_out: bool, status: int | None, in_company: bool) -> None:
        self.timed_out, self.status = timed_out, status
        self.in_company = in_company
        """Whether several runs were under way in it, any of which may have been to blame."""


class Supervisor:
    """One process, for as long as it lives. Any thread may call it.

    A message with a `runId` is for whoever was admitted with that run. The rest are about the process as a whole.
    """

    def __init__(self, module: str, *, marked: bool = False, shared: bool = False) -> None:
        """A `shared` process works on its runs together. Any other takes them in turn."""
        self._shared = shared
        self._general = SimpleQueue[Message | None]()
        self._inboxes: dict[str, SimpleQueue[Message | None]] = {}
        self._late: set[str] = set()
        self._first_late: str | None = None
        self._lock = threading.RLock()
        self._retired = self._killed = self._in_company = False
        self._child = Child(module, self._deliver, self._rest, marked=marked)

    @property
    def is_spent(self) -> bool:
        return self._retired and not self._inboxes

    @property
    def load(self) -> int:
        """How many runs are admitted."""
        return len(self._inboxes)

    def admit(self, run_id: str, capacity: int) -> bool:
        """Take on a run if there is room. `release` must follow a yes."""
        with self._lock:
            if self._retired or len(self._inboxes) >= capacity:
                return False
            self._inboxes[run_id] = SimpleQueue()
            return True

    def release(self, run_id: str) -> None:
        with self._lock:
            del self._inboxes[run_id]
            self._late.discard(run_id)
            self._kill_if_drained()

    def retire(self) -> None:
        """Take on no more runs, and end the process after the last."""
        self._retired = True

    def send(self, message: Message) -> None:
        self._child.outbox.send(message)

    def receive(self, seconds: float, run_id: str | None = None) -> Message:
        """The next message, or `ProcessLost`. A late run gets the process killed once no other is under way."""
        inbox = self._inboxes[run_id] if run_id else self._general
        message, is_late = None, True
        with suppress(Empty):
            message, is_late = take(inbox, seconds), False
        if is_late and run_id:
            with self._lock:
                self._retired, self._first_late = True, self._first_late or run_id
                self._late.add(run_id)
                self._kill_if_drained()
            message = inbox.get()
            with self._lock:
                self._late.discard(run_id)
        if message is None:
            self.kill()
            # A late run may end just as the process is killed for it, so that the kill strikes the next in turn.
            is_bystander = self._first_late not in (None, run_id) and not self._shared
            raise ProcessLost(is_late, self._child.process.returncode, self._in_company or is_bystander)
        return message

    def kill(self) -> None:
        with self._lock:
            if not self._killed:
                self._killed = True
                self._child.kill()
                self._give_up()

    def _deliver(self, message: Message | None) -> None:
        if message is None:
            self._give_up()
        elif inbox := self._inboxes.get(message["runId"]) if "runId" in message else self._general:
            inbox.put(message)

    def _rest(self) -> None:
        """Let messages gather while runs wait their turn. To wake us for each costs the process a tenth of its time."""
        if not self._shared and (spare := self.load - 2) > 0:
            time.sleep(spare * _REST_FOR_A_RUN)

    def _give_up(self) -> None:
        with self._lock:
            self._retired = True
            self._in_company |= self._shared and len(self._inboxes) > 1
            for inbox in (self._general, *self._inboxes.values()):
                inbox.put(None)

    def _kill_if_drained(self) -> None:
        if self._retired and (self._late >= self._inboxes.keys() or (self._late and not self._shared)):
            self.kill()
