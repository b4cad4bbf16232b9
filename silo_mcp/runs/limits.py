"""The limits that every route shares."""

import os
import threading
from contextlib import suppress
from typing import TypeVar

from silo_mcp.errors import UsageError
from silo_mcp.text import one_line

N = TypeVar("N", int, float)

MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_JSON_DEPTH = 64
MAX_DIGITS = 400
MAX_ANSWER_BYTES = 64 * 1024
MAX_USER_MESSAGES = 50
MAX_OPEN_RUNS = 10_000

DEFAULT_MAX_TOOL_CALLS = 100
DEFAULT_RUN_TIMEOUT = 600.0
IDLE_TIMEOUT = 30 * 60.0
JUDGING_TIMEOUT = 900.0
USER_TIMEOUT = 900.0
LOADING_TIMEOUT = 300.0


def at_size(limit: N, size: int) -> N:
    """A task's limits are for size 1, and double with each step, as its work does."""
    return limit * (1 << (size - 1))


def verifier_timeout() -> float:
    return _seconds("SILO_VERIFIER_TIMEOUT", 30)


def tool_timeout() -> float:
    """A server's other sessions wait while a tool hangs, and their clients give up after a minute or less."""
    return _seconds("SILO_TOOL_TIMEOUT", 10)


def _seconds(variable: str, default: int) -> float:
    text = os.environ.get(variable, "").strip() or str(default)
    with suppress(ValueError):
        if 0 < (seconds := float(text.removesuffix("s"))) <= threading.TIMEOUT_MAX:
            return seconds
    raise UsageError(f"{variable} must be a number of seconds above zero, such as {default}, not '{one_line(text)}'.")
