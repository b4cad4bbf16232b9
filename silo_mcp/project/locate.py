"""Where a world and its tasks are. Nothing here loads them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from silo_mcp.errors import UsageError
from silo_mcp.text import did_you_mean, one_line

_PACKAGE = Path(__file__).parent.parent
# A wheel carries them inside the package; a checkout keeps them beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


@dataclass(frozen=True)
class Location:
    name: str
    root: Path

    @property
    def world_dir(self) -> Path:
        return self.root / "worlds" / self.name

    @property
    def tasks_dir(self) -> Path:
        return self.root / "tasks" / self.name

    @property
    def bundled(self) -> bool:
        return self.root == BUNDLED


def locations(project: Path) -> dict[str, Location]:
    """Every world by name. The project's own shadow the bundled ones."""
    if not project.is_dir():
        raise UsageError(f"The project folder {project} does not exist.")
    found = {
        model.parent.name: Location(model.parent.name, root)
        for root in (BUNDLED, project.resolve())
        for model in root.glob("worlds/*/model.py")
    }
    return dict(sorted(found.items()))


def locate(name: str, project: Path) -> Location:
    known = locations(project)
    if name not in known:
        hint = did_you_mean(name, known)
        raise UsageError(f"There is no world called '{one_line(name)}'.{hint} Worlds: {', '.join(known)}.")
    return known[name]


def source_files(folder: Path) -> list[Path]:
    """The modules under `folder`, in a fixed order."""
    return sorted(path for path in folder.rglob("*.py") if not path.name.startswith((".", "test_", "conftest")))


def fingerprint(root: Path, files: list[Path]) -> str:
    """Changes when any of the files does, but not with the checkout's place or line endings."""
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.relative_to(root).as_posix().encode() + b"\0" + path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
