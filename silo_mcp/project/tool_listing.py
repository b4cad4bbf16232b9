"""Reading a saved `tools/list` reply."""

from pathlib import Path
from typing import Any

from pydantic.alias_generators import to_camel

from silo_mcp.errors import AuthorError
from silo_mcp.project.json_files import read_json
from silo_mcp.text import one_line

_HINTS = ("read_only_hint", "destructive_hint", "idempotent_hint", "open_world_hint")
_RESPELLED = {name: to_camel(name) for name in ("input_schema", "output_schema", "task_support", "mime_type", *_HINTS)}
_RESPELLED["meta"] = "_meta"


def read_tool_listing(path: Path) -> list[dict[str, Any]]:
    """The tools in `{"tools": [...]}`, a whole JSON-RPC reply or a bare list. Each has a name and an `inputSchema`."""
    saved = read_json(path)
    for wrapper in ("result", "tools"):
        if isinstance(saved, dict) and wrapper in saved:
            saved = saved[wrapper]
    if not isinstance(saved, list):
        raise AuthorError('A tools/list reply is {"tools": [...]}, a whole JSON-RPC reply or a list of tools.', path)
    tools: dict[str, dict[str, Any]] = {}
    for number, tool in enumerate(saved, 1):
        if not isinstance(tool, dict) or not isinstance(tool.get("name"), str):
            raise AuthorError(f"Tool {number} has no name.", path)
        tool = _as_sent(tool)
        if not isinstance(tool.get("inputSchema"), dict):
            raise AuthorError(f"{one_line(tool['name'])} has no inputSchema.", path)
        if tool["name"] in tools:
            raise AuthorError(f"Two tools are called {one_line(tool['name'])}.", path)
        tools[tool["name"]] = tool
    return list(tools.values())


def _as_sent(saved: Any) -> Any:
    """The Python SDK's models are dumped in snake_case and with nulls, unless they are told otherwise."""
    if isinstance(saved, list):
        return list(map(_as_sent, saved))
    if not isinstance(saved, dict):
        return saved
    named = {_RESPELLED.get(name, name): value for name, value in saved.items() if value is not None}
    return named | {name: _as_sent(named[name]) for name in ("annotations", "execution", "icons") if name in named}
