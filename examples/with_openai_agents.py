"""The OpenAI Agents SDK on a pinned run. Needs `pip install openai-agents` and OPENAI_API_KEY.

silo-mcp run --env crm --task TASK-002 --agent examples/with_openai_agents.py[:over_stdio]
"""

from agents import Agent, Runner
from agents.mcp import MCPServerStdio, MCPServerStreamableHttp


async def work(server, task, system_prompt):
    async with server:
        clerk = Agent(name="Clerk", model="gpt-6.1-sol", instructions=system_prompt, mcp_servers=[server])
        return (await Runner.run(clerk, task, max_turns=100)).final_output


async def agent(task, mcp_url, system_prompt):
    server = MCPServerStreamableHttp({"url": mcp_url}, client_session_timeout_seconds=60)
    return await work(server, task, system_prompt)


async def over_stdio(task, mcp_url, system_prompt):
    command = {"command": "silo-mcp", "args": ["serve", "--attach", mcp_url]}
    return await work(MCPServerStdio(command, client_session_timeout_seconds=60), task, system_prompt)
