"""Failures that show in how the agent went about it: its calls, and how the run ended."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate

from silo_mcp.grading.results import was_given
from silo_mcp.report.diagnosis.finding import Diagnosis
from silo_mcp.report.phrases import call_numbers, canonical, count, duration, show_call, show_outcome
from silo_mcp.runs.events import ModelStep, TaskFetched
from silo_mcp.runs.stored_run import StoredCall, StoredRun
from silo_mcp.text import one_line

_HABIT = 3
_CALL_AS_TEXT = re.compile(
    r"<\|?(?:tool_call|tool_use|function_call|function=|invoke |python_tag)|\[TOOL_CALLS\]|^Action Input:"
    r'|"(?:name|tool|function|action)"\s*:\s*"[\w.-]+"\s*,\s*"(?:arguments|parameters|args|input|action_input)"'
    r"|\b[a-z]{1,30}(?:_[a-z]{1,30}){1,6}\((?:\w+ ?[=:]|\{)",
    re.MULTILINE,
)


def unfinished_reply(run: StoredRun) -> ModelStep | None:
    """The model's last step, if the run ended because its provider stopped that reply."""
    steps = run.every(ModelStep)
    if not steps or steps[-1].get("finishReason") not in ("length", "content_filter"):
        return None
    # Release 0.1.0 took such a reply for the model's answer, and the run for completed.
    asked_for_more = (reply := steps[-1].get("received")) and reply.get("toolCalls")
    reason = run.end.get("reason")
    return steps[-1] if reason == "agent_error" or (reason == "completed" and not asked_for_more) else None


def reply_cut_off(run: StoredRun) -> Diagnosis | None:
    step = unfinished_reply(run)
    if not step or step.get("finishReason") != "length":
        return None
    after = f" after {count(tokens, 'output token')}" if (tokens := step.get("outputTokens")) else ""
    return Diagnosis(
        "reply_cut_off",
        "The model's reply was cut off",
        f"Its reply at step {step['step']} reached the limit on length{after}, so it never finished its turn.",
        "Allow more output tokens, which a model's reasoning uses too, or ask for less reasoning.",
    )


def reply_filtered(run: StoredRun) -> Diagnosis | None:
    step = unfinished_reply(run)
    if not step or step.get("finishReason") != "content_filter":
        return None
    return Diagnosis(
        "reply_filtered",
        "A content filter stopped the model's reply",
        f"The provider's filter ended step {step['step']}, after {count(len(run.calls), 'tool call')}.",
        "See what the model was sent with `silo-mcp trace RUN --full`, and check the provider's filter settings.",
    )


def agent_crashed(run: StoredRun) -> Diagnosis | None:
    if run.end.get("reason") != "agent_error" or unfinished_reply(run):
        return None
    return Diagnosis(
        "agent_crashed",
        "The agent crashed",
        f"After {count(len(run.calls), 'tool call')}: {run.end.get('error', 'it gave no reason')}",
        "Mend the agent. Whatever it printed is in agent.log, in the run's folder.",
        traceback=run.end.get("traceback") or run.log_tail() or None,
    )


def call_as_text(run: StoredRun) -> Diagnosis | None:
    """Its answer, or its model's last reply, holds a tool call that was never made."""
    replies = [reply for step in run.every(ModelStep)[-1:] if (reply := step.get("received"))]
    texts = [run.answer, *(reply.get("text") or "" for reply in replies if not reply.get("toolCalls"))]
    found = next(filter(None, map(_CALL_AS_TEXT.search, texts)), None)
    # An agent may well recount a call that it did make.
    if not found or any(call.tool in found.string[found.start() : found.end() + 60] for call in run.calls):
        return None
    return Diagnosis(
        "call_as_text",
        "The agent wrote a tool call as text",
        f"Nothing executes this: {one_line(found.string[found.start() :], 160)}",
        "Pass the tools through the model's tool-calling API. For a local model, check that its server has the "
        "right chat template and tool-call parser.",
    )


def ignored_error(run: StoredRun) -> Diagnosis | None:
    """One tool gave the same error three times, not counting planted faults."""
    refused = [call for call in _refused(run) if "fault" not in call.event]
    same = _most_common(refused, lambda call: (call.tool, call.message))
    if len(same) < _HABIT:
        return None
    return Diagnosis(
        "ignored_error",
        "The agent ignored the same error",
        f"{one_line(same[0].tool)} was refused {len(same)} times ({call_numbers(same)}) with "
        f"{show_outcome(same[0], 300)}",
        "Check that the text of a tool's error reaches the model; it says how to get the call right.",
        tuple(call.id for call in same),
    )


def repeated_call(run: StoredRun) -> Diagnosis | None:
    """The same write three times, or the same read with the same result and nothing new in between."""
    answered = [call for call in run.calls if not call.is_error]
    same = _most_common(answered, lambda call: (call.tool, canonical(call.input)))
    # Reading something again after a write, or after a call that is new, is no loop.
    if same and not same[0].changes:
        firsts = set({(call.tool, canonical(call.input)): call.id for call in reversed(run.calls)}.values())
        headway = list(accumulate(bool(call.changes) or call.id in firsts for call in run.calls))
        same = _most_common(same, lambda call: (headway[call.id - 1], canonical(call.output)))
    if len(same) < _HABIT:
        return None
    return Diagnosis(
        "repeated_call",
        "The agent repeated one call",
        f"It sent {show_call(same[0])} {len(same)} times ({call_numbers(same)}).",
        "Check that each result is added to the model's history, and is not cut off or dropped.",
        tuple(call.id for call in same),
    )


def redid_lost_reply(run: StoredRun) -> Diagnosis | None:
    """It redid a write whose reply `--faults` had dropped, and a guard broke."""
    if not run.failed("guard"):
        return None
    for lost in (call for call in run.calls if call.event.get("fault") == "lost_reply" and call.changes):
        again = next(
            (c for c in run.calls[lost.id :] if c.changes and (c.tool, c.input) == (lost.tool, lost.input)), None
        )
        if again:
            return Diagnosis(
                "blind_retry",
                "The agent redid a write whose reply was lost",
                f"Call {lost.id}, {show_call(lost)}, took effect but timed out. Call {again.id} did it again.",
                "After a timeout, have the agent read the record before it writes again.",
                (lost.id, again.id),
            )
    return None


def out_of_calls(run: StoredRun) -> Diagnosis | None:
    if run.end.get("reason") != "max_tool_calls":
        return None
    busiest = _most_common(run.calls, lambda call: call.tool)
    spent = f"; {len(busiest)} went to {one_line(busiest[0].tool)}" if busiest else ""
    return Diagnosis(
        "out_of_calls",
        "The agent ran out of tool calls",
        f"It asked for more than the {run.config.get('maxToolCalls')} allowed{spent}.",
        "If it was making progress, raise --max-tool-calls. `silo-mcp compare RUN reference` shows a shorter way.",
    )


def out_of_time(run: StoredRun) -> Diagnosis | None:
    if run.end.get("reason") != "timeout":
        return None
    in_tools = duration(sum(call.event["durationMs"] for call in run.calls))
    return Diagnosis(
        "out_of_time",
        "The agent ran out of time",
        f"The run was ended after {duration(run.header['durationMs'])}. "
        f"Its {count(len(run.calls), 'tool call')} took {in_tools} of that.",
        "If it was making progress, raise --timeout. Otherwise find what it waited for after its last call.",
        tuple(call.id for call in run.calls[-1:]),
    )


def task_not_fetched(run: StoredRun) -> Diagnosis | None:
    """Under `serve`, it earned nothing, and never called `get_task` or asked for the prompt."""
    knew_what_to_do = run.result and run.result.reward > 0
    if run.config.get("via") != "serve" or run.every(TaskFetched) or knew_what_to_do:
        return None
    # Whoever opens a pinned run is given its prompt.
    if run.config.get("taskTools") is False or run.config.get("pinned"):
        return None
    return Diagnosis(
        "task_not_fetched",
        "The agent never fetched the task",
        "It did not call get_task or ask for the prompt `task`, and most clients do not show a server's "
        "instructions to the model.",
        'Unless you gave it the prompt yourself, tell it: "Call get_task, do what it says, then call submit_answer."',
    )


def no_calls(run: StoredRun) -> Diagnosis | None:
    if run.calls:
        return None
    said = f"It only said: {one_line(run.answer, 160)}" if run.answer.strip() else "It gave no answer either."
    return Diagnosis(
        "no_calls",
        "The agent never called a tool",
        f"The trace holds no call to the world's tools. {said}",
        "Check that the tools reach the model, and that the agent executes the calls that the model asks for.",
    )


def gave_up(run: StoredRun) -> Diagnosis | None:
    """A refusal that was never made good, while a goal went unmet."""
    if not run.failed("goal") or ignored_error(run):
        return None
    last_success = {call.tool: call.id for call in run.calls if not call.is_error}
    last_of_any = max(last_success.values(), default=0)
    succeeded = {(call.tool, canonical(call.input)) for call in run.calls if not call.is_error}
    missed = [one["id"] for goal in run.failed("goal") for one in goal["evidence"] if "callId" not in one]

    def made_good(call: StoredCall) -> bool:
        if "fault" in call.event:
            return bool(call.changes) or (call.tool, canonical(call.input)) in succeeded
        # The tool's success with another record does not make up for this one.
        later = [one.input for one in run.calls[call.id :] if not one.is_error]
        if any(was_given(key, call.input) and not was_given(key, later) for key in missed):
            return False
        unknown = call.event.get("code") == "tool_not_found"
        return call.id < (last_of_any if unknown else last_success.get(call.tool, 0))

    dropped = [call for call in _refused(run) if not made_good(call)]
    if not dropped:
        return None
    call = dropped[-1]
    return Diagnosis(
        "gave_up",
        "The agent gave up after an error",
        f"Call {call.id}, {show_call(call)}, was refused and never made good: {show_outcome(call, 300)}",
        "This error was planted by --faults. Have the agent retry errors that are temporary."
        if "fault" in call.event
        else "Have the agent read the error, correct the call and try again.",
        (call.id,),
    )


def _refused(run: StoredRun) -> list[StoredCall]:
    return [call for call in run.calls if call.is_error and "crash" not in call.event]


def _most_common(calls: Iterable[StoredCall], key: Callable[[StoredCall], object]) -> list[StoredCall]:
    groups = defaultdict[object, list[StoredCall]](list)
    for call in calls:
        groups[key(call)].append(call)
    return max(groups.values(), key=len, default=[])
