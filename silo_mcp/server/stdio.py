"""MCP on standard input and output.

The SDK's stock streams hop to a thread for every read, write and flush, which costs more than the call itself.
"""

import asyncio
import codecs
import os
import stat
import sys
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, cast

import anyio
import anyio.to_thread
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from silo_mcp.runs.limits import MAX_MESSAGE_BYTES
from silo_mcp.server.screening import EDGE, TOO_LONG, refusal_of, screen
from silo_mcp.server.shortcuts import DirectReplies

_CHUNK = 1 << 16
_LAST_REPLY_WAIT = 1.0


async def serve_stdio(server: Server[Any], incoming: int, outgoing: int) -> None:
    await serve_wire(server, _PipeWire(incoming, outgoing))


async def serve_wire(server: Server[Any], wire: "_Wire") -> None:
    async with _streams(wire) as (read, write):
        await server.run(read, write, server.create_initialization_options())


def stdio_streams(incoming: int, outgoing: int) -> AbstractAsyncContextManager[tuple[Any, DirectReplies]]:
    """The messages of a client on these pipes, and the way to answer them."""
    return _streams(_PipeWire(incoming, outgoing))


@asynccontextmanager
async def _streams(wire: "_Wire") -> AsyncIterator[tuple[Any, DirectReplies]]:
    async with stdio_server(cast("Any", wire), cast("Any", wire)) as (read, write), write:
        yield read, DirectReplies(wire.write)
    await wire.flush()


def _can_poll(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


class _Wire(ABC):
    """The part of a text file that `stdio_server` uses, with a bound on the length of a line."""

    def __init__(self) -> None:
        self._unsent = bytearray()
        self._draining = False
        self._unanswered = 0

    async def __aiter__(self) -> AsyncIterator[str]:
        line, too_long = bytearray(), False
        while chunk := await self._read() or (line and b"\n"):
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                line += end
                if too_long or len(line) > MAX_MESSAGE_BYTES:
                    await self._refuse(refusal_of(line, TOO_LONG))
                elif text := await self._decode(line):
                    self._unanswered += '"id"' in text
                    yield text
                line, too_long = bytearray(), False
            line += rest
            if len(line) > MAX_MESSAGE_BYTES:
                too_long = True
                del line[EDGE:-EDGE]
        await self._let_replies_out()

    async def _decode(self, line: bytearray) -> str:
        message = line.removeprefix(codecs.BOM_UTF8).strip()
        if reply := message and screen(message):
            await self._refuse(reply)
            return ""
        return message.decode()

    async def _refuse(self, reply: bytes) -> None:
        self._unanswered += 1
        await self.write(reply.decode() + "\n")
        await self.flush()

    async def _let_replies_out(self) -> None:
        """The SDK cancels calls in flight at the end of input, and a script may close its end before reading."""
        waiting_for, deadline = 0, 0.0
        while self._unanswered > 0 or self._unsent:
            if self._unanswered != waiting_for:
                waiting_for, deadline = self._unanswered, anyio.current_time() + _LAST_REPLY_WAIT
            if anyio.current_time() > deadline:
                return
            await anyio.sleep(0.005)

    async def write(self, text: str) -> None:
        """Never waits, so a call that is cancelled cannot leave half of its reply behind."""
        self._unsent += text.encode()
        self._unanswered -= '"id"' in text
        if not self._draining:
            self._drain()

    async def flush(self) -> None:
        while self._unsent:
            await anyio.sleep(0.005)

    @abstractmethod
    async def _read(self) -> bytes:
        """Empty at the end of input."""

    @abstractmethod
    def _drain(self) -> None:
        """Send as much of `_unsent` as can go without waiting."""


class _PipeWire(_Wire):
    def __init__(self, incoming: int, outgoing: int) -> None:
        super().__init__()
        self._incoming, self._outgoing = incoming, outgoing
        self._poll_input = _can_poll(incoming)
        self._stream: asyncio.StreamReader | None = None
        if sys.platform != "win32" and _can_poll(outgoing):
            os.set_blocking(outgoing, False)

    async def _read(self) -> bytes:
        if not self._poll_input:
            return await anyio.to_thread.run_sync(os.read, self._incoming, _CHUNK, abandon_on_cancel=True)
        # A stream stays registered with the event loop, which waiting on the descriptor would do anew for each call.
        if self._stream is None:
            self._stream = asyncio.StreamReader()
            protocol, pipe = asyncio.StreamReaderProtocol(self._stream), os.fdopen(self._incoming, "rb", 0)
            await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, pipe)
        try:
            return await self._stream.read(_CHUNK)
        except ConnectionError:
            return b""

    def _drain(self) -> None:
        try:
            while self._unsent:
                del self._unsent[: os.write(self._outgoing, self._unsent)]
        except BlockingIOError:
            pass
        except OSError:  # the client has stopped reading for good
            self._unsent.clear()
        if self._unsent and not self._draining:
            asyncio.get_running_loop().add_writer(self._outgoing, self._drain)
        elif self._draining and not self._unsent:
            asyncio.get_running_loop().remove_writer(self._outgoing)
        self._draining = bool(self._unsent)


class SocketWire(_Wire):
    """The standard streams of another process, which relays them."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__()
        self._reader, self._writer = reader, writer

    async def _read(self) -> bytes:
        try:
            return await self._reader.read(_CHUNK)
        except ConnectionError:
            return b""

    def _drain(self) -> None:
        if not self._writer.is_closing():
            self._writer.write(bytes(self._unsent))
        self._unsent.clear()
