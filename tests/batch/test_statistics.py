import json
from itertools import combinations, product
from random import Random
from statistics import fmean

import pytest
from pytest import approx

from silo_mcp.batch import significance
from silo_mcp.batch.significance import Tally
from silo_mcp.batch.statistics import compare_batches, summarise
from silo_mcp.errors import UsageError

# How a task's true pass rate is drawn, and the mean of that.
POPULATIONS = {
    "all alike": (lambda random: 0.7, 0.7),
    "evenly spread": (lambda random: random.random(), 0.5),
    "mostly easy": (lambda random: random.betavariate(1.2, 0.3), 0.8),
    "always or never": (lambda random: float(random.random() < 0.7), 0.7),
    "rare hard task": (lambda random: 0.98 * (random.random() < 0.9), 0.882),
}
SHAPES = [(2, 10), (6, 5), (20, 1), (20, 10)]
REPEATS = 400


def batch(*tallies):
    return [
        {"taskId": f"T{task:02}", "status": "pass" if trial < passed else "fail", "reward": float(trial < passed)}
        for task, (passed, total) in enumerate(tallies)
        for trial in range(total)
    ]


def play(random, rates, trials):
    return [Tally(sum(random.random() < rate for _ in range(trials)), trials) for rate in rates]


def bounds(result):
    return result["interval"]["low"], result["interval"]["high"]


def test_errors_and_timeouts_stay_in_the_denominator():
    rows = [
        {"taskId": "B", "status": "pass", "reward": 1.0, "metrics": {"calls": 4, "tokens": 100}},
        {"taskId": "B", "status": "error", "reward": None, "metrics": {"calls": 0}},
        {"taskId": "C", "status": "fail", "reward": 0.5, "terminationReason": "timeout", "metrics": {"calls": 9}},
        {"taskId": "A", "status": "pass", "reward": 0.9, "metrics": {"calls": 3, "tokens": None}},
    ]
    summary = summarise(iter(rows))
    assert summary == summarise(reversed(rows)) == json.loads(json.dumps(summary, allow_nan=False))
    del summary["interval"]
    assert summary == {
        "total": 4,
        "passed": 2,
        "failed": 1,
        "errors": 1,
        "passRate": 0.5,
        "meanReward": approx(0.6),
        "bestReward": 1.0,
        "worstReward": 0.0,
        "passAtK": {"1": 0.5},
        "passHatK": {"1": 0.5},
        "tasks": [
            {"taskId": "A", "total": 1, "passed": 1, "meanReward": 0.9, "standing": "solid"},
            {"taskId": "B", "total": 2, "passed": 1, "meanReward": 0.5, "standing": "flaky"},
            {"taskId": "C", "total": 1, "passed": 0, "meanReward": 0.5, "standing": "never"},
        ],
        "metrics": {"calls": 4, "tokens": 100},
        "metricCounts": {"calls": 4, "tokens": 1},
    }


def test_an_empty_batch_claims_nothing():
    summary = summarise([])
    assert (summary["total"], summary["passRate"], summary["passAtK"], bounds(summary)) == (0, 0, {}, (0, 1))


def test_pass_at_k_and_pass_hat_k_agree_with_enumeration():
    tallies = [(3, 5), (0, 6), (7, 7), (2, 8)]
    outcomes = [[trial < passed for trial in range(total)] for passed, total in tallies]
    summary = summarise(batch(*tallies))
    for key, rule in (("passAtK", any), ("passHatK", all)):
        counted = {str(k): fmean(fmean(map(rule, combinations(runs, k))) for runs in outcomes) for k in range(1, 6)}
        assert summary[key] == approx(counted)


def test_thousands_of_trials_give_a_bounded_set_of_k():
    summary = summarise(batch((4999, 5000)))
    assert len(summary["passHatK"]) == 32
    assert summary["passHatK"]["1024"] == approx(1 - 1024 / 5000)
    assert list(summarise(batch((1, 30)))["passAtK"])[-3:] == ["20", "25", "30"]


@pytest.mark.parametrize(
    ("tallies", "expected"),
    [
        ([(5, 10)], (0.2366, 0.7634)),
        ([(10, 10)], (0.7225, 1)),
        ([(0, 1)], (0, 0.7935)),
        # Tasks that always or never pass are worth one run each, however often they are repeated.
        ([(50, 50)] * 10, (0.7225, 1)),
        ([(0, 50)] * 10, (0, 0.2775)),
        ([(50, 50), (0, 50)] * 5, (0.2366, 0.7634)),
        ([(1, 1), (0, 1)] * 5, (0.2366, 0.7634)),
        # No variance between tasks: the spread is 1 / (4/4 + 1), so they are worth 8 runs.
        ([(5, 10)] * 4, (0.2152, 0.7848)),
    ],
)
def test_intervals_agree_with_wilson_by_hand(tallies, expected):
    assert bounds(summarise(batch(*tallies))) == approx(expected, abs=1e-4)


def test_intervals_hold_their_estimate_and_never_collapse():
    random = Random(0)
    for _ in range(300):
        totals = random.choices([1, 2, 30], k=random.randint(1, 5))
        a, b = (batch(*[(random.choice([0, n // 2, n]), n) for n in totals]) for _ in "ab")
        for result, key, floor in ((summarise(a), "passRate", 0), (compare_batches(a, b), "difference", -1)):
            low, high = bounds(result)
            assert floor <= low <= result[key] <= high <= 1
            assert high - low > 0.05


def test_comparison_lists_what_moved():
    a = [*batch((1, 4), (4, 4), (1, 2)), {"taskId": "old", "status": "pass"}]
    b = [*batch((4, 4), (2, 4), (2, 4)), {"taskId": "new", "status": "fail"}]
    result = compare_batches(iter(a), iter(b))
    assert result["gained"] == [
        {"taskId": "T00", "a": {"passed": 1, "total": 4}, "b": {"passed": 4, "total": 4}, "difference": 0.75}
    ]
    assert [change["taskId"] for change in result["lost"]] == ["T01"]
    assert (result["onlyInA"], result["onlyInB"], result["sharedTasks"]) == (["old"], ["new"], 3)
    assert (result["passRateA"], result["passRateB"], result["difference"]) == approx((7 / 12, 8 / 12, 1 / 12))
    # 0.75, -0.5, 0, -1 and 1 have mean 0.05 and variance 0.56; 1.96 * sqrt(0.56 / 5) = 0.6559.
    assert bounds(result) == approx((-0.6059, 0.7059), abs=1e-4)
    assert result["regressed"] is False


def test_one_shared_task_gets_newcombes_interval():
    assert bounds(compare_batches(batch((48, 80)), batch((56, 70)))) == approx((0.0524, 0.3339), abs=1e-4)


def test_batches_with_no_shared_task_cannot_open_the_gate():
    with pytest.raises(UsageError, match=r"share no task.*A ran T00; B ran nothing"):
        compare_batches(batch((1, 1)), [])


def test_the_gates_chances_agree_with_enumeration():
    pairs = [(Tally(4, 4), Tally(1, 4)), (Tally(2, 3), Tally(1, 4)), (Tally(1, 2), Tally(2, 3))]
    deals = [
        [sum(run < a.passed + b.passed for run in hand) for hand in combinations(range(a.total + b.total), b.total)]
        for a, b in pairs
    ]
    assert significance.chance_of_overall_drop(pairs) == approx(fmean(sum(deal) <= 4 for deal in product(*deals)))
    tails = [{passes: fmean(other <= passes for other in task) for passes in task} for task in deals]
    smallest = [min(tail[passes] for tail, passes in zip(tails, deal, strict=True)) for deal in product(*deals)]
    own = [tail[b.passed] for tail, (_, b) in zip(tails, pairs, strict=True)]
    assert significance.chances_of_task_drops([[pair] for pair in pairs]) == approx(
        [fmean(p <= level for p in smallest) for level in own]
    )


def test_the_shortcut_for_large_batches_agrees_with_the_exact_chance(monkeypatch):
    pairs = [(Tally(700, 1000), Tally(680, 1000))] * 4
    shortcut = significance.chance_of_overall_drop(pairs)
    monkeypatch.setattr(significance, "_LARGEST_EXACT_VARIANCE", 1e9)
    assert 0 < abs(shortcut - significance.chance_of_overall_drop(pairs)) < 1e-4


@pytest.mark.parametrize(
    ("a", "b", "overall", "tasks"),
    [
        ([(10, 10)] + [(5, 10)] * 19, [(0, 10)] + [(5, 10)] * 19, False, ["T00"]),
        ([(10, 10)] + [(5, 10)] * 19, [(0, 10)] + [(9, 10)] * 19, False, ["T00"]),
        ([(4, 4)] * 20, [(0, 4)] + [(4, 4)] * 19, True, ["T00"]),
        ([(3, 3)] * 20, [(0, 3)] + [(3, 3)] * 19, False, []),
        ([(8, 10)] * 20, [(6, 10)] * 20, True, []),
        ([(1, 1)] * 20, [(0, 1)] * 6 + [(1, 1)] * 14, True, []),
        ([(1, 1)] * 20, [(0, 1)] * 5 + [(1, 1)] * 15, False, []),
        ([(10, 10)] * 20, [(9, 10)] + [(10, 10)] * 19, False, []),
        ([(0, 10)] * 20, [(10, 10)] * 20, False, []),
        ([(5000, 5000)], [(0, 5000)], True, ["T00"]),
    ],
)
def test_what_the_gate_catches(a, b, overall, tasks):
    result = compare_batches(batch(*a), batch(*b))
    assert (result["regressedOverall"], result["regressedTasks"]) == (overall, tasks)
    assert result["regressed"] is (overall or bool(tasks))


@pytest.mark.parametrize(("tasks", "trials"), SHAPES)
def test_simulated_coverage_and_false_alarms(tasks, trials):
    random, figures = Random(0), []
    for draw, mean in POPULATIONS.values():
        outcomes = []
        for _ in range(REPEATS):
            rates = [draw(random) for _ in range(tasks)]
            # The worse agent loses a fifth of the tasks outright.
            worse_rates = [rate * (random.random() < 0.8) for rate in rates]
            first, again, worse = (play(random, chances, trials) for chances in (rates, rates, worse_rates))
            low, high = significance.pass_rate_interval(first)
            least, most = significance.difference_interval([[pair] for pair in zip(first, worse, strict=True)])
            alarm = compare_batches(batch(*first), batch(*again))["regressed"]
            outcomes.append((low <= mean <= high, least <= -0.2 * mean <= most, alarm))
        figures.append([fmean(column) for column in zip(*outcomes, strict=True)])
    rate, difference, alarms = zip(*figures, strict=True)
    print(f"\n| {tasks} × {trials} | {min(rate):.1%} | {min(difference):.1%} | {max(alarms):.1%} |")
    assert min(rate + difference) >= 0.9
    assert min(fmean(rate), fmean(difference)) >= 0.95
    assert max(alarms) <= 0.05


def test_the_figures_that_the_manual_gives():
    def batch(*passes, runs):
        rows = ((f"T{task}", trial < passed) for task, passed in enumerate(passes) for trial in range(runs))
        return [{"taskId": task, "status": "pass" if ok else "fail", "reward": float(ok)} for task, ok in rows]

    for runs in (1, 50):
        assert round(summarise(batch(*[runs] * 10, runs=runs))["interval"]["low"], 2) == 0.72
    for runs, caught in ((4, True), (3, False)):
        before, after = batch(*[runs] * 20, runs=runs), batch(0, *[runs] * 19, runs=runs)
        assert compare_batches(before, after)["regressed"] is caught
