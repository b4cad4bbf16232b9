"""`env list`, `task list|show` and `tool list|show`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from silo_mcp.cli.app import HERE, AsJson, Env, Project, Seed, env_app, print_json, print_table, say, task_app, tool_app
from silo_mcp.errors import UsageError
from silo_mcp.text import did_you_mean, one_line

if TYPE_CHECKING:
    from silo_mcp.project.suite import Suite
    from silo_mcp.world.tools import Tool


def _suite(env: str, project: Path) -> "Suite":
    from silo_mcp.project.environment import Environment
    from silo_mcp.project.locate import locate
    from silo_mcp.project.suite import Suite

    return Suite(Environment(locate(env, project)))


def _tools(env: str, project: Path) -> "dict[str, Tool]":
    from silo_mcp.project.environment import Environment
    from silo_mcp.project.locate import locate

    return Environment(locate(env, project)).tools


@env_app.command("list")
def list_worlds(project: Project = HERE, as_json: AsJson = False) -> None:
    """List the project's worlds, the installed ones and the bundled ones."""
    from silo_mcp.project.locate import locations

    rows: list[dict[str, Any]] = []
    for name, location in locations(project).items():
        row: dict[str, Any] = {"name": name, "source": location.source}
        try:
            suite = _suite(name, project)
        except UsageError as error:
            rows.append(row | {"tools": 0, "tasks": 0, "description": f"Broken: {error}", "error": str(error)})
        else:
            world = suite.environment
            rows.append(row | {"tools": len(world.tools), "tasks": len(suite.tasks), "description": world.description})
    if as_json:
        return print_json(rows)
    columns = ("name", "source", "tools", "tasks", "description")
    return print_table([[name.upper() for name in columns], *([str(row[name]) for name in columns] for row in rows)])


@task_app.command("list")
def list_tasks(env: Env, project: Project = HERE, as_json: AsJson = False) -> None:
    """List a world's tasks."""
    suite = _suite(env, project)
    tasks = [suite.describe(task_id) for task_id in suite.tasks]
    if as_json:
        return print_json(tasks)
    rows = ([task["id"], task["difficulty"], task["title"], ", ".join(task["tags"])] for task in tasks)
    return print_table([["ID", "DIFFICULTY", "TITLE", "TAGS"], *rows])


@task_app.command("show")
def show_task(
    env: Env,
    task_id: Annotated[str | None, typer.Argument(metavar="ID")] = None,
    task: Annotated[str | None, typer.Option(hidden=True)] = None,
    seed: Seed = 0,
    project: Project = HERE,
    as_json: AsJson = False,
) -> None:
    """Show a task's prompt and checks."""
    from silo_mcp.runs.events import Request
    from silo_mcp.runs.run import Run

    if task_id and task and task_id != task:
        raise UsageError("Name one task.")
    if not (task_id := task_id or task):
        raise UsageError(f"Name a task; `silo-mcp task list --env {env}` shows them.")
    suite = _suite(env, project)
    run = Run.open(suite, Request(task_id, seed))
    checks = [{"label": one["label"], "kind": one["kind"], "required": one["required"]} for one in run.finish().checks]
    about = suite.describe(task_id) | {"seed": seed, "prompt": run.prompt, "checks": checks}
    about |= {"maxToolCalls": run.config["maxToolCalls"], "file": str(suite.files[task_id])}
    if as_json:
        return print_json(about)
    say(f"{task_id} - {about['title']} ({about['difficulty']}, seed {seed})\n{about['file']}\n")
    say(textwrap.indent(run.prompt, "  ") + "\n")
    return print_table([[c["kind"] if c["required"] else "optional goal", c["label"]] for c in run.finish().checks])


@tool_app.command("list")
def list_tools(env: Env, project: Project = HERE, as_json: AsJson = False) -> None:
    """List a world's tools."""
    tools = _tools(env, project).values()
    if as_json:
        return print_json([tool.describe() | {"readOnly": tool.read_only} for tool in tools])
    rows = ([tool.name, "read" if tool.read_only else "write", tool.description.partition("\n")[0]] for tool in tools)
    return print_table([["NAME", "KIND", "DESCRIPTION"], *rows])


@tool_app.command("show")
def show_tool(name: str, env: Env, project: Project = HERE, as_json: AsJson = False) -> None:
    """Show a tool's description and parameters."""
    tools = _tools(env, project)
    if name not in tools:
        raise UsageError(f"{env} has no tool '{one_line(name)}'.{did_you_mean(name, tools)}")
    tool = tools[name]
    if as_json:
        return print_json(tool.describe() | {"readOnly": tool.read_only})
    say(f"{tool.name} ({'reads' if tool.read_only else 'writes'})\n\n{textwrap.indent(tool.description, '  ')}\n")
    for parameter, schema in tool.input_schema.get("properties", {}).items():
        kind = " | ".join(map(str, schema["enum"])) if "enum" in schema else schema.get("type", "any")
        need = "required" if parameter in tool.input_schema.get("required", ()) else "optional"
        say(f"  {parameter} ({kind}, {need})\n      {schema.get('description', '')}".rstrip())
    return None
