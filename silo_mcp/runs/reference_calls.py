"""How many calls a task's reference solution makes, for a batch to show beside its agent's."""

import threading
from collections import Counter
from contextlib import suppress

from silo_mcp.project.suite import Suite
from silo_mcp.runs.events import Request
from silo_mcp.runs.limits import at_size
from silo_mcp.runs.run import Run

# Playing the reference costs about as much as a fast agent's whole run, so fast runs get a sample of the seeds.
_SEEDS_SAMPLED = 10
_FAST_RUN_SECONDS = 0.25
_PATIENCE_SECONDS = 5.0


class ReferenceCalls:
    """Plays each task, seed and size at most once, in memory."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._counts: dict[tuple[str, int, int], int | None] = {}
        self._seeds_played = Counter[tuple[str, int]]()
        self._hanging: set[str] = set()

    def beside(self, run: Run) -> int | None:
        """For a run that is over. None if the reference is missing, breaks or hangs, or the seed is not sampled."""
        key, kind = (run.task_id, run.seed, run.size), (run.task_id, run.size)
        if (
            run.config.get("agent") == "reference"
            and "parent" not in run.config
            and not run.config.get("faults")
            and run.finish().passed
        ):
            return run.calls
        fast = run.last_active - run.started < _FAST_RUN_SECONDS
        skipped = run.task_id in self._hanging or (fast and self._seeds_played[kind] >= _SEEDS_SAMPLED)
        if key not in self._counts and not skipped:
            self._seeds_played[kind] += 1
            player = threading.Thread(target=self._play, args=key, daemon=True)
            player.start()
            player.join(at_size(_PATIENCE_SECONDS, run.size))
            if player.is_alive():
                self._hanging.add(run.task_id)
        return self._counts.get(key)

    def _play(self, task_id: str, seed: int, size: int) -> None:
        calls = None
        with suppress(Exception, SystemExit):  # `validate` is where a broken reference is reported
            reference = Run.open(self._suite, Request(task_id, seed, {"size": size}))
            if reference.finish(reference.solve()).passed:
                calls = reference.calls
        self._counts[task_id, seed, size] = calls
