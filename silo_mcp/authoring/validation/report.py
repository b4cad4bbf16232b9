"""The outcome of a validation, as JSON and as text."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.plays import Play
from silo_mcp.authoring.validation.rules import UNAUDITED
from silo_mcp.extras import install_command
from silo_mcp.text import listing, one_line

_MOST_IN_FULL = 30
_MOST_CALLS = 8


@dataclass
class Report:
    environment: str
    seeds: list[int]
    found: list[Finding] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    played: Counter[str] = field(default_factory=Counter)
    """The derived agents, by kind."""
    never_broken: list[str] = field(default_factory=list)
    """The rules of conduct that no wrong agent and no trial call broke."""
    types: str = "skipped"
    """`checked`, `skipped`, or `unavailable` when mypy is not installed."""

    @property
    def findings(self) -> list[Finding]:
        return [finding for finding in self.found if not finding.waived]

    @property
    def waived(self) -> list[Finding]:
        return [finding for finding in self.found if finding.waived]

    @property
    def ok(self) -> bool:
        return all(finding.warning for finding in self.findings)

    @property
    def unaudited(self) -> list[str]:
        """The tasks whose audit a waiver stopped, on some seed."""
        return list(dict.fromkeys(one.task or "" for one in self.found if one.rule == UNAUDITED))

    def count(self, play: Play) -> None:
        self.played[play.kind] += 1
        self.counts["variations" if play.is_meant_to_pass else "wrongAgents"] += 1

    def to_json(self) -> dict[str, Any]:
        names = ("data", "records", "tasks", "tools", "verifiers", "wrongAgents", "variations")
        return {
            "environment": self.environment,
            "ok": self.ok,
            **{name: self.counts[name] for name in names},
            "played": dict(sorted(self.played.items())),
            "unaudited": self.unaudited,
            "rulesNeverBroken": self.never_broken,
            "seeds": self.seeds,
            "types": self.types,
            "findings": [finding.to_json() for finding in self.findings],
            "waived": [finding.to_json() for finding in self.waived],
        }

    def text(self) -> str:
        counts, errors = self.counts, sum(not finding.warning for finding in self.findings)
        verdict = f"OK {self.environment}" if self.ok else f"FAILED {self.environment}: {_count(errors, 'error')}"
        if self.ok and self.unaudited:
            verdict = f"INCOMPLETE {self.environment}: a waiver stopped the audit of {listing(self.unaudited)}"
        lines = [*self._finding_lines(), verdict]
        if counts:
            lines.append(" ".join(f"{name}={counts[name]}" for name in ("data", "tasks", "tools", "verifiers")))
            played = f"{_count(counts['wrongAgents'], 'wrong agent')} and {_count(counts['variations'], 'variation')}"
            lines.append(f"Played {played} on {_seeds(self.seeds)}.")
        if waived := Counter(finding.rule for finding in self.waived):
            rules = listing(f"{count} {rule}" for rule, count in waived.items())
            lines.append(f"Waived {_count(waived.total(), 'finding')}: {rules}.")
        if self.never_broken:
            lines.append(f"No call broke {_count(len(self.never_broken), 'rule')} of conduct; test that each can fire:")
            lines += [f"  {one_line(label, 200)}" for label in self.never_broken]
        if self.types == "unavailable":
            lines.append(f"Types were not checked, as mypy is not installed: {install_command('typecheck')}")
        return "\n".join(lines)

    def _finding_lines(self) -> Iterator[str]:
        shown, brief = Counter[str](), dict[str, list[str]]()
        for finding in self.findings:
            shown[finding.rule] += 1
            if shown[finding.rule] <= _MOST_IN_FULL:
                yield from _in_full(finding)
            else:
                brief.setdefault(finding.rule, []).append(finding.task or _where(finding))
        for rule, names in brief.items():
            yield f"{rule}: {len(names)} more (see --json), in {listing(dict.fromkeys(names), 100)}\n"


def _in_full(finding: Finding) -> Iterator[str]:
    about = ", ".join(filter(None, (finding.task, _seeds(finding.seeds) if finding.seeds else None)))
    yield f"{_where(finding)}: {'warning' if finding.warning else 'error'} [{finding.key}] {about}".rstrip()
    yield f"  {one_line(finding.message, 1000)}"
    calls = list(enumerate(finding.calls, 1))
    # The call that matters is the one with a note, wherever it comes.
    kept = sorted(sorted(calls, key=lambda call: "note" not in call[1])[:_MOST_CALLS])
    for number, call in kept:
        remarks = ", ".join(filter(None, (call.get("note"), call.get("error"))))
        arguments = one_line(json.dumps(call["input"], ensure_ascii=False), 200)
        yield f"    {number}. {call['tool']} {arguments}" + (f"  ← {remarks}" if remarks else "")
    if len(calls) > len(kept):
        yield f"    and {_count(len(calls) - len(kept), 'more call')} (see --json)"
    if finding.answer:
        yield f"    {one_line(finding.answer, 200)}"
    yield f"  Remedy: {finding.remedy}\n"


def _where(finding: Finding) -> str:
    file, line = finding.place
    shown = os.path.relpath(file) if file.is_relative_to(Path.cwd()) else file
    return f"{shown}:{line}" if line else str(shown)


def _seeds(seeds: list[int]) -> str:
    """As `--seeds` takes them."""
    runs = [[seed for _, seed in run] for _, run in groupby(enumerate(sorted(seeds)), lambda pair: pair[1] - pair[0])]
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"seed{'s' * (len(seeds) > 1)} {','.join(spans)}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
