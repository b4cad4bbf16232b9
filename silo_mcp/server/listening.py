"""Binding a port, and serving an ASGI app on it."""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import anyio
from starlette.types import ASGIApp

from silo_mcp.errors import UsageError

_BACKLOG = 2048


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise UsageError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port, or 0.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run_loop(main: Callable[[], Awaitable[None]]) -> None:
    anyio.run(main, backend_options={"use_uvloop": sys.platform != "win32"})


class _Gathering:
    """A transport that joins a write to the next, if that comes in the same turn of the loop.

    Uvicorn writes a reply's head and body apart, which takes two packets and wakes the client twice.
    """

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._loop, self._unsent = transport, asyncio.get_running_loop(), list[bytes]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if not self._unsent:
            self._loop.call_soon(self.flush)
        self._unsent.append(data)
        if len(self._unsent) > 1:  # to hold more would hide a slow reader from the writer
            self.flush()

    def flush(self) -> None:
        if self._unsent and not self._transport.is_closing():
            self._transport.write(b"".join(self._unsent))
        self._unsent.clear()

    def close(self) -> None:
        self.flush()
        self._transport.close()


async def serve_app(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until cancelled. Signals are left to the caller."""
    import uvicorn
    from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

    class Protocol(HttpToolsProtocol):
        def connection_made(self, transport: Any) -> None:
            self._gathering = _Gathering(transport)
            super().connection_made(cast("asyncio.Transport", self._gathering))

        def on_response_complete(self) -> None:
            self._gathering.flush()
            super().on_response_complete()

    class Server(uvicorn.Server):
        @contextmanager
        def capture_signals(self) -> Iterator[None]:
            yield

    # No access log: the paths of pinned runs are secrets.
    config = uvicorn.Config(
        app,
        http=Protocol,
        ws="none",
        lifespan="off",
        interface="asgi3",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=_BACKLOG,
        timeout_keep_alive=600,
    )
    await Server(config).serve([listener])
