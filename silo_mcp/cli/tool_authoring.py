"""`tool add`, `tool call` and `tool import`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, AsJson, Env, Project, Seed, Size, StartOf, print_json, say, tool_app
from silo_mcp.errors import UsageError
from silo_mcp.text import listing, one_line

Name = Annotated[str, typer.Argument(metavar="NAME", help="The tool's name.")]
OnServer = Annotated[str | None, typer.Option(metavar="NAME", help="A named server of the world, new or not.")]


@tool_app.command("add")
def add(
    name: Name,
    env: Env,
    read_only: Annotated[bool, typer.Option("--read-only", help="It changes nothing.")] = False,
    server: OnServer = None,
    project: Project = HERE,
) -> None:
    """Start a new tool in one of your worlds."""
    from silo_mcp.authoring.editing import editable
    from silo_mcp.authoring.new_tool import add_tool
    from silo_mcp.project.environment import Environment
    from silo_mcp.world.servers import prefixed

    say(f"Created {add_tool(Environment(editable(env, project)), name, read_only, server)}")
    name = prefixed(server, name) if server else name
    say(f"Write its body, then try it: silo-mcp tool call {name} example=text --env {env}")


@tool_app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved tools/list reply.")],
    env: Env,
    server: OnServer = None,
    project: Project = HERE,
) -> None:
    """Start a typed tool for each tool of another server, published exactly as that server does.

    FILE is the whole JSON-RPC reply, its result or the bare list. With the Python SDK, that is `(await
    client.list_tools()).model_dump_json(by_alias=True)`. It is kept in the world as tools.json, or with --server as
    tools.NAME.json, and sets the order of the tools. Until you write a tool's body, a call to it gives internal_error.
    """
    from silo_mcp.authoring.editing import editable
    from silo_mcp.authoring.tool_import import import_tools
    from silo_mcp.project.environment import TASK_TOOLS, Environment

    if not file.is_file():
        raise UsageError(f"There is no file {file}.")
    done = import_tools(Environment(editable(env, project)), file, server)
    for path in done.created.values():
        say(f"Created {path}")
    say(f"Saved the reply as {done.listing}; `env validate` reports drift from it.")
    notes = {
        f"Already in {server or 'the world'}, and left as they are": done.kept,
        f"In {server or 'the world'}, but not in the reply": done.unlisted,
        "Named like our own task tools, so serve with --no-task-tools": [
            n for n in done.created if n in TASK_TOOLS and not server
        ],
    }
    for note, names in notes.items():
        if names:
            say(f"{note}: {listing(map(one_line, names))}.")
    if done.created:
        say("Each new tool raises NotImplementedError until you write its body.")


@tool_app.command("call")
def call(
    name: Name,
    env: Env,
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[ARGS]...", help="key=value pairs, or a JSON object.")
    ] = None,
    task: StartOf = None,
    seed: Seed = 0,
    size: Size = 1,
    project: Project = HERE,
    as_json: AsJson = False,
) -> None:
    """Run one tool on a fresh world, and print its result and changes. Nothing is saved.

    Exits with 1 if the tool refuses, and with 2 if it breaks.
    """
    from silo_mcp.authoring.playground import read_arguments, starting_world
    from silo_mcp.world.diff import net_changes, show_change, state_diff

    environment, world = starting_world(env, project, task, seed, size)
    name = environment.tool(name).name
    with redirect_stdout(sys.stderr):
        outcome = world.call(name, read_arguments(arguments or [], environment.tools[name].input_schema))
    if outcome.crash:
        raise outcome.crash
    rows = net_changes([(1, outcome.changes)])
    if as_json:
        print_json({"output": outcome.output, "isError": outcome.is_error, "changes": state_diff(rows)})
    else:
        output = outcome.output
        say(output if isinstance(output, str) else json.dumps(output, indent=2, ensure_ascii=False))
        say("\nChanges" if rows else f"\n{'Refused. ' if outcome.is_error else ''}Nothing changed.")
        for row in rows:
            for change in row.fields() if row.op == "update" else [None]:
                say(f"  {show_change(row, change).removesuffix(' (call 1)')}")
    raise typer.Exit(int(outcome.is_error))
