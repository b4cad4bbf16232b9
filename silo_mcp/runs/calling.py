"""Making one call of a run: under the watchdog, as a transaction, and into the trace before its caller sees the reply.

`run.py` decides whether a call may be made at all, and holds the run's lock meanwhile.
"""

import threading
from typing import TYPE_CHECKING

from pydantic_core import PydanticSerializationError

from silo_mcp.errors import AuthorError
from silo_mcp.runs import clock
from silo_mcp.runs.closing import clear_slow_call, mark_slow_call
from silo_mcp.runs.events import Crash, Fault, ToolCall, ToolResult
from silo_mcp.runs.faults import ERRORS
from silo_mcp.runs.watchdog import ToolHung, Watch
from silo_mcp.text import printable
from silo_mcp.world.records import Json
from silo_mcp.world.tools import Outcome
from silo_mcp.world.world import crashed

if TYPE_CHECKING:
    from silo_mcp.runs.run import Run

_HUNG = "The tool did not return, and the run is over. This is a fault in the system. Stop now."


def make_call(run: "Run", tool: str, arguments: Json, fault: Fault | None, failure: Outcome | None) -> Outcome:
    """A `fault` or a `failure` is what the agent sees in place of the tool's result."""
    failure = run._refuse(*ERRORS[fault]) if fault else failure
    exchange = _Exchange(run, tool, arguments, fault, failure)
    if failure and fault != "lost_reply":
        exchange.record(failure)
        return failure
    # Off the main thread, one long call into C, such as a regular expression, keeps the watchdog out too.
    if is_marked := run.marks_calls and threading.current_thread() is not threading.main_thread():
        exchange.on_slow(0, AuthorError("It held up its process until the run was stopped."))
    try:
        outcome = exchange.run(run._habits)
    except PydanticSerializationError as bug:  # such as a lone surrogate in the result; the call is undone
        exchange.record(outcome := crashed(run.world, bug))
    except ToolHung:
        if not exchange.hang:  # it is meant for an outer call, whose tool opened this run
            raise
        return _end_as_hung(run, exchange.hang, *exchange.as_hung(exchange.hang))
    finally:
        if (is_marked or exchange.waited) and run.folder:
            clear_slow_call(run.folder)
    return failure or outcome


class _Exchange(Watch[Outcome]):
    """A call and its result, as the trace holds them."""

    def __init__(self, run: "Run", tool: str, arguments: Json, fault: Fault | None, failure: Outcome | None) -> None:
        self._run, self._fault, self._failure, self._began = run, fault, failure, clock.precise_seconds()
        self._asked: ToolCall = {"type": "tool_call", "callId": run.calls + 1, "tool": tool, "input": arguments}
        if run.environment.names_servers and tool in run.offered:
            self._asked["server"] = run.offered[tool].server

    def call(self) -> Outcome:
        return self._run.world.call(self._asked["tool"], self._asked["input"], self.record)

    def record(self, outcome: Outcome) -> None:
        self.returned()
        self._run._append(*self.events(outcome, self._failure or outcome))
        self._run.count_call(self._asked["tool"], self._fault)

    def events(self, outcome: Outcome, seen: Outcome) -> tuple[ToolCall, ToolResult]:
        result: ToolResult = {
            "type": "tool_result",
            "callId": self._asked["callId"],
            "tool": self._asked["tool"],
            "output": seen.output,
            "isError": seen.is_error,
            "durationMs": round((clock.precise_seconds() - self._began) * 1000, 3),
            "changes": outcome.changes,
        }
        if seen.reply:
            result["reply"] = seen.reply
        if seen.code:
            result["code"] = seen.code
        if self._fault:
            result["fault"] = self._fault
        if bug := outcome.crash:
            result["crash"] = Crash(message=printable(str(bug)), traceback=printable(bug.traceback))
        return self._asked, result

    def as_hung(self, bug: AuthorError) -> tuple[ToolCall, ToolResult]:
        # Not in the world's own shape of error: the watchdog's thread must run none of the world's code.
        said = Outcome({"code": "internal_error", "message": _HUNG}, True, code="internal_error", crash=bug)
        asked, result = self.events(said, said)
        result["crash"]["hung"] = True
        return asked, result

    def on_slow(self, waited: float, place: AuthorError) -> None:
        if folder := self._run.folder:
            mark_slow_call(folder, waited, *self.as_hung(place))


def _end_as_hung(run: "Run", bug: AuthorError, asked: ToolCall, result: ToolResult) -> Outcome:
    """The run cannot go on: the tool may still be at work in its world, and a retry would hang again."""
    try:
        run._append(asked, result)
        run.calls += 1
    except OSError:
        run._fault_of_ours["broken"] = f"{asked['tool']} hung. {bug}"
    run.end("tool_hung")
    return Outcome(result["output"], True, code=result["code"], crash=bug)
