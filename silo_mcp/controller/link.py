"""The server's end of the link to its controller. It never blocks, and it replaces a controller that dies."""

import itertools
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from silo_mcp.controller import logs
from silo_mcp.controller.pipes import Child, Message
from silo_mcp.errors import Edited, UsageError
from silo_mcp.runs.events import Reason
from silo_mcp.runs.owners import Presence, RunIds, new_owner

# A request that has seen this many controllers die is taken to be what kills them.
_MOST_DEATHS = 3


class Link:
    def __init__(
        self,
        environment: str,
        project: Path,
        runs_dir: Path,
        task_id: str | None,
        seed: int,
        size: int,
        left_open: Reason,
    ) -> None:
        """`left_open` is how the runs end that are open when the server stops."""
        self.runs_dir, self.owner = runs_dir, new_owner()
        self._ids = RunIds(self.owner)
        self._presence: Presence | None = None
        self._tickets = itertools.count()
        self._pending: dict[int, tuple[Message, Future[Message], list[int]]] = {}
        self._lock = threading.RLock()
        self._closing = self._answered = False
        self._greeting = {
            "op": "start",
            "environment": environment,
            "project": str(project.resolve()),
            "runsDir": str(runs_dir),
            "owner": self.owner,
            "leftOpen": left_open,
        }
        self._child: Child | None = Child("silo_mcp.controller.main", self._receive)
        self.version = self._ask(self._greeting | {"replacing": False})
        """Gives the `version` of the world and tasks, to which every later controller is held."""
        self.ready = self._ask({"op": "describe", "taskId": task_id, "seed": seed, "size": size})
        """Gives `tasks`, the tools' `schemas`, and the `prompt` and `offers` of the named task; else all `offers`."""

    def open(self, request: dict[str, Any]) -> Future[Message]:
        """Gives the new run's `start`, without the task's facts, and its `privateNotes`. It may raise `Edited`."""
        self._presence = self._presence or Presence(self.runs_dir, self.owner)
        self._presence.renew()
        return self._ask({"op": "open", "runId": self._ids.new(), "request": request})

    def ended(self, run_id: str, ending: list[Any], conversation: Any = None) -> Future[Message]:
        """Gives the run's `result`. From here on only the controller writes to the run."""
        return self._ask({"op": "ended", "runId": run_id, "ending": ending, "conversation": conversation})

    def close(self, wait: float) -> None:
        """Make no more calls after this: the controller grades every run that is still open."""
        with self._lock:
            self._closing = True
            child = self._child or (self._replace() if self._presence else None)
        if child:
            child.finish(wait)
            if child.process.returncode and self._presence:  # it was killed before it was through
                self._replace().finish(wait)
        if self._presence:
            self._presence.release()

    def _ask(self, message: Message) -> Future[Message]:
        future = Future[Message]()
        future.set_running_or_notify_cancel()
        with self._lock:
            child = self._child or self._replace()
            ticket = next(self._tickets)
            self._pending[ticket] = message | {"ticket": ticket}, future, []
            child.outbox.send(self._pending[ticket][0])
        return future

    def _receive(self, reply: Message | None) -> None:
        with self._lock:
            if reply is None:
                self._on_death()
                return
            self._answered = True
            if "error" in reply:
                self._fail([reply["ticket"]], (Edited if reply.get("edited") else UsageError)(reply["error"]))
            elif reply["ticket"] in self._pending:
                self._pending.pop(reply["ticket"])[1].set_result(reply)

    def _fail(self, tickets: list[int], cause: UsageError) -> None:
        for ticket in tickets:
            if ticket in self._pending:
                self._pending.pop(ticket)[1].set_exception(cause)

    def _on_death(self) -> None:
        if self._closing or not self._child:
            return
        self._child.kill()
        pid, self._child = self._child.process.pid, None
        for _, _, deaths in self._pending.values():
            deaths.append(pid)
        hopeless = [ticket for ticket, (_, _, deaths) in self._pending.items() if len(deaths) >= _MOST_DEATHS]
        self._fail(hopeless, UsageError("The controller keeps dying while it loads or arranges the task."))
        # One that never came up is started again only when it is needed, lest it die in a loop.
        if self._pending or self._answered:
            self._replace()
            logs.log().warning("the controller died and was replaced", pid=pid)

    def _replace(self) -> Child:
        self._answered = False
        child = self._child = Child("silo_mcp.controller.main", self._receive)
        known = self.version.result() if self.version.done() and not self.version.exception() else {}
        child.outbox.send(self._greeting | known | {"replacing": bool(self._presence), "ticket": None})
        for message, _, _ in self._pending.values():
            child.outbox.send(message)
        return child
