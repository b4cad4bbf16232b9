"""Intervals and tests over pass counts. docs/statistics.md explains the methods and gives their error rates."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import exp, hypot, lgamma, prod, sqrt
from statistics import NormalDist, fmean, pvariance
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
# Above this variance the normal curve is as good as the exact distribution, which gets slow.
_LARGEST_EXACT_VARIANCE = 400
_NEGLIGIBLE = 1e-15
# Chances that are equal on paper may differ in their last digits.
_TIE = 1 + 1e-7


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
