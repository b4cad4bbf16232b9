"""The Python API: open a run, call tools, finish, read the result."""

import math
import os
from collections.abc import Iterable, Sequence
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

from silo_mcp.errors import UsageError
from silo_mcp.project.locate import find_task, locations
from silo_mcp.project.suite import Suite
from silo_mcp.runs.episodes import Episode, Split, draw
from silo_mcp.runs.events import Request, RunOptions
from silo_mcp.runs.faults import parse_faults
from silo_mcp.runs.helper_models import helper_options
from silo_mcp.runs.owners import new_run_id
from silo_mcp.runs.run import Run
from silo_mcp.runs.store import find_run, reading_dirs, writing_dir
from silo_mcp.text import one_line
from silo_mcp.world.servers import parse_names
from silo_mcp.world.world import World


def open_run(
    env: str,
    task: str,
    *,
    seed: int = 0,
    size: int = 1,
    project: str | Path = ".",
    runs_dir: str | Path | None = None,
    store: bool = True,
    max_tool_calls: int | None = None,
    timeout: float | None = None,
    faults: str | None = None,
    servers: Sequence[str] | None = None,
    tools: Sequence[str] | None = None,
    judge: str | None = None,
    judge_base_url: str | None = None,
    user: str | None = None,
    user_base_url: str | None = None,
) -> Run:
    """A fresh world with a task in it, in this process.

    A world's code is loaded once in a process. Threads and forked children may open runs.

    Args:
        env: The world's name.
        task: The task's id.
        seed: Which variation of the task; 0 is the plain one.
        size: How much work the task sets up, if it has sizes. Each step doubles it.
        project: The folder that holds your own `worlds/` and `tasks/`.
        runs_dir: Where to store the run. The default is `SILO_RUNS_DIR`, or `.silo/runs` in the project.
        store: With False, nothing is written to disk.
        max_tool_calls: The budget. The default is the task's own, or 100.
        timeout: Seconds. It is checked at each call and at the finish; your code is never interrupted.
        faults: Failures to plant, as for `--faults`.
        servers: Of the task's tools, offer only those of these servers.
        tools: Offer only these, beside those of `servers`.
        judge: A model, as `model:PROVIDER:NAME`, to decide the rubric checks when the run is finished.
        judge_base_url: An OpenAI-compatible server for the judge.
        user: A model, named likewise, to play the task's user in place of its script.
        user_base_url: An OpenAI-compatible server for that model.

    Raises:
        UsageError: A name is unknown, an option is invalid, or runs cannot be stored. Its subclass `AuthorError` means
            that the world or the task is broken.
    """
    root = os.path.abspath(project)  # noqa: PTH100 - the key of a cache on a hot path
    if timeout is not None and not (isinstance(timeout, Real) and timeout > 0):
        raise UsageError(f"timeout must be a number of seconds above zero, not {one_line(repr(timeout))}.")
    config: RunOptions = {
        "via": "api",
        "size": _whole("size", size, least=1),
        "maxToolCalls": None if max_tool_calls is None else _whole("max_tool_calls", max_tool_calls, least=1),
        "timeout": None if timeout is None or timeout == math.inf else float(timeout),
        "faults": parse_faults(str(faults), "faults") if faults else None,
        "servers": parse_names("servers", servers),
        "tools": parse_names("tools", tools),
        "judge": helper_options("judge", judge, judge_base_url),
        "user": helper_options("user", user, user_base_url),
    }
    request = Request(task, _whole("seed", seed, least=0), config)
    if not store:
        return Run.open(Suite.shared(env, root), request)
    chosen = runs_dir or os.environ.get("SILO_RUNS_DIR")
    chosen = chosen and os.path.join(os.getcwd(), os.path.expanduser(chosen))  # noqa: PTH109, PTH111, PTH118
    folder = _writing_dir(root, chosen)
    return Run.open(Suite.shared(env, root), request, new_run_id(folder), folder)


def reopen_run(
    run: str | Path,
    *,
    at: int | None = None,
    project: str | Path = ".",
    runs_dir: str | Path | None = None,
    store: bool = True,
    judge: str | None = None,
    judge_base_url: str | None = None,
    user: str | None = None,
    user_base_url: str | None = None,
) -> Run:
    """A new run that goes on from a stored one, which stays as it is. `messages()` gives its history.

    It has the stored changes, budget, faults and tools, and goes on with today's code and a fresh clock. The first
    agent's model steps and usage stay behind. It cannot start after a call that broke a tool or ended the run.

    Args:
        run: Its id, a unique prefix, or its folder.
        at: How many of its calls to keep. The default is all.
        project: The folder that holds the world, if the run was not made there or has been moved.
        runs_dir: Where to look for the run, and to store the new one.
        store: With False, nothing is written to disk.
        judge: As for `open_run`. The stored run's own is not used.
        judge_base_url: An OpenAI-compatible server for the judge.
        user: Likewise, a model to play the task's user.
        user_base_url: An OpenAI-compatible server for that model.

    Raises:
        UsageError: There is no such run or call, or its records no longer fit the world.
    """
    from silo_mcp.recheck.replay import project_for
    from silo_mcp.runs.forking import parent_at, reopen
    from silo_mcp.runs.stored_run import StoredRun

    chosen = Path(runs_dir) if runs_dir else None
    stored = StoredRun.open(folder := find_run(str(run), reading_dirs(Path(project), chosen)))
    parent = parent_at(folder, stored.events, None if at is None else _whole("at", at, least=0))
    config: RunOptions = {"via": "api", "parent": parent}
    config["judge"] = helper_options("judge", judge, judge_base_url)
    config["user"] = helper_options("user", user, user_base_url)
    suite = Suite.shared(stored.environment, project_for(stored, Path(project)))
    if not store:
        return reopen(suite, config)
    beside = writing_dir(Path(project), chosen)
    return reopen(suite, config, new_run_id(beside), beside)


def episodes(
    envs: str | Iterable[str],
    *,
    split: Split = "train",
    count: int | None = None,
    sizes: Iterable[int] = (1,),
    tasks: Iterable[str] | None = None,
    project: str | Path = ".",
) -> list[Episode]:
    """Episodes to train or test on, balanced over tasks and the same on every machine.

    The tasks take turns, so a shorter list is the start of a longer one. `runs/episodes.py` has the splits' rules.

    Args:
        envs: A world's name, several, or `"all"`.
        split: `train` and `test` never share a prompt with its right outcome. `unseen` has tasks that are in neither.
        count: How many in all. The default is one of each task and size.
        sizes: Each task is drawn at those of these sizes that it has.
        tasks: Only these, each as `ID` or `WORLD/ID`.
        project: The folder that holds your own `worlds/` and `tasks/`.

    Raises:
        UsageError: A name is unknown, an option is invalid, or the split has no such episode.
    """
    names = [world for env in _several(envs) for world in (locations(Path(project)) if env == "all" else [env])]
    suites = {name: Suite.shared(name, project) for name in names}
    known = {name: suite.tasks for name, suite in suites.items()}
    only = None if tasks is None else {found for name in _several(tasks) for found in find_task(name, known)}
    wanted = sorted({_whole("Each size", size, least=1) for size in _several(sizes)})
    return draw(suites, split, None if count is None else _whole("count", count, least=1), wanted, only)


def _several(given: object) -> Iterable[Any]:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _whole(name: str, value: object, least: int) -> int:
    """A data set may hold a number as text or as NumPy's, and it must mean the same."""
    text = str(value).strip().removesuffix(".0")
    if not (text.isascii() and text.isdigit() and len(text) < 40 and int(text) >= least):
        raise UsageError(f"{name} must be a whole number, {least} or more, not {one_line(repr(value))}.")
    return int(text)


def list_tasks(env: str, *, project: str | Path = ".") -> list[str]:
    """The ids of a world's tasks."""
    return list(Suite.shared(env, project).tasks)


def load_world(env: str, *, project: str | Path = ".") -> World:
    """A fresh world with its data and no task. Call a tool as a plain function, or by `world.call(name, arguments)`."""
    return Suite.shared(env, project).environment.world()


@cache
def _writing_dir(project: str, runs_dir: str | None) -> Path:
    return writing_dir(Path(project), Path(runs_dir) if runs_dir else None)
