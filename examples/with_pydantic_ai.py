"""pydantic-ai on a pinned run. Needs `pip install "pydantic-ai-slim[mcp,openai]"` and OPENAI_API_KEY.

silo-mcp run --env crm --task TASK-002 --agent examples/with_pydantic_ai.py[:over_stdio]
"""

from fastmcp.client.transports import StdioTransport
from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset


async def work(server, task, system_prompt):
    # By default, a tool that refuses twice in a row ends the run. With "failed", the model reads each refusal.
    tools = MCPToolset(server, tool_error_behavior="failed", init_timeout=60)
    return (await Agent("openai:gpt-6.1-sol", instructions=system_prompt, toolsets=[tools]).run(task)).output


async def agent(task, mcp_url, system_prompt):
    return await work(mcp_url, task, system_prompt)


async def over_stdio(task, mcp_url, system_prompt):
    return await work(StdioTransport("silo-mcp", ["serve", "--attach", mcp_url], keep_alive=False), task, system_prompt)
