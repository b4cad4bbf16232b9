"""Any world as an Inspect AI task: `inspect eval silo_mcp/silo -T env=crm`.

Each sample is a stored run. The task's `setup` opens it, so that the solver can be swapped, and the scorer finishes it.

`-T` takes the parameters of `silo`. A score holds the run's `passed` and `reward`, its explanation lists the failed
checks, and its metadata has `training_reward` and the `run_id`. Token counts stay in Inspect's log.

The default solver is the tool loop of `silo-mcp run`. Your own finds the tools in `state.tools`, an agent takes
`silo_tools()`, and `current_run()` gives the run itself. Wrap either in `converse`, and pass the file as `--solver`:

    @solver
    def my_agent():
        return converse(react(prompt="Be brief.", tools=[silo_tools()]))

Inspect then refuses a call that does not fit its schema, so that call is not in the run. A call that follows `ask_user`
in one step counts as made after the reply.

- If a tool, a verifier, a judge or the user's model breaks, the sample is unscored, and left out of the means. So is
  one whose solver, without `converse`, ends while its user has more to say.
- If the solver or its provider raises, or the sample is cancelled, it is an error in Inspect and an `interrupted` run.
- If one of Inspect's limits stops it, it is graded as it stands: as `timeout` for a time limit, or else as
  `max_tool_calls`.
- Scoring ends the run, so an agent has one attempt, and `silo-mcp regrade` takes the place of `inspect score`.
"""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from anyio.to_thread import run_sync
from inspect_ai import Task, task
from inspect_ai.agent import Agent, as_solver, is_agent
from inspect_ai.dataset import Sample
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser, execute_tools
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParams, ToolSource
from inspect_ai.util import LimitExceededError, store

from silo_mcp import Episode, Run, episodes, list_tasks, open_run

_RUN_ID = "silo_mcp:run_id"
# As for our own model agents: a call that is made along with a question was made without its answer.
_TALK_COMES_LAST = {"ask_user": 1, "submit_answer": 2}
_MOST_FREE_STEPS = 10
_UNHEARD = "The user had more to say, and the solver had ended. Wrap it in silo_mcp.adapters.inspect_ai.converse."


@dataclass
class _Sample:
    run: Run
    state: TaskState
    answer: str | None = None
    """What `converse` made of the agent's last words, once the user has heard them."""


_open: dict[str, _Sample] = {}


@task
def silo(
    env: str,
    tasks: str | list[str] | None = None,
    split: Literal["train", "test", "unseen"] | None = None,
    count: int | None = None,
    seed: int | None = None,
    size: int = 1,
    project: str = ".",
    runs_dir: str | None = None,
    max_tool_calls: int | None = None,
    faults: str | None = None,
    servers: str | list[str] | None = None,
    tools: str | list[str] | None = None,
    judge: str | None = None,
    judge_base_url: str | None = None,
    user: str | None = None,
    user_base_url: str | None = None,
) -> Task:
    """A world's tasks at one `seed`, or `count` episodes of a `split`. The rest is as for `open_run`."""
    if split and seed is not None:
        raise ValueError("A split chooses its own seeds. Give split or seed, not both.")
    if count is not None and not split:
        raise ValueError("count is the number of episodes of a split. Give split too, or use --limit.")
    root = Path(project).resolve()
    if split:
        chosen = episodes(env, split=split, count=count, sizes=[size], tasks=_names(tasks), project=root)
    else:
        chosen = [Episode(env, name, seed or 0, size) for name in _names(tasks) or list_tasks(env, project=root)]
    options: dict[str, Any] = {
        "project": str(root),
        "runs_dir": runs_dir and str(Path(runs_dir).expanduser().resolve()),
        "max_tool_calls": max_tool_calls,
        "faults": faults,
        "servers": _names(servers),
        "tools": _names(tools),
        "judge": judge,
        "judge_base_url": judge_base_url,
        "user": user,
        "user_base_url": user_base_url,
    }
    return Task(
        dataset=[_sample(episode, options) for episode in chosen],
        setup=open_world(options),
        solver=converse(),
        scorer=verdict(),
        cleanup=_close,
    )


def current_run() -> Run:
    """The run of the sample that is being solved, for an agent that wants its `mcp_url` or calls it directly."""
    return _current().run


def silo_tools() -> ToolSource:
    """The current sample's tools, for an agent that takes its own, as in `react(tools=[silo_tools()])`."""
    return _CurrentTools()


@solver
def converse(agent: Solver | Agent | None = None) -> Solver:
    """Take the agent's last words to the task's user, and start it again whenever they reply.

    The default agent is the plain tool loop that `silo-mcp run` gives a model.
    """
    turn: Solver = _tool_loop() if agent is None else as_solver(agent) if is_agent(agent) else agent

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        sample, given = _current(), {message.id for message in state.messages}
        run, said = sample.run, list[str]()
        while True:
            calls = run.calls
            state = await turn(state, generate)
            text = state.output.completion
            # With no new work the earlier answer stands too, and is not lost to a goodbye.
            said = [text] if run.calls > calls else [*said, text]
            reply = await _tell_user(run, text, topic=None)
            if reply is None:
                sample.answer = "\n\n".join(dict.fromkeys(filter(str.strip, said)))
                return state
            # An agent adds its system message each time that it starts.
            kept = [message for message in state.messages if message.role != "system" or message.id in given]
            state.messages, state.completed = [*kept, ChatMessageUser(content=reply)], False

    return solve


@solver
def open_world(options: dict[str, Any]) -> Solver:
    """Open the sample's run, and put its tools in `state.tools`."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        run = open_run(**{name: state.metadata[name] for name in Episode._fields}, **options)
        _open[run.id] = _Sample(run, state)
        state.store.set(_RUN_ID, run.id)
        state.tools = await silo_tools().tools()
        return state

    return solve


@scorer(metrics={"passed": [mean(), stderr()], "reward": [mean(), stderr()]})
def verdict() -> Scorer:
    """Finish the run, and give its verdict. A run that says nothing of the agent is left unscored."""

    async def score(state: TaskState, target: Target) -> Score:
        sample = _current()
        run, answer = sample.run, sample.answer
        if not run.done and (reason := _early_end()):
            run.end(reason)
        if answer is None:
            answer = state.output.completion
            if await _tell_user(run, answer, topic="report") is not None:
                logging.getLogger(__name__).warning("%s is not scored. %s", state.sample_id, _UNHEARD)
                run.end("interrupted", failure={"broken": _UNHEARD})
        result = await run_sync(partial(run.finish, answer or None, conversation=_conversation(state.messages)))
        details: dict[str, Any] = {
            "answer": result.agent_output,
            "explanation": run.summary(),
            "metadata": {
                "run_id": run.id,
                "dir": str(run.folder),
                "status": result.status,
                "termination_reason": result.termination_reason,
                "training_reward": result.training_reward,
            },
        }
        if result.training_reward is None:
            return Score.unscored(**details)
        return Score(value={"passed": int(result.passed), "reward": result.reward}, **details)

    return score


def _names(given: str | list[str] | None) -> list[str] | None:
    """`-T` gives a list only where there is a comma, and reads a name of digits as a number."""
    return None if given is None else [str(name) for name in (given if isinstance(given, list) else [given])]


def _sample(episode: Episode, options: dict[str, Any]) -> Sample:
    run = open_run(**episode._asdict(), **options, store=False)
    messages: list[ChatMessage] = [ChatMessageSystem(content=run.system_prompt)] if run.system_prompt else []
    name = f"{episode.env}/{episode.task}/seed-{episode.seed}/size-{episode.size}"
    return Sample([*messages, ChatMessageUser(content=run.prompt)], id=name, metadata=episode._asdict())


def _current() -> _Sample:
    if sample := _open.get(store().get(_RUN_ID, "")):
        return sample
    raise RuntimeError("No sample of silo_mcp/silo is open here. To grade a stored run again, use silo-mcp regrade.")


class _CurrentTools:
    async def tools(self) -> list[Tool]:
        run = current_run()
        if run.done and run.reason != "completed":  # an agent that ignores `state.completed` would go on for ever
            raise LimitExceededError("custom", value=run.calls, limit=run.calls, message=f"Ended as {run.reason}.")
        offered = [*run.tools, *(tool for tool in run.task_tools if tool["name"] == "submit_answer")]
        if run.chat and run.chat.kind == "scripted":  # a model that plays the user takes plain replies
            offered.append(run.chat.tool)
        return [_tool(tool["name"], tool["description"], tool["inputSchema"]) for tool in offered]


def _tool(name: str, description: str, schema: dict[str, Any]) -> Tool:
    sample, parameters = _current(), ToolParams.model_validate(schema)
    for key, parameter in parameters.properties.items():
        parameter.description = parameter.description or key  # Inspect insists on one

    async def execute(**kwargs: Any) -> str:  # only under this name does Inspect pass arguments on as they are
        outcome = await run_sync(sample.run.call_tool, name, kwargs)
        if sample.run.done:
            sample.state.completed = True
        if outcome.is_error:
            raise ToolError(outcome.text)
        return outcome.text

    return ToolDef(execute, name, description or name, parameters, parallel=False, max_output=0).as_tool()


@solver
def _tool_loop() -> Solver:
    """Unlike `generate`, it leaves every call for the world to forgive or refuse, and for the budget to count."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        run, free_steps = current_run(), 0
        while not run.done:
            state = await generate(state, tool_calls="none")
            message, before = state.output.message, _progress(run)
            if not message.tool_calls:
                break
            calls = sorted(message.tool_calls, key=lambda call: _TALK_COMES_LAST.get(call.function, 0))
            # Arguments that are not JSON never reach a tool, but cost a call on our other routes.
            for call in calls:
                if call.parse_error:
                    await run_sync(run.call_tool, call.function, call.parse_error)
            unchecked = [_tool(name, name, {"additionalProperties": True}) for name in {c.function for c in calls}]
            step = message.model_copy(update={"tool_calls": calls})
            state.messages.extend((await execute_tools([*state.messages[:-1], step], unchecked)).messages)
            free_steps += _progress(run) == before
            if free_steps >= _MOST_FREE_STEPS:
                cause = f"The model took {_MOST_FREE_STEPS} steps with no tool call and no readable answer."
                run.end("agent_error", failure={"error": cause})
        return state

    return solve


def _progress(run: Run) -> int:
    return run.calls + (len(run.chat.messages) if run.chat else 0)


async def _tell_user(run: Run, text: str, topic: str | None) -> str | None:
    """The reply, if the task has a user with more to say."""
    if run.done or not run.chat:
        return None
    # Silence asks nothing, and of a very long text the end is what fits in a message.
    message, topic = (text[-10_000:], topic) if text.strip() else ("Done.", "report")
    return await run_sync(run.ask_user, message, topic)


def _early_end() -> Literal["timeout", "max_tool_calls", "interrupted"] | None:
    """Our name for how Inspect cut the sample short, if it did. A limit that the agent outlived does not count."""
    for event in reversed(transcript().events):
        if event.event in ("model", "tool"):
            break
        if event.event == "error" or (event.event == "sample_limit" and event.type == "operator"):
            return "interrupted"
        if event.event == "sample_limit":
            return "timeout" if event.type in ("time", "working") else "max_tool_calls"
    return None


def _conversation(messages: Sequence[ChatMessage]) -> list[dict[str, Any]]:
    """In OpenAI's form. Inspect's own converter needs OpenAI's package."""
    chat = list[dict[str, Any]]()
    for message in messages:
        chat.append({"role": message.role, "content": message.text})
        if message.role == "tool":
            chat[-1] |= {"tool_call_id": message.tool_call_id}
            chat[-1] |= {"content": message.error.message} if message.error else {}
        elif message.role == "assistant" and message.tool_calls:
            chat[-1]["tool_calls"] = [
                {"id": c.id, "type": "function", "function": {"name": c.function, "arguments": json.dumps(c.arguments)}}
                for c in message.tool_calls
            ]
    return chat


async def _close(state: TaskState) -> None:
    """A sample that failed or was cancelled was not scored, and its run is still open."""
    if sample := _open.pop(state.store.get(_RUN_ID, ""), None):
        sample.run.end("interrupted")
        await run_sync(sample.run.finish)
