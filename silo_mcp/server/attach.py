"""`serve --attach`: a stdio server for a pinned run that another process owns."""

from typing import Any
from urllib.parse import urlsplit

import mcp_types as types
from mcp import Client
from mcp.server.lowlevel import Server

from silo_mcp import __version__
from silo_mcp.errors import UsageError
from silo_mcp.server.pinned import PREFIX
from silo_mcp.server.shortcuts import drop_telemetry
from silo_mcp.server.stdio import serve_stdio


async def attach(url: str, incoming: int, outgoing: int) -> None:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or PREFIX not in parts.path:
        raise UsageError("--attach takes the URL of a pinned run: an mcpUrl, SILO_MCP_URL, or the one `serve` prints.")
    client = Client(url, client_info=types.Implementation(name="silo-mcp --attach", version=__version__))
    attached = False
    try:
        async with client:
            attached = True
            await serve_stdio(_proxy(client), incoming, outgoing)
    except Exception as error:
        # The URL is a secret, so only its host is named.
        what = "The link to the run broke" if attached else "No pinned run answers"
        raise UsageError(f"{what} at {parts.netloc.rpartition('@')[2]}. Is its server still running?") from error


def _proxy(owner: Client) -> Server[Any]:
    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return await owner.list_tools()

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await owner.call_tool(params.name, params.arguments)

    async def list_prompts(context: Any, params: Any) -> types.ListPromptsResult:
        return await owner.list_prompts()

    async def get_prompt(context: Any, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        return await owner.get_prompt(params.name, params.arguments)

    has_prompts = owner.server_capabilities.prompts is not None
    server: Server[Any] = Server(
        owner.server_info.name if owner.server_info else "silo",
        version=__version__,
        instructions=owner.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts if has_prompts else None,
        on_get_prompt=get_prompt if has_prompts else None,
    )
    drop_telemetry(server)
    return server
