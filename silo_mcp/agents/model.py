"""Agents that are a model in a plain tool loop."""

import time
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    SystemPromptPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition
from pydantic_core import from_json

from silo_mcp.agents.spec import Agent, AgentSpec
from silo_mcp.agents.turns import as_message, reply_to_answer
from silo_mcp.errors import AgentFailed
from silo_mcp.grading.solution import ASK_USER
from silo_mcp.models.client import ModelClient, Reply, notice_dropped_settings
from silo_mcp.models.trouble import Trouble
from silo_mcp.redaction import redactor
from silo_mcp.runs import clock
from silo_mcp.runs.events import AskedCall, ModelStep, SentMessage
from silo_mcp.runs.run import Run
from silo_mcp.world.records import Json

# An answer that is sent back costs no tool call, so the budget alone would not stop a model that insists on it.
_MOST_FREE_STEPS = 10
_TALK_COMES_LAST = {ASK_USER: 1, "submit_answer": 2}

_Part = SystemPromptPart | UserPromptPart | ToolReturnPart
_ROLES = {SystemPromptPart: "system", UserPromptPart: "user", ToolReturnPart: "tool"}


def load_model(spec: AgentSpec, wait: Callable[[Run, Trouble], bool]) -> Agent:
    notice_dropped_settings()
    client, offers = ModelClient(spec.name, spec.model), dict[object, ModelRequestParameters]()

    def agent(run: Run) -> str | None:
        key = run.environment.name, tuple(run.offered), bool(run.task_tools), run.chat and run.chat.kind
        if key not in offers:
            offers[key] = _tools(run)
        return _converse(client, offers[key], _RunClock(run, partial(wait, run)), run)

    return agent


class _RunClock:
    """A run's time limit, which stands still while its provider is in trouble."""

    def __init__(self, run: Run, wait: Callable[[Trouble], bool]) -> None:
        self._run, self._wait = run, wait

    def left(self) -> float:
        return self._run.time_left()

    def wait(self, trouble: Trouble, wasted: float) -> bool:
        self._run.started += wasted
        began = clock.seconds()
        go_on = self._wait(trouble)
        self._run.started += clock.seconds() - began
        return go_on


def _converse(client: ModelClient, tools: ModelRequestParameters, run_clock: _RunClock, run: Run) -> str | None:
    messages = list[ModelMessage]()
    news: list[_Part] = [SystemPromptPart(run.system_prompt)] if run.system_prompt else []
    news.append(UserPromptPart(run.prompt))
    said = list[str]()  # since the last tool call; the answer is not lost to a goodbye
    for step in count(1):
        if step > run.calls + (len(run.chat.replies) if run.chat else 0) + _MOST_FREE_STEPS:
            raise AgentFailed(f"The model took {_MOST_FREE_STEPS} steps with no tool call and no readable answer.")
        messages.append(ModelRequest(list[ModelRequestPart](news)))
        began = time.perf_counter()
        reply = client.ask(messages, tools, run_clock)
        took = round((time.perf_counter() - began) * 1000, 3)
        run.note(_storable({**_account(step, news, reply), **client.sampling, "durationMs": took}, redactor()))
        if reply.failure:
            raise reply.failure
        assert reply.response
        messages.append(reply.response)
        text, calls = reply.response.text, reply.response.tool_calls
        if not calls and not run.chat:
            return text
        if not calls:
            said += [text] if text and text.strip() else []
            heard = run.ask_user(as_message(run, text)) if text and text.strip() else reply_to_answer(run, None)
            if heard is None:
                return "\n\n".join(dict.fromkeys(said)) or None
            news = [UserPromptPart(heard)]
            continue
        said.clear()
        if run.chat:  # a call that is made along with a question was made without its answer
            calls = sorted(calls, key=lambda call: _TALK_COMES_LAST.get(call.tool_name, 0))
        news = [_answer(run, call) for call in calls if not run.done]
        if run.done:
            break
    return None


def _tools(run: Run) -> ModelRequestParameters:
    """The prompt is in the first message, so `get_task` is not offered."""
    offered = [*run.tools, *(tool for tool in run.task_tools if tool["name"] == "submit_answer")]
    if run.chat and run.chat.kind == "scripted":  # a model that plays the user takes plain replies
        offered.append(run.chat.tool)
    return ModelRequestParameters(
        function_tools=[
            # Not strict, so that every provider sees the same schemas as an MCP client does.
            ToolDefinition(
                name=tool["name"],
                description=tool["description"],
                parameters_json_schema=tool["inputSchema"],
                strict=False,
            )
            for tool in offered
        ]
    )


def _arguments(call: ToolCallPart) -> Json:
    """Text that is not JSON goes on as it is, for the world to refuse and the trace to show."""
    if not isinstance(call.args, str):
        return call.args or {}
    try:
        return from_json(call.args.strip().encode(errors="replace") or b"{}", allow_inf_nan=False)
    except ValueError:
        return call.args


def _answer(run: Run, call: ToolCallPart) -> ToolReturnPart:
    outcome = run.call_tool(call.tool_name, _arguments(call))
    return ToolReturnPart(
        call.tool_name, outcome.text, call.tool_call_id, outcome="failed" if outcome.is_error else "success"
    )


def _account(number: int, sent: list[_Part], reply: Reply) -> ModelStep:
    messages = [SentMessage(role=_ROLES[type(part)], content=part.content) for part in sent]
    step: ModelStep = {
        "type": "model_step",
        "step": number,
        "sent": messages,
        "retries": reply.retries,
        "received": None,
    }
    if not (response := reply.response):
        return step | {"inputTokens": None, "outputTokens": None, "error": str(reply.failure)}
    calls = [
        AskedCall(tool=call.tool_name, input=_arguments(call), id=call.tool_call_id) for call in response.tool_calls
    ]
    usage = response.usage
    step |= {
        "received": {"text": response.text, "toolCalls": calls, "reasoning": response.thinking},
        "inputTokens": usage.input_tokens,
        "cachedTokens": usage.cache_read_tokens,
        "cacheWriteTokens": usage.cache_write_tokens,
        "outputTokens": usage.output_tokens,
        "reasoningTokens": usage.output_reasoning_tokens,
        "model": response.model_name,
        "finishReason": response.finish_reason,
    }
    return step | {"error": str(reply.failure)} if reply.failure else step


def _storable(value: Any, redact: Callable[[str], str]) -> Any:
    """Without secrets, and without lone surrogates, which UTF-8 cannot hold."""
    if isinstance(value, dict):
        return {_storable(name, redact): _storable(one, redact) for name, one in value.items()}
    if isinstance(value, list):
        return [_storable(one, redact) for one in value]
    return redact(value).encode(errors="replace").decode() if isinstance(value, str) else value
