"""What a full disk kept out of a trace.

An empty file needs no room, and it outlives the process. Without one, a run whose calls were refused would be the
agent's failure, and a run whose early end was lost could pass.
"""

from contextlib import suppress
from pathlib import Path

from silo_mcp.runs.trace import Event, Trace

_MARK, _CALL = ".unwritten", "call"


def mark_unwritten(trace: Trace, reason: str | None = None) -> None:
    """Note that a call could not be written or, with its `reason`, the run's end."""
    if trace.path:
        with suppress(OSError):
            trace.path.with_name(f"{_MARK}.{reason or _CALL}").touch()


def with_unwritten(folder: Path, ending: list[Event]) -> list[Event]:
    """`ending`, corrected by what was noted."""
    noted = [path.suffix[1:] for path in folder.glob(f"{_MARK}.*")]
    if not noted:
        return ending
    reason = next((name for name in noted if name != _CALL), ending[-1]["reason"])
    return [*ending[:-1], {"broken": "The trace could not be written.", **ending[-1], "reason": reason}]
