"""The parent's side of a worker: it enforces time limits, and grades the trace of a worker that it had to kill."""

import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from silo_mcp.agents.redaction import keep_log
from silo_mcp.agents.spec import AgentSpec
from silo_mcp.controller.graders import Grader, close_ungraded
from silo_mcp.controller.pipes import Child, Message
from silo_mcp.errors import UsageError
from silo_mcp.runs.closing import discard_if_unopened, ended
from silo_mcp.runs.limits import DEFAULT_RUN_TIMEOUT, LOADING_TIMEOUT, verifier_timeout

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


class Stopped(Exception):
    """The worker was told to stop."""


class WorkerLost(UsageError):
    """The worker went away before any agent saw the run, so the run can be tried again."""


class Worker:
    """Use it from one thread; only `stop` may come from another."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._child: Child | None = None
        self._messages = SimpleQueue[Message | None]()
        self._tasks: dict[str, dict[str, Any]] | None = None
        self._stopped = False
        self._spawn()

    def tasks(self) -> dict[str, dict[str, Any]]:
        """Wait until the world and the agent are loaded, and give each task's `tags`, `timeout` and `noChange`."""
        if self._child is None:
            self._spawn()
        if self._tasks is None:
            try:
                ready = self._messages.get(timeout=LOADING_TIMEOUT)
            except Empty:
                ready = {"error": f"The world and agent did not load within {LOADING_TIMEOUT:g} seconds."}
            if self._stopped:
                raise Stopped
            if ready is None:
                self.close()
                raise WorkerLost("The worker died while it loaded the world and the agent.")
            if "error" in ready:
                raise UsageError(ready["error"])
            self._tasks = ready["tasks"]
        return self._tasks

    def run(self, run_id: str, request: dict[str, Any], recording: Any = None) -> Message:
        """Gives the `result`, and `unavailable` if the agent said that it cannot work at all."""
        task = self.tasks()[request["task_id"]]
        timeout = request["config"].get("timeout") or task["timeout"] or DEFAULT_RUN_TIMEOUT
        assert self._child
        self._child.outbox.send({"runId": run_id, "request": request, "recording": recording})
        deadline, grading = time.monotonic() + timeout + _CLOCK_SLACK, False
        while True:
            try:
                message = self._messages.get(timeout=min(max(deadline - time.monotonic(), 0), 1e6))
            except Empty:
                return self._salvage(run_id, timed_out=True, grading=grading)
            if message is None:
                return self._salvage(run_id, timed_out=False, grading=grading)
            if "result" in message:
                return message
            if "error" in message:
                raise UsageError(message["error"])
            if "say" in message:
                print(message["say"], file=sys.stderr, flush=True)
            elif "over" in message:
                deadline = min(deadline, time.monotonic() + _GRACE.get(message["over"], _SHORT_GRACE))
            else:
                deadline, grading = time.monotonic() + verifier_timeout(), True

    def stop(self) -> None:
        """Make `run` end its run as interrupted and raise `Stopped`."""
        self._stopped = True
        self._messages.put(None)

    def close(self) -> int | None:
        child, self._child = self._child, None
        if child:
            child.kill()
        return child.process.returncode if child else None

    def _spawn(self) -> None:
        self._messages, self._tasks = SimpleQueue(), None
        if self._stopped:
            raise Stopped
        self._child = Child("silo_mcp.agents.working", self._messages.put)
        self._child.outbox.send(asdict(self._setup))

    def _salvage(self, run_id: str, *, timed_out: bool, grading: bool) -> Message:
        status, folder = self.close(), Path(self._setup.runs_dir) / run_id
        if not folder.exists() or discard_if_unopened(folder):
            if self._stopped:
                raise Stopped
            raise WorkerLost(f"The worker {'ran out of time' if timed_out else 'died'} while it arranged the task.")
        keep_log(folder)
        if self._stopped:
            ending = ended("interrupted")
        elif timed_out:
            ending = ended("timeout")
        else:
            ending = ended("agent_error", error=f"The agent's process ended with status {status}.")
        if timed_out and grading:
            result = close_ungraded(
                folder, ending, f"The verifier did not finish within {verifier_timeout():g} seconds."
            )
        else:
            with Grader() as grader:
                result = grader.grade(folder, ending, Path(self._setup.project))
        if result.termination_reason == "interrupted":
            raise Stopped
        return {"result": result.to_json(), "unavailable": None}
