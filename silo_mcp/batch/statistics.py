"""What a batch of runs says about an agent, and whether one batch is worse than another.

docs/statistics.md explains the methods and gives their error rates.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import comb, exp, hypot, lgamma, prod, sqrt
from statistics import NormalDist, fmean, pvariance
from typing import Any, Literal, NamedTuple, TypedDict

from silo_mcp.errors import UsageError
from silo_mcp.runs.events import Reason, Status
from silo_mcp.runs.usage import Usage
from silo_mcp.text import listing, one_line

_Z = NormalDist().inv_cdf(0.975)
# Above this variance the normal curve is as good as the exact distribution, which gets slow.
_LARGEST_EXACT_VARIANCE = 400
_NEGLIGIBLE = 1e-15
# Chances that are equal on paper may differ in their last digits.
_TIE = 1 + 1e-7


class Row(TypedDict):
    """One run of a batch, as `summary.json` lists it."""

    runId: str
    environment: str
    agent: str
    taskId: str
    seed: int
    trial: int
    status: Status
    passed: bool
    reward: float
    terminationReason: Reason
    metrics: dict[str, float]
    durationMs: float | None
    usage: Usage | None
    """None for a run whose trace cannot be read."""
    attempts: int
    """How often the trial was begun. Only the last attempt is scored."""
    worldFingerprint: str | None
    taskFingerprint: str | None
    dir: str


class TaskFigures(TypedDict):
    taskId: str
    total: int
    passed: int
    meanReward: float
    standing: Literal["solid", "flaky", "never"]


class Figures(TypedDict):
    total: int
    passed: int
    failed: int
    errors: int
    passRate: float
    meanReward: float
    bestReward: float
    worstReward: float
    passAtK: dict[str, float]
    passHatK: dict[str, float]
    interval: dict[str, float]
    tasks: list[TaskFigures]
    metrics: dict[str, float]
    metricCounts: dict[str, int]


class Tally(NamedTuple):
    """The runs of one task."""

    passed: int
    total: int

    @property
    def rate(self) -> float:
        return self.passed / self.total


Interval = tuple[float, float]
Pair = tuple[Tally, Tally]


def pass_rate_interval(tasks: Sequence[Tally]) -> Interval:
    """A 95% Wilson interval, on the number of independent runs that these clustered runs are worth."""
    if not tasks:
        return 0.0, 1.0
    if len(tasks) == 1:
        return _wilson(tasks[0].rate, tasks[0].total)
    runs = sum(task.total for task in tasks)
    rate = sum(task.passed for task in tasks) / runs
    effective_tasks = runs**2 / sum(task.total**2 for task in tasks)
    variance = sum((task.passed - rate * task.total) ** 2 for task in tasks) / runs**2 * len(tasks) / (len(tasks) - 1)
    # How much tasks differ, as a share of the most they could (each always or never passing). Adding 1 to
    # both sides assumes the most until there is evidence: six solid tasks say little about a seventh.
    spread = (effective_tasks**2 * variance + 1) / (effective_tasks * rate * (1 - rate) + 1)
    return _wilson(rate, min(runs, effective_tasks / min(spread, 1)))


def difference_interval(pairs: Sequence[Pair]) -> Interval:
    """A 95% interval for the mean change in a task's pass rate."""
    differences = [after.rate - before.rate for before, after in pairs]
    mean = fmean(differences)
    if len(pairs) == 1:
        # Newcombe's interval for two independent proportions.
        before, after = pairs[0]
        (before_low, before_high), (after_low, after_high) = pass_rate_interval([before]), pass_rate_interval([after])
        low = mean - hypot(after.rate - after_low, before_high - before.rate)
        high = mean + hypot(after_high - after.rate, before.rate - before_low)
    else:
        # Bonett and Price's adjustment: one imagined task wholly gained and one wholly lost.
        padded = [*differences, -1.0, 1.0]
        margin = _Z * sqrt(pvariance(padded) / len(padded))
        low, high = fmean(padded) - margin, fmean(padded) + margin
    return max(-1.0, min(low, mean)), min(1.0, max(high, mean))


def chance_of_overall_drop(pairs: Sequence[Pair]) -> float:
    """The chance that the second batch gets this few passes if each task's results were dealt out at random."""
    observed = sum(after.passed for _, after in pairs)
    moments = [_moments(pair) for pair in pairs]
    variance = sum(variance for _, variance in moments)
    if variance > _LARGEST_EXACT_VARIANCE:
        return NormalDist(sum(mean for mean, _ in moments), sqrt(variance)).cdf(observed + 0.5)
    chances = {0: 1.0}
    for pair in pairs:
        chances = _sum_of(chances, _dealt_passes(pair))
    return sum(chance for passes, chance in chances.items() if passes <= observed)


def chances_of_task_drops(pairs: Sequence[Pair]) -> list[float]:
    """For each task, the chance that luck alone gives some task of the batch a drop as unlikely as this one's.

    Tasks that passed or failed throughout cannot show a drop, so they do not blunt the test as they would with
    Bonferroni's correction.
    """
    tails = {pair: _lower_tails(pair) for pair in set(pairs)}
    own = [tails[pair][pair[1].passed] for pair in pairs]
    attainable = {pair: [0.0, *tail.values()] for pair, tail in tails.items()}

    def chance_of_none(level: float) -> float:
        return prod(1 - attainable[pair][bisect_right(attainable[pair], level * _TIE) - 1] for pair in pairs)

    anywhere = {level: 1 - chance_of_none(level) for level in set(own)}
    return [anywhere[level] for level in own]


def _wilson(rate: float, size: float) -> Interval:
    pull = _Z**2 / size
    centre = (rate + pull / 2) / (1 + pull)
    margin = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return 0.0 if rate == 0 else centre - margin, 1.0 if rate == 1 else centre + margin


def _dealt_passes(pair: Pair) -> dict[int, float]:
    """The hypergeometric chance of each number of passes in the second batch, in rising order."""
    before, after = pair
    passes = before.passed + after.passed
    deals = _log_comb(before.total + after.total, passes)
    return {
        dealt: exp(_log_comb(after.total, dealt) + _log_comb(before.total, passes - dealt) - deals)
        for dealt in range(max(0, passes - before.total), min(passes, after.total) + 1)
    }


def _moments(pair: Pair) -> tuple[float, float]:
    """The mean and variance of `_dealt_passes`."""
    before, after = pair
    runs = before.total + after.total
    rate = (before.passed + after.passed) / runs
    return after.total * rate, rate * (1 - rate) * before.total * after.total / (runs - 1)


def _lower_tails(pair: Pair) -> dict[int, float]:
    chances = _dealt_passes(pair)
    return dict(zip(chances, accumulate(chances.values()), strict=True))


def _sum_of(first: dict[int, float], second: dict[int, float]) -> dict[int, float]:
    sums: dict[int, float] = {}
    for added, weight in second.items():
        if weight > _NEGLIGIBLE:
            for value, chance in first.items():
                sums[value + added] = sums.get(value + added, 0.0) + chance * weight
    return {value: chance for value, chance in sums.items() if chance > _NEGLIGIBLE}


def _log_comb(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


# The gate makes two tests, which share a false-alarm budget of 5%.
_ALARM_LEVEL = 0.025
_REPORTED_K = (*range(1, 21), 25, 32, 50, 64, 100, 128, 200, 256, 500, 512, 1000, 1024)


def summarise(rows: Iterable[Row]) -> Figures:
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


def _task_summary(task_id: str, runs: Sequence[Row]) -> TaskFigures:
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
