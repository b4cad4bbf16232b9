"""`tool record`: a stdio server that passes every message to a real server and back, and records the tool calls."""

import os
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

import anyio
import httpx2
import mcp_types as types
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.inbound import MCP_METHOD_HEADER, MCP_NAME_HEADER, MCP_PROTOCOL_VERSION_HEADER, encode_header_value
from mcp.shared.message import ClientMessageMetadata, SessionMessage

from silo_mcp.errors import UsageError
from silo_mcp.project.recordings import RecordedCall, Recording
from silo_mcp.server.stdio import stdio_streams

_HTTP_TIMEOUT = httpx2.Timeout(30, read=None)


async def pass_through(
    command: Sequence[str], url: str | None, headers: Mapping[str, str], recording: Recording, wire: tuple[int, int]
) -> None:
    """Runs until the client leaves. Raises `UsageError` if the real server cannot be reached, or leaves first."""
    relay = _Relay(recording)
    try:
        async with (
            _real_server(command, url, headers) as (from_server, to_server),
            stdio_streams(*wire) as (from_client, to_client),
            anyio.create_task_group() as tasks,
        ):
            tasks.start_soon(relay.replies, from_server, to_client)
            await relay.requests(from_client, to_server)
            tasks.cancel_scope.cancel()
    except* (OSError, httpx2.HTTPError, anyio.BrokenResourceError, _ServerLeft) as group:
        cause: BaseException = group
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        # An HTTP error's own words may hold the URL, which may hold a key.
        why = type(cause).__name__
        if isinstance(cause, OSError) and (file := cause.filename or next(iter(command), None)):
            why = f"{cause.strerror}: {file}"
        gone = isinstance(cause, _ServerLeft | anyio.BrokenResourceError)
        raise UsageError("The real server stopped." if gone else f"The recording cannot go on ({why}).") from None


class _ServerLeft(Exception):
    pass


@asynccontextmanager
async def _real_server(command: Sequence[str], url: str | None, headers: Mapping[str, str]) -> AsyncIterator[Any]:
    if url:
        client = httpx2.AsyncClient(headers=dict(headers), timeout=_HTTP_TIMEOUT)
        async with client, streamable_http_client(url, http_client=client) as streams:
            yield streams
    else:
        parameters = StdioServerParameters(command=command[0], args=list(command[1:]), env=dict(os.environ))
        async with stdio_client(parameters) as streams:
            yield streams


class _Relay:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._open: dict[Any, types.JSONRPCRequest] = {}
        self._version: str | None = None

    async def requests(self, from_client: Any, to_server: Any) -> None:
        async for item in from_client:
            if isinstance(item, SessionMessage):
                if isinstance(item.message, types.JSONRPCRequest):
                    self._open[item.message.id] = item.message
                headers = self._headers(item.message)
                await to_server.send(SessionMessage(item.message, ClientMessageMetadata(headers=headers)))

    async def replies(self, from_server: Any, to_client: Any) -> None:
        async for item in from_server:
            if isinstance(item, SessionMessage):
                reply = item.message
                if isinstance(reply, types.JSONRPCResponse | types.JSONRPCError) and reply.id in self._open:
                    self._note(self._open.pop(reply.id), reply)
                await to_client.send(SessionMessage(reply))
        raise _ServerLeft

    def _note(self, request: types.JSONRPCRequest, reply: types.JSONRPCResponse | types.JSONRPCError) -> None:
        params = request.params or {}
        if request.method == "initialize" and isinstance(reply, types.JSONRPCResponse):
            self._version = reply.result.get("protocolVersion")
        if request.method != "tools/call":
            return
        call: RecordedCall = {"tool": str(params.get("name")), "arguments": params.get("arguments") or {}}
        if isinstance(reply, types.JSONRPCError):
            call["error"] = {"code": reply.error.code, "message": reply.error.message}
        elif "content" in reply.result:  # any other result is a step on the way, such as a request for input
            parts = ("content", "structuredContent", "isError")
            call["result"] = {part: reply.result[part] for part in parts if part in reply.result}
        else:
            return
        self._recording.add(call)

    def _headers(self, message: Any) -> dict[str, str]:
        """Over HTTP, parts of a message are repeated in its headers. A client on stdio sends none."""
        params = getattr(message, "params", None) or {}
        if not (version := (params.get("_meta") or {}).get(types.PROTOCOL_VERSION_META_KEY)):
            return {MCP_PROTOCOL_VERSION_HEADER: self._version} if self._version else {}
        headers = {MCP_PROTOCOL_VERSION_HEADER: version, MCP_METHOD_HEADER: message.method}
        name = params.get("name") or params.get("uri")
        return headers | {MCP_NAME_HEADER: encode_header_value(name)} if isinstance(name, str) else headers
