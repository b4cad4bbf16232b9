"""Checking that the world changed as a list of gold calls would have changed it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from silo_mcp.grading.allowances import Allowance, may_add, may_change, may_remove, may_set, values_at
from silo_mcp.grading.checks import Checks, goal
from silo_mcp.text import listing
from silo_mcp.world.blueprint import TableSpec
from silo_mcp.world.diff import SCALARS, differences, show_value
from silo_mcp.world.fields import FREE_TEXT, has_mark
from silo_mcp.world.records import Json, PlainRecord, key_of, python_names, to_json, wire_names
from silo_mcp.world.references import references_in
from silo_mcp.world.world import World

GoldCall = Mapping[str, Any]
"""`{"tool": ..., "arguments": {...}}`."""
Normalise = Callable[[str, str, Json], Json]
"""Takes a table, a field and its JSON value, and gives the value to compare."""


class Gold:
    """`yield from Gold(before, after, calls)` gives one goal, and allows just the changes that `calls` make.

    A gold call that is refused changes nothing. Bookkeeping is ignored, and so is the wording of `FreeText`. Added
    records are paired by content, so other generated ids pass, unless `same_keys` is set.
    """

    def __init__(
        self,
        before: World,
        after: World,
        calls: Iterable[GoldCall],
        *,
        normalise: Normalise = lambda table, field, value: value,
        same_keys: bool = False,
    ) -> None:
        self._before, self._after, self._normalise, self._same_keys = before, after, normalise, same_keys
        self._gold = before.fork()
        for call in calls:
            if crash := self._gold.call(call["tool"], call.get("arguments")).crash:
                raise RuntimeError(f"The gold call to {call['tool']} broke. {crash}")
        self._specs = [spec for spec in (*before.blueprint.tables, before.blueprint.scalars) if not spec.bookkeeping]
        self._gold_keys: dict[tuple[str, Any], Any] = {}
        """The gold key of each record that the agent added, by its class name and its own key."""
        self._allowances: list[Allowance] = []
        self._misses: list[tuple[str, PlainRecord | None]] = []
        self._expected = self._strays = 0
        self._compare_additions()
        for spec in self._specs:
            self._compare_existing(spec)

    @property
    def matches(self) -> bool:
        """Whether the two worlds ended alike, with nothing missing and nothing more."""
        return not self._misses and not self._strays

    def __iter__(self) -> Checks:
        yield goal(
            "The world changed as expected",
            self._expected - len(self._misses),
            of=self._expected,
            what="expected changes made",
            detail=listing((miss for miss, _ in self._misses), 10, "; "),
            about=[record for _, record in self._misses if record],
        )
        yield from self._allowances

    def _compare_additions(self) -> None:
        wanted = [(spec, row) for spec in self._specs for row in self._gold.table(spec.name).added()]
        spare = {spec.name: self._after.table(spec.name).added() for spec in self._specs}
        self._expected += len(wanted)
        # A record that refers to another new one can be paired only after that one has been.
        while (unpaired := [(spec, row) for spec, row in wanted if not self._pair(spec, row, spare)]) != wanted:
            wanted = unpaired
        for spec, row in wanted:
            options = spare[spec.name]
            nearest = min(options, key=lambda other: len(self._explain(spec, row, other)), default=None)
            if nearest is None:
                self._misses.append((f"{spec.name} lacks a new record like {show_value(to_json(row), 300)}", None))
            else:
                self._misses.append((", ".join(self._explain(spec, row, nearest)), nearest))
        self._strays += sum(map(len, spare.values()))

    def _pair(self, spec: TableSpec, row: PlainRecord, spare: dict[str, list[Any]]) -> bool:
        twin = next((other for other in spare[spec.name] if not self._explain(spec, row, other)), None)
        if twin is not None:
            spare[spec.name].remove(twin)
            self._gold_keys[spec.record.__name__, key_of(twin)] = key_of(row)
            self._allowances.append(may_add(twin))
        return twin is not None

    def _compare_existing(self, spec: TableSpec) -> None:
        start, gold, actual = (world.table(spec.name) for world in (self._before, self._gold, self._after))
        for row in gold.removed():
            self._expected += 1
            self._allowances.append(may_remove(row))
            if row in actual:
                self._misses.append((f"{key_of(row)} is still in {spec.name}", row))
        self._strays += sum(row in gold for row in actual.removed())
        for key in dict.fromkeys(map(key_of, gold.changed() + actual.changed())):
            old, wanted, got = start[key], gold.get(key), actual.get(key)
            if wanted is None:
                continue
            due = [name for name in self._fields(spec) if getattr(old, name) != getattr(wanted, name)]
            self._expected += len(due)
            for name in self._fields(spec):
                if got is None:
                    wrong = [f"{key} was removed"]
                elif name in due and getattr(old, name) == getattr(got, name) and self._is_prose(spec, name):
                    wrong = [f"{key} {wire_names(spec.record)[name]} is unchanged"]
                else:
                    wrong = list(self._explain_field(spec, name, wanted, got, prose_is_free=name in due))
                if name in due or not wrong:
                    self._allowances.append(may_set(name) if spec.name == SCALARS else may_change(old, name))
                if wrong and name in due:
                    self._misses.append((", ".join(wrong), None if spec.name == SCALARS else old))
                self._strays += bool(wrong) and name not in due

    def _fields(self, spec: TableSpec) -> list[str]:
        return [name for wire, name in python_names(spec.record).items() if wire not in spec.bookkeeping_fields]

    def _is_prose(self, spec: TableSpec, name: str) -> bool:
        return has_mark(spec.record.model_fields[name].rebuild_annotation(), FREE_TEXT)

    def _explain(self, spec: TableSpec, wanted: PlainRecord, got: PlainRecord) -> list[str]:
        """How an added record differs from a gold one."""
        # A key that the table did not generate, such as a name, is content like any other field.
        free_key = not self._same_keys and self._gold.table(spec.name).generated(key_of(wanted))
        names = [name for name in self._fields(spec) if not (free_key and name == spec.record.__key__)]
        return [line for name in names for line in self._explain_field(spec, name, wanted, got, prose_is_free=True)]

    def _explain_field(
        self, spec: TableSpec, name: str, wanted: PlainRecord, got: PlainRecord, *, prose_is_free: bool
    ) -> Iterator[str]:
        expected, actual = getattr(wanted, name), getattr(got, name)
        if prose_is_free and expected and actual and self._is_prose(spec, name):
            return
        wire = wire_names(spec.record)[name]
        found = to_json(actual) if name == spec.record.__key__ else self._in_gold_keys(got, wire, to_json(actual))
        if expected == actual and found == to_json(actual):
            return
        normal = partial(self._normalise, spec.name, wire)
        unlike = differences({wire: normal(to_json(expected))}, {wire: normal(found)})
        if any(values_at(wanted, got, path) for path, _, _ in unlike):
            owner = "" if spec.name == SCALARS else f"{key_of(got)} "
            for path, should_be, value in differences({wire: to_json(expected)}, {wire: found}):
                yield f"{owner}{'.'.join(path)} is {show_value(value)}, expected {show_value(should_be)}"

    def _in_gold_keys(self, record: PlainRecord, wire: str, value: Json) -> Json:
        """`value` with the keys of the agent's new records replaced by those of their gold twins."""
        renamed = {own: gold for own, gold in self._gold_keys.items() if own[1] != gold}
        if not renamed:
            return value
        references = [one for one in references_in(record) if one[0].partition(".")[0] == wire]
        targets = {key: target for _, target, key in references}
        # A plain string that is no `Ref` may name a record of any table. A number is a key only where a `Ref` stands.
        swaps = {key: gold for (kind, key), gold in renamed.items() if targets.get(key, kind) == kind}
        numbers = {(path, key): renamed.get((target, key), key) for path, target, key in references}

        def swap(item: Json, path: str) -> Json:
            if isinstance(item, dict):
                return {name: swap(inner, f"{path}.{name}") for name, inner in item.items()}
            if isinstance(item, list):
                return [swap(inner, f"{path}.{position}") for position, inner in enumerate(item)]
            return swaps.get(item, item) if isinstance(item, str) else numbers.get((path, item), item)

        return swap(value, wire)
