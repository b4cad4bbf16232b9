"""What a task permits, and the guard that nothing else changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel

from silo_mcp.caching import per_class
from silo_mcp.world.blueprint import bookkeeping_in
from silo_mcp.world.diff import SCALARS, FieldChange, Path, RowChange
from silo_mcp.world.fields import parts_of
from silo_mcp.world.records import PlainRecord, key_of, python_names, require_fields, to_json, wire_names
from silo_mcp.world.world import World

R = TypeVar("R", bound=PlainRecord)
Records = PlainRecord | Iterable[PlainRecord] | None
Breach = tuple[RowChange, FieldChange | None]
"""A change that nothing allows: a whole record added or removed, or one field."""


@dataclass(slots=True, unsafe_hash=True)
class Allowance:
    op: str
    rows: frozenset[tuple[type, Any]] = frozenset()
    """Particular records, by class and key."""
    fields: tuple[str, ...] = ()
    kind: type | None = None
    """For additions: any record of this class that `fits`, up to `at_most` of them."""
    fits: Callable[[Any], bool] = field(default=lambda row: True)
    at_most: int | None = None


def may_change(records: Records, *fields: str) -> Allowance:
    """These records may change in these fields, or in any if none is named.

    A dotted path reaches inside a field, and `*` stands for any position or map key: `"lines.*.quantity"`.
    """
    rows = _identities(records)
    for kind in {kind for kind, _ in rows}:
        _whole_fields(kind, fields)  # which refuses a misspelled one
    return Allowance("update", rows, fields)


def may_add(
    what: type[R] | Records, /, *, at_most: int | None = 1, where: Callable[[R], bool] | None = None, **values: Any
) -> Allowance:
    """One record of a class may be added (or `at_most`; None for any number), if it has `values` and passes `where`.

    Given records from `after` in place of a class, exactly those may have been added.
    """
    if not isinstance(what, type):
        if values or where:
            raise TypeError("may_add takes conditions only with a record class.")
        return Allowance("add", _identities(what))
    require_fields(what, values)

    def fits(row: Any) -> bool:
        return (not values or values.items() <= row.__dict__.items()) and (where is None or where(row))

    return Allowance("add", kind=what, fits=fits, at_most=at_most)


def may_remove(records: Records) -> Allowance:
    """These records may be removed."""
    return Allowance("remove", _identities(records))


def may_set(*scalars: str) -> Allowance:
    """These scalars of the world, such as `"now"`, may change."""
    return Allowance("set", fields=scalars)


def unpermitted(
    changes: list[RowChange],
    allowances: list[Allowance],
    before: World,
    after: World,
    is_slip: Callable[[PlainRecord], bool] = lambda record: False,
) -> list[Breach]:
    """Each net change that is neither allowed, nor bookkeeping, nor a slip that was cancelled."""
    breaches: list[Breach] = []
    additions: list[tuple[RowChange, PlainRecord]] = []
    by_row: dict[tuple[str, type, Any], list[Allowance]] = {}
    for allowance in allowances:
        for kind, key in allowance.rows:
            by_row.setdefault((allowance.op, kind, key), []).append(allowance)
    spec_of = after.blueprint.table
    for row in changes:
        spec, op = spec_of(row.table), row.op
        if spec.bookkeeping:
            continue
        if row.table == SCALARS:
            granted = [allowance for allowance in allowances if allowance.op == "set" and allowance.fields]
        else:
            granted = by_row.get((op, spec.record, row.key), [])
        if op == "update":
            # Only a field that may not change as a whole is worth looking into.
            free = spec.bookkeeping_fields
            for allowance in granted:
                free |= _whole_fields(spec.record, allowance.fields)
            if "*" in free or (free.issuperset(row.before or ()) and free.issuperset(row.after or ())):
                continue
            paths = [_wire_path(spec.record, path) for one in granted for path in one.fields]
            old, new = before.table(row.table)[row.key], after.table(row.table)[row.key]
            for change in row.fields():
                if any(_covers(one, change.path) for one in paths):
                    continue
                # Equal values can be stored differently, as Decimal 130.0 and 130.00 are.
                if (values := values_at(old, new, change.path)) and values[0] != values[1]:
                    breaches.append((row, change))
        elif op == "add" and not granted:
            if not is_slip(record := after.table(row.table)[row.key]):
                additions.append((row, record))
        elif not granted:
            breaches.append((row, None))
    return breaches + _left_over(additions, allowances) if additions else breaches


def values_at(old: Any, new: Any, path: Path) -> tuple[Any, Any] | None:
    """What two records hold as far down `path` as both go; None if it leads into bookkeeping."""
    for step in path:
        if isinstance(old, BaseModel) and type(new) is type(old) and step in python_names(type(old)):
            if step in bookkeeping_in(type(old)):
                return None
            name = python_names(type(old))[step]
            old, new = getattr(old, name), getattr(new, name)
        elif step in (was := _members(old)) and step in (now := _members(new)):
            old, new = was[step], now[step]
        else:
            break
    return old, new


def _members(value: Any) -> dict[str, Any]:
    """A map's or a list's values, by their step in a path."""
    pairs = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list | tuple) else ()
    return {str(to_json(key)): member for key, member in pairs}


def _left_over(additions: list[tuple[RowChange, PlainRecord]], allowances: list[Allowance]) -> list[Breach]:
    """Seat each added record under an allowance, moving earlier ones to make room, so that order never matters."""
    options: list[list[int]] = []
    seated: dict[int, list[int]] = defaultdict(list)
    left: list[Breach] = []
    for addition, (row, record) in enumerate(additions):
        options.append([])
        for n, allowance in enumerate(allowances):
            if type(record) is allowance.kind and allowance.fits(record):
                options[addition].append(n)
        if not _seat(addition, options, allowances, seated, set()):
            left.append((row, None))
    return left


def _seat(
    addition: int, options: list[list[int]], allowances: list[Allowance], seated: dict[int, list[int]], tried: set[int]
) -> bool:
    for n in options[addition]:
        if n in tried:
            continue
        tried.add(n)
        room = allowances[n].at_most
        if room is not None and len(seated[n]) >= room:
            moved = next((other for other in seated[n] if _seat(other, options, allowances, seated, tried)), None)
            if moved is None:
                continue
            seated[n].remove(moved)
        seated[n].append(addition)
        return True
    return False


def _identities(records: Records) -> frozenset[tuple[type, Any]]:
    identities = []
    for row in (records,) if isinstance(records, PlainRecord) else records or ():
        if not isinstance(row, PlainRecord):
            raise TypeError("An allowance takes records, not their keys.")
        identities.append((type(row), key_of(row)))
    return frozenset(identities)


@lru_cache(maxsize=1024)
def _whole_fields(model: type[BaseModel], dotted: tuple[str, ...]) -> frozenset[str]:
    """The wire names of the fields that these paths cover entirely, with `*` for all."""
    paths = [_wire_path(model, path) for path in dotted or ("*",)]
    return frozenset(path[0] for path in paths if len(path) == 1)


@per_class
def _wire_path(model: type[BaseModel], dotted: str) -> Path:
    """A path of Python names as the diff spells it. Map keys and positions stay as they are."""
    path: list[str] = []
    inside: type[BaseModel] | None = model
    containers = 0
    for step in dotted.split("."):
        if containers or inside is None or step == "*":
            containers = max(containers - 1, 0)
            path.append(step)
            continue
        require_fields(inside, [step])
        path.append(wire_names(inside)[step])
        parts = list(parts_of(inside.model_fields[step].annotation))
        containers = sum(getattr(part, "__origin__", None) in (list, tuple, dict) for part in parts)
        inside = next((part for part in parts if type(part) is type(BaseModel)), None)
    return tuple(path)


def _covers(allowed: Path, changed: Path) -> bool:
    return len(allowed) <= len(changed) and all(a in ("*", c) for a, c in zip(allowed, changed, strict=False))
