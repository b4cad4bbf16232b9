"""`init`."""

from pathlib import Path
from typing import Annotated

import typer

from silo_mcp.cli.app import HERE, Project, app, say


@app.command()
def init(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new world's name, such as my_shop.")],
    template: Annotated[
        str | None,
        typer.Option(metavar="WORLD", help="A world to copy, blank (the default: tiny, with one task) or empty."),
    ] = None,
    project: Project = HERE,
) -> None:
    """Start a world of your own, in worlds/NAME and tasks/NAME."""
    from silo_mcp.authoring.new_world import from_template, place_for

    place = place_for(name, project)
    from_template(place, template or "blank")
    for folder in (place.world_dir, place.tasks_dir):
        if folder.exists():
            say(f"Created {folder}")
    elsewhere = "" if place.root == Path.cwd().resolve() else f", in {place.root}"
    say(f"\nNext{elsewhere}:")
    for command in ("tool import FILE", "task add NAME") if template == "empty" else ("tool list", "env validate"):
        say(f"  silo-mcp {command} --env {name}")
