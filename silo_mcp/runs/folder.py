"""The files of one run's folder, and the one reader that opens them."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic_core import to_json

from silo_mcp.errors import UsageError
from silo_mcp.runs.events import ClientMet, Event, Reason, RunEnd, RunIdentity, first, start_of
from silo_mcp.runs.migrations import migrate_result
from silo_mcp.runs.result import Result
from silo_mcp.runs.trace import WRITING, parse_trace, write_whole

T = TypeVar("T")

FORMAT_VERSION = 2
RULINGS = "rulings.jsonl"
RUN, TRACE, DIFF, RESULT, AGENT_LOG = "run.json", "trace.jsonl", "state-diff.json", "result.json", "agent.log"


def patiently(action: Callable[[], T]) -> T:
    """Windows replaces no file that is open, and opens none that is being replaced. That is mostly over at once."""
    if sys.platform == "win32":
        for pause in (0.002, 0.01, 0.04, 0.15):
            with suppress(PermissionError):
                return action()
            time.sleep(pause)
    return action()


def write_json(path: Path | str, value: Any) -> None:
    """Atomically: a reader sees the old file or the whole new one, unless on Windows it keeps the file open."""
    # Every run writes four of these, and a Path or a file object costs more than the write.
    folder, name = os.path.split(path)
    draft = f"{folder or '.'}/.{name}.{os.getpid()}"
    data = to_json(value, indent=2, inf_nan_mode="null") + b"\n"
    try:
        descriptor = os.open(draft, WRITING | os.O_TRUNC, 0o666)
        try:
            write_whole(descriptor, data)
        finally:
            os.close(descriptor)
        patiently(lambda: os.replace(draft, path))  # noqa: PTH105
    except OSError as error:
        Path(draft).unlink(missing_ok=True)
        if not (sys.platform == "win32" and isinstance(error, PermissionError)):
            raise
        Path(path).write_bytes(data)


def read_json(path: Path) -> Any:
    try:
        return json.loads(patiently(path.read_bytes))
    except ValueError as error:
        raise UsageError(f"{path} is damaged: {error}") from None


class RunHeader(RunIdentity):
    """The content of `run.json`. What is about the end is None while the run is open."""

    startedAt: str
    finishedAt: str | None
    durationMs: int | None
    terminationReason: Reason | None
    toolCallCount: int


def run_header(events: list[Event]) -> RunHeader:
    """The header as far as the trace goes."""
    start, end, met = start_of(events), first(events, RunEnd), first(events, ClientMet)
    identity = {name: value for name, value in start.items() if name not in ("seq", "type", "at", "facts", "changes")}
    duration = datetime.fromisoformat(end["at"]) - datetime.fromisoformat(start["at"]) if end else None
    return {
        **cast("RunIdentity", identity),
        "client": start["client"] or (met["client"] if met else None),
        "startedAt": start["at"],
        "finishedAt": end["at"] if end else None,
        "durationMs": round(duration.total_seconds() * 1000) if duration is not None else None,
        "terminationReason": end["reason"] if end else None,
        "toolCallCount": sum(event["type"] == "tool_call" for event in events),
    }


@contextmanager
def reading(folder: Path, what: str = "run") -> Iterator[None]:
    """Turns whatever a missing or misshapen file raises into an error that names the run, or the batch."""
    try:
        yield
    except OSError as error:
        if not folder.exists():
            raise UsageError(f"The {what}'s folder, {folder}, has been deleted or moved.") from None
        raise UsageError(f"The {what} in {folder} cannot be read: {error.strerror}: {error.filename}") from None
    except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
        raise UsageError(f"The {what} in {folder} is damaged ({type(error).__name__}: {error}).") from None


def read_outline(folder: Path) -> tuple[RunHeader, Result | None]:
    """The header and, unless the run is open, the verdict. Of a graded run only the two small files are read."""
    with reading(folder):
        # The verdict is written last, so whatever is read after seeing it is final.
        graded = (folder / RESULT).exists()
        header: RunHeader = read_json(folder / RUN) if (folder / RUN).exists() else run_header(read_events(folder))
        require_readable(version := header["formatVersion"], f"The run in {folder}")
        if graded and not header["terminationReason"]:  # another program had locked it when the run was closed
            header = run_header(read_events(folder))
        return header, Result.from_json(migrate_result(read_json(folder / RESULT), version)) if graded else None


def read_events(folder: Path, *, mend: bool = False) -> list[Event]:
    """The whole events of the trace. With `mend`, a torn last line is also cut from the file."""
    path = f"{folder}/{TRACE}"
    with reading(folder):
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            data = file.read()
        events, whole = parse_trace(data, path)
        if not events or events[0]["type"] != "run_start":
            raise UsageError(f"{path} does not begin with run_start.")
        require_readable(events[0]["formatVersion"], f"The run in {folder}")
    if mend and whole < len(data):
        os.truncate(path, whole)
    return events


def require_readable(version: int, what: str) -> None:
    if version > FORMAT_VERSION:
        raise UsageError(
            f"{what} has format version {version}, and this silo-mcp reads up to {FORMAT_VERSION}. "
            "Upgrade silo-mcp to read it."
        )
