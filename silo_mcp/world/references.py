"""Finding the `Ref` fields of records, however deeply nested, and the ones that point at nothing."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel

from silo_mcp.caching import per_class
from silo_mcp.world.fields import Reference, parts_of
from silo_mcp.world.records import Key, PlainRecord, key_of, wire_names
from silo_mcp.world.world import World


def references_in(value: Any, annotation: Any = None, path: str = "") -> Iterator[tuple[str, str, Key]]:
    """The path, target class name and key of every reference in a record or nested value."""
    if isinstance(value, BaseModel):
        for name, wire, inner in _fields_with_references(type(value)):
            yield from references_in(getattr(value, name), inner, f"{path}.{wire}".lstrip("."))
    elif isinstance(value, Mapping):
        keys, items = next((get_args(part) for part in parts_of(annotation) if _is_map(part)), (None, None))
        for key, item in value.items():
            yield from references_in(key, keys, path)
            yield from references_in(item, items, f"{path}.{key}")
    elif isinstance(value, list | tuple | frozenset):
        for position, item in enumerate(value):
            yield from references_in(item, annotation, f"{path}.{position}")
    elif isinstance(value, str) or type(value) is int:
        parts = list(parts_of(annotation))
        references = [part for part in parts if isinstance(part, Reference)]
        # Where the annotation allows plain numbers too, as `tuple[Ref[Item], int]` does, a number need not be a key.
        if len(references) == 1 and (isinstance(value, str) or not any(kind in parts for kind in (int, Any))):
            yield path, references[0].target, value


def dangling_references(world: World) -> Iterator[tuple[str, Any, str]]:
    """The table, key and a sentence for each record that refers to one that is not there."""
    for spec in (*world.blueprint.tables, world.blueprint.scalars):
        for row in world.table(spec.name):
            for path, target, key in references_in(row):
                if key not in world.table(target):
                    yield spec.name, key_of(row), f"{key_of(row)} {path} is {key}, but there is no such {target}."


def _is_map(part: Any) -> bool:
    origin = get_origin(part)
    return origin is not Annotated and isinstance(origin, type) and issubclass(origin, Mapping)


@per_class
def _fields_with_references(model: type[BaseModel]) -> list[tuple[str, str, Any]]:
    def may_refer(part: Any) -> bool:
        return isinstance(part, Reference) or (type(part) is type(BaseModel))

    fields = [(name, wire, model.model_fields[name].rebuild_annotation()) for name, wire in wire_names(model).items()]
    return [field for field in fields if any(map(may_refer, parts_of(field[2])))]


def referred_to(world: World, record: BaseModel) -> Iterator[PlainRecord]:
    """The records that `record` refers to."""
    for _, target, key in references_in(record):
        if (found := world.table(target).get(key)) is not None:
            yield found


def named_by(world: World, record: PlainRecord, field: str) -> list[PlainRecord]:
    """The records whose key a field holds. One that is no `Ref` may name a record of any table."""
    key, marks = getattr(record, field), parts_of(type(record).model_fields[field].rebuild_annotation())
    tables = [mark.target for mark in marks if isinstance(mark, Reference)]
    found = (world.table(name).get(key) for name in tables or [spec.name for spec in world.blueprint.tables])
    return [row for row in found if row is not None]
