"""`trace.jsonl`: the record from which everything else about a run is derived."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import cast

from pydantic_core import from_json, to_json

from silo_mcp.errors import UsageError
from silo_mcp.runs import clock
from silo_mcp.runs.events import Event, start_of
from silo_mcp.world.diff import Change

WRITING = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
# macOS allows 256 open files, and a server may hold 10,000 runs.
_MOST_OPEN_FILES = 32
_open_files: dict["Trace", int] = {}
_open_files_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    # A child forked while another thread held the lock would wait for it for ever.
    os.register_at_fork(
        before=_open_files_lock.acquire,
        after_in_parent=_open_files_lock.release,
        after_in_child=_open_files_lock.release,
    )


def timestamp() -> str:
    return _to_the_millisecond(clock.epoch_nanoseconds() // 1_000_000)


@lru_cache(maxsize=1)
def _to_the_millisecond(milliseconds: int) -> str:
    return f"{_to_the_second(milliseconds // 1000)}.{milliseconds % 1000:03}Z"


@lru_cache(maxsize=1)
def _to_the_second(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))


def write_whole(descriptor: int, data: bytes) -> None:
    """Add all of `data` to a file, or raise and add none."""
    written = 0
    try:
        while written < len(data):
            written += os.write(descriptor, data[written:])
    except OSError:
        with suppress(OSError):
            os.ftruncate(descriptor, os.fstat(descriptor).st_size - written)
        raise


class Trace:
    """Appends events to a file or, with no path, keeps them in memory. One process at a time may write to it."""

    __slots__ = ("_chunks", "late_changes", "path", "seq")

    def __init__(self, path: Path | None, seq: int = 0) -> None:
        self.path, self.seq = path, seq
        self._chunks: list[bytes] = []
        self.late_changes: Callable[[], list[Change]] | None = None
        """For a trace in memory whose start was written without its changes, which most readers never ask for."""

    def append(self, *events: Event) -> None:
        """Write all of the events, or raise and write none."""
        at, seq = timestamp(), self.seq
        parts: list[bytes] = []
        for event in events:
            seq += 1
            parts += to_json({"seq": seq, "type": None, "at": at, **event}, inf_nan_mode="strings"), b"\n"
        self._add(b"".join(parts), seq)

    def append_lines(self, data: bytes) -> None:
        """Write lines of another trace, whose numbers must follow on."""
        self._add(data, self.seq + data.count(b"\n"))

    def _add(self, data: bytes, last_seq: int) -> None:
        if self.path is None:
            self._chunks.append(data)
        else:
            self._write(self.path, data)
        self.seq = last_seq

    def _write(self, path: Path, data: bytes) -> None:
        with _open_files_lock:
            descriptor = _open_files.get(self)
            if descriptor is None:
                if len(_open_files) >= _MOST_OPEN_FILES:
                    os.close(_open_files.pop(next(iter(_open_files))))
                descriptor = _open_files[self] = os.open(path, WRITING | os.O_APPEND, 0o666)
            write_whole(descriptor, data)

    def copy(self) -> "Trace":
        """Of a trace that has no file. What is written so far is shared."""
        twin = Trace(None, self.seq)
        twin._chunks, twin.late_changes = self._chunks.copy(), self.late_changes
        return twin

    def after_start(self) -> bytes:
        """The lines that follow the first, as they were written."""
        return (self.path.read_bytes() if self.path else b"".join(self._chunks)).partition(b"\n")[2]

    def kept(self) -> list[Event]:
        """The events of a trace that has no file."""
        events = parse_trace(b"".join(self._chunks))[0]
        if self.late_changes:
            start_of(events)["changes"] = from_json(to_json(self.late_changes()))
        return events

    def close(self) -> None:
        with _open_files_lock:
            if self in _open_files:
                os.close(_open_files.pop(self))


def parse_trace(data: bytes, source: object = "The trace") -> tuple[list[Event], int]:
    """The whole events, and how many bytes they take. A torn last line is left out, with the call that it answers."""
    lines, events = data.split(b"\n")[:-1], list[Event]()
    for number, line in enumerate(lines, 1):
        try:
            event = from_json(line, cache_strings="keys")
        except ValueError as error:
            raise UsageError(f"{source}, line {number}, is damaged: {error}") from None
        if not isinstance(event, dict) or not isinstance(event.get("type"), str):
            raise UsageError(f"{source}, line {number}, is not an event.")
        events.append(cast("Event", event))
    if events and events[-1]["type"] == "tool_call":
        del events[-1], lines[-1]
    return events, sum(map(len, lines)) + len(lines)
