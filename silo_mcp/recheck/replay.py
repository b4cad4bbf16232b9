"""Putting a stored run's starting situation into today's world. Nothing here writes to the run's folder."""

from pathlib import Path
from typing import Any

from silo_mcp.project.suite import Suite
from silo_mcp.report.phrases import compact, count, show_call
from silo_mcp.report.terminal import as_text, labelled, section
from silo_mcp.runs.rebuilding import rebuild
from silo_mcp.runs.stored_run import StoredCall, StoredRun
from silo_mcp.text import one_line
from silo_mcp.world.diff import differences

_MOST_DIFFERENCES = 10


def project_for(run: StoredRun, project: Path) -> Path:
    """The project that was named, if it holds the run's world; else the one that the run was made in."""
    recorded = run.header.get("project")
    if (project / "worlds" / run.environment).is_dir() or not (recorded and Path(recorded).is_dir()):
        return project.resolve()
    return Path(recorded)


def suite_for(run: StoredRun, project: Path) -> Suite:
    return Suite.load(run.environment, project_for(run, project))


def changed_since(run: StoredRun, suite: Suite) -> dict[str, bool]:
    suite.task(run.task_id)
    return {
        "worldChanged": suite.environment.fingerprint != run.header["worldFingerprint"],
        "taskChanged": suite.fingerprint(run.task_id) != run.header["taskFingerprint"],
    }


def drift_text(drift: dict[str, Any]) -> str:
    changed = " and ".join(f"the {what}" for what in ("world", "task") if drift[f"{what}Changed"])
    return f"{changed or 'neither the world nor the task'} changed"


def replay(run: StoredRun, suite: Suite) -> dict[str, Any]:
    """Execute the calls again, up to the first whose result or changes differ."""
    drift = changed_since(run, suite)
    again = StoredRun(rebuild(suite, run.events).events(), None).calls
    divergence = next(filter(None, map(_divergence, run.calls, again)), None)
    return {"runId": run.id, "calls": len(run.calls), **drift, "diverged": bool(divergence), "divergence": divergence}


def replay_text(run: StoredRun, report: dict[str, Any]) -> str:
    divergence, calls = report["divergence"], count(report["calls"], "call")
    verdict = f"DIVERGED at call {divergence['callId']} of {calls}" if divergence else f"IDENTICAL in {calls}"
    lines = labelled({"Task": run.title, "Since the run": drift_text(report), "Replay": verdict})
    if divergence:
        found = divergence["differences"]
        shown = [f"{one_line(one['at'])}: was {compact(one['was'])}, now {compact(one['now'])}" for one in found]
        rest = [f"… and {len(found) - _MOST_DIFFERENCES} more"] if len(found) > _MOST_DIFFERENCES else []
        crash = (divergence["traceback"] or "").splitlines()
        lines += section(show_call(run.calls[divergence["callId"] - 1]), shown[:_MOST_DIFFERENCES] + rest + crash)
    return as_text(lines)


def _divergence(was: StoredCall, now: StoredCall) -> dict[str, Any] | None:
    old, new = (
        {"isError": one.is_error, "output": one.output, "reply": one.event.get("reply"), "changes": one.changes}
        for one in (was, now)
    )
    if was.is_error != now.is_error:
        found = [{"at": name, "was": old[name], "now": new[name]} for name in ("isError", "output")]
    else:
        found = [{"at": ".".join(path), "was": before, "now": after} for path, before, after in differences(old, new)]
    crash = now.event["crash"]["traceback"] if "crash" in now.event else None
    return {"callId": was.id, "tool": was.tool, "differences": found, "traceback": crash} if found else None
