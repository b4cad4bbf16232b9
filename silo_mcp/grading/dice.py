"""The only source of variety in a task."""

from collections.abc import Iterable
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice(Random):
    """A `Random` fixed by the task and seed. Its own methods give the plain form on seed 0."""

    def __init__(self, task_id: str, seed: int) -> None:
        super().__init__(f"{task_id}/{seed}")
        self.plain = seed == 0

    def pick(self, options: Iterable[T]) -> T:
        """Any of `options`; the first on seed 0."""
        return self.some(options, 1)[0]

    def some(self, options: Iterable[T], count: int) -> list[T]:
        """`count` different `options`; the first ones on seed 0."""
        if isinstance(options, set | frozenset):
            raise TypeError("A set's order differs between processes; sort it first.")
        options = list(options)
        if len(options) < count:
            raise ValueError(f"{count} wanted, but there are only {len(options)} to pick from.")
        return options[:count] if self.plain else self.sample(options, count)

    def between(self, low: int, high: int, *, plain: int, step: int = 1) -> int:
        """A number from `low` to `high` inclusive; `plain` on seed 0."""
        return plain if self.plain else self.randrange(low, high + 1, step)
