"""JSON Schema as Python annotations. What Python cannot say is left open, so no valid argument is refused."""

from collections.abc import Collection
from typing import Any

from pydantic_core import SchemaError, SchemaValidator, core_schema

from silo_mcp.authoring.source import INDENT, MODEL_MEMBERS, annotated, class_name, identifiers, literal
from silo_mcp.world.schemas import Schema

_SCALARS = {"string": "str", "integer": "int", "number": "int | float", "boolean": "bool", "null": "None"}
_BOUNDS = {"minimum": "ge", "maximum": "le", "exclusiveMinimum": "gt", "exclusiveMaximum": "lt"}
_LIMITS = {
    "string": {"minLength": "min_length", "maxLength": "max_length"},
    "array": {"minItems": "min_length", "maxItems": "max_length"},
    "integer": _BOUNDS,
    "number": _BOUNDS,
}


class SchemaTypes:
    """Annotations for the parts of one tool's input schema, and the classes that they need."""

    def __init__(self, root: Schema, taken: Collection[str]) -> None:
        self._root, self._taken = root, set(taken)
        self._named: dict[str, str] = {}
        self.classes: list[str] = []

    def follow(self, schema: Any) -> Schema:
        """`schema` with a reference into the same document, or a lone `allOf`, replaced by what it stands for."""
        if not isinstance(schema, dict):
            return {}
        if len(schema.get("allOf", ())) == 1:
            return self.follow(schema["allOf"][0]) | {key: value for key, value in schema.items() if key != "allOf"}
        target: Any = self._root if str(schema.get("$ref")).startswith("#") else {}
        for step in str(schema.get("$ref")).split("/")[1:]:
            target = target.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
        return target | schema if isinstance(target, dict) else schema

    def member(self, owner: Schema, wire: str, aliased: bool) -> str:
        """`annotation` or `annotation = default`, for a property of `owner`."""
        schema = owner["properties"][wire]
        annotation, default = self._annotation(schema, wire), ""
        if wire not in owner.get("required", ()):
            given = self.follow(schema).get("default")
            # A list or a dict would be shared between calls; the published schema still shows it.
            value = given if isinstance(given, str | int | float) else None
            if value is None and annotation != "Any" and "None" not in annotation.split(" | "):
                annotation += " | None"
            default = f" = {literal(value, 1)}"
        return (annotated(annotation, alias=wire) if aliased else annotation) + default

    def _annotation(self, given: Any, name: str) -> str:
        schema = self.follow(given)
        if reference := schema.get("$ref"):
            schema = {key: value for key, value in schema.items() if key != "$ref"}
            if reference not in self._named:
                self._named[reference] = "Any"  # for as long as it is being spelled out, which ends a recursion
                self._named[reference] = self._annotation(schema, reference.rpartition("/")[2])
            return self._named[reference]
        choices = [schema["const"]] if "const" in schema else schema.get("enum")
        if choices and all(isinstance(choice, str | int | None) for choice in choices):
            return f"Literal[{', '.join(map(literal, choices))}]"
        kinds = schema.get("type", ["object"] if "properties" in schema else [])
        options = [self._of_kind(kind, schema, name) for kind in ([kinds] if isinstance(kinds, str) else kinds)]
        options = options or [self._annotation(one, name) for one in schema.get("anyOf") or schema.get("oneOf", ())]
        return "Any" if "Any" in options or not options else " | ".join(dict.fromkeys(options))

    def _of_kind(self, kind: str, schema: Schema, name: str) -> str:
        if kind == "object":
            return self._object(schema, name)
        items = None if "prefixItems" in schema else schema.get("items")
        bare = f"list[{self._annotation(items, name)}]" if kind == "array" else _SCALARS.get(kind, "Any")
        limits = {ours: schema[theirs] for theirs, ours in _LIMITS.get(kind, {}).items() if theirs in schema}
        limits = {setting: limit for setting, limit in limits.items() if type(limit) in (int, float)}
        if kind == "string" and _is_supported(schema.get("pattern")):
            limits["pattern"] = schema["pattern"]
        return annotated(bare, **limits)

    def _object(self, schema: Schema, name: str) -> str:
        others = schema.get("additionalProperties")
        if not schema.get("properties"):
            return f"dict[str, {self._annotation(others, name)}]"
        if others or others == {}:
            return "dict[str, Any]"
        model = class_name(name, self._taken, "Input")
        self._taken.add(model)
        fields = identifiers(schema["properties"], MODEL_MEMBERS)
        lines = [f"{INDENT}{field}: {self.member(schema, wire, field != wire)}" for wire, field in fields.items()]
        self.classes.append("\n".join([f"class {model}(PlainModel):", *lines]))
        return model


def _is_supported(pattern: Any) -> bool:
    """pydantic's regular expressions have no look-around."""
    try:
        return isinstance(pattern, str) and bool(SchemaValidator(core_schema.str_schema(pattern=pattern)))
    except SchemaError:
        return False
