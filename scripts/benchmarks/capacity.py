"""How many runs one HTTP server holds, and what it keeps of those that are over."""

import resource
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from scripts.benchmarks.clients import SESSIONLESS, Client, Connection, HttpClient
from scripts.benchmarks.measuring import memory_of
from scripts.benchmarks.rows import row
from scripts.benchmarks.servers import DEAL, OURS, OWNERS, control, listening

_PINNED_RUNS, _OPEN_FILES, _MOST_KB = 10_000, 256, 100
_SESSIONS = 1_000
_FINISHED_RUNS, _WARM_UP, _MOST_GROWTH = 100_000, 5_000, 1.05


def open_runs(folder: Path) -> Iterator[str]:
    with listening(OURS, folder, _OPEN_FILES) as (pid, port), closing(Connection(port)) as connection:
        _open_and_write(connection)
        before = memory_of(pid)
        for _ in range(_PINNED_RUNS - 1):
            _open_and_write(connection)
        each = (memory_of(pid) - before) / (_PINNED_RUNS - 1) / 1000
    work = f"{_PINNED_RUNS:,} open pinned runs, a write in each, `ulimit -n {_OPEN_FILES}`"
    yield row(work, f"{each:.1f} KB each", target=f"< {_MOST_KB} KB", met=each < _MOST_KB)
    yield _sessions(folder)


def _sessions(folder: Path) -> str:
    """Each has a connection of its own, and must read back its own write once all have written."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * _SESSIONS), hard))
    with listening(OURS, folder) as (_, port), ExitStack() as stack:
        clients = [HttpClient(stack.enter_context(closing(Connection(port)))) for _ in range(_SESSIONS)]
        for number, client in enumerate(clients):
            client.greet()
            client.call("update_opportunity", DEAL | {"name": f"Session {number}"})
        names = [client.call("get_opportunity", DEAL)["name"] for client in clients]
    errors = sum(name != f"Session {number}" for number, name in enumerate(names))
    return row(f"{_SESSIONS:,} live HTTP sessions", f"{errors} errors", target="none", met=not errors)


def soak(folder: Path) -> Iterator[str]:
    with listening(OURS, folder) as (pid, port), closing(Connection(port)) as connection:

        def memory_after(runs: int) -> float:
            for _ in range(runs):
                shutil.rmtree(control(connection, f"/runs/{_open_and_write(connection)}/finish")["dir"])
            return memory_of(pid) / 1e6

        early, late = memory_after(_WARM_UP), memory_after(_FINISHED_RUNS - _WARM_UP)
    work, beside = f"Memory after {_FINISHED_RUNS:,} finished runs", f"after {_WARM_UP:,}: {early:.1f} MB"
    yield row(
        work, f"{late:.1f} MB", beside, f"{late / early:.2f}× | ", f"≤ {_MOST_GROWTH}×", late / early <= _MOST_GROWTH
    )


def _open_and_write(connection: Connection) -> str:
    opened = control(connection, "/runs")
    client: Client = HttpClient(connection, opened["mcpUrl"], SESSIONLESS)
    client.call("reassign_opportunity", DEAL | {"newOwnerId": OWNERS[0]})
    return str(opened["runId"])
