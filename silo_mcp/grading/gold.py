"""Checking that the world changed as a list of gold calls would have changed it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from silo_mcp.errors import UsageError
from silo_mcp.grading.allowances import Allowance, may_add, may_change, may_remove, may_set, values_at
from silo_mcp.grading.checks import Checks, goal
from silo_mcp.text import listing, one_line
from silo_mcp.world.blueprint import TableSpec
from silo_mcp.world.diff import SCALARS, differences, show_value
from silo_mcp.world.fields import FREE_TEXT, has_mark
from silo_mcp.world.records import Json, PlainRecord, key_of, python_names, to_json, wire_names
from silo_mcp.world.references import references_in
from silo_mcp.world.tools import Outcome
from silo_mcp.world.world import World, repeat_writes

GoldCall = Mapping[str, Any]
"""`{"tool": ..., "arguments": {...}}`, with `"mayFail": true` if it is meant to be refused."""
Normalise = Callable[[str, str, Json], Json]
"""Takes a table, a field and its JSON value, and gives the value to compare."""
_Pair = tuple[TableSpec, PlainRecord, PlainRecord]
"""A table, a record that the gold calls added to it, and the agent's twin of that."""

MEND_GOLD = 'Mend the call, or add "mayFail": true to one that is meant to be refused.'
_STEM = re.compile(r"^(\D+)(?=\d+$)")


class RefusedGold(UsageError):
    """The gold calls do not do their job, so the world that they leave is nothing to grade against."""

    def __init__(self, refusals: Mapping[int, str]) -> None:
        self.refusals = refusals
        """A sentence for each, by its position."""
        super().__init__(" ".join([*refusals.values(), MEND_GOLD]))


class BrokenGold(RuntimeError):
    """A tool crashed on a gold call."""

    def __init__(self, message: str, tool: str) -> None:
        super().__init__(message)
        self.tool = tool


def play_gold(calls: Sequence[GoldCall], send: Callable[[str, Json], Outcome]) -> list[Outcome]:
    """Make every call, and then raise `RefusedGold` for all that were refused against the author's intent."""
    outcomes, refusals = [], {}
    for position, call in enumerate(calls, 1):
        outcomes.append(outcome := send(call["tool"], call.get("arguments") or {}))
        which = f"Gold call {position} of {len(calls)} ({one_line(call['tool'])})"
        if outcome.crash:
            raise BrokenGold(f"{which} broke. {outcome.crash}", call["tool"]) from outcome.crash.cause
        if outcome.is_error and not call.get("mayFail"):
            said = outcome.output.get("message", outcome.output) if isinstance(outcome.output, dict) else outcome.output
            reason = show_value(said, 160)
            refusals[position] = f"{which} is refused: {reason}{'' if reason.endswith(('.', '?', '…')) else '.'}"
    if refusals:
        raise RefusedGold(refusals)
    return outcomes


class Gold:
    """`yield from Gold(before, after, calls)` gives one goal, and allows just the changes that `calls` make.

    Bookkeeping is ignored, and so is the wording of `FreeText`. Added records are paired by content, so other ids
    pass where the table or the tool makes them, unless `same_keys` is set. References to them follow. A key that the
    caller chooses, such as a name or a path, is content. Each changed field, added record and removed record is one
    step of the goal. `normalise(table, field, value)` gives the JSON value to compare.

    Raises `RefusedGold` if a call is refused that has no `"mayFail": true`. The run is then an `error`.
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
        self._calls = list(calls)
        self._outcomes = play_gold(self._calls, self._gold.call)
        self._made_keys: dict[tuple[str, Any], bool] = {}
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
        pairs: list[_Pair] = []
        for _ in range(len(wanted)):
            # A record that refers to another new one can be paired only after that one has been.
            while (unpaired := [one for one in wanted if not self._pair(*one, spare, pairs)]) != wanted:
                wanted = unpaired
            if not (parted := self._part_mistaken(pairs, spare)):
                break
            wanted += parted
        self._allowances += [may_add(twin) for _, _, twin in pairs]
        for spec, row in wanted:
            options = spare[spec.name]
            nearest = min(options, key=lambda other: len(self._explain(spec, row, other)), default=None)
            if nearest is None:
                self._misses.append((f"{spec.name} lacks a new record like {show_value(to_json(row), 300)}", None))
            else:
                self._misses.append((", ".join(self._explain(spec, row, nearest)), nearest))
        self._strays += sum(map(len, spare.values()))

    def _pair(self, spec: TableSpec, row: PlainRecord, spare: dict[str, list[Any]], pairs: list[_Pair]) -> bool:
        twin = next((other for other in spare[spec.name] if not self._explain(spec, row, other)), None)
        if twin is not None:
            spare[spec.name].remove(twin)
            self._gold_keys[spec.record.__name__, key_of(twin)] = key_of(row)
            pairs.append((spec, row, twin))
        return twin is not None

    def _part_mistaken(self, pairs: list[_Pair], spare: dict[str, list[Any]]) -> list[tuple[TableSpec, PlainRecord]]:
        """Two records may have matched by holding the same id, which has since turned out to name different records."""
        mistaken = [pair for pair in pairs if self._explain_content(*pair)]
        for spec, row, twin in mistaken:
            pairs.remove((spec, row, twin))
            spare[spec.name].append(twin)
            del self._gold_keys[spec.record.__name__, key_of(twin)]
        return [(spec, row) for spec, row, _ in mistaken]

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
        key = spec.record.__key__
        other_key = list(self._explain_field(spec, key, wanted, got, prose_is_free=True))
        unlike = self._explain_content(spec, wanted, got)
        if self._same_keys or not other_key:
            return other_key + unlike
        # A key that the caller chose, such as a name or a path, is content like any other field.
        is_free = self._is_made(spec, wanted) or (not unlike and self._would_get_key(spec, wanted, got))
        return unlike if is_free else other_key + unlike

    def _explain_content(self, spec: TableSpec, wanted: PlainRecord, got: PlainRecord) -> list[str]:
        names = [name for name in self._fields(spec) if name != spec.record.__key__]
        return [line for name in names for line in self._explain_field(spec, name, wanted, got, prose_is_free=True)]

    def _is_made(self, spec: TableSpec, row: PlainRecord) -> bool:
        """Whether the key of a gold record says nothing of it: its call, made twice, gives a twin another key."""
        key = key_of(row)
        if self._gold.table(spec.name).generated(key):
            return True
        if (spec.name, key) not in self._made_keys:
            position, world = self._origin(spec, row), self._before.fork()
            world.apply(change for outcome in self._outcomes[: position + 1] for change in outcome.changes)
            call = self._calls[position]
            twins = self._twins_added(world, spec, world.table(spec.name)[key], call["tool"], call.get("arguments"))
            # In `BILLING-7` the tool made the number, but the rest may be all that says where the record went.
            only_in_key = _words(call.get("arguments")) - _words(_without_key(row))
            self._made_keys[spec.name, key] = any(not only_in_key & _words(key) & _words(one) for one in twins - {key})
        return self._made_keys[spec.name, key]

    def _would_get_key(self, spec: TableSpec, wanted: PlainRecord, got: PlainRecord) -> bool:
        """Whether the gold call, made in place of the agent's own, would have given the key that the agent got."""
        if (moment := self._after.history.added(got)) is None:
            return False
        world, call = self._before.fork(), self._calls[self._origin(spec, wanted)]
        repeat_writes(world, (write for number, write in self._after.history.writes if number < moment), 0)
        own_keys = {gold: own for (_, own), gold in self._gold_keys.items() if isinstance(gold, str)}
        world.call(call["tool"], _renamed(call.get("arguments"), own_keys))
        twin = world.table(spec.name).get(key_of(got))
        return twin is not None and not self._explain_content(spec, wanted, twin)

    def _origin(self, spec: TableSpec, row: PlainRecord) -> int:
        """The position of the gold call that added `row`."""
        added = (spec.name, key_of(row), "add")
        return max(
            position
            for position, outcome in enumerate(self._outcomes)
            if any((change["table"], change["id"], change["op"]) == added for change in outcome.changes)
        )

    def _twins_added(self, world: World, spec: TableSpec, row: PlainRecord, tool: str, arguments: Json) -> set[Any]:
        changes, table = world.call(tool, arguments).changes, world.table(spec.name)
        added = [table.get(one["id"]) for one in changes if one["op"] == "add" and one["table"] == spec.name]
        names = [name for name in self._fields(spec) if name != spec.record.__key__]
        return {key_of(new) for new in added if new and all(getattr(new, one) == getattr(row, one) for one in names)}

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
                return {swaps.get(name, name): swap(inner, f"{path}.{name}") for name, inner in item.items()}
            if isinstance(item, list):
                return [swap(inner, f"{path}.{position}") for position, inner in enumerate(item)]
            return swaps.get(item, item) if isinstance(item, str) else numbers.get((path, item), item)

        return swap(value, wire)


def _without_key(row: PlainRecord) -> Json:
    return to_json([value for name, value in row if name != row.__key__])


def _words(value: Json) -> set[str]:
    if isinstance(value, dict | list):
        return {word for item in (value.values() if isinstance(value, dict) else value) for word in _words(item)}
    words = re.findall(r"[^\W_]+", str(value).casefold())
    # `EU7` is two words, but a hash is one.
    return {part for word in words for part in (_STEM.split(word) if _STEM.match(word) else [word]) if part}


def _renamed(value: Json, names: Mapping[str, Any]) -> Json:
    if isinstance(value, dict):
        return {name: _renamed(item, names) for name, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value
