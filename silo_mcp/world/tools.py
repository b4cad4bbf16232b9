"""Tools: plain typed functions whose first parameter is the world."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, overload

from pydantic import ValidationError

from silo_mcp.caching import cached_property
from silo_mcp.errors import AuthorError
from silo_mcp.world.arguments import Parameters, split_docstring
from silo_mcp.world.blueprint import Blueprint
from silo_mcp.world.diff import Change
from silo_mcp.world.errors import InvalidInput, ToolError
from silo_mcp.world.records import Json, noun_for
from silo_mcp.world.schemas import Schema

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Declaration:
    read_only: bool = False
    name: str | None = None
    description: str | None = None
    input_schema: Schema | None = None
    server: str | None = None


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(
    *,
    read_only: bool = False,
    name: str | None = None,
    description: str | None = None,
    input_schema: Schema | None = None,
    server: str | None = None,
) -> Callable[[F], F]: ...
def tool(function: Any = None, /, **declared: Any) -> Any:
    """Publish a function as a tool; it stays a plain function.

    Its docstring is the description, and its `Args:` section describes the parameters. `name`, `description` and
    `input_schema` are published exactly as given, to mirror another server. `server` puts it on a named server.
    """

    def mark(function: F) -> F:
        if inspect.iscoroutinefunction(function):
            raise TypeError(f"{function.__name__} is async; a tool is a plain function, as it waits for nothing.")
        function.declaration = Declaration(**declared)  # type: ignore[attr-defined]
        return function

    return mark(function) if function else mark


class Tool:
    def __init__(self, function: Any, blueprint: Blueprint, server: str = "") -> None:
        self.function, self._blueprint, self.server = function, blueprint, server
        self.declaration: Declaration = function.declaration
        self.own_name: str = self.declaration.name or function.__name__
        """What its own server calls it."""
        self.name = self.own_name
        """What all else calls it: `SERVER__NAME` if another server has a tool of the same name."""
        self.read_only = self.declaration.read_only

    @cached_property
    def description(self) -> str:
        given = self.declaration.description
        return split_docstring(self.function)[0] if given is None else given

    @cached_property
    def parameters(self) -> Parameters:
        options = self._blueprint.options
        return Parameters(self.function, options.camel_case, options.currencies)

    @cached_property
    def input_schema(self) -> Schema:
        try:
            return self.declaration.input_schema or self.parameters.schema(self._describe_key)
        except Exception as error:
            code = self.function.__code__
            raise AuthorError(f"{self.name}: {error}", code.co_filename, code.co_firstlineno) from error

    def describe(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "inputSchema": self.input_schema}

    def _describe_key(self, target: str) -> str:
        prefix = self._blueprint.table(target).record.__prefix__
        return f"The id of the {noun_for(target)}" + (f" ({prefix}-…)." if prefix else ".")


@dataclass(slots=True)
class Outcome:
    """What a call gave the agent and did to the world."""

    output: Json
    is_error: bool = False
    changes: list[Change] = field(default_factory=list)
    code: str | None = None
    """The error's code, whatever shape the world gives its errors."""
    crash: AuthorError | None = None
    """Why the tool itself broke, if it did. The agent never sees it."""


_CONSTRAINTS = ("greater_", "less_", "too_", "string_too_", "string_pattern", "decimal_max", "decimal_whole", "value_")


def broken_constraint(error: BaseException) -> ToolError | None:
    """A record's own bounds refuse a bad value as a database would. A wrong type or a missing field is a bug."""
    if not isinstance(error, ValidationError) or not all(
        one["type"].startswith(_CONSTRAINTS) for one in error.errors()
    ):
        return None
    problems = (
        f"{'.'.join(map(str, one['loc']))}: {one['msg'].removeprefix('Value error, ')}" for one in error.errors()
    )
    return InvalidInput(f"That would make an invalid {noun_for(error.title)}. {'; '.join(problems)}")
