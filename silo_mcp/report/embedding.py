"""Putting runs into a report file, which must stay small enough to open and to send."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from markupsafe import Markup

from silo_mcp.batch.statistics import Row
from silo_mcp.caching import cached_property
from silo_mcp.errors import UsageError
from silo_mcp.report.pages import fragment, render, texts_cut_to
from silo_mcp.report.run_page import Line, RunPage
from silo_mcp.report.timeline import Message, Step
from silo_mcp.runs.folder import TRACE
from silo_mcp.runs.stored_run import StoredRun

MOST_BYTES = 10_000_000
_FRAME_BYTES = 100_000
_MOST_BYTES_AMONG_OTHERS = 1_000_000
# Each is the most characters of one text, and the most steps or changes. Texts give way first.
_CUTS = ((50_000, 10_000), (5_000, 10_000), (500, 5_000), (500, 1_000), (300, 200), (200, 20))


@dataclass
class _Abridged(RunPage):
    """Keeps the first steps and changes, the last steps, and what the checks and the diagnosis point at."""

    most: int = 0

    def steps(self, after: int = 0) -> list[Step]:
        steps, half = super().steps(after), self.most // 2
        cited = sorted(self.suspects)[: self.most]
        kept = {*cited, *(one.get("callId") for check in self.run.checks for one in check["evidence"][:20])}
        return [
            step
            for place, step in enumerate(steps)
            if place < half or place >= len(steps) - half or (step.call and step.call.id in kept)
        ]

    @cached_property
    def lines(self) -> list[Line]:
        cited = {(one["table"], one["id"]) for check in self.run.checks for one in check["evidence"][:20]}
        lines = RunPage(self.run, self.prefix).lines
        return [line for place, line in enumerate(lines) if place < self.most or (line.table, line.key) in cited]

    @property
    def conversation(self) -> list[Message]:
        return super().conversation[: self.most]


def size_of(html: str) -> int:
    return len(html.encode())


def fitted(page: RunPage, room: int) -> Markup:
    """The page's body, cut no more than it must be to fit `room` bytes. The shortest form may still be larger."""
    stored = (page.run.folder / TRACE).stat().st_size if page.run.folder else 0
    if stored < room and size_of(html := fragment("run_parts.html", "whole", page)) <= room:
        return html
    abridged, steps = _Abridged(page.run, page.prefix, project=page.project), len(page.steps())
    for width, most in _CUTS:
        shorter = replace(abridged, most=most)
        left_out = steps - len(shorter.steps()), len(page.lines) - len(shorter.lines)
        with texts_cut_to(width):
            html = fragment("parts.html", "abridged", shorter, *left_out)
        if size_of(html) <= room:
            break
    return html


def run_report(run: StoredRun, project: Path | None = None) -> str:
    page = RunPage(run, project=project)
    return render("run.html", page=page, body=fitted(page, MOST_BYTES - _FRAME_BYTES), live=False)


class Shelf:
    """The pages of the runs that one file holds, by id."""

    def __init__(self, frame: str) -> None:
        """`frame` is the file without any of them."""
        self.pages: dict[str, Markup] = {}
        self._room = MOST_BYTES - _FRAME_BYTES - size_of(frame)

    def add(self, rows: Sequence[Row], among: int = 1) -> bool:
        """All of these runs or none, in no more than one share in `among` of the room, if they can be cut to it."""
        share, pages = min(self._room // (among * len(rows)), _MOST_BYTES_AMONG_OTHERS), dict[str, Markup]()
        with suppress(UsageError):
            for row in rows:
                if row["runId"] not in self.pages:
                    prefix = f"run{len(self.pages) + len(pages) + 1}-"
                    pages[row["runId"]] = fitted(RunPage(StoredRun.open(Path(row["dir"])), prefix), share)
            # Each also gets a heading, and links to it.
            if (size := sum(size_of(html) + 2_000 for html in pages.values())) <= self._room:
                self.pages |= pages
                self._room -= size
                return True
        return False

    @property
    def has_room(self) -> bool:
        """For one more run of an ordinary size, uncut."""
        return self._room > 2 * _FRAME_BYTES
