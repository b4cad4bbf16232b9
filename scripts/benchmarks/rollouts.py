"""Stored reference rollouts through the `run` command, beside AgentDojo's."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from scripts.benchmarks.measuring import SILO, Cost, command_cost, in_turns, timed
from scripts.benchmarks.rows import speed

_FEW, _MANY = 50, 2_050
_TARGETS = {"banking": 4, "workspace": 80}


def rollouts(folder: Path) -> Iterator[str]:
    """The best round of each. Start-up counts for neither side: ours is what a short batch takes."""
    run = [SILO, "run", "--env", "crm", "--task", "TASK-002", "--agent", "reference", "--jobs", "1", "--runs"]
    ours = {str(runs): partial(command_cost, [*run, str(runs)], folder) for runs in (_FEW, _MANY)}
    costs = in_turns(ours | {suite: _agentdojo(suite) for suite in _TARGETS}, 5, min)
    each = Cost(*((many - few) / (_MANY - _FEW) for few, many in zip(costs[str(_FEW)], costs[str(_MANY)], strict=True)))
    for suite, target in _TARGETS.items():
        yield speed("A stored rollout of TASK-002, seed 0, by `run`", each, f"AgentDojo {suite}", costs[suite], target)


def _agentdojo(name: str) -> Callable[[], Cost]:
    """The mean over all its tasks of: a fresh world, the ground-truth calls, and the check. Nothing is stored."""
    from agentdojo.agent_pipeline.ground_truth_pipeline import GroundTruthPipeline
    from agentdojo.task_suite.load_suites import get_suite

    suite = get_suite("v1.2.1", name)
    tasks = list(suite.user_tasks.values())

    def measure() -> Cost:
        rest = iter(tasks)

        def play() -> None:
            task = next(rest)
            suite.run_task_with_pipeline(GroundTruthPipeline(task), task, None, {})

        return timed(play, len(tasks))

    return measure
