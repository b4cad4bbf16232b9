"""`/mcp`: Streamable HTTP with one world per `Mcp-Session-Id`.

The SDK's own session manager shares one lifespan between sessions, so it cannot give each a world.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import anyio
import mcp_types as types
from anyio.abc import TaskGroup, TaskStatus
from mcp.server.lowlevel import Server
from mcp.server.streamable_http import StreamableHTTPServerTransport
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from silo_mcp.controller import logs
from silo_mcp.runs.limits import IDLE_TIMEOUT, MAX_OPEN_RUNS
from silo_mcp.runs.watchdog import stalled
from silo_mcp.server.access import header
from silo_mcp.server.session import Session
from silo_mcp.server.shortcuts import serve_loop, status_of

# Some clients never send DELETE; all that they do on closing is drop their GET stream.
_RECONNECT_GRACE = 3.0
_STEER = (
    "/mcp gives one world per session, so it needs the initialize handshake. "
    "A client that speaks only a sessionless version can use the URL of a pinned run."
)


@dataclass
class _Connection:
    transport: StreamableHTTPServerTransport
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)
    requests: int = 0


class Connections:
    def __init__(self, server: Server[Any], new_session: Callable[[], Session], tasks: TaskGroup) -> None:
        self._server, self._new_session, self._tasks = server, new_session, tasks
        self._open: dict[str, _Connection] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        version, session_id = header(scope, b"mcp-protocol-version"), header(scope, b"mcp-session-id")
        if version is not None and version not in HANDSHAKE_PROTOCOL_VERSIONS:
            data = {"supported": list(HANDSHAKE_PROTOCOL_VERSIONS), "requested": version}
            refusal = _error(400, types.UNSUPPORTED_PROTOCOL_VERSION, _STEER, await _request_id(scope, receive), data)
        elif session_id in self._open:
            return await self._continue(self._open[session_id], scope, receive, send)
        elif session_id is not None:
            refusal = _error(404, types.INVALID_REQUEST, "That session has ended, and its world with it.")
        elif len(self._open) >= MAX_OPEN_RUNS:
            refusal = _error(503, types.INTERNAL_ERROR, f"This server already has {MAX_OPEN_RUNS:,} open sessions.")
        else:
            return await self._begin(scope, receive, send)
        return await refusal(scope, receive, send)

    async def _begin(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection: _Connection = await self._tasks.start(self._serve, secrets.token_hex(16))
        if not await _accepted(connection, scope, receive, send):
            connection.scope.cancel()

    async def _continue(self, connection: _Connection, scope: Scope, receive: Receive, send: Send) -> None:
        connection.requests += 1
        if scope["method"] != "GET":
            await connection.transport.handle_request(scope, receive, send)
        elif await _accepted(connection, scope, receive, send):
            self._tasks.start_soon(self._close_unless_used, connection, connection.requests)

    async def _close_unless_used(self, connection: _Connection, requests: int) -> None:
        before = None
        while before != (before := stalled()):  # no client can reconnect while a tool hangs
            await anyio.sleep(_RECONNECT_GRACE)
        if connection.requests == requests:
            connection.scope.cancel()

    async def _serve(self, session_id: str, *, task_status: TaskStatus[_Connection]) -> None:
        transport = StreamableHTTPServerTransport(session_id, is_json_response_enabled=True, idle_timeout=IDLE_TIMEOUT)
        connection = self._open[session_id] = _Connection(transport)
        session = self._new_session()
        try:
            async with transport.connect() as (read, write):
                task_status.started(connection)
                assert transport.idle_scope
                with connection.scope, transport.idle_scope:
                    await serve_loop(self._server, read, write, lifespan_state=session, session_id=session_id)
                if transport.idle_scope.cancelled_caught:
                    session.close("idle")
        except Exception as error:  # one session must never take the others with it
            logs.log().error("a session broke", cause=repr(error))
            session.close("interrupted", {"broken": f"The session broke: {error!r}"})
        finally:
            del self._open[session_id]
            session.close()
            with anyio.CancelScope(shield=True):
                await transport.terminate()


async def _accepted(connection: _Connection, scope: Scope, receive: Receive, send: Send) -> bool:
    status = await status_of(connection.transport, scope, receive, send)
    return status is not None and status < 400


async def _request_id(scope: Scope, receive: Receive) -> str | int | None:
    try:
        return types.JSONRPCRequest.model_validate_json(await Request(scope, receive).body()).id
    except ValueError:
        return None


def _error(status: int, code: int, message: str, request_id: str | int | None = None, data: Any = None) -> JSONResponse:
    error = {"code": code, "message": message} | ({"data": data} if data else {})
    return JSONResponse({"jsonrpc": "2.0", "id": request_id, "error": error}, status)
