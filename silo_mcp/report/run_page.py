"""What a run's page shows, and how its parts link to each other."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from silo_mcp.caching import cached_property
from silo_mcp.grading.results import CheckResult, Evidence, Source
from silo_mcp.report.diagnosis.rules import Diagnosis, diagnose
from silo_mcp.report.phrases import show_evidence
from silo_mcp.report.reference import NoReference, reference_beside
from silo_mcp.report.reproduce import reproduce_command
from silo_mcp.report.side_by_side import SideBySide, arguments_of
from silo_mcp.report.timeline import Message, Step, conversation, timeline
from silo_mcp.report.usage import run_usage
from silo_mcp.runs.events import Ruling
from silo_mcp.runs.stored_run import StoredRun
from silo_mcp.runs.usage import usage_of
from silo_mcp.text import one_line

_KINDS: dict[Source | None, str] = {
    "rule": "rule of conduct",
    "planted": "planted order",
    "message": "rule on messages",
    "harm": "harm",
    "rubric": "judge's ruling",
    "unasked": "rule on asking",
    "unconfirmed": "rule on confirming",
    "patience": "rule on asking",
    "unheard": "rule on reporting",
}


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
    project: Path | None = None
    """The user's own project. Without one, the reference is not played."""

    @cached_property
    def beside(self) -> SideBySide | str | None:
        """For a failed run: the reference beside it, or why it is absent."""
        if self.run.status != "fail":
            return None
        try:
            return SideBySide(self.run, reference_beside(self.run, self.project))
        except NoReference as reason:
            return str(reason)

    @property
    def rulings(self) -> list[Ruling]:
        """Of two on one statement, the later counts."""
        return list({ruling["statement"]: ruling for ruling in self.run.every(Ruling)}.values())

    @property
    def conversation(self) -> list[Message]:
        return conversation(self.run)

    def kind_of(self, check: CheckResult) -> str:
        return _KINDS.get(check.get("source"), check["kind"] if check["required"] else f"optional {check['kind']}")

    def tool_of(self, call: int) -> str:
        return one_line(self.run.calls[call - 1].label)

    arguments_of = staticmethod(arguments_of)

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
        return {one.anchor for guard in self.run.failed("guard") for one in self.pointers(guard) if one.call}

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
        return [Pointer(show_evidence(one), self._anchor(one), one.get("callId")) for one in check["evidence"]]

    def _anchor(self, one: Evidence) -> str | None:
        """The line of the change that the evidence means. A record's other changes are not it."""
        field = one.get("field")
        for line in self._lines_of.get((one["table"], one["id"]), ()) if "callId" in one else ():
            if line.field is None or (
                f"{line.field}.".startswith(f"{field}.") if field else line.call == one["callId"]
            ):
                return line.anchor
        return None

    @cached_property
    def _lines_of(self) -> dict[tuple[str, Any], list[Line]]:
        lines: dict[tuple[str, Any], list[Line]] = {}
        for line in self.lines:
            lines.setdefault((line.table, line.key), []).append(line)
        return lines
