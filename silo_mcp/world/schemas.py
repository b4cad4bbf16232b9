"""Rewriting pydantic's JSON Schema into the subset that every MCP client accepts."""

from collections.abc import Callable
from typing import Any

Schema = dict[str, Any]


def portable(schema: Schema, currencies: tuple[str, ...], describe_key: Callable[[str], str]) -> Schema:
    """Inline `$ref`, spell `const` as `enum`, drop null alternatives and titles, and describe our own types."""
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
        if "x-ref" in node:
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


def _money(currencies: tuple[str, ...]) -> Schema:
    if len(currencies) == 1:
        return {"type": "number", "description": f"An amount in {currencies[0]}."}
    parts = {
        "amount": {"type": "number", "description": "The amount."},
        "currency": {"type": "string", "enum": list(currencies), "description": "Its currency."},
    }
    return {"type": "object", "properties": parts, "required": list(parts), "description": "An amount of money."}
