"""Runs and batches as plain text. Everything that leaves here is printable."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from silo_mcp.batch.statistics import TaskFigures
from silo_mcp.batch.summary import Summary
from silo_mcp.grading.results import CheckResult
from silo_mcp.report.batch_tables import Table, agent_label, batch_tables, progress_notes, task_label
from silo_mcp.report.diagnosis.finding import describe_checks
from silo_mcp.report.diagnosis.rules import Diagnosis, diagnose
from silo_mcp.report.failures import FailureGroup, group_failures
from silo_mcp.report.phrases import STANDINGS, change_lines, count, indented, percent, show_evidence
from silo_mcp.report.reproduce import command_line, reproduce_command
from silo_mcp.report.timeline import conversation_lines
from silo_mcp.report.usage import run_usage
from silo_mcp.runs.events import Status
from silo_mcp.runs.result import show_reward
from silo_mcp.runs.stored_run import StoredRun
from silo_mcp.runs.usage import usage_of
from silo_mcp.text import listing, one_line, printable, shorten
from silo_mcp.world.diff import show_change, show_value

_MOST_CHANGES = 30
_MOST_EVIDENCE = 5
_MOST_TASKS = 60
_MOST_KS = 6
_GROUPS: dict[Status, str] = {"fail": "Failures by diagnosis", "error": "Errors by diagnosis"}


def run_text(folder: Path, *, in_full: bool = False) -> str:
    """The verdict, the diagnosis and the command that reproduces the run; `in_full` adds its changes and answer."""
    run = StoredRun.open(folder)
    if run.result:
        lines = run.result.summary(run.title, explain=partial(_evidence_text, run)).splitlines()
    else:
        lines = labelled({"Task": run.title, "Result": "OPEN (not graded yet)", "Tool calls": len(run.calls)})
    if in_full:
        changes = _changes_with_tools(run) or ["Nothing changed."]
        if len(changes) > _MOST_CHANGES:
            changes[_MOST_CHANGES:] = [f"… and {len(changes) - _MOST_CHANGES:,} more; `silo-mcp diff` shows them all."]
        lines += section("Conversation", conversation_lines(run))
        lines += section("Changes", changes) + section("Answer", shorten(run.answer.strip(), 1000).splitlines())
    if found := diagnose(run):
        lines += ["", "  Diagnosis", *indented("\n\n".join(map(partial(_diagnosis_text, run), found)), 2)]
    used = run_usage(usage_of(run.events))
    used = used if in_full or used.keys() & {"Cost", "User's cost"} else {}
    if parent := run.config.get("parent"):
        used = {**used, "Forked from": f"{parent['runId']}, after {count(parent['call'], 'call')}"}
    return as_text([*lines, "", *labelled({**used, "Run": folder, "Reproduce": reproduce_command(run)})])


def failure_text(folder: Path) -> str:
    """The failed checks and the diagnosis, under a one-line headline. Empty for a run that passed."""
    run = StoredRun.open(folder)
    found = diagnose(run)
    if not found:
        return ""
    checks = describe_checks(check for check in run.checks if check["required"] and not check["passed"])
    return printable(
        "\n\n".join(filter(None, [checks, *map(partial(_diagnosis_text, run), found), reproduce_command(run)]))
    )


def diff_text(run: StoredRun) -> str:
    """Every net change, with the fields of each record that was added or removed."""
    lines = []
    for row in run.changes:
        record = {} if row.op == "update" else row.after or row.before or {}
        lines += change_lines([row])
        lines += [f"    {one_line(name)} {show_value(value, 200)}" for name, value in record.items()]
    return as_text(lines or ["Nothing changed."])


def batch_text(summary: Summary) -> str:
    total, interval = summary["total"], summary["interval"]
    rewards = {"mean": summary["meanReward"], "best": summary["bestReward"], "worst": summary["worstReward"]}
    rows: dict[str, object] = {
        "Batch": summary.get("batchId"),
        "Command": "command" in summary and one_line(agent_label(summary, "command"), 200),
        "Passed": f"{summary['passed']} / {total} ({percent(summary['passRate'])}; "
        f"95% interval {percent(interval['low'])} to {percent(interval['high'])})",
        "Errors": summary["errors"] and f"{summary['errors']} (counted as not passed)",
        **progress_notes(summary),
        "Reward": ", ".join(f"{name} {show_reward(reward)}" for name, reward in rewards.items()),
        "Idle baseline": idle_baseline(summary),
        "pass@k": _by_k(summary["passAtK"]),
        "pass^k": _by_k(summary["passHatK"]),
    } | {name: f"{value:g} (mean)" for name, value in summary["metrics"].items()}
    if len(summary["agents"]) > 1:  # figures pooled over several agents describe none of them
        rows = {
            name: rows.get(name) for name in ("Batch", "Command", "Errors", "Not run", "Attempts", "Idle baseline")
        } | {"Passed": f"{summary['passed']} / {total}, by {len(summary['agents'])} agents"}
    lines = labelled({name: value for name, value in rows.items() if value})
    for heading, table in batch_tables(summary).items():
        lines += section(heading, _aligned(table))
    lines += section("Tasks", _task_lines(summary["tasks"]))
    for status, heading in _GROUPS.items():
        lines += section(heading, _failure_lines(group_failures(summary["runs"], status)))
    return as_text(lines)


def idle_baseline(summary: Summary) -> str:
    share = summary.get("idleBaseline")
    return "" if share is None else f"{percent(share)} would pass by doing nothing"


def labelled(rows: Mapping[str, object]) -> list[str]:
    return [f"  {name:<13} {value}" for name, value in rows.items()]


def section(heading: str, lines: list[str]) -> list[str]:
    return ["", f"  {heading}", *(f"    {line}" for line in lines)] if lines else []


def as_text(lines: Iterable[str]) -> str:
    return printable("\n".join(line.rstrip() for line in lines))


def _aligned(table: Table) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)) for row in table]


def _named_call(run: StoredRun, call: int) -> str:
    return f"call {call} ({one_line(run.calls[call - 1].label)})"


def _evidence_text(run: StoredRun, check: CheckResult) -> str:
    """A line for each call behind the check, with what it wrote."""
    places: dict[int, list[str]] = {}
    for one in check["evidence"]:
        if "callId" in one:
            places.setdefault(one["callId"], []).append(show_evidence(one))
    lines = [f"↳ {_named_call(run, call)}: {listing(dict.fromkeys(found), 4)}" for call, found in places.items()]
    rest = [f"↳ … and {count(len(lines) - _MOST_EVIDENCE, 'more call')}"] if len(lines) > _MOST_EVIDENCE else []
    return "\n".join(lines[:_MOST_EVIDENCE] + rest)


def _changes_with_tools(run: StoredRun) -> list[str]:
    return [
        f"{show_change(row, field)} by {one_line(run.calls[(field or row).call - 1].label)}"
        for row in run.changes
        for field in (row.fields() if row.op == "update" else [None])
    ]


def _diagnosis_text(run: StoredRun, found: Diagnosis) -> str:
    lines = [line for part in found.evidence.splitlines() for line in _wrapped(part)]
    if found.calls:
        lines += _wrapped(f"Look at: {listing((_named_call(run, call) for call in found.calls), _MOST_EVIDENCE)}")
    lines += [*(found.traceback or "").splitlines(), *_wrapped(f"Next: {found.next_step}")]
    return "\n".join([f"→ {found.title}", *(f"    {line}" for line in lines)])


def _wrapped(text: str) -> list[str]:
    """A command in backticks stays on one line, to be copied."""
    glued = re.sub("`silo-mcp [^`]*`", lambda command: command[0].replace(" ", "\0"), printable(text))
    lines = textwrap.wrap(glued, 100, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def _by_k(figures: Mapping[str, float]) -> str:
    ks = list(figures)
    if len(ks) > _MOST_KS:
        ks = [k for k in ks[:-1] if k in ("1", "2", "5", "10", "100")] + ks[-1:]
    return "  ".join(f"k={k} {percent(figures[k])}" for k in ks) if len(ks) > 1 else ""


def _task_lines(tasks: list[TaskFigures]) -> list[str]:
    standings = Counter[str](task["standing"] for task in tasks)
    tally = [f"{standings[key]} {word}" for key, word in STANDINGS.items() if standings[key] or key != "ungraded"]
    shown = tasks if len(tasks) <= _MOST_TASKS else [task for task in tasks if task["standing"] != "solid"]
    labels = _aligned(list(map(task_label, shown[:_MOST_TASKS])))
    digits = len(str(max((task["total"] for task in shown), default=0)))
    lines = [
        f"{label}  {task['passed']:>{digits}} / {task['total']:<{digits}}  "
        f"reward {show_reward(task['meanReward'])}  {STANDINGS[task['standing']]}"
        for label, task in zip(labels, shown, strict=False)
    ]
    if len(lines) < len(tasks):
        lines.append(f"… and {count(len(tasks) - len(lines), 'more task')}; --json lists them all.")
    return lines + ([", ".join(tally)] if len(tasks) > 1 else [])


def _failure_lines(groups: list[FailureGroup]) -> list[str]:
    lines = []
    for group in groups:
        lines.append(f"{len(group.runs)} × {group.example.title} ({listing(map(one_line, group.task_ids), 4)})")
        lines += [f"    {one_line(agent, 200)}: {runs:,}" for agent, runs in group.agents.items()]
        lines.append("    " + command_line("show", group.runs[0]["dir"]))
    return lines
