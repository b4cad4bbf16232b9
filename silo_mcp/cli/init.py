"""`init`."""

from pathlib import Path
from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, AsJson, Project, app, print_json, refuse_options, say
from silo_mcp.cli.data import Encoding
from silo_mcp.errors import UsageError
from silo_mcp.text import one_line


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
        typer.Option("--from-data", metavar="FOLDER", help="Infer tables and tools from CSV or JSON files."),
    ] = None,
    encoding: Encoding = "utf-8",
    project: Project = HERE,
    as_json: AsJson = False,
) -> None:
    """Start a world of your own, in worlds/NAME and tasks/NAME."""
    from silo_mcp.authoring.data.world_code import from_data
    from silo_mcp.authoring.new_world import from_template, place_for

    if not data:
        refuse_options(context, "would have no effect without --from-data.", "--encoding")
    place = place_for(name, project)
    if data and template:
        raise UsageError("Pass --template or --from-data, not both.")
    if not data:
        from_template(place, template or "blank")
    tables = from_data(place, data, encoding) if data else []
    created = [str(folder) for folder in (place.world_dir, place.tasks_dir) if folder.exists()]
    if as_json:
        inferred = [{"name": table.attribute, "records": len(table.rows), "notes": table.notes} for table in tables]
        print_json({"name": name, "created": created, "inferredTables": inferred})
        return
    for table in tables:
        key = f"{table.key.column} (added: the rows are numbered)" if table.numbered else table.key.column
        records = "1 record" if len(table.rows) == 1 else f"{len(table.rows):,} records"
        say(f"{table.attribute}: {records}, {len(table.fields)} fields, key {one_line(key)}")
        for note in table.notes:
            say(f"  {note}")
    for folder in created:
        say(f"Created {folder}")
    elsewhere = "" if place.root == Path.cwd().resolve() else f", in {place.root}"
    say(f"\nNext{elsewhere}:")
    first = "tool import FILE" if template == "empty" else "tool list"
    for command in (first, "env validate" if place.tasks_dir.exists() else "task add NAME"):
        say(f"  silo-mcp {command} --env {name}")
