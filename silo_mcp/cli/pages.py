"""`report` and `view`: runs and batches as web pages."""

from pathlib import Path
from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, AsJson, Project, RunsDir, app, print_json, say
from silo_mcp.cli.stored_runs import Agents, IncludeChanged, Strict
from silo_mcp.errors import UsageError

Open = Annotated[bool, typer.Option("--open", help="Open it in the browser.")]
_LOOPBACK = "127.0.0.1"


@app.command()
def report(
    run: Annotated[
        str | None,
        typer.Argument(
            metavar="[RUN]",
            help="A run or a batch: its id, a unique prefix, a folder or latest. Default: what was run last.",
        ),
    ] = None,
    other: Annotated[
        str | None, typer.Argument(metavar="[BATCH]", help="A second batch, to compare with the first.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "--out", "-o", metavar="FILE", help="Default: in the run's or batch's folder."),
    ] = None,
    in_browser: Open = False,
    strict: Strict = False,
    include_changed: IncludeChanged = False,
    agent: Agents = None,
    project: Project = HERE,
    runs_dir: RunsDir = None,
    as_json: AsJson = False,
) -> None:
    """Write a run, a batch or a comparison of two batches as one HTML file that opens offline.

    It overwrites only a report. A batch's file holds a run of every task, then as many more as fit in 10 MB, failures
    first. Any other failure keeps its diagnosis, and its cell has a cut corner.
    """
    import webbrowser

    from silo_mcp.report.batch_page import BatchPage, batch_html
    from silo_mcp.report.catalogue import find_target, latest_work
    from silo_mcp.report.comparison_page import comparison_html
    from silo_mcp.report.embedding import run_report
    from silo_mcp.report.pages import is_report
    from silo_mcp.runs.store import reading_dirs
    from silo_mcp.runs.stored_run import StoredRun

    dirs = reading_dirs(project, runs_dir)
    folder, summary = find_target(run, dirs) if run else latest_work(dirs)
    second, second_summary = find_target(other, dirs) if other else (None, None)
    if second and not (summary and second_summary):
        raise UsageError("A report compares two batches. For two runs, use `silo-mcp compare`.")
    if not second and (strict or include_changed or agent):
        raise UsageError("--strict, --include-changed and --agent are for comparing. Name two batches.")
    path = (output or second or folder).resolve()
    if path.is_dir():
        path /= f"compared-with-{folder.name}.html" if second else "report.html"
    if path.is_file() and path.stat().st_size and not is_report(path):
        raise UsageError(f"{path} is not a report, so it is not overwritten. Remove it, or give another --output.")
    if second:
        sides = BatchPage.open(folder), BatchPage.open(second)
        html = comparison_html(*sides, agent or (), strict=strict, include_changed=include_changed)
    elif summary:
        html = batch_html(BatchPage.open(folder), live=False)
    else:
        html = run_report(StoredRun.open(folder), project)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(html, encoding="utf-8", newline="\n")
    if as_json:
        print_json({"path": str(path)})
    else:
        say(str(path))
    if in_browser:
        webbrowser.open(path.as_uri())


@app.command()
def view(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 7575,
    in_browser: Open = False,
    project: Project = HERE,
    runs_dir: RunsDir = None,
) -> None:
    """Browse runs and batches, and follow open ones live, on this machine only.

    It only reads. Choose two batches to compare them; &agent=NAME in the address does what compare's --agent does.
    Following the latest run skips ahead if it is over five runs behind, and leaves an open run that is silent for a
    minute.
    """
    import threading
    import webbrowser
    from contextlib import suppress
    from functools import partial

    from silo_mcp.report.catalogue import index_all
    from silo_mcp.report.viewer import Viewer
    from silo_mcp.runs.store import reading_dirs
    from silo_mcp.server.access import HostCheck
    from silo_mcp.server.listening import listen, run_loop, serve_app, url_of

    dirs = reading_dirs(project, runs_dir)
    pages = HostCheck(Viewer(dirs, project).app(), _LOOPBACK)
    with listen(_LOOPBACK, port) as listener, suppress(KeyboardInterrupt):
        url = url_of(listener)
        typer.echo(f"Runs are at {url} (Ctrl-C stops the viewer)")
        threading.Thread(target=index_all, args=(dirs,), daemon=True).start()  # for the filters' choices
        if in_browser:
            webbrowser.open(url)
        run_loop(partial(serve_app, pages, listener))
