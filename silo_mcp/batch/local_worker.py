"""A worker on this machine, as its parent sees it: time limits, and grading the traces of one that was lost.

`agents/worker.py` is the process itself, and `pool.py` decides how many there are.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

from silo_mcp.agents.agent_log import keep_log
from silo_mcp.agents.spec import AgentSpec, grace_after
from silo_mcp.agents.versions import Versions, require_same
from silo_mcp.batch.plan import Job, Tasks
from silo_mcp.controller.grader import Grader, close_ungraded
from silo_mcp.controller.pipes import Message
from silo_mcp.controller.supervisor import ProcessLost, Supervisor
from silo_mcp.errors import UsageError
from silo_mcp.models.trouble import DEFAULT_PATIENCE, Backoff, Trouble
from silo_mcp.runs.closing import discard_if_unopened
from silo_mcp.runs.events import StoredResult, ended, size_in
from silo_mcp.runs.limits import DEFAULT_RUN_TIMEOUT, JUDGING_TIMEOUT, LOADING_TIMEOUT, at_size, verifier_timeout
from silo_mcp.runs.usage import Usage

# The run's own clock starts a moment after ours, and it should be the one to decide.
_CLOCK_SLACK = 0.25
# A shared worker stops its own agents, so there our clock is only the last resort.
_SHARED_SLACK = 3.0


@dataclass(frozen=True)
class Setup:
    environments: list[str]
    project: str
    runs_dir: str
    owner: str
    agents: list[AgentSpec]
    verbose: bool = False
    share_functions: bool = False
    patience: float = DEFAULT_PATIENCE


class Loaded(TypedDict):
    tasks: Tasks
    versions: Versions


class Setback(TypedDict):
    """What stopped a run that was not, or may not have been, the agent. Unless it was `interrupted`, it counts."""

    kind: Literal["passing", "lasting", "general", "final", "crowded"]
    """The provider's trouble, which may pass; or has outlasted the wait, for this run or in general; or will not pass
    by itself. Or the run was lost among others in a shared worker."""
    cause: str
    retryAfter: float | None


class JobResult(TypedDict):
    result: StoredResult
    usage: NotRequired[Usage | None]
    setback: NotRequired[Setback | None]
    fingerprints: NotRequired[list[str]]
    """Of the world and of the task."""


class Stopped(Exception):
    """The worker was told to stop."""


class WorkerLost(UsageError):
    """The worker went away before any agent saw the run, so the run can be tried again."""


class Stranded(WorkerLost):
    """The run was still waiting behind another, so it had no part in the loss."""


class LocalWorker:
    """One process, for as long as it lives. Each of its runs is followed from a thread of its own."""

    def __init__(self, setup: Setup, agents: tuple[int, ...], shared: bool, expected: Versions) -> None:
        """It loads the `agents` at those places in `setup`, and refuses to work on versions other than `expected`."""
        self._setup, self._shared, self._expected = setup, shared, expected
        self._greeting: Message | ProcessLost | None = None
        self._loading, self._salvaging = threading.Lock(), threading.Lock()
        self._sending, self._last_job = threading.Lock(), threading.Lock()
        self._stopped = self._verified = self._lost = False
        self._grader = Grader()
        starts_processes = any(setup.agents[number].may_cost for number in agents)
        try:
            self.process = Supervisor("silo_mcp.agents.worker", marked=starts_processes, shared=shared)
        except OSError as error:
            raise UsageError(f"No more workers can be started: {error.strerror}. Lower --jobs.") from None
        chosen = {number: asdict(setup.agents[number]) for number in agents}
        self.process.send(asdict(setup) | {"agents": chosen, "shared": shared})

    def loaded(self) -> Loaded:
        """Wait until the worlds and the agents are loaded."""
        with self._loading:
            try:
                self._greeting = self._greeting or self.process.receive(LOADING_TIMEOUT)
            except ProcessLost as lost:
                self._greeting = lost
        if isinstance(self._greeting, ProcessLost):
            if self._stopped:
                raise Stopped
            if self._greeting.timed_out:
                raise UsageError(f"The world and agent did not load within {LOADING_TIMEOUT:g} seconds.")
            raise WorkerLost("The worker died while it loaded the world and the agent.")
        if "error" in self._greeting:
            raise UsageError(self._greeting["error"])
        if not self._verified:
            require_same(self._expected, self._greeting["versions"])
            self._verified = True
        return {"tasks": self._greeting["tasks"], "versions": self._greeting["versions"]}

    def run(self, run_id: str, job: Job, backoff: Backoff) -> JobResult:
        """Open, execute, grade and store a run that the process has admitted."""
        try:
            self.loaded()
            details = {"request": vars(job.request), "recording": job.recording and job.recording.model_dump()}
            with self._under_way(job._asdict() | details | {"runId": run_id}):
                return self._follow(run_id, job, backoff)
        finally:
            self.process.release(run_id)

    def stop(self) -> None:
        """Make every `run` end its run as interrupted and raise `Stopped`."""
        self._stopped = True
        self.process.kill()

    def close(self) -> None:
        self.process.kill()
        self._grader.close()

    @contextmanager
    def _under_way(self, job: Message) -> Iterator[None]:
        """Send the job at once, but wait for the one before it, whose time is not this one's."""
        with (own := threading.Lock()):  # held until the job is over
            with self._sending:
                self.process.send(job)
                before, self._last_job = self._last_job, own
            if not self._shared:
                before.acquire()
            yield

    def _follow(self, run_id: str, job: Job, backoff: Backoff) -> JobResult:
        task = self.loaded()["tasks"][job.environment].get(job.request.task_id)
        usual = at_size((task and task["timeout"]) or DEFAULT_RUN_TIMEOUT, size_in(job.request.config))
        timeout = job.request.config.get("timeout") or usual
        slack = _SHARED_SLACK if self._shared else _CLOCK_SLACK
        # In a shared worker a run may have to queue before it opens, and says when it has.
        deadline = time.monotonic() + slack + (max(timeout, LOADING_TIMEOUT) if self._shared else timeout)
        grading, had_trouble, trouble = False, False, None
        while True:
            try:
                message = self.process.receive(deadline - time.monotonic(), run_id)
            except ProcessLost as lost:
                with self._salvaging:
                    return self._salvage(run_id, job, lost, grading)
            if "done" in message:
                return self._done(message["done"], trouble, backoff)
            if "error" in message:
                raise UsageError(message["error"])
            if "trouble" in message:
                if (trouble := Trouble(*message["trouble"])).tries == 0 and had_trouble:
                    backoff.succeeded()  # the request that failed before has been answered since
                had_trouble = True
                self.process.send({"runId": run_id, "goOn": backoff.wait_after(trouble)})
            if "say" in message:
                print(message["say"], file=sys.stderr, flush=True)
            elif "over" in message:
                deadline = min(deadline, time.monotonic() + grace_after(message["over"], job.request.config) + slack)
            elif "left" in message:
                deadline = time.monotonic() + message["left"] + slack
            else:
                judging = JUDGING_TIMEOUT if job.request.config.get("judge") else 0
                deadline, grading = time.monotonic() + verifier_timeout() + judging, True

    def _done(self, done: JobResult, trouble: Trouble | None, backoff: Backoff) -> JobResult:
        setback = done.get("setback")
        if setback and setback["kind"] == "crowded":
            self.process.retire()
        elif setback and setback["kind"] == "lasting" and trouble and backoff.is_general(trouble):
            setback["kind"] = "general"
        elif not setback and done["result"]["terminationReason"] == "completed":
            backoff.succeeded()
        return done

    def _salvage(self, run_id: str, job: Job, lost: ProcessLost, grading: bool) -> JobResult:
        timed_out, status, in_company = lost.timed_out, lost.status, lost.in_company
        was_waiting, self._lost = self._lost and not self._shared, True
        folder = Path(self._setup.runs_dir) / run_id
        if not folder.exists() or discard_if_unopened(folder):
            if self._stopped:
                raise Stopped
            if was_waiting:
                raise Stranded
            raise WorkerLost(f"The worker {'ran out of time' if timed_out else 'died'} while it arranged the task.")
        keep_log(folder)
        # A model runs no code here, so it cannot have ended the process.
        is_blameless = not timed_out and self._setup.agents[job.agent].parsed.kind == "model"
        cause = f"The run's worker ended with status {status}."
        if self._stopped:
            ending = ended("interrupted")
        elif in_company or (is_blameless and not job.alone):  # in company, any run may have been to blame
            ending = ended("interrupted", {"broken": cause})
        elif timed_out:
            ending = ended("timeout")
        elif is_blameless:
            ending = ended("agent_error", {"broken": cause})
        else:
            ending = ended("agent_error", {"error": f"The agent's process ended with status {status}."})
        if timed_out and grading and not in_company:
            late = f"The verifier did not finish within {verifier_timeout():g} seconds."
            result = close_ungraded(folder, ending, late)
        else:
            result = self._grader.grade(folder, ending, Path(self._setup.project), may_judge=not self._stopped)
        if result.termination_reason != "interrupted":
            return {"result": result.to_json()}
        if self._stopped:
            raise Stopped
        return {"result": result.to_json(), "setback": {"kind": "crowded", "cause": cause, "retryAfter": None}}
