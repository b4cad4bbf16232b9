"""JSON Schema: rewriting pydantic's into the subset that every MCP client accepts, and checking against another's."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from silo_mcp.text import one_line
from silo_mcp.world.errors import Violation

Schema = dict[str, Any]


def portable(schema: Schema, currencies: tuple[str, ...], describe_key: Callable[[str], str] | None) -> Schema:
    """Inline `$ref`, spell `const` as `enum`, drop null alternatives and titles, and describe our own types.

    Without `describe_key` the schema is for our own use, and a record's key keeps its mark, `x-ref`.
    """
    definitions = schema.get("$defs", {})

    def rewrite(node: Schema, inside: tuple[str, ...]) -> Schema:
        node = {key: value for key, value in node.items() if key not in ("$defs", "title")}
        if "default" in node and node["default"] is None:
            del node["default"]
        if "$ref" in node:
            name = node.pop("$ref").rpartition("/")[2]
            if name in inside:
                return {"type": "object", "properties": {}} | node
            return rewrite(definitions[name] | node, (*inside, name))
        if "anyOf" in node:
            options = [option for option in node["anyOf"] if option.get("type") != "null"]
            # pydantic offers a Decimal as a number or a string; the number says it all.
            if len(options) == 1 or [option.get("type") for option in options] == ["number", "string"]:
                return rewrite(options[0] | {key: value for key, value in node.items() if key != "anyOf"}, inside)
            node["anyOf"] = [rewrite(option, inside) for option in options]
        if "const" in node:
            node["enum"] = [node.pop("const")]
        if describe_key and "x-ref" in node:
            node.setdefault("description", describe_key(node["x-ref"]))
            del node["x-ref"]
        if node.get("format") == "money":
            del node["format"]
            node = _money(currencies) | node
        if node.get("type") == "object":
            node["properties"] = {name: rewrite(one, inside) for name, one in node.get("properties", {}).items()}
            if isinstance(node.get("additionalProperties"), dict):
                node["additionalProperties"] = rewrite(node["additionalProperties"], inside)
            node.pop("propertyNames", None)
        if node.get("type") == "array":
            node["items"] = rewrite(node.get("items", {}), inside)
            if "description" in node["items"]:
                node.setdefault("description", f"A list. Each item: {node['items']['description']}")
        return node

    return rewrite(schema, ())


def takes_empty_text(schema: Schema) -> bool:
    """Whether "" is a valid value, as far as the schema tells. It is no record's key."""
    if "anyOf" in schema:
        return any(map(takes_empty_text, schema["anyOf"]))
    if "enum" in schema:
        return "" in schema["enum"]
    if schema.get("type", "string") != "string" or schema.get("minLength") or schema.keys() & {"format", "x-ref"}:
        return False
    with suppress(re.error):  # pydantic reads some patterns that Python cannot
        return bool(re.search(schema.get("pattern", ""), ""))
    return True


def _money(currencies: tuple[str, ...]) -> Schema:
    if len(currencies) == 1:
        return {"type": "number", "description": f"An amount in {currencies[0]}."}
    parts = {
        "amount": {"type": "number", "description": "The amount."},
        "currency": {"type": "string", "enum": list(currencies), "description": "Its currency."},
    }
    return {"type": "object", "properties": parts, "required": list(parts), "description": "An amount of money."}


def checker(schema: Schema) -> Callable[[Any], list[Violation]]:
    """Gives each way in which a value breaks `schema`. Raises `ValueError` if that is no JSON Schema."""
    from jsonschema import Draft202012Validator, SchemaError, validators  # only mirrors pay for loading it
    from referencing import Registry

    kind = validators.validator_for(schema, Draft202012Validator)
    try:
        # Patterns are not checked here: one that only JavaScript can read is no reason to refuse the whole schema.
        kind.check_schema(schema, format_checker=None)
    except SchemaError as error:
        raise ValueError(f"This is not a JSON Schema: {one_line(error.message, 200)}") from None

    def pattern(validator: Any, expression: str, value: Any, node: Schema) -> Iterator[Any]:
        with suppress(re.error):
            yield from kind.VALIDATORS["pattern"](validator, expression, value, node)

    # With an empty registry, a `$ref` to a URL is an error and is never fetched. Without `$schema`, a reference to the
    # root keeps our validator.
    root = {keyword: value for keyword, value in schema.items() if keyword != "$schema"}
    validator = validators.extend(kind, {"pattern": pattern})(root, registry=Registry())

    def violations(value: Any) -> list[Violation]:
        found: dict[Any, Violation] = {}
        for error in validator.iter_errors(value):
            path = tuple(error.absolute_path)
            if error.validator != "required":
                message = f"{_place(path)}: {one_line(error.message, 160)}."
                found[path, message] = Violation(path, error.validator, error.schema, error.instance, message)
                continue
            for name in (name for name in error.validator_value if name not in error.instance):
                where, part = (*path, name), error.schema.get("properties", {}).get(name, {})
                found[where] = Violation(where, "required", part, None, f"{_place(where)} is required.")
        return list(found.values())

    return violations


def _place(path: tuple[str | int, ...]) -> str:
    return one_line(".".join(map(str, path))) or "As a whole"
