"""Killing and starving the processes that a test has started."""

import os
import signal
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.serving import FAULTY, trace_of, verdict
from tests.support import eventually

WORLD = ("--env", "faulty", "--project", FAULTY)
SOUND = (*WORLD, "--task", "SOUND")
posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="sets the resource limits of another process")


def family(process):
    """A server's controller, and then that one's verifier processes."""
    return psutil.Process(process.pid).children(recursive=True)


def await_exit(processes):
    def alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    eventually(lambda: not any(map(alive, processes)))


def kill_group(process):
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def kill_both(process):
    """The server is frozen first, so that it cannot replace its controller."""
    process.send_signal(signal.SIGSTOP)
    rest = family(process)
    rest[0].kill()
    await_exit(rest)
    kill_group(process)


@contextmanager
def disk_full(*pids, at):
    """No file of these processes can grow past `at` bytes. Unlike permissions, this binds root too."""
    processes = [psutil.Process(pid) for pid in pids]
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (at, psutil.RLIM_INFINITY))
    try:
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))


def graded_once(runs_dir, run_id):
    """The run's status and why it ended, once its trace is seen to be whole."""
    result, events = verdict(runs_dir, run_id), trace_of(runs_dir / run_id)
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    closing = [event for event in events if event["type"] in ("run_end", "verifier_result")]
    assert closing == events[-2:] and closing[1]["status"] == result["status"]
    return result["status"], result["terminationReason"]
