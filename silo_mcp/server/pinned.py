"""Runs with a URL of their own, which work in both protocol eras and survive any number of reconnections."""

import hashlib
import hmac
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from starlette.types import Receive, Scope, Send

from silo_mcp.project.environment import Environment
from silo_mcp.runs.run import Run
from silo_mcp.server.access import problem
from silo_mcp.server.host import Host, Settings
from silo_mcp.server.protocol import build_server
from silo_mcp.server.screening import Bounded
from silo_mcp.server.session import FinishedSession, Session
from silo_mcp.server.shortcuts import Sessionless
from silo_mcp.world.servers import TASK_SERVER

PREFIX = "/pinned/"


def server_urls(url: str, servers: list[str]) -> dict[str, str]:
    """Each named server's URL, from the one at which a pinned run has all its tools."""
    return {name: f"{url.removesuffix('mcp')}{name}/mcp" for name in servers} or {TASK_SERVER: url}


class PinnedRuns:
    """A URL holds a run's id and its signature, so a finished run is recognised without being remembered."""

    def __init__(self, environment: Environment, settings: Settings, host: Host | None = None) -> None:
        self._environment, self._settings, self._host = environment, settings, host
        self._key = secrets.token_bytes(32)
        self._lock = threading.Lock()
        self._sessions: dict[str, Session] = {}
        self._offers: dict[tuple[str, ...], int] = {}
        """Each set of tools that a run has had, with the number by which its URL names it."""
        names = [*environment.servers, *[TASK_SERVER] * settings.task_tools] if environment.names_servers else []
        self._managers = {
            f"{name}/mcp" if name else "mcp": Sessionless(
                build_server(environment, settings, server_name=name, pinned_session=_session_of)
            )
            for name in (None, *names)
        }
        self._apps = {route: Bounded(manager) for route, manager in self._managers.items()}

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for manager in self._managers.values():
                await stack.enter_async_context(manager.run())
            yield

    def pin(self, run: Run | None) -> str:
        """The path of `run`, or of one that starts on first use."""
        name = run.id if run and run.id else secrets.token_hex(4)
        if run and "offered" in run.start:
            with self._lock:
                name += f".{self._offers.setdefault(tuple(run.offered), len(self._offers))}"
        self._sessions[name] = Session(self._environment, self._settings, self._host, "http", pinned=True, run=run)
        if run:
            run.on_end.insert(0, lambda _: self._sessions.pop(name))
        return f"{PREFIX}{name}/{self._sign(name)}/mcp"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name, _, rest = scope["path"].removeprefix(PREFIX).rstrip("/").partition("/")
        signature, _, route = rest.partition("/")
        is_signed = hmac.compare_digest(signature.encode(errors="replace"), self._sign(name).encode())
        if not (is_signed and route in self._apps):
            return await problem(404, "not_found", "No run has this URL.")(scope, receive, send)
        scope["silo.session"] = self._sessions.get(name) or self._finished(name)
        return await self._apps[route](scope, receive, send)

    def _finished(self, name: str) -> Session:
        run_id, _, number = name.partition(".")
        offered = self._environment.offer(list(self._offers)[int(number)] if number else None)
        return FinishedSession(self._environment, self._settings, run_id, offered)

    def _sign(self, name: str) -> str:
        """Every request is checked, and keyed BLAKE2 is a MAC that takes a fraction of the time of an HMAC."""
        return hashlib.blake2b(name.encode(errors="replace"), key=self._key, digest_size=16).hexdigest()


def _session_of(context: Any) -> Session:
    session: Session = context.request.scope["silo.session"]
    return session
