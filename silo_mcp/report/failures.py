"""A batch's failures, grouped by their most telling diagnosis."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from silo_mcp.batch.statistics import Row
from silo_mcp.errors import UsageError
from silo_mcp.report.diagnosis.rules import Diagnosis, diagnose
from silo_mcp.runs.stored_run import StoredRun


@dataclass
class FailureGroup:
    example: Diagnosis
    """The diagnosis of the first of `runs`."""
    runs: list[Row] = field(default_factory=list)

    @property
    def task_ids(self) -> list[str]:
        return sorted({run["taskId"] for run in self.runs})

    def to_json(self) -> dict[str, Any]:
        return {"code": self.example.code, "title": self.example.title, "runIds": [run["runId"] for run in self.runs]}


def group_failures(rows: Iterable[Row]) -> list[FailureGroup]:
    """The largest group first."""
    groups: dict[str, FailureGroup] = {}
    for row in rows:
        if row["status"] != "pass":
            found = _leading_diagnosis(row)
            groups.setdefault(found.code, FailureGroup(found)).runs.append(row)
    return sorted(groups.values(), key=lambda group: -len(group.runs))


def _leading_diagnosis(row: Row) -> Diagnosis:
    cause = "It has no stored verdict."
    try:
        if row.get("dir") and (found := diagnose(StoredRun.open(Path(row["dir"])))):
            return found[0]
    except UsageError as error:
        cause = str(error)
    return Diagnosis("unreadable", "The run's folder cannot be read", cause, "Run the task again.")
