r"""silo-mcp as a taskset for verifiers, over the control API. That pins another `mcp`, so it needs a venv of its own.

Where silo-mcp is installed, write the episodes and start the server:

    export SILO_CONTROL_URL=http://127.0.0.1:8765
    export SILO_CONTROL_API_KEY=$(python -c "import secrets; print(secrets.token_urlsafe())")
    python -c "import json, silo_mcp as s; print(json.dumps([e._asdict() for e in s.episodes('crm')]))" > episodes.json
    SILO_TOKEN=$SILO_CONTROL_API_KEY silo-mcp serve --env crm --transport http --port 8765

Then, with the same two variables:

    pip install -r requirements/verifiers.txt
    PYTHONPATH=examples vf-eval silo_verifiers --model MODEL --no-push \
        --client.base-url http://127.0.0.1:8000/v1 --client.api-key-var MODEL_API_KEY \
        --env.agent.runtime.type subprocess --env.agent.harness.id null

Without `--no-push`, the base URL and the runtime, verifiers uses its maker's cloud.

Each rollout is a stored run, which `info.run_id` names in its trace, and its reward is the run's `trainingReward`. One
that verifiers cuts short scores 0. One that must be masked fails, with no reward.
"""

import json
import os
from pathlib import Path

import httpx
import verifiers.v1 as vf
from verifiers.v1.envs.single_agent.env import SingleAgentEnvConfig

__all__ = ["SiloEnv", "SiloTaskset"]


async def control(method, path, body=None):
    # verifiers keeps a variable with API_KEY in its name from the agent's process.
    headers = {"Authorization": f"Bearer {os.environ['SILO_CONTROL_API_KEY']}"}
    async with httpx.AsyncClient(base_url=os.environ["SILO_CONTROL_URL"], headers=headers, timeout=300) as client:
        response = await client.request(method, path, json=body)
    if response.is_error:
        raise RuntimeError(f"silo-mcp refused {method} {path}: {response.text}")
    return response.json()


class SiloData(vf.TaskData):
    episode: dict[str, str | int]


class SiloTaskConfig(vf.TaskConfig):
    """Filled in for each rollout."""

    run_id: str = ""
    mcp_url: str | None = None


class WorldTools(vf.Toolset[vf.ToolsetConfig]):
    TOOL_PREFIX = None


class SiloTask(vf.Task[SiloData, vf.State, SiloTaskConfig]):
    @classmethod
    def toolsets(cls, config):
        return [WorldTools(vf.ToolsetConfig(url=config.mcp_url))] if config.mcp_url else []

    @vf.stop
    async def run_ended(self, trace: vf.Trace) -> bool:
        return (await control("GET", f"/runs/{self.config.run_id}"))["status"] != "open"

    @vf.reward
    async def training_reward(self, trace: vf.Trace) -> float:
        said = []  # since the last tool call, so that the answer is not lost to a goodbye
        for message in trace.assistant_messages:
            said = [] if message.tool_calls else [*said, message.content]
        ending = {"output": "\n\n".join(dict.fromkeys(filter(None, said)))}
        if trace.is_truncated or trace.is_timeout:
            ending["error"] = f"verifiers cut the rollout short: {trace.stop_condition}."
        result = await control("POST", f"/runs/{self.config.run_id}/finish", ending)
        trace.info["run_id"] = result["runId"]
        if result["trainingReward"] is None:  # the rollout must fail, and not score 0
            raise RuntimeError(f"Run {result['runId']} says nothing of the agent: {result['error']}")
        trace.record_metric("passed", float(result["passed"]))
        return result["trainingReward"]


class SiloTasksetConfig(vf.TasksetConfig):
    episodes: Path = Path("episodes.json")
    task: SiloTaskConfig = SiloTaskConfig()


class SiloTaskset(vf.Taskset[SiloTask, SiloTasksetConfig]):
    def load(self):
        for episode in json.loads(self.config.episodes.read_text(encoding="utf-8")):
            yield SiloTask(SiloData(episode=episode))


class SiloEnv(vf.Env[SingleAgentEnvConfig]):
    """Gives each rollout a run of its own, and carries the agent's plain replies to the task's user."""

    async def run(self, task, agents):
        episode = task.data.episode
        opening = {"taskId": episode["task"], "seed": episode["seed"], "size": episode["size"]}
        run = await control("POST", "/runs", opening)
        path = f"/runs/{run['runId']}"
        try:
            if run["episode"] != episode:
                raise RuntimeError(f"The server opened {run['episode']}, not {episode}.")
            system_prompt = "\n\n".join(filter(None, (task.data.system_prompt, run["systemPrompt"]))) or None
            task = task.with_data(prompt=run["prompt"], system_prompt=system_prompt)
            task.config = task.config.model_copy(update={"run_id": run["runId"], "mcp_url": run["mcpUrl"]})
            async with agents.agent.interaction(task) as agent:
                turn = await agent.turn()
                while run["user"] and not turn.terminated and not await task.run_ended(agent.trace):
                    heard = await control("POST", f"{path}/messages", {"message": turn.last_reply or "Done."})
                    if heard["reply"] is None:
                        break
                    turn = await agent.turn(heard["reply"])
        finally:  # this changes nothing in a run that has been scored
            await control("POST", f"{path}/finish", {"interrupted": True})
