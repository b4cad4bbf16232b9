"""Failures around the agent: the world, the verifier, the connection and the model's endpoint."""

import re
from datetime import datetime, timedelta
from pathlib import Path

from silo_mcp.errors import UsageError
from silo_mcp.report.diagnosis.finding import Diagnosis
from silo_mcp.report.phrases import call_numbers, count, show_call
from silo_mcp.runs.events import ModelStep, VerifierResult
from silo_mcp.runs.limits import IDLE_TIMEOUT
from silo_mcp.runs.store import run_index
from silo_mcp.runs.stored_run import StoredRun, driver
from silo_mcp.text import listing, one_line

_RECONNECT_GAP = timedelta(minutes=2)
_NEIGHBOURS = 25
_NO_MODEL = re.compile(
    r"api[ _-]?key|APIConnectionError|APITimeoutError|AuthenticationError|RateLimitError|ModelHTTPError"
    r"|insufficient_quota|model_not_found",
    re.IGNORECASE,
)


def tool_hung(run: StoredRun) -> Diagnosis | None:
    for call in run.calls:
        if (crash := call.event.get("crash")) and crash.get("hung"):
            return Diagnosis(
                "tool_hung",
                "A tool hung: a bug in the world",
                f"Call {call.id}, {show_call(call)}, hung, and the run ended there.\n{crash['message']}",
                "Mend the tool, or raise SILO_TOOL_TIMEOUT if it is only slow, and run again. "
                "The agent is not to blame.",
                (call.id,),
                crash["traceback"],
            )
    return None


def world_bug(run: StoredRun) -> Diagnosis | None:
    crashed = [call for call in run.calls if "crash" in call.event and not call.event["crash"].get("hung")]
    if not crashed:
        return None
    crash = crashed[0].event["crash"]
    return Diagnosis(
        "world_bug",
        "A tool crashed: a bug in the world",
        f"{show_call(crashed[0])} broke ({call_numbers(crashed)}).\n{crash['message']}",
        "Mend the tool, then see what the call gives with `silo-mcp replay RUN`. The agent is not to blame.",
        tuple(call.id for call in crashed),
        crash.get("traceback"),
    )


def outdated(run: StoredRun) -> Diagnosis | None:
    what = next((event.get("outdated") for event in run.every(VerifierResult)), None)
    if not what:
        return None
    return Diagnosis(
        "edited",
        "The world or task was edited before the run was graded",
        f"The {what} had changed since the run began, and no process still held the old one.",
        "Use `silo-mcp regrade RUN` if the edit left the prompt and the data as they were. Otherwise run again.",
    )


def not_graded(run: StoredRun) -> Diagnosis | None:
    """The verifier raised, hung or killed its process."""
    if not run.result or run.result.status != "error" or run.checks or outdated(run):
        return None
    return Diagnosis(
        "verifier_bug",
        "The verifier gave no verdict",
        run.result.error or "",
        "Mend the task, then use `silo-mcp regrade RUN`. The agent need not run again.",
        traceback=next((event.get("traceback") for event in run.every(VerifierResult)), None),
    )


def not_judged(run: StoredRun) -> Diagnosis | None:
    if not run.result or run.result.status != "error" or not run.result.unjudged or not run.config.get("judge"):
        return None
    if run.end.get("broken") or any("crash" in call.event for call in run.calls):
        return None
    next_step = "Remove the cause, then use `silo-mcp regrade RUN --judge MODEL`. The agent need not run again."
    return Diagnosis("judge_failed", "The judge gave no ruling", run.result.error or "", next_step)


def harness_broke(run: StoredRun) -> Diagnosis | None:
    """The model that plays the user failed, or something else did, such as writing the trace."""
    if not run.end.get("broken") or ((ungraded := not_graded(run)) and ungraded.evidence == run.end["broken"]):
        return None
    if "userFailed" in run.end:
        next_step = "Remove the cause and run again, or leave out --user. This says nothing about the agent."
        return Diagnosis("user_failed", "The model that plays the user failed", run.end["broken"], next_step)
    return Diagnosis(
        "harness_error",
        "The run broke outside the agent",
        run.end["broken"],
        "Remove the cause and run again. This says nothing about the agent.",
        traceback=run.end.get("traceback"),
    )


def interrupted(run: StoredRun) -> Diagnosis | None:
    if run.end.get("reason") != "interrupted":
        return None
    cause = "Its server was stopped or killed" if run.config.get("via") == "serve" else "Its processes died"
    return Diagnosis(
        "interrupted",
        "The run was interrupted",
        f"{cause} after {count(len(run.calls), 'tool call')}, and it was graded as it stood.",
        "Run it again. If it recurs, look for whatever kills the processes, such as a memory limit.",
    )


def idled_out(run: StoredRun) -> Diagnosis | None:
    if run.end.get("reason") != "idle":
        return None
    return Diagnosis(
        "idled_out",
        "The client fell silent",
        f"After {count(len(run.calls), 'tool call')} nothing came for {IDLE_TIMEOUT / 60:g} minutes, "
        "so the server ended the run and graded it as it stood.",
        "See whether the client died or waited for a person. An agent that is done should call submit_answer.",
        tuple(call.id for call in run.calls[-1:]),
    )


def model_unreached(run: StoredRun) -> Diagnosis | None:
    """No model step got a reply, or the agent crashed before its first call on a key, quota or connection error."""
    steps, cause = run.every(ModelStep), None
    if run.calls or any(step.get("received") for step in steps):
        return None
    if steps:
        cause = steps[-1].get("error")
    elif run.end.get("reason") == "agent_error":
        lines = [*run.end.get("error", "").splitlines(), *reversed(run.log_tail().splitlines())]
        cause = next(filter(_NO_MODEL.search, lines), None)
    if not cause:
        return None
    return Diagnosis(
        "model_unreached",
        "The agent never reached its model",
        one_line(cause.strip(), 500),
        "Check the API key, the model's name, the base URL and the quota. This says nothing about the model's skill.",
    )


def lost_world(run: StoredRun) -> Diagnosis | None:
    """Runs in a row from one client, on one task and seed and at most two minutes apart, hold one request each."""
    if not run.folder or not _one_request(run):
        return None
    string = [run, *_like_neighbours(run, run.folder)]
    # Runs that only fetched the task, or only answered, had no world to lose.
    if len(string) < 2 or not any(one.calls for one in string):
        return None
    requests = (_requests(one)[0] for one in sorted(string, key=lambda one: one.id))
    return Diagnosis(
        "lost_world",
        "The client lost its world by reconnecting",
        f"{len(string)} runs in a row from {driver(run.header)} hold one request each: {listing(requests)}. "
        "Each connection gets a fresh world, so no call saw what the one before it did. "
        "This is not the agent's failure.",
        "Use a pinned run, which outlives connections: start `silo-mcp serve --transport http --task ...` and give "
        "the client the pinned URL that it prints (on stdio, `serve --attach URL`). Or hold one session open.",
    )


def _requests(run: StoredRun) -> list[str]:
    names = {"task_fetched": "get_task", "agent_output": "submit_answer", "answer_rejected": "submit_answer"}
    return [one_line(call.tool) for call in run.calls] + [names[e["type"]] for e in run.events if e["type"] in names]


def _one_request(run: StoredRun) -> bool:
    return run.config.get("via") == "serve" and not run.config.get("pinned") and len(_requests(run)) == 1


def _like_neighbours(run: StoredRun, folder: Path) -> list[StoredRun]:
    """The unbroken string of one-request runs, by the same client on the same task, on either side of `run`."""
    names = [name for name, _ in run_index([folder.parent])]
    if folder.name not in names:
        return []
    here, found = names.index(folder.name), []
    for side in (names[here + 1 :], names[:here][::-1]):
        nearest = run
        for name in side[:_NEIGHBOURS]:
            try:
                other = StoredRun.open(folder.parent / name)
            except UsageError:
                continue
            if abs(_started(other) - _started(nearest)) > _RECONNECT_GAP:
                break
            if _source(other) == _source(run):
                if not _one_request(other):
                    break
                found.append(nearest := other)
    return found


def _source(run: StoredRun) -> tuple[object, ...]:
    return run.environment, run.task_id, run.seed, run.size, run.header["client"]


def _started(run: StoredRun) -> datetime:
    return datetime.fromisoformat(run.header["startedAt"])
