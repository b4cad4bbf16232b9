"""Findings for an author's code that raised."""

from collections.abc import Iterator

from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.places import place_of, place_of_task, split_blame
from silo_mcp.authoring.validation.playing import Play, Step
from silo_mcp.project.environment import Environment
from silo_mcp.project.suite import Suite

VERIFIER_BROKE = "The verifier broke. "


def tool_crash(environment: Environment, step: Step) -> Finding | None:
    if not step.outcome.crash:
        return None
    place, cause = split_blame(step.outcome.crash["message"], place_of(environment.tools[step.tool].function))
    if "is read-only, but wrote to" in cause:
        rule, message = "tool.read-only", cause.removeprefix("RuntimeError: ")
    else:
        rule, message = "tool.crash", f"{step.tool} raised {cause}"
    return Finding(rule, message, place, step.tool, calls=[step.to_json()])


def crashes_in(suite: Suite, play: Play) -> Iterator[Finding]:
    yield from filter(None, (tool_crash(suite.environment, step) for step in play.steps))
    if not verifier_broke(play):
        return
    task_id, seeds = play.run.task_id, [play.run.seed]
    place, cause = split_blame(str(play.result.error), place_of_task(suite, task_id, "verify"))
    if "yields no required goal" in cause:
        yield Finding("idle", "An idle agent would pass: verify yields no required goal.", place, "", task_id, seeds)
    elif cause.startswith("Tie: "):
        yield Finding("tie", cause.removeprefix("Tie: "), place, "", task_id, seeds)
    else:
        calls = [step.to_json() for step in play.steps if step.outcome.changes]
        message = f"verify raised {cause.removeprefix(VERIFIER_BROKE)}"
        message += "" if play.steps else " (on an untouched world)"
        yield Finding("verify.error", message, place, "", task_id, seeds, calls)


def verifier_broke(play: Play) -> bool:
    return (play.result.error or "").startswith(VERIFIER_BROKE)


def shortfall(play: Play) -> str:
    """Why a play did not get full marks."""
    failed = [check for check in play.result.checks if not check["passed"]]
    reasons = [f"'{check['label']}' fails" + (f" ({check['detail']})" if check["detail"] else "") for check in failed]
    return "; ".join(reasons) or f"it ended early ({play.result.termination_reason})"
