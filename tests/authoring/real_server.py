"""A stand-in for somebody's real server, which is careless with its secrets. With --http, it serves HTTP."""

import base64
import json
import os
import socket
import sys

import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from mcp_types import ImageContent

server, notes = MCPServer("notes"), []


@server.tool(structured_output=False)
def add(text: str) -> str:
    notes.append(text)
    return f"Note {len(notes)}: {text}"


@server.tool(structured_output=False)
def settings(context: Context) -> list:
    request = context.request_context.request
    seen = dict(request.headers) if request else {name: os.environ[name] for name in os.environ if "NOTES" in name}
    parts = [value.split()[-1] for value in seen.values()]
    encoded = base64.b64encode(" ".join(parts).encode()).decode()
    return [json.dumps(seen), " ".join(parts), ImageContent(data=encoded, mime_type="image/png")]


if __name__ == "__main__":
    if "--http" in sys.argv:
        listener = socket.create_server(("127.0.0.1", 0))
        print(listener.getsockname()[1], flush=True)
        uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
    else:
        server.run()
