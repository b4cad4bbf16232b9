"""A run's trace and verdict, arranged for those who explain it. Reading one needs no world."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from silo_mcp.caching import cached_property
from silo_mcp.grading.results import CheckResult
from silo_mcp.runs.events import (
    AgentOutput,
    E,
    Event,
    Json,
    RunEnd,
    ToolCall,
    ToolResult,
    changes_in,
    every,
    first,
    size_in,
    start_of,
)
from silo_mcp.runs.folder import AGENT_LOG, RunHeader, read_events, read_outline, reading, run_header
from silo_mcp.runs.result import Result
from silo_mcp.text import one_line
from silo_mcp.world.diff import Change, RowChange


@dataclass(frozen=True, slots=True)
class StoredCall:
    id: int
    tool: str
    input: Json
    output: Json
    is_error: bool
    changes: list[Change]
    event: ToolResult
    server: str | None = None

    @property
    def label(self) -> str:
        """The tool, after its server if that has a name."""
        return f"{self.server}: {self.tool.removeprefix(f'{self.server}__')}" if self.server else self.tool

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
        self.start, self.header = start_of(events), run_header(events)
        self.id, self.environment, self.task_id = self.start["runId"], self.start["environment"], self.start["taskId"]
        self.seed, self.task, self.config = self.start["seed"], self.start["task"], self.start["config"]
        self.size = size_in(self.config)
        self.title = f"{self.task_id} - {self.task['title']}"
        asked = {event["callId"]: event for event in self.every(ToolCall)}
        self.calls = [
            StoredCall(
                one["callId"],
                one["tool"],
                asked[one["callId"]]["input"],
                one["output"],
                one["isError"],
                one["changes"],
                one,
                asked[one["callId"]].get("server"),
            )
            for one in self.every(ToolResult)
        ]

    @classmethod
    def open(cls, folder: Path) -> "StoredRun":
        """Raises `UsageError` if the folder is missing, damaged or of a newer format."""
        result = read_outline(folder)[1]
        with reading(folder):
            return cls(read_events(folder), result, folder)

    def every(self, kind: type[E]) -> list[E]:
        return every(self.events, kind)

    @property
    def status(self) -> str:
        return self.result.status if self.result else "open"

    @cached_property
    def end(self) -> RunEnd:
        """An open run is as good as interrupted."""
        return first(self.events, RunEnd) or {"type": "run_end", "reason": "interrupted"}

    @cached_property
    def answer(self) -> str:
        said = first(self.events, AgentOutput)
        return str(said["output"] or "") if said else ""

    @cached_property
    def changes(self) -> list[RowChange]:
        return changes_in(self.events)

    @property
    def checks(self) -> list[CheckResult]:
        return self.result.checks if self.result else []

    def failed(self, kind: str) -> list[CheckResult]:
        """The required goals, or the guards, that did not pass."""
        return [check for check in self.checks if check["kind"] == kind and check["required"] and not check["passed"]]

    def log_tail(self, size: int = 4000) -> str:
        """The end of what the agent printed."""
        if not (self.folder and (self.folder / AGENT_LOG).is_file()):
            return ""
        with (self.folder / AGENT_LOG).open("rb") as log:
            log.seek(max(log.seek(0, 2) - size, 0))
            return log.read().decode("utf-8", errors="replace").replace("\r\n", "\n").strip()


def driver(header: RunHeader) -> str:
    """Who made the calls: the agent that `run` was given, or the MCP client."""
    config, client = header["config"], header["client"]
    name = shlex.join(config.get("command", ())) or config.get("agent") or (client and client["name"])
    return one_line(str(name or config.get("via") or ""), 200)
