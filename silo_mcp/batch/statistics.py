"""What a batch of runs says about an agent, and whether one batch is worse than another.

`summarise` gives the `Figures` with which a `Summary` (`summary.py`) begins, and `compare_batches` a `Comparison`. Both
are plain functions of rows, and a row that is made by hand needs only `taskId` and `status`. `significance.py` holds
the arithmetic, and docs/statistics.md gives the error rates.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import comb
from statistics import fmean
from typing import Literal, NamedTuple, NotRequired, TypedDict, TypeVar

from silo_mcp.batch.significance import (
    Interval,
    Pair,
    Tally,
    chance_of_overall_drop,
    difference_interval,
    matched_rates,
    pass_rate_interval,
    pooled,
    tasks_that_dropped,
)
from silo_mcp.errors import UsageError
from silo_mcp.runs.events import Reason, Status
from silo_mcp.runs.usage import Usage
from silo_mcp.text import listing, one_line

K = TypeVar("K", bound=Hashable)

Standing = Literal["solid", "flaky", "never", "ungraded"]

FALSE_ALARMS = 0.05
"""How often, at most, the gate takes an unchanged agent for a worse one."""
_INTERVAL_TAIL = 0.025
_REPORTED_K = (*range(1, 21), 25, 32, 50, 64, 100, 128, 200, 256, 500, 512, 1000, 1024)


class Row(TypedDict):
    """One run of a batch, as `summary.json` lists it."""

    runId: str
    environment: str
    agent: str
    taskId: str
    seed: int
    size: int
    trial: int
    status: Status
    passed: bool
    reward: float
    progress: float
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
    environment: NotRequired[str]
    """Only if the runs are of several worlds; likewise `agent`."""
    agent: NotRequired[str]
    taskId: str
    total: int
    passed: int
    meanReward: float
    standing: Standing
    """`solid` if every run passed, `flaky` if some did, `ungraded` if every run was an error, and otherwise `never`."""


class Figures(TypedDict):
    """Runs that broke or timed out count as not passed, and stay in the denominator of every rate and reward."""

    total: int
    passed: int
    failed: int
    errors: int
    """With `passed` and `failed`, they add up to `total`."""
    passRate: float
    """`passed / total`. An empty batch has 0, with an interval of 0 to 1."""
    meanReward: float
    """Over all runs, as are the best and the worst. A missing reward is 0."""
    bestReward: float
    worstReward: float
    passAtK: dict[str, float]
    """By k, the chance that one of k tries passes: `1 - C(n-c, k) / C(n, k)` for a task with c passes in n runs. It is
    unbiased, and every task weighs the same. k goes up to the fewest runs of any task, or 1,024."""
    passHatK: dict[str, float]
    """Likewise, the chance that all k pass: `C(c, k) / C(n, k)`."""
    interval: dict[str, float]
    """`{low, high}`: 95% for the pass rate on tasks like these. See `significance.pass_rate_interval`."""
    tasks: list[TaskFigures]
    metrics: dict[str, float]
    """Each metric's mean over the runs that reported it. `metricCounts` says how many did."""
    metricCounts: dict[str, int]


class TaskChange(TypedDict):
    taskId: str
    """`WORLD/ID` if the batches hold several worlds, as is every task's name in a comparison."""
    a: dict[str, int]
    """`{passed, total}`, as is `b`."""
    b: dict[str, int]
    difference: float


class EditedTask(TaskChange):
    worldChanged: bool
    taskChanged: bool


class SeedChange(TypedDict):
    taskId: str
    seed: int
    size: NotRequired[int]
    """Only above 1."""
    a: dict[str, int]
    b: dict[str, int]


class Comparison(TypedDict):
    """Batch B against the baseline A. The gate is `regressed`, and speaks of these very tasks.

    It makes two one-sided permutation tests, each at half of `FALSE_ALARMS`. Among twenty tasks it fires if:

    - one falls from 10/10 to 0/10, whatever the others do, but not if it falls to 9/10;
    - one falls from 4/4 to 0/4 while the others are solid, but not from 3/3 to 0/3;
    - all fall from 8/10 to 6/10;
    - of ten seeds each, 15 runs are lost and none gained; or
    - of one run each, six are lost, but not five.
    """

    sharedTasks: int
    """How many tasks were compared."""
    passRateA: float
    """The mean over those tasks, as is `passRateB`."""
    passRateB: float
    difference: float
    """B less A."""
    interval: dict[str, float]
    """95% for the difference on tasks like these. It is widened to reach zero unless the gate's exact test sees a
    change too, so one below zero always means a regression."""
    chance: float
    """That an unchanged agent does this badly overall."""
    gained: list[TaskChange]
    """The tasks whose pass rate rose at all; likewise `lost`."""
    lost: list[TaskChange]
    pairedSeeds: int
    """How many seeds both ran, counting each task and size apart."""
    gainedSeeds: list[SeedChange]
    lostSeeds: list[SeedChange]
    unpairedTasks: list[str]
    """Those with no seed in common. Their seeds are compared as two samples, which sees much less."""
    runsLeftOut: int
    """The runs of unshared seeds that were not used. Such seeds count only if both batches have some, and then by the
    first run of each, without seed 0."""
    changed: list[EditedTask]
    """The tasks whose code or world differs between the batches."""
    onlyInA: list[str]
    onlyInB: list[str]
    regressed: bool
    """Whether `regressedOverall` is true, or `regressedTasks` names a task."""
    regressedOverall: bool
    """B has too few passes in all, compared with dealing each seed's results between A and B at random."""
    regressedTasks: list[str]
    """Those that fell too far, seed by seed (at 1%) or as a whole by Fisher's exact test (at 1.5%; 2.5% with one seed).
    Both are corrected for the number of tasks that could have fallen as far by luck."""


class _Match(NamedTuple):
    """The runs of one task that can be set against each other."""

    seeds: dict[tuple[int, int], Pair]
    """By size and seed."""
    unpaired: list[Pair]
    """For each size, the seeds that only one batch ran."""

    @property
    def pairs(self) -> list[Pair]:
        return [*self.seeds.values(), *self.unpaired]


def grouped(rows: Iterable[Row], key: Callable[[Row], K]) -> dict[K, list[Row]]:
    groups: dict[K, list[Row]] = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def task_namer(rows: Iterable[Row]) -> Callable[[Row], str]:
    """Task ids repeat from world to world, so among several worlds a task's name is `WORLD/ID`."""
    if len({row["environment"] for row in rows if "environment" in row}) > 1:
        return lambda row: f"{row.get('environment', '')}/{row['taskId']}"
    return lambda row: row["taskId"]


def summarise(rows: Iterable[Row]) -> Figures:
    """The figures of a batch. A run that broke or timed out counts like any other that did not pass."""
    runs = list(rows)
    name = task_namer(runs)
    # Sorted, so that a summary does not depend on the order in which parallel runs finished.
    by_task = sorted(grouped(runs, lambda run: (name(run), run.get("agent", ""))).items())
    tallies = [_tally(task_runs) for _, task_runs in by_task]
    worlds, agents = ({run.get(key) for run in runs} for key in ("environment", "agent"))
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
        "interval": _bounds(pass_rate_interval(sorted(map(_tally, grouped(runs, name).values())))),
        "tasks": [_task_summary(task_runs, len(worlds) > 1, len(agents) > 1) for _, task_runs in by_task],
        "metrics": {name: fmean(values) for name, values in metrics.items()},
        "metricCounts": {name: len(values) for name, values in metrics.items()},
    }


def compare_batches(
    rows_a: Iterable[Row],
    rows_b: Iterable[Row],
    *,
    strict: bool = False,
    include_changed: bool = False,
    false_alarms: float = FALSE_ALARMS,
) -> Comparison:
    """How one agent's runs, B, differ from the baseline A, seed by seed over the tasks that both ran.

    With `strict`, any seed that is passed less often is a regression. A task whose fingerprints differ is named and,
    without `include_changed`, left out. Raises `UsageError` if nothing is left to compare, because "not regressed"
    would open a gate on no evidence.
    """
    sides = list(rows_a), list(rows_b)
    if any(len({row.get("agent") for row in rows}) > 1 for rows in sides):
        raise UsageError("The runs of several agents cannot be compared as one. Give the rows of one agent a side.")
    name = task_namer([*sides[0], *sides[1]])
    a, b = (dict(sorted(grouped(rows, name).items())) for rows in sides)
    shared = [task for task in a if task in b]
    if not shared:
        in_a, in_b = (listing(map(one_line, tasks)) or "nothing" for tasks in (a, b))
        raise UsageError(f"The batches share no task, so they cannot be compared: A ran {in_a}; B ran {in_b}.")
    edited = {task: edit for task in shared if (edit := _edit(task, a[task], b[task]))}
    matches = {task: _match(a[task], b[task]) for task in shared if include_changed or task not in edited}
    if not matches:
        raise UsageError(
            f"Every task that the batches share has changed between them, so a difference need not be the agent's: "
            f"{listing(map(describe_edit, edited.values()), 20, '; ')}. "
            "Run the baseline again, or count these tasks all the same with --include-changed."
        )
    if not any(_by_size(a[task]).keys() & _by_size(b[task]) for task in matches):
        raise UsageError(
            "The batches ran no task at the same size, so they cannot be compared. Give both the same sizes."
        )
    unpaired = [task for task, match in matches.items() if not match.seeds]
    if strict and unpaired:
        raise UsageError(
            f"A strict comparison sets each run against one of the same seed, and the batches share no seed of "
            f"{listing(map(one_line, unpaired))}. Give both the same seeds."
        )
    tasks = {task: match.pairs for task, match in matches.items() if match.pairs}
    if not tasks:
        raise UsageError(
            "One batch ran only seed 0, a task's plain form, and the other only other seeds, which may be harder. "
            "Give both the same seeds."
        )
    pairs, rates = [pair for task in tasks.values() for pair in task], list(map(matched_rates, tasks.values()))
    changes = [_change(task, task_pairs) for task, task_pairs in tasks.items()]
    seeds = [(task, seed, pair) for task, match in matches.items() for seed, pair in match.seeds.items()]
    lost_seeds = [_seed_change(task, seed, pair) for task, seed, pair in seeds if pair[1].rate < pair[0].rate]
    chance = chance_of_overall_drop(pairs)
    dropped = dict(zip(tasks, tasks_that_dropped(list(tasks.values()), false_alarms / 2), strict=True))
    dropped |= {change["taskId"]: True for change in lost_seeds if strict}
    regressed_overall = chance <= false_alarms / 2
    return {
        "sharedTasks": len(tasks),
        "passRateA": fmean(before for before, _ in rates),
        "passRateB": fmean(after for _, after in rates),
        "difference": fmean(change["difference"] for change in changes),
        "interval": _bounds(_honest_interval(list(tasks.values()), chance, min(false_alarms / 2, _INTERVAL_TAIL))),
        "chance": chance,
        "gained": [change for change in changes if change["difference"] > 0],
        "lost": [change for change in changes if change["difference"] < 0],
        "pairedSeeds": len(seeds),
        "gainedSeeds": [_seed_change(task, seed, pair) for task, seed, pair in seeds if pair[1].rate > pair[0].rate],
        "lostSeeds": lost_seeds,
        "unpairedTasks": unpaired,
        "runsLeftOut": sum(len(a[task]) + len(b[task]) for task in matches) - sum(one.total for one in pooled(pairs)),
        "changed": list(edited.values()),
        "onlyInA": [task for task in a if task not in b],
        "onlyInB": [task for task in b if task not in a],
        "regressed": regressed_overall or any(dropped.values()),
        "regressedOverall": regressed_overall,
        "regressedTasks": [task for task in tasks if dropped[task]],
    }


def standing_of(runs: Sequence[Row]) -> Standing:
    """Of one task's runs. If all ended in errors, nothing is known of whether the agent can solve it."""
    statuses = {run["status"] for run in runs}
    if "pass" in statuses:
        return "solid" if len(statuses) == 1 else "flaky"
    return "ungraded" if statuses == {"error"} else "never"


def describe_change(change: TaskChange | SeedChange) -> str:
    return " → ".join(f"{side['passed']}/{side['total']}" for side in (change["a"], change["b"]))


def describe_edit(edit: EditedTask) -> str:
    what = " and ".join(["the world"] * edit["worldChanged"] + ["the task"] * edit["taskChanged"])
    return f"{one_line(edit['taskId'])}  {describe_change(edit)} ({what} changed)"


def _by_size(rows: Sequence[Row]) -> dict[int, list[Row]]:
    return grouped(rows, lambda row: row.get("size", 1))


def _match(rows_a: Sequence[Row], rows_b: Sequence[Row]) -> _Match:
    a, b = _by_size(rows_a), _by_size(rows_b)
    sizes = [_match_at(size, a[size], b[size]) for size in sorted(a.keys() & b.keys())]
    seeds = {seed: pair for match in sizes for seed, pair in match.seeds.items()}
    return _Match(seeds, [pair for match in sizes for pair in match.unpaired])


def _match_at(size: int, rows_a: Sequence[Row], rows_b: Sequence[Row]) -> _Match:
    a, b = (grouped(rows, lambda row: row.get("seed", 0)) for rows in (rows_a, rows_b))
    # Seeds that only one batch ran are two samples of the task's situations. Repeats of one are not further samples,
    # so only its first run counts, and seed 0 is no sample at all: it is the plain form.
    only_a, only_b = (
        [min(runs, key=lambda run: run.get("trial", 1)) for seed, runs in own.items() if seed and seed not in other]
        for own, other in ((a, b), (b, a))
    )
    seeds = {(size, seed): (_tally(a[seed]), _tally(b[seed])) for seed in sorted(a.keys() & b.keys())}
    return _Match(seeds, [(_tally(only_a), _tally(only_b))] if only_a and only_b else [])


def _edit(task: str, rows_a: Sequence[Row], rows_b: Sequence[Row]) -> EditedTask | None:
    world, own = (
        len({row.get(key) for row in (*rows_a, *rows_b)} - {None}) > 1
        for key in ("worldFingerprint", "taskFingerprint")
    )
    change = _change(task, [(_tally(rows_a), _tally(rows_b))])
    return {**change, "worldChanged": world, "taskChanged": own} if world or own else None


def _honest_interval(tasks: Sequence[Sequence[Pair]], chance_of_drop: float, level: float) -> Interval:
    """The interval is approximate and the test exact, so the interval leaves out zero only if the test does."""
    low, high = difference_interval(tasks)
    if low > 0 and chance_of_overall_drop([(after, before) for pairs in tasks for before, after in pairs]) > level:
        low = 0.0
    return low, max(high, 0.0) if chance_of_drop > level else high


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


def _task_summary(runs: Sequence[Row], with_world: bool, with_agent: bool) -> TaskFigures:
    passed, total = _tally(runs)
    figures: TaskFigures = {
        "taskId": runs[0]["taskId"],
        "total": total,
        "passed": passed,
        "meanReward": fmean(_rewards(runs)),
        "standing": standing_of(runs),
    }
    if with_world:
        figures["environment"] = runs[0].get("environment", "")
    if with_agent:
        figures["agent"] = runs[0].get("agent", "")
    return figures


def _change(task: str, pairs: Sequence[Pair]) -> TaskChange:
    (a, b), (before, after) = pooled(pairs), matched_rates(pairs)
    return {"taskId": task, "a": a._asdict(), "b": b._asdict(), "difference": after - before}


def _seed_change(task: str, situation: tuple[int, int], pair: Pair) -> SeedChange:
    size, seed = situation
    change: SeedChange = {"taskId": task, "seed": seed, "a": pair[0]._asdict(), "b": pair[1]._asdict()}
    return change | {"size": size} if size > 1 else change


def _bounds(interval: Interval) -> dict[str, float]:
    return {"low": interval[0], "high": interval[1]}
