"""Findings for an author's code that raised."""

from collections.abc import Iterator

from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.places import place_of, place_of_error, place_of_task
from silo_mcp.authoring.validation.plays import Play, Step
from silo_mcp.grading.arranging import Tie
from silo_mcp.grading.gold import BrokenGold, RefusedGold
from silo_mcp.grading.scoring import NoRequiredGoal
from silo_mcp.project.environment import Environment
from silo_mcp.project.suite import Suite
from silo_mcp.text import listing
from silo_mcp.world.table import ReadOnlyError
from silo_mcp.world.tools import Tool


def is_unwritten(tool: Tool) -> bool:
    """Whether its body is still the `raise NotImplementedError` that it was made with."""
    return bool(tool.function.__code__.co_names == ("NotImplementedError",))


def unwritten_tools(environment: Environment) -> Iterator[Finding]:
    """Always the same finding, so that it is reported once however many calls run into it."""
    if tools := list(filter(is_unwritten, environment.tools.values())):
        names = listing((tool.name for tool in tools), 40)
        message = f"{len(tools)} of {len(environment.tools)} tools {'has' if len(tools) == 1 else 'have'} no body yet"
        yield Finding("tool.unwritten", f"{message}: {names}.", place_of(tools[0].function))


def tool_crash(environment: Environment, step: Step) -> Finding | None:
    if not (bug := step.outcome.crash):
        return None
    if is_unwritten(environment.tools[step.tool]):
        return next(unwritten_tools(environment))
    place = place_of_error(bug, place_of(environment.tools[step.tool].function))
    if isinstance(bug.cause, ReadOnlyError):
        rule, message = "tool.read-only", str(bug.cause)
    else:
        rule, message = "tool.crash", f"{step.tool} raised {bug.message}"
    return Finding(rule, message, place, step.tool, calls=[step.to_json()])


def crashes_in(suite: Suite, play: Play) -> Iterator[Finding]:
    yield from filter(None, (tool_crash(suite.environment, step) for step in play.steps))
    if not (bug := play.verdict.bug):
        return
    task_id, seeds = play.run.task_id, [play.run.seed]
    place = place_of_error(bug, place_of_task(suite, task_id, "verify"))
    if isinstance(bug.cause, NoRequiredGoal):
        yield Finding("idle", "An idle agent would pass: verify yields no required goal.", place, "", task_id, seeds)
    elif isinstance(bug.cause, RefusedGold):
        for position, refusal in bug.cause.refusals.items():
            yield Finding("gold.refused", refusal, place_of_task(suite, task_id), str(position), task_id, seeds)
    elif isinstance(bug.cause, BrokenGold) and is_unwritten(suite.environment.tools[bug.cause.tool]):
        yield from unwritten_tools(suite.environment)
    elif isinstance(bug.cause, Tie):
        yield Finding("tie", str(bug.cause), place, "", task_id, seeds)
    else:
        calls = [step.to_json() for step in play.steps if step.outcome.changes]
        message = f"verify raised {bug.message}" + ("" if play.steps else " (on an untouched world)")
        yield Finding("verify.error", message, place, "", task_id, seeds, calls)


def shortfall(play: Play) -> str:
    """Why a play did not get full marks."""
    failed = [check for check in play.result.checks if not check["passed"]]
    reasons = [f"'{check['label']}' fails" + (f" ({check['detail']})" if check["detail"] else "") for check in failed]
    return "; ".join(reasons) or f"it ended early ({play.result.termination_reason})"
