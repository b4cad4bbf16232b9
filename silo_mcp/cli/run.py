"""`run`."""

import signal
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from silo_mcp.cli.app import HERE, AsJson, Project, RunsDir, app, parse_seeds, print_json
from silo_mcp.cli.run_options import Faults, MaxToolCalls, NoTaskTools, Verbose, run_config
from silo_mcp.errors import UsageError

if TYPE_CHECKING:
    from silo_mcp.agents.spec import AgentSpec
    from silo_mcp.batch.scheduling import Batch
    from silo_mcp.batch.summary import Summary
    from silo_mcp.runs.events import ModelOptions

_INTERRUPTED = 130


@app.command()
def run(
    command: Annotated[list[str] | None, typer.Argument(metavar="[-- COMMAND…]", help="A program as agent.")] = None,
    env: Annotated[str | None, typer.Option(metavar="WORLD", help="The world; `env list` shows them.")] = None,
    task: Annotated[list[str] | None, typer.Option(metavar="ID", help="May repeat. Default: every task.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Only tasks with this tag. May repeat.")] = None,
    agent: Annotated[
        str | None, typer.Option(help="FILE.py[:NAME], model:PROVIDER:NAME, calls:FILE.jsonl, reference or idle.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, metavar="N", help="Repeats of each task and seed.")] = 1,
    seed: Annotated[int | None, typer.Option(min=0, max=2**53, metavar="N", help="Default: 0, the plain form.")] = None,
    seeds: Annotated[str | None, typer.Option(metavar="A-B", help="A range of seeds.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=1024, metavar="N", help="Runs at a time. Default: 1.")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Spread the runs over a Ray cluster.")] = None,
    max_tool_calls: MaxToolCalls = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="Default: 600, or the task's own.")] = None,
    faults: Faults = None,
    no_task_tools: NoTaskTools = False,
    system_prompt: Annotated[str | None, typer.Option(metavar="TEXT", help="Or @FILE, to read it from one.")] = None,
    temperature: Annotated[float | None, typer.Option(min=0, help="Model agents. Default: 0.")] = None,
    sampling_seed: Annotated[int | None, typer.Option(metavar="N", help="Model agents.")] = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server.")] = None,
    request_timeout: Annotated[float | None, typer.Option(metavar="SECONDS", min=0.01, help="Model agents.")] = None,
    resume: Annotated[str | None, typer.Option(metavar="BATCH", help="Finish a batch: its id, or latest.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    fail_under: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="RATE", help="Exit with 0 if this share of runs passes.")
    ] = None,
    verbose: Verbose = False,
    project: Project = HERE,
    runs_dir: RunsDir = None,
    as_json: AsJson = False,
) -> None:
    """Drive an agent through tasks, and grade every run."""
    from silo_mcp.batch import start
    from silo_mcp.batch.plan import Plan
    from silo_mcp.project.locate import locate
    from silo_mcp.report.progress import following
    from silo_mcp.runs.limits import DEFAULT_RUN_TIMEOUT
    from silo_mcp.runs.store import reading_dirs, usable_dir

    if resume:
        dirs = reading_dirs(project, runs_dir)
        plan, folder = start.stored_plan(None if resume == "latest" else resume, dirs, command or [])
    else:
        if not env:
            raise UsageError("Name a world with --env; `silo-mcp env list` shows them.")
        if seeds and seed is not None:
            raise UsageError("Give --seed or --seeds, not both.")
        locate(env, project)
        model = {"temperature": temperature, "samplingSeed": sampling_seed, "requestTimeout": request_timeout}
        spec = _agent(agent, command or [], project, system_prompt, {**model, "baseUrl": base_url})
        if spec.parsed.kind == "calls" and (runs > 1 or seeds or seed is not None):
            raise UsageError("Recorded calls bring their own seeds and repeats: one run on each line.")
        config = run_config("run", max_tool_calls, timeout, faults, no_task_tools) | spec.for_record()
        config["defaultTimeout"] = DEFAULT_RUN_TIMEOUT
        plan = Plan(start.new_batch_id(), env, str(project.resolve()), spec, config)
        plan.seeds, plan.repeats = parse_seeds(seeds) if seeds else [seed or 0], runs
        folder = usable_dir(project, runs_dir)
    for stop in (signal.SIGINT, signal.SIGTERM):  # a shell starts background jobs with SIGINT ignored
        signal.signal(stop, signal.default_int_handler)
    selection = None if resume else (task or [], tag or [])
    with (
        redirect_stdout(sys.stderr if as_json else sys.stdout),  # Ray prints its warnings
        start.with_workers(plan, folder, selection, jobs, verbose, ray) as (batch, workers),
    ):
        try:
            with following(len(batch.trials), len(batch.rows), quiet=as_json) as on_row:
                batch.execute(workers, on_row)
        except (KeyboardInterrupt, UsageError) as cause:
            _report_stop(batch, cause, f" --runs-dir {folder}" if runs_dir else "")
    _conclude(batch.summary, as_json, junit, fail_under)


def _agent(
    name: str | None, command: list[str], project: Path, system_prompt: str | None, model: dict[str, Any]
) -> "AgentSpec":
    from silo_mcp.agents.spec import DEFAULT_AGENT, AgentSpec

    if name and command:
        raise UsageError(f"Give --agent or a command after --, not both. (Is '{command[0]}' a stray word?)")
    model = {option: value for option, value in model.items() if value is not None}
    if system_prompt and system_prompt.startswith("@"):
        system_prompt = Path(system_prompt[1:]).read_text(encoding="utf-8-sig", errors="replace")
    name = "command" if command else name or str(project / DEFAULT_AGENT)
    spec = AgentSpec(name, str(Path.cwd()), command, system_prompt, cast("ModelOptions", model))
    if model and spec.parsed.kind != "model":
        raise UsageError("--temperature, --sampling-seed, --base-url and --request-timeout need --agent model:…")
    return spec


def _report_stop(batch: "Batch", cause: BaseException, options: str) -> None:
    progress = f"{len(batch.rows)} of {len(batch.trials)} runs are done."
    resume = f" {progress} Go on with: silo-mcp run --resume {batch.plan.batch_id}{options}"
    if isinstance(cause, UsageError):
        raise UsageError(f"{cause}{resume if len(batch.trials) > 1 else ''}") from None
    print(f"Interrupted.{resume}", file=sys.stderr)
    raise typer.Exit(_INTERRUPTED)


def _conclude(summary: "Summary", as_json: bool, junit: Path | None, fail_under: float | None) -> None:
    from silo_mcp.report.progress import write_junit

    if as_json:
        print_json(summary)
    elif summary["planned"] > 1:
        from silo_mcp.report.terminal import batch_text

        print(f"\n{batch_text(summary)}")
    if junit:
        write_junit(junit, summary)
    rate = summary["passed"] / summary["total"]
    if fail_under is not None and rate < fail_under:
        print(f"The pass rate of {rate:.1%} is under {fail_under:.1%}.", file=sys.stderr)
    raise typer.Exit(0 if rate >= (1 if fail_under is None else fail_under) else 1)
