"""Grading the runs that were left open when every process behind them died. Each is graded when it is looked at."""

import random
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from silo_mcp.errors import UsageError
from silo_mcp.runs.events import ended
from silo_mcp.runs.folder import RESULT
from silo_mcp.runs.owners import Presence, is_run_id, owner_of
from silo_mcp.runs.store import unfinished
from silo_mcp.text import printable

if TYPE_CHECKING:
    from silo_mcp.controller.grader import Grader

_PROGRESS_EVERY = 200


class Recovery:
    """One reader's way through many runs. It starts at most one verifier process at a time, and only if it must."""

    def __init__(self) -> None:
        self._grader: Grader | None = None
        self._left_alone = set[tuple[Path, str]]()
        self._count = 0

    def recover(self, folder: Path) -> bool:
        """Grade the run if it is an orphan, and say whether it was one. One that never opened is removed."""
        if not is_run_id(folder.name) or (folder / RESULT).exists():
            return False
        owner = folder.parent, owner_of(folder.name)
        if owner not in self._left_alone:
            with suppress(UsageError):  # a folder that we may only read
                if self._adopt(folder):
                    return True
            self._left_alone.add(owner)
        return False

    def _adopt(self, folder: Path) -> bool:
        while True:
            # Joining the owner first means that two readers never both find it dead.
            presence = Presence(folder.parent, owner_of(folder.name), adopter=True)
            try:
                held, contested = presence.owners(), presence.adopters()
                if not held and not contested:
                    self._grade(folder)
                    return True
                # A lock that another reader held was a dead process's, and is gone by the time that reader is.
                if not contested and any(lock.exists() for lock in held):
                    return False
            finally:
                presence.release()
            if (folder / RESULT).exists():
                return True
            # Another reader is grading this owner's runs, or has stepped back as we have.
            time.sleep(random.uniform(0.01, 0.1))

    def _grade(self, folder: Path) -> None:
        from silo_mcp.controller.grader import Grader
        from silo_mcp.runs.closing import discard_if_unopened

        try:
            if not folder.exists() or (folder / RESULT).exists() or discard_if_unopened(folder):
                return
            if self._count % _PROGRESS_EVERY == 0:
                so_far = f" ({self._count:,} so far)" if self._count else ""
                print(f"Grading runs that were left open when their processes died{so_far}.", file=sys.stderr)
            self._count += 1
            self._grader = self._grader or Grader()
            self._grader.grade(folder, ended("interrupted"), may_judge=False)
        except Exception as error:  # whatever its trace holds, one run must not stop every command
            print(printable(f"{folder.name} was left open and cannot be graded: {error}"), file=sys.stderr)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._grader:
            self._grader.close()


def recover(folder: Path) -> bool:
    """Call before reading one run. A run whose owner has a live process is left alone."""
    with Recovery() as recovery:
        return recovery.recover(folder)


def recover_orphans(dirs: list[Path], owner: str | None = None) -> None:
    """Likewise for all of the runs in these folders, or for those of one `owner`, such as a batch."""
    with Recovery() as recovery:
        for runs_dir in dirs:
            for folder in unfinished(runs_dir, owner):
                recovery.recover(folder)
