"""What a large world, and many open runs, cost in time and memory."""

import gc
import json
import shutil
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import psutil

import silo_mcp
from scripts.benchmarks.clients import SESSIONLESS, Connection, HttpClient
from scripts.benchmarks.measuring import in_turns, memory_of, timed
from scripts.benchmarks.rows import row, speed
from scripts.benchmarks.servers import DEAL, OURS, OWNERS, control, listening
from silo_mcp.project.locate import BUNDLED

_MORE_DEALS = 100_000
_OPEN_RUNS, _OPEN_FILES, _MOST_KB = 10_000, 256, 100
_WARM_UP = 1_000  # the verifier starts meanwhile, and is no run's memory


def world_size(folder: Path) -> Iterator[str]:
    def rollout(project: Path) -> None:
        run = silo_mcp.open_run("crm", "TASK-002", project=project, runs_dir=folder / "runs")
        run.assert_passed(run.solve())

    projects = {"small": folder, "large": _with_more_deals(folder / "large", _MORE_DEALS)}
    for project in projects.values():
        rollout(project)
    gc.freeze()  # what one contender has loaded must not slow the other's garbage collection
    costs = in_turns({name: partial(timed, partial(rollout, project), 200) for name, project in projects.items()}, 5)
    yield speed(
        f"A stored rollout among {_MORE_DEALS:,} more deals", costs["large"], "without them", costs["small"], 0.5
    )


def memory(folder: Path, records: int) -> Iterator[str]:
    yield _large_world(_with_more_deals(folder / "large", records), records)
    with listening(OURS, folder, _OPEN_FILES) as (pid, port), closing(Connection(port)) as connection:
        for number in range(_OPEN_RUNS):
            if number == _WARM_UP:
                before = memory_of(pid)
            _open_and_write(connection)
        each = (memory_of(pid) - before) / (_OPEN_RUNS - _WARM_UP) / 1000
    work = f"Memory of {_OPEN_RUNS:,} open runs, a write in each"
    yield row(work, f"{each:.1f} KB each", target=f"< {_MOST_KB} KB", met=each < _MOST_KB)


def _large_world(project: Path, records: int) -> str:
    """After the reference solution has been played over HTTP, and has passed."""
    reference = silo_mcp.open_run("crm", "TASK-002", store=False)
    reference.solve()
    with listening(OURS, project) as (pid, port), closing(Connection(port)) as connection:
        opened = control(connection, "/runs")
        client = HttpClient(connection, opened["mcpUrl"], SESSIONLESS)
        for event in reference.events():
            if event["type"] == "tool_call":
                client.call(event["tool"], event["input"])
        if '"status": "pass"' not in json.dumps(verdict := control(connection, f"/runs/{opened['runId']}/finish")):
            raise RuntimeError(f"The reference solution did not pass: {verdict}")
        used, own = memory_of(pid), psutil.Process(pid).memory_info().rss
    work = f"Memory of `serve` with {records:,} deals, after a graded run"
    return row(work, f"{used / 1e6:,.0f} MB, {(used - own) / 1e6:,.0f} of them in its controller and verifier")


def _open_and_write(connection: Connection) -> None:
    client = HttpClient(connection, control(connection, "/runs")["mcpUrl"], SESSIONLESS)
    client.call("reassign_opportunity", DEAL | {"newOwnerId": OWNERS[0]})


def _with_more_deals(project: Path, more: int) -> Path:
    """The CRM with more rows in the table that TASK-002 reads and writes. The leaver's book stays the same.

    Each has a name and an amount of its own, so that the copies share no more than real records would.
    """
    for part in ("tasks", "worlds"):
        shutil.copytree(BUNDLED / part / "crm", project / part / "crm")
    path = project / "worlds" / "crm" / "data" / "opportunities.json"
    deals = json.loads(path.read_bytes())
    others = islice(cycle([deal for deal in deals if deal["ownerId"] != "USR-004"]), more)
    deals += [
        deal
        | {"id": f"OPP-{number}", "name": f"{deal['name']} {number}", "amount": {"amount": number, "currency": "USD"}}
        for number, deal in enumerate(others, 1000)
    ]
    path.write_text(json.dumps(deals), encoding="utf-8")
    return project
