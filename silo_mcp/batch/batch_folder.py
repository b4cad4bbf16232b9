"""A batch's folder: `batches/<batchId>/` among the runs, with `plan.json` and `summary.json`.

The runs' own folders are the record of what has been done, so an interruption at any moment loses nothing.
"""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from silo_mcp.batch.plan import Plan, Trial
from silo_mcp.batch.statistics import Row
from silo_mcp.batch.summary import Summary, migrate_summary, summary_of
from silo_mcp.errors import UsageError
from silo_mcp.redaction import redact_command
from silo_mcp.runs.events import StoredResult, size_in
from silo_mcp.runs.folder import (
    FORMAT_VERSION,
    RESULT,
    RUN,
    RunHeader,
    read_events,
    read_json,
    read_outline,
    require_readable,
    write_json,
)
from silo_mcp.runs.store import run_index
from silo_mcp.runs.usage import Usage, usage_of
from silo_mcp.text import listing

PLAN, SUMMARY = "plan.json", "summary.json"
LATEST = "latest"


def batch_folder(runs_dir: Path, batch_id: str) -> Path:
    return runs_dir / "batches" / batch_id


def list_batches(dirs: list[Path]) -> list[Path]:
    """Newest first."""
    plans = (plan for runs_dir in dirs for plan in runs_dir.glob(f"batches/batch-*/{PLAN}"))
    return sorted((plan.parent for plan in plans), key=lambda folder: folder.name, reverse=True)


def find_batch(reference: str | None, dirs: list[Path]) -> Path | None:
    """The folder for a batch's id, a unique prefix of one, a path or `latest`; None if that names no batch."""
    if reference == LATEST:
        return next(iter(list_batches(dirs)), None)
    if not reference or len(reference) > 1000:
        return None
    if not reference.startswith("batch-") or "/" in reference or Path(reference).is_dir():
        try:
            return Path(reference).resolve() if (Path(reference) / PLAN).is_file() else None
        except (OSError, ValueError):
            return None
    matches = [folder for folder in list_batches(dirs) if folder.name.startswith(reference)]
    if len(matches) > 1:
        raise UsageError(f"'{reference}' begins {len(matches)} batch ids: {listing((m.name for m in matches), 4)}.")
    return matches[0] if matches else None


def write_plan(folder: Path, plan: Plan, planned: int) -> None:
    stored = asdict(plan)
    for agent in stored["agents"]:
        agent["command"] = redact_command(agent["command"])
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / PLAN, {"formatVersion": FORMAT_VERSION, "planned": planned, "plan": stored})


def read_plan(folder: Path) -> Plan:
    stored = read_json(folder / PLAN)
    require_readable(stored["formatVersion"], f"The batch in {folder}")
    return Plan.from_json(stored["plan"])


def row_of(
    folder: Path,
    trial: Trial,
    result: StoredResult,
    duration_ms: float | None,
    usage: Usage | None = None,
    attempts: int = 1,
    fingerprints: list[str] | None = None,
) -> Row:
    """Without the worker's `usage`, it is read from the trace, which does not know the reference's calls."""
    if not fingerprints:
        header: RunHeader = read_json(folder / RUN)
        fingerprints = [header["worldFingerprint"], header["taskFingerprint"]]
    return {
        "runId": folder.name,
        "environment": trial.environment,
        "agent": trial.agent,
        "taskId": trial.task_id,
        "seed": trial.seed,
        "size": trial.size,
        "trial": trial.number,
        "status": result["status"],
        "passed": result["passed"],
        "reward": result["reward"],
        "progress": result["progress"],
        "terminationReason": result["terminationReason"],
        "metrics": result["metrics"],
        "durationMs": duration_ms,
        "usage": usage or usage_of(read_events(folder)),
        "attempts": attempts,
        "worldFingerprint": fingerprints[0],
        "taskFingerprint": fingerprints[1],
        "dir": str(folder),
    }


class Progress(NamedTuple):
    rows: dict[Trial, Row]
    """The trials that have a verdict."""
    set_aside: dict[Trial, list[Row]]
    """The attempts that were interrupted, or do not count for another reason."""
    pending: list[Path]
    """Those among them that the agent finished, and that lack only their verdict."""


def read_progress(runs_dir: Path, plan: Plan) -> Progress:
    progress, stored = Progress({}, {}, []), batch_folder(runs_dir, plan.batch_id) / SUMMARY
    # Only the summary knows the reference's calls.
    usages = {row["runId"]: row.get("usage") for row in read_json(stored)["runs"]} if stored.exists() else {}
    for run_id, _ in reversed(run_index([runs_dir], f"-{plan.owner}-")):
        folder = runs_dir / run_id
        if (folder / RESULT).exists():
            run, result = read_outline(folder)
            assert result
            config = run["config"]
            trial = Trial(
                run["environment"], config["agent"], run["taskId"], run["seed"], config["trial"], size_in(config)
            )
            attempts = len(progress.set_aside.get(trial, ())) + 1
            row = row_of(folder, trial, result.to_json(), run["durationMs"], usages.get(run_id), attempts)
            is_void = result.termination_reason == "interrupted" or run_id in plan.voided
            if is_void or result.pending:
                progress.set_aside.setdefault(trial, []).append(row)
                progress.pending.extend([] if is_void else [folder])
            else:
                progress.rows[trial] = row
    return progress


def make_summary(plan: Plan, rows: Iterable[Row], planned: int, set_aside: dict[Trial, list[Row]]) -> Summary:
    rows, agents = list(rows), [agent.name for agent in plan.agents]
    unscored = [row["usage"] for attempts in set_aside.values() for row in attempts]
    summary = summary_of(plan.batch_id, list(plan.tasks), agents, rows, planned, unscored)
    if command := next((agent.command for agent in plan.agents if agent.command), None):
        summary["command"] = redact_command(command)
    if (idle_passes := {(world, one) for world, tasks in plan.no_change_tasks.items() for one in tasks}) and rows:
        summary["idleBaseline"] = sum((row["environment"], row["taskId"]) in idle_passes for row in rows) / len(rows)
    return summary


def read_summary(folder: Path) -> Summary:
    """The stored summary or, for a batch that is under way or was killed, the summary so far."""
    runs_dir, plan = folder.parent.parent, read_plan(folder)
    if not (folder / SUMMARY).exists():
        rows, set_aside, _ = read_progress(runs_dir, plan)
        return make_summary(plan, rows.values(), read_json(folder / PLAN)["planned"], set_aside)
    summary: Summary = read_json(folder / SUMMARY)
    if folder.parent.name == "batches":  # the runs folder may have been moved, as CI artefacts are
        for row in summary["runs"]:
            row["dir"] = f"{runs_dir / Path(row['runId']).name}"
    return migrate_summary(summary, len(plan.voided))
