"""Importing authors' code, so that any number of projects can live in one process.

A project is never put on `sys.path`. Its `worlds` and `tasks` folders become packages with private names, and its
modules get an `__import__` that turns `worlds.NAME` into the private name, at load time and at call time alike. A world
that the project does not have is an alias of the installed or bundled one. To other code, such as a user's unit tests,
`worlds.NAME` is an alias too, so that it sees the very classes that a loaded world uses.
"""

import builtins
import hashlib
import importlib
import logging  # noqa: F401 - see LOADING
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from silo_mcp.decimals import usual_decimals
from silo_mcp.errors import AuthorError
from silo_mcp.project.locate import TEST_PREFIXES, Location, holds_code, root_of, source_files

LOADING = threading.RLock()
"""Held while a world or its tasks load."""
if sys.platform != "win32":
    # A fork waits for the load, since a child could never finish another thread's imports. Later hooks run first, so
    # with `logging` imported above, a fork does not hold the lock of `logging` while it waits for code that may log.
    os.register_at_fork(before=LOADING.acquire, after_in_parent=LOADING.release, after_in_child=LOADING.release)


def import_world(location: Location) -> dict[Path, ModuleType]:
    """Every module of a world, by its file. Each is executed once in a process."""
    package = _world_package(location.root, location.name)
    return _import_all(package, location.world_dir, source_files(location.world_dir))


def import_tasks(location: Location) -> dict[Path, ModuleType]:
    """Every module among a world's tasks, by its file. They are executed anew if any has been edited."""
    files = source_files(location.tasks_dir)
    edition = [(str(file), (status := file.stat()).st_mtime_ns, status.st_size) for file in files]
    package = _Namespace.of(location.root, "tasks", repr(edition)).name
    return _import_all(f"{package}.{location.name}", location.tasks_dir, files)


@contextmanager
def blaming(file: Path | str) -> Iterator[None]:
    """For running an author's code. A failure is reported by its file and line."""
    try:
        with usual_decimals():
            yield
    except (Exception, SystemExit) as error:
        raise AuthorError.caused_by(error, file) from error


def _import_all(package: str, folder: Path, files: list[Path]) -> dict[Path, ModuleType]:
    modules = {}
    with LOADING:
        invalidate_caches()
        for file in files:
            parts = [part for part in file.relative_to(folder).with_suffix("").parts if part != "__init__"]
            with blaming(file):
                modules[file] = import_module(".".join([package, *parts]))
    return modules


def _world_package(root: Path, name: str) -> str:
    """The one name under which `worlds/NAME` of this root is executed."""
    plain = f"worlds.{name}"
    module = sys.modules.get(plain)
    # A program may have imported its world from `sys.path` before it imported silo_mcp.
    if module and module.__name__ == plain:
        place = Path(next(iter(getattr(module, "__path__", ())), None) or str(module.__file__).removesuffix(".py"))
        if place.resolve() == (root / "worlds" / name).resolve():
            return plain
    return f"{_Namespace.of(root, 'worlds').name}.{name}"


class _Namespace:
    """The `worlds` or the `tasks` folder of one root, as a package with a private name."""

    known: dict[str, "_Namespace"] = {}

    def __init__(self, name: str, root: Path, kind: str) -> None:
        self.name, self.root, self.kind = name, root, kind
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._worlds = name if kind == "worlds" else self.of(root, "worlds").name
        # `import_module` goes round `__import__`, so the project's code gets an `importlib` with its own.
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(import_module=self._import_module, __getattr__=partial(getattr, importlib))

    @classmethod
    def of(cls, root: Path, kind: str, edition: str = "") -> "_Namespace":
        name = f"_silo_{kind}_{hashlib.sha256(os.fsencode(f'{root}{edition}')).hexdigest()[:12]}"
        return cls.known.get(name) or cls.known.setdefault(name, cls(name, root, kind))

    def find(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if name == self.name:
            return _bare_package(name, [str(self.root / self.kind)])
        parent, _, child = name.rpartition(".")
        if parent == self._worlds and (real := _world_package(root_of(child, self.root), child)) != name:
            return _Alias.spec(name, real)
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        module = builtins.__import__(name if level else self._private(name), globals, locals, fromlist, level)
        return self._importlib if module is importlib else module

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        return import_module(self._private(name), package and self._private(package))

    def _private(self, name: str) -> str:
        """The module that an absolute name means to this project's code."""
        top, dot, rest = name.partition(".")
        if top == "worlds":
            return self._worlds + dot + rest
        if top == self.kind and holds_code(self.root / top, rest.partition(".")[0]):
            return self.name + dot + rest
        return name


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = _Namespace.known[self.name.partition(".")[0]].builtins
        super().exec_module(module)


class _Alias:
    """A loader that gives a module a second name."""

    def __init__(self, real: str) -> None:
        self._real = real

    @classmethod
    def spec(cls, name: str, real: str) -> ModuleSpec:
        return ModuleSpec(name, cls(real))  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        try:
            module = import_module(self._real)
        except ModuleNotFoundError as error:
            if error.name == self._real:
                raise ModuleNotFoundError(f"No module named {spec.name!r}", name=spec.name) from None
            raise
        self._own_spec = module.__spec__
        return module

    def exec_module(self, module: ModuleType) -> None:
        module.__spec__ = self._own_spec  # Python has just put the alias's spec there.


class _Finder:
    """Answers for the private packages and for plain `worlds`, and for no other name."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        top, (parent, _, child) = name.partition(".")[0], name.rpartition(".")
        if top != "worlds" and top not in _Namespace.known:
            return None
        if top == "worlds" and child.startswith(TEST_PREFIXES):
            return None
        if parent in sys.modules and (real_parent := sys.modules[parent].__name__) != parent:
            return _Alias.spec(name, f"{real_parent}.{child}")
        if top != "worlds":
            return _Namespace.known[top].find(name, path)
        if name == "worlds":
            return PathFinder.find_spec(name) or _bare_package(name, [])
        return _find_for_other_code(child, path or ()) if parent == "worlds" else None


def _find_for_other_code(name: str, path: Sequence[str]) -> ModuleSpec | None:
    """Outside any project, `worlds.NAME` is the one on `sys.path`, or else what it is to the current folder."""
    on_path = (Path(folder).parent for folder in path if holds_code(Path(folder), name))
    root = next(on_path, None) or root_of(name, Path.cwd())
    if not any(root.glob("worlds/*/model.py")):
        return None  # Some other library's `worlds`.
    return _Alias.spec(f"worlds.{name}", _world_package(root.resolve(), name))


def _bare_package(name: str, folders: list[str]) -> ModuleSpec:
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = folders
    return spec


sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder)
