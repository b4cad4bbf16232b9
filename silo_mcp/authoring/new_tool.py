"""Scaffolding a tool, in a file of its own."""

from collections.abc import Sequence
from pathlib import Path

from silo_mcp.authoring.editing import create_files, module_file, require_module_name
from silo_mcp.authoring.source import identifier, module
from silo_mcp.errors import UsageError
from silo_mcp.project.environment import Environment

TASK_TOOLS = ("get_task", "submit_answer")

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


def tools_folder(environment: Environment) -> Path:
    """`tools/`, unless a `tools.py` has that name; then the world's own folder."""
    folder = environment.location.world_dir
    return folder if (folder / "tools.py").exists() else folder / "tools"


def tool_module(environment: Environment, blocks: Sequence[str]) -> str:
    dots = "." if tools_folder(environment) == environment.location.world_dir else ".."
    return module(blocks, f"from {dots}model import {environment.world_class.__name__}")


def add_tool(environment: Environment, name: str, read_only: bool = False) -> Path:
    """The tool is published at once. Until its body is written, calling it raises."""
    require_module_name(name, "tool")
    if name in environment.tools or name in TASK_TOOLS:
        raise UsageError(f"{environment.name} already has a tool called {name}.")
    function = identifier(name)
    options = ["read_only=True"] * read_only + [f'name="{name}"'] * (function != name)
    code = _TOOL.format(
        options=f"({', '.join(options)})" if options else "", function=function, world=environment.world_class.__name__
    )
    file = module_file(tools_folder(environment), function)
    create_files({file: tool_module(environment, [code])})
    return file
