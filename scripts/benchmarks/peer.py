"""A peer's server: `peer.py fastmcp|mcpserver CATALOGUE.json [PORT]`.

It has the CRM's tools, with their names, descriptions and parameters. The two that are timed are async, keep the
deal in a dict, and neither trace nor check any business rule. It gets what makes ours quick where it has a setting
for it: JSON replies, uvloop, httptools and no access log.
"""

import inspect
import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import anyio

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}


def stand_in(tool: dict[str, Any]) -> Callable[..., Any]:
    async def function(**arguments: Any) -> dict[str, Any]:
        return arguments

    schema = tool["inputSchema"]
    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if name in schema.get("required", ()) else None,
            annotation=_TYPES[shape["type"]],
        )
        for name, shape in schema["properties"].items()
    ]
    function.__name__ = tool["name"]
    function.__annotations__ |= {parameter.name: parameter.annotation for parameter in parameters}
    function.__signature__ = inspect.signature(function).replace(parameters=parameters)  # type: ignore[attr-defined]
    return function


def main(kind: str, catalogue_file: str, port: str | None = None) -> None:
    catalogue = json.loads(Path(catalogue_file).read_bytes())
    deals: dict[str, dict[str, Any]] = {catalogue["deal"]["id"]: catalogue["deal"]}

    async def get_opportunity(opportunityId: str) -> dict[str, Any]:
        return deals[opportunityId]

    async def reassign_opportunity(opportunityId: str, newOwnerId: str) -> dict[str, Any]:
        deals[opportunityId]["ownerId"] = newOwnerId
        return deals[opportunityId]

    server: Any
    if kind == "fastmcp":
        from fastmcp import FastMCP

        server = FastMCP("peer")
        serve_stdio, http = partial(server.run_stdio_async, show_banner=False), server.http_app
    else:
        from mcp.server.mcpserver import MCPServer

        server = MCPServer("peer", log_level="ERROR")
        serve_stdio, http = server.run_stdio_async, server.streamable_http_app
    real = {function.__name__: function for function in (get_opportunity, reassign_opportunity)}
    for tool in catalogue["tools"]:
        server.tool(description=tool["description"])(real.get(tool["name"]) or stand_in(tool))
    if port:
        import uvicorn

        app = http(json_response=True)
        uvicorn.run(app, port=int(port), loop="uvloop", http="httptools", log_level="error", timeout_keep_alive=600)
    else:
        anyio.run(serve_stdio, backend_options={"use_uvloop": True})


if __name__ == "__main__":
    main(*sys.argv[1:])
