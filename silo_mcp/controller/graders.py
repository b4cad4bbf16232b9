"""Grading stored runs with verifiers that may hang or kill their process."""

from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Self

from silo_mcp.controller.pipes import Child, Message
from silo_mcp.project.locate import BUNDLED
from silo_mcp.runs.closing import close_folder, outline, settle
from silo_mcp.runs.folder import TRACE
from silo_mcp.runs.limits import LOADING_TIMEOUT, verifier_timeout
from silo_mcp.runs.result import Result
from silo_mcp.runs.trace import Event, read_trace


class _Ungraded(Exception):
    pass


class _Died(_Ungraded):
    pass


def _ungraded(events: list[Event], cause: str) -> tuple[Result, None]:
    return replace(outline(events), status="error", error=cause), None


def close_ungraded(folder: Path, ending: list[Event], cause: str) -> Result:
    """Record as `error` a run whose verifier is already known to hang."""
    trace, events = settle(folder, ending)
    return close_folder(folder, trace, events, lambda: _ungraded(events, cause))


class Grader:
    """One verifier process, started when needed and replaced when it is lost. Use it from one thread at a time."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._replies = SimpleQueue[Message | None]()

    def warm_up(self, environment: str, project: Path) -> None:
        try:
            self._ask(environment, project, None)
        except _Ungraded:
            self.close()

    def grade(self, folder: Path, ending: list[Event], project: Path | None = None) -> Result:
        """Close a run that nobody writes to any more. `ending` is used only if the trace has none."""
        trace, events = settle(folder, ending)
        return close_folder(folder, trace, events, lambda: self._verdict(folder, events, project))

    def judge(self, folder: Path, project: Path | None = None) -> Result:
        """What today's verifiers make of a run. Nothing is written. `project` defaults to the run's own."""
        return self._verdict(folder, read_trace(folder / TRACE), project)[0]

    def _verdict(self, folder: Path, events: list[Event], project: Path | None) -> tuple[Result, str | None]:
        job = events[0]["environment"], project or Path(events[0]["project"] or BUNDLED), str(folder)
        try:
            try:
                reply = self._ask(*job)
            except _Died:
                # Once may be somebody else's kill; twice is the verifier's doing.
                reply = self._ask(*job)
        except _Ungraded as cause:
            return _ungraded(events, str(cause))
        return Result.from_json(reply["result"]), reply["traceback"]

    def _ask(self, environment: str, project: Path, folder: str | None) -> Message:
        if self._child is None:
            self._replies = SimpleQueue()
            self._child = Child("silo_mcp.controller.verifying", self._replies.put)
        self._child.outbox.send({"environment": environment, "project": str(project), "folder": folder})
        loaded = self._await(LOADING_TIMEOUT, "Loading the world")
        return self._await(verifier_timeout(), "The verifier") if folder else loaded

    def _await(self, seconds: float, what: str) -> Message:
        try:
            reply = self._replies.get(timeout=seconds)
        except Empty:
            self.close()
            raise _Ungraded(f"{what} did not finish within {seconds:g} seconds.") from None
        if reply is None:
            self.close()
            raise _Died(f"{what} killed its process.")
        if "error" in reply:
            raise _Ungraded(f"The run could not be graded. {reply['error']}")
        return reply

    def close(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
