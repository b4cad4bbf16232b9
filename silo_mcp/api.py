"""The Python API: open a run, call tools, finish, read the result."""

import atexit
import os
from functools import cache
from pathlib import Path

from silo_mcp.project.suite import Suite
from silo_mcp.runs.faults import parse_faults
from silo_mcp.runs.local import Run
from silo_mcp.runs.opening import Request
from silo_mcp.runs.owners import Presence, RunIds, new_owner
from silo_mcp.runs.store import writing_dir
from silo_mcp.world.world import World


def open_run(
    env: str,
    task: str,
    *,
    seed: int = 0,
    project: str | Path = ".",
    runs_dir: str | Path | None = None,
    store: bool = True,
    max_tool_calls: int | None = None,
    timeout: float | None = None,
    faults: str | None = None,
) -> Run:
    """A fresh world with a task in it, in this process. With `store=False` nothing is written to disk."""
    root = os.path.abspath(project)  # noqa: PTH100 - the key of a cache on a hot path
    config = {
        "via": "api",
        "maxToolCalls": max_tool_calls,
        "timeout": timeout,
        "faults": faults and parse_faults(faults),
    }
    request = Request(task, seed, config)
    if not store:
        return Run(Suite.shared(env, root), request)
    chosen = runs_dir or os.environ.get("SILO_RUNS_DIR")
    chosen = chosen and os.path.join(os.getcwd(), os.path.expanduser(chosen))  # noqa: PTH109, PTH111, PTH118
    folder, ids, presence = _storage(root, chosen, os.getpid())
    presence.renew()
    return Run(Suite.shared(env, root), request, ids.new(), folder)


def list_tasks(env: str, *, project: str | Path = ".") -> list[str]:
    """The ids of a world's tasks."""
    return list(Suite.shared(env, project).tasks)


def load_world(env: str, *, project: str | Path = ".") -> World:
    """A fresh world with its data and no task, for testing tools."""
    return Suite.shared(env, project).environment.world()


@cache
def _storage(project: str, runs_dir: str | None, process: int) -> tuple[Path, RunIds, Presence]:
    """Keyed by process too, so that the children of a forking trainer never share ids."""
    folder, owner = writing_dir(Path(project), Path(runs_dir) if runs_dir else None), new_owner()
    presence = Presence(folder, owner)
    atexit.register(presence.release)
    return folder, RunIds(owner), presence
