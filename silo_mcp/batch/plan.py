"""What a batch is to run. It is stored, so that the batch can be resumed."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from silo_mcp.agents.spec import AgentSpec
from silo_mcp.errors import UsageError
from silo_mcp.runs.events import Request, RunOptions
from silo_mcp.text import did_you_mean, listing, one_line

if TYPE_CHECKING:
    from silo_mcp.agents.recorded import Recording

MOST_RUNS = 10_000_000


class Trial(NamedTuple):
    task_id: str
    seed: int
    number: int
    """Counts the repeats of one task and seed, from 1."""


class Job(NamedTuple):
    """What a worker is sent for one trial."""

    request: Request
    recording: "Recording | None"


class TaskInfo(TypedDict):
    tags: list[str]
    timeout: float | None
    noChange: bool


@dataclass
class Plan:
    batch_id: str
    environment: str
    project: str
    agent: AgentSpec
    config: RunOptions
    task_ids: list[str] = field(default_factory=list)
    seeds: list[int] = field(default_factory=lambda: [0])
    repeats: int = 1
    no_change_tasks: list[str] = field(default_factory=list)
    voided: list[str] = field(default_factory=list)
    """Runs that do not count, because their agent could not work at all."""

    @property
    def owner(self) -> str:
        return self.batch_id.rpartition("-")[2]

    def choose_tasks(self, known: dict[str, TaskInfo], named: list[str], tags: list[str]) -> None:
        """Every task unless some are named; then only those that have one of `tags`, if any are given."""
        recorded = [recording.task_id for recording in self._recordings() or ()]
        for task_id in (*named, *recorded):
            if task_id not in known:
                hint = did_you_mean(task_id, known) or f" Its tasks: {listing(known) or 'none yet'}."
                raise UsageError(f"{self.environment} has no task '{one_line(task_id)}'.{hint}")
        all_tags = sorted({tag for task in known.values() for tag in task["tags"]})
        for tag in tags:
            if tag not in all_tags:
                hint = did_you_mean(tag, all_tags) or f" The tags: {listing(all_tags, 20) or 'none'}."
                raise UsageError(f"No task of {self.environment} is tagged '{one_line(tag)}'.{hint}")
        chosen = dict.fromkeys(named or known)
        self.task_ids = [task_id for task_id in chosen if not tags or set(tags) & set(known[task_id]["tags"])]
        self.no_change_tasks = [task_id for task_id in self.task_ids if known[task_id]["noChange"]]
        if len(self.task_ids) * len(self.seeds) * self.repeats > MOST_RUNS:
            raise UsageError(f"A batch may hold at most {MOST_RUNS:,} runs.")

    def trials(self) -> dict[Trial, "Recording | None"]:
        """Every trial in order, with its recording if it has one. An early stop has covered the tasks evenly."""
        recordings = self._recordings()
        if recordings is None:
            numbers = range(1, self.repeats + 1)
            return {Trial(task, seed, n): None for n in numbers for seed in self.seeds for task in self.task_ids}
        seen, trials, chosen = Counter[tuple[str, int]](), dict[Trial, "Recording | None"](), set(self.task_ids)
        for recording in recordings:
            key = recording.task_id, recording.seed
            if key[0] in chosen:
                seen[key] += 1
                trials[Trial(*key, seen[key])] = recording
        return trials

    def request(self, trial: Trial) -> Request:
        return Request(trial.task_id, trial.seed, self.config | {"batchId": self.batch_id, "trial": trial.number})

    def _recordings(self) -> "list[Recording] | None":
        if self.agent.parsed.kind != "calls":
            return None
        from silo_mcp.agents.recorded import read_recordings

        return read_recordings(self.agent.file)
