"""Findings for an author's code that raised."""

from collections.abc import Iterator

from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.places import place_of, place_of_error, place_of_task
from silo_mcp.authoring.validation.plays import Play, Step
from silo_mcp.grading.arranging import Tie
from silo_mcp.grading.scoring import NoRequiredGoal
from silo_mcp.project.environment import Environment
from silo_mcp.project.suite import Suite
from silo_mcp.world.table import ReadOnlyError


def tool_crash(environment: Environment, step: Step) -> Finding | None:
    if not (bug := step.outcome.crash):
        return None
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
