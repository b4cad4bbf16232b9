"""Starting and stopping the servers that are measured. All of them listen on 127.0.0.1 only."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import psutil

from scripts.benchmarks.clients import Connection, StdioClient
from scripts.benchmarks.measuring import ENVIRON, SILO, family

OURS = "silo-mcp"
PEERS = ("FastMCP", "MCPServer")
DEAL = {"opportunityId": "OPP-005"}
OWNERS = ("USR-003", "USR-002")
_TOKEN = "bench-control-token"


def command_for(server: str, folder: Path, port: int | None = None) -> list[str]:
    if server == OURS:
        http = ["--transport", "http", "--port", str(port), "--token", _TOKEN] if port else []
        task = ["--env", "crm", "--task", "TASK-002", "--max-tool-calls", "1000000"]
        return [SILO, "serve", *task, "--runs-dir", str(folder / "runs"), *http]
    peer = [sys.executable, "-P", str(Path(__file__).with_name("peer.py"))]
    return [*peer, server.lower(), str(_catalogue(folder)), *([str(port)] if port else [])]


def _catalogue(folder: Path) -> Path:
    """Our tools and the deal as we return it, for the peers to mirror."""
    path = folder / "catalogue.json"
    if not path.exists():
        with running(command_for(OURS, folder), folder) as server:
            client = StdioClient(server)
            client.greet()
            mirrored = {"deal": client.call("get_opportunity", DEAL), **client.request("tools/list", {})}
        path.write_text(json.dumps(mirrored), encoding="utf-8")
    return path


@contextmanager
def running(command: list[str], folder: Path) -> Iterator["subprocess.Popen[bytes]"]:
    pipe = subprocess.PIPE
    with (
        TemporaryFile(dir=folder) as errors,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, cwd=folder, env=ENVIRON) as server,
    ):
        try:
            yield server
        except Exception as error:
            errors.seek(0)
            error.add_note(f"{' '.join(command)} said:\n{errors.read()[-1000:].decode(errors='replace')}")
            raise
        finally:
            # Its controller would outlive it, to grade runs that nobody wants while the next row is timed.
            with suppress(psutil.Error):
                for process in family(server.pid):
                    with suppress(psutil.Error):
                        process.kill()


@contextmanager
def listening(server: str, folder: Path, open_files: int | None = None) -> Iterator[tuple[int, int]]:
    """The process id and port of an HTTP server that is ready."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    limit = ["sh", "-c", f'ulimit -n {open_files} && exec "$@"', "sh"] if open_files else []
    with running([*limit, *command_for(server, folder, port)], folder) as process:
        while not _accepts(port):
            if process.poll() is not None:
                raise RuntimeError(f"{server} did not start.")
            time.sleep(0.05)
        yield process.pid, port


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def control(connection: Connection, path: str) -> Any:
    """Open a pinned run with `/runs`, or finish one."""
    return connection.post(path, {}, {"Authorization": f"Bearer {_TOKEN}"})[1]
