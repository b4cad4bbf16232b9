"""What Windows has in place of process groups and of files opened for appending. Import it only there."""

import ctypes
import os
import sys
import time
from ctypes import wintypes
from functools import cache
from pathlib import Path
from typing import Any

assert sys.platform == "win32"

import msvcrt  # noqa: E402

_MOST_MEMBERS = 4096
_PROCESS_ID_LIST, _EXTENDED_LIMITS, _KILL_ON_CLOSE = 3, 9, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x101
_ALL_WRITING_BUT_OVERWRITING, _SHARE_ALL, _OPEN_EXISTING = 0x120194, 7, 3

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = _kernel.CreateFileW.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priorities", wintypes.DWORD * 2),
        ("transfers", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class _Members(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST"""

    _fields_ = (("assigned", wintypes.DWORD), ("listed", wintypes.DWORD), ("ids", ctypes.c_size_t * _MOST_MEMBERS))


def _checked(result: Any) -> Any:
    if not result or result == wintypes.HANDLE(-1).value:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class Job:
    """A process and all that it starts from now on, even through one that has exited. They die when we do."""

    def __init__(self, pid: int) -> None:
        self._handle = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_CLOSE)
        _checked(
            _kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))
        )
        process = wintypes.HANDLE(_checked(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid)))
        try:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))
        finally:
            _kernel.CloseHandle(process)

    def pids(self) -> list[int]:
        members = _Members()
        size = ctypes.sizeof(members)
        _kernel.QueryInformationJobObject(self._handle, _PROCESS_ID_LIST, ctypes.byref(members), size, None)
        return list(members.ids[: members.listed])

    def end(self) -> None:
        """Kill them all, and give them a moment to let go of their files."""
        _kernel.TerminateJobObject(self._handle, 9)
        deadline = time.monotonic() + 2
        while self.pids() and time.monotonic() < deadline:
            time.sleep(0.005)
        _kernel.CloseHandle(self._handle)


@cache
def own_job() -> Job:
    return Job(os.getpid())


def open_to_append(path: Path) -> int:
    """A descriptor. With `O_APPEND`, a child that inherited it would write over what others have added."""
    handle = _kernel.CreateFileW(str(path), _ALL_WRITING_BUT_OVERWRITING, _SHARE_ALL, None, _OPEN_EXISTING, 0, None)
    return msvcrt.open_osfhandle(_checked(handle), os.O_WRONLY | os.O_NOINHERIT)
