"""Today's verifiers on stored runs. The stored verdicts stay as they are."""

from collections.abc import Iterable
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from silo_mcp.batch.statistics import task_namer
from silo_mcp.controller.grader import Grader
from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.recheck.replay import changed_since, drift_text, project_for
from silo_mcp.report.terminal import as_text, labelled, section
from silo_mcp.runs.events import Event, HelperModel, Ruling, every
from silo_mcp.runs.folder import RULINGS
from silo_mcp.runs.judging import judged, unheard, with_rulings
from silo_mcp.runs.result import Result, show_reward
from silo_mcp.runs.stored_run import StoredRun, driver
from silo_mcp.runs.trace import Trace, parse_trace
from silo_mcp.text import one_line, seed_and_size

_MOST_SHOWN = 50


def regrade(
    folders: Iterable[Path], project: Path, not_run: int = 0, judge: HelperModel | None = None
) -> dict[str, Any]:
    load, rows = cache(Suite.load), list[dict[str, Any]]()
    with Grader() as grader:
        for folder in folders:
            run = StoredRun.open(folder)
            if not run.result:
                raise UsageError(f"Run {run.id} is still open, so it has no verdict to compare with.")
            root = project_for(run, project)
            drift = changed_since(run, load(run.environment, root))
            was, now = run.result, _with_judge(grader.regrade(folder, root), run, folder, judge)
            row: dict[str, Any] = {
                "runId": run.id,
                "environment": run.environment,
                "agent": driver(run.header),
                "taskId": run.task_id,
            }
            row |= {"title": run.title, "seed": run.seed, "size": run.size, **drift}
            rows.append(row | {"changed": _verdict(was) != _verdict(now), "was": was.to_json(), "now": now.to_json()})
    if not rows:
        raise UsageError("The batch has no finished run to regrade.")
    return {
        "total": len(rows),
        "notRun": not_run,
        "passedBefore": sum(row["was"]["passed"] for row in rows),
        "passed": sum(row["now"]["passed"] for row in rows),
        "changed": sum(row["changed"] for row in rows),
        "worldChanged": any(row["worldChanged"] for row in rows),
        "taskChanged": any(row["taskChanged"] for row in rows),
        "runs": rows,
    }


def regrade_text(report: dict[str, Any]) -> str:
    if report["total"] == 1 and not report["notRun"]:
        [row] = report["runs"]
        verdict = _movement(row) if row["changed"] else "the same as the stored one"
        summary = Result.from_json(row["now"]).summary(row["title"])
        return as_text([summary, "", *labelled({"Since the run": drift_text(report), "Verdict": verdict})])
    rows = {
        "Since then": drift_text(report),
        "Passed": f"{report['passedBefore']} → {report['passed']} of {report['total']}",
        "Verdicts": f"{report['changed']} changed",
    }
    if report["notRun"]:
        rows["Not run"] = f"{report['notRun']:,}; the batch is unfinished"
    name, agents = task_namer(report["runs"]), {row["agent"] for row in report["runs"]}
    moved = [
        f"{row['runId']}  {one_line(name(row))} {seed_and_size(row['seed'], row['size'])}  {_movement(row)}"
        + (f"  {row['agent']}" if len(agents) > 1 else "")
        + (f"  {one_line(row['now']['error'], 200)}" if row["now"]["status"] == "error" else "")
        for row in report["runs"]
        if row["changed"]
    ]
    rest = [f"… and {len(moved) - _MOST_SHOWN:,} more; --json lists them all."] if len(moved) > _MOST_SHOWN else []
    return as_text(labelled(rows) + section("Changed", moved[:_MOST_SHOWN] + rest))


def _with_judge(result: Result, run: StoredRun, folder: Path, judge: HelperModel | None) -> Result:
    """Stored rulings stand, unless another judge is named. New ones are kept beside the trace, which has ended."""
    later = folder / RULINGS
    stored = run.every(Ruling) + (every(parse_trace(later.read_bytes(), later)[0], Ruling) if later.exists() else [])
    result = with_rulings(result, (one for one in stored if not judge or one["judge"] == judge["model"]))

    def keep(events: list[Event]) -> None:
        with closing(Trace(later)) as trace:
            trace.append(*events)

    return judged(result, run.events, judge, keep) if judge else unheard(result, run.config.get("judge"))


def _verdict(result: Result) -> tuple[str, float]:
    return result.status, result.reward


def _movement(row: dict[str, Any]) -> str:
    return " → ".join(f"{row[when]['status'].upper()} {show_reward(row[when]['reward'])}" for when in ("was", "now"))
