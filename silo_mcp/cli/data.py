"""`data list`, `data show` and `data import`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Literal

import typer

from silo_mcp.cli.app import (
    HERE,
    AsJson,
    Env,
    Project,
    Seed,
    Size,
    StartOf,
    data_app,
    print_json,
    print_table,
    refuse_options,
    say,
)
from silo_mcp.errors import UsageError
from silo_mcp.text import listing, one_line

TableName = Annotated[str, typer.Argument(metavar="TABLE", help="The table; `data list` shows them.")]
Encoding = Annotated[str, typer.Option("--encoding", metavar="NAME", help="The data's encoding, such as cp1252.")]
Dates = Annotated[Literal["dmy", "mdy", "ymd"] | None, typer.Option("--dates", help="How to read 03/04/2026.")]
Mark = Annotated[Literal["point", "comma"] | None, typer.Option("--decimal", help="The decimal mark, for 1.234.")]

_MODES = (
    "append adds records and refuses to change any; update also changes the given fields of records with the same "
    "key; replace discards the table's records first."
)


@data_app.command("list")
def list_tables(env: Env, project: Project = HERE, as_json: AsJson = False) -> None:
    """List a world's tables."""
    from silo_mcp.authoring.playground import starting_world
    from silo_mcp.world.records import wire_names

    environment, world = starting_world(env, project)
    tables = [
        (spec.attribute, len(world.table(spec.name)), list(wire_names(spec.record).values()))
        for spec in environment.blueprint.tables
    ]
    if as_json:
        print_json([{"name": name, "count": count, "fields": fields} for name, count, fields in tables])
    else:
        rows = [[name, str(count), ", ".join(fields)] for name, count, fields in tables]
        print_table([["TABLE", "RECORDS", "FIELDS"], *rows])


@data_app.command()
def show(
    context: typer.Context,
    table: TableName,
    env: Env,
    key: Annotated[str | None, typer.Argument(metavar="[KEY]", help="Show only this record, in full.")] = None,
    task: StartOf = None,
    seed: Seed = 0,
    size: Size = 1,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="At most this many. Default: 50, or all with --json.")
    ] = None,
    project: Project = HERE,
    as_json: AsJson = False,
) -> None:
    """Show the records of a table."""
    from silo_mcp.authoring.data.importer import find_table
    from silo_mcp.authoring.playground import find_record, starting_world
    from silo_mcp.world.diff import show_value
    from silo_mcp.world.records import to_json, wire_names

    if key is not None:
        refuse_options(context, "would have no effect on one record.", "--limit")
    environment, world = starting_world(env, project, task, seed, size)
    records = world.table(find_table(environment, table).name)
    if key is not None:
        record = to_json(find_record(records, key))
        if as_json:
            print_json(record)
            return
        width = max(map(len, record))
        for name, value in record.items():
            say(f"{name:{width}}  {show_value(value, sys.maxsize - 1)}")
        return
    rows = to_json(list(records)[: limit or (None if as_json else 50)])
    if as_json:
        print_json(rows)
        return
    fields = list(wire_names(records.record).values())
    cells = [["" if row.get(name) is None else show_value(row[name], 40) for name in fields] for row in rows]
    print_table([fields, *cells])
    if len(rows) < len(records):
        say(f"… {len(rows):,} of {len(records):,} records; --limit or --json shows more.")


@data_app.command("import")
def import_(
    table: TableName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .csv, .tsv, .json or .jsonl file.")],
    env: Env,
    mode: Annotated[Literal["append", "update", "replace"], typer.Option(help=_MODES)] = "append",
    renames: Annotated[
        list[str] | None, typer.Option("--map", metavar="COLUMN=FIELD", help="Fill a field from a column. Repeatable.")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out. Repeatable.")] = None,
    dates: Dates = None,
    decimal: Mark = None,
    encoding: Encoding = "utf-8",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file and count, but write nothing.")] = False,
    project: Project = HERE,
    as_json: AsJson = False,
) -> None:
    """Load a file into a table of one of your worlds: every row, or none."""
    from pydantic.alias_generators import to_camel

    from silo_mcp.authoring.data.cells import MARKS, Spelling
    from silo_mcp.authoring.data.importer import Settings, find_table, import_table
    from silo_mcp.authoring.editing import editable
    from silo_mcp.project.environment import Environment

    if not file.is_file():
        raise UsageError(f"There is no file {file}.")
    settings = Settings(mode, renames or (), ignore or (), Spelling(dates, MARKS.get(decimal or "")), encoding, dry_run)
    with redirect_stdout(sys.stderr):
        environment = Environment(editable(env, project))
        spec = find_table(environment, table)
        done = import_table(environment, spec, file, settings)
    if as_json:
        facts = {to_camel(name): value for name, value in vars(done).items()}
        print_json({"table": spec.attribute, "mode": mode, "dryRun": dry_run, **facts, "file": str(done.file)})
        return
    counts = f"{done.added:,} added, {done.updated:,} updated, {done.removed:,} removed, {done.total:,} in all"
    say(f"{spec.attribute} ({mode}): {counts}.")
    say("This was a dry run; nothing was written." if dry_run else f"The table is in {done.file}")
    for note in done.notes:
        say(note)
    if done.broken_invariants:
        broken = listing((one_line(warning, 200) for warning in done.broken_invariants), 5, " ")
        say(f"Warning: the world's invariants do not hold: {broken}")
