"""A function's parameters as a validator, a schema, and errors that say how to get a call right."""

import inspect
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, NotRequired, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, with_config
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails, from_json
from typing_extensions import TypedDict

from silo_mcp.caching import cached_property
from silo_mcp.text import listing, one_line
from silo_mcp.world.errors import InvalidInput, SchemaMismatch, ToolError, Violation
from silo_mcp.world.fields import has_optional_text
from silo_mcp.world.records import FrozenDict, FrozenList, Json, to_json, wire_names
from silo_mcp.world.schemas import Schema, checker, portable, takes_empty_text

_ARGS_HEADING = re.compile(r"^Args:\s*$", re.MULTILINE)
_ARG = re.compile(r"^ {2,4}(\w+): *(.*(?:\n {5,}.*)*)", re.MULTILINE)


def split_docstring(function: Callable[..., Any]) -> tuple[str, dict[str, str]]:
    """The description, with wrapped lines joined, and each parameter's entry under `Args:`."""
    summary, *rest = _ARGS_HEADING.split(inspect.getdoc(function) or "", maxsplit=1)
    described = {name: " ".join(text.split()) for name, text in _ARG.findall("".join(rest))}
    return re.sub(r"(?<=\S)\n(?=[^\s*-])", " ", summary.strip()), described


class Parameters:
    """Everything after a tool function's first parameter, which is the world.

    A tool of our own forgives what clients do to arguments. With a `published` schema, that decides what is accepted.
    A `read_only` tool has nothing to clear, so its optional parameters are never empty strings.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        camel_case: bool,
        currencies: tuple[str, ...],
        published: Schema | None = None,
        *,
        read_only: bool = False,
    ) -> None:
        self._function, self.currencies, self._published = function, currencies, published
        self._may_clear = not read_only
        declared = list(inspect.signature(function).parameters.values())[1:]
        self.takes_others = bool(published and declared and declared[-1].kind is inspect.Parameter.VAR_KEYWORD)
        """Whether the function has `**others`, for what the published schema permits and it does not name."""
        declared = declared[:-1] if self.takes_others else declared
        hints = get_type_hints(function, include_extras=True)
        self.annotations: dict[str, Any] = {}
        """By wire name."""
        self.defaults: dict[str, Any] = {}
        self._python_names: dict[str, str] = {}
        for parameter in declared:
            if parameter.name not in hints or parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
                raise TypeError(f"Parameter {parameter.name} of {function.__name__} needs a name and a type.")
            hint = hints[parameter.name]
            alias = next((a for mark in getattr(hint, "__metadata__", ()) if (a := getattr(mark, "alias", None))), None)
            wire = alias or (to_camel(parameter.name) if camel_case else parameter.name)
            self.annotations[wire], self._python_names[wire] = hint, parameter.name
            if parameter.default is not parameter.empty:
                self.defaults[wire] = parameter.default
        # An empty string in such a field is valid, so no error would lead us to it.
        self._nests_text = any(map(has_optional_text, self.annotations.values()))

    @cached_property
    def _adapter(self) -> TypeAdapter[dict[str, Any]]:
        described = split_docstring(self._function)[1]
        fields: dict[str, Any] = {}
        for wire, hint in self.annotations.items():
            if text := described.get(self._python_names[wire]):
                hint = Annotated[hint, Field(description=text)]
            fields[wire] = NotRequired[hint] if wire in self.defaults else hint
        shape = TypedDict("Arguments", fields)  # type: ignore[misc]
        return TypeAdapter(with_config(ConfigDict(extra="forbid", allow_inf_nan=False))(shape))  # type: ignore[arg-type]

    def schema(self, describe_key: Callable[[str], str] = str) -> Schema:
        schema = portable(self._adapter.json_schema(), self.currencies, describe_key)
        for wire, default in self.defaults.items():
            if isinstance(default, str | int | float):
                schema["properties"][wire]["default"] = to_json(default)
        return schema

    @cached_property
    def _shape(self) -> Schema:
        return portable(self._adapter.json_schema(), self.currencies, None)

    def read(self, arguments: Json, world: Any) -> dict[str, Any]:
        """Validated keyword arguments for the function."""
        if not isinstance(arguments, dict):
            raise InvalidInput(f"The arguments must be a JSON object. {self._reminder()}")
        context = {"world": world, "currencies": self.currencies}
        if self._published:
            return self._read_as_published(arguments, context)
        given = arguments
        if not all(arguments.values()) or self._nests_text:
            if self._nests_text or "" in arguments.values():
                arguments = as_meant(given, self._shape, self._may_clear)
            else:
                arguments = {name: one for name, one in given.items() if one is not None or name not in self.defaults}
        try:
            valid = self._adapter.validator.validate_python(arguments, context=context)
        except (ValidationError, ToolError):  # an id that is not found raises the second
            valid = self._read_as_meant(given, context, self._may_clear)
        return {self._python_names[wire]: value for wire, value in valid.items()}

    def _read_as_meant(self, arguments: Json, context: dict[str, Any], may_clear: bool) -> dict[str, Any]:
        try:
            return self._adapter.validate_python(as_meant(arguments, self._shape, may_clear), context=context)
        except ValidationError as error:
            problems = error.errors(include_url=False)
        if may_clear and any(one["input"] == "" for one in problems):  # a validator may refuse what the schema allows
            return self._read_as_meant(arguments, context, may_clear=False)
        raise InvalidInput(self._refusal(map(_explain, problems)))

    @cached_property
    def violations(self) -> Callable[[Json], list[Violation]]:
        """How arguments break the published schema."""
        return checker(self._published or {})

    def _read_as_published(self, arguments: dict[str, Json], context: dict[str, Any]) -> dict[str, Any]:
        """Annotations only convert. One that is narrower than the schema, such as a date, is the tool's own rule."""
        if violations := self.violations(arguments):
            raise SchemaMismatch(self._refusal(one.message for one in violations), violations)
        named = {wire: value for wire, value in arguments.items() if wire in self.annotations}
        try:
            valid = self._adapter.validator.validate_python(named, context=context)
        except ValidationError as first:
            refused_nulls = {one["loc"][0] for one in first.errors() if one["input"] is None and len(one["loc"]) == 1}
            named = {wire: value for wire, value in named.items() if wire not in refused_nulls & self.defaults.keys()}
            try:
                valid = self._adapter.validate_python(named, context=context, extra="ignore")
            except ValidationError as error:
                raise InvalidInput(self._refusal(map(_explain, error.errors(include_url=False)))) from None
        known = {self._python_names[wire]: _with_integers(value, named[wire]) for wire, value in valid.items()}
        if not self.takes_others:
            return known
        own = inspect.signature(self._function).parameters
        others = {name: value for name, value in arguments.items() if name not in self.annotations and name not in own}
        return others | known

    def _refusal(self, problems: Iterable[str]) -> str:
        return f"{listing(problems, 10, ' ')} {self._reminder()}"

    def _reminder(self) -> str:
        names = [f"{wire} (optional)" if wire in self.defaults else wire for wire in self.annotations]
        return f"The parameters are: {', '.join(names)}." if names else "This tool takes no parameters."


def _with_integers(value: Any, sent: Json) -> Any:
    """`value`, with each whole number that a `float` annotation converted put back: 2 must not be echoed as 2.0."""
    if type(value) is float and type(sent) is int:
        return sent
    if type(value) in (list, tuple, FrozenList) and isinstance(sent, list) and len(value) == len(sent):
        return type(value)(map(_with_integers, value, sent))
    if type(value) in (dict, FrozenDict) and isinstance(sent, dict):
        return type(value)({name: _with_integers(item, sent.get(name)) for name, item in value.items()})
    if isinstance(value, BaseModel) and isinstance(sent, dict):
        for name, wire in wire_names(type(value)).items():
            vars(value)[name] = _with_integers(vars(value)[name], sent.get(wire))
    return value


def as_meant(value: Json, schema: Schema, may_clear: bool = True) -> Json:
    """Undo what clients do to arguments: lists and objects sent as JSON text, and null or "" for what was left out."""
    kind = schema.get("type")
    if isinstance(value, str) and kind in ("array", "object", "number") and value.lstrip().startswith(("[", "{")):
        try:
            value = from_json(value)
        except (ValueError, TypeError):
            return value
    if isinstance(value, list) and kind == "array":
        return [as_meant(item, schema["items"], may_clear) for item in value]
    if isinstance(value, dict) and kind == "object":
        properties, left_out = schema["properties"], _left_out(value, schema, may_clear)
        kept = ((name, item) for name, item in value.items() if name not in left_out)
        return {name: as_meant(item, properties.get(name, {}), may_clear) for name, item in kept}
    return value


def _left_out(given: dict[str, Json], schema: Schema, may_clear: bool) -> set[str]:
    """The optional fields that hold only a filler.

    Under a provider's strict mode a client must send every field, and sends "" for those that it has no use for. So ""
    is a value only for text that may be empty, and not even there if every field was sent and another optional one
    is not null. In such a call an empty list is a filler too.
    """
    properties = schema["properties"]
    optional = given.keys() & properties.keys() - {*schema.get("required", ())}
    empty = {name for name in optional if _is_empty(given[name], properties[name])}
    nulls = {name for name in optional if given[name] is None}
    if empty and len(optional - nulls) > 1 and given.keys() >= properties.keys():
        empty |= {name for name in optional if given[name] == []}
    elif may_clear:
        empty = {name for name in empty if not takes_empty_text(properties[name])}
    return empty | nulls


def _is_empty(value: Json, schema: Schema) -> bool:
    """An object that needs fields, such as an amount with its currency, is empty if they all are."""
    return value == "" or (isinstance(value, dict) and "required" in schema and {*map(str, value.values())} == {""})


def _explain(error: ErrorDetails) -> str:
    place = one_line(".".join(map(str, error["loc"])))
    if error["type"] == "missing":
        return f"{place} is required."
    if error["type"] == "extra_forbidden":
        return f"{place} is not a {'parameter' if len(error['loc']) == 1 else 'known field'}."
    reason = error["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{place}: {reason} (got {one_line(repr(error['input']), 60)})."
