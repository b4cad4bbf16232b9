"""A session: one MCP client's way to its runs. It chooses and restarts them; all else is the run's own doing."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import TypeVar

import anyio
from mcp.server.subscriptions import InMemorySubscriptionBus, ToolsListChanged

from silo_mcp.caching import cached_property
from silo_mcp.errors import UsageError
from silo_mcp.grading.solution import ASK_USER
from silo_mcp.project.environment import Environment
from silo_mcp.runs.chat import HOW_TO_TALK, UserKind
from silo_mcp.runs.events import Client, Failure, Reason
from silo_mcp.runs.run import Run
from silo_mcp.runs.task_tools import HOW_TO_FINISH, HOW_TO_START, PARAMETERS, WHEN_TO_RESTART, read_arguments
from silo_mcp.server.host import Host, Settings
from silo_mcp.world.errors import ToolError
from silo_mcp.world.records import Json
from silo_mcp.world.servers import TASK_SERVER
from silo_mcp.world.tools import Outcome, Tool
from silo_mcp.world.world import refusal

T = TypeVar("T")
# A scripted user answers at once, and so would overtake the calls that were sent along with the question.
# The wait comes in slices, so that a process which was kept off the processor has not used it all up.
_SLICES_BEFORE_ASKING, _SECONDS_IN_A_SLICE = 10, 0.005


async def heard_by_user(run: Run, speak: Callable[[], T]) -> T:
    """A model that plays the user is waited for in a thread of its own, so that it holds up no other session."""
    if run.chat and run.chat.kind == "model":
        return await anyio.to_thread.run_sync(speak, limiter=anyio.CapacityLimiter(1))
    return speak()


class Session:
    """Its run starts on first use. Without a `host`, it serves just the `run` that it is given."""

    def __init__(
        self,
        environment: Environment,
        settings: Settings,
        host: Host | None,
        transport: str,
        *,
        pinned: bool = False,
        run: Run | None = None,
    ) -> None:
        self.environment, self.settings, self._host = environment, settings, host
        self.transport, self.pinned, self.run = transport, pinned, run
        self.client: Client | None = None
        self.changes = InMemorySubscriptionBus()
        self.on_tools_changed: dict[str | None, Callable[[], Awaitable[None]]] = {}
        """By server, for clients that shook hands. The others subscribe to `changes`."""
        self._waiting = 0
        self._turns: anyio.Lock | None = None
        self._closed = False

    @property
    def offered(self) -> Mapping[str, Tool]:
        if self.run:
            return self.run.offered
        return self._host.offered if self._host else self.environment.tools

    @property
    def user_kind(self) -> UserKind | None:
        """Without a run of its own, a session lists `ask_user` if any task that it may choose has a user."""
        if self.run and self.run.chat:
            return self.run.chat.kind
        return self._host.user_kind if self._host and not (self.pinned and self.run) else None

    def instructions(self, server: str | None = None) -> str | None:
        servers = self.environment.servers
        if server in servers:
            return servers[server].instructions
        options = self.environment.options
        prompt = self.run.prompt if self.run else self._host and self._host.prompt
        # Codex shows only the first line, and Claude Code 2,048 characters. `get_task` gives all the rest again.
        ours = [f"{HOW_TO_START} {HOW_TO_FINISH}"] if self.settings.task_tools else []
        if ours and prompt:
            ours += [*[HOW_TO_TALK] * bool(self.user_kind), f"Your task: {prompt}"]
        own = [options.instructions] if options.instructions is not None and not server else [*ours, options.policy]
        if not server:
            named = [servers[name] for name in self.environment.server_names(self.offered, task_tools=False)]
            own += [
                f"{one.name}: {one.instructions}" for one in named if one.instructions and one.instructions not in own
            ]
        return "\n\n".join(filter(None, own)) or None

    def meet(self, client: Client) -> None:
        if self.run and not self.client:
            self.run.note({"type": "client", "client": client})
        self.client = client

    async def call(self, name: str, arguments: Json, server: str | None = None) -> Outcome:
        is_ours = bool(self.user_kind) if name == ASK_USER else name in PARAMETERS and self.settings.task_tools
        is_ours = is_ours and server in (None, TASK_SERVER)
        if self.run and not self._waiting and not is_ours:
            return self.run.call_tool(name, arguments, server=server)
        try:
            if is_ours and name != "get_task":
                async with self._talking:
                    return await (self._ask_user if name == ASK_USER else self._submit)(arguments)
            async with self._turn():
                if is_ours:
                    return await self._get_task(**read_arguments(name, arguments))
                return (await self._current()).call_tool(name, arguments, server=server)
        except ToolError as error:
            return refusal(self.environment.world(), error)

    async def prompt(self, task_id: str | None) -> str:
        """The MCP prompt. A person has chosen it, so it always begins afresh."""
        async with self._turn():
            task = (await self._get_task(task_id, restart=True, via="prompt")).output
        if "tasks" in task:
            listed = "\n".join(f"- {one['id']}: {one['title']}" for one in task["tasks"])
            return f"Ask me which of these tasks to do, then call get_task with its taskId.\n{listed}"
        return "\n\n".join(task[part] for part in ("systemPrompt", "prompt") if part in task) or str(task["message"])

    def close(self, reason: Reason = "completed", failure: Failure | None = None) -> None:
        self._closed = True
        if self.run:
            self.run.end(reason, failure=failure)

    @cached_property
    def _talking(self) -> anyio.Lock:
        """Keeps questions and the answer in order of arrival."""
        return anyio.Lock(fast_acquire=True)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Keeps calls in order of arrival while one of them waits for the controller."""
        self._turns = self._turns or anyio.Lock(fast_acquire=True)
        self._waiting += 1
        try:
            async with self._turns:
                yield
        finally:
            self._waiting -= 1

    async def _current(self) -> Run:
        if self.run:
            return self.run
        if not self.settings.task_id:
            raise ToolError("No task is chosen. Call get_task to list them, then with a taskId.", code="no_task")
        return await self._begin(self.settings.task_id)

    async def _begin(self, task_id: str) -> Run:
        assert self._host
        self._host.require_task(task_id)
        listed = self.offered
        if self.run:
            self.run.end()
        self.run = await self._host.open(
            task_id, self.settings.seed, {"transport": self.transport, "pinned": self.pinned}, self.client
        )
        if self._closed:
            self.run.end()
        elif self._host.tools_may_change and self.offered.keys() != listed.keys():
            await self.changes.publish(ToolsListChanged())
            for notify in list(self.on_tools_changed.values()):
                await notify()
        return self.run

    async def _get_task(self, task_id: str | None = None, restart: bool = False, via: str = "get_task") -> Outcome:
        current = self.run.task_id if self.run else self.settings.task_id
        wanted = current if self.pinned else (task_id or "").strip() or current
        if not wanted:
            assert self._host
            return Outcome({"tasks": list(self._host.tasks.values()), "message": "Call get_task with a taskId."})
        run = self.run
        if run is None or (not self.pinned and (restart or wanted != current)):
            run = await self._begin(wanted)
        return self._with_restart_hint(run.get_task(via))

    async def _ask_user(self, arguments: Json) -> Outcome:
        """It holds up no other call: one that arrives before the reply has left was made without it, and goes first."""
        async with self._turn():
            run = await self._current()
        if not run.chat:
            raise ToolError("This task has nobody to ask. Go by the task as it is written.", code="no_user")
        for _ in range(_SLICES_BEFORE_ASKING):
            await anyio.sleep(_SECONDS_IN_A_SLICE)
        return await heard_by_user(run, partial(run.call_tool, ASK_USER, arguments))

    async def _submit(self, arguments: Json) -> Outcome:
        async with self._turn():
            run = await self._current()
            outcome = await heard_by_user(run, partial(run.call_tool, "submit_answer", arguments))
            if outcome.is_error or not outcome.output["submitted"]:
                return outcome
            self._with_restart_hint(outcome)
            if self.settings.reveal and self._host:
                try:
                    outcome.output["result"] = await self._host.result(run.id)
                except UsageError:
                    outcome.output["message"] = "The run is over, but it could not be graded yet."
            return outcome

    def _with_restart_hint(self, reply: Outcome) -> Outcome:
        if "message" in reply.output and not self.pinned:
            reply.output["message"] += f" {WHEN_TO_RESTART}"
        return reply


class FinishedSession(Session):
    """What the URL of a pinned run leads to once its world is gone."""

    def __init__(self, environment: Environment, settings: Settings, run_id: str, offered: Mapping[str, Tool]) -> None:
        super().__init__(environment, settings, None, "http", pinned=True)
        self._run_id, self._offered = run_id, offered

    @property
    def offered(self) -> Mapping[str, Tool]:
        return self._offered

    async def _current(self) -> Run:
        raise ToolError("This run has ended. Nothing more can be done in it.", code="run_finished")

    async def _get_task(self, task_id: str | None = None, restart: bool = False, via: str = "get_task") -> Outcome:
        return Outcome({"runId": self._run_id, "finished": True, "message": "This run is over."})
