"""A batch's failures, grouped by their most telling diagnosis."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from silo_mcp.batch.statistics import Row, task_namer
from silo_mcp.errors import UsageError
from silo_mcp.report.diagnosis.rules import Diagnosis, diagnose
from silo_mcp.runs.events import Status
from silo_mcp.runs.folder import RESULT
from silo_mcp.runs.stored_run import StoredRun
from silo_mcp.text import shorten


@dataclass
class FailureGroup:
    example: Diagnosis
    """The diagnosis of the first of `runs`."""
    runs: list[Row] = field(default_factory=list)
    task_ids: list[str] = field(default_factory=list)
    """As `WORLD/ID` in a batch of several worlds."""
    agents: Counter[str] = field(default_factory=Counter)
    """Each agent's share of `runs`, in a batch of several."""

    def to_json(self) -> dict[str, Any]:
        return {"code": self.example.code, "title": self.example.title, "runIds": [run["runId"] for run in self.runs]}


def group_failures(rows: Sequence[Row], status: Status | None = None) -> list[FailureGroup]:
    """Of a whole batch's rows, those with `status`, or all that did not pass. The largest group first."""
    groups: dict[str, FailureGroup] = {}
    for row in rows:
        if row["status"] != "pass" and status in (None, row["status"]):
            found = leading_diagnosis(row)
            groups.setdefault(found.code, FailureGroup(found)).runs.append(row)
    name, several_agents = task_namer(rows), len({row["agent"] for row in rows}) > 1
    for group in groups.values():
        group.task_ids = sorted(set(map(name, group.runs)))
        group.agents.update(row["agent"] for row in group.runs if several_agents)
    return sorted(groups.values(), key=lambda group: -len(group.runs))


def leading_diagnosis(row: Row) -> Diagnosis:
    """In brief. It is remembered, as the page of a running batch is made again and again."""
    verdict = Path(row["dir"], RESULT) if row.get("dir") else None
    return _diagnosed(row.get("dir"), verdict.stat().st_mtime_ns if verdict and verdict.exists() else None)


@lru_cache(maxsize=50_000)
def _diagnosed(folder: str | None, graded_at: int | None) -> Diagnosis:
    cause = "It has no stored verdict."
    try:
        if folder and (found := diagnose(StoredRun.open(Path(folder)))):
            return replace(found[0], evidence=shorten(found[0].evidence, 400), traceback=None)
    except UsageError as error:
        cause = str(error)
    return Diagnosis("unreadable", "The run's folder cannot be read", cause, "Run the task again.")
