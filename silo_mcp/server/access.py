"""Who may reach an HTTP server: Host and Origin checks, and bearer tokens."""

import hmac
import ipaddress
import socket
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def problem(status: int, code: str, message: str) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"code": code, "message": message}, status, headers)


def header(scope: Scope, name: bytes) -> str | None:
    """Repeated headers are joined, so that a second one cannot slip past a check."""
    values = [value for key, value in scope["headers"] if key == name]
    return b",".join(values).decode("latin-1") if values else None


def bears(scope: Scope, token: str) -> bool:
    scheme, _, given = (header(scope, b"authorization") or "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin-1"), token.encode())


class HostCheck:
    """Refuses what a web page could send: a foreign Origin, or a Host name that was rebound to this address.

    They get 403 and 421. Loopback names are the server's own, with any port. Off loopback, so are its machine's name
    and any bare address.
    """

    def __init__(self, app: ASGIApp, host: str, allowed_hosts: Iterable[str] = ()) -> None:
        self._app, self._public = app, not is_loopback(host)
        own = {host, socket.gethostname()} if self._public else {host}
        self._names = _LOOPBACK_NAMES | {_bare_name(name) for name in (*own, *allowed_hosts)} - {""}
        self._refusal = lru_cache(maxsize=64)(self._judge)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = scope["type"] == "http" and self._refusal(header(scope, b"host"), header(scope, b"origin"))
        await (refusal or self._app)(scope, receive, send)

    def _judge(self, host: str | None, origin: str | None) -> JSONResponse | None:
        name = _host_name(f"//{host}") if host else ""
        # Rebinding needs a name, so off loopback any bare address is one of ours.
        if name not in self._names and not (self._public and _address(name)):
            return problem(421, "foreign_host", "That Host is not this server's. If it is, pass --allow-host NAME.")
        if origin is not None and _host_name(origin) not in self._names | {name}:
            return problem(403, "foreign_origin", "Pages from other origins may not use this server.")
        return None


def _bare_name(given: str) -> str:
    """People give a name as they see it in a URL, with a scheme or a port too."""
    return given.lower() if _address(given) else _host_name("//" + given.rpartition("//")[2].rstrip("/"))


def _host_name(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.username is None and not parts.path and parts.port != 0:
            return parts.hostname or ""
    return ""


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(host)
    return None
