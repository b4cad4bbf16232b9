"""What a trainer does many times: a group of rollouts from one episode, and a fork."""

import gc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import silo_mcp
from scripts.benchmarks.enlarging import enlarged
from scripts.benchmarks.measuring import Cost, in_turns, timed
from scripts.benchmarks.rows import duration, row

_FACTOR, _GROUP, _CALLS = 100, 8, 20
_FORK_TARGET = 0.001


def groups_and_forks(folder: Path) -> Iterator[str]:
    projects = {factor: enlarged(folder / str(factor), "crm", factor) for factor in (1, _FACTOR)}
    works: dict[str, tuple[Callable[[Path], Callable[[], Cost]], float | None]] = {
        f"{_GROUP} rollouts of one episode, graded": (_group, None),
        f"A fork after {_CALLS} writing calls": (partial(_fork, store=False), _FORK_TARGET),
        "The same, stored": (partial(_fork, store=True), _FORK_TARGET),
    }
    for work, (prepare, target) in works.items():
        contenders = {str(factor): prepare(project) for factor, project in projects.items()}
        gc.freeze()
        small, large = in_turns(contenders, 5).values()
        beside = f"in a world {_FACTOR}× as large: {duration(large.wall)}"
        ratios = f"{large.wall / small.wall:.2f}× | {large.cpu / small.cpu:.2f}×"
        goal = (f"< {duration(target)}", max(small.wall, large.wall) < target) if target else ("", None)
        yield row(work, duration(small.wall), beside, ratios, *goal)


def _group(project: Path) -> Callable[[], Cost]:
    def play() -> None:
        start = silo_mcp.open_run("crm", "TASK-002", project=project, store=False)
        for run in [start.fork() for _ in range(_GROUP)]:
            if not run.finish(run.solve()).passed:
                raise RuntimeError(run.summary())

    return partial(timed, play, 10)


def _fork(project: Path, store: bool) -> Callable[[], Cost]:
    run = silo_mcp.open_run("crm", "TASK-002", project=project, runs_dir=project / "runs", store=store)
    deals = run.call_tool("list_opportunities", {"status": "open", "limit": 50}).output["results"]
    for deal in [deal for deal in deals if deal["ownerId"] != "USR-003"][:_CALLS]:
        moved = run.call_tool("reassign_opportunity", {"opportunityId": deal["id"], "newOwnerId": "USR-003"})
        if not moved.changes:
            raise RuntimeError(moved.text)
    if run.calls <= _CALLS:
        raise RuntimeError(f"Only {run.calls - 1} deals could be moved.")
    return partial(timed, run.fork, 100)
