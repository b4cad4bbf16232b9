"""A run as its folder holds it. Reading one needs no world."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from silo_mcp.errors import UsageError
from silo_mcp.runs.closing import changes_in
from silo_mcp.runs.folder import AGENT_LOG, FORMAT_VERSION, RESULT, RUN, TRACE, read_json, run_header
from silo_mcp.runs.result import Result
from silo_mcp.runs.trace import Event, first, read_trace
from silo_mcp.text import one_line
from silo_mcp.world.diff import RowChange

_START_FIELDS = ("runId", "environment", "taskId", "seed", "task", "config")
MISSHAPEN = (KeyError, IndexError, TypeError, AttributeError, ValueError)
"""What reading valid JSON of the wrong shape raises."""


@dataclass(frozen=True, slots=True)
class StoredCall:
    id: int
    tool: str
    input: Any
    output: Any
    is_error: bool
    changes: list[dict[str, Any]]
    event: Event
    """The `tool_result`, which may also hold `code`, `fault` and `crash`."""

    @property
    def message(self) -> str:
        """What a refusal said, whatever shape its world gives errors."""
        said = self.output.get("message") if isinstance(self.output, dict) else None
        return str(said or self.output)


class StoredRun:
    def __init__(self, events: list[Event], result: Result | None, folder: Path | None = None) -> None:
        self.events, self.folder = events, folder
        self.result = result
        """None while the run is open."""
        self.header = run_header(events)
        self.id, self.environment, self.task_id, self.seed, self.task, self.config = (
            self.header[name] for name in _START_FIELDS
        )
        self.title = f"{self.task_id} - {self.task['title']}"
        inputs = {event["callId"]: event["input"] for event in self.of_type("tool_call")}
        self.calls = [
            StoredCall(
                one["callId"], one["tool"], inputs[one["callId"]], one["output"], one["isError"], one["changes"], one
            )
            for one in self.of_type("tool_result")
        ]

    @classmethod
    def open(cls, folder: Path) -> "StoredRun":
        try:
            if (folder / RUN).exists():
                refuse_newer(read_json(folder / RUN), folder)
            # The verdict is written last, so a trace that is read after it is whole.
            result = Result.from_json(read_json(folder / RESULT)) if (folder / RESULT).exists() else None
            events = read_trace(folder / TRACE)
            refuse_newer(events[0], folder)
            return cls(events, result, folder)
        except OSError as error:
            raise UsageError(f"The run in {folder} cannot be read: {error.strerror}: {error.filename}") from None
        except MISSHAPEN as error:
            raise UsageError(f"The run in {folder} is damaged ({type(error).__name__}: {error}).") from None

    def of_type(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["type"] == kind]

    @property
    def status(self) -> str:
        return self.result.status if self.result else "open"

    @cached_property
    def end(self) -> Event:
        return first(self.events, "run_end") or {}

    @cached_property
    def answer(self) -> str:
        return str((first(self.events, "agent_output") or {}).get("output") or "")

    @cached_property
    def changes(self) -> list[RowChange]:
        return changes_in(self.events)

    @property
    def checks(self) -> list[dict[str, Any]]:
        return self.result.checks if self.result else []

    def failed(self, kind: str) -> list[dict[str, Any]]:
        """The required goals, or the guards, that did not pass."""
        return [check for check in self.checks if check["kind"] == kind and check["required"] and not check["passed"]]

    def log_tail(self, size: int = 4000) -> str:
        """The end of what the agent printed."""
        if not (self.folder and (self.folder / AGENT_LOG).is_file()):
            return ""
        with (self.folder / AGENT_LOG).open("rb") as log:
            log.seek(max(log.seek(0, 2) - size, 0))
            return log.read().decode("utf-8", errors="replace").replace("\r\n", "\n").strip()


def refuse_newer(header: Mapping[str, Any], folder: Path) -> None:
    if header["formatVersion"] > FORMAT_VERSION:
        raise UsageError(
            f"The run in {folder} has format version {header['formatVersion']}, and this silo-mcp reads up to "
            f"{FORMAT_VERSION}. Upgrade silo-mcp to read it."
        )


def driver(header: Mapping[str, Any]) -> str:
    """Who made the calls: the agent that `run` was given, or the MCP client."""
    config = header["config"]
    name = (config.get("command") or [None])[0] or config.get("agent") or (header.get("client") or {}).get("name")
    return one_line(str(name or config.get("via") or ""), 200)
