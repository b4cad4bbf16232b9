"""The model loop of `silo-mcp run`, done by Inspect AI on the same world: `python -m … RUNS FOLDER URL`."""

import json
import os
import sys
from typing import Any

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, get_model
from inspect_ai.scorer import Score, Target, accuracy, scorer
from inspect_ai.solver import Generate, TaskState, solver
from inspect_ai.tool import ToolDef, ToolParams

import silo_mcp

_runs: dict[int | str, silo_mcp.Run] = {}


def _tool(run: silo_mcp.Run, tool: dict[str, Any]) -> ToolDef:
    async def call(**arguments: Any) -> str:
        return json.dumps(run.call_tool(tool["name"], arguments).output)

    parameters = ToolParams.model_validate(tool["inputSchema"])
    for name, parameter in parameters.properties.items():
        parameter.description = parameter.description or name
    return ToolDef(call, tool["name"], tool["description"], parameters, parallel=False, max_output=0)


@solver
def _loop() -> Any:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        run = _runs[state.sample_id] = silo_mcp.open_run("crm", "TASK-002", store=False)
        state.user_prompt.text = run.prompt
        if run.system_prompt:
            state.messages.insert(0, ChatMessageSystem(content=run.system_prompt))
        offered = [*run.tools, *(tool for tool in run.task_tools if tool["name"] == "submit_answer")]
        state.tools = [_tool(run, tool).as_tool() for tool in offered]
        return await generate(state)

    return solve


@scorer(metrics=[accuracy()])
def _verdict() -> Any:
    async def score(state: TaskState, target: Target) -> Score:
        return Score(value=_runs.pop(state.sample_id).finish(state.output.completion).passed)

    return score


def main(runs: int, folder: str, url: str) -> None:
    os.environ["LOCAL_API_KEY"] = "none"
    task = Task([Sample("The prompt.", id=number + 1) for number in range(runs)], solver=_loop(), scorer=_verdict())
    model = get_model("openai-api/local/small", base_url=url, strict_tools=False)
    [log] = eval(task, model, max_connections=runs, max_samples=runs, log_dir=folder, display="none")
    if not log.results or log.results.scores[0].metrics["accuracy"].value != 1:
        sys.exit(f"Not every run passed: {log.error or log.results}")


if __name__ == "__main__":
    main(int(sys.argv[1]), *sys.argv[2:])
