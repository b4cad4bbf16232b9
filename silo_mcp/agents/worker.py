"""A worker process: it opens runs, has an agent work on them and grades them. `batch/local_worker.py` is its parent.

A function agent owns its process, and gets one run after another on the main thread. Agents that only wait for
something else share a process, with a thread for each run.
"""

import decimal
import os
import threading
import traceback
import weakref
from collections.abc import Callable
from contextlib import nullcontext, suppress
from contextvars import copy_context
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from silo_mcp.agents import versions
from silo_mcp.agents.agent_log import keep_log, logging_for, route_prints
from silo_mcp.agents.children import abandon_commands, adopt_orphans, children, end_children
from silo_mcp.agents.spec import MOST_ATTEMPTS, Agent, AgentSpec, Crowded
from silo_mcp.agents.turns import as_answer
from silo_mcp.controller.pipes import Message, serve_parent
from silo_mcp.errors import AgentFailed, AgentUnavailable, AuthorError, ProviderUnavailable, UsageError
from silo_mcp.grading.gold import RefusedGold
from silo_mcp.models.names import require_clients
from silo_mcp.models.trouble import Backoff, Trouble, provider_fault
from silo_mcp.project.suite import Suite
from silo_mcp.project.versions import load_whole
from silo_mcp.redaction import redact
from silo_mcp.runs import clock
from silo_mcp.runs.events import Event, Failure, Request, ToolResult, every
from silo_mcp.runs.narration import narrate
from silo_mcp.runs.opening import announce
from silo_mcp.runs.owners import Presence
from silo_mcp.runs.reference_calls import ReferenceCalls
from silo_mcp.runs.run import Run
from silo_mcp.runs.usage import usage_of
from silo_mcp.runs.verdict import verdict_on
from silo_mcp.runs.watchdog import watch_native_loops
from silo_mcp.text import one_line

Reply = Callable[[Message], None]


def load_agent(spec: AgentSpec, wait: Callable[[Run, Trouble], bool] | None = None, shared: bool = False) -> Agent:
    """Each kind is imported only when it is asked for. Recorded calls come with each job instead.

    `wait` pauses a model's run after trouble, and says whether to try again.
    """
    match spec.parsed.kind:
        case "command":
            from silo_mcp.agents.command import load_command

            return load_command(spec.command)
        case "coding":
            from silo_mcp.agents.coding import load_coding_agent

            return load_coding_agent(spec.parsed)
        case "model":
            require_clients()
            from silo_mcp.agents.model import load_model

            backoff = Backoff()
            return load_model(spec, wait or (lambda run, trouble: backoff.wait_after(trouble)))
        case "function":
            from silo_mcp.agents.function import load_function

            return load_function(spec, shared)
        case "reference":
            return Run.solve
    return lambda run: None


class _Attempt(NamedTuple):
    output: str | None = None
    failure: Failure | None = None
    """What `run_end` should say, if the agent failed."""
    excuse: ProviderUnavailable | AgentUnavailable | Crowded | None = None
    """What stopped the agent that may not be its own doing."""


class _Worker:
    def __init__(self, setup: Message, reply: Reply) -> None:
        self._reply, self._verbose, self._shared = reply, setup["verbose"], setup["shared"]
        route_prints(alone=not self._shared)
        self._runs_dir = Path(setup["runs_dir"])
        self._specs = {int(number): AgentSpec(**spec) for number, spec in setup["agents"].items()}
        self.suites = {name: load_whole(name, Path(setup["project"])) for name in setup["environments"]}
        self.versions = versions.of_worlds(self.suites)
        self._reference_calls = {name: ReferenceCalls(suite) for name, suite in self.suites.items()}
        if not self._shared:
            watch_native_loops()
        self._agents: dict[int, Agent] = {}
        for number, spec in self._specs.items():
            os.chdir(spec.folder)
            with versions.of_agent(number, spec, self.versions):
                self._agents[number] = load_agent(spec, self._wait, self._shared)
        kinds = {spec.parsed.kind for spec in self._specs.values()}
        self._has_children = bool(kinds & {"function", "command", "coding"})
        if self._has_children:
            adopt_orphans()
        self._own_children = children() if self._has_children else set()
        self._presence = Presence(self._runs_dir, setup["owner"])
        self._verdicts: dict[str, SimpleQueue[bool]] = {}
        """For each run under way, the parent's word on whether to try again after trouble."""
        self._lock = threading.Lock()

    def handle(self, message: Message) -> None:
        if "goOn" in message:
            self._verdicts[message["runId"]].put(message["goOn"])
        elif self._shared:
            # Each run starts with what the agent's import left. Decimal settings change in place, so they are copied.
            (context := copy_context()).run(decimal.setcontext, decimal.getcontext().copy())
            threading.Thread(target=context.run, args=(self._answer, message), daemon=True).start()
        else:
            self._answer(message)

    def abandon(self) -> None:
        abandon_commands()
        for run_id in list(self._verdicts):
            keep_log(self._runs_dir / run_id)

    def _answer(self, job: Message) -> None:
        run_id = job["runId"]
        try:
            with self._lock:
                self._verdicts[run_id] = SimpleQueue()
                self._presence.renew()
            self._reply({"runId": run_id, "done": self._work(job)})
        except (UsageError, OSError) as error:
            self._reply({"runId": run_id, "error": redact(str(error))})
        except BaseException:  # in a thread it would go unseen, and the parent would wait
            traceback.print_exc()
            os._exit(1)

    def _work(self, job: Message) -> Message:
        spec, agent, suite = self._specs[job["agent"]], self._agents[job["agent"]], self.suites[job["environment"]]
        versions.require_same(self.versions, versions.of_command(job["agent"], spec))
        run = _open(suite, Request(**job["request"]), job["runId"], self._runs_dir)
        assert run.folder
        run.marks_calls = spec.may_cost

        def tell(**news: object) -> None:
            self._reply({"runId": job["runId"], **news})

        if self._shared:
            tell(left=run.config["timeout"])
        if spec.may_cost or run.config.get("user") or run.config.get("judge"):
            with suppress(OSError):  # all that it says is in the trace
                announce(run.folder, run.start)
        if job["recording"]:
            from silo_mcp.agents.recorded import Recording, play_recording

            agent = partial(play_recording, Recording.model_validate(job["recording"]))
        if self._verbose:
            narrate(run, lambda line: tell(say=line))
        returned = False
        # The parent stops an agent that carries on after its run is over.
        run.on_end.append(lambda ended: None if returned else tell(over=ended.reason))
        weak = weakref.proxy(run)  # in a cycle, the run and its world would stay until garbage is collected
        run.on_clock = lambda seconds: None if weak.done else tell(left=seconds)
        with logging_for(run.folder, alone=not self._shared) if spec.may_cost else nullcontext():
            attempt = _attempt(spec, agent, run)
            returned = True
            if user_trouble := run.chat and run.chat.trouble:
                attempt = _Attempt(excuse=user_trouble)
            if not attempt.excuse:
                run.end("agent_error" if attempt.failure else "completed", attempt.output, attempt.failure)
            self._leave(run.id)
        tell(grading=True)
        is_claimed = spec.parsed.kind != "model" or bool(user_trouble)  # and so the trial is tried again
        setback = attempt.excuse and _excuse(run, attempt.excuse, is_claimed, job["attempt"])
        read: list[list[Event]] = []  # stays empty if the agent has finished the run itself
        run.on_grading = read.append
        result = run.finish().to_json() | {"checks": [], "agentOutput": None}
        usage = usage_of(read[0] if read else run.events(), self._reference_calls[job["environment"]].beside(run))
        fingerprints = run.start["worldFingerprint"], run.start["taskFingerprint"]
        return {"result": result, "usage": usage, "setback": setback, "fingerprints": fingerprints}

    def _leave(self, run_id: str) -> None:
        with self._lock:
            del self._verdicts[run_id]
            if self._has_children and not self._verdicts:
                end_children(self._own_children)

    def _wait(self, run: Run, trouble: Trouble) -> bool:
        """The parent does the waiting, so that the runs of all workers back off as one."""
        self._reply({"runId": run.id, "trouble": trouble, "left": run.time_left()})
        return self._verdicts[run.id].get()


def _open(suite: Suite, request: Request, run_id: str, runs_dir: Path) -> Run:
    if "parent" not in request.config:
        return Run.open(suite, request, run_id, runs_dir)
    from silo_mcp.runs.forking import reopen
    from silo_mcp.runs.transcript import prompt_with_history

    run = reopen(suite, request.config, run_id, runs_dir)
    run.prompt = prompt_with_history(run.events())
    return run


def _attempt(spec: AgentSpec, agent: Agent, run: Run) -> _Attempt:
    try:
        output = agent(run)
        return _Attempt(output and as_answer(run, output) if spec.may_cost else output)
    except (AgentUnavailable, Crowded) as error:
        return _Attempt(excuse=error)
    except AgentFailed as error:
        return _Attempt(error.output and as_answer(run, error.output), {"error": redact(str(error))})
    except RefusedGold as error:
        return _Attempt(None, {"broken": str(error)})
    except BaseException as error:
        if spec.may_cost and (fault := provider_fault(error)):
            return _Attempt(excuse=fault)
        cause, frames = redact(str(AuthorError.caused_by(error))), redact(traceback.format_exc())
        # A reference solution is the world's code, so its failure is no agent's.
        if spec.parsed.kind == "reference" and not run.done:
            return _Attempt(None, {"broken": cause, "traceback": frames})
        return _Attempt(None, {"error": cause, "traceback": frames})


def _excuse(run: Run, excuse: Exception, is_claimed: bool, attempt: int) -> Message:
    """End the run as interrupted, so that it does not count, unless that would wipe out a failure.

    Trouble that `is_claimed` is only the agent's word. A run that has already ended stands in any case.
    """
    cause, objection = one_line(redact(str(excuse)), 600), None
    if isinstance(excuse, Crowded):
        run.started = clock.seconds()  # the time that has run out was not its own
    elif is_claimed and run.calls and not run.done:
        if harm := _harm_done(run):
            objection = f"The run counts, as it had already failed the check '{harm}'."
        elif attempt >= MOST_ATTEMPTS:
            objection = f"The run counts, as it was attempt {attempt} at its trial."
    if objection:
        run.end("agent_error", failure={"error": f"{cause.rstrip('.')}. {objection}"})
    else:
        run.end("interrupted", failure={"broken": cause})
    if isinstance(excuse, ProviderUnavailable):
        return {"kind": "passing" if is_claimed else "lasting", "cause": cause, "retryAfter": excuse.retry_after}
    return {"kind": "crowded" if isinstance(excuse, Crowded) else "final", "cause": cause, "retryAfter": None}


def _harm_done(run: Run) -> str | None:
    """A guard that the run has broken, and that the reference solution does not break even on its way."""

    def broken(events: list[Event]) -> set[str]:
        checks = verdict_on(run.suite, events).result.checks
        return {one["label"] for one in checks if one["kind"] == "guard" and one["required"] and not one["passed"]}

    if not (harm := broken(run.events())):
        return None
    reference = Run.open(run.suite, Request(run.task_id, run.seed, {"size": run.size}))
    with suppress(Exception):  # `validate` is where a broken reference is reported
        reference.solve()
    events = reference.events()
    for end in (1, *(result["seq"] for result in every(events, ToolResult))):
        harm -= broken(events[:end])
    return min(harm, default=None)


def main() -> None:
    worker: _Worker | None = None

    def handle(message: Message, reply: Reply) -> None:
        nonlocal worker
        if worker:
            return worker.handle(message)
        try:
            worker = _Worker(message, reply)
        except (UsageError, AgentUnavailable, OSError) as error:
            return reply({"error": redact(str(error))})
        tasks = {
            name: {
                task.id: {
                    "tags": list(task.tags),
                    "timeout": task.timeout,
                    "noChange": task.expects_no_change,
                    "maxSize": task.max_size,
                }
                for task in suite.tasks.values()
            }
            for name, suite in worker.suites.items()
        }
        return reply({"tasks": tasks, "versions": worker.versions})

    serve_parent(handle, lambda: worker.abandon() if worker else None)


if __name__ == "__main__":
    main()
