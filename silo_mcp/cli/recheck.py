"""`replay`, `regrade` and `compare`: setting stored runs against today's code, or against each other."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from silo_mcp.cli.app import HERE, AsJson, Project, RunsDir, app, print_json, say
from silo_mcp.cli.run_options import Judge, JudgeBaseUrl
from silo_mcp.cli.stored_runs import Agents, IncludeChanged, Run, RunOrBatch, Strict
from silo_mcp.errors import UsageError

_STATUSES = {"held": 0, "regressed": 1, "undecided": 2}


@app.command()
def replay(run: Run = None, project: Project = HERE, runs_dir: RunsDir = None, as_json: AsJson = False) -> None:
    """Execute a run's calls on today's world. Exits with 1 if a result differs.

    They start from the same situation and meet the same planted faults. The world is the one in --project if it is
    there, and otherwise that of the project in which the run was made.
    """
    from silo_mcp.recheck import replay as replaying
    from silo_mcp.report.catalogue import find_only_run
    from silo_mcp.runs.store import reading_dirs
    from silo_mcp.runs.stored_run import StoredRun

    stored = StoredRun.open(find_only_run(run, reading_dirs(project, runs_dir)))
    with redirect_stdout(sys.stderr):
        report = replaying.replay(stored, replaying.suite_for(stored, project))
    _conclude(report, replaying.replay_text(stored, report), as_json, status=report["diverged"])


@app.command()
def regrade(
    run: RunOrBatch = None,
    judge: Judge = None,
    judge_base_url: JudgeBaseUrl = None,
    project: Project = HERE,
    runs_dir: RunsDir = None,
    as_json: AsJson = False,
) -> None:
    """Apply today's verifiers to a run or a batch, keeping its verdicts. Exits with 1 unless all pass.

    The world is found as for replay. Stored rulings stand; --judge asks only what that model has not ruled on, and
    keeps its rulings in the run's rulings.jsonl.
    """
    from silo_mcp.recheck import regrade as regrading
    from silo_mcp.report.catalogue import find_target
    from silo_mcp.runs.helper_models import helper_options
    from silo_mcp.runs.store import reading_dirs

    folder, summary = find_target(run, reading_dirs(project, runs_dir))
    folders = [Path(row["dir"]) for row in summary["runs"]] if summary else [folder]
    with redirect_stdout(sys.stderr):
        report = regrading.regrade(
            folders, project, summary["notRun"] if summary else 0, helper_options("judge", judge, judge_base_url)
        )
    _conclude(report, regrading.regrade_text(report), as_json, report["passed"] < report["total"] + report["notRun"])


@app.command()
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The baseline: a run or a batch.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another of the same kind, or `reference` for a run.")],
    strict: Strict = False,
    include_changed: IncludeChanged = False,
    agent: Agents = None,
    project: Project = HERE,
    runs_dir: RunsDir = None,
    as_json: AsJson = False,
) -> None:
    """Compare two runs or two batches. Exits with 1 if B regressed, and with 2 if that cannot be told.

    Of two runs, B regressed if A passed and B did not; across an edit to the world or task, that cannot be told.
    `reference` as B plays the task's solution from A's start.

    Of two batches, each agent is compared with its namesake, and they share the 5% of false alarms. Options that
    differ, such as a judge or faults, are named and do not change the verdict. A and B may be one batch, with --agent
    twice.
    """
    from silo_mcp.batch.batch_folder import read_plan
    from silo_mcp.report import compare as comparing
    from silo_mcp.report.catalogue import find_target
    from silo_mcp.report.compare_batches import changed_options, compare_summaries, gate_text
    from silo_mcp.runs.store import reading_dirs
    from silo_mcp.runs.stored_run import StoredRun

    dirs = reading_dirs(project, runs_dir)
    folder_a, summary_a = find_target(a, dirs)
    folder_b, summary_b = (None, None) if b == "reference" else find_target(b, dirs)
    if summary_a and summary_b and folder_b:
        options = changed_options(read_plan(folder_a).config, read_plan(folder_b).config)
        gate = compare_summaries(
            summary_a, summary_b, agent or (), options, strict=strict, include_changed=include_changed
        )
        return _conclude(gate.to_json(), gate_text(gate), as_json, _STATUSES[gate.verdict])
    if summary_a or summary_b:
        raise UsageError("Compare two runs, two batches, or a run with `reference`; here only one is a batch.")
    if agent:
        raise UsageError("--agent chooses among the agents of two batches, and these are runs.")
    run_a = StoredRun.open(folder_a)
    if folder_b:
        run_b = StoredRun.open(folder_b)
    else:
        from silo_mcp.recheck.replay import suite_for
        from silo_mcp.report.reference import reference_run

        with redirect_stdout(sys.stderr):
            run_b = reference_run(run_a, suite_for(run_a, project))
    report = comparing.compare_runs(run_a, run_b, include_changed=include_changed)
    return _conclude(report, comparing.runs_text(run_a, run_b, report), as_json, _STATUSES[report["verdict"]])


def _conclude(report: dict[str, Any], text: str, as_json: bool, status: int) -> None:
    if as_json:
        print_json(report)
    else:
        say(text)
    raise typer.Exit(int(status))
