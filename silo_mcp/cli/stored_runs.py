"""`runs`, `show`, `trace` and `diff`: reading stored runs."""

from itertools import islice
from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, AsJson, Project, RunsDir, app, print_json, print_table, say
from silo_mcp.errors import UsageError

Run = Annotated[
    str | None, typer.Argument(metavar="[RUN]", help="A run's id, a unique prefix or a folder. Default: the latest.")
]
RunOrBatch = Annotated[
    str | None,
    typer.Argument(
        metavar="[RUN]",
        help="A run or a batch: its id, a unique prefix, a folder, or latest for the newest batch. "
        "Default: the latest run.",
    ),
]
Strict = Annotated[bool, typer.Option("--strict", help="Fail on any lost run: for deterministic agents.")]
IncludeChanged = Annotated[
    bool, typer.Option("--include-changed", help="Count tasks whose code or world changed in between.")
]
Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="NAME", help="Of batches with several: one for both, or A's then B's."),
]


@app.command()
def runs(
    status: Annotated[
        str | None, typer.Option(metavar="WORD", help="Only pass, fail, error, open or unreadable runs.")
    ] = None,
    env: Annotated[str | None, typer.Option(metavar="WORLD", help="Only runs in this world.")] = None,
    task: Annotated[str | None, typer.Option(metavar="ID", help="Only runs of this task.")] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only agents or clients with this in the name.")
    ] = None,
    batch: Annotated[str | None, typer.Option(metavar="ID", help="Only runs of this batch, or of latest.")] = None,
    limit: Annotated[int, typer.Option(min=0, max=10**9, metavar="N", help="How many to list; 0 for all.")] = 20,
    project: Project = HERE,
    runs_dir: RunsDir = None,
    as_json: AsJson = False,
) -> None:
    """List stored runs, newest first.

    A damaged folder, or one in a newer format, is listed as unreadable, and `show` says why. A run whose processes all
    died is graded when the listing reaches it. --status has to grade each one that it passes over, so narrow it with
    the other filters.
    """
    from silo_mcp.report.catalogue import Filter, entries
    from silo_mcp.runs.result import show_reward
    from silo_mcp.runs.store import reading_dirs

    wanted, dirs = Filter(status, env, task, agent, batch), reading_dirs(project, runs_dir)
    found = list(islice(entries(dirs, wanted), limit or None))
    if as_json:
        return print_json(found)
    if not found:
        return say(f"No {'such runs' if wanted.narrows else 'runs'} in {' or '.join(map(str, dirs))}.")
    columns = {"runId": "RUN", "status": "RESULT", "reward": "REWARD", "environment": "WORLD", "taskId": "TASK"}
    columns |= {"seed": "SEED"} | ({"size": "SIZE"} if any((entry["size"] or 1) > 1 for entry in found) else {})
    columns |= {"toolCalls": "CALLS", "terminationReason": "ENDING", "agent": "AGENT"}
    for entry in found:
        entry |= {"status": str(entry["status"]).upper()}
        entry["reward"] = None if entry["reward"] is None else show_reward(entry["reward"])
    rows = [["-" if entry[name] is None else str(entry[name]) for name in columns] for entry in found]
    print_table([list(columns.values()), *rows])
    if len(found) == limit:
        typer.echo(f"These are the newest {limit}; --limit 0 lists them all.", err=True)
    return None


@app.command()
def show(run: RunOrBatch = None, project: Project = HERE, runs_dir: RunsDir = None, as_json: AsJson = False) -> None:
    """Show a run's verdict, changes and diagnosis, or a batch's summary."""
    from silo_mcp.report.catalogue import find_target
    from silo_mcp.report.documents import batch_document, run_document
    from silo_mcp.report.terminal import batch_text, run_text
    from silo_mcp.runs.store import reading_dirs

    folder, summary = find_target(run, reading_dirs(project, runs_dir))
    if as_json:
        print_json(batch_document(summary) if summary else run_document(folder))
    else:
        say(batch_text(summary) if summary else run_text(folder, in_full=True))


@app.command()
def trace(
    run: Run = None,
    full: Annotated[bool, typer.Option("--full", help="Print arguments, results and messages whole.")] = False,
    call: Annotated[int | None, typer.Option(metavar="N", help="Only this call, whole.")] = None,
    project: Project = HERE,
    runs_dir: RunsDir = None,
    as_json: AsJson = False,
) -> None:
    """Show a run's model steps and calls in order."""
    from silo_mcp.report.catalogue import find_only_run
    from silo_mcp.report.phrases import count
    from silo_mcp.report.timeline import timeline, trace_lines
    from silo_mcp.runs.store import reading_dirs
    from silo_mcp.runs.stored_run import StoredRun

    stored = StoredRun.open(find_only_run(run, reading_dirs(project, runs_dir)))
    if call is not None and not 1 <= call <= len(stored.calls):
        raise UsageError(f"There is no call {call}: the run made {count(len(stored.calls), 'call')}.")
    if as_json:
        print_json([event for event in stored.events if call in (None, event.get("callId"))])
    else:
        steps = [step for step in timeline(stored) if call in (None, step.call and step.call.id)]
        say("\n".join(trace_lines(stored, steps, full or call is not None)))


@app.command()
def diff(run: Run = None, project: Project = HERE, runs_dir: RunsDir = None, as_json: AsJson = False) -> None:
    """Show what a run changed in its world."""
    from silo_mcp.report.catalogue import find_only_run
    from silo_mcp.report.terminal import diff_text
    from silo_mcp.runs.store import reading_dirs
    from silo_mcp.runs.stored_run import StoredRun
    from silo_mcp.world.diff import state_diff

    stored = StoredRun.open(find_only_run(run, reading_dirs(project, runs_dir)))
    if as_json:
        print_json(state_diff(stored.changes))
    else:
        say(diff_text(stored))
