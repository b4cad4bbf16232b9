"""`env validate` and `env rules`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, AsJson, Env, Project, env_app, parse_seeds, print_json, say


@env_app.command("validate")
def validate_world(
    env: Env,
    seeds: Annotated[str, typer.Option("--seeds", metavar="A-B", help="The seeds to audit each task on.")] = "0-2",
    task: Annotated[
        list[str] | None,
        typer.Option("--task", metavar="ID", help="Audit only this task, beside the data and tools; may be repeated."),
    ] = None,
    size: Annotated[int, typer.Option(min=1, metavar="N", help="Above 1, audit the tasks that have this size.")] = 1,
    no_types: Annotated[
        bool,
        typer.Option(
            "--no-types", help="Do not run mypy, whose cache is in ~/.cache/silo-mcp or under XDG_CACHE_HOME."
        ),
    ] = False,
    project: Project = HERE,
    as_json: AsJson = False,
) -> None:
    """Check a world, and prove that its graders tell right agents from wrong ones.

    Exits with 1 if it finds an error. A finding's first line gives the place, the rule and its subject, the task and
    the seeds; its calls are those of the first seed, and --json has them all. A seed that arranges what the one before
    it did is not audited again.

    A waiver's key is RULE or RULE:SUBJECT, and RULE:TOOL covers all of that tool's parameters. A world that does not
    load has nothing to waive with.
    """
    from silo_mcp.authoring.validation.validate import validate

    with redirect_stdout(sys.stderr):  # What an author's code prints is not the report.
        report = validate(env, project, parse_seeds(seeds), task or (), types=not no_types, size=size)
    if as_json:
        print_json(report.to_json())
    else:
        say(report.text())
    raise typer.Exit(0 if report.ok else 1)


@env_app.command("rules")
def list_rules(as_json: AsJson = False) -> None:
    """List the rules of validation: when each is broken, and its remedy."""
    from silo_mcp.authoring.validation.rules import RULES

    if as_json:
        print_json([{"rule": name, "brokenWhen": one.broken_when, "remedy": one.remedy} for name, one in RULES.items()])
        return
    for name, rule in RULES.items():
        say(f"{name}\n  {rule.broken_when}\n  Remedy: {rule.remedy}")
