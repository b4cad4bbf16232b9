"""`run`."""

import math
import signal
import sys
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from silo_mcp.cli.app import HERE, AsJson, Project, RunsDir, Size, app, parse_seeds, print_json, refuse_options
from silo_mcp.cli.run_options import (
    Faults,
    Judge,
    JudgeBaseUrl,
    MaxToolCalls,
    NoTaskTools,
    Servers,
    Tools,
    User,
    UserBaseUrl,
    Verbose,
    narrowing,
    run_config,
)
from silo_mcp.controller.pipes import STOP_SIGNALS
from silo_mcp.errors import UsageError

if TYPE_CHECKING:
    from silo_mcp.agents.spec import AgentSpec
    from silo_mcp.batch.scheduling import Batch
    from silo_mcp.batch.summary import Summary
    from silo_mcp.runs.events import ModelOptions, RunOptions

_INTERRUPTED = 130
_MODEL_OPTIONS = (
    *("--temperature", "--sampling-seed", "--base-url", "--request-timeout", "--reasoning-effort"),
    "--max-output-tokens",
)
_BESIDE_RESUME = (
    *("--resume", "--jobs", "--ray", "--share-workers", "--patience", "--max-cost", "--junit", "--fail-under"),
    *("--verbose", "--project", "--runs-dir", "--json"),
)
_NOT_WITH_FROM = (
    *("--env", "--task", "--tag", "--seed", "--seeds", "--size", "--sizes", "--split", "--servers", "--tools"),
    *("--faults", "--ray"),
)


class Effort(StrEnum):
    none = "none"
    minimal = "minimal"
    low = "low"
    medium = "medium"
    high = "high"
    xhigh = "xhigh"
    max = "max"


class Split(StrEnum):
    train = "train"
    test = "test"
    unseen = "unseen"


@app.command()
def run(
    context: typer.Context,
    command: Annotated[list[str] | None, typer.Argument(metavar="[-- COMMAND…]", help="A program as agent.")] = None,
    env: Annotated[list[str] | None, typer.Option(metavar="WORLD", help="A world, or all. May repeat.")] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="In every world that has it, or as WORLD/ID. May repeat. Default: every task."),
    ] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Only tasks with this tag. May repeat.")] = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(
            help="FILE.py[:NAME], model:PROVIDER:NAME, claude-code[:MODEL], codex[:MODEL], calls:FILE.jsonl, "
            "reference or idle. May repeat; beside others, name a COMMAND as `command`. Default: silo_agent.py:agent."
        ),
    ] = None,
    runs: Annotated[int, typer.Option(min=1, metavar="N", help="Repeats of each task and seed.")] = 1,
    seed: Annotated[int | None, typer.Option(min=0, max=2**53, metavar="N", help="Default: 0, the plain form.")] = None,
    seeds: Annotated[str | None, typer.Option(metavar="A-B", help="A range of seeds.")] = None,
    size: Size = 1,
    sizes: Annotated[
        str | None,
        typer.Option(
            metavar="A-B", help="Sweep sizes, to see where the agent breaks. A task runs at those that it has."
        ),
    ] = None,
    split: Annotated[Split | None, typer.Option(help="Run this set of episodes, in place of seeds.")] = None,
    count: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Episodes of the split. Default: one of each task.")
    ] = None,
    origin: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="RUN", help="Go on from a stored run. The prompt then ends with its calls so far."
        ),
    ] = None,
    at: Annotated[int | None, typer.Option(min=0, metavar="N", help="With --from: keep N calls. Default: all.")] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=1024, metavar="N", help="Runs at a time. Default: 1, or with --ray one a core."),
    ] = None,
    share_workers: Annotated[
        bool, typer.Option("--share-workers", help="Let an async function work on many runs in one process.")
    ] = False,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Spread the runs over a Ray cluster.")] = None,
    max_tool_calls: MaxToolCalls = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="Default: 600, or the task's own.")] = None,
    faults: Faults = None,
    servers: Servers = None,
    tools: Tools = None,
    judge: Judge = None,
    judge_base_url: JudgeBaseUrl = None,
    user: User = None,
    user_base_url: UserBaseUrl = None,
    no_task_tools: NoTaskTools = False,
    system_prompt: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Or @FILE, to read it from one. It goes before the world's policy."),
    ] = None,
    temperature: Annotated[
        float | None,
        typer.Option(
            min=0, help="Model agents. Default: 0, or none with --reasoning-effort or if the model takes none."
        ),
    ] = None,
    sampling_seed: Annotated[
        int | None, typer.Option(metavar="N", help="Model agents: the provider's seed. --seed varies the task.")
    ] = None,
    base_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="An OpenAI-compatible chat server, whose key is SILO_MODEL_API_KEY. PROVIDER is then a label.",
        ),
    ] = None,
    request_timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0.01, help="Model agents. Default: 300. It doubles after each time-out."),
    ] = None,
    reasoning_effort: Annotated[
        Effort | None, typer.Option(help="Model agents. A model that lacks the level gets its nearest.")
    ] = None,
    max_output_tokens: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Model agents: per reply, with reasoning. Default: the provider's."),
    ] = None,
    patience: Annotated[
        float | None, typer.Option(min=0, metavar="SECONDS", help="How long to wait for a provider. Default: 600.")
    ] = None,
    price: Annotated[
        list[str] | None,
        typer.Option(metavar="[MODEL=]IN,OUT[,CACHED[,WRITE]]", help="Dollars for a million tokens. May repeat."),
    ] = None,
    max_cost: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="DOLLARS",
            help="Start no run once the batch has cost this, with every attempt, its judge and its user.",
        ),
    ] = None,
    resume: Annotated[
        str | None,
        typer.Option(
            metavar="BATCH",
            help="Finish a batch: its id, a prefix or latest. What to run comes from its plan. "
            "Give again the options on how to run and report, such as --jobs and --fail-under.",
        ),
    ] = None,
    junit: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write JUnit XML: a case for each run, named by task, seed and trial."),
    ] = None,
    fail_under: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="RATE", help="Exit with 0 if this share of each agent's runs passes."),
    ] = None,
    verbose: Verbose = False,
    project: Project = HERE,
    runs_dir: RunsDir = None,
    as_json: AsJson = False,
) -> None:
    """Drive an agent through tasks, and grade every run.

    Exits with 0 if every run passed, or the share in --fail-under; 1 if too few did; 2 if the batch is unfinished; and
    130 after Ctrl-C. --json and --junit still say what an unfinished batch did.

    The options for model agents hold for each of them. One that a model is known not to take is an error.
    """
    from silo_mcp.batch import start
    from silo_mcp.batch.plan import Plan, Selection
    from silo_mcp.project.locate import locate, locations
    from silo_mcp.report.progress import following, write_junit
    from silo_mcp.runs.helper_models import helper_options
    from silo_mcp.runs.limits import DEFAULT_RUN_TIMEOUT
    from silo_mcp.runs.store import reading_dirs, usable_dir
    from silo_mcp.runs.usage import parse_prices

    numbers = {"--temperature": temperature, "--request-timeout": request_timeout, "--patience": patience}
    for name, number in (numbers | {"--max-cost": max_cost, "--fail-under": fail_under}).items():
        if number is not None and not math.isfinite(number):
            raise UsageError(f"{name} takes a number, not {number}.")
    selection, worlds_in = None, project
    if resume is not None:
        refuse_options(context, "cannot go with --resume, which follows the batch's own plan.", all_but=_BESIDE_RESUME)
        dirs = reading_dirs(project, runs_dir)
        plan, folder = start.stored_plan(resume, dirs, command or [])
    else:
        parent = None
        if origin is None:
            refuse_options(context, "would have no effect without --from.", "--at")
        else:
            from silo_mcp.recheck.replay import project_for
            from silo_mcp.report.catalogue import find_only_run
            from silo_mcp.runs.forking import parent_at
            from silo_mcp.runs.stored_run import StoredRun

            refuse_options(context, "cannot go with --from, as the stored run is already set up.", *_NOT_WITH_FROM)
            stored = StoredRun.open(found := find_only_run(origin, reading_dirs(project, runs_dir)))
            parent, worlds_in = parent_at(found, stored.events, at), project_for(stored, project)
            env, task, seed, size = [stored.environment], [stored.task_id], stored.seed, stored.size
        if not env:
            raise UsageError("Name a world with --env; `silo-mcp env list` shows them.")
        if seeds is not None and seed is not None:
            raise UsageError("Give --seed or --seeds, not both.")
        if sizes is not None:
            refuse_options(context, "cannot go with --sizes.", "--size")
        if split:
            refuse_options(context, "cannot go with --split, which chooses the seeds.", "--seed", "--seeds")
        else:
            refuse_options(context, "would have no effect without --split.", "--count")
        worlds = [world for name in env for world in (locations(project) if name == "all" else [name])]
        for world in worlds:
            locate(world, worlds_in)
        model = {"temperature": temperature, "samplingSeed": sampling_seed, "requestTimeout": request_timeout}
        thinking = {
            "reasoningEffort": reasoning_effort and reasoning_effort.value,
            "maxOutputTokens": max_output_tokens,
        }
        specs = _agents(agent or [], command or [], project, system_prompt, {**model, "baseUrl": base_url, **thinking})
        config = run_config("run", max_tool_calls, timeout, faults, no_task_tools) | narrowing(servers, tools)
        if servers or tools:
            _check_narrowing(worlds, project, config)
        config["judge"] = helper_options("judge", judge, judge_base_url)
        config["user"] = helper_options("user", user, user_base_url)
        config["defaultTimeout"] = DEFAULT_RUN_TIMEOUT
        if parent:
            config["parent"] = parent
        if price:
            config["prices"] = parse_prices(price)
        plan = Plan(start.new_batch_id(), str(worlds_in.resolve()), specs, config, {world: [] for world in worlds})
        plan.seeds, plan.repeats = [seed or 0] if seeds is None else parse_seeds(seeds), runs
        plan.sizes = [size] if sizes is None else sorted(parse_seeds(sizes, "sizes", "1-8"))
        if plan.sizes[0] < 1:
            raise UsageError("--sizes takes a range such as 1-8. The smallest size is 1.")
        folder = usable_dir(project, runs_dir)
        selection = Selection(task or [], tag or [], "all" in env, split and split.value, count)
    _refuse_idle_options(context, plan.agents, plan.has_helpers)
    plan.max_cost = plan.max_cost if max_cost is None else max_cost
    for stop in STOP_SIGNALS:  # a shell starts background jobs with SIGINT ignored
        signal.signal(stop, signal.default_int_handler)
    how, stopped = start.Execution(jobs, ray, share_workers, patience, verbose), None
    with (
        redirect_stdout(sys.stderr if as_json else sys.stdout),  # Ray prints its warnings
        start.opened(plan, folder, selection, how) as (batch, execute),
    ):
        try:
            with following(len(batch.trials), len(batch.rows), quiet=as_json) as on_row:
                execute(on_row)
        except (KeyboardInterrupt, UsageError) as cause:
            stopped = cause
    if stopped:
        if as_json and hasattr(batch, "summary"):
            print_json(batch.summary)
        if junit and hasattr(batch, "summary"):
            write_junit(junit, batch.summary)
        _report_stop(batch, stopped, f" --runs-dir {folder}" if runs_dir else "")
    _conclude(batch.summary, as_json, junit, fail_under)


def _agents(
    names: list[str], command: list[str], project: Path, system_prompt: str | None, model: dict[str, Any]
) -> "list[AgentSpec]":
    from silo_mcp.agents.spec import DEFAULT_AGENT, AgentSpec, parse_agent

    if names and command and "command" not in names:
        raise UsageError(
            f"Beside other agents, a command after -- needs --agent command. (Is '{command[0]}' a stray word?)"
        )
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"--agent {repeated[0]} is given twice. For repeats, use --runs.")
    options = cast("ModelOptions", {option: value for option, value in model.items() if value is not None})
    if system_prompt and system_prompt.startswith("@"):
        system_prompt = Path(system_prompt[1:]).read_text(encoding="utf-8-sig", errors="replace")
    specs = []
    for name in names or ["command" if command else str(project / DEFAULT_AGENT)]:
        kind = parse_agent(name).kind
        own_command, own_options = command if kind == "command" else [], options if kind == "model" else {}
        specs.append(AgentSpec(name, str(Path.cwd()), own_command, system_prompt, own_options))
    return specs


def _check_narrowing(worlds: list[str], project: Path, config: "RunOptions") -> None:
    """Now, as a batch with a wrong name in its plan could never be resumed."""
    from silo_mcp.project.environment import Environment
    from silo_mcp.project.locate import locate

    with redirect_stdout(sys.stderr):
        for world in worlds:
            Environment(locate(world, project)).narrow(None, config["servers"], config["tools"])


def _refuse_idle_options(context: typer.Context, agents: "list[AgentSpec]", has_helpers: bool) -> None:
    kinds = {agent.parsed.kind for agent in agents}
    if "model" not in kinds:
        refuse_options(context, "would have no effect without --agent model:…", *_MODEL_OPTIONS)
    if not any(agent.may_cost for agent in agents):
        for_real_agents = ("--system-prompt", "--patience", *(() if has_helpers else ("--price", "--max-cost")))
        refuse_options(context, "would have no effect without a model, function or command agent.", *for_real_agents)
    if kinds == {"calls"}:
        why = "cannot go with recorded calls, which bring their own seeds and repeats: one run on each line."
        refuse_options(context, why, "--runs", "--seed", "--seeds", "--size", "--sizes", "--split", "--from")


def _report_stop(batch: "Batch", cause: BaseException, options: str) -> None:
    progress = f"{len(batch.rows)} of {len(batch.trials)} runs are done."
    resume = f" {progress} Go on with: silo-mcp run --resume {batch.plan.batch_id}{options}"
    if isinstance(cause, UsageError):
        raise UsageError(f"{cause}{resume if len(batch.rows) < len(batch.trials) else ''}") from None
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
    # The worst agent decides, or a good one would carry it through. Each agent's last cell covers all its worlds.
    rate = min({cell["agent"]: cell["passRate"] for cell in summary["table"]}.values())
    if fail_under is not None and rate < fail_under:
        print(f"The pass rate of {rate:.1%} is under {fail_under:.1%}.", file=sys.stderr)
    raise typer.Exit(0 if rate >= (1 if fail_under is None else fail_under) else 1)
