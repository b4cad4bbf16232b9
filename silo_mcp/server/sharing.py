"""`serve --server NAME`: the stdio servers that one client starts with the same options share one session.

Each of them only relays its bytes to a hub, which the first of them starts. So they may start in any order, and any may
be restarted. `hub.py` is the other end. Nothing here imports the SDK, as a client may start a dozen.
"""

import hashlib
import json
import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

import psutil
from filelock import FileLock

from silo_mcp.errors import UsageError
from silo_mcp.server.process import GRADING_WAIT

WELCOME = b"welcome\n"
_CHUNK = 1 << 16


class Address(TypedDict):
    """What a hub writes to its file, which only its user can read."""

    process: str
    port: int
    token: str


def identity(process: psutil.Process) -> str:
    """An id alone may be given to another process later."""
    return f"{process.pid}@{process.create_time()}"


def relay(server: str, options: object, runs_dir: Path, incoming: int, outgoing: int) -> None:
    """Until the client or the hub hangs up. `options` is JSON, and holds all that bears on the runs."""
    key = hashlib.sha256(json.dumps([_client(), options]).encode()).hexdigest()[:24]
    file = runs_dir / ".hubs" / f"{key}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_name("start.lock")):
        if is_first := not (joined := _join(file, server)):
            _start_hub(file)
            joined = _join(file, server)
    if not joined:
        raise UsageError("The process that holds the shared run started, but does not answer.")
    hub, process = joined

    def send() -> None:
        with suppress(OSError):
            while chunk := os.read(incoming, _CHUNK):
                hub.sendall(chunk)
        with suppress(OSError):
            hub.shutdown(socket.SHUT_WR)

    threading.Thread(target=send, daemon=True).start()
    with suppress(OSError), os.fdopen(outgoing, "wb") as client:
        while chunk := hub.recv(_CHUNK):
            client.write(chunk)
            client.flush()
    # On Windows, some clients kill the hub as soon as the server that started it exits. Let it grade first.
    if sys.platform == "win32" and (is_first or not file.exists()):
        with suppress(psutil.Error):
            process.wait(GRADING_WAIT)


def _client() -> str:
    """The program that started this server. A shell or launcher in between has this command among its arguments.

    A program whose arguments hold several such commands is their client.
    """
    for parent in psutil.Process().parents():
        words = " ".join(parent.as_dict(["cmdline"], ad_value=[])["cmdline"])
        if " serve " not in words or len(re.findall(r"--server\b", words)) != 1:
            return identity(parent)
    return ""


def _join(file: Path, server: str) -> tuple[socket.socket, psutil.Process] | None:
    """None if there is no hub, or it is closing."""
    try:
        address: Address = json.loads(file.read_bytes())
        process = psutil.Process(int(address["process"].partition("@")[0]))
        if identity(process) != address["process"]:
            return None
        hub = socket.create_connection(("127.0.0.1", address["port"]))
        hub.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        hub.sendall(json.dumps([address["token"], server]).encode() + b"\n")
        with hub.makefile("rb") as replies:  # the hub says no more until the client has spoken
            reply = replies.readline()
    except (OSError, ValueError, psutil.Error):
        return None
    if reply == WELCOME:
        return hub, process
    hub.close()
    if reply:
        raise UsageError(reply.decode().strip())
    return None


def _start_hub(file: Path) -> None:
    """It has a session of its own, so that it outlives this server. It writes a line once it is listening."""
    hub = subprocess.Popen(
        [sys.executable, "-P", "-m", "silo_mcp", *sys.argv[1:], "--hub", str(file)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    assert hub.stdout
    with hub.stdout:
        if hub.stdout.readline() != WELCOME:
            sys.exit(hub.wait() or 2)  # it has said why, on the stderr that both have
