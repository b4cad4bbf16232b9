"""Tasks from data files: one on each line of a `.jsonl` file among a world's tasks."""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, model_validator

from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.grading.answers.parts import load_form
from silo_mcp.grading.conversation import Fact, Says, ScriptedUser
from silo_mcp.grading.gold_task import GoldTask
from silo_mcp.grading.task import user_of
from silo_mcp.project.json_files import read_json_lines
from silo_mcp.text import did_you_mean, one_line
from silo_mcp.world.money import Money
from silo_mcp.world.records import Model, python_names


class _GoldCall(Model):
    tool: str
    arguments: dict[str, Any] | None = None
    may_fail: bool = False


class _Says(Model):
    text: str
    knows: dict[str, str] = Field(default_factory=dict)


class _User(Model):
    knows: dict[str, str] = Field(default_factory=dict)
    objects: list[str | _Says] = Field(default_factory=list)
    confirms: str | None = None
    adds: list[str | _Says] = Field(default_factory=list)
    patience: int = Field(0, ge=0)

    def scripted(self) -> ScriptedUser:
        """What the line leaves out keeps the default of `ScriptedUser`."""
        given = {name: getattr(self, name) for name in self.model_fields_set}
        for turns in given.keys() & {"objects", "adds"}:
            given[turns] = [one if isinstance(one, str) else Says(one.text, one.knows) for one in given[turns]]
        return ScriptedUser(**given)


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
    user: _User | None = None
    tells: list[Any] | None = None
    ask_first: dict[str, Annotated[list[str], Field(min_length=1)]] | None = None
    confirm_first: dict[str, Annotated[list[Any], Field(min_length=1)]] | None = None
    expects_no_change: bool | None = None
    nothing_to_refuse: bool | None = None
    waivers: dict[str, str] | None = None
    offers: list[str] | None = None
    max_tool_calls: int | None = Field(None, ge=1)
    timeout: float | None = Field(None, gt=0)

    @model_validator(mode="after")
    def _every_part_has_its_value(self) -> Self:
        if (self.asks or {}).keys() != (self.expected or {}).keys():
            raise ValueError("asks and expected must name the same parts")
        return self


def tasks_in(path: Path, base: type[GoldTask[Any]], currency: str) -> Iterator[type[GoldTask[Any]]]:
    for number, members in read_json_lines(path, lambda data: _members(data, base, currency)):
        try:
            yield type(base.__name__, (base,), members | {"line": number})
        except (ValueError, UsageError) as error:
            raise AuthorError(str(error), path, number) from None


def _facts(given: list[Any], currency: str) -> list[Fact]:
    """A number is an amount in the world's first currency."""
    for one in given:
        if type(one) not in (str, int, float) or not re.search(r"[^\W_]", str(one)):
            raise ValueError(f"A fact to tell or confirm is a text or an amount, not {one_line(repr(one), 40)}.")
    return [one if isinstance(one, str) else Money(Decimal(str(one)), currency) for one in given]


def _members(data: Any, base: type[GoldTask[Any]], currency: str) -> dict[str, Any]:
    row = _Row.model_validate(data)
    if base is GoldTask:
        # With no class of the author's to read them, other keys can only be slips, and a slip could drop a check.
        for key in row.model_extra or ():
            raise ValueError(f"A task has no key '{one_line(key)}'.{did_you_mean(key, python_names(_Row))}")
        if row.gold is None and not (row.asks or row.tells or row.expects_no_change):
            raise ValueError("A task needs gold, asks, tells or expectsNoChange.")
    members = {name: value for name in _Row.model_fields if (value := getattr(row, name)) is not None}
    members |= {"row": data, "title": row.title or one_line(row.prompt, 70), "__module__": base.__module__}
    if row.gold is not None:
        members["gold"] = data["gold"]
    if row.user:
        members["user"] = row.user.scripted()
    elif (row.ask_first or row.confirm_first) and not user_of(base):
        raise ValueError('askFirst and confirmFirst need a user. For one who only says yes, add "user": {}.')
    if row.tells:
        members["tells"] = _facts(row.tells, currency)
    if row.confirm_first:
        members["confirm_first"] = {tool: _facts(facts, currency) for tool, facts in row.confirm_first.items()}
    if row.asks:
        try:
            members["asks"] = load_form({name: {"what": f"the {name}", **part} for name, part in row.asks.items()})
        except (KeyError, TypeError) as error:
            kinds = "money, number, percent, date, choice, record or records"
            raise ValueError(f"Each part of asks needs a kind ({kinds}) and that kind's settings: {error}") from None
    return members
