"""Frozen models: the rows of tables, the values nested in them, and the results of tools."""

from collections.abc import Mapping
from typing import Any, ClassVar, NoReturn, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel, to_snake
from pydantic_core import to_jsonable_python

from silo_mcp.caching import per_class
from silo_mcp.text import did_you_mean
from silo_mcp.world.fields import parts_of
from silo_mcp.world.money import Money

Key = str | int
Json = Any
M = TypeVar("M", bound="PlainModel")


class PlainModel(BaseModel):
    """A frozen value whose fields keep their Python names on the wire.

    Its lists and dicts are frozen too. A run is graded from JSON, so a write that would not come back the same is
    reported as a bug. That rules out `exclude=True`, `SecretStr`, lossy serializers, unions such as `date | str`, and a
    date in a field of type `Any`. To hide or reword a field, return another model from the tool.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        validate_default=True,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
        protected_namespaces=(),
    )

    def model_post_init(self, context: Any, /) -> None:
        values = self.__dict__
        for name in container_fields(type(self)):
            values[name] = freeze(values[name])


class Model(PlainModel):
    """A frozen value: snake_case in Python, camelCase on the wire. For nested values, arguments and results."""

    model_config = ConfigDict(alias_generator=to_camel)


class PlainRecord(PlainModel):
    """A row that mirrors a real system: its own key, and names as written.

    Class keywords: `key` names the key field, `prefix` starts generated keys (`OPP` gives `OPP-001`), and
    `named_by` is the field by which an answer may name the record (default: `name` or `title`). A key is a `str`
    or an `int`. For keys of your own making, pass one to `add`, and keep any counter in a `Bookkeeping` scalar.
    """

    __key__: ClassVar[str] = "id"
    __prefix__: ClassVar[str | None] = None
    __named_by__: ClassVar[str | None] = None

    def __init_subclass__(
        cls, key: str | None = None, prefix: str | None = None, named_by: str | None = None, **config: Any
    ) -> None:
        super().__init_subclass__(**config)
        cls.__key__ = key or cls.__key__
        cls.__prefix__ = prefix or cls.__prefix__
        cls.__named_by__ = named_by or cls.__named_by__

    def __eq__(self, other: object) -> bool:
        """Most comparisons are of a row with itself or with another of its table, and pydantic is slow to say so."""
        if self is other:
            return True
        if type(self) is type(other) and self.__dict__.get(self.__key__) != other.__dict__.get(self.__key__):
            return False
        return super().__eq__(other)


class Record(PlainRecord):
    """A row with an `id`: snake_case in Python, camelCase on the wire. Takes the keywords of `PlainRecord`."""

    model_config = ConfigDict(alias_generator=to_camel)

    id: str


# A frozen model refuses assignment, so its slots are filled directly, as `model_construct` does at more cost.
_set_values, _set_given, _set_extra, _set_private = (
    vars(BaseModel)[slot].__set__
    for slot in ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
)


def assemble(model: type[M], values: dict[str, Any], given: set[str]) -> M:
    """From a value for every field, in order, that is valid and frozen already. Models may share their `given`."""
    made = object.__new__(model)
    _set_values(made, values)
    _set_given(made, given)
    _set_extra(made, None)
    _set_private(made, None)
    return made


def key_of(record: PlainRecord | Key) -> Any:
    return record if type(record) is str or not isinstance(record, PlainRecord) else record.__dict__[record.__key__]


def noun_for(class_name: str) -> str:
    return to_snake(class_name).replace("_", " ")


@per_class
def wire_names(model: type[BaseModel]) -> dict[str, str]:
    """Each field's name on the wire, by its Python name."""
    model.model_rebuild()
    return {name: field.alias or name for name, field in model.model_fields.items()}


@per_class
def python_names(model: type[BaseModel]) -> dict[str, str]:
    return {wire: name for name, wire in wire_names(model).items()}


def require_fields(model: type[BaseModel], names: Any) -> None:
    """A misspelled field must never match nothing in silence."""
    known = wire_names(model)
    for name in names:
        if name not in known:
            raise AttributeError(f"{model.__name__} has no field {name}.{did_you_mean(name, known)}")


def to_json(value: Any) -> Json:
    """Plain JSON data for anything that a tool can return. Map keys and text are left as they are."""
    return to_jsonable_python(value, by_alias=True, fallback=_money_to_json)


def _money_to_json(value: Any) -> Json:
    if isinstance(value, Money):
        return value.to_json()
    raise TypeError(f"A {type(value).__name__} cannot be turned into JSON.")


def _refuse_change(self: Any, *args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("Records are shared between runs and cannot be changed in place; pass a new value to update().")


class FrozenList(list[Any]):
    append = extend = insert = remove = pop = clear = sort = reverse = _refuse_change
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse_change

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)


class FrozenDict(dict[Any, Any]):
    update = setdefault = pop = popitem = clear = __setitem__ = __delitem__ = __ior__ = _refuse_change

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


_FROZEN: set[type] = {str, int, bool, float, type(None)}
"""The classes whose values need no freezing. A model's joins them when it is first met."""


def freeze(value: Any) -> Any:
    if isinstance(value, list):
        return FrozenList(value if _FROZEN.issuperset(map(type, value)) else map(freeze, value))
    if type(value) in _FROZEN:
        return value
    if isinstance(value, PlainModel):
        _FROZEN.add(type(value))
        return value
    if isinstance(value, dict):
        return FrozenDict({key: freeze(item) for key, item in value.items()})
    if type(value) is tuple:
        return tuple(map(freeze, value))
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, BaseModel):
        raise TypeError(f"{type(value).__name__} could be changed in place; derive it from Model or PlainModel.")
    return value


@per_class
def container_fields(model: type[BaseModel]) -> tuple[str, ...]:
    def may_be_mutable(part: Any) -> bool:
        kind = get_origin(part) or part
        if kind is Any or kind is object or type(kind).__name__ == "TypeAliasType":
            return True
        if not isinstance(kind, type) or issubclass(kind, PlainModel):
            return False
        return issubclass(kind, Mapping | BaseModel | tuple | set) or issubclass(list, kind)

    # An instance made inside another model's validator would otherwise have no serializer of its own.
    model.model_rebuild()
    fields = model.model_fields.items()
    return tuple(name for name, field in fields if any(map(may_be_mutable, parts_of(field.annotation))))
