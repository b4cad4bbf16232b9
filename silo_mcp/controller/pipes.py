"""Child processes that talk in JSON lines, on pipes that never block the sender."""

import json
import math
import os
import secrets
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

from silo_mcp.garbage import collect_rarely

Message = dict[str, Any]
Receive = Callable[[Message | None], object]
T = TypeVar("T")

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
_FAMILY = "SILO_WORKER_ID"
_CHUNK = 1 << 16
# On Windows, Ctrl-C takes effect only once the main thread's wait is over.
_LONGEST_WAIT = 0.2 if sys.platform == "win32" else 3600.0


def take(queue: SimpleQueue[T], seconds: float = math.inf) -> T:
    """The next item, or `Empty`. Ctrl-C ends the wait."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > _LONGEST_WAIT:
        with suppress(Empty):
            return queue.get(timeout=_LONGEST_WAIT)
    return queue.get(timeout=max(left, 0))


class Outbox:
    """Writes from a thread of its own. A reader that is slow or gone never holds up the sender."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._queue = SimpleQueue[bytes | None]()
        self._thread = threading.Thread(target=self._drain, args=(stream,), daemon=True)
        self._thread.start()

    def put(self, data: bytes) -> None:
        self._queue.put(data)

    def send(self, message: Message) -> None:
        self.put(encode(message))

    def backlog(self) -> int:
        return self._queue.qsize()

    def close(self, wait: float = 0) -> None:
        self._queue.put(None)
        self._thread.join(wait)

    def _drain(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while (data := self._queue.get()) is not None:
                stream.write(data)
                stream.flush()


def encode(message: Message) -> bytes:
    return json.dumps(message).encode() + b"\n"


def read_messages(stream: IO[bytes], receive: Receive, rest: Callable[[], object] = lambda: None) -> None:
    """Hand over each whole line, and then None. `rest` is called whenever all that had arrived is handed over."""
    line = bytearray()
    with suppress(OSError), stream:
        while chunk := os.read(stream.fileno(), _CHUNK):
            *ends, beginning = chunk.split(b"\n")
            for end in ends:
                receive(json.loads(line + end))
                line.clear()
            line += beginning
            rest()
    receive(None)


class Child:
    """A module of ours in a session of its own, so that a signal to our process group does not reach it."""

    def __init__(
        self, module: str, receive: Receive, rest: Callable[[], object] = lambda: None, *, marked: bool = False
    ) -> None:
        """What a `marked` child starts is killed with it even as a daemon, at the price of a search for such."""
        self._mark = secrets.token_hex(8) if marked else None
        # -P keeps the working folder off sys.path, where a project's files could shadow a library.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {_FAMILY: self._mark or ""},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin and self.process.stdout
        self.outbox = Outbox(self.process.stdin)
        threading.Thread(target=read_messages, args=(self.process.stdout, receive, rest), daemon=True).start()

    def finish(self, wait: float) -> None:
        """Close its input, and give it `wait` seconds to exit."""
        self.outbox.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(wait)

    def kill(self) -> None:
        """Stop it now, with everything that it started."""
        kill_family(self.process.pid, self._mark)
        self.outbox.close()
        self.process.wait()


def kill_descendants(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


def kill_family(leader: int, mark: str | None = None) -> None:
    """Kill a `Child` and its descendants. Those whose parent is gone are known by group, session or `mark`.

    On Windows they are in the child's job, and die with it.
    """
    kill_descendants(leader)
    if sys.platform != "win32":
        import psutil

        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if pid == leader:
                    continue
                if os.getsid(pid) == leader or (mark and psutil.Process(pid).environ().get(_FAMILY) == mark):
                    kill_descendants(pid)
                    os.kill(pid, 9)
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, 9)
        else:
            os.killpg(leader, 9)


def claim_standard_streams() -> tuple[int, int]:
    """Take input and output for a protocol. Whatever then prints goes to stderr, and whatever reads gets nothing."""
    wire = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return wire


def settle_in() -> None:
    """What every `Child` does first."""
    collect_rarely()
    if sys.platform == "win32":
        from silo_mcp.controller.windows import own_job

        own_job()  # a verifier or command that is still being started when this process is killed would stay suspended


def serve_parent(
    handle: Callable[[Message, Callable[[Message], None]], None], last_act: Callable[[], object] = lambda: None
) -> None:
    """A worker's main loop. It dies, with its children, as soon as its parent lets go, even in mid-job."""
    settle_in()
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)  # it reaches the whole console, and is for the parent
    incoming, outgoing = claim_standard_streams()
    jobs, replies = SimpleQueue[Message](), os.fdopen(outgoing, "wb")

    def receive(message: Message | None) -> None:
        if message is None:
            with suppress(OSError):
                last_act()
            kill_family(os.getpid(), os.environ.get(_FAMILY))
            os._exit(0)
        jobs.put(message)

    def reply(message: Message) -> None:
        with suppress(OSError):
            replies.write(encode(message))
            replies.flush()

    threading.Thread(target=read_messages, args=(os.fdopen(incoming, "rb"), receive), daemon=True).start()
    while True:
        handle(jobs.get(), reply)
