"""What `run` prints while a batch is under way, and the JUnit file that it leaves."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from silo_mcp.batch.junit import Case, junit_xml
from silo_mcp.batch.statistics import Row
from silo_mcp.batch.summary import Summary

# Past this many, failures are only counted and grouped in the summary.
_MOST_FAILURES_SHOWN = 10


@contextmanager
def following(planned: int, done: int, *, quiet: bool) -> Iterator[Callable[[Row], None]]:
    """Prints a lone run, or a batch's first failures, as they come; with a bar when stderr is a terminal."""
    failures = 0

    with _bar(planned, done) as advance:

        def on_row(row: Row) -> None:
            nonlocal failures
            failures += not row["passed"]
            advance(failures)
            if not quiet and (planned == 1 or (not row["passed"] and failures <= _MOST_FAILURES_SHOWN)):
                from silo_mcp.report.terminal import run_text

                print(f"\n{run_text(Path(row['dir']))}", flush=True)

        yield on_row


@contextmanager
def _bar(planned: int, done: int) -> Iterator[Callable[[int], None]]:
    if planned == 1 or not sys.stderr.isatty():
        yield lambda failures: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "{task.description}"
    # Rich sends redirected output to its own console, which is right only if both go to the same terminal.
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("", total=planned, completed=done)
        yield lambda failures: bar.update(task, advance=1, description=f"{failures} failed" if failures else "")


def write_junit(path: Path, summary: Summary) -> None:
    from silo_mcp.report.terminal import failure_text

    cases: list[Case] = [
        {**row, "message": "" if row["passed"] else failure_text(Path(row["dir"]))} for row in summary["runs"]
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    xml = junit_xml(summary["environment"], cases, summary["notRun"], len(summary["agents"]))
    path.write_text(xml, encoding="utf-8")
