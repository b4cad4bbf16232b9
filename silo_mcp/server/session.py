"""One way into a world: a connection, or the URL of a pinned run."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import anyio

from silo_mcp.errors import UsageError
from silo_mcp.project.environment import Environment
from silo_mcp.runs.live import LiveRun
from silo_mcp.server.host import Host, Settings
from silo_mcp.server.task_tools import HOW_TO_FINISH, HOW_TO_START, PARAMETERS, WHEN_TO_RESTART
from silo_mcp.world.errors import ToolError
from silo_mcp.world.records import Json
from silo_mcp.world.tools import Outcome, refusal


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
        run: LiveRun | None = None,
    ) -> None:
        self.environment, self.settings, self._host = environment, settings, host
        self.transport, self.pinned, self.run = transport, pinned, run
        self.client: dict[str, Any] | None = None
        self._waiting = 0
        self._turns: anyio.Lock | None = None
        self._closed = False

    def instructions(self) -> str | None:
        options = self.environment.options
        prompt = self.run.brief.prompt if self.run else self._host and self._host.prompt
        ours = [f"Your task: {prompt}" if prompt else HOW_TO_START, HOW_TO_FINISH] if self.settings.task_tools else []
        own = [options.instructions] if options.instructions is not None else [options.policy, *ours]
        return "\n\n".join(filter(None, own)) or None

    def meet(self, client: dict[str, Any]) -> None:
        if self.run and not self.client:
            self.run.note("client", client=client)
        self.client = client

    async def call(self, name: str, arguments: Json) -> Outcome:
        is_ours = name in PARAMETERS and self.settings.task_tools
        if self.run and not self._waiting and not is_ours:
            return self.run.call(name, arguments)
        try:
            async with self._turn():
                if not is_ours:
                    return (await self._current()).call(name, arguments)
                if name == "get_task":
                    return await self._get_task(**PARAMETERS[name].read(arguments or {}, None))
                return await self._submit(arguments or {})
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

    def close(self) -> None:
        self._closed = True
        if self.run:
            self.run.end()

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

    async def _current(self) -> LiveRun:
        if self.run:
            return self.run
        if not self.settings.task_id:
            raise ToolError("No task is chosen. Call get_task to list them, then with a taskId.", code="no_task")
        return await self._begin(self.settings.task_id)

    async def _begin(self, task_id: str) -> LiveRun:
        assert self._host
        self._host.require_task(task_id)
        if self.run:
            self.run.end()
        config = {"transport": self.transport, "pinned": self.pinned}
        self.run = await self._host.open(task_id, self.settings.seed, config, self.client)
        if self._closed:
            self.run.end()
        return self.run

    async def _get_task(self, task_id: str | None = None, restart: bool = False, via: str = "get_task") -> Outcome:
        current = self.run.brief.task_id if self.run else self.settings.task_id
        wanted = current if self.pinned else (task_id or "").strip() or current
        if not wanted:
            assert self._host
            return Outcome({"tasks": list(self._host.tasks.values()), "message": "Call get_task with a taskId."})
        run = self.run
        if run is None or (not self.pinned and (restart or wanted != current)):
            run = await self._begin(wanted)
        run.note("task_fetched", via=via)
        reply: dict[str, Any] = {"runId": run.brief.run_id, "taskId": run.brief.task_id}
        if run.reason:
            return Outcome(reply | {"finished": True, "message": self._with_restart_hint("This run is over.")})
        if policy := self.environment.options.policy:
            reply["systemPrompt"] = policy
        reply |= {"prompt": f"{run.brief.prompt}\n\n{HOW_TO_FINISH}", "callsSoFar": run.calls}
        if run.calls:
            reply["message"] = self._with_restart_hint("This run is under way.")
        return Outcome(reply)

    async def _submit(self, arguments: dict[str, Any]) -> Outcome:
        if type(arguments.get("answer")) in (int, float):
            arguments = arguments | {"answer": str(arguments["answer"])}
        run = await self._current()
        outcome = run.submit(PARAMETERS["submit_answer"].read(arguments, None)["answer"])
        if outcome.is_error:
            return outcome
        outcome.output |= {"runId": run.brief.run_id, "message": self._with_restart_hint("The run is over.")}
        if self.settings.reveal and self._host:
            try:
                outcome.output["result"] = await self._host.result(run.brief.run_id)
            except UsageError:
                outcome.output["message"] = "The run is over, but it could not be graded yet."
        return outcome

    def _with_restart_hint(self, message: str) -> str:
        return message if self.pinned else f"{message} {WHEN_TO_RESTART}"


class FinishedSession(Session):
    """What the URL of a pinned run leads to once its world is gone."""

    def __init__(self, environment: Environment, settings: Settings, run_id: str) -> None:
        super().__init__(environment, settings, None, "http", pinned=True)
        self._run_id = run_id

    async def _current(self) -> LiveRun:
        raise ToolError("This run has ended. Nothing more can be done in it.", code="run_finished")

    async def _get_task(self, task_id: str | None = None, restart: bool = False, via: str = "get_task") -> Outcome:
        return Outcome({"runId": self._run_id, "finished": True, "message": "This run is over."})
