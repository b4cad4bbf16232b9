"""Beginning a batch, or picking one up where it stopped."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from silo_mcp.agents.redaction import REDACTED
from silo_mcp.batch.batch_folder import find_batch, list_batches, read_plan
from silo_mcp.batch.local_worker import LocalWorker, Setup, Worker
from silo_mcp.batch.plan import Plan
from silo_mcp.batch.scheduling import Batch
from silo_mcp.controller.recovery import recover_orphans
from silo_mcp.errors import UsageError
from silo_mcp.runs.owners import Presence, RunIds, new_owner
from silo_mcp.text import one_line


def new_batch_id() -> str:
    return "batch-" + RunIds(new_owner()).new().rpartition("-")[0]


def stored_plan(reference: str | None, dirs: list[Path], command: list[str]) -> tuple[Plan, Path]:
    """The plan of the batch to resume (the latest for None), and its runs folder."""
    folder = find_batch(reference, dirs) if reference else next(iter(list_batches(dirs)), None)
    if not folder:
        raise UsageError(f"There is no batch {f'{one_line(reference)} ' if reference else ''}to resume.")
    plan, runs_dir = read_plan(folder), folder.parent.parent
    if command and plan.agent.command:
        plan.agent = replace(plan.agent, command=command)
    if any(REDACTED in argument for argument in plan.agent.command):
        raise UsageError("The agent's command held a secret, which was not stored. Give the command again after --.")
    recover_orphans([runs_dir])
    return plan, runs_dir


@contextmanager
def with_workers(
    plan: Plan,
    runs_dir: Path,
    selection: tuple[list[str], list[str]] | None,
    jobs: int | None,
    verbose: bool,
    ray_address: str | None = None,
) -> Iterator[tuple[Batch, list[Worker]]]:
    """A batch and its workers. `selection` is the task ids and tags of a new batch; None resumes the plan."""
    setup = Setup(plan.environment, plan.project, str(runs_dir), plan.owner, plan.agent, verbose)
    presence, workers, cluster = Presence(runs_dir, plan.owner), list[Worker](), ExitStack()
    try:
        start_worker: Callable[[Setup], Worker] = LocalWorker
        if ray_address:
            from silo_mcp.batch.ray_worker import connected

            start_worker, cores = cluster.enter_context(connected(ray_address, verbose))
            jobs = jobs or cores
        if selection is None and not presence.alone():
            raise UsageError(f"{plan.batch_id} is still running in another process.")
        workers.append(start_worker(setup))
        plan.choose_tasks(workers[0].tasks(), *(selection or (plan.task_ids, [])))
        batch = Batch(plan, runs_dir, resuming=selection is None)
        workers += [start_worker(setup) for _ in range(min(jobs or 1, len(batch.remaining)) - 1)]
        yield batch, workers
    finally:
        for worker in workers:
            worker.close()
        cluster.close()
        presence.alone()  # clears the locks that the workers left
        presence.release()
