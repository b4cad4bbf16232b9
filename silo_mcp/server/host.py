"""The runs that one server holds, and their way to and from the controller."""

import asyncio
from concurrent.futures import Future
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import anyio

from silo_mcp.controller import logs
from silo_mcp.controller.link import Link
from silo_mcp.controller.pipes import Message
from silo_mcp.errors import Edited, UsageError
from silo_mcp.project.environment import Environment
from silo_mcp.runs import clock
from silo_mcp.runs.chat import user_kind
from silo_mcp.runs.events import Client, Conversation, Event, Request, RunOptions, RunStart, StoredResult, ended
from silo_mcp.runs.folder import TRACE, read_outline
from silo_mcp.runs.limits import IDLE_TIMEOUT, LOADING_TIMEOUT, MAX_OPEN_RUNS
from silo_mcp.runs.narration import narrate
from silo_mcp.runs.owners import is_run_id, owner_of
from silo_mcp.runs.run import Run
from silo_mcp.runs.trace import Trace
from silo_mcp.text import did_you_mean, listing, one_line
from silo_mcp.world.errors import NotFound, ToolError

_SWEEP_INTERVAL = 0.25
_EDITED = (
    "The world or its tasks were edited after this server started, so it opens no more runs. "
    "Tell the user to restart the server, or the app that started it."
)


@dataclass(frozen=True)
class Settings:
    task_id: str | None = None
    seed: int = 0
    reveal: bool = False
    task_tools: bool = True
    verbose: bool = False
    config: RunOptions = field(default_factory=RunOptions)
    """What each run's `config` starts from."""


class Host:
    def __init__(self, environment: Environment, link: Link, settings: Settings) -> None:
        self.environment, self.settings, self._link = environment, settings, link
        ready = link.ready.result()
        self.tasks: dict[str, dict[str, Any]] = {task["id"]: task for task in ready["tasks"]}
        self.prompt: str | None = ready["prompt"]
        servers, tools = settings.config.get("servers"), settings.config.get("tools")
        offers = {
            frozenset(environment.offer(environment.narrow(one, servers, tools))) for one in ready["offers"] or [None]
        }
        self.offered = environment.offer(frozenset().union(*offers))
        """What a session lists before it has a run. A client that never lists again can do any task with it."""
        has_script, has_notes = ready["users"]
        self.user_kind = user_kind(has_script, has_notes, settings.config)
        """Who plays the user, if any task that a session may choose has one."""
        self.tools_may_change = len(offers) > 1
        self.open_runs: dict[str, Run] = {}
        self._opening = 0
        self._in_grading: dict[str, Future[Message]] = {}

    def require_task(self, task_id: str) -> None:
        if task_id not in self.tasks:
            hint = did_you_mean(task_id, self.tasks) or f" The tasks are {listing(self.tasks)}."
            raise NotFound(f"There is no task '{one_line(task_id)}'.{hint}")

    async def open(self, task_id: str, seed: int, config: RunOptions, client: Client | None = None) -> Run:
        self.require_task(task_id)
        if len(self.open_runs) + self._opening >= MAX_OPEN_RUNS:
            raise ToolError(f"This server already has {MAX_OPEN_RUNS:,} open runs.", code="limit_exceeded")
        request = Request(task_id, seed, self.settings.config | config, client)
        self._opening += 1
        try:
            # A run that the controller has opened must reach its session, even if the caller has left.
            with anyio.fail_after(LOADING_TIMEOUT, shield=True):
                brief = await asyncio.wrap_future(self._link.open(asdict(request)))
            self._load_data(brief["start"])
            trace = Trace(self.folder(brief["start"]["runId"]) / TRACE, seq=1)
            run = Run(self.environment, brief["start"], trace, brief["privateNotes"])
        except Edited as error:
            logs.log().error("a run was refused; restart the server", task=task_id, cause=str(error))
            raise ToolError(_EDITED, code="world_edited") from None
        except (UsageError, TimeoutError) as error:
            # The cause can name task files and expected values, so it goes to the operator alone.
            logs.log().error("a run could not be opened", task=task_id, seed=seed, cause=str(error) or "timed out")
            raise ToolError("The run could not be opened; the server's log says why.", code="internal_error") from None
        finally:
            self._opening -= 1
        run.on_end.append(self._hand_over)
        self.open_runs[run.id] = run
        if self.settings.verbose:
            narrate(run, logs.tell)
        return run

    def _load_data(self, start: RunStart) -> None:
        """This process reads the data only when the first run opens, and must find what the controller found."""
        try:
            self.environment.load_data()
            if self.environment.fingerprint != start["worldFingerprint"]:
                raise Edited(f"{self.environment.name} was edited while this server read its data.")
        except UsageError as error:
            self._grade(start["runId"], ended("interrupted", {"broken": str(error)}))
            raise

    def folder(self, run_id: str) -> Path:
        return self._link.runs_dir / run_id

    def owns(self, run_id: str) -> bool:
        return bool(is_run_id(run_id)) and owner_of(run_id) == self._link.owner and self.folder(run_id).is_dir()

    async def result(self, run_id: str) -> StoredResult:
        """The verdict on a run that has ended, once there is one."""
        grading = self._in_grading.get(run_id)
        if not grading and (stored := read_outline(self.folder(run_id))[1]):
            return stored.to_json()
        result: StoredResult = (await asyncio.wrap_future(grading or self._grade(run_id, ended("completed"))))["result"]
        return result

    async def attach(self, run_id: str, conversation: Conversation) -> None:
        """Add the owner's messages to a run that its agent has already ended."""
        await self.result(run_id)
        await asyncio.wrap_future(self._grade(run_id, ended("completed"), conversation))

    async def enforce_time_limits(self) -> None:
        while True:
            await anyio.sleep(_SWEEP_INTERVAL)
            idle_since = clock.seconds() - IDLE_TIMEOUT
            for run in [run for run in self.open_runs.values() if run.last_active < idle_since or run.overdue()]:
                run.end("idle")  # or `timeout`, if it is overdue

    def _hand_over(self, run: Run) -> None:
        del self.open_runs[run.id]
        self._grade(run.id, run.unwritten_ending or ended("completed"))

    def _grade(self, run_id: str, ending: list[Event], conversation: Conversation | None = None) -> Future[Message]:
        grading = self._in_grading[run_id] = self._link.ended(run_id, ending, conversation)
        grading.add_done_callback(lambda _: self._in_grading.pop(run_id, None))
        return grading
