"""Streamable HTTP with no sessions, in both protocol eras.

For a request of the handshake era the SDK sets up a transport and tears it down, which doubles the cost of a call.
Here one that has answered a request is kept for the next. It serves one at a time, so clients' ids never collide.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import anyio
from anyio.abc import TaskStatus
from mcp.server.connection import Connection
from mcp.server.lowlevel import Server
from mcp.server.runner import serve_connection
from mcp.server.streamable_http import StreamableHTTPServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.types import Receive, Scope, Send

from silo_mcp.controller import logs
from silo_mcp.server.connections import status_of
from silo_mcp.server.doors import header

_MOST_IDLE = 64

_Line = tuple[StreamableHTTPServerTransport, Connection]


class Sessionless:
    """`server` must keep nothing by connection: it finds what a request is about in the request."""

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
