"""Grading the runs that were left open when every process behind them died."""

import random
import sys
import time
from contextlib import suppress
from pathlib import Path

from silo_mcp.errors import UsageError
from silo_mcp.runs.owners import Presence, owner_of
from silo_mcp.runs.store import unfinished
from silo_mcp.text import printable


def recover_orphans(dirs: list[Path]) -> None:
    """Call before reading runs. A run whose owner has a live process is left alone."""
    for runs_dir in dirs:
        by_owner: dict[str, list[Path]] = {}
        for folder in unfinished(runs_dir):
            by_owner.setdefault(owner_of(folder.name), []).append(folder)
        for owner, folders in by_owner.items():
            with suppress(UsageError):  # a folder that we may only read
                _adopt(runs_dir, owner, folders)


def _adopt(runs_dir: Path, owner: str, folders: list[Path]) -> None:
    while True:
        # Joining the owner first means that two readers never both find it dead.
        presence = Presence(runs_dir, owner, adopter=True)
        try:
            held, contested = presence.owners(), presence.adopters()
            if not held and not contested:
                return _grade(folders)
            # A lock that another reader held was a dead process's, and is gone by the time that reader is.
            if not contested and any(lock.exists() for lock in held):
                return None
        finally:
            presence.release()
        # Another reader is grading these runs, or has stepped back as we have.
        time.sleep(random.uniform(0.01, 0.1))


def _grade(folders: list[Path]) -> None:
    from silo_mcp.controller.grader import Grader
    from silo_mcp.runs.closing import discard_if_unopened
    from silo_mcp.runs.events import ended
    from silo_mcp.runs.folder import RESULT

    with Grader() as grader:
        for folder in folders:
            try:
                if not (folder / RESULT).exists() and not discard_if_unopened(folder):
                    grader.grade(folder, ended("interrupted"))
            except Exception as error:  # whatever its trace holds, one run must not stop every command
                print(printable(f"{folder.name} was left open and cannot be graded: {error}"), file=sys.stderr)
