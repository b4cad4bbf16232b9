"""A run in progress. Each call is in the trace before its caller sees the reply."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic_core import PydanticSerializationError

from silo_mcp.grading.answers.mentions import Unreadable
from silo_mcp.grading.answers.parts import load_form
from silo_mcp.project.environment import Environment
from silo_mcp.runs.brief import Brief
from silo_mcp.runs.faults import ERRORS, Faults
from silo_mcp.runs.limits import MAX_ANSWER_BYTES
from silo_mcp.runs.storable import storable_arguments, storable_data, storable_text
from silo_mcp.runs.trace import Event, Trace
from silo_mcp.runs.unwritten import mark_unwritten
from silo_mcp.text import printable, shorten
from silo_mcp.world.errors import ToolError
from silo_mcp.world.records import Json
from silo_mcp.world.tools import Outcome, crashed, refusal


class LiveRun:
    def __init__(self, environment: Environment, brief: Brief, trace: Trace) -> None:
        self.environment, self.brief, self.trace = environment, brief, trace
        self.world = environment.world_after(brief.changes)
        self.calls = 0
        self.reason: str | None = None
        """Why the run ended; None while it is open."""
        self.ending: list[Event] = []
        """The closing events, for the grader to add if they could not be written here."""
        self._fault_of_ours: str | None = None
        self.on_end: Callable[[LiveRun], object] | None = None
        self.on_event: Callable[[Event], object] | None = None
        self.started = self.last_active = time.monotonic()
        self._faults = Faults(brief.faults, brief.task_id, brief.seed) if brief.faults else None
        self._lock = threading.RLock()

    def call(self, tool: str, arguments: Json = None) -> Outcome:
        with self._lock:
            if closed := self._closed():
                return closed
            limit = self.brief.max_tool_calls
            if self.calls >= limit:
                self.end("max_tool_calls")
                return self._refuse(
                    "limit_exceeded", f"All {limit} tool calls are used, and the run is over. Stop now."
                )
            try:
                return self._execute(shorten(printable(tool), 200), {} if arguments is None else arguments)
            except OSError as error:
                return self._unrecorded(error)

    def _execute(self, tool: str, arguments: Json) -> Outcome:
        call, began = self.calls + 1, time.perf_counter()
        arguments, problem = storable_arguments(arguments)
        known = self.environment.tools.get(tool)
        fault = self._faults.strike(call, not known.read_only) if self._faults and known and not problem else None
        failure = self._refuse(*ERRORS[fault]) if fault else problem and refusal(self.world, problem)

        def record(outcome: Outcome) -> None:
            seen = failure or outcome
            result = {
                "type": "tool_result",
                "callId": call,
                "tool": tool,
                "output": seen.output,
                "isError": seen.is_error,
                "durationMs": round((time.perf_counter() - began) * 1000, 3),
                "changes": outcome.changes,
            }
            if seen.is_error:
                extras = {"code": seen.code, "fault": fault, "crash": outcome.crash}
                result |= {name: value for name, value in extras.items() if value}
            self._append({"type": "tool_call", "callId": call, "tool": tool, "input": arguments}, result)
            self.calls = call

        if failure and fault != "lost_reply":
            record(failure)
            return failure
        try:
            outcome = self.world.call(tool, arguments, record)
        except PydanticSerializationError as bug:  # such as a lone surrogate in the result; the call is undone
            record(outcome := crashed(self.world, bug))
        return failure or outcome

    def submit(self, answer: str) -> Outcome:
        """End the run with this answer, or send it back if it cannot be read. The reply tells nothing of the truth."""
        with self._lock:
            if closed := self._closed():
                return closed
            try:
                if len(answer.encode(errors="replace")) > MAX_ANSWER_BYTES:
                    raise Unreadable(f"An answer may be at most {MAX_ANSWER_BYTES // 1024} KiB.")
                if self.brief.form:
                    from silo_mcp.grading.answers.reading import read_answer  # kept out of start-up

                    read_answer(answer, load_form(self.brief.form), self.world.names_in)
            except Unreadable as reason:
                self.note(
                    "answer_rejected", output=storable_text(shorten(answer, 2000)), message=storable_text(str(reason))
                )
                return self._refuse("invalid_input", storable_text(str(reason)))
            try:
                self._append(*_ending("completed", answer, broken=self._fault_of_ours))
            except OSError as error:
                return self._unrecorded(error)
            self._close("completed")
            return Outcome({"submitted": True})

    def end(self, reason: str = "completed", output: str | None = None, **details: Any) -> None:
        """The first ending wins. `details`: `conversation`, the agent's `error` and `traceback`, or `broken`."""
        with self._lock:
            if self.reason:
                return
            if self.overdue():
                reason = "timeout"
            events = _ending(reason, output, **{"broken": self._fault_of_ours} | details)
            try:
                self._append(*events)
            except OSError:
                self.ending = events
                mark_unwritten(self.trace, reason)
            self._close(reason)

    def note(self, kind: str, **fields: Any) -> None:
        """Trace something that does not bear on the verdict, such as a `model_step`."""
        with self._lock, suppress(OSError):
            if not self.reason:
                self._append({"type": kind, **fields})

    def overdue(self) -> bool:
        return self.brief.timeout is not None and time.monotonic() - self.started > self.brief.timeout

    def _closed(self) -> Outcome | None:
        if not self.reason and self.overdue():
            self.end("timeout")
        if self.reason:
            return self._refuse("run_finished", f"This run has ended ({self.reason}). Nothing more can be done in it.")
        return None

    def _append(self, *events: Event) -> None:
        self.trace.append(*events)
        self.last_active = time.monotonic()
        if self.on_event:
            # Whoever is watching must not be able to undo a call that is already in the trace.
            with suppress(OSError):
                for event in events:
                    self.on_event(event)

    def _close(self, reason: str) -> None:
        self.reason = reason
        self.trace.close()
        if self.on_end:
            self.on_end(self)

    def _refuse(self, code: str, message: str) -> Outcome:
        return refusal(self.world, ToolError(message, code=code))

    def _unrecorded(self, error: OSError) -> Outcome:
        self._fault_of_ours = f"The trace could not be written: {error.strerror}."
        mark_unwritten(self.trace)
        return self._refuse("internal_error", f"{self._fault_of_ours} Nothing was changed.")


def _ending(reason: str, output: str | None, conversation: Json = None, **details: Any) -> list[Event]:
    events: list[Event] = [{"type": "conversation", "messages": storable_data(conversation)}] if conversation else []
    if output is not None:
        cut = len(output.encode(errors="replace")) > MAX_ANSWER_BYTES
        said = (
            {"output": storable_text(output[-MAX_ANSWER_BYTES // 4 :]), "truncated": True}
            if cut
            else {"output": storable_text(output)}
        )
        events.append({"type": "agent_output", **said})
    return [*events, {"type": "run_end", "reason": reason, **{k: storable_text(v) for k, v in details.items() if v}}]
