"""Starting a world in the user's project."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from silo_mcp.authoring.editing import create_files, require_module_name
from silo_mcp.authoring.source import class_name, module
from silo_mcp.errors import UsageError
from silo_mcp.project.dependencies import borrowed_by
from silo_mcp.project.locate import Location, files_in, locate, locations, root_of
from silo_mcp.text import did_you_mean, one_line

Files = Mapping[str, str | bytes]
"""Contents by path within a folder."""

_BLANK = Path(__file__).parent / "blank"


def place_for(name: str, project: Path) -> Location:
    """Where a new world goes, if nothing is there."""
    if not project.is_dir():
        raise UsageError(f"The project folder {project} does not exist.")
    place = Location(require_module_name(name, "world"), project.resolve())
    for folder in (place.world_dir, place.tasks_dir):
        if folder.exists():
            raise UsageError(f"{folder} already exists, and nothing was changed. Choose another name.")
    return place


def create_world(place: Location, world: Files, tasks: Files, shared: Files | None = None) -> None:
    folders = ((place.world_dir, world), (place.tasks_dir, tasks), (place.root, shared or {}))
    create_files({folder / path: content for folder, files in folders for path, content in files.items()})


def from_template(place: Location, template: str) -> None:
    """`template` is `blank`, `empty`, or a world to copy with its tasks."""
    if template == "empty":
        declaration = f"class {class_name(place.name, kind='World')}(World, camel_case=False):"
        model = module([f'{declaration}\n    """Say in one line what this world simulates."""'])
        create_world(place, {"model.py": model}, {})
        return
    known, shared = locations(place.root), {}
    if template == "blank":
        folders = _BLANK / "world", _BLANK / "tasks"
    elif template in known:
        original = locate(template, place.root)
        folders, shared = (original.world_dir, original.tasks_dir), dict(_shared_code(original, place.root))
    else:
        names = ["blank", "empty", *known]
        hint = did_you_mean(template, names)
        raise UsageError(f"There is no template called '{one_line(template)}'.{hint} Templates: {', '.join(names)}.")
    world, tasks = (dict(_copies(folder, template, place.name)) for folder in folders)
    create_world(place, world, tasks, shared)


def _shared_code(original: Location, project: Path) -> Iterator[tuple[str, bytes]]:
    """What the original imports from its own package, which the project's code could not reach."""
    for source in borrowed_by(original):
        kind, name = source.place.parts[:2]
        is_reachable = kind == "worlds" and root_of(name, project) == source.root
        if source.root != original.root or name == original.name or is_reachable:
            continue
        content, copy = source.file.read_bytes(), project / source.place
        if not copy.is_file() or copy.read_bytes() != content:
            yield source.place.as_posix(), content


def _copies(folder: Path, old: str, new: str) -> Iterator[tuple[str, bytes]]:
    mention = re.compile(rb"\bworlds\.%b\b" % re.escape(old.encode()))
    for path in files_in(folder):
        # The blank world's modules are stored as .py.txt, since they cannot be imported where they lie.
        name, content = re.sub(r"\.py\.txt$", ".py", path.relative_to(folder).as_posix()), path.read_bytes()
        yield name, mention.sub(f"worlds.{new}".encode(), content) if name.endswith(".py") else content
