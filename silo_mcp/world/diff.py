"""The net effect of a run's changes, field by field. It needs only the trace, never the world."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from silo_mcp.text import one_line

SCALARS = "$world"

Path = tuple[str, ...]
Fields = dict[str, Any]
"""Stored values by their wire names."""


class Addition(TypedDict):
    table: str
    id: Any
    op: Literal["add"]
    after: Fields


class Update(TypedDict):
    """`before` and `after` hold only the fields that differ."""

    table: str
    id: Any
    op: Literal["update"]
    before: Fields
    after: Fields


class Removal(TypedDict):
    table: str
    id: Any
    op: Literal["remove"]
    before: Fields


Change = Addition | Update | Removal
"""One write, as the trace stores it. Scalars are the fields of one row in the table `SCALARS`."""

_ABSENT: Any = object()


@dataclass(slots=True)
class FieldChange:
    path: Path
    old: Any
    new: Any
    call: int

    def to_json(self) -> dict[str, Any]:
        return {"field": ".".join(self.path), "from": self.old, "to": self.new, "callId": self.call}


@dataclass(slots=True)
class RowChange:
    """What became of one row. `before` and `after` are None where it did not exist, else the fields touched."""

    table: str
    key: Any
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    steps: list[tuple[int, Change]] = field(default_factory=list)

    @property
    def op(self) -> str:
        return "add" if self.before is None else "remove" if self.after is None else "update"

    @property
    def call(self) -> int:
        """The call that last added, removed or updated the row, whichever its net change is."""
        return next((call for call, step in reversed(self.steps) if step["op"] == self.op), self.steps[-1][0])

    def fields(self) -> list[FieldChange]:
        found = differences(self.before, self.after)
        return [FieldChange(path, old, new, self._call_that_set(path)) for path, old, new in found]

    def _call_that_set(self, path: Path) -> int:
        for call, step in self.steps[:0:-1]:
            if step["op"] != "update":
                return call
            for other, _, _ in differences(step["before"], step["after"]):
                if other[: len(path)] == path[: len(other)]:
                    return call
        return self.steps[0][0]


def differences(old: Any, new: Any, path: Path = ()) -> Iterator[tuple[Path, Any, Any]]:
    """Where two JSON values differ. Objects and lists of objects are entered; money and other lists are one value."""
    if isinstance(old, dict) and isinstance(new, dict) and not (path and old.keys() == {"amount", "currency"}):
        for key in old | new:
            yield from differences(old.get(key, _ABSENT), new.get(key, _ABSENT), (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and all(isinstance(item, dict) for item in old + new):
        yield from differences(_by_position(old), _by_position(new), path)
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield path, None if old is _ABSENT else old, None if new is _ABSENT else new


def _by_position(items: list[Any]) -> dict[str, Any]:
    return {str(position): item for position, item in enumerate(items)}


def net_changes(calls: Iterable[tuple[int, list[Change]]]) -> list[RowChange]:
    """Fold each call's changes into one per row, in order of first touch. What was undone drops out."""
    rows: dict[tuple[str, Any], RowChange] = {}
    for call, changes in calls:
        for change in changes:
            before = None if change["op"] == "add" else change["before"]
            after = None if change["op"] == "remove" else change["after"]
            row = rows.get((change["table"], change["id"]))
            if row is None:
                row = rows[change["table"], change["id"]] = RowChange(change["table"], change["id"], before, after)
            else:
                if row.before is not None and before is not None:
                    row.before = row.before | {name: value for name, value in before.items() if name not in row.before}
                row.after = (row.after or {}) | change["after"] if change["op"] == "update" else after
            row.steps.append((call, change))
    # Python takes True for 1, so equal rows may differ too.
    return [row for row in rows.values() if row.before != row.after or any(differences(row.before, row.after))]


def state_diff(rows: Iterable[RowChange]) -> dict[str, Any]:
    """The content of `state-diff.json`."""
    scalars: list[dict[str, Any]] = []
    collections: dict[str, dict[str, list[Any]]] = {}
    for row in rows:
        if row.table == SCALARS:
            scalars += [{"field": ".".join(one.path), "from": one.old, "to": one.new} for one in row.fields()]
            continue
        collection = collections.setdefault(row.table, {"added": [], "removed": [], "changed": []})
        if row.op == "add":
            collection["added"].append(row.after)
        elif row.op == "remove":
            collection["removed"].append(row.before)
        else:
            collection["changed"].append({"id": row.key, "fields": [one.to_json() for one in row.fields()]})
    return {"scalars": scalars, "collections": dict(sorted(collections.items()))}


def show_value(value: Any, width: int = 60) -> str:
    """A stored value as a person would write it, on one printable line."""
    if isinstance(value, dict) and value.keys() == {"amount", "currency"} and isinstance(value["amount"], int | float):
        return one_line(f"{value['currency']} {value['amount']:,}", width)
    plain = isinstance(value, str) and value and value == value.strip()
    return one_line(value if plain else json.dumps(value, ensure_ascii=False), width)


def show_change(row: RowChange, change: FieldChange | None = None) -> str:
    """For example `OPP-005 ownerId USR-004 → USR-003 (call 3)`, or `ACT-031 added to activities (call 4)`."""
    if change is None:
        return (
            f"{show_value(row.key)} {'added to' if row.op == 'add' else 'removed from'} {row.table} (call {row.call})"
        )
    owner = "" if row.table == SCALARS else f"{show_value(row.key)} "
    name = show_value(".".join(change.path))
    return f"{owner}{name} {show_value(change.old)} → {show_value(change.new)} (call {change.call})"
