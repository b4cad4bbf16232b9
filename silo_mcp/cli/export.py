"""`export`."""

import sys
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, Project, RunsDir, app, say
from silo_mcp.errors import UsageError


class Keep(StrEnum):
    passed = "passed"
    all = "all"
    pairs = "pairs"


@app.command()
def export(
    sources: Annotated[list[str], typer.Argument(metavar="BATCH|RUN…", help="Ids, unique prefixes or folders.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The JSON Lines file to write.")],
    keep: Annotated[
        Keep, typer.Option(help="Passing runs, all runs, or better and worse pairs of one episode.")
    ] = Keep.passed,
    text_arguments: Annotated[
        bool, typer.Option("--text-arguments", help="Write arguments as JSON text, as OpenAI's API takes them.")
    ] = False,
    project: Project = HERE,
    runs_dir: RunsDir = None,
) -> None:
    """Write runs as chat data to train on."""
    from pydantic_core import to_json

    from silo_mcp.recheck.export import Export
    from silo_mcp.report.catalogue import find_target
    from silo_mcp.report.phrases import count
    from silo_mcp.runs.store import reading_dirs

    folders: dict[Path, None] = {}
    for source in sources:
        folder, summary = find_target(source, reading_dirs(project, runs_dir))
        folders |= dict.fromkeys([Path(row["dir"]) for row in summary["runs"]] if summary else [folder])
    job, written = Export(project, keep.value, text_arguments=text_arguments), 0
    output.parent.mkdir(parents=True, exist_ok=True)
    draft = output.with_name(f".{output.name}.draft")  # an export that fails leaves an earlier one whole
    try:
        with draft.open("wb") as file, redirect_stdout(sys.stderr):
            for row in job.rows(folders):
                file.write(to_json(row) + b"\n")
                written += 1
        notes = [f"Left out: {count(runs, 'run')} {cause}." for cause, runs in job.left_out.items()]
        if not written:
            raise UsageError(" ".join(["There is nothing to export.", *notes]))
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)
    if job.dropped_calls:
        notes.append(f"Left out: {count(job.dropped_calls, 'refused call')} that fit no schema.")
    say("\n".join([f"Wrote {count(written, 'pair' if keep == Keep.pairs else 'run')} to {output}.", *notes]))
