"""Logging to stderr through structlog. Many clients never read that pipe, so writing to it must not block."""

import atexit
import io
import logging
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from silo_mcp.controller.pipes import Outbox
from silo_mcp.text import printable, shorten

_MOST_UNREAD = 10_000


@cache
def _stderr() -> Outbox:
    return Outbox(os.fdopen(os.dup(2), "wb"))


def tell(text: str) -> None:
    """Print for a person."""
    _put(printable(text).encode() + b"\n")


def _put(data: bytes) -> None:
    if _stderr().backlog() < _MOST_UNREAD:
        _stderr().put(data)


class _Prints(io.RawIOBase):
    name = "<stderr>"

    def __init__(self, put: Callable[[bytes], object]) -> None:
        self._put = put

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        self._put(bytes(data))
        return len(data)

    def close(self) -> None:
        """It stays open: a wrapper that an agent puts round it closes it when dropped, and later runs must print."""


class _Text(io.TextIOWrapper):
    def detach(self) -> Any:
        """It stays usable too, as it is both `sys.stdout` and `sys.stderr`."""
        return self.buffer


def send_prints(put: Callable[[bytes], object], *, by_line: bool) -> None:
    """Hand all that is printed to `put`."""
    options = {"line_buffering": by_line, "write_through": not by_line}
    sys.stdout = sys.stderr = _Text(_Prints(put), "utf-8", "backslashreplace", None, **options)


def capture_prints() -> None:
    """A `print` in a tool or verifier must neither wait for a reader nor fail because the reader has gone."""
    send_prints(_put, by_line=True)
    atexit.register(flush)  # or the cause of a crash would be lost with the process


def flush() -> None:
    _stderr().close(wait=1)


class _Sink:
    info = warning = error = critical = staticmethod(tell)


@cache
def log() -> Any:
    """structlog is imported on first use, which keeps it out of a server's start-up."""
    import structlog

    processors: list[Any] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="%H:%M:%S", utc=False),
        structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback),
    ]
    return structlog.wrap_logger(_Sink(), processors, structlog.make_filtering_bound_logger(logging.INFO))


class _ToStructlog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        cause = {"cause": shorten(repr(record.exc_info[1]), 300)} if record.exc_info else {}
        report = log().error if record.levelno >= logging.ERROR else log().warning
        report(shorten(record.getMessage(), 300), source=record.name, **cause)


def capture_library_logs() -> None:
    logging.basicConfig(level=logging.WARNING, handlers=[_ToStructlog()], force=True)
