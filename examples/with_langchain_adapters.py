"""langchain-mcp-adapters on a pinned run. It needs mcp<2, so it is a command with a venv of its own.

Needs `pip install langchain langchain-openai langchain-mcp-adapters` there, and OPENAI_API_KEY.

silo-mcp run --env crm --task TASK-002 -- OTHER_VENV/bin/python examples/with_langchain_adapters.py [--stdio]
"""

import asyncio
import os
import sys

from langchain.agents import create_agent
from langchain_mcp_adapters.client import MultiServerMCPClient


async def main():
    url = os.environ["SILO_MCP_URL"]
    http = {"transport": "streamable_http", "url": url}
    stdio = {"transport": "stdio", "command": "silo-mcp", "args": ["serve", "--attach", url]}
    # This client connects anew for every call, on stdio with a new process. A pinned run keeps its world.
    tools = await MultiServerMCPClient({"silo": stdio if "--stdio" in sys.argv else http}).get_tools()
    clerk = create_agent("openai:gpt-6.1-sol", tools, system_prompt=os.environ["SILO_SYSTEM_PROMPT"] or None)
    state = await clerk.ainvoke({"messages": [{"role": "user", "content": os.environ["SILO_TASK"]}]})
    print(state["messages"][-1].text)


asyncio.run(main())
