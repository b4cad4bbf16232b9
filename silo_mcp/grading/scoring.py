"""From a task's checks to a score."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from silo_mcp.grading.allowances import Allowance, unpermitted
from silo_mcp.grading.answer import Answer
from silo_mcp.grading.checks import Check, Metric
from silo_mcp.grading.results import CheckResult, Evidence
from silo_mcp.grading.task import Task
from silo_mcp.text import listing
from silo_mcp.world.diff import RowChange, show_change
from silo_mcp.world.records import key_of
from silo_mcp.world.world import World

NOTHING_ELSE_CHANGED = "Nothing else changed"
WORLD_UNCHANGED = "The world is unchanged"


class NoRequiredGoal(ValueError):
    """A task that any agent would pass."""


@dataclass
class Score:
    met: bool = False
    """Every required goal and every guard."""
    reward: float = 0.0
    checks: list[CheckResult] = field(default_factory=list)
    metrics: dict[str, float] = field(default_factory=dict)


def score(task: Task[Any], before: World, after: World, answer: Answer, changes: list[RowChange]) -> Score:
    checks, allowances, metrics = _verify(task, before, after, answer)
    goals = [check for check in checks if check.kind == "goal"]
    if not task.expects_no_change and not any(check.required for check in goals):
        raise NoRequiredGoal(f"{task.id} yields no required goal, so any agent would pass it.")
    rows = [_as_json(check, after) for check in checks]
    rows.append(_nothing_else_changed(changes, allowances, before, after))
    guards_held = all(row["passed"] for row in rows if row["kind"] == "guard")
    met = all(row["passed"] for row in rows if row["required"])
    reward = 0.0
    if met and all(check.passed for check in goals):
        reward = 1.0
    elif guards_held:
        silent = replace(answer, text="", calls=(), conversation=())
        reward = _reward(goals, _verify(task, before, before.fork().lock("verify"), silent)[0], met)
    return Score(met, reward, rows, metrics)


def _verify(
    task: Task[Any], before: World, after: World, answer: Answer
) -> tuple[list[Check], list[Allowance], dict[str, float]]:
    checks, allowances, metrics = [], [], {}
    for item in task.verify(before, after, answer):
        if isinstance(item, Check):
            checks.append(item)
        elif isinstance(item, Allowance):
            allowances.append(item)
        elif isinstance(item, Metric):
            metrics[item.name] = item.value
        else:
            raise TypeError(f"{task.id} yielded a {type(item).__name__}; yield checks one by one, or use `yield from`.")
    return checks, allowances, metrics


def _reward(goals: list[Check], at_start: list[Check], required_met: bool) -> float:
    """The weighted mean of how much of each goal the agent itself achieved."""
    starts = defaultdict[str, list[Check]](list)
    for check in at_start:
        starts[check.label].append(check)
    earned = possible = 0.0
    for check in goals:
        start = starts[check.label].pop(0) if starts[check.label] else None
        was = start.done / start.of if start and start.of else 0.0
        if check.passed and (was == 1 or not check.of):
            continue
        possible += check.weight
        if was < 1 and (check.required or required_met):
            earned += check.weight * max(check.done / check.of - was, 0) / (1 - was)
    # Some goal is unmet here, so rounding must not reach full marks.
    return min(round(earned / possible, 4), 0.9999)


def _as_json(check: Check, world: World) -> CheckResult:
    about = () if check.passed else check.about[:20]
    stored: CheckResult = {
        "label": check.label,
        "kind": check.kind,
        "required": check.required,
        "passed": check.passed,
        "detail": check.detail,
        "done": check.done,
        "of": check.of,
        "evidence": [{"table": world.blueprint.table(type(row)).name, "id": key_of(row)} for row in about],
    }
    if check.answer:
        stored["answer"] = check.answer
    return stored


def _nothing_else_changed(
    changes: list[RowChange], allowances: list[Allowance], before: World, after: World
) -> CheckResult:
    breaches = unpermitted(changes, allowances, before, after)
    detail = listing((show_change(row, change) for row, change in breaches), 20, "; ")
    check = Check(NOTHING_ELSE_CHANGED if allowances else WORLD_UNCHANGED, "guard", int(not breaches), 1, detail)
    stored = _as_json(check, after)
    for row, change in breaches:
        evidence: Evidence = {"table": row.table, "id": row.key, "callId": change.call if change else row.call}
        if change:
            evidence["field"] = ".".join(change.path)
        stored["evidence"].append(evidence)
    return stored
