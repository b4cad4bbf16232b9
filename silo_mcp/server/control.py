"""The control API, with which a harness opens pinned runs, finishes them and reads their verdicts."""

from functools import partial
from typing import Any, TypeVar

import anyio
from pydantic import Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from silo_mcp.errors import UsageError
from silo_mcp.project.locate import require_size
from silo_mcp.runs.closing import attach_usage
from silo_mcp.runs.events import HelperModel, RunOptions
from silo_mcp.runs.faults import parse_faults
from silo_mcp.runs.helper_models import helper_options
from silo_mcp.runs.run import conversation_event
from silo_mcp.runs.usage_report import ReportedUsage
from silo_mcp.server.access import problem
from silo_mcp.server.host import Host
from silo_mcp.server.pinned import PinnedRuns, server_urls
from silo_mcp.server.session import heard_by_user
from silo_mcp.text import listing, one_line
from silo_mcp.world.errors import InvalidInput, NotFound, ToolError
from silo_mcp.world.records import Model

M = TypeVar("M", bound=Model)
_STATUSES = {"invalid_input": 400, "not_found": 404, "world_edited": 409, "limit_exceeded": 429}


class _Opening(Model):
    task_id: str | None = None
    seed: int | None = Field(None, ge=0, le=2**53)
    size: int | None = Field(None, ge=1)
    max_tool_calls: int | None = Field(None, ge=1, le=2**53)
    timeout: float | None = Field(None, gt=0)
    faults: str | None = None
    user: str | None = None
    servers: list[str] | None = Field(None, min_length=1)
    tools: list[str] | None = Field(None, min_length=1)


class _Speaking(Model):
    message: str
    topic: str | None = None


class _Finishing(Model):
    output: str | None = None
    error: str | None = None
    """Why the agent crashed, if it did."""
    interrupted: bool = False
    """The harness gave the run up, so it says nothing of the agent."""
    conversation: list[dict[str, Any]] | None = None
    usage: ReportedUsage | None = None


class Control:
    def __init__(self, host: Host, pinned: PinnedRuns) -> None:
        self._host, self._pinned = host, pinned
        routes = [
            Route("/runs", self._open, methods=["POST"]),
            Route("/runs/{run_id}", self._read, methods=["GET"]),
            Route("/runs/{run_id}/messages", self._speak, methods=["POST"]),
            Route("/runs/{run_id}/finish", self._finish, methods=["POST"]),
        ]
        self._router = Router(routes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._router(scope, receive, send)
        except ToolError as error:
            await problem(_STATUSES.get(error.code, 500), error.code, error.message)(scope, receive, send)
        except UsageError as error:
            await problem(500, "internal_error", str(error))(scope, receive, send)

    async def _open(self, request: Request) -> Response:
        body, settings = await _body(request, _Opening), self._host.settings
        task_id = body.task_id or settings.task_id
        if not task_id:
            raise InvalidInput(f"taskId is required. The tasks are {listing(self._host.tasks)}.")
        self._host.require_task(task_id)
        try:
            largest = self._host.tasks[task_id].get("maxSize", 1)
            require_size(self._host.environment.name, task_id, largest, body.size or 1)
            faults = None if body.faults is None else parse_faults(body.faults, "faults")
            self._host.environment.select(body.servers or (), body.tools or ())
        except UsageError as error:
            raise InvalidInput(str(error)) from None
        config: RunOptions = {"transport": "http", "pinned": True}
        if body.size:
            config["size"] = body.size
        if body.max_tool_calls:
            config["maxToolCalls"] = body.max_tool_calls
        if body.timeout:
            config["timeout"] = body.timeout
        if faults is not None:
            config["faults"] = faults
        if body.servers or body.tools:
            config |= {"servers": body.servers, "tools": body.tools}
        if body.user:
            config["user"] = await anyio.to_thread.run_sync(_user_options, body.user, settings.config.get("user"))
        run = await self._host.open(task_id, settings.seed if body.seed is None else body.seed, config)
        url = f"{request.url.scheme}://{request.url.netloc}{self._pinned.pin(run)}"
        return JSONResponse(
            {
                "runId": run.id,
                "episode": {"env": run.environment.name, "task": run.task_id, "seed": run.seed, "size": run.size},
                "prompt": run.prompt,
                "mcpUrl": url,
                "mcpUrls": server_urls(url, run.environment.server_names(run.offered, settings.task_tools)),
                "systemPrompt": run.system_prompt,
                "privateNotes": run.private_notes or None,
                "user": run.chat and {"kind": run.chat.kind, "topics": run.chat.all_topics},
            }
        )

    async def _read(self, request: Request) -> Response:
        run_id = request.path_params["run_id"]
        if run := self._host.open_runs.get(run_id):
            return JSONResponse({"runId": run_id, "status": "open", "toolCalls": run.calls})
        if not self._host.owns(run_id):
            raise NotFound(f"This server has no run '{one_line(run_id)}'.")
        return JSONResponse({"runId": run_id, **await self._host.result(run_id), "dir": str(self._host.folder(run_id))})

    async def _speak(self, request: Request) -> Response:
        body, run_id = await _body(request, _Speaking), request.path_params["run_id"]
        if not (run := self._host.open_runs.get(run_id)):
            raise NotFound(f"This server has no open run '{one_line(run_id)}'.")
        try:
            reply = await heard_by_user(run, partial(run.ask_user, body.message, body.topic))
        except UsageError as error:
            raise InvalidInput(str(error)) from None
        return JSONResponse({"reply": reply})

    async def _finish(self, request: Request) -> Response:
        body, run_id = await _body(request, _Finishing), request.path_params["run_id"]
        if run := self._host.open_runs.get(run_id):
            run.end(
                "interrupted" if body.interrupted else "agent_error" if body.error else "completed",
                body.output,
                {"error": body.error or ""},
                body.conversation,
            )
        elif body.conversation and self._host.owns(run_id):
            await self._host.attach(run_id, conversation_event(body.conversation))
        if body.usage and self._host.owns(run_id):
            await self._host.result(run_id)  # after which the controller no longer writes to the trace
            attach_usage(self._host.folder(run_id), body.usage.event(), once=True)
        return await self._read(request)


def _user_options(model: str, servers_own: HelperModel | None) -> HelperModel | None:
    """A request names only the model. Where the user's key is sent is for whoever started the server to say."""
    base_url = servers_own.get("baseUrl") if servers_own and model != "scripted" else None
    try:
        return helper_options("user", model, base_url)
    except UsageError as error:
        raise InvalidInput(str(error)) from None


async def _body(request: Request, shape: type[M]) -> M:
    try:
        return shape.model_validate_json(await request.body() or b"{}")
    except ValidationError as error:
        problems = (
            f"{one_line('.'.join(map(str, one['loc']))) or 'The body'}: {one['msg']}." for one in error.errors()
        )
        raise InvalidInput(listing(problems, 5, " ")) from None
