"""The process that holds the one session of several stdio servers, until the last has left. See `sharing.py`."""

import asyncio
import hmac
import json
import os
import secrets
from contextlib import closing, suppress
from pathlib import Path

import anyio
import psutil

from silo_mcp.errors import UsageError
from silo_mcp.runs.folder import patiently
from silo_mcp.server.host import Host
from silo_mcp.server.listening import listen
from silo_mcp.server.protocol import build_server
from silo_mcp.server.session import Session
from silo_mcp.server.sharing import WELCOME, Address, identity
from silo_mcp.server.stdio import SocketWire, serve_wire
from silo_mcp.world.servers import TASK_SERVER

# The server that started this process may be killed before it joins.
_FIRST_WAIT = 30.0


async def serve_hub(host: Host, file: Path, starter: int) -> None:
    """`starter` is the pipe on which the first server waits."""
    session, token = Session(host.environment, host.settings, host, "stdio"), secrets.token_hex(16)
    members, joined, deserted = set[object](), anyio.Event(), anyio.Event()

    async def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError):
            if (server := await _asked_for(reader, token)) is None or deserted.is_set():
                return
            members.add(writer)
            joined.set()
            try:
                if server != TASK_SERVER or not host.settings.task_tools:
                    host.environment.select([server])
                writer.write(WELCOME)
                served = build_server(host.environment, host.settings, host, server, shared_session=session)
                await serve_wire(served, SocketWire(reader, writer))
            except UsageError as error:
                writer.write(f"{error}\n".encode())
            finally:
                members.remove(writer)
                if not members:
                    deserted.set()
                    # At once: a little later it could be that of the next hub.
                    patiently(lambda: file.unlink(missing_ok=True))

    listener = listen("127.0.0.1", 0)
    address: Address = {"process": identity(psutil.Process()), "port": listener.getsockname()[1], "token": token}
    with closing(await asyncio.start_server(admit, sock=listener)):
        with open(file, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as written:
            json.dump(address, written)
        with suppress(OSError):
            os.write(starter, WELCOME)
        with anyio.move_on_after(_FIRST_WAIT):
            await joined.wait()
        if joined.is_set():
            await deserted.wait()
    session.close()


async def _asked_for(reader: asyncio.StreamReader, token: str) -> str | None:
    """The server that a connection names, if it has the token."""
    with suppress(ValueError, TypeError, RecursionError):
        given, server = json.loads(await reader.readline())
        if hmac.compare_digest(given, token):
            return str(server)
    return None
