"""Writes as the trace stores them, and in order as checks see them."""

from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import ValidationError

from silo_mcp.world.builder import Values
from silo_mcp.world.diff import Change, Fields
from silo_mcp.world.records import Key, PlainRecord, key_of, python_names, require_fields, wire_names
from silo_mcp.world.table import Table, Write, new_write

R = TypeVar("R", bound=PlainRecord)

LOST_IN_JSON = (
    "does not come back the same from JSON, in which a run is stored and graded. Give each field one exact type, "
    "with no exclude, serializer or strict mode; to hide or reword a field, return another Model from the tool."
)


def describe(write: Write) -> Change:
    """The write as it is stored. Only `read_back` shows that it can be."""
    table, key, old, new = write.table.name, write.key, write.old, write.new
    if old is None:
        return {"table": table, "id": key, "op": "add", "after": _stored(new, None)}
    if new is None:
        return {"table": table, "id": key, "op": "remove", "before": _stored(old, None)}
    fields = _differing(old.__dict__, new.__dict__, wire_names(type(new)))
    return {"table": table, "id": key, "op": "update", "before": _stored(old, fields), "after": _stored(new, fields)}


def _differing(was: Values, now: Values, names: Iterable[str]) -> set[str]:
    return {name for name in names if now[name] is not was[name] and now[name] != was[name]}


def folded(writes: Iterable[Write]) -> list[Write]:
    """Fewer writes with the same outcome: each update joins the row's last write, unless it would undo that."""
    kept: list[Write] = []
    last: dict[tuple[str, Key], int] = {}
    for write in writes:
        row = write.table.name, write.key
        if write.old is not None and write.new is not None and (place := last.get(row)) is not None:
            table, key, old, _, edit, highest, validated = kept[place]
            if old is None or old.__dict__ != write.new.__dict__:
                kept[place] = new_write((table, key, old, write.new, edit, highest, validated and write.validated))
                continue
        last[row] = len(kept)
        kept.append(write)
    return kept


def _stored(record: PlainRecord, fields: set[str] | None) -> Any:
    return record.__pydantic_serializer__.to_python(record, mode="json", include=fields, round_trip=True)


def read_back(write: Write, stored: Fields | None = None) -> Values:
    """The write's doubtful values as they come back from JSON. `stored` is its `after`, if the caller has that.

    A run is graded from its trace, so a value that does not come back from it would give a wrong verdict.
    """
    old, new = write.old, write.new
    if new is None:
        return {}
    doubtful = write.table.seed.builder.doubtful if write.validated else set(new.__dict__)
    if doubtful and old is not None:
        doubtful = _differing(old.__dict__, new.__dict__, doubtful)
    return _round_trip(write, stored, doubtful) if doubtful else {}


def _round_trip(write: Write, stored: Fields | None, doubtful: set[str]) -> Values:
    new, seed = write.new, write.table.seed
    builder = seed.builder
    is_by_field = write.validated and builder.by_field
    if stored is None:
        stored = _stored(new, doubtful if is_by_field or write.old else None)
    try:
        if is_by_field:
            wire = wire_names(seed.record)
            again = builder.updated(new, {name: stored[wire[name]] for name in doubtful}, seed.context)
        else:
            values = _by_python_name(seed.record, stored)
            again = builder.validated((write.old.__dict__ if write.old else {}) | values, seed.context)
    except (ValidationError, AttributeError) as error:
        raise TypeError(f"A {seed.record.__name__} {LOST_IN_JSON} {error}") from None
    if again.__dict__ != new.__dict__:
        lost = next(name for name, value in new.__dict__.items() if value != again.__dict__[name])
        raise TypeError(f"{seed.record.__name__}.{lost} {LOST_IN_JSON}")
    return {name: again.__dict__[name] for name in doubtful}


def _by_python_name(record: type[PlainRecord], stored: Fields) -> Values:
    names = python_names(record)
    return {names.get(wire, wire): value for wire, value in stored.items()}


def redo(table: Table[Any], change: Change) -> None:
    if change["op"] == "remove":
        table.remove(change["id"])
        return
    fields = _by_python_name(table.record, change["after"])
    if change["op"] == "add":
        table.add(**fields)
    else:
        table.update(change["id"], **fields)


class History:
    """Every write of a run with the number of its call, for rules about order. Undone edits are here too."""

    def __init__(self) -> None:
        self.writes: list[tuple[int, Write]] = []

    def added(self, record: PlainRecord) -> int | None:
        """The call that added `record`."""
        return next((call for call, write in self._of(record) if write.old is None), None)

    def changed(self, record: PlainRecord, *fields: str, **values: Any) -> int | None:
        """The first call that changed one of `fields`, or that gave the record all of `values`."""
        require_fields(type(record), [*fields, *values])

        def holds(row: Any) -> bool:
            return row is not None and all(getattr(row, name) == value for name, value in values.items())

        for call, (_, _, old, new, *_) in self._of(record):
            if values:
                if holds(new) and not holds(old):
                    return call
            elif old and new and (not fields or any(getattr(old, name) != getattr(new, name) for name in fields)):
                return call
        return None

    def as_added(self, record: R) -> R:
        """`record` as the call that added it left it: a message as it was sent, whatever became of it."""
        call = self.added(record)
        return next((new for made, new in reversed(self.versions(record)) if made == call and new), record)

    def versions(self, record: PlainRecord) -> list[tuple[int, Any]]:
        """Each call that wrote `record`, with the record as that write left it (None if removed)."""
        return [(call, write.new) for call, write in self._of(record)]

    def _of(self, record: PlainRecord) -> list[tuple[int, Write]]:
        kind, key = type(record), key_of(record)
        return [(call, write) for call, write in self.writes if write.key == key and write.table.record is kind]
