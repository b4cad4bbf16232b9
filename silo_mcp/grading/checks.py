"""What `verify` yields: goals, guards, metrics and allowances."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from silo_mcp.grading.allowances import Allowance
from silo_mcp.grading.results import AnswerMiss
from silo_mcp.text import listing, one_line
from silo_mcp.world.records import PlainRecord, key_of, noun_for, require_fields, to_json, wire_names
from silo_mcp.world.table import Table

if TYPE_CHECKING:
    from silo_mcp.grading.acts import Rule

K = TypeVar("K")
R = TypeVar("R", bound=PlainRecord)
Records = PlainRecord | Iterable[PlainRecord] | None


@dataclass(slots=True, unsafe_hash=True)
class Check:
    """A goal or a guard, as `goal`, `guard` and the `expect` functions give it. Yield it from `verify`.

    Only the function that makes one fills it in. A frozen class is several times as slow to make.
    """

    label: str
    kind: Literal["goal", "guard"]
    done: int
    of: int
    detail: str = ""
    required: bool = True
    weight: float = 1.0
    about: tuple[PlainRecord, ...] = ()
    """The records that a reader of a failure should look at."""
    answer: AnswerMiss | None = None
    subjects: tuple[PlainRecord, ...] = ()
    """Further records that it is about, right or wrong. Like `about`, they are part of the job."""
    wrong: tuple[tuple[PlainRecord, str], ...] = ()
    """The records and fields that hold a wrong value."""
    closes: bool = False
    unlike: tuple[tuple[PlainRecord, str], ...] = ()
    """Further fields for a reader of a failure to look at. Unlike `wrong`, they may be right for another goal."""
    missed: tuple[tuple[Any, Any], ...] = ()
    """Of `expect_values`: each key that is not right, with what was found."""
    blamed: tuple[tuple[PlainRecord, ...], tuple[PlainRecord, ...]] | None = None
    """Of `blame`: the records that were written wrongly, and those that were not to be written at all."""

    @property
    def passed(self) -> bool:
        return self.done == self.of


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    value: float


@dataclass(frozen=True, slots=True)
class Rubric:
    statement: str


@dataclass(frozen=True, slots=True)
class Scope:
    """What a task says about annotations: further records that are part of its job, or a kind that it grades itself."""

    records: tuple[PlainRecord, ...] = ()
    graded: tuple[type[PlainRecord], tuple[str, ...]] | None = None


Checks = Iterator["Check | Allowance | Metric | Rubric | Scope | Rule"]
"""What `verify` returns: goals, guards, allowances, rules and the like. A goal allows no change by itself."""


def goal(
    label: str,
    done: bool | int,
    *,
    of: int | None = None,
    what: str = "done",
    detail: str = "",
    optional: bool = False,
    weight: float = 1.0,
    about: Records = None,
) -> Check:
    """Something that must become true: a bool, or a count out of `of`, which reads `1 of 2 <what>`.

    `detail` explains a miss. Keep the label the same whatever the agent did: it ties the goal to its starting value.
    `weight` is its share of the reward. An `optional` one is not needed to pass, and weighs a quarter of that. To find
    a miss's evidence, `verify` is run again without each write to the records `about`, up to 12 times in a run.
    """
    if of is None:
        done, of = _as_bool(label, done), 1
        detail = "" if done else detail
    elif not 0 <= done <= of:
        raise ValueError(f"Goal '{label}' counts {done} of {of}.")
    else:
        detail = f"{done} of {of} {what}" + (f"; {detail}" if detail and done < of else "")
    if weight <= 0:
        raise ValueError(f"Goal '{label}' needs a positive weight.")
    return Check(label, "goal", int(done), of, detail, not optional, weight / 4 if optional else weight, _all(about))


def guard(label: str, holds: bool, detail: str = "", *, about: Records = None) -> Check:
    """Something that must stay true. It earns nothing, and breaking it makes the reward 0."""
    held = _as_bool(label, holds)
    return Check(label, "guard", int(held), 1, "" if held else detail, about=_all(about))


def expect(label: str, record: PlainRecord | None, /, **values: Any) -> Check:
    """A goal that `record` exists and has all of `values`. A miss says which fields differ.

    It allows nothing, so yield `may_change` too.
    """
    if record is None:
        return goal(label, False, detail="there is no such record")
    require_fields(type(record), values)
    if not _differing(record, values):
        return goal(label, True, about=record)
    check = goal(label, False, detail=f"{key_of(record)} {'; '.join(_misses(record, values))}", about=record)
    check.wrong = _wrong_fields([record], values)
    return check


def goal_each(label: str, records: Iterable[R], done: Callable[[R], bool], *, what: str = "done") -> Check:
    """A goal, with partial credit, that `done` is true of each of `records`. A miss names those that are left."""
    records = list(records)
    missed = [record for record in records if not _as_bool(label, done(record))]
    detail = f"not {listing(str(key_of(record)) for record in missed)}" if missed else ""
    check = goal(label, len(records) - len(missed), of=len(records), what=what, detail=detail, about=missed)
    check.subjects = tuple(records)
    return check


def expect_each(label: str, table: Any, records: Iterable[PlainRecord], /, **values: Any) -> Check:
    """A goal, with partial credit, that each of `records` now has `values` in `table` (one of `after`)."""
    require_fields(table.record, values)

    def has_values(record: PlainRecord) -> bool:
        now = table.get(key_of(record))
        return now is not None and not _differing(now, values)

    check = goal_each(label, records, has_values, what=f"have {_described(table.record, values)}")
    if check.about:
        left = (table.get(key_of(record)) for record in check.about)
        check.wrong = _wrong_fields(filter(None, left), values)
    return check


def expect_values(label: str, expected: Mapping[K, object], found: Mapping[K, object]) -> Check:
    """A goal, with partial credit, that each key of `expected` has that value in `found`. Other keys are ignored."""
    keys = [key for key, value in expected.items() if key not in found or found[key] != value]
    if not keys:
        return goal(label, len(expected), of=len(expected), what="are right")
    misses = (
        f"{key} is {_show(found[key]) if key in found else 'missing'}, expected {_show(expected[key])}" for key in keys
    )
    detail = listing(misses, separator="; ")
    check = goal(label, len(expected) - len(keys), of=len(expected), what="are right", detail=detail)
    check.missed = tuple((key, found.get(key)) for key in keys)
    return check


def expect_field(label: str, table: Table[R], field: str, expected: Mapping[Any, object]) -> Check:
    """A goal, with partial credit, that each record of `table` whose key is in `expected` has that value in `field`."""
    require_fields(table.record, [field])
    found = {key: getattr(table[key], field) for key in expected if key in table}
    check = expect_values(label, expected, found)
    check.about = tuple(table[key] for key, value in found.items() if value != expected[key])
    check.subjects = tuple(table[key] for key in found)
    check.wrong = tuple((one, field) for one in check.about)
    return check


def expect_added(label: str, table: Table[R], /, *, about: Records = None, **values: Any) -> Check:
    """A goal that the agent added a record with `values` to `table`. A miss says how those that it added differ.

    It allows nothing, so yield `may_add` too.
    """
    added = table.added()
    if table.added(**values) if values else added:
        return goal(label, True, about=[*_all(about), *added])
    misses = listing((f"{key_of(record)} {'; '.join(_misses(record, values))}" for record in added), separator="; ")
    absent = f"no {noun_for(table.record.__name__)} was added"
    detail = misses or (f"{absent}, expected one with {_described(table.record, values)}" if values else absent)
    check = goal(label, False, detail=detail, about=[*_all(about), *added])
    check.unlike = _wrong_fields(added, values)
    return check


def metric(name: str, value: float) -> Metric:
    """A named figure that is reported and averaged, but never scored."""
    return Metric(name, float(value))


def closing(check: Check) -> Check:
    """A goal that only wraps the job up, such as solving its ticket. It earns nothing until the others are met."""
    return replace(check, closes=True)


def blame(check: Check, *, wrong: Records = None, needless: Records = None) -> Check:
    """Say why a check fails: the agent wrote these records wrongly, or should have left them alone.

    If it wrote none of them, it left the work undone. This steers the evidence and the diagnosis, never the verdict.
    `verify` is then not run again to find them, so use it where that is slow, or where one goal covers several steps.
    """
    return replace(check, blamed=(_all(wrong), _all(needless)))


def rubric(statement: str) -> Rubric:
    """Something that must be true of this run, in plain words, and that only a judge can decide."""
    return Rubric(statement)


def concerns(*records: Records) -> Scope:
    """These records are part of the job too, though no fact, check or allowance names them, and may be annotated.

    Beside those, the job holds the records that the agent rightly added, and any that holds a planted order. It reaches
    the records that all these refer to, up to two steps away, and those that refer to them.
    """
    return Scope(tuple(chain.from_iterable(map(_all, records))))


def only_as_asked(kind: type[PlainRecord], *fields: str) -> Scope:
    """Here these annotations are the job itself, or would do harm, so only the task's own allowances permit them."""
    require_fields(kind, fields)
    return Scope(graded=(kind, fields))


def _wrong_fields(records: Iterable[PlainRecord], values: dict[str, Any]) -> tuple[tuple[PlainRecord, str], ...]:
    return tuple((record, name) for record in records for name in _differing(record, values))


def _differing(record: PlainRecord, values: dict[str, Any]) -> list[str]:
    return [name for name, value in values.items() if getattr(record, name) != value]


def _misses(record: PlainRecord, values: dict[str, Any]) -> list[str]:
    names = wire_names(type(record))
    return [
        f"{names[name]} is {_show(getattr(record, name))}, expected {_show(values[name])}"
        for name in _differing(record, values)
    ]


def _described(kind: type[PlainRecord], values: dict[str, Any]) -> str:
    return ", ".join(f"{wire_names(kind)[name]} {_show(value)}" for name, value in values.items())


def _show(value: Any) -> str:
    return one_line(str(to_json(value) if isinstance(value, (list, tuple, dict)) else value), 200)


def _as_bool(label: str, value: object) -> bool:
    # A list, a generator or a count would be truthy by accident.
    if not isinstance(value, bool):
        raise TypeError(f"Check '{label}' needs True or False (or a count with of=), not a {type(value).__name__}.")
    return value


def _all(records: Records) -> tuple[PlainRecord, ...]:
    return (records,) if isinstance(records, PlainRecord) else tuple(records or ())
