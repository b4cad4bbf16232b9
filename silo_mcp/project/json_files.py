"""Reading the JSON and JSON Lines that users hand us, with errors that say where the fault is."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import from_json

from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.text import listing, one_line

T = TypeVar("T")

_ONE_TO_A_LINE = " Each line holds one whole object, with no array around them."


def read_json(path: Path) -> Any:
    return _parse(_text(path), path)


def read_json_lines(path: Path, build: Callable[[Any], T], shape: str = "") -> Iterator[tuple[int, T]]:
    """What `build` makes of each line, with the line's number. `shape` is a sentence that shows a good line."""
    for number, line in enumerate(_text(path).split("\n"), 1):
        if not line.strip():
            continue
        value = _parse(line, path, number)
        try:
            built = build(value)
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, one['loc'])) or 'The line'}: {one['msg']}." for one in error.errors())
            raise AuthorError(f"{listing(problems, 3, ' ')} {shape}".rstrip(), path, number) from None
        except (ValueError, UsageError) as error:
            raise AuthorError(str(error), path, number) from None
        yield number, built


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise AuthorError("This is not UTF-8 text; save it as UTF-8.", path) from None


def _parse(text: str, path: Path, line: int | None = None) -> Any:
    if not text.strip():
        raise AuthorError("This file is empty.", path)
    try:
        return from_json(text)
    except ValueError as error:
        fault, row, column = re.split(r" at line | column ", str(error))
        written = text.split("\n")[int(row) - 1].encode()  # The parser counts columns in bytes.
        near = one_line(written[max(int(column) - 20, 0) : int(column) + 20].decode(errors="ignore").strip())
        advice = " Delete comments and code fences." if near.startswith(("//", "/*", "#", "```")) else ""
        advice = advice or _ONE_TO_A_LINE * bool(line)
        raise AuthorError(f"This is not JSON: {fault}, near '{near}'.{advice}", path, line or int(row)) from None
