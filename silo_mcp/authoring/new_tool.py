"""Scaffolding a tool, in a file of its own."""

from collections.abc import Sequence
from pathlib import Path

from silo_mcp.authoring.editing import create_files, module_file, require_module_name
from silo_mcp.authoring.source import identifier, module
from silo_mcp.errors import UsageError
from silo_mcp.project.environment import TASK_TOOLS, Environment
from silo_mcp.world.servers import server_name_problem
from silo_mcp.world.tools import Tool

_TOOL = '''
@tool{options}
def {function}(world: {world}, example: str) -> Any:
    """Say what this tool does; the agent reads this.

    Args:
        example: Replace this with your own parameters, and describe each.
    """
    # Return records or any JSON. To refuse, raise InvalidInput, NotAllowed, InvalidState or Conflict.
    raise NotImplementedError("Write the body of {function}.")
'''


def tools_folder(environment: Environment, server: str | None = None) -> Path:
    """`tools/`, unless a `tools.py` has that name; then the world's own folder. A named server has a folder in it."""
    folder = environment.location.world_dir
    folder = folder if (folder / "tools.py").exists() else folder / "tools"
    # A module beside it would hide a folder of the same name.
    return folder / identifier(server, {"data", *(file.stem for file in folder.glob("*.py"))}) if server else folder


def tools_on(environment: Environment, server: str | None) -> dict[str, Tool]:
    """What a server has so far, by its own names. Raises `UsageError` if no server can have that name."""
    if server is not None and (problem := server_name_problem(server)):
        raise UsageError(problem)
    known = environment.servers.get(server or environment.name)
    return known.tools if known else {}


def tool_module(environment: Environment, blocks: Sequence[str], server: str | None = None) -> str:
    dots = "." * (1 + len(tools_folder(environment, server).relative_to(environment.location.world_dir).parts))
    return module(blocks, f"from {dots}model import {environment.world_class.__name__}")


def add_tool(environment: Environment, name: str, read_only: bool = False, server: str | None = None) -> Path:
    """The tool is published at once. Until its body is written, calling it raises."""
    require_module_name(name, "tool")
    if name in tools_on(environment, server) or name in TASK_TOOLS:
        raise UsageError(f"{server or environment.name} already has a tool called {name}.")
    function = identifier(name)
    options = ["read_only=True"] * read_only + [f'name="{name}"'] * (function != name)
    options += [f'server="{server}"'] * bool(server)
    code = _TOOL.format(
        options=f"({', '.join(options)})" if options else "", function=function, world=environment.world_class.__name__
    )
    file = module_file(tools_folder(environment, server), function)
    create_files({file: tool_module(environment, [code], server)})
    return file
