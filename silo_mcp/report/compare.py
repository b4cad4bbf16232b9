"""Two runs side by side."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

from silo_mcp.errors import UsageError
from silo_mcp.report.phrases import canonical, count, show_call, show_outcome
from silo_mcp.report.terminal import as_text, labelled, section
from silo_mcp.runs.result import show_reward
from silo_mcp.runs.stored_run import StoredCall, StoredRun, driver
from silo_mcp.text import one_line, seed_and_size
from silo_mcp.world.diff import differences, net_changes, show_change

_CALLS_SHOWN = 6


def compare_runs(a: StoredRun, b: StoredRun, *, include_changed: bool = False) -> dict[str, Any]:
    for run in (a, b):
        if not run.result:
            raise UsageError(f"Run {run.id} is still open. Compare it once it has ended.")
    parting = next((n for n, pair in enumerate(zip_longest(a.calls, b.calls), 1) if not _alike(*pair)), None)
    passed_a, passed_b = ({check["label"]: check["passed"] for check in run.checks} for run in (a, b))
    same_task = (a.environment, a.task_id) == (b.environment, b.task_id)
    world = a.environment == b.environment and a.start["worldFingerprint"] != b.start["worldFingerprint"]
    task = same_task and a.start["taskFingerprint"] != b.start["taskFingerprint"]
    lost = a.status == "pass" and b.status != "pass"
    verdict = "held" if not lost else "undecided" if (world or task) and not include_changed else "regressed"
    return {
        "a": _side(a),
        "b": _side(b),
        "sameStart": _start(a) == _start(b),
        "partAtCall": parting,
        "onlyInA": effects_not_in(a, b),
        "onlyInB": effects_not_in(b, a),
        "checks": [
            {"label": label, "a": passed, "b": passed_b[label]}
            for label, passed in passed_a.items()
            if passed != passed_b.get(label, passed)
        ],
        "worldChanged": world,
        "taskChanged": task,
        "regressed": verdict == "regressed",
        "verdict": verdict,
    }


def runs_text(a: StoredRun, b: StoredRun, report: Mapping[str, Any]) -> str:
    lines = labelled({name.upper(): _side_text(report[name]) for name in "ab"})
    if not report["sameStart"]:
        lines += ["", "  The runs did not start alike: their world, task, seed or size differs."]
    if changed := " and ".join(f"the {what}" for what in ("world", "task") if report[f"{what}Changed"]):
        lines += ["", f"  Between the runs {changed} changed, so a difference need not be the agent's."]
    if parting := report["partAtCall"]:
        shown = [line for name, run in (("A", a), ("B", b)) for line in _calls_from(name, run, parting)]
        lines += section(f"The calls part at call {parting}", shown)
    else:
        lines += ["", f"  The calls and their results are the same ({count(len(a.calls), 'call')})."]
    effects = [f"only {name}  {line}" for name in "AB" for line in report[f"onlyIn{name}"]]
    lines += section("The end states differ", effects) or ["", "  The runs made the same changes."]
    if a.answer != b.answer:
        said = {"A": a.answer, "B": b.answer}
        closing = {name: one_line(text.strip().rpartition("\n")[2], 160) for name, text in said.items()}
        lines += section("The answers end", [f"{name}  {text or '(none)'}" for name, text in closing.items()])
    checks = [f"only {'A' if check['a'] else 'B'} passes  {check['label']}" for check in report["checks"]]
    return as_text(lines + section("Checks", checks))


def _start(run: StoredRun) -> tuple[object, ...]:
    """By what was set up, not by the steps that did it, which differ between releases."""
    rows = net_changes([(0, run.start["changes"])])
    state = {(row.table, row.key): {path: new for path, _, new in differences(row.before, row.after)} for row in rows}
    return run.environment, run.task_id, run.seed, run.size, state


def _alike(a: StoredCall | None, b: StoredCall | None) -> bool:
    return a is not None and b is not None and (a.tool, a.input, a.output) == (b.tool, b.input, b.output)


def _side(run: StoredRun) -> dict[str, Any]:
    return {
        "runId": run.id,
        "taskId": run.task_id,
        "seed": run.seed,
        "size": run.size,
        "agent": driver(run.header),
        "status": run.status,
        "reward": run.result and run.result.reward,
        "toolCalls": len(run.calls),
        "agentOutput": run.answer or None,
    }


def _side_text(side: Mapping[str, Any]) -> str:
    return (
        f"{side['status'].upper()} {show_reward(side['reward'])}  {side['taskId']} "
        f"{seed_and_size(side['seed'], side['size'])}  "
        f"{count(side['toolCalls'], 'call')}  {side['runId']}"
    )


def _calls_from(name: str, run: StoredRun, number: int) -> list[str]:
    calls = run.calls[number - 1 :]
    if not calls:
        return [f"{name}  made no more calls"]
    first, *later = calls[:_CALLS_SHOWN]
    lines = [f"{name}  #{first.id} {show_call(first)}", f"      → {show_outcome(first)}"]
    lines += [f"   {'✗' if call.is_error else '#'}{call.id} {show_call(call)}" for call in later]
    return lines + ([f"   … and {len(calls) - _CALLS_SHOWN:,} more"] if len(calls) > _CALLS_SHOWN else [])


def _effects(run: StoredRun) -> Iterator[tuple[str, str]]:
    """Each net change as something to match on, and as text. The id that a new record was given does not matter."""
    for row in run.changes:
        if row.op == "update":
            for field in row.fields():
                yield canonical([row.table, row.key, field.path, field.new]), show_change(row, field)
        elif row.after is None:
            yield canonical([row.table, row.key]), show_change(row)
        else:
            key_field = next((name for name, value in row.after.items() if value == row.key), None)
            content = {name: value for name, value in row.after.items() if name != key_field}
            yield canonical([row.table, content]), f"{show_change(row)}: {one_line(canonical(content), 160)}"


def effects_not_in(run: StoredRun, other: StoredRun) -> list[str]:
    theirs, lines = Counter(identity for identity, _ in _effects(other)), []
    for identity, text in _effects(run):
        theirs[identity] -= 1
        if theirs[identity] < 0:
            lines.append(text)
    return lines
