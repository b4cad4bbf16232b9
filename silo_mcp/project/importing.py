"""Importing authors' folders without putting the project on `sys.path`, where its `tasks.py` could collide."""

import importlib
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from silo_mcp.errors import AuthorError
from silo_mcp.project.locate import source_files


def import_folder(package: str, folder: Path) -> list[ModuleType]:
    """Import every module under `folder` as part of `package`, replacing a package of that name from elsewhere."""
    mounted = sys.modules.get(package)
    if mounted is None or [Path(entry).resolve() for entry in mounted.__path__] != [folder.resolve()]:
        forget(package)
        _mount(package, folder)
    importlib.invalidate_caches()
    modules = []
    for path in source_files(folder):
        parts = [part for part in path.relative_to(folder).with_suffix("").parts if part != "__init__"]
        with blaming(path):
            modules.append(importlib.import_module(".".join([package, *parts])))
    return modules


def forget(package: str) -> None:
    for name in modules_of(package):
        del sys.modules[name]


def modules_of(package: str) -> dict[str, ModuleType]:
    return {name: module for name, module in list(sys.modules.items()) if f"{name}.".startswith(f"{package}.")}


@contextmanager
def blaming(file: Path | str) -> Iterator[None]:
    """Report a failure in an author's code by its file and line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise AuthorError.caused_by(error, file) from error


@contextmanager
def world_in_view(package: str, modules: dict[str, ModuleType], tasks_dir: Path) -> Iterator[None]:
    """While tasks are imported, any `worlds.NAME` means their own world, so a renamed copy needs no edits."""
    sources = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in source_files(tasks_dir))
    names = {package, *re.findall(r"^\s*(?:from|import) (worlds\.\w+)", sources, re.MULTILINE)}
    hidden = {name: module for alias in names for name, module in modules_of(alias).items()}
    for alias in names:
        forget(alias)
        sys.modules.update({alias + name.removeprefix(package): module for name, module in modules.items()})
    try:
        yield
    finally:
        for alias in names:
            forget(alias)
        sys.modules.update(hidden)


def _mount(package: str, folder: Path) -> None:
    parent, _, child = package.rpartition(".")
    if parent not in sys.modules:
        sys.modules[parent] = module_from_spec(_bare_package(parent, folder.parent))
    init = folder / "__init__.py"
    spec = (init.exists() and spec_from_file_location(package, init)) or _bare_package(package, folder)
    module = sys.modules[package] = module_from_spec(spec)
    setattr(sys.modules[parent], child, module)
    if init.exists() and spec.loader:
        with blaming(init):
            spec.loader.exec_module(module)


def _bare_package(name: str, folder: Path) -> ModuleSpec:
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    return spec
