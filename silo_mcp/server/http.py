"""One HTTP server for `/mcp`, `/sse`, pinned runs and the control API."""

import secrets
import socket
from dataclasses import dataclass
from functools import partial

import anyio
from anyio.abc import TaskGroup
from mcp.server.sse import SseServerTransport
from starlette.types import ASGIApp, Receive, Scope, Send

from silo_mcp.controller import logs
from silo_mcp.server.access import HostCheck, bears, is_loopback, problem
from silo_mcp.server.connections import Connections
from silo_mcp.server.control import Control
from silo_mcp.server.host import Host
from silo_mcp.server.listening import serve_app, url_of
from silo_mcp.server.pinned import PREFIX, PinnedRuns, server_urls
from silo_mcp.server.protocol import build_server
from silo_mcp.server.screening import Bounded
from silo_mcp.server.session import Session


@dataclass(frozen=True)
class Access:
    host: str
    allowed_hosts: list[str]
    control_token: str | None
    agent_token: str | None


async def serve_http(host: Host, listener: socket.socket, access: Access) -> None:
    control_token = access.control_token or secrets.token_urlsafe(24)
    # Another name for a loopback address means a proxy or tunnel, through which strangers may come.
    private = all(map(is_loopback, (access.host, *access.allowed_hosts)))
    agent_token = access.agent_token or (None if private else secrets.token_urlsafe(24))
    pinned, base = PinnedRuns(host.environment, host.settings, host), url_of(listener)
    url = host.settings.task_id and base + pinned.pin(None)
    servers = host.environment.server_names(host.offered, host.settings.task_tools)
    # A token that the user chose is never printed: stderr often ends in a log.
    lines = {
        "Streamable HTTP": f"{base}/mcp",
        "SSE": f"{base}/sse",
        "Pinned run": url,
        **{f"  {name}": one for name, one in (server_urls(url, servers) if url and servers else {}).items()},
        "Control API": f"{base}/runs",
        "Control token": not access.control_token and control_token,
        "Agent token": not access.agent_token and agent_token,
    }
    async with pinned.serving(), anyio.create_task_group() as tasks:
        routes = _Routes(host, pinned, tasks, control_token, agent_token)
        logs.tell("\n".join(f"{name:<16} {value}" for name, value in lines.items() if value))
        await serve_app(HostCheck(routes, access.host, access.allowed_hosts), listener)


class _Routes:
    def __init__(
        self, host: Host, pinned: PinnedRuns, tasks: TaskGroup, control_token: str, agent_token: str | None
    ) -> None:
        new_session = partial(Session, host.environment, host.settings, host)
        self._server = build_server(host.environment, host.settings, host, new_session=partial(new_session, "sse"))
        self._sse = SseServerTransport("/messages/")
        connections = Connections(self._server, partial(new_session, "http"), tasks)
        self._routes: dict[str, tuple[ASGIApp, str | None]] = {
            "mcp": (Bounded(connections), agent_token),
            "sse": (self._stream, agent_token),
            "messages": (Bounded(self._sse.handle_post_message), agent_token),
            PREFIX.strip("/"): (pinned, None),
            "runs": (Bounded(Control(host, pinned), mcp=False), control_token),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, token = self._routes.get(scope["path"][1:].partition("/")[0], (None, None))
        if app is None:
            app = problem(404, "not_found", "This server has /mcp, /sse and /runs.")
        elif token and not bears(scope, token):
            app = problem(401, "unauthorized", "Send this route's token as `Authorization: Bearer TOKEN`.")
        await app(scope, receive, send)

    async def _stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "GET":
            return await problem(405, "not_allowed", "/sse takes GET; Streamable HTTP is at /mcp.")(
                scope, receive, send
            )
        async with self._sse.connect_sse(scope, receive, send) as (read, write):
            return await self._server.run(read, write, self._server.create_initialization_options())
