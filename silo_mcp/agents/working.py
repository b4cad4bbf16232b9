"""A worker process: it runs one agent on one run after another, and tells its parent how far each has got."""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from silo_mcp.agents.loading import BUILT_IN, load_agent
from silo_mcp.agents.redaction import keep_log, raw_log, redact
from silo_mcp.agents.spec import AgentFailed, AgentSpec, AgentUnavailable
from silo_mcp.agents.turn import Turn
from silo_mcp.controller.pipes import Message, serve_parent
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.runs.local import Run
from silo_mcp.runs.narration import narrate
from silo_mcp.runs.opening import Request
from silo_mcp.runs.owners import Presence

Reply = Callable[[Message], None]


class _Shift:
    def __init__(self, setup: Message) -> None:
        self._spec, self._verbose = AgentSpec(**setup["agent"]), setup["verbose"]
        self._runs_dir = Path(setup["runs_dir"])
        self.suite = Suite.load(setup["environment"], Path(setup["project"]))
        os.chdir(self._spec.folder)
        self._agent = load_agent(self._spec)
        self._is_ours = self._spec.name in BUILT_IN or self._spec.name.startswith("calls:")
        self._presence = Presence(self._runs_dir, setup["owner"])
        self.folder: Path | None = None

    def work(self, job: Message, reply: Reply) -> None:
        request = Request(**job["request"])
        self._presence.renew()
        run = Run(self.suite, request, job["runId"], self._runs_dir)
        assert run.folder
        self.folder = run.folder
        if self._verbose:
            narrate(run.live, lambda line: reply({"say": line}))
        system_prompt = "\n\n".join(filter(None, (self._spec.system_prompt, run.system_prompt))) or None
        turn = Turn(run, system_prompt, request.config["taskTools"], job["recording"])
        returned = threading.Event()
        # The parent stops an agent that carries on after its run is over.
        run.live.on_end = lambda live: None if returned.is_set() else reply({"over": live.reason})
        with nullcontext() if self._is_ours else _logging_for(run.folder):
            output, failure = self._attempt(turn)
        returned.set()
        run.live.end("agent_error" if failure else "completed", output, **failure)
        reply({"grading": True})
        result = run.finish()
        unavailable = failure.get("broken") if self._spec.name != "reference" else None
        reply({"result": result.to_json() | {"checks": [], "agentOutput": None}, "unavailable": unavailable})

    def _attempt(self, turn: Turn) -> tuple[str | None, dict[str, str]]:
        """The agent's answer and, if it failed, what `run_end` should say."""
        try:
            output = self._agent(turn)
            return output if self._is_ours else output and redact(output), {}
        except AgentUnavailable as error:
            return None, {"broken": redact(str(error))}
        except AgentFailed as error:
            return error.output and redact(error.output), {"error": redact(str(error))}
        except BaseException as error:
            # A reference solution is the world's code, so its failure is no agent's.
            blame = "broken" if self._spec.name == "reference" and not turn.run.done else "error"
            return None, {blame: redact(str(AuthorError.caused_by(error))), "traceback": redact(traceback.format_exc())}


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
    shift: _Shift | None = None

    def handle(job: Message, reply: Reply) -> None:
        nonlocal shift
        try:
            if shift:
                return shift.work(job, reply)
            shift = _Shift(job)
            tasks = shift.suite.tasks.values()
            known = {t.id: {"tags": list(t.tags), "timeout": t.timeout, "noChange": t.expects_no_change} for t in tasks}
            return reply({"tasks": known})
        except (UsageError, AgentUnavailable, OSError) as error:
            return reply({"error": redact(str(error))})

    def last_act() -> None:
        if shift and shift.folder:
            keep_log(shift.folder)

    serve_parent(handle, last_act)


if __name__ == "__main__":
    main()
