"""A batch's page: how far it got, what was run, its figures, its failures and the grid of its trials."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, groupby, zip_longest
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple

from silo_mcp.batch.batch_folder import SUMMARY, read_plan
from silo_mcp.batch.plan import Plan, Trial
from silo_mcp.batch.statistics import Row, standing_of
from silo_mcp.batch.summary import Summary
from silo_mcp.caching import cached_property
from silo_mcp.redaction import REDACTED
from silo_mcp.report.batch_tables import agent_label, batch_tables, progress_notes
from silo_mcp.report.catalogue import batch_summary, read_entry
from silo_mcp.report.embedding import Shelf
from silo_mcp.report.failures import FailureGroup, group_failures, leading_diagnosis
from silo_mcp.report.pages import render
from silo_mcp.report.phrases import STANDINGS, compact, count
from silo_mcp.report.reproduce import command_line
from silo_mcp.report.terminal import idle_baseline
from silo_mcp.report.usage import dollars
from silo_mcp.runs.folder import reading
from silo_mcp.runs.limits import DEFAULT_MAX_TOOL_CALLS, DEFAULT_RUN_TIMEOUT
from silo_mcp.runs.owners import is_alive
from silo_mcp.text import listing, seed_and_size, shorten

State = Literal["running", "stopped", "finished"]
_MOST_CELLS = 4_000
# Worst first, which is how the grid sorts them.
_TONES = {
    "never": "fail",
    "flaky": "mixed",
    "ungraded": "error",
    "unfinished": "missing",
    "not run": "missing",
    "solid": "pass",
}


class Cell(NamedTuple):
    size: int
    seed: int
    trial: int
    row: Row | None
    """None if the trial has not been run."""


@dataclass
class GridRow:
    """One agent's trials of one task."""

    name: str
    agent: str
    runs: list[Row] = field(default_factory=list)
    missing: int = 0
    cells: list[Cell] = field(default_factory=list)
    """Those that are drawn."""

    @cached_property
    def title(self) -> str:
        titles = (read_entry(Path(row["dir"]))["title"] for row in self.runs)
        return str(next(filter(None, titles), ""))

    @cached_property
    def tally(self) -> Counter[str]:
        return Counter(row["status"] for row in self.runs)

    @property
    def reward(self) -> float | None:
        return fmean(row["reward"] or 0 for row in self.runs) if self.runs else None

    @cached_property
    def standing(self) -> tuple[str, str, int]:
        """Its words, its tone and its rank. Only `flaky` is certain while trials are missing."""
        found: str = standing_of(self.runs) if self.runs else "not run"
        if self.missing and found in ("solid", "never"):
            found = "unfinished"
        return STANDINGS.get(found, found), _TONES[found], list(_TONES).index(found)

    @property
    def by_seed(self) -> list[tuple[tuple[int, int], list[Cell]]]:
        return [(key, list(cells)) for key, cells in groupby(self.cells, lambda cell: (cell.size, cell.seed))]


@dataclass
class BatchPage:
    folder: Path
    plan: Plan
    summary: Summary
    state: State

    @classmethod
    def open(cls, folder: Path) -> "BatchPage":
        """Raises `UsageError` if the folder is missing, damaged or of a newer format."""
        with reading(folder, "batch"):
            # Asked first, so that a batch which ends meanwhile is never taken for one that was stopped.
            plan, running = read_plan(folder), is_running(folder)
            summary = batch_summary(folder)
            state: State = "running" if running else "stopped" if summary["notRun"] else "finished"
        return cls(folder, plan, summary, state)

    @property
    def verdict(self) -> tuple[str, str]:
        """Its words and its tone. Only a finished batch has a score for a verdict."""
        batch = self.summary
        if self.state != "finished":
            words = "running:" if self.state == "running" else "stopped after"
            return f"{words} {batch['total']:,} of {batch['planned']:,}", self.state
        words = f"{batch['passed']:,} / {batch['total']:,} passed"
        words += f", {count(batch['errors'], 'error')}" if batch["errors"] else ""
        return words, "fail" if batch["failed"] else "error" if batch["errors"] else "pass"

    @property
    def agent(self) -> str:
        return shorten(agent_label(self.summary), 200)

    @property
    def resume(self) -> str:
        runs_dir, command = self.folder.parent.parent, self.summary.get("command", [])
        again = ["--", *command] if any(REDACTED in word for word in command) else []
        return command_line("run", "--resume", self.plan.batch_id, "--runs-dir", str(runs_dir), *again)

    @property
    def settings(self) -> dict[str, str]:
        """What was run, by label."""
        plan, config, lines = self.plan, self.plan.config, {}
        for number, agent in enumerate(plan.agents, 1):
            options = [f"{name} {value}" for name, value in agent.model.items()]
            label = f"Agent {number}" if len(plan.agents) > 1 else "Agent"
            lines[label] = ", ".join([shlex.join(agent.command) or agent.name, *options])
        calls, seconds = config.get("maxToolCalls"), config.get("timeout")
        judge, user, parent = config.get("judge"), config.get("user"), config.get("parent")
        recorded = all(agent.parsed.kind == "calls" for agent in plan.agents)
        situations = plan.episodes or [("", "", row["seed"], row["size"]) for row in self.summary["runs"] if recorded]
        sizes = [one[3] for one in situations] or plan.sizes
        own = "unless a task sets its own"
        lines |= {
            "System prompt": shorten(plan.agents[0].system_prompt or "", 2000),
            "Tasks": ", ".join(f"{len(tasks):,} in {world}" for world, tasks in plan.tasks.items()),
            "Seeds": _ranges([one[2] for one in situations] or plan.seeds),
            "Sizes": _ranges(sizes) if max(sizes) > 1 else "",
            "Runs of each": "" if recorded else str(plan.repeats),
            "Faults": ", ".join(f"{kind}={rate:g}" for kind, rate in (config.get("faults") or {}).items()) or "none",
            "Call limit": str(calls or f"{DEFAULT_MAX_TOOL_CALLS}, {own}"),
            "Time limit": f"{seconds:g} s" if seconds else f"{DEFAULT_RUN_TIMEOUT:g} s, {own}",
            "Cost limit": "" if plan.max_cost is None else dollars(plan.max_cost),
            "Prices": compact(config["prices"], 500) if "prices" in config else "",
            "Judge": judge["model"] if judge else "",
            "User": user["model"] if user else "",
            "Servers": ", ".join(config.get("servers") or ()),
            "Tools": ", ".join(config.get("tools") or ()),
            "Task tools": "hidden" if config.get("taskTools") is False else "",
            "Forked from": f"{parent['runId']}, after {count(parent['call'], 'call')}" if parent else "",
        }
        return {label: text for label, text in lines.items() if text}

    @cached_property
    def groups(self) -> dict[str, list[FailureGroup]]:
        rows = self.summary["runs"]
        return {"fail": group_failures(rows, "fail"), "error": group_failures(rows, "error")}

    @cached_property
    def grid(self) -> list[GridRow]:
        runs, missing = defaultdict[tuple[str, str], list[Row]](list), Counter[tuple[str, str]]()
        cells = defaultdict[tuple[str, str], list[Cell]](list)
        for row in self.summary["runs"]:
            key = self.task_name(row["environment"], row["taskId"]), row["agent"]
            runs[key].append(row)
            cells[key].append(Cell(row["size"], row["seed"], row["trial"], row))
        for trial in self._missing():
            key = self.task_name(trial.environment, trial.task_id), trial.agent
            missing[key] += 1
            if missing[key] <= _MOST_CELLS:
                cells[key].append(Cell(trial.size, trial.seed, trial.number, None))
        # A plan does not hold the lines of a file of recorded calls.
        if (unplaced := self.summary["notRun"] - missing.total()) > 0:
            missing["Recorded calls", ""], cells["Recorded calls", ""] = unplaced, []
        most = _MOST_CELLS if self.summary["planned"] <= _MOST_CELLS else max(_MOST_CELLS // len(cells), 1)
        return [GridRow(*key, runs[key], missing[key], _drawn(cells[key], most)) for key in sorted(cells)]

    @property
    def drawn(self) -> list[Row]:
        return [cell.row for task in self.grid for cell in task.cells if cell.row]

    def task_name(self, world: str, task_id: str) -> str:
        return f"{world}/{task_id}" if len(self.plan.tasks) > 1 else task_id

    def label(self, row: Row) -> str:
        agent = f", {shorten(row['agent'])}" if len(self.plan.agents) > 1 else ""
        task = self.task_name(row["environment"], row["taskId"])
        return f"{task} {seed_and_size(row['seed'], row['size'])}, trial {row['trial']}{agent}"

    def _missing(self) -> Iterable[Trial]:
        done = {
            Trial(row["environment"], row["agent"], row["taskId"], row["seed"], row["trial"], row["size"])
            for row in self.summary["runs"]
        }
        return (trial for trial in self.plan.live_trials() if trial not in done) if self.summary["notRun"] else ()


def is_running(folder: Path) -> bool:
    """A batch has no summary while it runs."""
    return not (folder / SUMMARY).exists() and is_alive(folder.parent.parent, folder.name.rpartition("-")[2])


def batch_html(page: BatchPage, *, live: bool, **more: object) -> str:
    """A live page links to each run's own page; a file holds as many of them as fit."""
    context = {
        "page": page,
        "batch": page.summary,
        "tables": batch_tables(page.summary),
        "notes": progress_notes(page.summary),
        "idle": idle_baseline(page.summary),
        "why": {row["runId"]: leading_diagnosis(row) for row in page.drawn if row["status"] != "pass"},
        "live": live,
    } | more
    frame = render("batch.html", **context, inside={})
    return frame if live else render("batch.html", **context, inside=_shelved(page, frame).pages)


def _shelved(page: BatchPage, frame: str) -> Shelf:
    """First a run of every task, a failure if it has one. Then failures, from each diagnosis in turn, and passes."""
    shelf, drawn = Shelf(frame), {row["runId"]: row for row in page.drawn}
    for place, task in enumerate(page.grid):
        runs = sorted((cell.row for cell in task.cells if cell.row), key=lambda row: row["status"] == "pass")
        any(shelf.add([row], among=len(page.grid) - place) for row in runs)
    in_turn = zip_longest(*(group.runs for groups in page.groups.values() for group in groups))
    for row in chain(filter(None, chain.from_iterable(in_turn)), drawn.values()):
        if shelf.has_room and row["runId"] in drawn:
            shelf.add([row])
    return shelf


def _drawn(cells: list[Cell], most: int) -> list[Cell]:
    """Of too many, failures are kept first, and trials that were not run last."""
    kept = sorted(cells, key=lambda cell: cell.row["status"] == "pass" if cell.row else 2)[:most]
    return sorted(kept, key=lambda cell: (cell.size, cell.seed, cell.trial))


def _ranges(numbers: Iterable[int]) -> str:
    """As `--seeds` takes them: `0-4, 7`."""
    stretches = groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in stretch] for _, stretch in stretches)
    return listing((f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans), 20)
