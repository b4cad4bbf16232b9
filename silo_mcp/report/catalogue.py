"""Listing stored runs, and finding the run or batch that a user names."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from silo_mcp.batch.batch_folder import find_batch, read_plan, read_summary
from silo_mcp.batch.summary import Summary
from silo_mcp.controller.recovery import Recovery, recover, recover_orphans
from silo_mcp.errors import UsageError
from silo_mcp.runs.events import size_in
from silo_mcp.runs.folder import TRACE, read_outline, reading
from silo_mcp.runs.store import find_run, run_index
from silo_mcp.runs.stored_run import driver
from silo_mcp.text import one_line

STATUSES = ("pass", "fail", "error", "open", "unreadable")
Entry = dict[str, Any]

_FROM_HEADER = ("environment", "taskId", "seed", "startedAt", "durationMs", "terminationReason")
_UNKNOWN = dict.fromkeys((*_FROM_HEADER, "size", "title", "agent", "batchId", "reward", "toolCalls"))


@dataclass(frozen=True)
class Filter:
    status: str | None = None
    environment: str | None = None
    task: str | None = None
    agent: str | None = None
    batch: str | None = None

    def __post_init__(self) -> None:
        if self.status and self.status.lower() not in STATUSES:
            raise UsageError(f"A status is one of {', '.join(STATUSES)}, not '{one_line(self.status)}'.")

    def admits(self, entry: Entry) -> bool:
        exact = {"status": self.status, "environment": self.environment, "taskId": self.task}
        return (
            all(str(entry[name]).casefold() == wanted.strip().casefold() for name, wanted in exact.items() if wanted)
            and (self.agent or "").casefold() in str(entry["agent"] or "").casefold()
            and str(entry["batchId"] or "").startswith(self.batch or "")
        )


def read_entry(folder: Path) -> Entry:
    """One line of a listing, from the two small files. A folder that cannot be read gives its `problem`."""
    entry: Entry = {"runId": folder.name, "status": "open", "passed": False, **_UNKNOWN, "dir": str(folder)}
    try:
        with reading(folder):
            header, result = read_outline(folder)
            known = {name: value for name, value in header.items() if name in _FROM_HEADER}
            known |= {
                "size": size_in(header["config"]),
                "title": header["task"]["title"],
                "agent": driver(header),
                "batchId": header["config"].get("batchId"),
            }
    except UsageError as error:
        return entry | {"status": "unreadable", "problem": str(error)}
    if result:
        known |= {
            "status": result.status,
            "passed": result.passed,
            "toolCalls": result.tool_calls,
            "reward": result.reward,
        }
    return entry | known


def entries(dirs: list[Path], wanted: Filter, read: Callable[[Path], Entry] = read_entry) -> Iterator[Entry]:
    """Newest first. A run is opened, and graded if it was left open, only when the caller asks for the next one."""
    whatever_its_status = replace(wanted, status=None)
    with Recovery() as recovery:
        for name, base in run_index(dirs):
            entry, folder = read(base / name), base / name
            if entry["reward"] is None and whatever_its_status.admits(entry) and recovery.recover(folder):
                if not folder.exists():
                    continue
                entry = read(folder)
            if wanted.admits(entry):
                yield entry


def batch_summary(folder: Path) -> Summary:
    """Its summary, once any runs that it left open have been graded."""
    recover_orphans([folder.parent.parent], read_plan(folder).owner)
    return read_summary(folder)


def find_target(reference: str | None, dirs: list[Path]) -> tuple[Path, Summary | None]:
    """The folder of a run or a batch and, for a batch, its summary. What was left open there is graded first."""
    if reference and not _names_a_run(reference) and (folder := find_batch(reference, dirs)):
        return folder, batch_summary(folder)
    while recover(run := find_run(reference, dirs)) and not run.exists():
        pass  # it had never been opened, and is gone now
    return run, None


def _names_a_run(reference: str) -> bool:
    if os.path.isdir(reference):  # noqa: PTH112 - never raises on a bad name
        return (Path(reference) / TRACE).exists()
    return reference[0].isdigit()


def find_only_run(reference: str | None, dirs: list[Path]) -> Path:
    folder, summary = find_target(reference, dirs)
    if summary:
        name = summary["batchId"]
        raise UsageError(
            f"{name} is a batch, and this command takes one run. `silo-mcp runs --batch {name}` lists them."
        )
    return folder
