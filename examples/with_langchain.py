"""LangChain on a pinned run. Needs `pip install "langchain[mcp]" langchain-openai` and OPENAI_API_KEY.

silo-mcp run --env crm --task TASK-002 --agent examples/with_langchain.py[:over_stdio]
"""

from fastmcp.client.transports import StdioTransport
from langchain.agents import create_agent
from langchain.mcp import MCPAdapter


async def work(server, task, system_prompt):
    # Outside `async with`, the adapter connects anew for every call. A pinned run keeps its world all the same.
    clerk = create_agent("openai:gpt-6.1-sol", await MCPAdapter(server).list_tools(), system_prompt=system_prompt)
    state = await clerk.ainvoke({"messages": [{"role": "user", "content": task}]})
    return state["messages"][-1].text


async def agent(task, mcp_url, system_prompt):
    return await work(mcp_url, task, system_prompt)


async def over_stdio(task, mcp_url, system_prompt):
    return await work(StdioTransport("silo-mcp", ["serve", "--attach", mcp_url], keep_alive=False), task, system_prompt)
