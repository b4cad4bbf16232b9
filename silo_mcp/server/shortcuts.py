"""Every use of a part of the MCP SDK that it calls provisional or does not document.

They save time, or keep telemetry off. `tests/server/test_shortcuts.py` shows that the replies equal the SDK's own, and
pyproject.toml allows only the SDK's versions on which that has been run.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

import anyio
import mcp_types as types
from anyio.abc import ObjectSendStream, TaskStatus
from mcp.server.connection import Connection
from mcp.server.context import CallNext, ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.runner import serve_connection
from mcp.server.runner import serve_loop as serve_loop
from mcp.server.streamable_http import StreamableHTTPServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher
from mcp.shared.message import SessionMessage
from mcp_types.methods import validate_client_request
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS
from starlette.types import Message, Receive, Scope, Send

from silo_mcp.controller import logs
from silo_mcp.server.access import header

_MOST_IDLE = 64

Context = ServerRequestContext[Any, Any]
_Line = tuple[StreamableHTTPServerTransport, Connection]


def drop_telemetry(server: Server[Any]) -> None:
    """The SDK's default middleware is OpenTelemetry's, and nothing may leave the machine."""
    server.middleware.clear()


def take_shortcuts(
    server: Server[Any],
    call: Callable[[Context, str, Any], Awaitable[dict[str, Any]]],
    instructions: Callable[[Context], str | None],
    *,
    sessionless: bool,
) -> None:
    """Have `call` answer ordinary tool calls directly, and give each client its own `instructions`."""
    modern_envelope = {"resultType": "complete", "_meta": {types.SERVER_INFO_META_KEY: server.server_info_stamp}}

    async def call_directly(ctx: Context, call_next: CallNext) -> Any:
        """The SDK would validate a call twice, then validate and copy our result. Whatever is unusual goes to it."""
        modern = ctx.protocol_version in MODERN_PROTOCOL_VERSIONS
        if not (ctx.params and _is_plain_call(ctx) and (modern or sessionless or ctx.session.client_params)):
            return await call_next(ctx)
        result = await call(ctx, ctx.params["name"], ctx.params.get("arguments"))
        return result | modern_envelope if modern else result

    async def introduce(ctx: Context, call_next: CallNext) -> Any:
        result = await call_next(ctx)
        if ctx.method not in ("initialize", "server/discover") or not isinstance(result, dict):
            return result
        return result | {"instructions": text} if (text := instructions(ctx)) else result

    drop_telemetry(server)
    server.middleware.extend([call_directly, introduce])


def _is_plain_call(context: Context) -> bool:
    params = context.params or {}
    if context.method != "tools/call" or context.request_id is None or params.keys() - {"name", "arguments", "_meta"}:
        return False
    try:
        validate_client_request(context.method, context.protocol_version, params)
    except (KeyError, ValueError):
        return False
    return True


class DirectReplies(ObjectSendStream[SessionMessage]):
    """A server's write stream, straight onto the wire: the SDK's hands each reply to another task."""

    def __init__(self, write: Callable[[str], Awaitable[None]]) -> None:
        self._write = write

    async def send(self, item: SessionMessage, /) -> None:
        await self._write(item.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n")

    async def aclose(self) -> None:
        """The wire stays open until the process ends."""


async def status_of(transport: StreamableHTTPServerTransport, scope: Scope, receive: Receive, send: Send) -> int | None:
    """Have `transport` handle a request, and give the status with which it answered."""
    statuses: list[int] = []

    async def watch(message: Message) -> None:
        if message["type"] == "http.response.start":
            statuses.append(message["status"])
        await send(message)

    await transport.handle_request(scope, receive, watch)
    return statuses[0] if statuses else None


class Sessionless:
    """Streamable HTTP with no sessions, in both protocol eras. `server` must keep nothing by connection.

    For a request of the handshake era the SDK sets up a transport and tears it down, which doubles the cost of a call.
    Here one that has answered a request is kept for the next. It serves one at a time, so clients' ids never collide.
    """

    def __init__(self, server: Server[Any]) -> None:
        self._server = server
        self._manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
        self._idle: list[_Line] = []

    @asynccontextmanager
    async def run(self) -> AsyncIterator[None]:
        async with self._manager.run(), anyio.create_task_group() as self._tasks:
            yield
            self._tasks.cancel_scope.cancel()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        version = header(scope, b"mcp-protocol-version")
        if scope["method"] != "POST" or version is None or version not in HANDSHAKE_PROTOCOL_VERSIONS:
            return await self._manager.handle_request(scope, receive, send)
        line: _Line = self._idle.pop() if self._idle else await self._tasks.start(self._serve, version)
        transport, connection = line
        connection.protocol_version, status = version, None
        try:
            status = await status_of(transport, scope, receive, send)
        finally:
            # After anything but an answer, such as a cancellation, something may still be under way in it.
            if status == 200 and len(self._idle) < _MOST_IDLE and not transport.is_terminated:
                self._idle.append(line)
            else:
                with anyio.CancelScope(shield=True):
                    await transport.terminate()

    async def _serve(self, version: str, *, task_status: TaskStatus[_Line]) -> None:
        transport = StreamableHTTPServerTransport(None, is_json_response_enabled=True)
        connection = Connection.from_envelope(version, None, None)
        try:
            async with transport.connect() as (read, write):
                task_status.started((transport, connection))
                dispatcher: JSONRPCDispatcher[Any] = JSONRPCDispatcher(read, write)
                await serve_connection(self._server, dispatcher, connection=connection, lifespan_state=None)
        except Exception as error:  # one request must never take the others with it
            logs.log().error("a request broke", cause=repr(error))
            await transport.terminate()
