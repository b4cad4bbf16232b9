"""Killing and starving the processes that a test has started."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.serving import FAULTY, python_children, trace_of, verdict
from tests.support import APART, ROOT, WINDOWS, eventually

WORLD = ("--env", "faulty", "--project", FAULTY)
SOUND = (*WORLD, "--task", "SOUND")
SLOWNESS = 4 if WINDOWS else 1
"""Stretches a time limit that sound work must also stay within, as Wine is slow to start processes and threads."""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or fork")
windows = pytest.mark.skipif(not WINDOWS, reason="is about Windows")
linux = pytest.mark.skipif(sys.platform != "linux", reason="sets the resource limits of another process")
_CONSOLE = (sys.executable, "-P", str(ROOT / "tests" / "console.py"))


def family(process):
    """A server's controller, and then that one's verifier processes."""
    return [member for child in python_children(process) for member in (child, *child.children(recursive=True))]


def await_exit(processes):
    def alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    eventually(lambda: not any(map(alive, processes)))


def kill_group(process):
    """Windows kills no groups."""
    process.kill() if WINDOWS else os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def interrupt(process):
    """Ctrl-C in the terminal of a process that was started `APART`."""
    if WINDOWS:
        subprocess.run([*_CONSOLE, "press", str(process.pid)], **APART, timeout=60)
    else:
        os.killpg(process.pid, signal.SIGINT)


def in_console(*command):
    """The exit status, and what a Windows console with code page 437 shows."""
    done = subprocess.run([*_CONSOLE, "show", *map(str, command)], **APART, capture_output=True, timeout=300)
    return done.returncode, (done.stdout + done.stderr).decode()


def kill_both(process):
    """The server is frozen first, so that it cannot replace its controller."""
    psutil.Process(process.pid).suspend()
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
