"""A tool's parameters as a tree that knows each value's schema and marks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import BaseModel

from silo_mcp.caching import cached_property
from silo_mcp.world.fields import FREE_TEXT, Reference, has_mark, parts_of
from silo_mcp.world.records import Json, wire_names
from silo_mcp.world.schemas import Schema
from silo_mcp.world.tools import Tool
from silo_mcp.world.world import World

Route = tuple[str | int, ...]

_NAMES_A_KEY = re.compile(r"(?:^id|_id|[a-z]I[dD])s?$")


@dataclass
class Slot:
    name: str
    schema: Schema
    annotation: Any = None
    members: dict[str, Any] | None = None
    """The annotations of a tool's own parameters, at the root."""

    @cached_property
    def target(self) -> str | None:
        """The record class that a `Ref` names."""
        targets = [part.target for part in parts_of(self.annotation) if isinstance(part, Reference)]
        return targets[0] if len(targets) == 1 else None

    @cached_property
    def free_text(self) -> bool:
        return has_mark(self.annotation, FREE_TEXT)

    @property
    def named_like_a_key(self) -> bool:
        return bool(_NAMES_A_KEY.search(self.name))

    @cached_property
    def fields(self) -> dict[str, "Slot"]:
        annotations = self.members or field_annotations(self.annotation)
        properties = self.schema.get("properties", {})
        return {name: Slot(name, schema, annotations.get(name)) for name, schema in properties.items()}

    @cached_property
    def item(self) -> "Slot":
        """What a list or a map holds."""
        schema = self.schema.get("items") or self.schema.get("additionalProperties")
        return Slot(self.name, schema if isinstance(schema, dict) else {}, self.annotation)

    def walk(self, value: Json, route: Route = ()) -> Iterator[tuple[Route, "Slot", Json]]:
        """Every value inside `value`, lists and objects included."""
        yield route, self, value
        if isinstance(value, dict):
            for name, inner in value.items():
                yield from self.fields.get(name, self.item).walk(inner, (*route, name))
        elif isinstance(value, list):
            for position, inner in enumerate(value):
                yield from self.item.walk(inner, (*route, position))

    def table_of(self, value: Json, world: World) -> str | None:
        """The table in which `value` is a key: by its `Ref`, or else by the look of the parameter or the value."""
        if isinstance(value, bool) or not isinstance(value, str | int) or "enum" in self.schema or self.free_text:
            return None
        if self.target:
            return world.blueprint.table(self.target).name if value in world.table(self.target) else None
        if self.named_like_a_key or (isinstance(value, str) and re.search(r"\D.*\d|^0\d", value)):
            return next((name for name in self.likely_tables(world) if value in world.table(name)), None)
        return None

    def likely_tables(self, world: World) -> list[str]:
        """Every table, those that this parameter's name suggests coming first."""
        names = [spec.name for spec in world.blueprint.tables]
        return sorted(names, key=lambda table: not self.is_named_after(table, world))

    def is_named_after(self, table: str, world: World) -> bool:
        return world.blueprint.table(table).record.__name__.casefold() in self.name.replace("_", "").casefold()


@cache
def slots_of(tool: Tool) -> Slot:
    schema = tool.parameters.schema()
    published = (tool.declaration.input_schema or {}).get("properties", {})
    for name, own in schema["properties"].items():
        if isinstance(published.get(name), dict) and "enum" in published[name]:
            own["enum"] = published[name]["enum"]
    return Slot("", schema, members=tool.parameters.annotations)


def model_in(annotation: Any) -> type[BaseModel] | None:
    return next((part for part in parts_of(annotation) if type(part) is type(BaseModel)), None)


def field_annotations(annotation: Any) -> dict[str, Any]:
    """By wire name, the fields of the model that `annotation` holds, if it holds one."""
    model = model_in(annotation)
    if model is None:
        return {}
    return {wire: model.model_fields[name].rebuild_annotation() for name, wire in wire_names(model).items()}


def leaves(value: Json) -> Iterator[Json]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from leaves(inner)
    else:
        yield value


def replaced(value: Json, route: Route, new: Json) -> Json:
    """A copy of `value` with `new` at `route`."""
    if not route:
        return new
    copy = value.copy()
    copy[route[0]] = replaced(value[route[0]], route[1:], new)
    return copy


def without(value: Json, route: Route) -> Json:
    """A copy of `value` that lacks the member at `route`."""
    if len(route) == 1:
        return {name: inner for name, inner in value.items() if name != route[0]}
    return replaced(value, route[:1], without(value[route[0]], route[1:]))
