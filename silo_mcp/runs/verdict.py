"""Grading a trace. Every route to a verdict comes through here."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from silo_mcp.decimals import usual_decimals
from silo_mcp.errors import AuthorError
from silo_mcp.garbage import CollectingRarely
from silo_mcp.grading.answer import Answer, CallMade, Message
from silo_mcp.grading.answers.lines import has_label
from silo_mcp.grading.answers.parts import Part
from silo_mcp.grading.gold import RefusedGold
from silo_mcp.grading.scoring import Score, score
from silo_mcp.project.suite import Suite
from silo_mcp.runs.closing import outline
from silo_mcp.runs.events import (
    AgentOutput,
    Conversation,
    Event,
    RunEnd,
    ToolCall,
    ToolResult,
    UserMessage,
    changes_in,
    every,
    first,
    start_of,
)
from silo_mcp.runs.result import EARLY_ENDS, REFUSED_WRITES, Result
from silo_mcp.world.world import World


class Verdict(NamedTuple):
    result: Result
    bug: AuthorError | None = None
    """Why the verifier broke, if it did."""

    def for_trace(self) -> tuple[Result, str | None]:
        return self.result, self.bug.traceback if self.bug and not isinstance(self.bug.cause, RefusedGold) else None


def worlds_of(suite: Suite, events: list[Event], origin: World | None = None) -> tuple[World, World]:
    """The world as the run found it, and as the run left it. No tool is executed.

    `origin` is the world with the trace's starting changes, if the caller has it already.
    """
    before = origin.fork() if origin else suite.environment.world_after(start_of(events)["changes"])
    after = before.fork()
    for event in every(events, ToolResult):
        if event["changes"]:
            after.apply(event["changes"], event["callId"])
    return before.lock("verify"), after.lock("verify")


def verdict_on(suite: Suite, events: list[Event], origin: World | None = None) -> Verdict:
    """The verdict on an ended trace, as far as no judge is needed. `origin` is as for `worlds_of`."""
    start, result = start_of(events), outline(events)
    cut_short = result.termination_reason in EARLY_ENDS or any("userFailed" in end for end in every(events, RunEnd))
    try:
        with CollectingRarely(), usual_decimals():
            scored = _score(suite, events, origin, cut_short)
    except (Exception, SystemExit) as error:
        bug = AuthorError.caused_by(error, suite.files.get(start["taskId"]))
        cause = str(error) if isinstance(error, RefusedGold) else f"The verifier broke. {bug}"
        return Verdict(replace(result, status="error", error=cause), bug)
    metrics = scored.metrics | {REFUSED_WRITES: float(_refused_writes(suite, events))}
    scores: dict[str, Any] = {"reward": scored.reward, "progress": scored.progress, "metrics": metrics}
    if scored.met and not cut_short:
        scores |= {"status": "pass", "error": None}
    return Verdict(replace(result, checks=scored.checks, unjudged=scored.rubrics, **scores))


def _score(suite: Suite, events: list[Event], origin: World | None, cut_short: bool) -> Score:
    start = start_of(events)
    task = suite.task(start["taskId"]).load_facts(start["facts"])
    before, after = worlds_of(suite, events, origin)
    answer = answer_in(events, task.asks, after)
    answer.unheard = () if cut_short else _unheard(suite, events)
    return score(task, before, after, answer, changes_in(events), suite.environment.conduct)


def answer_in(events: list[Event], form: Mapping[str, Part], after: World) -> Answer:
    said, conversation = first(events, AgentOutput), first(events, Conversation)
    inputs = {event["callId"]: event["input"] for event in every(events, ToolCall)}
    calls = [
        CallMade(event["callId"], event["tool"], inputs[event["callId"]], event["isError"], event["output"])
        for event in every(events, ToolResult)
    ]
    text = said["output"] if said else ""
    # Of an answer past the limit only the end is kept. With no label there, the answer may be in what was cut off.
    if said and said.get("truncated") and form and not has_label(text):
        text = ""
    start = start_of(events)
    briefing = "\n".join(
        (start["task"]["prompt"], start["config"].get("systemPrompt", ""), after.blueprint.options.policy or "")
    )
    attached = conversation["messages"] if conversation else ()
    return Answer(text, form, after.names_in, calls, attached, briefing, messages_in(events))


def messages_in(events: list[Event]) -> list[Message]:
    messages = []
    for one in events:
        if one["type"] == "agent_message":
            messages.append(Message("agent", one["text"], one["afterCall"], [one["topic"]] if "topic" in one else ()))
        elif one["type"] == "user_message":
            about = one.get("gave", ()), one.get("consent"), one.get("outOfPatience", False)
            messages.append(Message("user", one["text"], one["afterCall"], *about, one.get("withdraws", False)))
    return messages


def _unheard(suite: Suite, events: list[Event]) -> list[str]:
    """The additions that the user never got to make. A tool that ends the run, such as a transfer, excuses them."""
    if not (script := start_of(events).get("user")):
        return []
    tools = suite.environment.tools
    worked = (tools.get(one["tool"]) for one in every(events, ToolResult) if not one["isError"])
    if any(tool and tool.declaration.ends_run for tool in worked):
        return []
    heard = sum(reply.get("turn") == "adds" for reply in every(events, UserMessage))
    return [turn["text"] for turn in script["adds"][heard:]]


def _refused_writes(suite: Suite, events: list[Event]) -> int:
    """The calls that would have changed the world if its tools had let them."""
    tools = suite.environment.offer(start_of(events).get("offered"))
    refused = (one for one in every(events, ToolResult) if one["isError"] and "fault" not in one and "crash" not in one)
    return sum(one["tool"] in tools and not tools[one["tool"]].read_only for one in refused)
