"""Opt-in types for fields and parameters. Plain `str` and `float` are never coerced."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, ForwardRef, Literal, TypeVar, get_args, get_origin

from pydantic import AfterValidator, Field, PlainSerializer
from pydantic_core import core_schema

T = TypeVar("T")


@dataclass(frozen=True)
class Reference:
    """Marks a value as the key of a record, named by its class."""

    target: str
    key_type: type | None = None
    """`str` or `int`. For a class that is only named it is not known, and either kind of key is kept as given."""

    @classmethod
    def to(cls, target: Any) -> "Reference":
        if isinstance(target, str | ForwardRef):
            return cls(getattr(target, "__forward_arg__", str(target)))
        key = getattr(target, "model_fields", {}).get(getattr(target, "__key__", None))
        parts = list(parts_of(key and key.rebuild_annotation()))
        # The key may itself be a `Ref`.
        inner = [part.key_type for part in parts if isinstance(part, Reference)]
        kinds = inner or [kind for kind in (str, int) if kind in parts]
        return cls(target.__name__, kinds[0] if len(kinds) == 1 else None)

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> core_schema.CoreSchema:
        schema = handler(source)
        if self.key_type is not str:
            choices: list[Any] = [schema, core_schema.int_schema(strict=True)]
            schema = core_schema.union_schema(choices, mode="left_to_right", custom_error_type="string_type")
        return core_schema.with_info_after_validator_function(self._resolve, schema)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return {"type": "string", "x-ref": self.target}

    def _resolve(self, key: str | int, info: core_schema.ValidationInfo) -> Any:
        """In a tool's arguments, the key must exist; case and surrounding space are forgiven."""
        if (context := info.context) and (world := context.get("world")):
            return world.table(self.target).resolve(str(key))
        return int(key) if self.key_type is int else key


if TYPE_CHECKING:
    from typing_extensions import TypeAliasType

    Ref = TypeAliasType("Ref", str, type_params=(T,))
else:

    class Ref:
        """`Ref[User]` is the key of a `User`. Write `Ref["User"]` for a class that is defined later.

        In data it must resolve. As an argument it must exist, and its case and surrounding space are forgiven, which
        those of a plain `str` never are.
        """

        def __class_getitem__(cls, target):
            return Annotated[str, Reference.to(target)]


@dataclass(frozen=True)
class _Mark:
    name: str


BOOKKEEPING = _Mark("bookkeeping")
FREE_TEXT = _Mark("free text")

Bookkeeping = Annotated[T, BOOKKEEPING]
"""A field at any depth, a table or a scalar that the system keeps for itself. It may change in any task."""

FreeText = Annotated[str, FREE_TEXT]
"""Prose that can be worded in many right ways. Validation does not expect checks to notice other words."""


def in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _as_json_number(number: Decimal) -> int | float:
    return whole if number == (whole := int(number)) else float(number)


Timestamp = Annotated[datetime, AfterValidator(in_utc)]
"""A moment in UTC. One given without a zone is taken as UTC, so that any two can be compared."""

Number = Annotated[Decimal, Field(max_digits=15), PlainSerializer(_as_json_number, when_used="json")]
"""An exact decimal of up to 15 digits that travels as a JSON number: a rate, hours, a quantity."""


def parts_of(annotation: Any) -> Iterator[Any]:
    """The annotation, and every type and mark inside it."""
    yield annotation
    if get_origin(annotation) is not Literal:
        for argument in get_args(annotation):
            yield from parts_of(argument)


def has_mark(annotation: Any, mark: _Mark) -> bool:
    return any(part is mark for part in parts_of(annotation))


def has_optional_text(annotation: Any, inside: tuple[Any, ...] = ()) -> bool:
    """Whether it holds a model, at any depth, with an optional field of text that is no record's key."""
    for model in (part for part in parts_of(annotation) if isinstance(part, type) and part not in inside):
        for field in getattr(model, "model_fields", {}).values():
            parts = [*parts_of(field.annotation), *field.metadata]
            is_text = str in parts and not any(isinstance(part, Reference) for part in parts)
            if (is_text and not field.is_required()) or has_optional_text(field.annotation, (*inside, model)):
                return True
    return False
