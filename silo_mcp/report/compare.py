"""Two runs, or two batches, side by side."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

from silo_mcp.batch.batch_folder import Summary
from silo_mcp.batch.statistics import compare_batches
from silo_mcp.errors import UsageError
from silo_mcp.report.phrases import canonical, count, percent, show_call, show_outcome
from silo_mcp.report.terminal import as_text, labelled, section
from silo_mcp.runs.result import show_reward
from silo_mcp.runs.stored_run import StoredCall, StoredRun, driver
from silo_mcp.text import listing, one_line
from silo_mcp.world.diff import show_change

_CALLS_SHOWN = 6


def compare_runs(a: StoredRun, b: StoredRun) -> dict[str, Any]:
    for run in (a, b):
        if not run.result:
            raise UsageError(f"Run {run.id} is still open. Compare it once it has ended.")
    parting = next((n for n, pair in enumerate(zip_longest(a.calls, b.calls), 1) if not _alike(*pair)), None)
    passed_a, passed_b = ({check["label"]: check["passed"] for check in run.checks} for run in (a, b))
    return {
        "a": _side(a),
        "b": _side(b),
        "sameStart": _start(a) == _start(b),
        "partAtCall": parting,
        "onlyInA": _effects_not_in(a, b),
        "onlyInB": _effects_not_in(b, a),
        "checks": [
            {"label": label, "a": passed, "b": passed_b[label]}
            for label, passed in passed_a.items()
            if passed != passed_b.get(label, passed)
        ],
        "regressed": a.status == "pass" and b.status != "pass",
    }


def runs_text(a: StoredRun, b: StoredRun, report: Mapping[str, Any]) -> str:
    lines = labelled({name.upper(): _side_text(report[name]) for name in "ab"})
    if not report["sameStart"]:
        lines += ["", "  The runs did not start alike: their world, task or seed differs."]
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


def compare_summaries(a: Summary, b: Summary) -> dict[str, Any]:
    if a["environment"] != b["environment"]:
        # Task ids repeat from world to world, so they would pair unrelated tasks.
        raise UsageError(f"The batches ran in different worlds, {a['environment']} and {b['environment']}.")
    named = ("batchId", "agent", "passed", "total", "planned")
    sides = {side: {name: summary.get(name) for name in named} for side, summary in (("a", a), ("b", b))}
    return sides | compare_batches(a["runs"], b["runs"])


def batches_text(report: Mapping[str, Any]) -> str:
    rows = {name.upper(): _batch_side_text(report[name]) for name in "ab"}
    low, high = report["interval"]["low"], report["interval"]["high"]
    rows["Pass rate"] = (
        f"{percent(report['passRateA'])} → {percent(report['passRateB'])} "
        f"over {count(report['sharedTasks'], 'shared task')}"
    )
    rows["Difference"] = (
        f"{report['difference'] * 100:+.1f} points (95% interval {low * 100:+.1f} to {high * 100:+.1f})"
    )
    lines = labelled(rows)
    for heading in ("Lost", "Gained"):
        lines += section(heading, [_task_change_text(change) for change in report[heading.lower()]])
    left_out = [f"only {name} ran {listing(report[f'onlyIn{name}'])}" for name in "AB" if report[f"onlyIn{name}"]]
    causes = (["overall"] if report["regressedOverall"] else []) + [f"in {task}" for task in report["regressedTasks"]]
    verdict = f"REGRESSED {', '.join(causes)}" if report["regressed"] else "no drop beyond what chance explains"
    return as_text([*lines, *section("Left out", left_out), "", *labelled({"Verdict": verdict})])


def _start(run: StoredRun) -> tuple[object, ...]:
    return run.environment, run.task_id, run.seed, run.start["changes"]


def _alike(a: StoredCall | None, b: StoredCall | None) -> bool:
    return a is not None and b is not None and (a.tool, a.input, a.output) == (b.tool, b.input, b.output)


def _side(run: StoredRun) -> dict[str, Any]:
    return {
        "runId": run.id,
        "taskId": run.task_id,
        "seed": run.seed,
        "agent": driver(run.header),
        "status": run.status,
        "reward": run.result and run.result.reward,
        "toolCalls": len(run.calls),
        "agentOutput": run.answer or None,
    }


def _side_text(side: Mapping[str, Any]) -> str:
    return (
        f"{side['status'].upper()} {show_reward(side['reward'])}  {side['taskId']} seed {side['seed']}  "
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


def _effects_not_in(run: StoredRun, other: StoredRun) -> list[str]:
    theirs, lines = Counter(identity for identity, _ in _effects(other)), []
    for identity, text in _effects(run):
        theirs[identity] -= 1
        if theirs[identity] < 0:
            lines.append(text)
    return lines


def _batch_side_text(side: Mapping[str, Any]) -> str:
    unfinished = f" (unfinished: {side['planned']} planned)" if (side["planned"] or 0) > side["total"] else ""
    return f"{side['passed']} / {side['total']} passed{unfinished}  {one_line(str(side['agent']))}  {side['batchId']}"


def _task_change_text(change: Mapping[str, Any]) -> str:
    return f"{one_line(change['taskId'])}  " + " → ".join(f"{change[n]['passed']}/{change[n]['total']}" for n in "ab")
