"""The official MCP client tries TASK-002 twice: first it only claims success, then it does the work."""

import asyncio
import sys

from mcp import Client, StdioServerParameters

SERVE = ["-m", "silo_mcp", "serve", "--env", "crm", "--task", "TASK-002"]


async def claim_success(call):
    print(f"Task: {(await call('get_task'))['prompt'].splitlines()[0]}\n")
    print("1. An agent that only says it is done:", flush=True)
    await call("submit_answer", answer="Done! All of Tomas's open deals now belong to Priya.")


async def do_the_work(call):
    print("2. An agent that does the work:", flush=True)
    await call("get_task")
    users = {user["name"]: user["id"] for user in (await call("list_users"))["results"]}
    deals = await call("list_opportunities", ownerId=users["Tomas Bergstrom"], status="open")
    for deal in deals["results"]:
        await call("reassign_opportunity", opportunityId=deal["id"], newOwnerId=users["Priya Nair"])
    await call("submit_answer", answer=f"Moved {deals['total']} open deals to Priya.")


async def connect(agent):
    """The server prints each verdict itself, on stderr."""
    async with Client(StdioServerParameters(command=sys.executable, args=SERVE)) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        await agent(call)


if __name__ == "__main__":
    asyncio.run(connect(claim_success))
    asyncio.run(connect(do_the_work))
    print(
        "Next: .venv/bin/silo-mcp view, or .venv/bin/silo-mcp config claude-desktop --env crm --task TASK-002 --write"
    )
