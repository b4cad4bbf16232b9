"""A run's events as lines for `--verbose`."""

import json
from collections.abc import Callable
from typing import Any

from silo_mcp.runs.events import Event
from silo_mcp.runs.run import Run
from silo_mcp.text import one_line, printable

_WIDTH = 400


def narrate(run: Run, say: Callable[[str], object]) -> None:
    """Say the prompt now, and each call and result as it happens."""
    label = f"[{run.task_id} {'-'.join(run.id.split('-')[2:])}]"
    say("\n".join(f"{label} {line}" for line in printable(f"Prompt: {run.prompt}").splitlines() if line))
    run.on_event = lambda event: (line := _line(event)) and say(f"{label} {line}")


def _line(event: Event) -> str | None:
    match event["type"]:
        case "tool_call":
            return f"{event['callId']:>3} → {one_line(event['tool'])} {_brief(event['input'])}"
        case "tool_result":
            fault = f" (planted: {event['fault']})" if "fault" in event else ""
            return f"{event['callId']:>3} {'✗' if event['isError'] else '←'} {_brief(event['output'])}{fault}"
        case "model_step":
            return f"Model step {event['step']}: {_brief(event.get('error') or event['received'])}"
        case "agent_message":
            topic = f" ({event['topic']})" if "topic" in event else ""
            return f"To the user{topic}: {one_line(event['text'], _WIDTH)}"
        case "user_message":
            return f"User: {one_line(event['text'], _WIDTH)}"
        case "answer_rejected":
            return f"Answer sent back: {one_line(event['message'], _WIDTH)}"
        case "agent_output":
            return f"Answer: {one_line(event['output'], _WIDTH)}"
        case "run_end":
            return f"Ended: {event['reason']}"
    return None


def _brief(value: Any) -> str:
    return one_line(json.dumps(value, ensure_ascii=False, default=str), _WIDTH)
