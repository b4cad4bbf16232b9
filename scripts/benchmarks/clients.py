"""Bare MCP clients. The SDK's own costs more for each call than the servers do, and would hide their differences."""

import itertools
import json
import socket
import subprocess
from abc import ABC, abstractmethod
from typing import Any
from urllib.parse import urlsplit

from pydantic_core import from_json, to_json

from silo_mcp.runs.limits import LOADING_TIMEOUT

HANDSHAKE, SESSIONLESS = "2025-11-25", "2026-07-28"
# A server's first reply waits for its controller to load the world, and then for its own load.
_PATIENCE = 2 * LOADING_TIMEOUT
_CLIENT = {"name": "bench", "version": "1"}
_META = {
    "io.modelcontextprotocol/protocolVersion": SESSIONLESS,
    "io.modelcontextprotocol/clientInfo": _CLIENT,
    "io.modelcontextprotocol/clientCapabilities": {},
}


class Client(ABC):
    """One request at a time, as an agent makes them. Any error is raised, so that no refusal is ever timed."""

    def __init__(self, version: str) -> None:
        self.version, self._ids = version, itertools.count(1)

    def greet(self) -> None:
        if self.version == HANDSHAKE:
            self.request("initialize", {"protocolVersion": HANDSHAKE, "capabilities": {}, "clientInfo": _CLIENT})
            self._exchange({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def request(self, method: str, params: dict[str, Any]) -> Any:
        params = params | {"_meta": _META} if self.version == SESSIONLESS else params
        reply = self._exchange({"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params})
        if "result" not in reply or reply["result"].get("isError"):
            raise RuntimeError(f"{method} {json.dumps(params)} failed: {reply}")
        return reply["result"]

    def call(self, tool: str, arguments: dict[str, Any]) -> Any:
        return self.request("tools/call", {"name": tool, "arguments": arguments})["structuredContent"]

    @abstractmethod
    def _exchange(self, message: dict[str, Any]) -> Any: ...


class StdioClient(Client):
    def __init__(self, server: "subprocess.Popen[bytes]", version: str = HANDSHAKE) -> None:
        super().__init__(version)
        assert server.stdin and server.stdout
        self._input, self._output = server.stdin, server.stdout

    def _exchange(self, message: dict[str, Any]) -> Any:
        self._input.write(to_json(message) + b"\n")
        self._input.flush()
        return from_json(self._output.readline()) if "id" in message else None


class Connection:
    """HTTP/1.1 with keep-alive, for replies of known length."""

    def __init__(self, port: int) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=_PATIENCE)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._replies = self._socket.makefile("rb")
        self._usual = (
            f"Host: 127.0.0.1:{port}\r\nContent-Type: application/json\r\n"
            "Accept: application/json, text/event-stream\r\n"
        )

    def post(self, path: str, body: Any, headers: dict[str, str]) -> tuple[dict[bytes, bytes], Any]:
        data, own = to_json(body), "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        head = f"POST {path} HTTP/1.1\r\n{self._usual}{own}Content-Length: {len(data)}\r\n\r\n"
        self._socket.sendall(head.encode() + data)
        status = int(self._replies.readline().split()[1])
        fields = (line.partition(b":") for line in iter(lambda: self._replies.readline().strip(), b""))
        received = {name.lower(): value.strip() for name, _, value in fields}
        reply = self._replies.read(int(received[b"content-length"]))
        if status >= 400:
            raise RuntimeError(f"POST {path} answered {status}: {reply!r}")
        return received, from_json(reply) if reply else None

    def close(self) -> None:
        self._replies.close()
        self._socket.close()


class HttpClient(Client):
    def __init__(self, connection: Connection, url: str = "/mcp", version: str = HANDSHAKE) -> None:
        super().__init__(version)
        self._connection, self._path = connection, urlsplit(url).path
        self._headers = {"MCP-Protocol-Version": version}

    def _exchange(self, message: dict[str, Any]) -> Any:
        headers = self._headers
        if self.version == SESSIONLESS:
            headers = headers | {"Mcp-Method": message["method"], "Mcp-Name": message["params"]["name"]}
        received, reply = self._connection.post(self._path, message, headers)
        if session := received.get(b"mcp-session-id"):
            self._headers["Mcp-Session-Id"] = session.decode()
        return reply
