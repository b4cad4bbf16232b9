"""Comparing batches seed by seed. `test_statistics.py` covers repeats of a single seed.

The simulated agents each pass about 70% of their runs. On a given seed a deterministic one always does the same, a
steady one does so 95% of the time, and to an erratic one the seed makes no difference.
"""

from itertools import product
from random import Random
from statistics import fmean

import pytest
from pytest import approx

from silo_mcp.batch import significance
from silo_mcp.batch.significance import Tally
from silo_mcp.batch.statistics import compare_batches, summarise
from silo_mcp.errors import UsageError

DRAWS = 400


def rows(passes, tasks=20, seeds=range(1, 11), repeats=1, **fields):
    """`passes(task, seed)` says how each run went."""
    return [
        {"taskId": f"T{task:02}", "seed": seed, "trial": trial, "status": "pass" if passes(task, seed) else "fail"}
        | fields
        for task, seed, trial in product(range(tasks), seeds, range(1, repeats + 1))
    ]


def always(task, seed):
    return True


def never(task, seed):
    return False


def unpaired(runs):
    return [run | {"seed": 0} for run in runs]


def test_fifteen_runs_lost_and_none_gained_is_a_regression():
    a, b = rows(lambda task, seed: seed <= 6), rows(lambda task, seed: seed <= (5 if task < 15 else 6))
    assert not compare_batches(unpaired(a), unpaired(b))["regressed"]
    found = compare_batches(a, b)
    assert (found["regressedOverall"], found["chance"]) == (True, approx(2**-15))
    assert (found["pairedSeeds"], len(found["lostSeeds"]), found["gainedSeeds"]) == (200, 15, [])
    assert found["difference"] == approx(-0.075)


@pytest.mark.parametrize(("seeds", "regressed"), [(3, []), (4, ["T00"])])
def test_pairing_still_sees_a_task_that_is_wholly_lost(seeds, regressed):
    a, b = (rows(passes, seeds=range(seeds)) for passes in (always, lambda task, seed: task))
    assert compare_batches(a, b)["regressedTasks"] == regressed


def test_gains_elsewhere_do_not_hide_the_seeds_that_one_task_lost():
    a, b = (
        rows(lambda task, seed, most=most: seed < most[task], tasks=2, seeds=range(40)) for most in ((20, 20), (12, 28))
    )
    assert not compare_batches(unpaired(a), unpaired(b))["regressed"]
    found = compare_batches(a, b)
    assert (found["regressedOverall"], found["regressedTasks"]) == (False, ["T00"])


def test_a_strict_gate_fails_on_one_lost_run_whatever_is_gained():
    a, b = rows(lambda task, seed: seed == 1), rows(lambda task, seed: (task, seed) != (3, 1))
    assert not compare_batches(a, b)["regressed"]
    found = compare_batches(a, b, strict=True)
    assert (found["regressed"], found["regressedTasks"]) == (True, ["T03"])
    assert found["lostSeeds"] == [
        {"taskId": "T03", "seed": 1, "a": {"passed": 1, "total": 1}, "b": {"passed": 0, "total": 1}}
    ]
    assert not compare_batches(a, a, strict=True)["regressed"]
    with pytest.raises(UsageError, match="share no seed of T00"):
        compare_batches(a, rows(never, seeds=[99]), strict=True)


def test_harder_seeds_in_one_batch_are_not_a_worse_agent():
    def easy(task, seed):
        return seed <= 5

    found = compare_batches(rows(easy, seeds=range(1, 6)), rows(easy))
    assert (found["regressed"], found["difference"], found["runsLeftOut"]) == (False, 0, 100)
    # Both run both seeds, but A repeats the easy one and B the hard one.
    a = rows(easy, seeds=[1], repeats=9) + rows(easy, seeds=[9])
    b = rows(easy, seeds=[1]) + rows(easy, seeds=[9], repeats=9)
    found = compare_batches(a, b)
    assert (found["regressed"], found["difference"], found["lost"]) == (False, 0, [])


def test_batches_with_no_seed_in_common_count_each_seed_once():
    found = compare_batches(rows(always, tasks=1, seeds=[1], repeats=20), rows(never, tasks=1, seeds=[2], repeats=20))
    assert (found["regressed"], found["chance"]) == (False, approx(0.5))
    assert (found["unpairedTasks"], found["runsLeftOut"]) == (["T00"], 38)
    assert compare_batches(rows(always, tasks=1), rows(never, tasks=1, seeds=range(11, 21)))["regressed"]
    with pytest.raises(UsageError, match="only seed 0"):
        compare_batches(rows(always, seeds=[0]), rows(never))


def test_a_task_id_in_two_worlds_is_two_tasks():
    def batch(crm, erp):
        return rows(crm, tasks=1, environment="crm") + rows(erp, tasks=1, environment="erp")

    a, b = batch(always, never), batch(never, always)
    assert [(task["environment"], task["standing"]) for task in summarise(a)["tasks"]] == [
        ("crm", "solid"),
        ("erp", "never"),
    ]
    assert compare_batches(a, b)["regressedTasks"] == ["crm/T00"]
    assert compare_batches(a[:10], b)["onlyInB"] == ["erp/T00"]
    with pytest.raises(UsageError, match="share no task"):
        compare_batches(a[:10], b[10:])
    # Rows that 0.1.0 stored name no world.
    assert compare_batches(rows(always, tasks=1), b[:10])["regressedTasks"] == ["T00"]


def test_the_rows_of_several_agents_are_not_pooled():
    both = rows(always, agent="one") + rows(never, agent="two")
    assert {task["standing"] for task in summarise(both)["tasks"]} == {"solid", "never"}
    with pytest.raises(UsageError, match="several agents"):
        compare_batches(both, both)


def test_an_edited_task_is_named_and_is_no_regression():
    a = rows(always, tasks=3, taskFingerprint="old", worldFingerprint="w")
    b = [run | {"status": "fail", "taskFingerprint": "new"} if run["taskId"] == "T01" else run for run in a]
    found = compare_batches(a, b, strict=True)
    assert (found["regressed"], found["sharedTasks"], found["lost"]) == (False, 2, [])
    [edit] = found["changed"]
    assert (edit["taskId"], edit["taskChanged"], edit["worldChanged"], edit["difference"]) == ("T01", True, False, -1)
    assert compare_batches(a, b, include_changed=True)["regressedTasks"] == ["T01"]
    with pytest.raises(UsageError, match=r"T00  10/10 → 10/10 \(the world changed\)"):
        compare_batches(a, [run | {"worldFingerprint": "other"} for run in a])


def test_the_interval_leaves_out_zero_only_if_the_gate_sees_a_change():
    widened = 0
    for total in range(1, 9):
        for before, after in product(range(total + 1), repeat=2):
            a, b = (unpaired(rows(lambda _, n, most=most: n < most, 1, range(total))) for most in (before, after))
            found = compare_batches(a, b)
            assert found["interval"]["high"] >= 0 or found["regressed"]
            assert found["interval"]["low"] <= 0 or compare_batches(b, a)["regressed"]
            rough = significance.difference_interval([[(Tally(before, total), Tally(after, total))]])
            widened += rough[1] < 0 <= found["interval"]["high"]
    assert widened


def test_thousands_of_seeds_get_the_sign_tests_chance():
    pairs = (
        [(Tally(1, 1), Tally(0, 1))] * 530 + [(Tally(0, 1), Tally(1, 1))] * 470 + [(Tally(1, 1), Tally(1, 1))] * 4000
    )
    # The chance of at most 470 heads in 1,000 tosses.
    assert significance.chance_of_overall_drop(pairs) == approx(0.031012, abs=1e-6)
    assert significance.chances_of_task_drops([pairs]) == approx([0.031012], abs=1e-6)


# Given its task's pass rate, the chance that an agent passes one seed.
AGENTS = {
    "deterministic": lambda random, rate: float(random.random() < rate),
    "steady": lambda random, rate: 0.95 if random.random() < rate else 0.05,
    "erratic": lambda random, rate: rate,
}


def simulated(random, agent, seeds_a, seeds_b, repeats=1, loss=0.0):
    """Twenty tasks, mostly easy. The second agent always fails a share `loss` of the seeds."""
    chances = {}
    for task in range(20):
        rate = random.betavariate(2.1, 0.9)
        chances |= {(task, seed): AGENTS[agent](random, rate) for seed in {*seeds_a, *seeds_b}}
    worse = {key: chance * (random.random() >= loss) for key, chance in chances.items()}
    return [
        rows(lambda *key, odds=odds: random.random() < odds[key], seeds=seeds, repeats=repeats)
        for odds, seeds in ((chances, seeds_a), (worse, seeds_b))
    ]


@pytest.mark.parametrize(
    ("design", "seeds_a", "seeds_b", "repeats"),
    [
        ("The same 10", range(1, 11), range(1, 11), 1),
        ("The same 3, three times each", range(1, 4), range(1, 4), 3),
        ("10, of which 5 are shared", range(1, 11), range(6, 16), 1),
        ("3 different ones, three times each", range(1, 4), range(4, 7), 3),
    ],
)
def test_simulated_false_alarms(design, seeds_a, seeds_b, repeats):
    random = Random(0)
    alarms = [
        fmean(compare_batches(*simulated(random, agent, seeds_a, seeds_b, repeats))["regressed"] for _ in range(DRAWS))
        for agent in AGENTS
    ]
    print(f"\n| {design} | " + " | ".join(f"{share:.1%}" for share in alarms) + " |")
    assert 0 < max(alarms) < 0.05


@pytest.mark.parametrize(("agent", "least_gain"), [("deterministic", 0.5), ("steady", 0.2), ("erratic", -0.05)])
def test_simulated_power(agent, least_gain):
    random = Random(0)
    batches = [simulated(random, agent, range(1, 11), range(1, 11), loss=0.1) for _ in range(DRAWS)]
    blind = fmean(compare_batches(unpaired(a), unpaired(b))["regressed"] for a, b in batches)
    paired = fmean(compare_batches(a, b)["regressed"] for a, b in batches)
    print(f"\n| {agent} | {blind:.0%} | {paired:.0%} |")
    assert paired - blind > least_gain
