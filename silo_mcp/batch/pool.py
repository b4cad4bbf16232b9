"""The workers of one machine: which runs share a process, and how many processes there are."""

import math
import os
import sys
import threading
from contextlib import nullcontext, suppress
from typing import NamedTuple, Protocol

from silo_mcp.agents.versions import Versions, require_same
from silo_mcp.batch.local_worker import JobResult, Loaded, LocalWorker, Setup, Stopped, WorkerLost
from silo_mcp.batch.plan import Job
from silo_mcp.models.trouble import Backoff
from silo_mcp.text import printable

MOST_WAITING = 7
"""How many runs may wait in a worker behind the one that is under way."""
# A second process costs more than it saves until the first has this many runs.
_FEWEST_TO_SHARE = 16
_MOST_ALONE = 8
_FILES_OF_A_WORKER = 80
_FILES_OF_A_RUN = {"model": 2, "command": 6, "coding": 6, "function": 6}


class Workers(Protocol):
    """What the scheduler needs of the workers, wherever they are. Any thread may call it."""

    def load(self) -> Loaded:
        """Load the worlds and every agent, so that whatever is wrong with them is said before any run starts."""

    def expect(self, versions: Versions) -> None:
        """From now on, a worker that loads other versions raises `Changed`."""

    def run(self, run_id: str, job: Job) -> JobResult:
        """Open, execute, grade and store one run."""

    def stop(self) -> None:
        """Make every `run` end its run as interrupted and raise `Stopped`."""

    def close(self) -> None: ...


class _Crew(NamedTuple):
    """The workers that hold the same agents."""

    agents: tuple[int, ...]
    shared: bool
    capacity: int
    queues: bool = False
    """Whether, once there is a worker for each job, runs may wait behind the one that is under way."""


def backoffs_for(setup: Setup) -> list[Backoff]:
    """One for each agent, as each may have a provider of its own."""
    return [Backoff(setup.patience, lambda line: print(printable(line), file=sys.stderr)) for _ in setup.agents]


class Pool:
    """Workers are started when a run finds no room, and so are replaced when they are lost."""

    def __init__(self, setup: Setup, jobs: int, backoffs: list[Backoff], cores: int | None = None) -> None:
        self._setup, self._jobs, self._backoffs = setup, jobs, backoffs
        self._expected: Versions = {}
        self._workers: dict[_Crew, list[LocalWorker]] = {}
        self._lock, self._few_alone, self._stopped = threading.Lock(), threading.Semaphore(_MOST_ALONE), False
        kinds = [agent.parsed.kind for agent in setup.agents]
        files, share = _raise_file_limit(), max(math.ceil(jobs / (cores or os.cpu_count() or 1)), _FEWEST_TO_SHARE)

        def crew_of(number: int) -> _Crew:
            kind = kinds[number]
            waiting = ("model", "command", "coding")
            together = waiting if kind in waiting else ("reference", "idle", "calls")
            agents = (number,) if kind == "function" else tuple(n for n, one in enumerate(kinds) if one in together)
            if kind not in _FILES_OF_A_RUN or (kind == "function" and not setup.share_functions):
                return _Crew(agents, False, 1, queues=kind != "function")
            room = (files - _FILES_OF_A_WORKER) // sum(_FILES_OF_A_RUN[kinds[one]] for one in agents)
            return _Crew(agents, True, max(1, min(share, room)))

        self._crews = [crew_of(number) for number in range(len(kinds))]

    def load(self) -> Loaded:
        workers = [self._start(crew) for crew in dict.fromkeys(self._crews)]
        versions: Versions = {}
        for worker in workers:
            loaded = worker.loaded()
            require_same(versions, loaded["versions"])
            versions |= loaded["versions"]
        return {"tasks": loaded["tasks"], "versions": versions}

    def expect(self, versions: Versions) -> None:
        self._expected.update(versions)

    def run(self, run_id: str, job: Job) -> JobResult:
        crew = self._crews[job.agent]
        if job.alone:
            # Whatever can is kept on a main thread, as only there can every kind of hung tool be stopped.
            crew = _Crew(crew.agents, crew.shared and self._setup.agents[job.agent].parsed.kind != "function", 1)
        with self._few_alone if job.alone else nullcontext():
            worker = self._admit(crew, run_id)
            try:
                return worker.run(run_id, job, self._backoffs[job.agent])
            finally:
                if worker.process.is_spent:
                    worker.close()
                    with self._lock, suppress(ValueError):
                        self._workers[crew].remove(worker)

    def stop(self) -> None:
        self._stopped = True
        for backoff in self._backoffs:
            backoff.stop()
        for worker in self._all():
            worker.stop()

    def close(self) -> None:
        for worker in self._all():
            worker.close()

    def _all(self) -> list[LocalWorker]:
        with self._lock:
            return [worker for workers in self._workers.values() for worker in workers]

    def _admit(self, crew: _Crew, run_id: str) -> LocalWorker:
        with self._lock:
            if self._stopped:
                raise Stopped
            workers = self._workers.get(crew, [])
            capacity = crew.capacity
            if crew.queues and len(workers) >= self._jobs:
                workers, capacity = sorted(workers, key=lambda one: one.process.load), capacity + MOST_WAITING
            for worker in workers:
                if worker.process.admit(run_id, capacity):
                    return worker
            if not (worker := self._start(crew)).process.admit(run_id, crew.capacity):
                raise WorkerLost("The worker died as it started.")
            return worker

    def _start(self, crew: _Crew) -> LocalWorker:
        worker = LocalWorker(self._setup, crew.agents, crew.shared, self._expected)
        self._workers.setdefault(crew, []).append(worker)
        return worker


def _raise_file_limit() -> int:
    """Allow this process and its workers as many open files as the system lets us, within reason, and say how many."""
    wanted = 10_240  # the most that macOS grants
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    except (OSError, ValueError):
        return soft
    return wanted
