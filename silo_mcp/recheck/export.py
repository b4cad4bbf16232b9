"""Stored runs as chat data to train on.

A run's row has `messages` and `tools` in OpenAI's form, `reward` (the `training_reward`), `passed`, `env`, `task`,
`seed`, `size`, `run_id` and `agent`. A pair's has `prompt`, `chosen`, `rejected`, `tools`, the episode, and each side's
reward, id and agent, as in `chosen_reward`. A pair's runs have the same prompts, tools, faults, call budget and code.
TRL's `SFTTrainer` reads the first kind, loaded with `Dataset.from_json`, and `DPOTrainer` the second.

- A model's step is one message, with its text, `reasoning_content` and the provider's call ids. Any other agent's call
  is a message of its own, and its answer is the last. An attached conversation in OpenAI's form adds its words.
- A question to the user is a call to `ask_user`, and plain talk is `assistant` and `user` messages.
- The tools of several servers are in one list, named as in `run.tools`.
- Arguments are objects, as chat templates expect, or with `text_arguments` JSON text.
- Every call fits its tool's schema of today. Arguments that a tool forgave, such as `"5"` for 5, are rewritten. A
  refused call that does not fit is left out with its reply, and a run with an accepted one is left out whole.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from json import dumps
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from silo_mcp.grading.solution import ASK_USER
from silo_mcp.project.suite import Suite
from silo_mcp.recheck.replay import project_for
from silo_mcp.runs import chat, task_tools
from silo_mcp.runs.events import Conversation, Event, Json, ModelReply, ModelStep, ToolResult, UserMessage, first
from silo_mcp.runs.stored_run import StoredRun, driver
from silo_mcp.runs.transcript import Exchange, Turn, messages_of, turns_of
from silo_mcp.world.arguments import as_meant
from silo_mcp.world.schemas import Schema, checker

Row = dict[str, Any]
Keep = Literal["passed", "all", "pairs"]

_EPISODE = ("env", "task", "seed", "size")
_SCALARS: dict[str, TypeAdapter[Any]] = {"integer": TypeAdapter(int), "boolean": TypeAdapter(bool)}


class _LeftOut(Exception):
    """Says why a run gives no row, in words that follow a count of runs."""


class Export:
    def __init__(self, project: Path, keep: Keep, *, text_arguments: bool = False) -> None:
        self._project, self._keep, self._text_arguments = project, keep, text_arguments
        self._load = cache(Suite.load)
        self._checkers: dict[str, Callable[[Json], object]] = {}
        self.left_out = Counter[str]()
        """How many runs, by cause."""
        self.dropped_calls = 0
        """The refused calls that fit no schema."""

    def rows(self, folders: Iterable[Path]) -> Iterator[Row]:
        rows = self._single_rows(folders)
        return self._pairs(rows) if self._keep == "pairs" else (row for _, row in rows)

    def _single_rows(self, folders: Iterable[Path]) -> Iterator[tuple[StoredRun, Row]]:
        for folder in folders:
            try:
                yield (run := StoredRun.open(folder)), self._row(run)
            except _LeftOut as cause:
                self.left_out[str(cause)] += 1

    def _row(self, run: StoredRun) -> Row:
        if not run.result or (reward := run.result.training_reward) is None:
            raise _LeftOut("open, interrupted or in error")
        if self._keep == "passed" and not run.result.passed:
            raise _LeftOut("not passed")
        world = self._load(run.environment, project_for(run, self._project)).environment
        offered = world.offer(run.start.get("offered"))
        turns = _turns(run, world.options.policy)
        tools = {name: tool.describe() for name, tool in offered.items()}
        if run.config.get("taskTools", True):
            tools.setdefault("submit_answer", task_tools.describe(task_is_fixed=True, pinned=True)[-1])
        if kind := chat.user_kind("user" in run.start, bool(run.every(UserMessage)), run.config):
            tools[ASK_USER] = chat.describe(world.options.topics, kind)
        for turn in turns:
            made = len(turn.exchanges)
            turn.exchanges = [
                one
                for one in turn.exchanges
                if self._fit(
                    one, tools.get(one.tool), one.tool in offered and not offered[one.tool].declaration.input_schema
                )
            ]
            turn.text = "" if made and not turn.exchanges else turn.text  # it would read as the agent's last word
        messages = messages_of([turn for turn in turns if turn.text or turn.exchanges])
        for call in (call for message in messages for call in message.get("tool_calls", ()) if self._text_arguments):
            call["function"]["arguments"] = dumps(call["function"]["arguments"], ensure_ascii=False)
        return {
            "messages": messages,
            "tools": list(map(_as_function, tools.values())),
            "reward": reward,
            "passed": run.result.passed,
            **dict(zip(_EPISODE, (run.environment, run.task_id, run.seed, run.size), strict=True)),
            "run_id": run.id,
            "agent": driver(run.header),
        }

    def _fit(self, call: Exchange, tool: dict[str, Any] | None, forgives: bool) -> bool:
        """Whether to keep the call. Arguments that its tool forgave are rewritten as the schema has them."""
        result = call.result
        is_question = call.tool == ASK_USER and not result  # the trace holds only those that the user heard
        if tool and isinstance(call.arguments, dict):
            schema = tool["inputSchema"]
            if is_question and "topic" not in schema["properties"]:  # a model that plays the user reads none
                call.arguments = {"message": call.arguments["message"]}
            if (key := dumps(schema)) not in self._checkers:
                self._checkers[key] = checker(schema)
            violations = self._checkers[key]
            if forgives and violations(call.arguments) and not (result and result.get("code") == "invalid_input"):
                call.arguments = _typed(as_meant(call.arguments, schema), schema)
            if not violations(call.arguments):
                return True
        if is_question or (result and (result["changes"] or not result["isError"])):
            raise _LeftOut("with a call that was accepted but does not fit today's schema")
        self.dropped_calls += 1
        return False

    def _pairs(self, rows: Iterable[tuple[StoredRun, Row]]) -> Iterator[Row]:
        """The best run of an episode with the worst, then the next best with the next worst. None is used twice."""
        groups = defaultdict[str, list[Row]](list)
        for run, row in rows:
            code = run.start["worldFingerprint"], run.start["taskFingerprint"]
            setting = code, run.config.get("faults"), run.config.get("maxToolCalls")
            groups[dumps([[row[name] for name in _EPISODE], setting, _opening(row), row["tools"]])].append(row)
        for group in groups.values():
            group.sort(key=lambda row: -row["reward"])
            while len(group) > 1 and group[0]["reward"] > group[-1]["reward"]:
                better, worse = group.pop(0), group.pop()
                pair = {"prompt": (prompt := _opening(better)), **{name: better[name] for name in ("tools", *_EPISODE)}}
                for side, row in (("chosen", better), ("rejected", worse)):
                    # A trainer needs a reply on both sides, even from an agent that did and said nothing.
                    pair[side] = row["messages"][len(prompt) :] or [{"role": "assistant", "content": ""}]
                    pair |= {f"{side}_{name}": row[name] for name in ("reward", "run_id", "agent")}
                yield pair
            self.left_out += Counter({"with no better or worse run of the same episode": len(group)})


def _opening(row: Row) -> list[Json]:
    return list(row["messages"][: 2 if row["messages"][0]["role"] == "system" else 1])


def _as_function(tool: dict[str, Any]) -> dict[str, Any]:
    function = {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]}
    return {"type": "function", "function": function}


def _typed(value: Json, schema: Schema) -> Json:
    """`value` with the types that the schema names, where a tool reads another as the same: `"5"` for 5."""
    kind = schema.get("type")
    if isinstance(value, list) and kind == "array":
        return [_typed(item, schema.get("items", {})) for item in value]
    if isinstance(value, dict) and kind == "object":
        return {name: _typed(item, schema.get("properties", {}).get(name, {})) for name, item in value.items()}
    with suppress(ValueError, TypeError, KeyError):
        if kind in _SCALARS:
            return _SCALARS[kind].validate_python(value)
        if kind == "number" and isinstance(value, str | dict):
            return float(value["amount"] if isinstance(value, dict) else value)
        if kind == "string" and type(value) in (int, float):
            return str(value)
    return next((one for one in schema.get("enum", ()) if str(one).casefold() == str(value).casefold()), value)


def _turns(run: StoredRun, policy: str | None) -> list[Turn]:
    """The trace decides what was called. A conversation that the run's owner attached adds the words between."""
    attached = first(run.events, Conversation)
    if not attached or any(event["type"] in ("model_step", "user_message") for event in run.events):
        return turns_of(run.events, policy)
    results, events = run.every(ToolResult), list[Event]([run.start])
    asked = {event["callId"]: event for event in run.events if event["type"] == "tool_call"}
    turns, opening = list[Turn](), turns_of(events, policy)
    for message in attached["messages"]:
        text = _text_of(message.get("content"))
        if message.get("role") == "user" and text and (turns or events[1:]):
            turns += [*turns_of(events, policy)[len(opening) :], Turn("user", text)]
            del events[1:]
        elif message.get("role") == "assistant":
            reasoning = message.get("reasoning_content")
            reply = ModelReply(text=text, toolCalls=[], reasoning=reasoning if isinstance(reasoning, str) else None)
            events.append(ModelStep(type="model_step", step=0, sent=[], received=reply))
            for call_id, name in _calls_in(message):
                if results and name.endswith(results[0]["tool"]):  # a client may put its server's name first
                    reply["toolCalls"].append({"tool": results[0]["tool"], "input": None, "id": call_id})
                    events += [asked[results[0]["callId"]], results.pop(0)]
    if results and turns:
        raise _LeftOut("with an attached conversation that does not show the calls, in OpenAI's form")
    if results:
        return turns_of(run.events, policy)
    events += [event for event in run.events if event["type"] == "agent_output"]
    return [*opening, *turns, *turns_of(events, policy)[len(opening) :]]


def _text_of(content: Json) -> str:
    parts = content if isinstance(content, list) else [{"text": content}]
    return "\n".join(part["text"] for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str))


def _calls_in(message: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each call's id and name. An attached message may have any shape."""
    with suppress(TypeError, KeyError, AttributeError):
        for call in message["tool_calls"]:
            yield str(call.get("id") or ""), str(call["function"]["name"])
