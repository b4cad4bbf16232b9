"""Scaffolding typed tools from another server's `tools/list` reply."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic.alias_generators import to_camel

from silo_mcp.authoring.editing import create_files, module_file, replace_file
from silo_mcp.authoring.new_tool import tool_module, tools_folder, tools_on
from silo_mcp.authoring.schema_types import SchemaTypes
from silo_mcp.authoring.source import INDENT, bracketed, identifier, identifiers, literal
from silo_mcp.errors import AuthorError
from silo_mcp.project.environment import Environment
from silo_mcp.project.tool_listing import read_tool_listing
from silo_mcp.text import one_line


@dataclass
class ImportedTools:
    listing: Path
    created: dict[str, Path]
    kept: list[str]
    """Tools that the world already had. Their code is never touched."""
    unlisted: list[str]
    """The world's tools that the reply does not have."""


def import_tools(environment: Environment, path: Path, server: str | None = None) -> ImportedTools:
    """With a `server`, the world's other servers and their saved replies are left as they are."""
    existing = tools_on(environment, server)
    listed = {tool["name"]: tool for tool in read_tool_listing(path)}
    if not listed:
        raise AuthorError("This reply lists no tools.", path)
    folder = tools_folder(environment, server)
    taken = {file.stem.lower().removeprefix("_") for file in folder.glob("*")}
    created, sources = {}, {}
    for name, tool in listed.items():
        if name not in existing:
            function = identifier(name[:100], taken, "tool")
            taken.add(function)
            created[name] = module_file(folder, function)
            try:
                sources[created[name]] = _source(environment, tool, function, server)
            except (TypeError, AttributeError, RecursionError) as error:
                raise AuthorError(f"The inputSchema of {one_line(name)} is not a JSON Schema.", path) from error
    create_files(sources)
    listing = environment.listing_file(server or environment.name)
    replace_file(listing, path.read_text(encoding="utf-8-sig"))
    kept = [name for name in listed if name not in created]
    return ImportedTools(listing, created, kept, [name for name in existing if name not in listed])


def _source(environment: Environment, tool: dict[str, Any], function: str, server: str | None) -> str:
    world = environment.world_class.__name__
    types = SchemaTypes(tool["inputSchema"], {world})
    schema = types.follow(tool["inputSchema"])
    # A name may be required without being described.
    properties = schema.get("properties") or {}
    schema = schema | {
        "properties": properties | {one: {} for one in schema.get("required", ()) if one not in properties}
    }
    parameters = []
    for wire, name in identifiers(schema["properties"], {"world"}).items():
        usual = to_camel(name) if environment.options.camel_case else name
        parameters.append(f"{name}: {types.member(schema, wire, aliased=usual != wire)}")
    published = {
        "server": server,
        "name": tool["name"],
        "description": tool.get("description"),
        "input_schema": tool["inputSchema"],
        "listing": {key: value for key, value in tool.items() if key not in ("name", "description", "inputSchema")},
    }
    options = [
        f"{option}={literal(value, 1, len(option) + 1)}" for option, value in published.items() if value is not None
    ]
    if tool.get("annotations", {}).get("readOnlyHint"):
        options.insert(0, "read_only=True")
    signature = [f"world: {world}", *["*"] * bool(parameters), *parameters]
    lines = [
        bracketed("@tool(", options, ")"),
        bracketed(f"def {function}(", signature, ") -> Any:"),
        f'{INDENT}raise NotImplementedError("Write the body of {function}.")',
    ]
    return tool_module(environment, [*types.classes, "\n".join(lines)], server)
