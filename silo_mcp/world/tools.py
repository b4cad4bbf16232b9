"""Tools: plain typed functions whose first parameter is the world."""

import inspect
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, overload

from pydantic import ValidationError

from silo_mcp.errors import AuthorError
from silo_mcp.text import did_you_mean, one_line, printable
from silo_mcp.world.arguments import Parameters, split_docstring
from silo_mcp.world.blueprint import Blueprint
from silo_mcp.world.diff import Change
from silo_mcp.world.errors import InvalidInput, ToolError
from silo_mcp.world.records import Json, noun_for, to_json
from silo_mcp.world.schemas import Schema

if TYPE_CHECKING:
    from silo_mcp.world.world import World

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Declaration:
    read_only: bool = False
    name: str | None = None
    description: str | None = None
    input_schema: Schema | None = None


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(
    *,
    read_only: bool = False,
    name: str | None = None,
    description: str | None = None,
    input_schema: Schema | None = None,
) -> Callable[[F], F]: ...
def tool(function: Any = None, /, **declared: Any) -> Any:
    """Publish a function as a tool; it stays a plain function.

    Its docstring is the description, and its `Args:` section describes the parameters. `name`, `description` and
    `input_schema` are published exactly as given, to mirror another server.
    """

    def mark(function: F) -> F:
        if inspect.iscoroutinefunction(function):
            raise TypeError(f"{function.__name__} is async; a tool is a plain function, as it waits for nothing.")
        function.declaration = Declaration(**declared)  # type: ignore[attr-defined]
        return function

    return mark(function) if function else mark


class Tool:
    def __init__(self, function: Any, blueprint: Blueprint) -> None:
        self.function, self._blueprint = function, blueprint
        self.declaration: Declaration = function.declaration
        self.name: str = self.declaration.name or function.__name__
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
    crash: dict[str, str] | None = None
    """`{message, traceback}` when the tool itself broke. The agent never sees it."""


def refusal(world: "World | None", error: ToolError) -> Outcome:
    output = to_json(world.error_output(error)) if world else {"code": error.code, "message": error.message}
    return Outcome(output, is_error=True, code=error.code)


def call_tool(world: "World", name: str, arguments: Json) -> Outcome:
    """Run one tool. On any error, its writes are undone."""
    journal = world._journal
    locked_by = journal.locked_by
    try:
        tool = world._tools.get(name)
        if tool is None:
            hint = did_you_mean(name, world._tools)
            raise ToolError(f"There is no tool called '{one_line(name)}'.{hint}", code="tool_not_found")
        journal.locked_by = name if tool.read_only else locked_by
        result = tool.function(world, **tool.parameters.read({} if arguments is None else arguments, world))
        return Outcome(to_json(result), changes=world.pending_changes())
    except ToolError as refused:
        error = refused
    except OverflowError:
        error = InvalidInput("A number or date is too far out of range.")
    except (Exception, SystemExit) as bug:
        if not (constraint := _broken_constraint(bug)):
            journal.undo()
            return crashed(world, bug)
        error = constraint
    finally:
        journal.locked_by = locked_by
    journal.undo()
    return refusal(world, error)


def crashed(world: "World", bug: BaseException) -> Outcome:
    message = "The tool failed, and nothing was changed. This is a fault in the system."
    outcome = refusal(world, ToolError(message, code="internal_error"))
    details = str(AuthorError.caused_by(bug)), "".join(traceback.format_exception(bug))
    outcome.crash = dict(zip(("message", "traceback"), map(printable, details), strict=True))
    return outcome


_CONSTRAINTS = ("greater_", "less_", "too_", "string_too_", "string_pattern", "decimal_max", "decimal_whole", "value_")


def _broken_constraint(error: BaseException) -> ToolError | None:
    """A record's own bounds refuse a bad value as a database would. A wrong type or a missing field is a bug."""
    if not isinstance(error, ValidationError) or not all(
        one["type"].startswith(_CONSTRAINTS) for one in error.errors()
    ):
        return None
    problems = (
        f"{'.'.join(map(str, one['loc']))}: {one['msg'].removeprefix('Value error, ')}" for one in error.errors()
    )
    return InvalidInput(f"That would make an invalid {noun_for(error.title)}. {'; '.join(problems)}")
