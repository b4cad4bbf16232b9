"""`env list`, `task list|show` and `tool list|show`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from silo_mcp.cli.app import (
    HERE,
    AsJson,
    Env,
    Project,
    Seed,
    Size,
    env_app,
    print_json,
    print_table,
    say,
    task_app,
    tool_app,
)
from silo_mcp.errors import UsageError
from silo_mcp.text import seed_and_size

if TYPE_CHECKING:
    from silo_mcp.project.environment import Environment
    from silo_mcp.project.suite import Suite
    from silo_mcp.world.tools import Tool


def _suite(env: str, project: Path) -> "Suite":
    from silo_mcp.project.suite import Suite

    return Suite(_environment(env, project))


def _environment(env: str, project: Path) -> "Environment":
    from silo_mcp.project.environment import Environment
    from silo_mcp.project.locate import locate

    return Environment(locate(env, project))


def _about(world: "Environment", tool: "Tool") -> dict[str, Any]:
    place = {"server": tool.server, "ownName": tool.own_name} if world.names_servers else {}
    return tool.describe() | {"readOnly": tool.read_only} | place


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
    table = [["ID", "DIFFICULTY", "TITLE", "TAGS"], *rows]
    if any("maxSize" in task for task in tasks):
        sizes = ["SIZES", *(f"1-{task['maxSize']}" if "maxSize" in task else "1" for task in tasks)]
        table = [[*row, size] for row, size in zip(table, sizes, strict=True)]
    return print_table(table)


@task_app.command("show")
def show_task(
    env: Env,
    task_id: Annotated[str | None, typer.Argument(metavar="ID")] = None,
    task: Annotated[str | None, typer.Option(hidden=True)] = None,
    seed: Seed = 0,
    size: Size = 1,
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
    run = Run.open(suite, Request(task_id, seed, {"size": size}))
    checks = [{"label": one["label"], "kind": one["kind"], "required": one["required"]} for one in run.finish().checks]
    about = suite.describe(task_id) | {"seed": seed, "size": size, "prompt": run.prompt, "checks": checks}
    about |= {"maxToolCalls": run.config["maxToolCalls"], "file": str(suite.files[task_id])}
    if (offers := suite.task(task_id).offers) is not None:
        about["offers"] = list(offers)
    if as_json:
        return print_json(about)
    say(f"{task_id} - {about['title']} ({about['difficulty']}, {seed_and_size(seed, size)})\n{about['file']}\n")
    if "maxSize" in about:
        say(f"Has sizes 1 to {about['maxSize']}. At this one the budget is {about['maxToolCalls']:,} calls.\n")
    if offers is not None:
        say(f"Offers {', '.join(offers) or 'nothing'}: {len(run.offered)} of the world's tools.\n")
    say(textwrap.indent(run.prompt, "  ") + "\n")
    return print_table([[c["kind"] if c["required"] else "optional goal", c["label"]] for c in run.finish().checks])


@tool_app.command("list")
def list_tools(
    env: Env,
    task: Annotated[str | None, typer.Option(metavar="ID", help="Only those that this task offers.")] = None,
    server: Annotated[str | None, typer.Option(metavar="NAME", help="Only this server's.")] = None,
    project: Project = HERE,
    as_json: AsJson = False,
) -> None:
    """List a world's tools."""
    suite = _suite(env, project) if task else None
    world = suite.environment if suite else _environment(env, project)
    offered = suite.offered(suite.task(task).id) if suite and task else None
    tools = world.offer(world.narrow(offered, [server] if server else None, None)).values()
    if as_json:
        return print_json([_about(world, tool) for tool in tools])
    rows = [["SERVER", "NAME", "KIND", "DESCRIPTION"]]
    rows += [
        [one.server, one.name, "read" if one.read_only else "write", one.description.partition("\n")[0]]
        for one in tools
    ]
    return print_table(rows if world.names_servers else [row[1:] for row in rows])


@tool_app.command("show")
def show_tool(name: str, env: Env, project: Project = HERE, as_json: AsJson = False) -> None:
    """Show a tool's description and parameters."""
    world = _environment(env, project)
    tool = world.tool(name)
    if as_json:
        return print_json(_about(world, tool))
    place = f"; {tool.own_name} on {tool.server}" if world.names_servers else ""
    say(
        f"{tool.name} ({'reads' if tool.read_only else 'writes'}{place})\n\n{textwrap.indent(tool.description, '  ')}\n"
    )
    for parameter, schema in tool.input_schema.get("properties", {}).items():
        kind = " | ".join(map(str, schema["enum"])) if "enum" in schema else schema.get("type", "any")
        need = "required" if parameter in tool.input_schema.get("required", ()) else "optional"
        say(f"  {parameter} ({kind}, {need})\n      {schema.get('description', '')}".rstrip())
    return None
