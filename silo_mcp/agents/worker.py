"""A worker process: it runs one agent on one run after another. `batch/local_worker.py` is its parent's side."""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from silo_mcp.agents.redaction import keep_log, raw_log, redact
from silo_mcp.agents.spec import Agent, AgentFailed, AgentSpec, AgentUnavailable
from silo_mcp.controller.pipes import Message, serve_parent
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.runs.events import Failure, Request
from silo_mcp.runs.narration import narrate
from silo_mcp.runs.owners import Presence
from silo_mcp.runs.reference_calls import ReferenceCalls
from silo_mcp.runs.run import Run
from silo_mcp.runs.usage import usage_of

Reply = Callable[[Message], None]


def load_agent(spec: AgentSpec) -> Agent:
    """Each kind is imported only when it is asked for. Recorded calls come with each job instead."""
    match spec.parsed.kind:
        case "command":
            from silo_mcp.agents.command import load_command

            return load_command(spec.command)
        case "model":
            if not find_spec("pydantic_ai"):
                raise UsageError("Model agents need an extra: pip install 'silo-mcp[models]'")
            from silo_mcp.agents.model import load_model

            return load_model(spec)
        case "function":
            from silo_mcp.agents.function import load_function

            return load_function(spec.file, spec.parsed.member)
        case "reference":
            return Run.solve
    return lambda run: None


class _Worker:
    def __init__(self, setup: Message) -> None:
        spec, self._verbose = AgentSpec(**setup["agent"]), setup["verbose"]
        self._runs_dir, self._kind = Path(setup["runs_dir"]), spec.parsed.kind
        self.suite = Suite.load(setup["environment"], Path(setup["project"]))
        self._reference_calls = ReferenceCalls(self.suite)
        os.chdir(spec.folder)
        self._agent = load_agent(spec)
        self._is_ours = self._kind in ("reference", "idle", "calls")
        self._presence = Presence(self._runs_dir, setup["owner"])
        self.folder: Path | None = None

    def work(self, job: Message, reply: Reply) -> None:
        self._presence.renew()
        run, agent = Run.open(self.suite, Request(**job["request"]), job["runId"], self._runs_dir), self._agent
        assert run.folder
        self.folder = run.folder
        if job["recording"]:
            from silo_mcp.agents.recorded import Recording, play_recording

            agent = partial(play_recording, Recording.model_validate(job["recording"]))
        if self._verbose:
            narrate(run, lambda line: reply({"say": line}))
        returned = threading.Event()
        # The parent stops an agent that carries on after its run is over.
        run.on_end.append(lambda _: None if returned.is_set() else reply({"over": run.reason}))
        with nullcontext() if self._is_ours else _logging_for(run.folder):
            output, failure = self._attempt(agent, run)
        returned.set()
        run.end("agent_error" if failure else "completed", output, failure)
        reply({"grading": True})
        result = run.finish().to_json() | {"checks": [], "agentOutput": None}
        usage = usage_of(run.events(), self._reference_calls.beside(run))
        unavailable = failure.get("broken") if self._kind != "reference" else None
        reply({"result": result, "usage": usage, "unavailable": unavailable})

    def _attempt(self, agent: Agent, run: Run) -> tuple[str | None, Failure]:
        """The agent's answer and, if it failed, what `run_end` should say."""
        try:
            output = agent(run)
            return output if self._is_ours else output and redact(output), {}
        except AgentUnavailable as error:
            return None, {"broken": redact(str(error))}
        except AgentFailed as error:
            return error.output and redact(error.output), {"error": redact(str(error))}
        except BaseException as error:
            cause, frames = redact(str(AuthorError.caused_by(error))), redact(traceback.format_exc())
            # A reference solution is the world's code, so its failure is no agent's.
            if self._kind == "reference" and not run.done:
                return None, {"broken": cause, "traceback": frames}
            return None, {"error": cause, "traceback": frames}


@contextmanager
def _logging_for(folder: Path) -> Iterator[None]:
    """By descriptor, so that native code and child processes are caught too."""
    terminal, stream = os.dup(2), sys.stderr
    log = os.open(raw_log(folder), os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_EXCL, 0o600)
    for descriptor in (1, 2):
        os.dup2(log, descriptor)
    os.close(log)
    try:
        yield
    finally:
        with suppress(OSError, ValueError):
            stream.flush()
        sys.stdout = sys.stderr = stream
        for descriptor in (1, 2):
            os.dup2(terminal, descriptor)
        os.close(terminal)
        keep_log(folder)


def main() -> None:
    worker: _Worker | None = None

    def handle(job: Message, reply: Reply) -> None:
        nonlocal worker
        try:
            if worker:
                return worker.work(job, reply)
            worker = _Worker(job)
            tasks = worker.suite.tasks.values()
            known = {t.id: {"tags": list(t.tags), "timeout": t.timeout, "noChange": t.expects_no_change} for t in tasks}
            return reply({"tasks": known})
        except (UsageError, AgentUnavailable, OSError) as error:
            return reply({"error": redact(str(error))})

    def last_act() -> None:
        if worker and worker.folder:
            keep_log(worker.folder)

    serve_parent(handle, last_act)


if __name__ == "__main__":
    main()
