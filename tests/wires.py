"""Each transport as bytes in and a reply out, for what no client library would send."""

import json
from contextlib import contextmanager

import httpx2

HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}}


def message(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}).encode()


class Wire:
    def __init__(self, exchange):
        self.exchange = exchange

    def call(self, tool, **arguments):
        return self.exchange(message("tools/call", name=tool, arguments=arguments))["result"]["structuredContent"]


def stdio_wire(server):
    def exchange(data):
        server.send(data)
        return server.receive()

    return Wire(exchange)


def _client(token):
    headers = HEADERS | ({"Authorization": f"Bearer {token}"} if token else {})
    return httpx2.Client(headers=headers, timeout=60, trust_env=False)


@contextmanager
def http_wire(url, token=None):
    """`/mcp`, or the URL of a pinned run. Leaving does not end the session."""
    with _client(token) as client:
        hello = client.post(url, content=message("initialize", **HELLO)).raise_for_status()
        client.headers["MCP-Protocol-Version"] = HELLO["protocolVersion"]
        if "mcp-session-id" in hello.headers:
            client.headers["Mcp-Session-Id"] = hello.headers["mcp-session-id"]
        yield Wire(lambda data: client.post(url, content=data).json())


@contextmanager
def sse_wire(base, token=None):
    with _client(token) as client, client.stream("GET", f"{base}/sse") as stream:
        events = (line.removeprefix("data: ") for line in stream.iter_lines() if line.startswith("data: "))
        url = base + next(events)

        def exchange(data):
            reply = client.post(url, content=data)
            return json.loads(next(events)) if reply.status_code == 202 else reply.json()

        exchange(message("initialize", **HELLO))
        yield Wire(exchange)
