"""What shows in an author's code without running it: the wall clock, unseeded chance, and tasks with no id."""

import ast
import re
from collections.abc import Iterator

from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.places import Place, place_of, sole_task_in
from silo_mcp.grading.task import Task
from silo_mcp.project.dependencies import borrowed_by
from silo_mcp.project.suite import Suite

_CLOCK = re.compile(r"(?:^|\.)(?:(?:date|datetime)\.(?:now|utcnow|today)|time\.time(?:_ns)?)$")
_CLOCK_WHEN_CALLED = re.compile(r"\.(?:now|utcnow|today)$")
# Each reads the clock when it has no more than this many arguments.
_CLOCK_BY_DEFAULT = {"time.localtime": 0, "time.gmtime": 0, "time.ctime": 0, "time.asctime": 0, "time.strftime": 1}
_CHANCE = re.compile(r"random\.(?!Random$)\w+|secrets\.(?!compare_digest)\w+|uuid\.uuid[147]|os\.urandom")


def unrepeatable_code(suite: Suite) -> Iterator[Finding]:
    """Read from the source, as a run would miss a branch not taken or a date that changes only tomorrow.

    They are found by name. Inside a library they are caught only if they change the bytes of `repeatability.py`.
    """
    location = suite.environment.location
    shared = [source.file for source in borrowed_by(location) if source.root == location.root]
    for file in (*suite.environment.modules, *suite.modules, *shared):
        tree = ast.parse(file.read_bytes())
        imports, task = dict(_imports(tree)), sole_task_in(suite, file)
        arguments = {node.func: len(node.args) for node in ast.walk(tree) if isinstance(node, ast.Call)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Name | ast.Attribute) and (name := _imported_name(node, imports)):
                yield from _judge(name, arguments.get(node), task, Place(file, node.lineno))


def _judge(name: str, arguments: int | None, task: str | None, place: Place) -> Iterator[Finding]:
    called = arguments is not None and (_CLOCK_WHEN_CALLED.search(name) or arguments <= _CLOCK_BY_DEFAULT.get(name, -1))
    if _CLOCK.search(name) or (called and not name.startswith((".", "worlds."))):
        yield Finding("code.clock", f"{name} reads the wall clock.", place, place.file.stem, task)
    elif _CHANCE.fullmatch(name) or (name == "random.Random" and arguments == 0):
        yield Finding("code.random", f"{name} differs from run to run.", place, place.file.stem, task)


def _imports(tree: ast.AST) -> Iterator[tuple[str, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.asname or alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from ((alias.asname or alias.name, f"{module}.{alias.name}") for alias in node.names)


def _imported_name(node: ast.expr, imports: dict[str, str]) -> str | None:
    if isinstance(node, ast.Attribute):
        owner = _imported_name(node.value, imports)
        return owner and f"{owner}.{node.attr}"
    return imports.get(node.id) if isinstance(node, ast.Name) else None


def ignored_tasks(suite: Suite) -> Iterator[Finding]:
    """A class with no `id` is not loaded. That is right only for a base of other tasks."""
    used = {base for task in suite.tasks.values() for base in task.__mro__}
    for module in suite.modules.values():
        for member in vars(module).values():
            is_task = isinstance(member, type) and issubclass(member, Task) and member.__module__ == module.__name__
            if is_task and member not in used and not member.__subclasses__():
                place = place_of(member)
                file = vars(member).get("data_file")
                cause = f"no task comes from {file}" if file else "it has no id"
                yield Finding("task.id", f"{member.__name__} never runs: {cause}.", place, member.__name__)
