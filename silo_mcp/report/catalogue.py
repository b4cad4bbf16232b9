"""Listing stored runs, and finding the run or batch that a user names."""

import heapq
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path
from typing import Any

from silo_mcp.batch.batch_folder import LATEST, PLAN, batch_folder, find_batch, read_plan, read_summary
from silo_mcp.batch.summary import Summary
from silo_mcp.controller.recovery import Recovery, recover, recover_orphans
from silo_mcp.errors import UsageError
from silo_mcp.runs.events import size_in
from silo_mcp.runs.folder import TRACE, read_outline, reading
from silo_mcp.runs.index import Index, Kind
from silo_mcp.runs.store import find_run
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
    by_parts: bool = False
    """Whether any part of a world's name, a task's id or title, or a batch's id will do."""

    def __post_init__(self) -> None:
        if self.status and self.status.lower() not in STATUSES:
            raise UsageError(f"A status is one of {', '.join(STATUSES)}, not '{one_line(self.status)}'.")

    @property
    def narrows(self) -> bool:
        return any((self.status, self.environment, self.task, self.agent, self.batch))

    def admits(self, kind: Kind) -> bool:
        status, world, task, agent, batch = (
            (text or "").strip().casefold()
            for text in (self.status, self.environment, self.task, self.agent, self.batch)
        )
        if status not in ("", kind.status) or agent not in kind.agent.casefold():
            return False
        if self.by_parts:
            named = f"{kind.task} {kind.title}".casefold()
            return world in kind.environment.casefold() and task in named and batch in kind.batch
        is_named = world in ("", kind.environment.casefold()) and task in ("", kind.task.casefold())
        return is_named and kind.batch.startswith(batch)

    def resolved(self, dirs: list[Path]) -> "Filter":
        """With the newest batch's id in place of `latest`."""
        folder = find_batch(LATEST, dirs) if self.batch == LATEST else None
        return replace(self, batch=folder.name) if folder else self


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


def entries(
    dirs: list[Path],
    wanted: Filter,
    read: Callable[[Path], Entry] = read_entry,
    *,
    past: str | None = None,
    upward: bool = False,
) -> Iterator[Entry]:
    """Newest first, or oldest first if `upward`, from just `past` a run's id.

    A run is opened, and graded if it was left open, only when the caller asks for the next one, and only if the index
    does not rule it out.
    """
    wanted = wanted.resolved(dirs)
    whatever_its_status, admits = replace(wanted, status=None), wanted.admits if wanted.narrows else None
    with ExitStack() as stack:
        recovery = stack.enter_context(Recovery())
        indexes = {base: stack.enter_context(closing(Index(base))) for base in dirs}
        streams = [zip(index.candidates(admits, past, upward), repeat(base)) for base, index in indexes.items()]
        for name, base in heapq.merge(*streams, reverse=not upward):
            folder, graded_at = base / name, indexes[base].verdict_time(name)
            entry = read(folder)
            if entry["reward"] is None:
                if whatever_its_status.admits(_kind(entry)) and recovery.recover(folder):
                    entry = read(folder)
                if not folder.exists():
                    continue
            kind = _kind(entry)
            indexes[base].learn(name, None if entry["reward"] is None else kind, graded_at)
            if wanted.admits(kind):
                yield entry


def _kind(entry: Entry) -> Kind:
    return Kind(*(str(entry[name] or "") for name in ("status", "environment", "taskId", "title", "agent", "batchId")))


def index_all(dirs: list[Path]) -> None:
    """Read every run that the index does not know yet. No run is graded for it."""
    for base in dirs:
        with closing(Index(base)) as index:
            for name in index.candidates(lambda _: False, None, upward=False):
                graded_at, entry = index.verdict_time(name), read_entry(base / name)
                index.learn(name, None if entry["reward"] is None else _kind(entry), graded_at)


def known_kinds(dirs: list[Path]) -> list[Kind]:
    """Of the graded runs that have been indexed."""
    kinds: list[Kind] = []
    for base in dirs:
        with closing(Index(base)) as index:
            kinds += index.kinds().values()
    return kinds


def batch_summary(folder: Path) -> Summary:
    """Its summary, once any runs that it left open have been graded."""
    with reading(folder, "batch"):
        recover_orphans([folder.parent.parent], read_plan(folder).owner)
        return read_summary(folder)


def find_target(reference: str | None, dirs: list[Path]) -> tuple[Path, Summary | None]:
    """The folder of a run or a batch and, for a batch, its summary. What was left open there is graded first.

    `latest` is the newest batch or, if there is none, the newest run.
    """
    if reference and not _names_a_run(reference) and (folder := find_batch(reference, dirs)):
        return folder, batch_summary(folder)
    if not reference or reference == LATEST:
        newest = next(entries(dirs, Filter()), None)
        return Path(newest["dir"]) if newest else find_run(None, dirs), None
    while recover(run := find_run(reference, dirs)) and not run.exists():
        pass  # it had never been opened, and is gone now
    return run, None


def latest_work(dirs: list[Path]) -> tuple[Path, Summary | None]:
    """The newest run or, if it is one of several in a batch, that batch."""
    run, _ = find_target(None, dirs)
    batch = batch_folder(run.parent, Path(str(read_entry(run)["batchId"])).name)
    if (batch / PLAN).exists() and (summary := batch_summary(batch))["planned"] > 1:
        return batch, summary
    return run, None


def _names_a_run(reference: str) -> bool:
    if os.path.isdir(reference):  # noqa: PTH112 - never raises on a bad name
        return (Path(reference) / TRACE).exists()
    return reference[0].isdigit()


def find_only_run(reference: str | None, dirs: list[Path]) -> Path:
    folder, summary = find_target(None if reference == LATEST else reference, dirs)
    if summary:
        name = summary["batchId"]
        raise UsageError(
            f"{name} is a batch, and this command takes one run. `silo-mcp runs --batch {name}` lists them."
        )
    return folder
