"""Stopping a tool that hangs, on whichever thread it was called.

A call only enters itself in a dict. One thread looks at that dict ten times a second, and raises `ToolHung` in a thread
whose call is past the limit. That ends any loop, but not a sleep or a wait. The main thread is woken from those by a
signal, except on Windows. Where it is not, a world whose code could wait has its calls made on a thread that can be
left behind.

A world whose code has a bare `except` or names `BaseException` always gets such a thread, as it could catch `ToolHung`.
One long call into C, such as a regular expression, is stopped only on the main thread of our own processes, and only if
Ctrl-C could stop it. Otherwise `run` kills it at the run's time limit. Time at a debugger's prompt does not count.
"""

import atexit
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from functools import lru_cache
from types import FrameType, TracebackType
from typing import Any, Generic, NamedTuple, TypeVar

from silo_mcp.errors import AuthorError
from silo_mcp.project.dependencies import imported_by
from silo_mcp.project.environment import Environment
from silo_mcp.runs import clock
from silo_mcp.runs.limits import tool_timeout
from silo_mcp.world.world import World

T = TypeVar("T")

_TICK = 0.1
# A longer gap between two looks means that the whole process stood still, which is not the tool's doing.
_LONGEST_TICK = 0.3
_IDLE_TICKS = 50
_DEBUGGERS = ("bdb", "pydevd", "_pydevd")

_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))", re.MULTILINE)
_CATCH_ALL = re.compile(r"except\s*:|BaseException")
_NEVER_WAIT = re.compile(
    "__future__|abc|annotated_types|base64|binascii|bisect|calendar|collections|contextlib|copy|csv|dataclasses"
    "|datetime|decimal|difflib|email|enum|fnmatch|fractions|functools|graphlib|hashlib|heapq|html|io|ipaddress"
    "|itertools|json|math|numbers|operator|pydantic|pydantic_core|random|re|silo_mcp|statistics|string|struct"
    "|textwrap|types|typing|typing_extensions|unicodedata|uuid|weakref|worlds|zlib|zoneinfo"
)


class ToolHung(BaseException):
    """A tool's `except Exception` does not catch it."""


class Habits(NamedTuple):
    """What a world's code does that an exception alone would not stop."""

    may_wait: bool
    catches_everything: bool


@lru_cache(maxsize=64)
def habits_of(environment: Environment) -> Habits:
    try:
        borrowed = (source.file for source in imported_by(environment.location.root, environment.modules))
        code = "\n".join(file.read_text("utf-8", "replace") for file in (*environment.modules, *borrowed))
    except OSError:  # its files have been moved since it was loaded
        return Habits(True, False)
    names = (name.split() for one, several in _IMPORT.findall(code) for name in (one or several).split(","))
    libraries = {name[0].partition(".")[0] for name in names if name}
    return Habits(not all(map(_NEVER_WAIT.fullmatch, libraries)), bool(_CATCH_ALL.search(code)))


class Watch(Generic[T]):
    """The watch over one call, which a subclass makes."""

    waited = 0.0
    hang: AuthorError | None = None
    """Where the tool stood when it was given up."""
    _first_seen = _report_at = _stop_at = 0.0
    _given_up: Callable[[], object] | None = None

    def call(self) -> T:
        """It must use `returned` before it does anything that lasts."""
        raise NotImplementedError

    def on_slow(self, waited: float, place: AuthorError) -> None:
        """Hears, on another thread and once a second, how long a slow call has taken and where it is."""
        raise NotImplementedError

    def run(self, habits: Habits) -> T:
        """Give what `call` gives, or raise `ToolHung`."""
        if (habits.catches_everything or (habits.may_wait and not _can_be_woken())) and not _is_debugged():
            return self._run_aside()
        return self._run_here()

    def returned(self) -> None:
        """The tool is through. This raises `ToolHung` if that was too late; after it, nothing is interrupted."""
        _dog.calls.pop(self, None)
        if self._first_seen:
            with _dog.lock:
                if self.hang:
                    raise ToolHung
                _dog.weigh_doubt(clock.seconds())

    def _run_here(self) -> T:
        try:
            _dog.calls[self] = threading.get_ident()
            if not _dog.awake:
                _dog.wake()
            return self.call()
        finally:
            _dog.calls.pop(self, None)

    def _run_aside(self) -> T:
        outcome, settled = Future[T](), threading.Event()
        self._given_up = settled.set

        def work() -> None:
            try:
                outcome.set_result(self._run_here())
            except BaseException as error:
                outcome.set_exception(error)
            settled.set()

        threading.Thread(target=copy_context().run, args=(work,), daemon=True, name="silo-mcp tool").start()
        try:
            settled.wait()
        except BaseException:  # such as Ctrl-C. The call must not take effect after its caller has left.
            self._first_seen, self.hang = clock.seconds(), AuthorError("Its caller left.")
            raise
        if self.hang:
            raise ToolHung
        return outcome.result()

    def _look(self, thread: int, now: float, passed: float, limit: float) -> None:
        """The watchdog's turn, with its lock held."""
        if not self._first_seen:
            self._first_seen = now
            return
        frames = _tool_frames(thread)
        if self not in _dog.calls or any(str(one.f_globals.get("__name__")).startswith(_DEBUGGERS) for one in frames):
            return
        self.waited += passed
        if self.waited >= limit and not self.hang:
            self.hang = _placed(f"It did not return within {limit:g} seconds.", frames)
            _dog.stalled += now - max(self._first_seen - _TICK, _dog.stalled_until)
            _dog.stalled_until, _dog.in_doubt = now, 0.0
        if self.waited >= self._report_at:
            self._report_at = self.waited + 1
            message = f"It had not returned after {self.waited:.1f} seconds, when the run was stopped."
            with suppress(OSError):
                self.on_slow(self.waited, _placed(message, frames))
        if self.hang and self.waited >= self._stop_at:
            self._stop_at = self.waited + 1
            _interrupt(thread)
            if self._given_up:
                _dog.calls.pop(self, None)
                self._given_up()


class _Watchdog:
    def __init__(self) -> None:
        self.stalled = self.stalled_until = 0.0
        self.reset()

    def reset(self) -> None:
        self.calls: dict[Watch[Any], int] = {}
        """The calls in progress, and the thread of each."""
        self.lock = threading.RLock()
        self.awake = False
        self.in_doubt = 0.0
        """How long the slowest call has taken that may yet turn out to hang."""
        self.woken_by_signal: int | None = None
        """The main thread, once it has a handler for the signal."""

    def wake(self) -> None:
        limit = tool_timeout()
        with self.lock:
            if not self.awake:
                threading.Thread(target=self._watch, args=(limit,), daemon=True, name="silo-mcp watchdog").start()
                self.awake = True

    def weigh_doubt(self, now: float) -> None:
        slow = (now - one._first_seen + _TICK for one in self.calls.copy() if one.waited and not one.hang)
        self.in_doubt = max(slow, default=0.0)

    def _watch(self, limit: float) -> None:
        """It ends when it sees no calls for a while, so that an idle process has nothing running."""
        idle, before = 0, clock.seconds()
        while True:
            time.sleep(_TICK)
            with self.lock:
                now = clock.seconds()
                idle = 0 if self.calls else idle + 1
                if idle > _IDLE_TICKS:
                    self.awake = False
                    if not self.calls:  # or one began just now, and found it still awake
                        return
                    self.awake = True
                for watch, thread in self.calls.copy().items():
                    watch._look(thread, now, min(now - before, _LONGEST_TICK), limit)
                self.weigh_doubt(now)
                before = now


_dog = _Watchdog()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_dog.reset)


def stalled() -> float:
    """For how many seconds hung tools have held this process up. Other runs are not charged for them."""
    return _dog.stalled


def stalling() -> float:
    """How long a call that may be hung has taken so far. No run is stopped for that time until it is known."""
    return _dog.in_doubt


def stand_down() -> None:
    """Interrupt nothing from now on. For a process that is leaving from a signal handler, perhaps in mid-call."""
    _dog.lock.acquire()


def watch_native_loops() -> None:
    """Let the watchdog in while the main thread is in a loop of Python's own C code, such as a regular expression.

    Those keep every other thread out, but do run signal handlers. This takes a timer, so it is for our own processes.
    """
    if sys.platform != "win32":
        signal.signal(signal.SIGVTALRM, lambda *_: None)
        signal.siginterrupt(signal.SIGVTALRM, False)
        signal.setitimer(signal.ITIMER_VIRTUAL, _TICK, _TICK)
        atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)


def _can_be_woken() -> bool:
    thread = threading.get_ident()
    if sys.platform != "win32" and _dog.woken_by_signal is None and thread == threading.main_thread().ident:
        # SIGURG is ignored by default, so a handler that does nothing takes nothing from the program.
        handler = signal.getsignal(signal.SIGURG)
        if handler in (signal.SIG_DFL, _on_signal):
            signal.signal(signal.SIGURG, _on_signal)
            _dog.woken_by_signal = thread
    return thread == _dog.woken_by_signal


def _is_debugged() -> bool:
    """A debugger that follows this thread would not stop in a tool on another."""
    return str(getattr(sys.gettrace(), "__module__", "")).startswith(_DEBUGGERS)


def _on_signal(number: int, frame: FrameType | None) -> None:
    """The exception that waits for this thread is raised as soon as it runs any Python code."""


def _interrupt(thread: int) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(ToolHung))
    if sys.platform != "win32" and thread == _dog.woken_by_signal:
        signal.pthread_kill(thread, signal.SIGURG)


def _tool_frames(thread: int) -> list[FrameType]:
    """Innermost first."""
    frames, frame = [], sys._current_frames().get(thread)
    while frame and frame.f_code is not World.call.__code__:
        frames.append(frame)
        frame = frame.f_back
    return frames


def _placed(message: str, frames: list[FrameType]) -> AuthorError:
    traceback = None
    for frame in frames:
        traceback = TracebackType(traceback, frame, frame.f_lasti, frame.f_lineno or frame.f_code.co_firstlineno)
    cause = TimeoutError(message).with_traceback(traceback)
    place = AuthorError.caused_by(cause)
    hang = AuthorError(message, place.file, place.line)
    hang.cause = cause
    return hang
