"""A batch's page: its figures, the task-by-trial grid, the pass^k plot and its failures."""

from contextlib import suppress
from itertools import chain, zip_longest
from pathlib import Path

from silo_mcp.batch.statistics import Row, grouped, task_namer
from silo_mcp.batch.summary import Summary
from silo_mcp.errors import UsageError
from silo_mcp.report.batch_tables import batch_tables, progress_notes, task_label
from silo_mcp.report.failures import FailureGroup, group_failures
from silo_mcp.report.pages import render
from silo_mcp.report.run_page import RunPage
from silo_mcp.report.terminal import idle_baseline
from silo_mcp.runs.folder import TRACE
from silo_mcp.runs.stored_run import StoredRun

# A file must stay small enough to open and to send, however large its batch.
_MOST_EMBEDDED_RUNS = 100
_MOST_EMBEDDED_BYTES = 10_000_000


def batch_report(summary: Summary, live: bool = False) -> str:
    """A live page links to each run's own page; a file carries a sample of the runs inside it."""
    groups = group_failures(summary["runs"])
    name = task_namer(summary["runs"])
    in_order = sorted(summary["runs"], key=lambda row: (row.get("size", 1), row["seed"], row["trial"]))
    # `summarise` lists the tasks in this order.
    by_task = [runs for _, runs in sorted(grouped(in_order, lambda row: (name(row), row["agent"])).items())]
    embedded = [] if live else _embedded(summary["runs"], groups)
    if live:
        links = {row["runId"]: f"/runs/{row['runId']}" for row in summary["runs"] if row["runId"]}
    else:
        links = {page.run.id: f"#{page.prefix}top" for page in embedded}
    return render(
        "batch.html",
        batch=summary,
        groups=groups,
        grid=[("  ".join(task_label(task)), task, runs) for task, runs in zip(summary["tasks"], by_task, strict=True)],
        task_name=name,
        tasks=len(set(map(name, summary["runs"]))),
        tables=batch_tables(summary),
        notes=progress_notes(summary),
        embedded=embedded,
        links=links,
        idle=idle_baseline(summary),
        live=live,
    )


def _embedded(rows: list[Row], groups: list[FailureGroup]) -> list[RunPage]:
    """Failures first, taken in turn from each diagnosis so that every one has an example."""
    in_turn = filter(None, chain.from_iterable(zip_longest(*(group.runs for group in groups))))
    pages, room = list[RunPage](), _MOST_EMBEDDED_BYTES
    for row in chain(in_turn, (row for row in rows if row["status"] == "pass")):
        if len(pages) == _MOST_EMBEDDED_RUNS or room <= 0:
            break
        with suppress(UsageError):
            if row.get("dir"):
                pages.append(RunPage(StoredRun.open(Path(row["dir"])), f"run{len(pages) + 1}-"))
                room -= (Path(row["dir"]) / TRACE).stat().st_size
    return pages
