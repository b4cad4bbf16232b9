"""What a rule finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from silo_mcp.grading.results import CheckResult


@dataclass(frozen=True, slots=True)
class Diagnosis:
    code: str
    title: str
    """The same for every run with this code, so that a batch can be grouped by it."""
    evidence: str
    next_step: str
    calls: tuple[int, ...] = ()
    """The calls to look at."""
    traceback: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "title": self.title,
            "evidence": self.evidence,
            "nextStep": self.next_step,
            "calls": list(self.calls),
            "traceback": self.traceback,
        }


def describe_checks(checks: Iterable[CheckResult]) -> str:
    return "\n".join(check["label"] + (f": {check['detail']}" if check["detail"] else "") for check in checks)
