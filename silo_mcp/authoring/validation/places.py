"""Where in an author's files a finding belongs."""

import inspect
import json
import linecache
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from silo_mcp.errors import AuthorError
from silo_mcp.grading.task import Task
from silo_mcp.project.suite import Suite

_BETWEEN_RECORDS = re.compile(r"[\s\[,]*")


class Place(NamedTuple):
    file: Path
    line: int | None = None


def place_of(defined: Any) -> Place:
    """Where a function or a class is written."""
    if code := getattr(inspect.unwrap(defined), "__code__", None):
        # A function's first line is its decorator's.
        lines = enumerate(linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :], code.co_firstlineno)
        line = next((number for number, text in lines if f"def {code.co_name}(" in text), code.co_firstlineno)
        return Place(Path(code.co_filename), line)
    file = Path(inspect.getfile(defined))
    return Place(file, _class_line(file, defined.__name__))


def place_of_task(suite: Suite, task_id: str, member: str | None = None) -> Place:
    """One of a task's methods, or else its class. A task from a data file is at its line there."""
    task, file = suite.task(task_id), suite.files[task_id]
    if file.suffix != ".py":
        return Place(file, getattr(task, "line", None))
    method = member and inspect.getattr_static(task, member)
    if member and method is not inspect.getattr_static(Task, member):
        place = place_of(getattr(method, "__func__", method))
        if place.file.is_relative_to(suite.folder):
            return place
    return Place(file, _class_line(file, task.__name__))


def sole_task_in(suite: Suite, file: Path) -> str | None:
    """The task that a finding in `file` belongs to, and whose waivers apply."""
    tasks = [task_id for task_id, written_in in suite.files.items() if written_in == file]
    return tasks[0] if len(tasks) == 1 else None


def place_of_error(error: AuthorError, otherwise: Place) -> Place:
    return Place(Path(error.file), error.line) if error.file and error.line else otherwise


def place_of_record(file: Path, position: int) -> Place:
    """The line on which the record at `position` of a JSON array starts."""
    text, decoder, end = file.read_text(encoding="utf-8-sig"), json.JSONDecoder(), 0
    for _ in range(position + 1):
        gap = _BETWEEN_RECORDS.match(text, end)
        start = gap.end() if gap else end
        try:
            end = decoder.raw_decode(text, start)[1]
        except ValueError:
            return Place(file)
    return Place(file, text.count("\n", 0, start) + 1)


def place_of_syntax_error(file: Path) -> Place:
    """The line on which a file stops being JSON, if there is one."""
    try:
        json.loads(file.read_text(encoding="utf-8-sig", errors="replace"))
    except json.JSONDecodeError as error:
        return Place(file, error.lineno)
    return Place(file)


@cache
def _class_line(file: Path, name: str) -> int | None:
    lines = enumerate(file.read_text(encoding="utf-8", errors="replace").splitlines(), 1)
    return next((number for number, line in lines if re.match(rf"\s*class {re.escape(name)}\b", line)), None)
