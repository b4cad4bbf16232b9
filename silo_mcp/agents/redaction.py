"""Keeping keys and tokens out of stored runs, whatever an agent prints or raises."""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from silo_mcp.runs.folder import AGENT_LOG

REDACTED = "[redacted]"

_SECRET_NAME = re.compile(r"(key|token|secret|password|passwd|credentials?|authorization)$", re.IGNORECASE)
_SECRET_SHAPES = re.compile(
    r"(?<=/)[0-9a-f]{32}(?=/mcp)"  # the signature in a pinned URL
    r"|(?<=Bearer )[\w.~+/=-]{16,}"
    r"|\bsk-[\w-]{16,}"
    r"|(?<=://)[^/\s:@]{1,100}:[^/\s@]{1,200}(?=@)"
)
# Anything shorter is more likely a setting than a secret, and would blot out ordinary text.
_SHORTEST_SECRET = 8
_LONGEST_LOG = 4 << 20


def redact(text: str) -> str:
    for name in os.environ:
        if _SECRET_NAME.search(name) and len(value := os.environ[name]) >= _SHORTEST_SECRET:
            text = text.replace(value, REDACTED)
    return _SECRET_SHAPES.sub(REDACTED, text)


def redact_command(command: list[str]) -> list[str]:
    """Also hides the value of `--api-key VALUE`, `--token=VALUE` and `NAME_KEY=VALUE`."""
    safe = []
    for earlier, argument in zip(["", *command], command, strict=False):
        name, equals, _ = argument.partition("=")
        if earlier.startswith("-") and "=" not in earlier and _SECRET_NAME.search(earlier):
            safe.append(REDACTED)
        else:
            safe.append(f"{name}={REDACTED}" if equals and _SECRET_NAME.search(name) else redact(argument))
    return safe


def raw_log(folder: Path) -> Path:
    """Where an agent prints. It is outside the run's folder, so that no kill can leave a key in a run."""
    return Path(tempfile.gettempdir()) / f"silo-{folder.name}.log"


def keep_log(folder: Path) -> None:
    """Move an agent's log into its run, redacted and with the middle cut out of a huge one. An empty log is dropped."""
    path = raw_log(folder)
    size = path.stat().st_size if path.exists() else 0
    if not size:
        path.unlink(missing_ok=True)
        return
    with path.open("rb") as log:
        data = log.read(_LONGEST_LOG)
        if size > _LONGEST_LOG:
            log.seek(-_LONGEST_LOG // 2, os.SEEK_END)
            data = data[: _LONGEST_LOG // 2] + f"\n… {size - _LONGEST_LOG:,} bytes left out …\n".encode() + log.read()
    with suppress(OSError):  # a verdict matters more than a log
        (folder / AGENT_LOG).write_bytes(redact(data.decode("utf-8", "replace")).encode())
    with suppress(OSError):
        path.unlink()
