"""`task add`."""

from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, Env, Project, say, task_app


@task_app.command("add")
def add(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A few words that name its file: close_stale_deals.")],
    env: Env,
    task_id: Annotated[str | None, typer.Option("--id", metavar="ID", help="Default: the next number.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Default: the words of NAME.")] = None,
    prompt: Annotated[str | None, typer.Option(metavar="TEXT", help="What the agent is asked.")] = None,
    question: Annotated[bool, typer.Option("--question", help="Grade an answer, not a change.")] = False,
    project: Project = HERE,
) -> None:
    """Start a new task in one of your worlds."""
    from silo_mcp.authoring.editing import editable
    from silo_mcp.authoring.new_task import add_task, name_task
    from silo_mcp.project.environment import Environment
    from silo_mcp.project.suite import Suite

    suite = Suite(Environment(editable(env, project)))
    task = name_task(suite, name, task_id, title)
    add_task(suite, task, prompt, question)
    say(f"Created {task.id} in {task.file}")
    say(f"Write its checks and its solution, then run: silo-mcp env validate --env {env}")
