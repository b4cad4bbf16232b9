"""A world as an SDK `Server`. Each transport says how a request finds its session."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any

import mcp_types as types
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.subscriptions import ListenHandler
from mcp.shared.exceptions import MCPError

from silo_mcp import __version__
from silo_mcp.project.environment import Environment
from silo_mcp.runs import chat, task_tools
from silo_mcp.server.host import Host, Settings
from silo_mcp.server.session import Session
from silo_mcp.server.shortcuts import Context, take_shortcuts
from silo_mcp.text import one_line
from silo_mcp.world.errors import ToolError
from silo_mcp.world.servers import TASK_SERVER

# Claude Code moves a result of over 50,000 characters to a file, unless its tool asks for more. This is its most.
_WHOLE_RESULTS = {"claude-code": {"anthropic/maxResultSizeChars": 500_000}}


class _ChangingServer(Server[Any]):
    """It says in the handshake that its list of tools may change."""

    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(tools_changed=True))


def build_server(
    environment: Environment,
    settings: Settings,
    host: Host | None = None,
    server_name: str | None = None,
    *,
    shared_session: Session | None = None,
    new_session: Callable[[], Session] | None = None,
    pinned_session: Callable[[Context], Session] | None = None,
) -> Server[Any]:
    """One of the world's servers, or with no `server_name` all of them as one.

    With `new_session`, `Server.run` gives each connection a session of its own, and closes it afterwards.
    """
    published = environment.servers.get(server_name or "")
    has_task_tools = settings.task_tools and server_name in (None, TASK_SERVER)
    may_change = bool(host and host.tools_may_change)
    session_of = pinned_session or _session_of_connection

    @asynccontextmanager
    async def lifespan(_: Server[Any]) -> AsyncIterator[Session | None]:
        session = new_session() if new_session else None
        try:
            yield session or shared_session
        finally:
            if session:
                session.close()

    @lru_cache(maxsize=64)
    def listing(offered: tuple[str, ...], user: chat.UserKind | None, client: str | None) -> dict[str, Any]:
        ours = task_tools.describe(task_is_fixed=bool(settings.task_id), pinned=bool(pinned_session))
        ours += [chat.describe(environment.options.topics, user)] if user else []
        ours = [
            tool | {"annotations": task_tools.annotations(tool["name"], pinned=bool(pinned_session))} for tool in ours
        ]
        listed: list[dict[str, Any]]
        tools = [environment.tools[name] for name in offered]
        if server_name:
            listed = [tool.listed() | {"name": tool.own_name} for tool in tools if tool.server == server_name]
        else:
            listed = [tool.listed() for tool in tools]
        listed = [*ours, *listed] if has_task_tools else listed
        if wishes := _WHOLE_RESULTS.get(client or ""):
            listed = [tool | {"_meta": wishes | (tool.get("_meta") or {})} for tool in listed]
        return {"tools": listed}

    async def list_tools(context: Context, params: Any) -> Any:
        session = session_of(context)
        if may_change:
            session.on_tools_changed[server_name] = context.session.send_tool_list_changed
        _meet(session, context)
        client = session.client["name"] if session.client else None
        return types.ListToolsResult.model_validate(listing(tuple(session.offered), session.user_kind, client))

    async def listen(context: Context, params: types.SubscriptionsListenRequestParams) -> Any:
        return await ListenHandler(session_of(context).changes)(context, params)

    async def call(context: Context, name: str, arguments: Any) -> dict[str, Any]:
        session = session_of(context)
        if session.client is None:
            _meet(session, context)
        return (await session.call(name, arguments, server_name)).to_mcp()

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> Any:
        return await call(context, params.name, params.arguments) | {"resultType": "complete"}

    async def list_prompts(context: Context, params: Any) -> types.ListPromptsResult:
        choice = types.PromptArgument(name="taskId", description="The task to start.", required=False)
        arguments = [] if settings.task_id or pinned_session else [choice]
        prompt = types.Prompt(name="task", description="Start the task in a fresh world.", arguments=arguments)
        return types.ListPromptsResult(prompts=[prompt])

    async def get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != "task":
            raise MCPError(types.INVALID_PARAMS, f"There is no prompt '{one_line(params.name)}'; there is only 'task'.")
        session = session_of(context)
        _meet(session, context)
        try:
            text = await session.prompt((params.arguments or {}).get("taskId"))
        except ToolError as error:
            raise MCPError(types.INVALID_PARAMS, error.message) from None
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))])

    def instructions(context: Context) -> str | None:
        """They hold the prompt, which differs between the pinned runs of one server."""
        session = session_of(context)
        _meet(session, context)
        return session.instructions(server_name)

    server: Server[Any] = (_ChangingServer if may_change else Server)(
        published.server_name
        if published
        else server_name or environment.options.server_name or f"silo-{environment.name}",
        version=__version__,
        lifespan=lifespan,
        # No tool mirrors its parameters into headers; without this the SDK lists every tool on each call.
        get_tool_input_schema=lambda name: None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts if has_task_tools else None,
        on_get_prompt=get_prompt if has_task_tools else None,
        on_subscriptions_listen=listen if may_change else None,
    )
    take_shortcuts(server, call, instructions, sessionless=bool(pinned_session))
    return server


def _session_of_connection(context: Context) -> Session:
    session: Session = context.lifespan_context
    return session


def _meet(session: Session, context: Context) -> None:
    params = context.params or {}
    info = params.get("clientInfo") or (params.get("_meta") or {}).get(types.CLIENT_INFO_META_KEY)
    if isinstance(info, dict):
        name, version = (one_line(str(info.get(key, "")), 200) for key in ("name", "version"))
        session.meet({"name": name, "version": version})
