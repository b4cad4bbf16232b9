"""A trace as the steps that a reader follows: model steps, the calls under them, and how it ended."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic_core import to_json

from silo_mcp.report.phrases import change_lines, compact, count, duration, indented, show_outcome
from silo_mcp.runs.events import Conversation, Event, ModelStep
from silo_mcp.runs.stored_run import StoredCall, StoredRun
from silo_mcp.text import one_line, seed_and_size
from silo_mcp.world.diff import net_changes

_WIDTH = 160


@dataclass(slots=True)
class Step:
    kind: str
    """`call`, `model` or `note`."""
    name: str
    gist: str = ""
    outcome: str = ""
    parts: dict[str, Any] = field(default_factory=dict)
    """What opening the step shows, by heading: text, or any other JSON."""
    failed: bool = False
    call: StoredCall | None = None
    took_ms: float | None = None
    seq: int = 0
    at_ms: float = 0
    nested: bool = False
    """A call that a model step asked for."""

    @property
    def changes(self) -> list[str]:
        return change_lines(net_changes([(self.call.id, self.call.changes)])) if self.call else []

    def texts(self) -> dict[str, str]:
        shown = {heading: value for heading, value in self.parts.items() if value not in (None, "")}
        return {name: one if isinstance(one, str) else to_json(one, indent=2).decode() for name, one in shown.items()}


def timeline(run: StoredRun, after: int = 0) -> Iterator[Step]:
    """The steps whose events come after number `after`."""
    calls = {call.id: call for call in run.calls}
    began, under_model = datetime.fromisoformat(run.header["startedAt"]), False
    for event in run.events:
        under_model |= event["type"] == "model_step"
        if event["seq"] <= after:
            continue
        step = _call_step(calls[event["callId"]]) if event["type"] == "tool_result" else _other_step(event)
        if step:
            step.seq, step.nested = event["seq"], under_model and step.kind == "call"
            step.at_ms = (datetime.fromisoformat(event["at"]) - began).total_seconds() * 1000
            yield step


def trace_lines(run: StoredRun, steps: list[Step], in_full: bool) -> list[str]:
    lines = [f"{run.title} ({seed_and_size(run.seed, run.size)}): {run.status.upper()}", ""]
    for step in steps:
        margin = 11 + 2 * step.nested
        name = f"{'✗' if step.failed else '#'}{step.call.id} {step.name}" if step.call else step.name
        took = f"  ({duration(step.took_ms)})" if step.took_ms is not None else ""
        lines.append(f"{f'{step.at_ms / 1000:8.3f}s':<{margin}}{name}  {'' if in_full else step.gist}".rstrip() + took)
        if in_full:
            for heading, text in step.texts().items():
                lines += indented(f"{heading}:", margin + 3) + indented(text, margin + 5)
        elif step.outcome:
            lines += indented(f"→ {step.outcome}", margin + 3)
        lines += indented("\n".join(f"Δ {line}" for line in step.changes), margin + 3)
    return lines


@dataclass(frozen=True, slots=True)
class Message:
    speaker: str
    text: str
    by_user: bool
    after_call: int = 0
    remark: str = ""


def conversation(run: StoredRun) -> list[Message]:
    """What the agent and its user said to each other; failing that, the messages that the run's owner attached."""
    messages = []
    for event in run.events:
        if event["type"] == "agent_message":
            messages.append(Message("Agent", event["text"], False, event["afterCall"], event.get("topic", "")))
        elif event["type"] == "user_message":
            consent = {"given": "agrees", "refused": "does not agree"}.get(event.get("consent", ""), "")
            remark = "out of patience" if event.get("outOfPatience") else "needless question" * event.get("needless", 0)
            messages.append(Message("User", event["text"], True, event["afterCall"], remark or consent))
    attached = (one for event in run.every(Conversation) for one in event["messages"])
    return messages or [
        Message(one_line(str(one.get("role"))).capitalize(), one["content"], one.get("role") == "user")
        for one in attached
        if isinstance(one, dict) and one.get("role") != "tool" and isinstance(one.get("content"), str)
    ]


def conversation_lines(run: StoredRun) -> list[str]:
    steps = (_other_step(event) for event in run.events if event["type"] in ("agent_message", "user_message"))
    return [f"{step.name}: {step.gist}" for step in steps if step]


def _call_step(call: StoredCall) -> Step:
    parts = {"Arguments": call.input, "Error" if call.is_error else "Result": call.output}
    parts["Traceback"] = call.event["crash"]["traceback"] if "crash" in call.event else None
    outcome = show_outcome(call, _WIDTH) + (f" [planted: {call.event['fault']}]" if "fault" in call.event else "")
    gist, took = compact(call.input, _WIDTH), call.event["durationMs"]
    return Step("call", one_line(call.label), gist, outcome, parts, call.is_error, call, took)


def _model_step(event: ModelStep) -> Step:
    received = event.get("received") or {"text": None, "toolCalls": []}
    asked = received.get("toolCalls") or []
    facts = [f"asked for {count(len(asked), 'call')}"] if asked else []
    if event.get("inputTokens") is not None:
        facts.append(f"{event['inputTokens']:,} tokens in, {event.get('outputTokens') or 0:,} out")
    parts_of_them = {"cached": event.get("cachedTokens"), "reasoning": event.get("reasoningTokens")}
    facts += [f"{tokens:,} {kind}" for kind, tokens in parts_of_them.items() if tokens]
    if event.get("retries"):
        facts.append(f"retried {count(event['retries'], 'time')}")
    if event["step"] == 1 and "temperature" in event:
        facts.append("no temperature sent" if event["temperature"] is None else f"temperature {event['temperature']:g}")
    sent = "\n\n".join(f"[{message['role']}] {message['content']}" for message in event.get("sent") or [])
    parts = {"Sent": sent, "Said": received.get("text"), "Asked for": asked or None, "Error": event.get("error")}
    said = one_line(event.get("error") or received.get("text") or "", _WIDTH)
    name, took = f"Model step {event['step']}", event.get("durationMs")
    return Step("model", name, "; ".join(facts), said, parts, bool(event.get("error")), took_ms=took)


def _other_step(event: Event) -> Step | None:
    match event["type"]:
        case "model_step":
            return _model_step(event)
        case "run_start":
            return _note("Started", {"Prompt": event["task"]["prompt"]})
        case "task_fetched":
            return Step("note", "Fetched the task", one_line(str(event.get("via") or "")))
        case "answer_rejected":
            return _note("Answer sent back", {"Answer": event["output"], "Why": event["message"]}, failed=True)
        case "agent_message":
            return _note("To the user" + (f" ({event['topic']})" if "topic" in event else ""), {"Said": event["text"]})
        case "user_message":
            decision = {"given": " agrees", "refused": " does not agree"}.get(event.get("consent", ""), "")
            return _note(f"The user{decision}", {"Said": event["text"]}, event.get("outOfPatience", False))
        case "conversation":
            return Step(
                "note", "Conversation", count(len(event["messages"]), "message"), "", {"All": event["messages"]}
            )
        case "usage":
            reported = {name: value for name, value in event.items() if name not in ("seq", "type", "at")}
            title = "The judge's usage" if reported.pop("by", None) else "Reported usage"
            return Step("note", title, compact(reported, _WIDTH), "", {"Usage": reported})
        case "ruling":
            ruling = {"Statement": event["statement"], "Reason": event["reason"]}
            return _note(f"The judge: {'holds' if event['holds'] else 'does not hold'}", ruling, not event["holds"])
        case "agent_output":
            return _note("Answered", {"Answer": event["output"]})
        case "run_end":
            error = event.get("error") or event.get("broken") or ""
            parts = {"Error": error, "Traceback": event.get("traceback")}
            return Step(
                "note", "Ended", event["reason"], one_line(error, _WIDTH), parts, event["reason"] != "completed"
            )
    return None


def _note(name: str, parts: dict[str, Any], failed: bool = False) -> Step:
    gist, *rest = (one_line(" ".join(text.split()), _WIDTH) for text in parts.values())
    return Step("note", name, gist, "".join(rest), parts, failed)
