"""How an agent's final answer reaches the checks and its user, who may have more to say."""

import json
from functools import cache, partial
from typing import NamedTuple

from silo_mcp.agents.spec import Agent
from silo_mcp.redaction import redact
from silo_mcp.runs.limits import MAX_ANSWER_BYTES
from silo_mcp.runs.run import Run

_LONGEST_MESSAGE = MAX_ANSWER_BYTES // 4


def take_turns(turn: Agent, run: Run) -> str | None:
    """For a function or a command, which is started again whenever the user replies to its answer."""
    answers = [turn(run)]
    while reply_to_answer(run, answers[-1]) is not None:
        calls = run.calls
        answer = turn(run)
        # With no new work the earlier answer stands too, and is not lost to a goodbye.
        answers = [answer] if run.calls > calls else [*answers, answer]
    return "\n\n".join(filter(None, dict.fromkeys(answers))) if answers[1:] else answers[0]


def request_so_far(run: Run) -> str:
    """The prompt, and all that has been said since. That of a reopened run already holds the talk up to its call."""
    speakers = {"agent_message": "You", "user_message": "The user"}
    since = run.config["parent"]["call"] if "parent" in run.config else 0
    messages = run.chat.messages if run.chat else ()
    said = (f"{speakers[one['type']]}: {one['text']}" for one in messages if one["afterCall"] >= since)
    return "\n\n".join((run.prompt, *said))


def reply_to_answer(run: Run, answer: str | None) -> str | None:
    """None if the user has nothing more to say."""
    report = run.chat and not run.overdue() and run.chat.report_in({"answer": as_message(run, answer or "")})
    return run.ask_user(report["message"], report["topic"]) if report else None


def as_message(run: Run, text: str) -> str:
    return as_answer(run, text)[-_LONGEST_MESSAGE:]


def as_answer(run: Run, text: str) -> str:
    """Without secrets. Checks read it, so what the run told the agent stays, even if `PROJECT_KEY` holds it too."""
    exchanges = cache(partial(_exchanges, run))

    @cache
    def was_told(words: str) -> bool:
        wanted = _as_json(words)[1:-1]
        for sent, heard, is_kept, is_refused in exchanges():
            if is_kept and wanted in sent:
                return False  # from here on, the run may only be giving the agent's own words back
            if wanted in heard and not (is_refused and wanted in sent):
                return True
        return False

    return redact(text, was_told)


class _Exchange(NamedTuple):
    """What the agent sent, and what came back."""

    sent: str
    heard: str
    is_kept: bool = False
    """Whether the world or the user now has what was sent."""
    is_refused: bool = False


def _exchanges(run: Run) -> list[_Exchange]:
    exchanges, sent = [_Exchange("", _as_json([run.start["task"], run.environment.options.policy, run.tools]))], ""
    for event in run.events():
        if event["type"] == "tool_call":
            sent = _as_json([event["tool"], event["input"]])
        elif event["type"] == "tool_result":
            exchanges.append(_Exchange(sent, _as_json(event["output"]), bool(event["changes"]), event["isError"]))
        elif event["type"] == "agent_message":
            exchanges.append(_Exchange(_as_json(event["text"]), "", is_kept=True))
        elif event["type"] == "user_message":
            exchanges.append(_Exchange("", _as_json(event["text"])))
    return exchanges


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).casefold()
