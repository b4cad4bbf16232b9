"""What a batch of runs says about an agent, and whether one batch is worse than another."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import comb
from statistics import fmean
from typing import Any

from silo_mcp.batch.inference import (
    Interval,
    Tally,
    chance_of_overall_drop,
    chances_of_task_drops,
    difference_interval,
    pass_rate_interval,
)
from silo_mcp.errors import UsageError
from silo_mcp.text import listing, one_line

Row = Mapping[str, Any]

# The gate makes two tests, which share a false-alarm budget of 5%.
_ALARM_LEVEL = 0.025
_REPORTED_K = (*range(1, 21), 25, 32, 50, 64, 100, 128, 200, 256, 500, 512, 1000, 1024)


def summarise(rows: Iterable[Row]) -> dict[str, Any]:
    """The figures of a batch. A run that broke or timed out counts like any other that did not pass."""
    runs = list(rows)
    by_task = _by_task(runs)
    tallies = [_tally(task_runs) for task_runs in by_task.values()]
    passed = sum(tally.passed for tally in tallies)
    errors = sum(run["status"] == "error" for run in runs)
    rewards = _rewards(runs) or [0.0]
    metrics = _metric_values(runs)
    ks = _reported_ks(tallies)
    return {
        "total": len(runs),
        "passed": passed,
        "failed": len(runs) - passed - errors,
        "errors": errors,
        "passRate": passed / len(runs) if runs else 0.0,
        "meanReward": fmean(rewards),
        "bestReward": max(rewards),
        "worstReward": min(rewards),
        "passAtK": {str(k): fmean(_pass_at(k, tally) for tally in tallies) for k in ks},
        "passHatK": {str(k): fmean(_pass_hat(k, tally) for tally in tallies) for k in ks},
        "interval": _bounds(pass_rate_interval(tallies)),
        "tasks": [_task_summary(task_id, task_runs) for task_id, task_runs in by_task.items()],
        "metrics": {name: fmean(values) for name, values in metrics.items()},
        "metricCounts": {name: len(values) for name, values in metrics.items()},
    }


def compare_batches(rows_a: Iterable[Row], rows_b: Iterable[Row]) -> dict[str, Any]:
    """How batch B differs from the baseline A, over the tasks that both ran."""
    a, b = ({task_id: _tally(runs) for task_id, runs in _by_task(rows).items()} for rows in (rows_a, rows_b))
    shared = [task_id for task_id in a if task_id in b]
    if not shared:
        # An answer of "not regressed" would open the gate on no evidence.
        in_a, in_b = (listing(map(one_line, tasks)) or "nothing" for tasks in (a, b))
        raise UsageError(f"The batches share no task, so they cannot be compared: A ran {in_a}; B ran {in_b}.")
    pairs = [(a[task_id], b[task_id]) for task_id in shared]
    changes = [_change(task_id, a[task_id], b[task_id]) for task_id in shared]
    chances = chances_of_task_drops(pairs)
    regressed_tasks = [task_id for task_id, chance in zip(shared, chances, strict=True) if chance <= _ALARM_LEVEL]
    regressed_overall = chance_of_overall_drop(pairs) <= _ALARM_LEVEL
    return {
        "sharedTasks": len(shared),
        "passRateA": fmean(before.rate for before, _ in pairs),
        "passRateB": fmean(after.rate for _, after in pairs),
        "difference": fmean(change["difference"] for change in changes),
        "interval": _bounds(difference_interval(pairs)),
        "gained": [change for change in changes if change["difference"] > 0],
        "lost": [change for change in changes if change["difference"] < 0],
        "onlyInA": [task_id for task_id in a if task_id not in b],
        "onlyInB": [task_id for task_id in b if task_id not in a],
        "regressed": regressed_overall or bool(regressed_tasks),
        "regressedOverall": regressed_overall,
        "regressedTasks": regressed_tasks,
    }


def _by_task(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """Sorted by id, so that a summary does not depend on the order in which parallel runs finished."""
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row["taskId"]].append(row)
    return dict(sorted(groups.items()))


def _tally(runs: Sequence[Row]) -> Tally:
    return Tally(sum(run["status"] == "pass" for run in runs), len(runs))


def _rewards(runs: Sequence[Row]) -> list[float]:
    return [run.get("reward") or 0.0 for run in runs]


def _metric_values(runs: Sequence[Row]) -> dict[str, list[float]]:
    values: dict[str, list[float]] = defaultdict(list)
    for run in runs:
        for name, value in (run.get("metrics") or {}).items():
            if value is not None:
                values[name].append(value)
    return dict(sorted(values.items()))


def _reported_ks(tallies: Sequence[Tally]) -> list[int]:
    if not tallies:
        return []
    largest = min(_REPORTED_K[-1], *(tally.total for tally in tallies))
    return [k for k in _REPORTED_K if k < largest] + [largest]


def _pass_at(k: int, tally: Tally) -> float:
    """The share of all ways to pick k of a task's runs in which at least one passed."""
    picks = comb(tally.total, k)
    return (picks - comb(tally.total - tally.passed, k)) / picks


def _pass_hat(k: int, tally: Tally) -> float:
    """The share of all ways to pick k of a task's runs in which every one passed."""
    return comb(tally.passed, k) / comb(tally.total, k)


def _task_summary(task_id: str, runs: Sequence[Row]) -> dict[str, Any]:
    passed, total = _tally(runs)
    return {
        "taskId": task_id,
        "total": total,
        "passed": passed,
        "meanReward": fmean(_rewards(runs)),
        "standing": "solid" if passed == total else "flaky" if passed else "never",
    }


def _change(task_id: str, before: Tally, after: Tally) -> dict[str, Any]:
    return {"taskId": task_id, "a": before._asdict(), "b": after._asdict(), "difference": after.rate - before.rate}


def _bounds(interval: Interval) -> dict[str, float]:
    return {"low": interval[0], "high": interval[1]}
