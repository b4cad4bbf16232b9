"""What many tests share."""

import ctypes
import json
import os
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parent.parent
DESK = ROOT / "tests" / "projects" / "desk"
SILO = [sys.executable, "-m", "silo_mcp"]
IN_CI = os.environ.get("CI") == "true"
WINDOWS = sys.platform == "win32"
APART = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {"start_new_session": True}
"""For `Popen`: as if in a terminal of its own."""


def silo(*arguments, cwd=None, status=0, env=None):
    """Run the real command and insist on its exit status (None: any)."""
    done = subprocess.run(
        [*SILO, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def words_of(line):
    """Split a command as this system does."""
    if not WINDOWS:
        return shlex.split(line)
    split, count = ctypes.windll.shell32.CommandLineToArgvW, ctypes.c_int()
    split.restype = ctypes.POINTER(ctypes.c_wchar_p)
    return split(line.strip(), ctypes.byref(count))[: count.value]


def read_json(path):
    def read():
        # Windows shows a file before the rename that made it is over, and opens it only afterwards.
        with suppress(*[PermissionError] * WINDOWS):
            return [Path(path).read_text(encoding="utf-8")]

    return json.loads(eventually(read)[0])


def eventually(probe, seconds=60):
    """The first truthy value of `probe`, for things that another process does."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found
