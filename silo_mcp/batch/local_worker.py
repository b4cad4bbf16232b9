"""A worker on this machine, as its parent sees it: time limits, and grading the trace of one that had to be killed.

`agents/worker.py` is the process itself.
"""

import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NotRequired, Protocol, TypedDict

from silo_mcp.agents.redaction import keep_log
from silo_mcp.agents.spec import AgentSpec
from silo_mcp.batch.plan import Job, TaskInfo
from silo_mcp.controller.grader import Grader, close_ungraded
from silo_mcp.controller.supervisor import ProcessLost, Supervisor
from silo_mcp.errors import UsageError
from silo_mcp.runs.closing import discard_if_unopened
from silo_mcp.runs.events import StoredResult, ended
from silo_mcp.runs.limits import DEFAULT_RUN_TIMEOUT, LOADING_TIMEOUT, verifier_timeout
from silo_mcp.runs.usage import Usage

# After its run is over, how long an agent has to return by itself: longer if it submitted, to say its last words.
_GRACE = {"completed": 10.0}
_SHORT_GRACE = 1.0
# The run's own clock starts a moment after ours, and it should be the one to decide.
_CLOCK_SLACK = 0.25


@dataclass(frozen=True)
class Setup:
    environment: str
    project: str
    runs_dir: str
    owner: str
    agent: AgentSpec
    verbose: bool = False


class JobResult(TypedDict):
    result: StoredResult
    usage: NotRequired[Usage | None]
    unavailable: str | None
    """Why the agent cannot work at all, if it said so."""


class Stopped(Exception):
    """The worker was told to stop."""


class WorkerLost(UsageError):
    """The worker went away before any agent saw the run, so the run can be tried again."""


class Worker(Protocol):
    """What the scheduler needs of a worker, wherever it is. Only `stop` may be called from a second thread."""

    def tasks(self) -> dict[str, TaskInfo]:
        """Wait until the world and the agent are loaded, and give the world's tasks by id."""

    def run(self, run_id: str, job: Job) -> JobResult:
        """Open, execute, grade and store one run."""

    def stop(self) -> None:
        """Make `run` end its run as interrupted and raise `Stopped`."""

    def close(self) -> None: ...


class LocalWorker:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._process = setup, Supervisor("silo_mcp.agents.worker")
        self._tasks: dict[str, TaskInfo] | None = None
        self._process.send(asdict(setup))

    def tasks(self) -> dict[str, TaskInfo]:
        if self._process.interrupted:
            raise Stopped
        if not self._process.running:
            self._tasks = None
            self._process.send(asdict(self._setup))
        if self._tasks is None:
            try:
                ready = self._process.receive(LOADING_TIMEOUT)
            except ProcessLost as lost:
                if self._process.interrupted:
                    raise Stopped from None
                if lost.timed_out:
                    raise UsageError(f"The world and agent did not load within {LOADING_TIMEOUT:g} seconds.") from None
                raise WorkerLost("The worker died while it loaded the world and the agent.") from None
            if "error" in ready:
                raise UsageError(ready["error"])
            self._tasks = ready["tasks"]
        return self._tasks

    def run(self, run_id: str, job: Job) -> JobResult:
        task = self.tasks()[job.request.task_id]
        timeout = job.request.config.get("timeout") or task["timeout"] or DEFAULT_RUN_TIMEOUT
        recording = job.recording and job.recording.model_dump()
        self._process.send({"runId": run_id, "request": vars(job.request), "recording": recording})
        deadline, grading = time.monotonic() + timeout + _CLOCK_SLACK, False
        while True:
            try:
                message = self._process.receive(deadline - time.monotonic())
            except ProcessLost as lost:
                return self._salvage(run_id, lost, grading)
            if "result" in message:
                return {"result": message["result"], "usage": message["usage"], "unavailable": message["unavailable"]}
            if "error" in message:
                raise UsageError(message["error"])
            if "say" in message:
                print(message["say"], file=sys.stderr, flush=True)
            elif "over" in message:
                deadline = min(deadline, time.monotonic() + _GRACE.get(message["over"], _SHORT_GRACE))
            else:
                deadline, grading = time.monotonic() + verifier_timeout(), True

    def stop(self) -> None:
        self._process.interrupt()

    def close(self) -> None:
        self._process.close()

    def _salvage(self, run_id: str, lost: ProcessLost, grading: bool) -> JobResult:
        folder = Path(self._setup.runs_dir) / run_id
        if not folder.exists() or discard_if_unopened(folder):
            if self._process.interrupted:
                raise Stopped
            raise WorkerLost(
                f"The worker {'ran out of time' if lost.timed_out else 'died'} while it arranged the task."
            )
        keep_log(folder)
        if self._process.interrupted:
            ending = ended("interrupted")
        elif lost.timed_out:
            ending = ended("timeout")
        else:
            ending = ended("agent_error", {"error": f"The agent's process ended with status {lost.status}."})
        if lost.timed_out and grading:
            result = close_ungraded(
                folder, ending, f"The verifier did not finish within {verifier_timeout():g} seconds."
            )
        else:
            with Grader() as grader:
                result = grader.grade(folder, ending, Path(self._setup.project))
        if result.termination_reason == "interrupted":
            raise Stopped
        return {"result": result.to_json(), "unavailable": None}
