"""What `show --json` prints."""

from pathlib import Path
from typing import Any

from silo_mcp.batch.summary import Summary
from silo_mcp.report.diagnosis.rules import diagnose
from silo_mcp.report.failures import group_failures
from silo_mcp.report.reproduce import reproduce_command
from silo_mcp.runs.stored_run import StoredRun
from silo_mcp.runs.usage import usage_of
from silo_mcp.world.diff import state_diff


def run_document(folder: Path) -> dict[str, Any]:
    """The fields of `run.json` and `result.json`, with the diff and the diagnosis."""
    run = StoredRun.open(folder)
    return {
        **run.header,
        **(run.result.to_json() if run.result else {"status": run.status, "passed": False}),
        "usage": usage_of(run.events),
        "diff": state_diff(run.changes),
        "diagnosis": [found.to_json() for found in diagnose(run)],
        "reproduce": reproduce_command(run),
        "dir": str(folder),
    }


def batch_document(summary: Summary) -> dict[str, Any]:
    return {**summary, "failures": [group.to_json() for group in group_failures(summary["runs"])]}
