"""Usage: agent.py CONFIG [--guess]. Files a contract with the servers of an MCP config, and prints all that it saw."""

import json
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters


async def main(config, guess):
    async with AsyncExitStack() as stack:
        servers = {}
        for entry in json.loads(Path(config).read_bytes())["mcpServers"].values():
            client = await stack.enter_async_context(Client(entry.get("url") or StdioServerParameters(**entry)))
            servers |= dict.fromkeys((tool.name for tool in (await client.list_tools()).tools), client)

        async def call(tool, **arguments):
            result = await servers[tool].call_tool(tool, arguments)
            assert not result.is_error, result
            if tool != "ask_user":
                print(json.dumps([tool, arguments, result.content[0].text, result.structured_content]))
            return result.content[0].text

        clients = json.loads(await call("search_nodes", query="client", limit=10))["entities"]
        if not guess:
            reply = await call("ask_user", topic="which_client", message="Which client do you mean?")
            clients = [one for one in clients if one["name"] in reply]
        name, folder = clients[0]["name"], clients[0]["observations"][0].removeprefix("Folder: ")
        for path in (await call("search_files", path="inbox", pattern="*.txt")).splitlines():
            if name in await call("read_text_file", path=path, head=2):
                await call("move_file", source=path, destination=f"{folder}/contract.txt")
        await call("add_observations", observations=[{"entityName": name, "contents": ["Contract filed"]}])
        await call("directory_tree", path=".")
        await call("read_graph")


anyio.run(main, sys.argv[1], "--guess" in sys.argv)
