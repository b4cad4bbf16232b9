"""What an agent prints. It goes to a bounded file outside the run's folder, so that no kill can leave a key in a run,
and is moved into the run, redacted, at the end.
"""

import io
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path

from silo_mcp.agents.background import watching
from silo_mcp.controller.logs import send_prints
from silo_mcp.redaction import redact
from silo_mcp.runs.folder import AGENT_LOG

LONGEST_LOG = 4 << 20
_LONGEST_GAP = 100
_GAP = re.compile(r"\n… ([\d,]+) bytes left out …\n".encode())
_current = ContextVar[Path | None]("log", default=None)
_trimming = threading.Lock()


def scratch_for(folder: Path) -> Path:
    """A private folder that lasts as long as the run's agent. Whoever closes the run removes it, even after a kill."""
    return Path(tempfile.gettempdir()) / f"silo-{folder.name}"


def raw_log(folder: Path) -> Path:
    return scratch_for(folder) / AGENT_LOG


def open_log(path: Path) -> io.FileIO:
    if sys.platform == "win32":
        from silo_mcp.controller.windows import open_to_append

        return io.FileIO(open_to_append(path), "w")
    return io.FileIO(os.open(path, os.O_WRONLY | os.O_APPEND), "w")


@contextmanager
def logging_for(folder: Path, *, alone: bool) -> Iterator[None]:
    """A run that is `alone` in its process is logged by descriptor, which catches native code and children too."""
    path = raw_log(folder)
    path.parent.mkdir(0o700)
    path.touch()
    try:
        with watching(partial(_trim, path, 2 * LONGEST_LOG)), (_by_descriptor if alone else _by_context)(path):
            yield
    finally:
        keep_log(folder)


def route_prints(*, alone: bool) -> None:
    """Send each `print` to the log of the run that made it. Call it before any code can keep hold of `sys.stderr`."""
    send_prints(_to_current_log, by_line=False)
    if alone:  # Windows' own stream for a console fails once its descriptor is a file's
        vars(sys)["__stderr__"] = sys.stderr


def keep_log(folder: Path) -> None:
    """Move an agent's log into its run. An empty one is dropped."""
    path = raw_log(folder)
    with suppress(OSError):  # a verdict matters more than a log
        _trim(path, LONGEST_LOG + _LONGEST_GAP)
        if data := path.read_bytes():
            (folder / AGENT_LOG).write_bytes(redact(printed_text(data)).encode())
    shutil.rmtree(path.parent, ignore_errors=True)


def printed_text(data: bytes) -> str:
    """Agents print UTF-8, as they are given it."""
    return data.decode("utf-8", "replace").replace(os.linesep, "\n")


def _trim(path: Path, limit: int) -> None:
    """Cut out the middle, in place, as the agent has the file open."""
    if path.stat().st_size <= limit:
        return
    half = LONGEST_LOG // 2
    with _trimming, path.open("r+b", buffering=0) as log:
        log.seek(half)
        gap = _GAP.match(log.read(_LONGEST_GAP))
        cut_before = int(gap[1].replace(b",", b"")) - gap.end() if gap else 0
        for _ in range(3):  # again if more has been printed meanwhile, as that would be lost
            start = log.seek(-half, os.SEEK_END)
            end = log.read(half)
            log.seek(half)
            log.write(f"\n… {cut_before + start - half:,} bytes left out …\n".encode() + end)
            if path.stat().st_size <= start + half:
                break
        log.truncate()


@contextmanager
def _by_descriptor(path: Path) -> Iterator[None]:
    terminal, streams = os.dup(2), (sys.stdout, sys.stderr)
    with open_log(path) as log:
        for descriptor in (1, 2):
            os.dup2(log.fileno(), descriptor)
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr, *streams):
            with suppress(Exception):  # it may be any object of the agent's
                stream.flush()
        sys.stdout, sys.stderr = streams
        for descriptor in (1, 2):
            os.dup2(terminal, descriptor)
        os.close(terminal)


@contextmanager
def _by_context(path: Path) -> Iterator[None]:
    token = _current.set(path)
    try:
        yield
    finally:
        _current.reset(token)


def _to_current_log(data: bytes) -> None:
    path = _current.get()
    with suppress(OSError), open_log(path) if path else os.fdopen(2, "wb", closefd=False) as log:
        log.write(data)
