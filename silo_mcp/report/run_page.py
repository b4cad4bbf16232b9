"""What a run's page shows, and how its parts link to each other."""

from dataclasses import dataclass
from typing import Any

from silo_mcp.caching import cached_property
from silo_mcp.grading.results import CheckResult
from silo_mcp.report.diagnosis.rules import Diagnosis, diagnose
from silo_mcp.report.pages import render
from silo_mcp.report.reproduce import reproduce_command
from silo_mcp.report.timeline import Step, timeline
from silo_mcp.report.usage import run_usage
from silo_mcp.runs.stored_run import StoredRun
from silo_mcp.runs.usage import usage_of
from silo_mcp.world.diff import SCALARS


@dataclass(frozen=True, slots=True)
class Line:
    """One line of the before-and-after table: a changed field, or a record added or removed."""

    anchor: str
    table: str
    key: Any
    op: str
    field: str | None
    old: Any
    new: Any
    call: int


@dataclass(frozen=True, slots=True)
class Pointer:
    """Where a failed check's evidence is on the page."""

    label: str
    anchor: str | None
    call: int | None


@dataclass
class RunPage:
    run: StoredRun
    prefix: str = ""
    """Keeps anchors apart when one file holds several runs."""
    steps_url: str | None = None
    """Where to fetch a step's content when it is opened; None puts it all in the page."""

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return diagnose(self.run)

    @cached_property
    def lines(self) -> list[Line]:
        found: list[Line] = []
        for row in self.run.changes:
            parts: list[tuple[str | None, Any, Any, int]] = [(None, row.before, row.after, row.call)]
            if row.op == "update":
                parts = [(".".join(one.path), one.old, one.new, one.call) for one in row.fields()]
            for field, old, new, call in parts:
                anchor = f"{self.prefix}change-{len(found) + 1}"
                found.append(Line(anchor, row.table, row.key, row.op, field, old, new, call))
        return found

    @cached_property
    def forbidden(self) -> set[str | None]:
        """The anchors of the changes that broke a guard."""
        return {pointer.anchor for guard in self.run.failed("guard") for pointer in self.pointers(guard)}

    @cached_property
    def suspects(self) -> set[int]:
        """The calls that a diagnosis points at."""
        return {call for found in self.diagnoses for call in found.calls}

    @property
    def usage(self) -> dict[str, str]:
        return run_usage(usage_of(self.run.events))

    @property
    def command(self) -> str:
        return reproduce_command(self.run)

    def steps(self, after: int = 0) -> list[Step]:
        return list(timeline(self.run, after))

    def pointers(self, check: CheckResult) -> list[Pointer]:
        pointers = []
        for one in check["evidence"]:
            line = self._line_at.get((one["table"], one["id"], one.get("field")))
            label = " ".join(str(part) for part in (one["id"], one.get("field")) if part not in (None, SCALARS))
            pointers.append(Pointer(label, line.anchor if line else None, line.call if line else one.get("callId")))
        return pointers

    @cached_property
    def _line_at(self) -> dict[tuple[str, Any, str | None], Line]:
        """By record and field; without a field, a record's first line."""
        return {(line.table, line.key, field): line for line in self.lines[::-1] for field in (line.field, None)}


def run_report(run: StoredRun) -> str:
    return render("run.html", page=RunPage(run), live=False)
