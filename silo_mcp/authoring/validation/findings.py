"""What validation found, grouped across seeds, and which of it the author has waived."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from silo_mcp.authoring.validation.places import Place
from silo_mcp.authoring.validation.rules import DATA_FILE_REMEDIES, RULES, UNAUDITED
from silo_mcp.text import did_you_mean


@dataclass
class Finding:
    rule: str
    message: str
    place: Place
    subject: str = ""
    """What narrows a waiver to this finding, such as `tool_name.parameter`."""
    task: str | None = None
    seeds: list[int] = field(default_factory=list)
    """The message and the calls are those of the first."""
    calls: list[dict[str, Any]] = field(default_factory=list)
    answer: str | None = None
    warning: bool = False
    waived: str | None = None
    """The author's reason."""

    @property
    def key(self) -> str:
        return f"{self.rule}:{self.subject}" if self.subject else self.rule

    @property
    def remedy(self) -> str:
        in_data_file = self.place.file.suffix == ".jsonl" and self.rule in DATA_FILE_REMEDIES
        return DATA_FILE_REMEDIES[self.rule] if in_data_file else RULES[self.rule].remedy

    def to_json(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "key": self.key,
            "severity": "warning" if self.warning else "error",
            "file": str(self.place.file),
            "line": self.place.line,
            "task": self.task,
            "seeds": self.seeds,
            "message": self.message,
            "calls": self.calls,
            "answer": self.answer,
            "remedy": self.remedy,
        } | ({"reason": self.waived} if self.waived else {})


class Findings:
    def __init__(self) -> None:
        self._found: dict[tuple[Any, ...], Finding] = {}
        self._reasons: dict[str | None, dict[str, str]] = {}

    def __iter__(self) -> Iterator[Finding]:
        for finding in self._found.values():
            finding.waived = self.reason_for(finding)
            yield finding

    def add(self, finding: Finding) -> None:
        # From seed to seed the ids and figures in a message differ, but the flaw is one.
        wording = None if finding.seeds else finding.message
        first = self._found.setdefault((finding.key, finding.task, finding.place, wording), finding)
        first.seeds += [seed for seed in finding.seeds if seed not in first.seeds]

    def waive(self, waivers: Any, task: str | None, place: Place) -> None:
        """Take a task's waivers, or with None the world's, which hold for all of its tasks too."""
        if not isinstance(waivers, Mapping):
            self.add(Finding("waiver", f"`waivers` is a {type(waivers).__name__}, not a dict.", place))
            return
        for key, reason in waivers.items():
            rule = str(key).partition(":")[0]
            if rule not in RULES:
                self.add(Finding("waiver", f"There is no rule called {rule}.{did_you_mean(rule, RULES)}", place))
            elif rule == UNAUDITED:
                self.add(Finding("waiver", f"{UNAUDITED} cannot be waived.", place))
            elif not isinstance(reason, str) or not reason.strip():
                self.add(Finding("waiver", f"The waiver of {key} gives no reason.", place))
            else:
                self._reasons.setdefault(task, {})[key] = reason

    def is_found_or_waived(self, rule: str, subject: str, task: str) -> bool:
        like = Finding(rule, "", Place(Path()), subject, task)
        return bool(self.reason_for(like)) or any(found[:2] == (like.key, task) for found in self._found)

    def reason_for(self, finding: Finding) -> str | None:
        reasons = self._reasons.get(None, {}) | self._reasons.get(finding.task, {})
        for key, reason in reasons.items():
            if key == finding.rule or (":" in key and f"{finding.key}.".startswith(f"{key}.")):
                return reason
        return None
