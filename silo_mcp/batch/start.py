"""Beginning a batch, or picking one up where it stopped."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from silo_mcp.agents.versions import Versions, of_files, require_same, task_key, world_key
from silo_mcp.batch.batch_folder import LATEST, find_batch, read_plan, read_progress
from silo_mcp.batch.local_worker import Loaded, Setup
from silo_mcp.batch.plan import Plan, Selection
from silo_mcp.batch.pool import MOST_WAITING, Pool, Workers, backoffs_for
from silo_mcp.batch.scheduling import Batch
from silo_mcp.batch.statistics import Row
from silo_mcp.controller.recovery import recover_orphans
from silo_mcp.errors import UsageError
from silo_mcp.models.trouble import DEFAULT_PATIENCE
from silo_mcp.redaction import REDACTED, redact_command
from silo_mcp.runs.owners import Presence, RunIds, new_owner
from silo_mcp.text import one_line

Execute = Callable[[Callable[[Row], object]], None]

# For each this many runs of a job, one may wait in its worker. More would leave workers idle at the batch's end, and a
# shorter batch gains too little to be worth that neighbouring runs may change places.
_RUNS_FOR_ONE_TO_WAIT = 32


@dataclass(frozen=True)
class Execution:
    """How one command runs a batch. None of it bears on the scores, so none is stored."""

    jobs: int | None = None
    ray_address: str | None = None
    share_functions: bool = False
    patience: float | None = None
    verbose: bool = False


def new_batch_id() -> str:
    return "batch-" + RunIds(new_owner()).new().rpartition("-")[0]


def stored_plan(reference: str, dirs: list[Path], command: list[str]) -> tuple[Plan, Path]:
    """The plan of the batch to resume, and its runs folder."""
    folder = find_batch(reference or LATEST, dirs)
    if not folder:
        raise UsageError(f"There is no batch {f'{one_line(reference)} ' if reference != LATEST else ''}to resume.")
    plan, runs_dir = read_plan(folder), folder.parent.parent
    if command and redact_command(command) not in [redact_command(agent.command) for agent in plan.agents]:
        raise UsageError("That is not the command that the batch began with. Only its secrets may differ.")
    plan.agents = [replace(agent, command=command) if command and agent.command else agent for agent in plan.agents]
    if any(REDACTED in argument for agent in plan.agents for argument in agent.command):
        raise UsageError("The agent's command held a secret, which was not stored. Give the command again after --.")
    recover_orphans([runs_dir], plan.owner)
    return plan, runs_dir


@contextmanager
def opened(plan: Plan, runs_dir: Path, selection: Selection | None, how: Execution) -> Iterator[tuple[Batch, Execute]]:
    """A batch, and the function that runs it. A new batch has a `selection`; None resumes the plan."""
    if how.share_functions and not any(agent.parsed.kind == "function" for agent in plan.agents):
        raise UsageError("--share-workers is for function agents. Model and command agents always share.")
    patience = DEFAULT_PATIENCE if how.patience is None else how.patience
    setup = Setup(list(plan.tasks), plan.project, str(runs_dir), plan.owner, plan.agents, how.verbose)
    setup = replace(setup, share_functions=how.share_functions, patience=patience)
    presence, backoffs, jobs = Presence(runs_dir, plan.owner), backoffs_for(setup), how.jobs or 1
    with ExitStack() as stack:
        stack.callback(presence.release)
        stack.callback(presence.alone)  # clears the locks that the workers left
        if selection is None and not presence.alone():
            raise UsageError(f"{plan.batch_id} is still running in another process.")
        workers: Workers
        if how.ray_address:
            from silo_mcp.batch.ray_worker import connected

            workers, jobs = stack.enter_context(connected(how.ray_address, setup, how.jobs, backoffs))
        else:
            workers = Pool(setup, jobs, backoffs)
        stack.callback(workers.close)
        loaded = workers.load()
        if selection:
            plan.choose_tasks(loaded["tasks"], selection)
            if selection.split:
                plan.episodes = _episodes(plan, selection.split, selection.episodes)
        found = _versions_in_use(plan, loaded)
        if selection is None:
            require_same(plan.versions or _versions_in_runs(plan, runs_dir, found), found)
        plan.versions |= found
        workers.expect(plan.versions)
        batch = Batch(plan, loaded["tasks"], runs_dir, resuming=selection is None)
        is_quick = not (plan.has_helpers or any(agent.may_cost for agent in plan.agents))
        if is_quick and not how.ray_address:  # runs wait in each worker, as fetching one takes half as long as it lasts
            jobs *= 1 + min(len(batch.remaining) // (_RUNS_FOR_ONE_TO_WAIT * jobs), MOST_WAITING)
        yield batch, partial(batch.execute, workers, backoffs, jobs)


def _episodes(plan: Plan, split: str, count: int | None) -> list[tuple[str, str, int, int]]:
    from silo_mcp.project.suite import Suite
    from silo_mcp.runs.episodes import draw

    chosen = {(world, task) for world, tasks in plan.tasks.items() for task in tasks}
    with redirect_stdout(sys.stderr):  # what a world prints is no part of the batch's output
        suites = {world: Suite.load(world, Path(plan.project)) for world in plan.tasks}
        return [(one.env, one.task, one.seed, one.size) for one in draw(suites, split, count, plan.sizes, chosen)]


def _versions_in_use(plan: Plan, loaded: Loaded) -> Versions:
    """Tasks that the batch does not run are free to change."""
    every = {task_key(world, task) for world, tasks in loaded["tasks"].items() for task in tasks}
    every |= {world_key(world) for world in loaded["tasks"]}
    chosen = [*map(world_key, plan.tasks), *_tasks_of(plan)]
    versions = {name: loaded["versions"].get(name, "missing") for name in chosen}
    for number, agent in enumerate(plan.agents):
        if agent.parsed.kind == "calls":
            versions |= of_files(number, {agent.parsed.target: agent.file})
    return versions | {name: version for name, version in loaded["versions"].items() if name not in every}


def _versions_in_runs(plan: Plan, runs_dir: Path, found: Versions) -> Versions:
    """A plan of format 1 holds no versions, but each of its runs does."""
    versions = {name: "present" for name, version in found.items() if version == "missing" and name in _tasks_of(plan)}
    for row in read_progress(runs_dir, plan).rows.values():
        world = row["environment"]
        versions[world_key(world)] = row["worldFingerprint"] or ""
        versions[task_key(world, row["taskId"])] = row["taskFingerprint"] or ""
    return versions


def _tasks_of(plan: Plan) -> list[str]:
    return [task_key(world, task) for world, tasks in plan.tasks.items() for task in tasks]
