"""How an agent does as its tasks grow, and the largest size that it passes reliably."""

from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean
from typing import TypedDict

from silo_mcp.batch.significance import Tally, chance_of_as_many, pass_rate_interval
from silo_mcp.batch.statistics import Row, grouped

RELIABLE_RATE = 0.8
_FALSE_CLAIMS = 0.05
FEWEST_SITUATIONS = next(n for n in range(1, 100) if RELIABLE_RATE**n <= _FALSE_CLAIMS)
"""With fewer, even an agent that passes them all has not been shown to be reliable."""


class SizeFigures(TypedDict):
    size: int
    tasks: int
    """If this falls with the size, the larger sizes speak only for the tasks that are left."""
    total: int
    passed: int
    passRate: float
    interval: dict[str, float]
    casesRight: float
    """The mean of the runs' `progress`."""
    situations: int
    """Pairs of a task and a seed other than 0."""
    situationsPassed: int
    """Those that were passed in every repeat."""
    reliable: bool
    """An exact one-sided binomial test at 5% shows that the agent passes over 80% of such situations. It is a claim
    about these tasks on average, not about each."""


class Sweep(TypedDict):
    agent: str
    sizes: list[SizeFigures]
    reliableSize: int | None
    """The largest size that is reliable, as is every smaller one that was run."""


def sweeps(rows: Sequence[Row], agents: Sequence[str]) -> list[Sweep]:
    """Over the tasks that were run above size 1. The others would make size 1 a different test from the rest."""
    sized = {_task(row) for row in rows if row.get("size", 1) > 1}
    by_agent = grouped((row for row in rows if _task(row) in sized), lambda row: row["agent"])
    found: list[Sweep] = []
    for agent in filter(by_agent.__contains__, agents):
        sizes = [_figures(*group) for group in sorted(grouped(by_agent[agent], lambda row: row["size"]).items())]
        # Stopping at the first size that falls short keeps the chance of any false claim to that of one test.
        reliable = [one["size"] for one in takewhile(lambda one: one["reliable"], sizes)]
        found.append({"agent": agent, "sizes": sizes, "reliableSize": max(reliable, default=None)})
    return found


def _task(row: Row) -> tuple[str, str]:
    return row["environment"], row["taskId"]


def _figures(size: int, rows: list[Row]) -> SizeFigures:
    tasks = [Tally(sum(row["passed"] for row in own), len(own)) for own in grouped(rows, _task).values()]
    passed, (low, high) = sum(task.passed for task in tasks), pass_rate_interval(sorted(tasks))
    # Repeats of a seed are not further samples of the task, and seed 0, the plain form, is no sample at all.
    repeats = grouped((row for row in rows if row["seed"]), lambda row: (_task(row), row["seed"])).values()
    situations = Tally(sum(all(row["passed"] for row in own) for own in repeats), len(repeats))
    return {
        "size": size,
        "tasks": len(tasks),
        "total": len(rows),
        "passed": passed,
        "passRate": passed / len(rows),
        "interval": {"low": low, "high": high},
        "casesRight": fmean(row["progress"] for row in rows),
        "situations": situations.total,
        "situationsPassed": situations.passed,
        "reliable": chance_of_as_many(situations, RELIABLE_RATE) <= _FALSE_CLAIMS,
    }
