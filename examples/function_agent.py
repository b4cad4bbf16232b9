"""A tool loop with no framework and no MCP client. Needs `pip install openai` and OPENAI_API_KEY.

silo-mcp run --env crm --task TASK-002 --agent examples/function_agent.py
"""

import json

from openai import OpenAI


def as_function(name, description, inputSchema):
    return {"type": "function", "name": name, "description": description, "parameters": inputSchema, "strict": False}


def agent(task, tools, call_tool, system_prompt):
    client, messages = OpenAI(), [{"role": "user", "content": task}]
    offered = [as_function(**tool) for tool in tools]
    while True:
        reply = client.responses.create(model="gpt-6.1-sol", instructions=system_prompt, input=messages, tools=offered)
        messages += reply.output
        if not (calls := [item for item in reply.output if item.type == "function_call"]):
            return reply.output_text
        for call in calls:
            output = json.dumps(call_tool(call.name, json.loads(call.arguments)).output)
            messages.append({"type": "function_call_output", "call_id": call.call_id, "output": output})
