"""The files of one run's folder."""

import json
import os
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from silo_mcp.errors import UsageError
from silo_mcp.runs.trace import Event, first

FORMAT_VERSION = 1
RUN, TRACE, DIFF, RESULT, AGENT_LOG = "run.json", "trace.jsonl", "state-diff.json", "result.json", "agent.log"


def write_json(path: Path | str, value: Any) -> None:
    """Atomically: a reader sees the old file or the whole new one."""
    # Every run writes four of these, and making a Path costs more than the write.
    folder, name = os.path.split(path)
    draft = f"{folder or '.'}/.{name}.{os.getpid()}"
    try:
        with open(draft, "wb") as file:  # noqa: PTH123
            file.write(to_json(value, indent=2, inf_nan_mode="null") + b"\n")
        os.replace(draft, path)  # noqa: PTH105
    except OSError:
        Path(draft).unlink(missing_ok=True)
        raise


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise UsageError(f"{path} is damaged: {error}") from None


def run_header(events: list[Event]) -> dict[str, Any]:
    """The content of `run.json`, as far as the trace goes."""
    start, end = events[0], first(events, "run_end")
    header = {name: value for name, value in start.items() if name not in ("seq", "type", "at", "facts", "changes")}
    duration = datetime.fromisoformat(end["at"]) - datetime.fromisoformat(start["at"]) if end else None
    return header | {
        "client": start["client"] or (first(events, "client") or {}).get("client"),
        "startedAt": start["at"],
        "finishedAt": end and end["at"],
        "durationMs": round(duration.total_seconds() * 1000) if duration is not None else None,
        "terminationReason": end and end["reason"],
        "toolCallCount": sum(event["type"] == "tool_call" for event in events),
    }
