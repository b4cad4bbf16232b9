"""Ending the processes that an agent started, when its run ends."""

import ctypes
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from silo_mcp.controller.pipes import kill_descendants, kill_family

if sys.platform == "win32":
    from silo_mcp.controller.windows import Job, own_job

    _jobs: set[Job] = set()

_RUN_ID = "SILO_RUN_ID"
_PR_SET_CHILD_SUBREAPER = 36
_CREATE_SUSPENDED = 4
_lock = threading.Lock()
_commands: set[int] = set()


def adopt_orphans() -> None:
    """On Linux, a process whose parent is gone becomes this one's child, so that it can still be found."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def children() -> set[psutil.Process]:
    """With the orphans, except on macOS."""
    if sys.platform == "win32":
        parents = {}
        for pid in set(own_job().pids()) - {os.getpid()}:
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                parents[process] = process.parent()
        return {process for process, parent in parents.items() if parent not in parents}
    if sys.platform == "linux":  # the usual answer, without reading the whole table of processes
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return set()
    return set(psutil.Process().children())


def end_children(spared: set[psutil.Process]) -> None:
    """For a worker in which no run is under way."""
    for child in children() - spared:
        _end(child)


def abandon_commands() -> None:
    """For a worker that is about to die. No run learns that its command has ended, so none is blamed for it."""
    _lock.acquire()
    if sys.platform == "win32":  # where their files cannot be removed while they live
        for job in _jobs:
            job.end()


@contextmanager
def started(command: list[str], run_id: str, env: dict[str, str], **streams: Any) -> Iterator[subprocess.Popen[bytes]]:
    """One run's command, among those of other runs. On leaving, it is gone with all that it started."""
    env = env | {_RUN_ID: run_id}
    if sys.platform == "win32":
        # In a console of its own, keys pressed in ours do not reach it. It must start nothing before it is in its job.
        flags = subprocess.CREATE_NO_WINDOW | _CREATE_SUSPENDED
        with _lock:
            process = subprocess.Popen(command, env=env, creationflags=flags, **streams)
            _jobs.add(job := Job(process.pid))
        try:
            psutil.Process(process.pid).resume()
            yield process
        finally:
            with _lock:
                _jobs.remove(job)
            job.end()
            process.wait()
    else:
        with _lock:
            process = subprocess.Popen(command, env=env, process_group=0, **streams)
            _commands.add(process.pid)
        try:
            yield process
        finally:
            if process.poll() is None:
                kill_family(process.pid)
                process.wait()
            else:
                with suppress(OSError):
                    os.killpg(process.pid, 9)
            _end_orphans(process.pid, run_id)


def _end_orphans(command: int, run_id: str) -> None:
    """Those that left the command's group are known by the variable that they inherited."""
    ours = children()
    with _lock:
        _commands.discard(command)
        orphans = [child for child in ours if child.pid not in _commands]
    for orphan in orphans:
        with suppress(psutil.Error):
            if orphan.status() == psutil.STATUS_ZOMBIE or orphan.environ().get(_RUN_ID) == run_id:
                _end(orphan)


def _end(child: psutil.Process) -> None:
    kill_descendants(child.pid)
    with suppress(psutil.Error):
        child.kill()
        child.wait(1)
