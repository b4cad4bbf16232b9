"""Which record, field and call are behind a failed check of the task. Nothing here runs for one that passed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, Literal, NamedTuple

from silo_mcp.caching import cached_property
from silo_mcp.grading.answer import Answer
from silo_mcp.grading.checks import Check
from silo_mcp.grading.conduct import Conduct
from silo_mcp.grading.results import Cause, Evidence, was_given
from silo_mcp.world.records import PlainRecord, key_of, to_json, wire_names
from silo_mcp.world.table import Write
from silo_mcp.world.world import World, repeat_writes

_MOST_EVIDENCE = 20
_MOST_TRIALS = 12
"""Each runs `verify` once more."""

Row = tuple[type[PlainRecord], Any]
Bearing = Literal["harms", "bears", "both", "idle"]
"""Without a write the check does better; or it reads otherwise; or either, but a goal does worse; or nothing moves."""


class Spot(NamedTuple):
    """A field of a record, or with no field the whole record."""

    row: Row
    field: str | None = None


class Tracer:
    """`expect` and its like name their fields. A plain check does not, so it is tried again without each write."""

    def __init__(
        self,
        checks: list[Check],
        before: World,
        after: World,
        answer: Answer,
        conduct: Conduct[Any],
        verify: Callable[[World], list[Check]],
    ) -> None:
        self._checks, self._before, self._after = checks, before, after
        self._answer, self._conduct, self._verify = answer, conduct, verify
        self._trials: dict[Spot | int | None, dict[str, Check]] = {}

    def call_that_set(self, record: PlainRecord, field: str) -> int | None:
        return self._call(Spot(_row(record), field))

    def evidence(self, check: Check) -> list[Evidence]:
        return list(islice(self._as_blamed(check) if check.blamed else self._trace(check), _MOST_EVIDENCE))

    def cause(self, check: Check) -> Cause:
        wrong, needless = map(self._written_among, check.blamed or ((), ()))
        return "needless" if needless else "wrong" if wrong else "undone"

    def _written_among(self, records: Iterable[PlainRecord]) -> list[Row]:
        return [row for row in dict.fromkeys(map(_row, records)) if row in self._writes]

    def _as_blamed(self, check: Check) -> Iterator[Evidence]:
        """The task names the records, so nothing is tried again. Of several edits to one, none is singled out."""
        rows = self._written_among(chain.from_iterable(check.blamed or ()))
        for row in rows:
            spots = self._spots(row) if self._has_one_maker(row) or not all(self._versions(row)) else []
            yield from [self._entry(spot, self._call(spot)) for spot in spots] or [self._entry(Spot(row), None)]
        yield from (self._entry(Spot(row), None) for row in dict.fromkeys(map(_row, check.about)) if row not in rows)

    def _trace(self, check: Check) -> Iterator[Evidence]:
        named = [Spot(_row(record), name) for record, name in (*check.wrong, *check.unlike)]
        if not check.about:
            named += [spot for key, found in check.missed for spot in self._holding(key, found)]
        yield from (self._entry(spot, self._call(spot)) for spot in dict.fromkeys(named))
        explained = {spot.row for spot in named}
        rows = [row for row in dict.fromkeys(map(_row, check.about)) if row not in explained]
        suspects = self._suspects(check, list(self._writes) if check.kind == "guard" and not check.about else rows)
        yield from (self._entry(spot, self._call(spot)) for spot in suspects)
        yield from (self._entry(Spot(row), None) for row in rows if not any(spot.row == row for spot in suspects))

    def _entry(self, spot: Spot, call: int | None) -> Evidence:
        kind, key = spot.row
        entry: Evidence = {"table": self._after.blueprint.table(kind).name, "id": key}
        if spot.field:
            entry["field"] = wire_names(kind)[spot.field]
        if call:
            entry["callId"] = call
        return entry

    @cached_property
    def _writes(self) -> dict[Row, list[tuple[int, Write]]]:
        writes: dict[Row, list[tuple[int, Write]]] = {}
        for call, write in self._after.history.writes:
            writes.setdefault(_written(write), []).append((call, write))
        return writes

    def _versions(self, row: Row) -> tuple[Any, Any]:
        return self._before.table(row[0]).get(row[1]), self._after.table(row[0]).get(row[1])

    def _call(self, spot: Spot) -> int | None:
        """The call that left the spot as it is; None if it is as the run found it."""
        (old, new), name = self._versions(spot.row), spot.field
        if old == new or (name and old and new and getattr(old, name) == getattr(new, name)):
            return None
        for call, write in self._writes.get(spot.row, [])[::-1]:
            if not (write.old and write.new) or (name and getattr(write.old, name) != getattr(write.new, name)):
                return call
        return None

    def _changed(self, row: Row) -> list[str]:
        old, new = self._versions(row)
        ignored, names = self._after.blueprint.table(row[0]).bookkeeping_fields, wire_names(row[0])
        return [name for name in names if names[name] not in ignored and getattr(old, name) != getattr(new, name)]

    def _holding(self, key: Any, found: Any) -> list[Spot]:
        """For `expect_values`, which knows no records: the one that has this key, or the new ones that refer to it."""
        kinds = [spec.record for spec in self._after.blueprint.tables if not spec.bookkeeping]
        own = [(kind, key) for kind in kinds if isinstance(key, str | int) and key in self._after.table(kind)]
        new = [row for row in self._writes if row[0] in kinds and self._versions(row)[0] is None and row not in own]
        referring = [row for row in new if (now := self._versions(row)[1]) and key in vars(now).values()]
        holders = [
            Spot(row, name)
            for row in (*own, *referring)
            for name, value in vars(self._versions(row)[1]).items()
            if found is not None and type(value) is type(found) and value == found
        ]
        # Several fields may hold the value by chance, and a number may be a key in several tables.
        touched = [spot for spot in holders if self._call(spot)]
        if any(spot.row == touched[0].row for spot in holders if touched and spot not in touched):
            return [Spot(touched[0].row)]
        holders = touched or holders
        if len(holders) == 1:
            return holders
        own = own if len(own) == 1 else []
        edits = [spot for row in own if found is not None and row in self._writes for spot in self._spots(row)]
        referring = referring if found is not None else []
        return [*map(Spot, referring)] or edits or [*map(Spot, own)]

    def _suspects(self, check: Check, rows: list[Row]) -> list[Spot]:
        """Of the writes to these records, those that a plain check has most against."""
        spots = [spot for row in rows if row in self._writes for spot in self._spots(row) if self._call(spot)]
        bearings = {spot: self._bearing(check, spot) for spot in spots}
        # Where a step is plainly missing, right writes fall short too; a closing goal waits on all the others.
        in_doubt = check.closes or self._has_gap or not check.about
        if harmful := [spot for spot in spots if bearings[spot] == "harms"]:
            # Where leaving out either of two records would do, the later was the one too many.
            last = max(harmful, key=lambda spot: self._call(spot) or 0)
            is_excess = not last.field and self._without(last)[check.label].passed
            return [spot for spot in harmful if not is_excess or self._call(spot) == self._call(last)]
        # Only the last message can have been meant to close the job, and it cannot tell of what was not done.
        messages = [spot for spot in spots if spot.row[0] in self._messages]
        excused = messages if len(self._unmet) > 1 else sorted(messages, key=lambda spot: self._call(spot) or 0)[:-1]
        spots = [spot for spot in spots if spot not in excused and (spot.field or self._has_one_maker(spot.row))]
        for bearing in () if in_doubt else ("bears", "both", "idle"):
            if found := [spot for spot in spots if bearings[spot] == bearing]:
                return found if len(set(map(self._call, found))) == 1 else []
        return []

    def _has_one_maker(self, row: Row) -> bool:
        return len({call for call, _ in self._writes[row]}) == 1

    def _spots(self, row: Row) -> list[Spot]:
        return [Spot(row, name) for name in self._changed(row)] if all(self._versions(row)) else [Spot(row)]

    @cached_property
    def _unmet(self) -> list[Check]:
        return [one for one in self._checks if one.kind == "goal" and one.required and not one.passed]

    @cached_property
    def _messages(self) -> set[type]:
        return {outward.records.kind for outward in self._conduct.outward_messages}

    @cached_property
    def _has_gap(self) -> bool:
        """Whether an unmet goal is only about records that the agent left alone, or about one that is not there."""
        return any(
            not any(_row(record) in self._writes for record in goal.about)
            for goal in self._unmet
            if not (goal.answer or goal.missed or goal.closes)
        )

    def _bearing(self, check: Check, spot: Spot) -> Bearing | None:
        without = self._without(spot)
        if not (same := without.get(check.label)):
            return None
        is_needed = any(without.get(other.label, other).done < other.done for other in self._checks)
        if same.done > check.done:
            return "both" if is_needed and check.kind == "goal" else "harms"
        if same.detail != check.detail:
            # Counting towards a goal changes its detail too.
            return "bears" if not is_needed else "both" if check.kind == "goal" and check.of == 1 else None
        return "idle" if not is_needed and self._was_chosen(spot) else None

    def _was_chosen(self, spot: Spot) -> bool:
        given = next((made.input for made in self._answer.calls if made.call == self._call(spot)), None)
        return not spot.field or was_given(to_json(getattr(self._versions(spot.row)[1], spot.field)), given)

    def _without(self, spot: Spot) -> dict[str, Check]:
        """The checks by label, had this field not been changed, or the call that added this record not been made."""
        trial = spot if spot.field else self._call(spot)
        if trial not in self._trials and len(self._trials) < _MOST_TRIALS:
            self._trials[trial] = {}
            # No tool would leave the world so, and `verify` need not cope with it.
            with suppress(Exception):
                world = self._before.fork().lock("verify")
                for call, write in self._without_field(spot) if spot.field else self._without_call(self._call(spot)):
                    repeat_writes(world, [write], call)
                self._trials[trial] = {check.label: check for check in self._verify(world)}
        return self._trials.get(trial, {})

    def _without_field(self, spot: Spot) -> Iterator[tuple[int, Write]]:
        kept = {str(spot.field): getattr(self._versions(spot.row)[0], str(spot.field))}
        for call, write in self._after.history.writes:
            if _written(write) == spot.row:
                old, new = (record and record.model_copy(update=kept) for record in (write.old, write.new))
                write = write._replace(old=old, new=new)
            yield call, write

    def _without_call(self, left_out: int | None) -> Iterator[tuple[int, Write]]:
        writes = self._after.history.writes
        never_added = {_written(write) for call, write in writes if call == left_out and write.old is None}
        return ((call, write) for call, write in writes if call != left_out and _written(write) not in never_added)


def _written(write: Write) -> Row:
    return write.table.record, write.key


def _row(record: PlainRecord) -> Row:
    return type(record), key_of(record)
