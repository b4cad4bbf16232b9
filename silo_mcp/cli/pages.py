"""`report` and `view`: runs and batches as web pages."""

from pathlib import Path
from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, AsJson, Project, RunsDir, app, print_json, say
from silo_mcp.cli.stored_runs import RunOrBatch

Open = Annotated[bool, typer.Option("--open", help="Open it in the browser.")]
_LOOPBACK = "127.0.0.1"


@app.command()
def report(
    run: RunOrBatch = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "--out", "-o", metavar="FILE", help="Default: report.html in the run's or batch's folder."
        ),
    ] = None,
    in_browser: Open = False,
    project: Project = HERE,
    runs_dir: RunsDir = None,
    as_json: AsJson = False,
) -> None:
    """Write a run or a batch as one HTML file that opens offline."""
    import webbrowser

    from silo_mcp.report.batch_page import batch_report
    from silo_mcp.report.catalogue import find_target
    from silo_mcp.report.run_page import run_report
    from silo_mcp.runs.store import reading_dirs
    from silo_mcp.runs.stored_run import StoredRun

    folder, summary = find_target(run, reading_dirs(project, runs_dir))
    html = batch_report(summary) if summary else run_report(StoredRun.open(folder), project)
    path = (output or folder).resolve()
    path = path / "report.html" if path.is_dir() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(html, encoding="utf-8")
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
    """Browse runs, and follow open ones live, on this machine only."""
    import webbrowser
    from contextlib import suppress
    from functools import partial

    from silo_mcp.report.viewer import Viewer
    from silo_mcp.runs.store import reading_dirs
    from silo_mcp.server.access import HostCheck
    from silo_mcp.server.listening import listen, run_loop, serve_app, url_of

    pages = HostCheck(Viewer(reading_dirs(project, runs_dir), project).app(), _LOOPBACK)
    with listen(_LOOPBACK, port) as listener, suppress(KeyboardInterrupt):
        url = url_of(listener)
        typer.echo(f"Runs are at {url} (Ctrl-C stops the viewer)")
        if in_browser:
            webbrowser.open(url)
        run_loop(partial(serve_app, pages, listener))
