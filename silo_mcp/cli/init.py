"""`init`."""

from pathlib import Path
from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, AsJson, Project, app, print_json, refuse_options, say
from silo_mcp.cli.data import Dates, Encoding, Mark
from silo_mcp.errors import UsageError
from silo_mcp.text import listing, one_line


@app.command()
def init(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new world's name, such as my_shop.")],
    template: Annotated[
        str | None,
        typer.Option(metavar="WORLD", help="A world to copy, blank (the default: tiny, with one task) or empty."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            "--from-data", metavar="PATH", help="Infer tables and tools from a CSV or JSON file, or a folder."
        ),
    ] = None,
    dates: Dates = None,
    decimal: Mark = None,
    text: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Keep a column as it is written. Repeatable.")
    ] = None,
    encoding: Encoding = "utf-8",
    project: Project = HERE,
    as_json: AsJson = False,
) -> None:
    """Start a world of your own, in worlds/NAME and tasks/NAME.

    It writes everything or nothing, and never overwrites. A copied world brings its tasks.

    With --from-data, a table's key is an object's keys; else a unique column named id or after the table; else a unique
    first column named like a key. Failing those, the rows are numbered. A field that some record lacks is optional. A
    text column that is named after another table and holds only its keys is a reference, and the delete tool refuses a
    record that is still referred to. A table called tasks gets get_task_record, since get_task is a task tool.
    """
    from silo_mcp.authoring.data.cells import MARKS, Spelling
    from silo_mcp.authoring.data.inferred_tables import Reading, data_files, infer_tables
    from silo_mcp.authoring.data.world_code import write_world
    from silo_mcp.authoring.new_world import from_template, place_for

    if not data:
        refuse_options(
            context, "would have no effect without --from-data.", "--encoding", "--dates", "--decimal", "--text"
        )
    place = place_for(name, project)
    if data and template:
        raise UsageError("Pass --template or --from-data, not both.")
    files, others = data_files(data) if data else ([], [])
    tables = infer_tables(files, Reading(encoding, Spelling(dates, MARKS.get(decimal or "")), text or ()))
    left_out = [path.name for path in others]
    if data:
        write_world(place, tables)
    else:
        from_template(place, template or "blank")
    created = [str(folder) for folder in (place.world_dir, place.tasks_dir) if folder.exists()]
    if as_json:
        inferred = [{"name": table.attribute, "records": len(table.rows), "notes": table.notes} for table in tables]
        print_json({"name": name, "created": created, "inferredTables": inferred, "leftOut": left_out})
        return
    for table in tables:
        key = f"{table.key.column} (added: the rows are numbered)" if table.numbered else table.key.column
        records = "1 record" if len(table.rows) == 1 else f"{len(table.rows):,} records"
        say(f"{table.attribute}: {records}, {len(table.fields)} fields, key {one_line(key)}")
        for note in table.notes:
            say(f"  {note}")
    if left_out:
        say(f"Left out, as no .csv, .tsv, .json or .jsonl file: {listing(map(one_line, left_out))}")
    for folder in created:
        say(f"Created {folder}")
    elsewhere = "" if place.root == Path.cwd().resolve() else f", in {place.root}"
    say(f"\nNext{elsewhere}:")
    first = "tool import FILE" if template == "empty" else "tool list"
    for command in (first, "env validate" if place.tasks_dir.exists() else "task add NAME"):
        say(f"  silo-mcp {command} --env {name}")
