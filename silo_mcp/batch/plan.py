"""What a batch is to run. It is stored, so that the batch can be resumed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from silo_mcp.agents.spec import AgentSpec
from silo_mcp.errors import UsageError
from silo_mcp.project.locate import find_task, require_size
from silo_mcp.runs.events import Request, RunOptions
from silo_mcp.text import did_you_mean, listing, one_line

if TYPE_CHECKING:
    from silo_mcp.agents.recorded import Recording

MOST_RUNS = 10_000_000


class Trial(NamedTuple):
    environment: str
    agent: str
    task_id: str
    seed: int
    number: int
    """Counts the repeats of one task, seed and size, from 1."""
    size: int = 1


class Job(NamedTuple):
    """What a worker is sent for one attempt at a trial."""

    environment: str
    agent: int
    """Its place among the plan's agents."""
    request: Request
    recording: "Recording | None"
    attempt: int = 1
    """Counts only the earlier attempts in which the agent made a call."""
    alone: bool = False
    """Whether it needs a process of its own, as an earlier attempt was lost among others."""


class TaskInfo(TypedDict):
    tags: list[str]
    timeout: float | None
    noChange: bool
    maxSize: int


Tasks = dict[str, dict[str, TaskInfo]]
"""By world and id."""


class Selection(NamedTuple):
    tasks: list[str]
    """Each is `ID` or `WORLD/ID`. None named means all."""
    tags: list[str]
    optional_worlds: bool = False
    """Whether a world may be left with no task, as nobody asked for it by name."""
    split: str | None = None
    episodes: int | None = None
    """How many of the split."""


@dataclass
class Plan:
    batch_id: str
    project: str
    agents: list[AgentSpec]
    config: RunOptions
    tasks: dict[str, list[str]]
    """The ids, by world."""
    seeds: list[int] = field(default_factory=lambda: [0])
    sizes: list[int] = field(default_factory=lambda: [1])
    """Each task is run at those of them that it has."""
    episodes: list[tuple[str, str, int, int]] | None = None
    """Each one's world, task, seed and size, if a split chose them in place of `seeds`."""
    repeats: int = 1
    max_cost: float | None = None
    no_change_tasks: dict[str, list[str]] = field(default_factory=dict)
    largest_sizes: dict[str, dict[str, int]] = field(default_factory=dict)
    """By world and id, so that the trials can be listed without loading a world."""
    versions: dict[str, str] = field(default_factory=dict)
    """The fingerprints of the worlds, the tasks and the agents' files."""
    voided: list[str] = field(default_factory=list)
    """In a plan of format 1, the runs that do not count though they have a verdict."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Plan":
        if "agents" not in stored:  # format 1 had one world and one agent
            stored = dict(stored)
            world = stored.pop("environment")
            stored["agents"], stored["tasks"] = [stored.pop("agent")], {world: stored.pop("task_ids")}
            stored["no_change_tasks"] = {world: stored["no_change_tasks"]}
        return replace(cls(**stored), agents=[AgentSpec(**agent) for agent in stored["agents"]])

    @property
    def has_helpers(self) -> bool:
        """Whether a model judges or plays the user, which costs money whatever the agent is."""
        return bool(self.config.get("judge") or self.config.get("user"))

    @property
    def owner(self) -> str:
        return self.batch_id.rpartition("-")[2]

    def choose_tasks(self, known: Tasks, selection: Selection) -> None:
        """Every task unless some are named; then only those that have one of the tags, if any are given."""
        worlds = " or ".join(known)
        named = [found for name in selection.tasks for found in find_task(name, known)]
        for agent in self.agents:
            for recording in _recordings(agent) or ():
                world, task_id = _place_of(recording, known)
                require_size(world, task_id, known[world][task_id]["maxSize"], recording.size)
        least = min(self.sizes)
        for world, task_id in named:
            require_size(world, task_id, known[world][task_id]["maxSize"], least)
        all_tags = sorted({tag for tasks in known.values() for task in tasks.values() for tag in task["tags"]})
        for tag in selection.tags:
            if tag not in all_tags:
                hint = did_you_mean(tag, all_tags) or f" The tags: {listing(all_tags, 20) or 'none'}."
                raise UsageError(f"No task of {worlds} is tagged '{one_line(tag)}'.{hint}")
        self.tasks, tags = {}, set(selection.tags)
        for world, tasks in known.items():
            ids = dict.fromkeys([task_id for place, task_id in named if place == world] if named else tasks)
            tagged = [task_id for task_id in ids if not tags or tags & set(tasks[task_id]["tags"])]
            if chosen := [task_id for task_id in tagged if tasks[task_id]["maxSize"] >= least]:
                self.tasks[world] = chosen
                self.largest_sizes[world] = {task_id: tasks[task_id]["maxSize"] for task_id in chosen}
                self.no_change_tasks[world] = [task_id for task_id in chosen if tasks[task_id]["noChange"]]
            elif not selection.optional_worlds:
                cause = f"no chosen task has size {least}" if tagged else "no task is left after --task and --tag"
                raise UsageError(f"There is nothing to run in {world}: {cause}.")
        largest = max((known[world][one]["maxSize"] for world, ids in self.tasks.items() for one in ids), default=1)
        if max(self.sizes) > largest:
            raise UsageError(f"No chosen task has size {max(self.sizes)}. The largest is {largest}.")
        situations = selection.episodes or sum(map(len, self.tasks.values())) * len(self.seeds) * len(self.sizes)
        if situations * len(self.agents) * self.repeats > MOST_RUNS:
            raise UsageError(f"A batch may hold at most {MOST_RUNS:,} runs.")

    def live_trials(self) -> Iterator[Trial]:
        """Those of every agent but recorded calls, in order. An early stop has covered all sides evenly."""
        live = [agent.name for agent in self.agents if agent.parsed.kind != "calls"]
        episodes = self.episodes or [
            (world, task_id, seed, size)
            for seed in self.seeds
            for size in self.sizes
            for world, task_ids in self.tasks.items()
            for task_id in task_ids
            if size <= self.largest_sizes.get(world, {}).get(task_id, size)
        ]
        return (
            Trial(world, agent, task_id, seed, number, size)
            for number in range(1, self.repeats + 1)
            for world, task_id, seed, size in episodes
            for agent in live
        )

    def trials(self, known: Tasks) -> dict[Trial, "Recording | None"]:
        """Every trial in order, with its recording if it has one."""
        trials: dict[Trial, Recording | None] = dict.fromkeys(self.live_trials())
        chosen = {(world, task_id) for world, task_ids in self.tasks.items() for task_id in task_ids}
        seen = Counter[Trial]()
        for agent in self.agents:
            for recording in _recordings(agent) or ():
                if (place := _place_of(recording, known)) in chosen:
                    first = Trial(place[0], agent.name, place[1], recording.seed, 1, recording.size)
                    seen[first] += 1
                    trials[first._replace(number=seen[first])] = recording
        return trials

    def job(self, trial: Trial, recording: "Recording | None") -> Job:
        number = [agent.name for agent in self.agents].index(trial.agent)
        config = self.config | self.agents[number].for_record() | {"batchId": self.batch_id, "trial": trial.number}
        config["size"] = trial.size
        return Job(trial.environment, number, Request(trial.task_id, trial.seed, config), recording)


def _place_of(recording: "Recording", known: Tasks) -> tuple[str, str]:
    found = find_task(recording.task_id, known)
    if len(found) > 1:
        raise UsageError(f"Several worlds have a task {found[0][1]}. In recorded calls, write {'/'.join(found[0])}.")
    return found[0]


def _recordings(agent: AgentSpec) -> "list[Recording] | None":
    if agent.parsed.kind != "calls":
        return None
    from silo_mcp.agents.recorded import read_recordings

    return read_recordings(agent.file)
