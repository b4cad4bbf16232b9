"""Intervals and exact tests on counts of passes. `statistics.py` makes the counts from a batch's runs.

The intervals are approximate. They are wider than needed when tasks are alike, and can cover less than 95% when there
are very few tasks or the true rate is close to 0 or 1. docs/statistics.md gives the measured error rates.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import exp, hypot, lgamma, log, prod, sqrt
from statistics import NormalDist, fmean, pvariance
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
# Above this variance the normal curve is as good as the exact distribution, which gets slow.
_LARGEST_EXACT_VARIANCE = 400
_NEGLIGIBLE = 1e-15
# Chances that are equal on paper may differ in their last digits.
_TIE = 1 + 1e-7


class Tally(NamedTuple):
    passed: int
    total: int

    @property
    def rate(self) -> float:
        return self.passed / self.total


Interval = tuple[float, float]
Pair = tuple[Tally, Tally]
"""Runs of the first batch and of the second that an unchanged agent is equally likely to pass."""
Chances = dict[int, float]
"""The chance of each number of passes."""


def chance_of_as_many(tally: Tally, rate: float) -> float:
    """That independent runs, each passed at `rate`, give this many passes or more."""
    n = tally.total
    return sum(
        exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(rate) + (n - k) * log(1 - rate))
        for k in range(tally.passed, n + 1)
    )


def pooled(pairs: Sequence[Pair]) -> Pair:
    before, after = (
        Tally(sum(one.passed for one in side), sum(one.total for one in side)) for side in zip(*pairs, strict=True)
    )
    return before, after


def matched_rates(pairs: Sequence[Pair]) -> tuple[float, float]:
    """Each batch's pass rate with the same weight on a pair (Mantel and Haenszel's), however often each ran it."""
    if _in_proportion(pairs):
        before, after = pooled(pairs)
        return before.rate, after.rate
    weights = [before.total * after.total / (before.total + after.total) for before, after in pairs]
    return fmean([pair[0].rate for pair in pairs], weights), fmean([pair[1].rate for pair in pairs], weights)


def pass_rate_interval(tasks: Sequence[Tally]) -> Interval:
    """A 95% Wilson interval, on the number of independent runs that these clustered runs are worth.

    That lies between the number of tasks and the number of runs. With p the pass rate, V its cluster-robust variance
    and T the number of tasks (Kish's effective number, if their runs are unequal), it is `T / spread`, where `spread =
    (T² V + 1) / (T p (1 - p) + 1)`, at most 1. With one task, the interval speaks of that task alone.
    """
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


def difference_interval(tasks: Sequence[Sequence[Pair]]) -> Interval:
    """A 95% interval for the mean change in a task's pass rate."""
    differences = [after - before for before, after in map(matched_rates, tasks)]
    mean = fmean(differences)
    if len(tasks) == 1:
        # Newcombe's interval for two independent proportions.
        before, after = pooled(tasks[0])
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
    """The chance that the second batch gets this few passes if each pair's results were dealt out at random."""
    observed = sum(after.passed for _, after in pairs)
    moments = [_moments(pair) for pair in pairs]
    variance = sum(variance for _, variance in moments)
    if variance > _LARGEST_EXACT_VARIANCE:
        return NormalDist(sum(mean for mean, _ in moments), sqrt(variance)).cdf(observed + 0.5)
    return min(1.0, _at_most(observed, _dealt_in_all(pairs)))


def chances_of_task_drops(tasks: Sequence[Sequence[Pair]]) -> list[float]:
    """For each task, the chance that luck alone gives some task of the batch a drop as unlikely as this one's.

    Tasks that passed or failed throughout cannot show a drop, so they do not blunt the test as they would with
    Bonferroni's correction.
    """
    kinds = [tuple(sorted(pairs)) for pairs in tasks]
    dealt = {kind: _dealt_in_all(kind) for kind in set(kinds)}
    own = [_at_most(pooled(kind)[1].passed, dealt[kind]) for kind in kinds]
    attainable = {kind: [0.0, *accumulate(chances.values())] for kind, chances in dealt.items()}

    def chance_of_none(level: float) -> float:
        return prod(1 - attainable[kind][bisect_right(attainable[kind], level * _TIE) - 1] for kind in kinds)

    anywhere = {level: 1 - chance_of_none(level) for level in set(own)}
    return [anywhere[level] for level in own]


def tasks_that_dropped(tasks: Sequence[Sequence[Pair]], false_alarms: float) -> list[bool]:
    """Two tests share `false_alarms`, as each sees what the other cannot.

    Seed by seed, a steady agent's few lost runs stand out from the many that it always fails. But four seeds that are
    all lost are then only four tosses of a coin, while 4/4 against 0/4 is one deal in seventy.
    """
    by_seed = chances_of_task_drops(tasks)
    if all(len(pairs) == 1 for pairs in tasks):
        return [chance <= false_alarms for chance in by_seed]
    # Pooling seeds that the batches ran in different proportions would mistake a harder mix for a worse agent.
    whole = chances_of_task_drops([[pooled(pairs)] if _in_proportion(pairs) else pairs for pairs in tasks])
    return [one <= 0.4 * false_alarms or other <= 0.6 * false_alarms for one, other in zip(by_seed, whole, strict=True)]


def _in_proportion(pairs: Sequence[Pair]) -> bool:
    return len({before.total / after.total for before, after in pairs}) == 1


def _wilson(rate: float, size: float) -> Interval:
    pull = _Z**2 / size
    centre = (rate + pull / 2) / (1 + pull)
    margin = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return 0.0 if rate == 0 else centre - margin, 1.0 if rate == 1 else centre + margin


def _dealt_passes(pair: Pair) -> Chances:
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


def _dealt_in_all(pairs: Iterable[Pair]) -> Chances:
    """`_dealt_passes` summed over the pairs, in rising order. Thousands of seeds give few kinds of pair."""
    total = {0: 1.0}
    for pair, times in Counter(pairs).items():
        doubled = _dealt_passes(pair)
        for bit in range(times.bit_length()):
            doubled = _sum_of(doubled, doubled) if bit else doubled
            total = _sum_of(total, doubled) if times >> bit & 1 else total
    return dict(sorted(total.items()))


def _at_most(passes: int, chances: Chances) -> float:
    return sum(chance for dealt, chance in chances.items() if dealt <= passes)


def _sum_of(first: Chances, second: Chances) -> Chances:
    sums: Chances = {}
    for added, weight in second.items():
        if weight > _NEGLIGIBLE:
            for value, chance in first.items():
                sums[value + added] = sums.get(value + added, 0.0) + chance * weight
    return {value: chance for value, chance in sums.items() if chance > _NEGLIGIBLE}


def _log_comb(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
