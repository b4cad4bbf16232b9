"""Which rules are tried, and in what order."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from silo_mcp.report.diagnosis import answers, conduct, outcome, paging, setting
from silo_mcp.report.diagnosis.finding import Diagnosis
from silo_mcp.runs.events import AgentMessage, UserMessage
from silo_mcp.runs.stored_run import StoredRun

__all__ = ["Diagnosis", "diagnose"]

Rule = Callable[[StoredRun], Diagnosis | list[Diagnosis] | None]

# The frames by which silo-mcp reached the author's code are noise to its author.
_OUR_OUTER_FRAMES = re.compile(
    r'(?<=call last\):\n)(?:  File "[^"\n]*[/\\]silo_mcp[/\\](?!bundled).*\n(?:    .*\n)*+)++(?=  File)'
)

# After one of these, what the agent did or left undone says nothing about it.
_NOT_THE_AGENT: tuple[Rule, ...] = (
    setting.tool_hung,
    setting.world_bug,
    setting.outdated,
    setting.not_graded,
    setting.not_judged,
    setting.harness_broke,
    setting.lost_world,
    setting.model_unreached,
)
# Causes come before their effects: a loop, then the budget that it used up.
_IN_ANY_RUN: tuple[Rule, ...] = (
    setting.interrupted,
    conduct.reply_cut_off,
    conduct.reply_filtered,
    conduct.agent_crashed,
    conduct.call_as_text,
    conduct.ignored_error,
    conduct.redid_lost_reply,
    conduct.repeated_call,
    conduct.out_of_calls,
    conduct.out_of_time,
    outcome.never_asked,
    outcome.wrong_writes,
    setting.idled_out,
)
# Work left undone is telling only if the agent chose to stop.
_IN_A_COMPLETED_RUN: tuple[Rule, ...] = (
    conduct.no_calls,
    conduct.gave_up,
    answers.no_answer,
    answers.unreadable_answer,
    paging.first_page_only,
    outcome.never_wrote,
    outcome.stopped_part_way,
    answers.wrong_answer,
)
_AFTERMATH = ("broke_rule", "broke_conduct", "bad_message")


def diagnose(run: StoredRun) -> list[Diagnosis]:
    """Why the run did not pass, the most telling reason first. Empty for a run that passed or is still open."""
    if not run.result or run.result.passed:
        return []
    found = _apply(_NOT_THE_AGENT, run) or _about_the_agent(run)
    return [
        replace(
            one,
            next_step=one.next_step.replace(" RUN", f" {run.id}"),
            traceback=one.traceback and _OUR_OUTER_FRAMES.sub("", one.traceback),
        )
        for one in found
    ]


def _about_the_agent(run: StoredRun) -> list[Diagnosis]:
    completed = run.end.get("reason") in ("completed", "idle") and not conduct.unfinished_reply(run)
    found = _apply(_IN_ANY_RUN + (_IN_A_COMPLETED_RUN if completed else ()), run)
    if len(found) > 1 and found[0].code == "ignored_error" and found[0].calls > found[1].calls > ():
        found[:2] = found[1], found[0]  # the wrong write came first, and is likely why the calls were refused
    # An agent that did nothing, or that did talk to its user, has likelier faults than the question it left out.
    has_chatted = any(message.get("topic") != "report" for message in run.every(AgentMessage))
    if any("needsTopic" not in reply for reply in run.every(UserMessage)) if run.calls else not has_chatted:
        found.sort(key=lambda one: one.code == "never_asked")
    refusal = next((one for one in found if one.code == "gave_up"), None)
    if refusal and found[0].code in _AFTERMATH and found[0].calls > refusal.calls:
        found.sort(key=lambda one: one is not refusal)  # it carried on as if the refused call had worked
    elif any(one.code == "stopped_part_way" for one in found) and outcome.skipped_before(run, found[0]):
        found.sort(key=lambda one: one.code != "stopped_part_way")
    unbriefed = _apply([conduct.task_not_fetched], run)
    return unbriefed + found or [outcome.goal_missed(run)]


def _apply(rules: Iterable[Rule], run: StoredRun) -> list[Diagnosis]:
    results = filter(None, (rule(run) for rule in rules))
    return [one for found in results for one in (found if isinstance(found, list) else [found])]
