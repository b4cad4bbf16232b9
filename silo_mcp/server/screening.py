"""Refusing a message that cannot be read, in words that name the cause. Every transport comes through here."""

import re

import mcp_types as types
from pydantic_core import from_json, to_json
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from silo_mcp.runs.limits import MAX_DIGITS, MAX_JSON_DEPTH, MAX_MESSAGE_BYTES
from silo_mcp.server.access import problem

TOO_LONG = f"A message may be at most {MAX_MESSAGE_BYTES >> 20} MiB."
EDGE = 200
"""How much of each end of a message is searched for its id."""

# Clients put a request's id either before its parameters or last.
_ID = rb'"id"\s*:\s*(-?(?:0|[1-9][0-9]{0,17})(?=\s*[,}])|"[\w.:-]{0,100}")'
_LEADING_ID, _TRAILING_ID = re.compile(rb"\s*\{[^{]*?" + _ID), re.compile(_ID + rb"[^{}]*\}\s*$")
_CAUSES = {
    "recursion limit": f"JSON may be nested at most {MAX_JSON_DEPTH} deep.",
    "number out of range": f"A number may have at most {MAX_DIGITS} digits.",
    "hex escape": "The message holds a lone surrogate, which is not text.",
    "invalid unicode": "The message is not valid UTF-8.",
}


def screen(message: bytes | bytearray) -> bytes | None:
    """The reply to a message that is not one readable JSON-RPC object; None if it is one."""
    try:
        read = from_json(message)
    except ValueError as error:
        known = (cause for words, cause in _CAUSES.items() if words in str(error))
        return refusal_of(message, next(known, f"The message is not JSON: {error}."), types.PARSE_ERROR)
    if not isinstance(read, dict):
        return refusal_of(b"", "A message must be one JSON object.")
    is_request = isinstance(read.get("method"), str) and isinstance(read.get("params"), dict | None)
    if read.get("jsonrpc") == "2.0" and (is_request or "result" in read or "error" in read):
        return None
    return refusal_of(message, 'A request needs "jsonrpc": "2.0", a method as text, and any params as an object.')


def refusal_of(message: bytes | bytearray, cause: str, code: int = types.INVALID_REQUEST) -> bytes:
    """A JSON-RPC error, with the message's id if it can be found, so that the client does not wait for ever."""
    found = _LEADING_ID.match(message[:EDGE]) or _TRAILING_ID.search(message[-EDGE:])
    return to_json({"jsonrpc": "2.0", "id": found and from_json(found[1]), "error": {"code": code, "message": cause}})


class Bounded:
    """With `mcp`, the body is screened too, and refusals are JSON-RPC errors, which clients show to their users."""

    def __init__(self, app: ASGIApp, *, mcp: bool = True) -> None:
        self._app, self._mcp = app, mcp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            return await self._app(scope, receive, send)
        body, more = bytearray(), True
        while more and len(body) <= MAX_MESSAGE_BYTES:
            message = await receive()
            if message["type"] != "http.request":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
        unread = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await (self._refusal(body) or self._app)(scope, replay, send)

    def _refusal(self, body: bytearray) -> Response | None:
        too_long = len(body) > MAX_MESSAGE_BYTES
        if not self._mcp:
            return problem(413, "limit_exceeded", TOO_LONG) if too_long else None
        reply = refusal_of(body, TOO_LONG) if too_long else screen(body)
        return Response(reply, 413 if too_long else 400, media_type="application/json") if reply else None
