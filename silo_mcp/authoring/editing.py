"""Changing an author's project: only their own worlds, whole or not at all, and never over their files."""

import json
import keyword
import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from silo_mcp.authoring.source import snake_case
from silo_mcp.errors import UsageError
from silo_mcp.project.locate import TEST_PREFIXES, Location, locate
from silo_mcp.text import one_line

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[1-9]", re.IGNORECASE)


def editable(name: str, project: Path) -> Location:
    """The project's own world of that name. An edit to an installed one would vanish with the next upgrade."""
    location = locate(name, project)
    if location.root != project.resolve() or (location.bundled and location.root.name == "bundled"):
        origin = f"comes from {location.source}" if location.package else "is bundled with silo-mcp"
        raise UsageError(
            f"{name} {origin} and is not edited in place. "
            f"Make your own copy with `silo-mcp init my_{name} --template {name}`, then use --env my_{name}."
        )
    return location


def require_module_name(name: str, what: str) -> str:
    """`name` becomes a file or folder that Python imports, on any system."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", name):
        nearest = snake_case(name)[:64]
        hint = f" Try {nearest}." if nearest[:1].isalpha() else ""
        raise UsageError(
            f"'{one_line(name)}' cannot name a {what}: use up to 64 letters, digits and underscores, "
            f"starting with a letter.{hint}"
        )
    if keyword.iskeyword(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise UsageError(f"'{name}' cannot name a {what}: Python or Windows reserves it. Try my_{name}.")
    return name


def module_file(folder: Path, name: str) -> Path:
    """Where a module called `name` goes. The loader passes over files that are named like tests."""
    hidden = name.startswith(TEST_PREFIXES) or _WINDOWS_DEVICE.fullmatch(name)
    return folder / (f"_{name}.py" if hidden else f"{name}.py")


def create_files(files: Mapping[Path, str | bytes]) -> None:
    """Write all of `files` or, if one exists or cannot be written, none."""
    for path in files:
        if path.exists():
            raise UsageError(f"{path} already exists, and nothing was changed. Choose another name.")
    with ExitStack() as undo:
        for path, content in files.items():
            for folder in reversed([parent for parent in path.parents if not parent.exists()]):
                folder.mkdir()
                undo.callback(shutil.rmtree, folder, ignore_errors=True)
            with path.open("xb") as file:
                undo.callback(path.unlink)
                file.write(content.encode() if isinstance(content, str) else content)
        undo.pop_all()


def replace_file(path: Path, text: str) -> None:
    """A reader sees the old content or the new, never a part."""
    content, draft = text.encode(), path.with_name(f".{path.name}.new")
    path.parent.mkdir(exist_ok=True)
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        with suppress(FileNotFoundError):
            draft.unlink()


def table_text(rows: Iterable[Mapping[str, Any]]) -> str:
    """A data file with one record to a line, so that its diffs are short."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    lines = ",\n".join(f"  {encode(row)}" for row in rows)
    return f"[\n{lines}\n]\n" if lines else "[]\n"
