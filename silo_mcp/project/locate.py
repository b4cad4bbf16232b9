"""Where a world and its tasks are: in the project, in an installed package, or bundled. Nothing here loads them."""

import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from silo_mcp.errors import UsageError
from silo_mcp.text import did_you_mean, listing, one_line

_ENGINE = Path(__file__).resolve().parent.parent
# A wheel carries them inside the package; a checkout keeps them beside it.
BUNDLED = _ENGINE / "bundled" if (_ENGINE / "bundled").is_dir() else _ENGINE.parent

ENTRY_POINT_GROUP = "silo_mcp.worlds"
TEST_PREFIXES = ("test_", "conftest")
_CACHES = ("__pycache__", "__MACOSX", "node_modules")


@dataclass(frozen=True)
class Package:
    """An installed distribution that offers worlds."""

    name: str
    version: str


@dataclass(frozen=True)
class Location:
    name: str
    root: Path
    """The folder that holds `worlds` and `tasks`."""
    package: Package | None = None

    @property
    def world_dir(self) -> Path:
        return self.root / "worlds" / self.name

    @property
    def tasks_dir(self) -> Path:
        return self.root / "tasks" / self.name

    @property
    def bundled(self) -> bool:
        return self.root == BUNDLED

    @property
    def source(self) -> str:
        if self.package:
            return f"{self.package.name} {self.package.version}"
        return "bundled" if self.bundled else "project"


def locations(project: Path) -> dict[str, Location]:
    """Every world by name. The project's own shadow installed ones, and those shadow the bundled ones."""
    own = _worlds_in(project)
    installed = {offer.name: offer.locate() for offer in reversed(list(_offers()))}
    return dict(sorted((_worlds_in(BUNDLED) | installed | own).items()))


def locate(name: str, project: Path) -> Location:
    location = _worlds_in(project).get(name) or _beyond_projects(name)
    if location is None:
        known = sorted({*_worlds_in(project), *_worlds_in(BUNDLED), *(offer.name for offer in _offers())})
        hint = did_you_mean(name, known)
        raise UsageError(f"There is no world called '{one_line(name)}'.{hint} Worlds: {', '.join(known)}.")
    return location


def root_of(name: str, root: Path) -> Path:
    """The root that holds what `worlds.NAME` means to code under `root`. It may be a world or a shared module."""
    location = None if holds_code(root / "worlds", name) else _beyond_projects(name)
    return location.root if location else root


def holds_code(folder: Path, name: str) -> bool:
    """Whether `folder` has a module or package called `name`. A folder left with only caches in it is none."""
    return (folder / f"{name}.py").is_file() or any(path.suffix == ".py" for path in _walk(folder / name))


def files_in(folder: Path) -> list[Path]:
    """An author's files under `folder`, in a fixed order: none that is hidden, a cache or a virtual environment."""
    return sorted(_walk(folder))


def source_files(folder: Path) -> list[Path]:
    """The modules under `folder` that are loaded."""
    return [path for path in files_in(folder) if path.suffix == ".py" and not path.name.startswith(TEST_PREFIXES)]


def _walk(folder: Path) -> Iterator[Path]:
    return (Path(parent, name) for parent, name in walk(folder))


def walk(folder: Path) -> Iterator[tuple[str, str]]:
    """The folder and name of each of an author's files, as plain strings, which are quicker to make."""
    for parent, folders, names in os.walk(folder):
        own = (name for name in folders if not name.startswith(".") and name not in _CACHES)
        folders[:] = [name for name in own if not Path(parent, name, "pyvenv.cfg").exists()]
        yield from ((parent, name) for name in names if not name.startswith("."))


def _worlds_in(project: Path) -> dict[str, Location]:
    if not project.is_dir():
        raise UsageError(f"The project folder {project} does not exist.")
    root = project.resolve()
    return {model.parent.name: Location(model.parent.name, root) for model in root.glob("worlds/[!.]*/model.py")}


def _beyond_projects(name: str) -> Location | None:
    offers = {offer.package.name: offer for offer in reversed(list(_offers())) if offer.name == name}
    if len(offers) > 1:
        raise UsageError(f"{' and '.join(sorted(offers))} each offer a world called {name}. Keep only one installed.")
    for offer in offers.values():
        location = offer.locate()
        if not (location.world_dir / "model.py").is_file():
            raise UsageError(f"{location.source} offers {name}, but {offer.module} has no worlds/{name}/model.py.")
        return location
    return _worlds_in(BUNDLED).get(name)


@dataclass(frozen=True)
class _Offer:
    """An entry point: a world's name, and the Python package whose folder is laid out as a project."""

    name: str
    module: str
    package: Package

    def locate(self) -> Location:
        """A module that is not there gives a place with no world, so that one bad package stops no listing."""
        folders: list[str] = []
        with suppress(ImportError, ValueError):
            spec = find_spec(self.module)
            folders += (spec and spec.submodule_search_locations) or ()
        return Location(self.name, Path(folders[0] if folders else os.devnull).resolve(), self.package)


def _offers() -> Iterator[_Offer]:
    """Every start looks here, and `importlib.metadata.entry_points` would parse the file of every distribution."""
    for metadata in _metadata_naming(ENTRY_POINT_GROUP.encode()):
        from importlib.metadata import Distribution

        distribution = Distribution.at(metadata)
        for point in distribution.entry_points.select(group=ENTRY_POINT_GROUP):
            yield _Offer(point.name, point.value, Package(distribution.name, distribution.version))


def _metadata_naming(group: bytes) -> list[str]:
    # Paths stay strings here, as making a Path of each costs more than reading the files.
    folders, found = [], []
    for entry in sys.path:
        with suppress(OSError):
            folders += [one.path for one in os.scandir(entry or ".") if one.name.endswith((".dist-info", ".egg-info"))]
    for folder in folders:
        with suppress(OSError), open(f"{folder}/entry_points.txt", "rb", buffering=0) as file:  # noqa: PTH123
            if group in file.read():
                found.append(folder)
    return found


def require_size(world: str, task_id: str, largest: int, size: int) -> None:
    if size > largest:
        sizes = "has only one size" if largest == 1 else f"has sizes 1 to {largest}"
        raise UsageError(f"{task_id} of {world} {sizes}, so it cannot be run at size {size}.")


def find_task(name: str, known: Mapping[str, Collection[str]]) -> list[tuple[str, str]]:
    """The world and id of each task that `name` means. `known` has the ids by world."""
    world, _, task_id = name.partition("/")
    if found := [(place, name) for place, tasks in known.items() if name in tasks]:
        return found
    if task_id in known.get(world, ()):
        return [(world, task_id)]
    if task_id and world in known:
        known, name = {world: known[world]}, task_id
    ids = dict.fromkeys(task_id for tasks in known.values() for task_id in tasks)
    hint = did_you_mean(name, ids) or f" Its tasks: {listing(ids) or 'none yet'}."
    raise UsageError(f"{' or '.join(known)} has no task '{one_line(name)}'.{hint}")
