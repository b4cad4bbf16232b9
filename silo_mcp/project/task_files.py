"""Tasks from data files: one on each line of a `.jsonl` file among a world's tasks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator
from pydantic_core import from_json

from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.grading.answers.parts import load_form
from silo_mcp.grading.gold_task import GoldTask
from silo_mcp.text import did_you_mean, listing, one_line
from silo_mcp.world.records import Model, python_names


class _GoldCall(Model):
    tool: str
    arguments: dict[str, Any] | None = None
    may_fail: bool = False


class _Row(Model):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: str = Field(min_length=1)
    prompt: str
    title: str | None = None
    difficulty: str | None = None
    tags: list[str] | None = None
    gold: list[_GoldCall] | None = None
    start: list[dict[str, Any]] | None = None
    asks: dict[str, dict[str, Any]] | None = None
    expected: dict[str, Any] | None = None
    private_notes: str | None = None
    expects_no_change: bool | None = None
    waivers: dict[str, str] | None = None
    offers: list[str] | None = None
    max_tool_calls: int | None = Field(None, ge=1)
    timeout: float | None = Field(None, gt=0)

    @model_validator(mode="after")
    def _every_part_has_its_value(self) -> Self:
        if (self.asks or {}).keys() != (self.expected or {}).keys():
            raise ValueError("asks and expected must name the same parts")
        return self


def tasks_in(path: Path, base: type[GoldTask[Any]]) -> Iterator[type[GoldTask[Any]]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise AuthorError("This is not UTF-8 text; save it as UTF-8.", path) from None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            yield type(base.__name__, (base,), _members(from_json(line), base) | {"line": number})
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, one['loc'])) or 'The line'}: {one['msg']}." for one in error.errors())
            raise AuthorError(listing(problems, 3, " "), path, number) from None
        except (ValueError, UsageError) as error:
            raise AuthorError(str(error), path, number) from None


def _members(data: Any, base: type[GoldTask[Any]]) -> dict[str, Any]:
    row = _Row.model_validate(data)
    if base is GoldTask:
        # With no class of the author's to read them, other keys can only be slips, and a slip could drop a check.
        for key in row.model_extra or ():
            raise ValueError(f"A task has no key '{one_line(key)}'.{did_you_mean(key, python_names(_Row))}")
        if row.gold is None and not row.asks and not row.expects_no_change:
            raise ValueError("A task needs gold, asks or expectsNoChange.")
    members = {name: value for name in _Row.model_fields if (value := getattr(row, name)) is not None}
    members |= {"row": data, "title": row.title or one_line(row.prompt, 70), "__module__": base.__module__}
    if row.gold is not None:
        members["gold"] = data["gold"]
    if row.asks:
        try:
            members["asks"] = load_form({name: {"what": f"the {name}", **part} for name, part in row.asks.items()})
        except (KeyError, TypeError) as error:
            kinds = "money, number, percent, date, choice, record or records"
            raise ValueError(f"Each part of asks needs a kind ({kinds}) and that kind's settings: {error}") from None
    return members
