"""Agents for the desk's TASK-001 that behave and misbehave in every way."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

MOVES = [{"dealId": deal, "newOwnerId": "USR-001"} for deal in ("DEAL-001", "DEAL-002")]


def agent(task, tools, call_tool):
    print(f"I was told: {task} My key is {os.environ.get('SAMPLE_API_KEY')}")
    assert "reassign_deal" in [tool["name"] for tool in tools]
    assert not any(call_tool("reassign_deal", move).is_error for move in MOVES)
    return "Done."


async def asynchronous(call_tool):
    for move in MOVES:
        assert (await call_tool("reassign_deal", move)).output["ownerId"] == "USR-001"


async def over_mcp(mcp_url):
    from mcp import Client

    for move in MOVES:
        async with Client(mcp_url) as client:
            await client.call_tool("reassign_deal", move)


def raises(call_tool):
    agent("", [{"name": "reassign_deal"}], call_tool)
    raise ValueError("the model said no")


def exits():
    sys.exit(0)


def dies():
    print("last words", flush=True)
    os._exit(3)


def hangs(call_tool):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
    call_tool("reassign_deal", MOVES[0])
    Path(os.environ["PIDS"]).write_text(f"{os.getpid()} {child.pid}", encoding="utf-8")
    time.sleep(600)


def loops(call_tool):
    while True:
        with contextlib.suppress(Exception):
            call_tool("list_users", {})


def stalls_on_its_third_run(call_tool):
    counter = Path(os.environ["COUNTER"])
    with counter.open("a", encoding="utf-8") as file:
        file.write("x")
    if len(counter.read_text(encoding="utf-8")) == 3:
        hangs(call_tool)
    for move in MOVES:
        call_tool("reassign_deal", move)


def wants_too_much(prompt):
    pass


if __name__ == "__main__":
    import asyncio
    import json

    url = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))["mcpServers"]["silo"]["url"]
    assert url == os.environ["SILO_MCP_URL"] and sys.argv[2] == f"Do: {os.environ['SILO_TASK']}"
    asyncio.run(over_mcp(url))
    print(f"Moved them through {url}")
