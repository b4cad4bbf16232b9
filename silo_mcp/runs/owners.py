"""Run ids, and whether the processes behind a run are still alive.

An id names its owner: a server and its controller, or a batch and its workers. Each of those processes holds one
lock file, which the operating system releases when it dies. A run is an orphan only when none of them is held.
"""

import atexit
import itertools
import os
import re
import secrets
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from silo_mcp.errors import UsageError
from silo_mcp.runs import clock

_LOCKS, _ADOPTER = ".owners", "adopter"


def new_owner() -> str:
    return secrets.token_hex(4)


is_run_id = re.compile(r"[0-9]{8}-[0-9]{9}-[0-9a-f]{8}-[0-9]{3,12}").fullmatch


def owner_of(run_id: str) -> str:
    return run_id.split("-")[2]


class RunIds:
    """Ids that sort by time and cannot collide: `20270102-094501123-<owner>-<count>`."""

    def __init__(self, owner: str) -> None:
        self._owner, self._count = owner, itertools.count(1)

    def new(self) -> str:
        seconds, milliseconds = divmod(clock.epoch_nanoseconds() // 1_000_000, 1000)
        stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime(seconds))
        return f"{stamp}{milliseconds:03}-{self._owner}-{next(self._count):03}"


class Presence:
    """This process's lock for an owner. Take it before touching any of the owner's runs.

    An `adopter` is no process of the owner's, but a reader that means to grade its orphans.
    """

    def __init__(self, runs_dir: Path, owner: str, *, adopter: bool = False) -> None:
        from filelock import FileLock

        role = _ADOPTER if adopter else "owner"
        self._owner, self._path = owner, runs_dir / _LOCKS / f"{owner}.{os.getpid()}.{secrets.token_hex(2)}.{role}.lock"
        self._lock, self._process = FileLock(self._path, thread_local=False), os.getpid()
        self.renew()

    def renew(self) -> None:
        """Call before opening a run. A lock whose file is gone, as when old runs are cleared out, shows nothing."""
        try:
            while not self._path.exists():
                self._lock.release()
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._lock.acquire()
        except OSError as error:
            where = self._path.parent.parent
            raise UsageError(f"Runs cannot be stored in {where}: {error.strerror}. Use --runs-dir.") from None

    def release(self) -> None:
        if os.getpid() != self._process:  # a forked child, as it exits, must not make its parent look dead
            return
        self._lock.release()
        with suppress(OSError):
            self._path.unlink()

    def alone(self) -> bool:
        """Whether every other process of this owner is dead, and nobody is adopting its runs."""
        return not self._others("*")

    def owners(self) -> list[Path]:
        """The locks of the owner's own processes that are held. An adopter holds a dead one's while it removes it."""
        return self._others("owner")

    def adopters(self) -> bool:
        """Whether a reader may be grading this owner's runs."""
        return bool(self._others(_ADOPTER))

    def _others(self, role: str) -> list[Path]:
        locks = self._path.parent.glob(f"{self._owner}.*.{role}.lock")
        return [path for path in locks if path != self._path and _held(path)]


def is_alive(runs_dir: Path, owner: str) -> bool:
    """Whether any process of the owner's is running. For display: only `Presence` makes it safe to act on that."""
    return any(map(_held, (runs_dir / _LOCKS).glob(f"{owner}.*.owner.lock")))


def _held(path: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        # Removed while locked, so that a process that was about to lock it finds it gone and makes another.
        with FileLock(path, blocking=False), suppress(OSError):
            path.unlink()
    except (Timeout, OSError):
        return True
    return False


def new_run_id(runs_dir: Path) -> str:
    """For a run that this process alone executes and grades."""
    ids, presence = _own(runs_dir, os.getpid())
    presence.renew()
    return ids.new()


@cache
def _own(runs_dir: Path, process: int) -> tuple[RunIds, Presence]:
    """Keyed by process too, so that the children of a forking trainer never share ids."""
    presence = Presence(runs_dir, owner := new_owner())
    atexit.register(presence.release)
    return RunIds(owner), presence
