"""Grading stored runs in a verifier process, since a task's checks may hang or kill their process."""

from contextlib import suppress
from pathlib import Path
from typing import Self

from silo_mcp.controller.pipes import Message
from silo_mcp.controller.supervisor import ProcessLost, Supervisor
from silo_mcp.project.locate import BUNDLED
from silo_mcp.runs.closing import Outdated, close_folder, ungraded
from silo_mcp.runs.events import Event, start_of
from silo_mcp.runs.folder import read_events
from silo_mcp.runs.limits import LOADING_TIMEOUT, verifier_timeout
from silo_mcp.runs.result import Result


class _Ungraded(Exception):
    pass


class _Unloadable(_Ungraded):
    """The code loaded when the run began, so it has been changed since."""


class _Died(_Ungraded):
    pass


def close_ungraded(folder: Path, ending: list[Event], cause: str) -> Result:
    """Record as `error` a run whose verifier is already known to hang."""
    return close_folder(folder, ending, lambda events: (ungraded(events, cause), None))


class Grader:
    """Its process is started when needed, and replaced when it is lost. Use it from one thread at a time."""

    def __init__(self) -> None:
        self._verifier: Supervisor | None = None
        self.ready = False
        """Whether its process is running, with code that was fit to grade the last run."""

    def warm_up(self, environment: str, project: Path) -> None:
        with suppress(_Ungraded):
            self._ask(environment, project, None, False)

    def grade(
        self, folder: Path, ending: list[Event], project: Path | None = None, *, may_judge: bool = True
    ) -> Result:
        """Close a run that nobody writes to any more. `ending` is used only if the trace has none.

        If its world or task is no longer what the run began with, it is an `error` that says so.
        """
        return close_folder(
            folder, ending, lambda events: self._verdict(folder, events, project, False), may_judge=may_judge
        )

    def regrade(self, folder: Path, project: Path | None = None) -> Result:
        """What today's verifiers make of a run. Nothing is written. `project` defaults to the run's own."""
        return self._verdict(folder, read_events(folder), project, True)[0]

    def _verdict(
        self, folder: Path, events: list[Event], project: Path | None, any_version: bool
    ) -> tuple[Result, str | None]:
        start = start_of(events)
        job = start["environment"], project or Path(start["project"] or BUNDLED), str(folder), any_version
        try:
            try:
                reply = self._ask(*job)
            except _Died:
                # Once may be somebody else's kill; twice is the verifier's doing.
                reply = self._ask(*job)
        except _Ungraded as cause:
            return ungraded(events, str(cause), "code" if isinstance(cause, _Unloadable) else None), None
        if "outdated" in reply:
            raise Outdated(reply["outdated"])
        return Result.from_json(reply["result"]), reply["traceback"]

    def _ask(self, environment: str, project: Path, folder: str | None, any_version: bool) -> Message:
        self.ready = False
        if not self._verifier or self._verifier.is_spent:
            self.close()
            self._verifier = Supervisor("silo_mcp.controller.verifier")
        self._verifier.send(
            {"environment": environment, "project": str(project), "folder": folder, "anyVersion": any_version}
        )
        reply = self._await(LOADING_TIMEOUT, "Loading the world")
        if folder:
            reply = self._await(verifier_timeout(), "The verifier")
        self.ready = "outdated" not in reply
        return reply

    def _await(self, seconds: float, what: str) -> Message:
        assert self._verifier
        try:
            reply = self._verifier.receive(seconds)
        except ProcessLost as lost:
            if lost.timed_out:
                raise _Ungraded(f"{what} did not finish within {seconds:g} seconds.") from None
            raise _Died(f"{what} killed its process.") from None
        if "error" in reply:
            raise _Unloadable(f"The run could not be graded. {reply['error']}")
        return reply

    def close(self) -> None:
        if self._verifier:
            self._verifier.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
