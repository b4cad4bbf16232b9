"""silo-mcp as a server for OpenEnv, over the control API. That pins another `mcp`, so it needs a venv of its own.

Where silo-mcp is installed, write the episodes and start the server:

    export SILO_CONTROL_URL=http://127.0.0.1:8765
    export SILO_CONTROL_API_KEY=$(python -c "import secrets; print(secrets.token_urlsafe())")
    python -c "import json, silo_mcp as s; print(json.dumps([e._asdict() for e in s.episodes('crm')]))" > episodes.json
    SILO_TOKEN=$SILO_CONTROL_API_KEY silo-mcp serve --env crm --transport http --port 8765

Then, with the same two variables:

    pip install -r requirements/openenv.txt
    GRADIO_ANALYTICS_ENABLED=False uvicorn --app-dir examples silo_openenv:app --port 8001

Each session has a stored run. `reset(**episode)` gives its prompt and tools, `step({"tool": …, "arguments": …})` makes
a call, and `state()` gives the run's id as `episode_id`. The reward is the run's `trainingReward`.

Send a policy's last words as `submit_answer`. If its user has more to say, the reply holds it and the episode goes on.
A run that is left before `done` is `interrupted`.
"""

import asyncio
import os
from typing import Any

import httpx
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app


class SiloAction(Action):
    tool: str
    arguments: dict[str, Any] = {}


class SiloObservation(Observation):
    text: str
    """The prompt after a reset, and then each tool's reply."""
    is_error: bool = False
    system_prompt: str | None = None
    tools: list[dict[str, Any]] = []


class SiloEnvironment(Environment):
    """A step is a tool call. The reward comes with `done`, and None then means that the episode must be masked."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self):
        super().__init__()
        self._run, self._steps = None, 0

    def reset(self, seed=None, episode_id=None, env=None, task=None, size=None):
        self.close()
        self._run, self._steps = control("POST", "/runs", {"taskId": task, "seed": seed, "size": size}), 0
        if env not in (None, served := self._run["episode"]["env"]):
            self.close()
            raise ValueError(f"The server has {served}, not {env}.")
        listed = self._over_mcp(lambda session: session.list_tools()).tools
        tools = [tool.model_dump(include={"name", "description", "inputSchema"}) for tool in listed]
        return SiloObservation(text=self._run["prompt"], system_prompt=self._run["systemPrompt"], tools=tools)

    def step(self, action, timeout_s=None):
        if not self._run:
            raise ValueError("Call reset first.")
        reply = self._over_mcp(lambda session: session.call_tool(action.tool, action.arguments))
        self._steps += 1
        result = control("GET", f"/runs/{self._run['runId']}")
        return SiloObservation(
            text="\n".join(block.text for block in reply.content if block.type == "text"),
            is_error=reply.isError,
            done=result["status"] != "open",
            reward=result.get("trainingReward"),
        )

    @property
    def state(self):
        return State(episode_id=self._run and self._run["runId"], step_count=self._steps)

    def close(self):
        if self._run:  # this changes nothing in a run that has ended
            run, self._run = self._run, None
            control("POST", f"/runs/{run['runId']}/finish", {"interrupted": True})

    def _over_mcp(self, request):
        """A pinned run outlives its connections."""

        async def send():
            async with (
                streamable_http_client(self._run["mcpUrl"]) as (read, write, _),
                ClientSession(read, write) as session,
            ):
                await session.initialize()
                return await request(session)

        return asyncio.run(send())


def control(method, path, body=None):
    headers = {"Authorization": f"Bearer {os.environ['SILO_CONTROL_API_KEY']}"}
    response = httpx.request(method, os.environ["SILO_CONTROL_URL"] + path, json=body, headers=headers, timeout=300)
    if response.is_error:
        raise RuntimeError(f"silo-mcp refused {method} {path}: {response.text}")
    return response.json()


app = create_fastapi_app(SiloEnvironment, SiloAction, SiloObservation, max_concurrent_envs=64)
