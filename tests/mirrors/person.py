"""Usage: person.py REPLY. Beside the real servers, this is the agent's way to its user."""

import sys

from mcp.server.mcpserver import MCPServer

server = MCPServer("person")


@server.tool()
def ask_user(message: str, topic: str) -> str:
    return sys.argv[1]


server.run()
