"""The authors' code that a world or a task stands on, and the fingerprint that covers it.

Imports are read from the source, so that one inside a function counts though it has not run, and the answer does not
depend on what else the process has loaded. They are found by pattern, as parsing every file would slow each start.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from silo_mcp.project.locate import Location, files_in, root_of, source_files

_FROM = re.compile(
    r"from[ \t]*(\.[\w.]*|(?:worlds|tasks)\b[\w.]*)[\s\\]+import[\s\\]*(\((?:#.*|[^)#])*\)|(?:.*\\\n)*.*)"
)
_IMPORT = re.compile(r"import[ \t]((?:.*\\\n)*.*)")
_DOTTED = re.compile(r"\b(?:worlds|tasks)\.[\w.]+")


class Source(NamedTuple):
    """A file, and the root of the project or package that it is in."""

    root: Path
    file: Path

    @property
    def place(self) -> Path:
        return self.file.relative_to(self.root)


def imported_by(root: Path, files: Iterable[Path], covered: Iterable[Path] = ()) -> list[Source]:
    """What `files` import from any `worlds` or `tasks` folder, however indirectly. `covered` files are passed over."""
    waiting = [Source(root, file) for file in files]
    seen, found = {*covered, *(source.file for source in waiting)}, []
    resolved: dict[tuple[Path, tuple[str, ...]], bool] = {}
    homes: dict[tuple[Path, str], Path] = {}

    def follow(root: Path, parts: tuple[str, ...]) -> bool:
        """Take in the module and the packages above it, and say whether it is a package."""
        if len(parts) < 2:
            return bool(parts)
        if (root, parts) not in resolved:
            if (root, parts[1]) not in homes and parts[0] == "worlds":
                homes[root, parts[1]] = root_of(parts[1], root)
            home = homes[root, parts[1]] if parts[0] == "worlds" else root
            path = home.joinpath(*parts)
            follow(root, parts[:-1])
            resolved[root, parts] = is_package = path.is_dir()
            for file in (path.with_name(f"{path.name}.py"), *([path / "__init__.py"] if is_package else [])):
                if file not in seen and file.is_file():
                    seen.add(file)
                    found.append(Source(home, file))
                    waiting.append(found[-1])
        return resolved[root, parts]

    while waiting:
        source = waiting.pop()
        for module, names in _imports(source):
            if follow(source.root, module):
                for name in re.findall(r"\w+", names):
                    follow(source.root, (*module, name))
    return sorted(found, key=lambda source: source.place)


def borrowed_by(location: Location) -> list[Source]:
    """The code outside its own two folders that a world and its tasks import."""
    return imported_by(location.root, [*source_files(location.world_dir), *source_files(location.tasks_dir)])


def files_to_send(location: Location) -> list[Path]:
    """All that another machine needs from the world's project: its folders, those it imports from, and loose files."""
    if location.bundled or location.package:
        return []
    root = location.root
    borrowed = {root.joinpath(*source.place.parts[:2]) for source in borrowed_by(location) if source.root == root}
    loose = (path for kind in ("worlds", "tasks") for path in root.glob(f"{kind}/[!.]*") if path.is_file())
    folders = {location.world_dir, location.tasks_dir, *borrowed}
    return sorted({*loose, *(file for folder in folders for file in files_in(folder))})


def fingerprint(folder: Path, files: Iterable[Path], imported: Iterable[Source] = ()) -> str:
    """Changes when any of the files does, but not with the checkout's place or line endings."""
    named = [*((file.relative_to(folder), file) for file in files), *((one.place, one.file) for one in imported)]
    digest = hashlib.sha256()
    for name, file in named:
        digest.update(name.as_posix().encode() + b"\0" + file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def _imports(source: Source) -> Iterator[tuple[tuple[str, ...], str]]:
    """The absolute name of each module that is imported, and the text that names what is taken from it."""
    text, package = source.file.read_text(encoding="utf-8", errors="replace"), source.place.parts[:-1]
    for module, names in _FROM.findall(text):
        level = len(module) - len(module.lstrip("."))
        base = package[: max(len(package) - level + 1, 0)] if level else ()
        yield (*base, *filter(None, module.split("."))), names
    for module in _DOTTED.findall("\n".join(_IMPORT.findall(text))):
        yield tuple(filter(None, module.split("."))), ""
