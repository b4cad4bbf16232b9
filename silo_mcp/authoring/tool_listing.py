"""Reading a saved `tools/list` reply."""

from pathlib import Path
from typing import Any

from pydantic_core import from_json

from silo_mcp.errors import AuthorError
from silo_mcp.text import one_line


def read_tool_listing(path: Path) -> list[dict[str, Any]]:
    """The tools in `{"tools": [...]}`, a whole JSON-RPC reply or a bare list. Each has a name and an `inputSchema`."""
    try:
        saved = from_json(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise AuthorError(f"This is not UTF-8 JSON: {error}", path) from error
    for wrapper in ("result", "tools"):
        if isinstance(saved, dict) and wrapper in saved:
            saved = saved[wrapper]
    if not isinstance(saved, list):
        raise AuthorError('A tools/list reply is {"tools": [...]}, a whole JSON-RPC reply or a list of tools.', path)
    tools: dict[str, dict[str, Any]] = {}
    for number, tool in enumerate(saved, 1):
        if not isinstance(tool, dict) or not isinstance(tool.get("name"), str):
            raise AuthorError(f"Tool {number} has no name.", path)
        # The Python SDK's models are saved in snake_case unless they are dumped by alias.
        schema = tool.get("inputSchema", tool.get("input_schema"))
        if not isinstance(schema, dict):
            raise AuthorError(f"{one_line(tool['name'])} has no inputSchema.", path)
        if tool["name"] in tools:
            raise AuthorError(f"Two tools are called {one_line(tool['name'])}.", path)
        tools[tool["name"]] = tool | {"inputSchema": schema}
    return list(tools.values())
