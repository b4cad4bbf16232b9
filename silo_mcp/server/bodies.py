"""Reading a request's body, within the limit, before any route sees it."""

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from silo_mcp.runs.limits import MAX_MESSAGE_BYTES
from silo_mcp.server.doors import problem
from silo_mcp.server.screening import TOO_LONG, refusal_of, screen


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
