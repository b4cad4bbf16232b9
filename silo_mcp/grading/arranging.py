"""What `arrange` uses to vary a task by seed, and to find the one right answer to a question."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, TypeVar, cast

from silo_mcp.world.records import PlainRecord, key_of, require_fields
from silo_mcp.world.table import Table

T = TypeVar("T")


class Dice(Random):
    """A `Random` fixed by the task and seed. Its own methods give the plain form on seed 0."""

    def __init__(self, task_id: str, seed: int, size: int = 1) -> None:
        super().__init__(f"{task_id}/{seed}")
        self.plain = seed == 0
        self.size = size
        """How much work to set up. Each step from 1 doubles it."""

    def pick(self, options: Iterable[T]) -> T:
        """Any of `options`; the first on seed 0."""
        options = _listed(options, 1)
        return options[0] if self.plain else self.choice(options)

    def some(self, options: Iterable[T], count: int) -> list[T]:
        """`count` different `options`; the first ones on seed 0."""
        options = _listed(options, count)
        return options[:count] if self.plain else self.sample(options, count)

    def between(self, low: int, high: int, *, plain: int, step: int = 1) -> int:
        """A number from `low` to `high` inclusive; `plain` on seed 0."""
        return plain if self.plain else self.randrange(low, high + 1, step)


def _listed(options: Iterable[T], wanted: int) -> list[T]:
    if isinstance(options, set | frozenset):
        raise TypeError("A set's order differs between processes; sort it first.")
    options = list(options)
    if len(options) < wanted:
        raise ValueError(f"{wanted} wanted, but there are only {len(options)} to pick from.")
    return options


R = TypeVar("R", bound=PlainRecord)


def reword(table: Table[R], old: str, new: str, /, *, field: str = "text", **values: Any) -> R:
    """Replace words, such as a policy's threshold, in the one record that has `values`.

    `old` must occur exactly once, or the text that the agent reads could disagree with what the task checks.
    """
    require_fields(table.record, [field])
    record = table.one(**values)
    text = getattr(record, field)
    if (count := text.count(old)) != 1:
        raise LookupError(f"The {field} of {key_of(record)} says '{old}' {count} times, not exactly once.")
    return table.update(record, **{field: text.replace(old, new)})


class Tie(ValueError):
    """Two answers would be equally right."""


def most(options: Iterable[T], key: Callable[[T], Any]) -> T:
    """Like `max`, but a tie is a fault in the task, not a silent choice."""
    return _clear_winner(sorted(options, key=key, reverse=True), key)


def least(options: Iterable[T], key: Callable[[T], Any]) -> T:
    """Like `min`, but a tie is a fault in the task, not a silent choice."""
    return _clear_winner(sorted(options, key=key), key)


def _clear_winner(ranked: list[T], key: Callable[[T], Any]) -> T:
    if not ranked:
        raise ValueError("There is nothing to rank.")
    if len(ranked) > 1 and key(ranked[0]) == key(ranked[1]):
        first, second = (key_of(cast(Any, option)) for option in ranked[:2])
        raise Tie(f"{first} and {second} tie at {key(ranked[0])}.")
    return ranked[0]
