"""Expected values for questions that ask for the most or the least."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from silo_mcp.world.records import key_of

T = TypeVar("T")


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
