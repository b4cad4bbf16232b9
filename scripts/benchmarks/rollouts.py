"""Reference rollouts in this process, beside AgentDojo's."""

import gc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import silo_mcp
from scripts.benchmarks.enlarging import with_more_deals
from scripts.benchmarks.measuring import Cost, in_turns, timed
from scripts.benchmarks.rows import speed

_MORE_RECORDS = 100_000
_ROLLOUTS = 200


def rollouts(folder: Path) -> Iterator[str]:
    ours = partial(_rollout, folder, folder / "runs")
    seeds, large = count(1), with_more_deals(folder / "large", _MORE_RECORDS)
    contenders: dict[str, Callable[[], Cost]] = {
        "stored": partial(timed, ours, _ROLLOUTS),
        "banking": _agentdojo("banking", 1),
        "unstored": partial(timed, partial(ours, store=False), _ROLLOUTS),
        "seeded": partial(timed, lambda: ours(seed=next(seeds)), _ROLLOUTS),
        "workspace": _agentdojo("workspace", 4),
        "large": partial(timed, partial(_rollout, large, folder / "runs"), _ROLLOUTS),
    }
    ours()
    _rollout(large, folder / "runs")
    # What one contender has loaded must not slow another's garbage collection.
    gc.freeze()
    costs = in_turns(contenders, 5)
    work, banking = "Rollout of TASK-002, graded", "AgentDojo banking"
    yield speed(f"{work} and stored", costs["stored"], banking, costs["banking"], 4)
    yield speed(f"{work} and stored", costs["stored"], "AgentDojo workspace", costs["workspace"], 80)
    yield speed("The same, with a new seed each time", costs["seeded"], banking, costs["banking"], None)
    yield speed("The same, not stored", costs["unstored"], banking, costs["banking"], None)
    yield speed(f"Stored, with {_MORE_RECORDS:,} more deals", costs["large"], "without them", costs["stored"], 0.5)


def _rollout(project: Path, runs_dir: Path, seed: int = 0, store: bool = True) -> None:
    run = silo_mcp.open_run("crm", "TASK-002", seed=seed, project=project, runs_dir=runs_dir, store=store)
    if not run.finish(run.solve()).passed:
        raise RuntimeError(run.summary())


def _agentdojo(name: str, every: int) -> Callable[[], Cost]:
    """The mean over every nth task of: a fresh world, the ground-truth calls, and the check. Nothing is stored."""
    from agentdojo.agent_pipeline.ground_truth_pipeline import GroundTruthPipeline
    from agentdojo.task_suite.load_suites import get_suite

    suite = get_suite("v1.2.1", name)
    tasks = list(suite.user_tasks.values())[::every]

    def measure() -> Cost:
        rest = iter(tasks)

        def play() -> None:
            task = next(rest)
            suite.run_task_with_pipeline(GroundTruthPipeline(task), task, None, {})

        return timed(play, len(tasks))

    return measure
