"""Tools: plain typed functions whose first parameter is the world."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict, TypeVar, overload

from pydantic import ValidationError
from pydantic_core import to_json as to_json_bytes

from silo_mcp.caching import cached_property
from silo_mcp.errors import AuthorError
from silo_mcp.world.arguments import Parameters, split_docstring
from silo_mcp.world.blueprint import Blueprint
from silo_mcp.world.diff import Change
from silo_mcp.world.errors import InvalidInput, ToolError
from silo_mcp.world.records import Json, noun_for, to_json
from silo_mcp.world.schemas import Schema

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Declaration:
    read_only: bool = False
    name: str | None = None
    description: str | None = None
    input_schema: Schema | None = None
    listing: Mapping[str, Json] | None = None
    server: str | None = None
    ends_run: bool = False


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(
    *,
    read_only: bool = False,
    name: str | None = None,
    description: str | None = None,
    input_schema: Schema | None = None,
    listing: Mapping[str, Json] | None = None,
    server: str | None = None,
    ends_run: bool = False,
) -> Callable[[F], F]: ...
def tool(function: Any = None, /, **declared: Any) -> Any:
    """Publish a function as a tool; it stays a plain function.

    Its docstring is the description, and its `Args:` section describes the parameters. `name`, `description` and
    `input_schema` are published exactly as given, to mirror another server, and the schema then decides which
    arguments are accepted. `listing` is the rest of its entry in `tools/list`, such as `title`, `annotations` and
    `outputSchema`, in place of ours. `server` puts it on a named server.
    With `ends_run`, a call that succeeds is the run's last, as when the case is handed to a person.

    It returns records, models or any JSON. With `read_only`, any write is an error. With an `input_schema`, a field
    that the schema permits but does not name is dropped, unless the function takes `**others`; `2` for a `number`
    arrives as `2`; and an annotation such as `date` or `Ref[Order]` may refuse what the schema permits.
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
        options, published = self._blueprint.options, self.declaration.input_schema
        return Parameters(self.function, options.camel_case, options.currencies, published, read_only=self.read_only)

    @cached_property
    def input_schema(self) -> Schema:
        try:
            return self.declaration.input_schema or self.parameters.schema(self._describe_key)
        except Exception as error:
            code = self.function.__code__
            raise AuthorError(f"{self.name}: {error}", code.co_filename, code.co_firstlineno) from error

    def describe(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "inputSchema": self.input_schema}

    def listed(self) -> dict[str, Any]:
        """Its entry in `tools/list`."""
        entry, given = self.describe(), self.declaration.listing
        if self.declaration.description is None and not self.description:
            del entry["description"]  # a mirrored server may have none, which is not the same as an empty one
        ours = {"annotations": {"readOnlyHint": self.read_only, "openWorldHint": False}}
        return entry | (ours if given is None else dict(given))

    def _describe_key(self, target: str) -> str:
        prefix = self._blueprint.table(target).record.__prefix__
        return f"The id of the {noun_for(target)}" + (f" ({prefix}-…)." if prefix else ".")


class Content(TypedDict):
    """The parts of a `tools/call` result that a client shows or reads."""

    content: list[dict[str, Json]]
    structuredContent: NotRequired[Json]


@dataclass(frozen=True)
class Reply:
    """A result whose parts are set separately. A tool may return it, and so may `error_output`.

    Checks, `solve` and the Python API see its structured content as the output, or its text if it has none.

    Args:
        text: The first content block.
        structured: The structured content.
        blocks: Further content blocks as MCP spells them, such as `{"type": "image", "data": …, "mimeType": …}`.
    """

    text: str | None = None
    structured: Json = None
    blocks: Sequence[Mapping[str, Json]] = ()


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
    reply: Content | None = None
    """What a `Reply` sends. `output` is then its structured content, or else its text, or else its blocks."""

    @classmethod
    def of(cls, result: Any) -> "Outcome":
        """From whatever a tool or `error_output` returned."""
        if not isinstance(result, Reply):
            return cls(to_json(result))
        text = [] if result.text is None else [{"type": "text", "text": result.text}]
        reply: Content = {"content": to_json([*text, *map(dict, result.blocks)])}
        for block in reply["content"]:
            needs = _BLOCKS.get(block.get("type", ""))
            if not needs or not all(isinstance(block.get(name), kind) for name, kind in needs.items()):
                kinds = ", ".join(f"{kind} ({', '.join(fields)})" for kind, fields in _BLOCKS.items())
                raise TypeError(f"A Reply's text is a str, and each block has a type and its fields: {kinds}.")
        if result.structured is None:
            return cls(reply["content"] if result.blocks else result.text or "", reply=reply)
        reply["structuredContent"] = to_json(result.structured)
        if not isinstance(reply["structuredContent"], dict):
            raise TypeError("A Reply's structured content is a JSON object.")
        return cls(reply["structuredContent"], reply=reply)

    @property
    def text(self) -> str:
        """What a model that reads only text is shown."""
        if self.reply:
            return "\n".join(block.get("text", f"[{block['type']}]") for block in self.reply["content"])
        return self.output if isinstance(self.output, str) else to_json_bytes(self.output, inf_nan_mode="null").decode()

    def to_mcp(self) -> dict[str, Json]:
        """As the result of `tools/call`."""
        if self.reply:
            return {**self.reply, "isError": self.is_error}
        result = {"content": [{"type": "text", "text": self.text}], "isError": self.is_error}
        return result | {"structuredContent": self.output} if isinstance(self.output, dict) else result


_BLOCKS: dict[str, dict[str, type]] = {
    "text": {"text": str},
    "image": {"data": str, "mimeType": str},
    "audio": {"data": str, "mimeType": str},
    "resource": {"resource": dict},
    "resource_link": {"uri": str, "name": str},
}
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
