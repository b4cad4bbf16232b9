"""The fingerprints of what a batch stands on, so that it never mixes two versions of a world, a task or an agent."""

import ast
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from itertools import pairwise, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from silo_mcp.agents.spec import AgentSpec
from silo_mcp.errors import UsageError
from silo_mcp.project.dependencies import fingerprint
from silo_mcp.text import listing

if TYPE_CHECKING:
    from silo_mcp.project.suite import Suite

Versions = dict[str, str]
"""Fingerprints, by the words that name each thing."""

# A command's other files may be its logs or its state, which it is free to change.
_CODE = {".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".sh", ".ps1", ".rb", ".php", ".pl", ".go", ".jar"}


class Changed(UsageError):
    """Something is no longer what the batch began with."""


def world_key(environment: str) -> str:
    return f"the world {environment}"


def task_key(environment: str, task_id: str) -> str:
    return f"{task_id} of {environment}"


def of_worlds(suites: "Mapping[str, Suite]") -> Versions:
    """Call it as soon as they are loaded, as it reads the files again."""
    worlds = {world_key(name): suite.environment.fingerprint for name, suite in suites.items()}
    return worlds | {
        task_key(name, task): suite.fingerprint(task) for name, suite in suites.items() for task in suite.tasks
    }


@contextmanager
def of_agent(number: int, spec: AgentSpec, versions: Versions) -> Iterator[None]:
    """Adds the files of the agent that is loaded within: for a function, also what it imports from its folder."""
    before = set(sys.modules)
    yield
    versions |= of_command(number, spec)
    if spec.parsed.kind == "coding":
        from silo_mcp.agents.coding import version_of

        versions[f"the version of {spec.parsed.target}"] = version_of(spec.parsed.target)
    if spec.parsed.kind == "function":
        home = spec.file.parent.resolve()
        names = (getattr(sys.modules[name], "__dict__", {}).get("__file__") for name in set(sys.modules) - before)
        files = {Path(name).resolve() for name in names if isinstance(name, str) and "site-packages" not in name}
        own = {file.relative_to(home).as_posix(): file for file in files if file.is_relative_to(home)}
        versions |= of_files(number, own | _imported_by(spec.file, spec.file.parent) | {spec.file.name: spec.file})


def of_command(number: int, spec: AgentSpec) -> Versions:
    """The program, if it is in the agent's folder, its scripts and their modules. Each run reads them anew."""
    if not spec.command:
        return {}
    words = [word for word in spec.command[:1] if not Path(word).is_absolute()]
    words += [word for word in spec.command if Path(word).suffix in _CODE]
    files = {word: Path(spec.folder, word) for word in words}
    for script in [file for file in files.values() if file.suffix == ".py"]:
        files |= _imported_by(script, script.parent)
    home = Path(spec.folder)
    for module in (word for flag, word in pairwise(spec.command) if flag == "-m"):
        for script in _module_files(home, f"{module}.__main__"):
            files |= {script.relative_to(home).as_posix(): script} | _imported_by(script, home)
    return of_files(number, files)


@cache
def _imported_by(script: Path, home: Path) -> dict[str, Path]:
    """The modules in `home` that its source names, however indirectly, so also those that it imports late."""
    waiting, found = [script], dict[str, Path]()
    while waiting:
        for file in _imports_in(waiting.pop(), home):
            if file.is_relative_to(home) and (name := file.relative_to(home).as_posix()) not in found:
                found[name] = file
                waiting.append(file)
    return found


def _imports_in(file: Path, home: Path) -> Iterator[Path]:
    with suppress(OSError, SyntaxError, ValueError, IndexError):  # the agent will fail on it by itself
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                level, package = (node.level, node.module or "") if isinstance(node, ast.ImportFrom) else (0, "")
                for alias in node.names:
                    yield from _module_files(file.parents[level - 1] if level else home, f"{package}.{alias.name}")


def _module_files(folder: Path, module: str) -> Iterator[Path]:
    """Those of the module and of the packages above it."""
    for part in takewhile(str.isidentifier, module.strip(".").split(".")):
        yield from filter(os.path.isfile, (folder / f"{part}.py", folder / part / "__init__.py"))
        folder /= part


def of_files(number: int, files: Mapping[str, Path]) -> Versions:
    found = {}
    for name, file in files.items():
        try:
            found[f"{name} of agent {number + 1}"] = fingerprint(file.parent, [file])
        except OSError:
            found[f"{name} of agent {number + 1}"] = "missing"
    return found


def require_same(expected: Versions, found: Versions) -> None:
    if changed := [name for name, version in found.items() if expected.get(name, version) != version]:
        raise Changed(
            f"Since the batch began, {listing(changed, 5)} {'has' if len(changed) == 1 else 'have'} changed. "
            "One batch never mixes two versions, so undo the change or start a new batch."
        )
