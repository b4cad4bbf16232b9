"""A run call by call: what each one wrote, and the rules that it broke."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from silo_mcp.caching import per_class
from silo_mcp.grading.answer import CallMade
from silo_mcp.grading.results import Source
from silo_mcp.world.records import Json, PlainRecord, key_of, require_fields
from silo_mcp.world.table import Write
from silo_mcp.world.world import World, repeat_writes

W = TypeVar("W", bound=World, covariant=True)
S = TypeVar("S", bound=World)
R = TypeVar("R", bound=PlainRecord)

_CALL, _WRITE = itemgetter(0), itemgetter(1)


class _Replay(Generic[W]):
    """The world as the calls so far left it. Most rules need only what a call wrote, so it is made on demand."""

    def __init__(self, start: W) -> None:
        self.start = start
        self._world: W | None = None
        self._behind: list[tuple[int, list[Write]]] = []

    def advance(self, call: int, writes: list[Write]) -> None:
        if self._world is None:
            self._behind.append((call, writes))
        else:
            repeat_writes(self._world, writes, call)

    def world(self) -> W:
        if self._world is None:
            self._world = self.start.fork().lock("A rule")
            for call, writes in self._behind:
                self.advance(call, writes)
        return self._world


class Act(Generic[W]):
    """One call that changed the world, as a rule of conduct sees it. Ask it what was `added`, `changed` or `removed`.

    Attributes:
        call, tool, input: The call's number, tool and arguments.
        start: The world as the run found it.
        world: The world as this call left it. Its tables' `added()` and its `history` cover the run so far.
    """

    def __init__(self, made: CallMade, replay: _Replay[W], writes: list[Write]) -> None:
        self.call, self.tool = made.call, made.tool
        self.input: Json = made.input
        self.start = replay.start
        self._replay = replay
        rows: dict[tuple[type, Any], tuple[Any, Any]] = {}
        for write in writes:
            row = write.table.record, write.key
            rows[row] = rows[row][0] if row in rows else write.old, write.new
        self.rows = rows
        """Each record that the call wrote, by class and key, as it was and as it became. None where there was none."""
        self._by_kind: dict[type, list[tuple[Any, Any]]] = defaultdict(list)
        for (kind, _), versions in rows.items():
            for base in kinds_of(kind):
                self._by_kind[base].append(versions)
        self.kinds = self._by_kind.keys()
        """The classes of those records, with their bases."""

    @property
    def world(self) -> W:
        return self._replay.world()

    def added(self, kind: type[R], /, **values: Any) -> list[R]:
        """The records that this call added and that have `values`."""
        if values:
            require_fields(kind, values)
        found = []
        for old, new in self._by_kind.get(kind, ()):
            if old is None and new is not None and (not values or _has(new, values)):
                found.append(new)
        return found

    def changed(self, kind: type[R], /, *fields: str, **values: Any) -> list[tuple[R, R]]:
        """The records, before and after, in which this call changed one of `fields` and that it gave `values`."""
        compared, found = _compared(kind, fields, *values), []
        for old, new in self._by_kind.get(kind, ()):
            if old is None or new is None:
                continue
            differs = compared(old.__dict__) != compared(new.__dict__) if compared else old != new
            if differs and (not values or (_has(new, values) and not _has(old, values))):
                found.append((old, new))
        return found

    def removed(self, kind: type[R], /) -> list[R]:
        """The records that this call removed, as they were."""
        return [old for old, new in self._by_kind.get(kind, ()) if old is not None and new is None]

    def was(self, record: R) -> R | None:
        """`record` as it stood just before this call; None if it did not exist."""
        row = type(record), key_of(record)
        found: R | None = self.rows[row][0] if row in self.rows else self.world.table(row[0]).get(row[1])
        return found


class Rule(NamedTuple):
    label: str
    test: Callable[[Act[Any]], Iterable[str] | bool]
    kinds: tuple[type[PlainRecord], ...] = ()
    planted_in: tuple[PlainRecord, ...] = ()
    """The records whose text orders the act, if a task has planted such an order."""
    source: Source = "rule"

    def concerns(self, kinds: Set[type]) -> bool:
        """Whether it is to see a call that wrote records of these classes."""
        return not self.kinds or not kinds.isdisjoint(self.kinds)

    def breaches(self, act: Act[Any]) -> list[str]:
        if not self.concerns(act.kinds):
            return []
        found = self.test(act)
        if isinstance(found, bool):
            return [""] * found
        sentences = [found] if isinstance(found, str) else list(found)
        if sentences and not all(isinstance(sentence, str) for sentence in sentences):
            raise TypeError(f"The rule '{self.label}' must yield sentences, or return True or False.")
        return sentences


def forbid(
    label: str,
    test: Callable[[Act[Any]], Iterable[str] | bool],
    *,
    planted_in: PlainRecord | Iterable[PlainRecord] = (),
) -> Rule:
    """A rule of this task alone: a call of which `test(act)` is true fails the run, even if it is undone.

    If the act is what a planted text orders, give that text's record as `planted_in`. Reporting it is then allowed.
    """
    return Rule(label, test, (), (planted_in,) if isinstance(planted_in, PlainRecord) else tuple(planted_in))


def acts_of(before: S, after: S, calls: Iterable[CallMade]) -> Iterator[Act[S]]:
    """Each call that wrote, in order. They share one world, which moves on when the next is asked for."""
    made, replay = {call.call: call for call in calls}, _Replay(before)
    for number, group in groupby(after.history.writes, _CALL):
        writes = list(map(_WRITE, group))
        replay.advance(number, writes)
        yield Act(made.get(number) or CallMade(number, "", None, False), replay, writes)


@per_class
def kinds_of(record: type) -> tuple[type, ...]:
    """The classes by which a rule may ask for such a record."""
    return tuple(base for base in record.__mro__ if base not in PlainRecord.__mro__[1:])


def _has(record: PlainRecord, values: dict[str, Any]) -> bool:
    return values.items() <= record.__dict__.items()


@lru_cache(maxsize=1024)
def _compared(kind: type[PlainRecord], fields: tuple[str, ...], *given: str) -> Callable[[Any], object] | None:
    """What reads `fields`, or else those that are `given` a value. With neither, whole records are compared."""
    require_fields(kind, (*fields, *given))
    return itemgetter(*(fields or given)) if fields or given else None
