"""The limits that every route shares."""

import os
import threading
from contextlib import suppress

from silo_mcp.errors import UsageError
from silo_mcp.text import one_line

MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_JSON_DEPTH = 64
MAX_DIGITS = 400
MAX_ANSWER_BYTES = 64 * 1024
MAX_OPEN_RUNS = 10_000

DEFAULT_MAX_TOOL_CALLS = 100
DEFAULT_RUN_TIMEOUT = 600.0
IDLE_TIMEOUT = 30 * 60.0
LOADING_TIMEOUT = 300.0


def verifier_timeout() -> float:
    text = os.environ.get("SILO_VERIFIER_TIMEOUT", "").strip() or "30"
    with suppress(ValueError):
        if 0 < (seconds := float(text.removesuffix("s"))) <= threading.TIMEOUT_MAX:
            return seconds
    raise UsageError(
        f"SILO_VERIFIER_TIMEOUT must be a number of seconds above zero, such as 30, not '{one_line(text)}'."
    )
