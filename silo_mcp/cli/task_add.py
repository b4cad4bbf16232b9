"""`task add`."""

from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, Env, Project, RunsDir, refuse_options, say, task_app
from silo_mcp.errors import UsageError


@task_app.command("add")
def add(
    context: typer.Context,
    env: Env,
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Words that name its file: close_deals.")] = None,
    task_id: Annotated[str | None, typer.Option("--id", metavar="ID", help="Default: the next number.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Default: the words of NAME.")] = None,
    prompt: Annotated[str | None, typer.Option(metavar="TEXT", help="What the agent is asked.")] = None,
    question: Annotated[bool, typer.Option("--question", help="Grade an answer, not a change.")] = False,
    from_run: Annotated[str | None, typer.Option(metavar="RUN", help="Make it from a good run, or latest.")] = None,
    project: Project = HERE,
    runs_dir: RunsDir = None,
) -> None:
    """Start a new task in one of your worlds.

    Its checks and solution raise until you write them. --from-run writes them from a run that passed, with its prompt,
    situation, calls and answer. If you asked the agent for something else, give those words with --prompt; the task
    then checks the changes alone.
    """
    from silo_mcp.authoring.editing import editable
    from silo_mcp.authoring.new_task import add_task, name_task
    from silo_mcp.project.environment import Environment
    from silo_mcp.project.suite import Suite

    if from_run:
        refuse_options(context, "cannot go with --from-run.", "--question")
    else:
        refuse_options(context, "would have no effect without --from-run.", "--runs-dir")
    suite = Suite(Environment(editable(env, project)))
    if from_run:
        from silo_mcp.authoring.task_from_run import add_task_from_run
        from silo_mcp.report.catalogue import find_only_run
        from silo_mcp.runs.store import reading_dirs

        folder = find_only_run(None if from_run == "latest" else from_run, reading_dirs(project, runs_dir))
        task = name_task(suite, name or f"regression_{len(suite.tasks) + 1}", task_id, title)
        add_task_from_run(suite, task, folder, prompt)
    elif name:
        task = name_task(suite, name, task_id, title)
        add_task(suite, task, prompt, question)
    else:
        raise UsageError("Name the task, as in: silo-mcp task add close_stale_deals --env WORLD")
    say(f"Created {task.id} in {task.file}")
    say(
        f"{'Read it' if from_run else 'Write its checks and its solution'}, then run: silo-mcp env validate --env {env}"
    )
