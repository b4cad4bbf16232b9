"""Runs with a URL of their own, which work in both protocol eras and survive any number of reconnections."""

import hmac
import secrets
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

PREFIX = "/pinned/"


class PinnedRuns:
    """A URL holds a run's id and its signature, so a finished run is recognised without being remembered."""

    def __init__(self, environment: Environment, settings: Settings, host: Host | None = None) -> None:
        self._environment, self._settings, self._host = environment, settings, host
        self._key = secrets.token_bytes(32)
        self._sessions: dict[str, Session] = {}
        server = build_server(environment, settings, pinned_session=_session_of)
        self.manager = Sessionless(server)
        self._app = Bounded(self.manager)

    def pin(self, run: Run | None) -> str:
        """The path of `run`, or of one that starts on first use."""
        name = run.id if run and run.id else secrets.token_hex(4)
        self._sessions[name] = Session(self._environment, self._settings, self._host, "http", pinned=True, run=run)
        if run:
            run.on_end.insert(0, lambda _: self._sessions.pop(name))
        return f"{PREFIX}{name}/{self._sign(name)}/mcp"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name, _, rest = scope["path"].removeprefix(PREFIX).rstrip("/").partition("/")
        if not hmac.compare_digest(rest.encode(errors="replace"), f"{self._sign(name)}/mcp".encode()):
            return await problem(404, "not_found", "No run has this URL.")(scope, receive, send)
        scope["silo.session"] = self._sessions.get(name) or FinishedSession(self._environment, self._settings, name)
        return await self._app(scope, receive, send)

    def _sign(self, name: str) -> str:
        return hmac.digest(self._key, name.encode(errors="replace"), "sha256")[:16].hex()


def _session_of(context: Any) -> Session:
    session: Session = context.request.scope["silo.session"]
    return session
