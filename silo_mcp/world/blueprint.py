"""What a `World` class declares: its tables, its scalars and how it presents itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, get_args, get_origin, get_type_hints

from pydantic import BaseModel, create_model
from pydantic.alias_generators import to_camel

from silo_mcp.caching import cached_property, per_class
from silo_mcp.errors import AuthorError
from silo_mcp.text import did_you_mean
from silo_mcp.world.diff import SCALARS
from silo_mcp.world.fields import BOOKKEEPING, has_mark
from silo_mcp.world.records import PlainRecord, Record, wire_names
from silo_mcp.world.table import Table


@dataclass(frozen=True)
class Options:
    """The class keywords of a `World`, whose docstring describes them."""

    server_name: str | None = None
    instructions: str | None = None
    policy: str | None = None
    prompt_note: str | None = None
    tells_date: bool | None = None
    topics: Mapping[str, str] = field(default_factory=dict)
    currencies: tuple[str, ...] = ("USD",)
    camel_case: bool = True
    waivers: Mapping[str, str] = field(default_factory=dict)


@per_class
def bookkeeping_in(model: type[BaseModel]) -> frozenset[str]:
    """The wire names of the model's own bookkeeping fields."""
    names, fields = wire_names(model), model.model_fields
    return frozenset(names[name] for name in names if has_mark(fields[name].rebuild_annotation(), BOOKKEEPING))


@dataclass(frozen=True)
class TableSpec:
    attribute: str
    name: str
    record: type[PlainRecord]
    bookkeeping: bool = False

    @cached_property
    def bookkeeping_fields(self) -> frozenset[str]:
        return bookkeeping_in(self.record)

    @cached_property
    def named_by(self) -> str | None:
        usual = (name for name in ("name", "title") if name in self.record.model_fields)
        return self.record.__named_by__ or next(usual, None)


@dataclass
class Blueprint:
    options: Options
    scalars: TableSpec
    tables: list[TableSpec]
    by_name: dict[Any, TableSpec] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        for spec in (*self.tables, self.scalars):
            if spec.record in self.by_name:
                raise AuthorError(f"Two tables hold {spec.record.__name__}; give {spec.attribute} a subclass of it.")
            if spec.record.__key__ not in spec.record.model_fields:
                raise AuthorError(f"{spec.record.__name__} has no field {spec.record.__key__}; name its key with key=.")
            key_type = spec.record.model_fields[spec.record.__key__].annotation
            if isinstance(key_type, type) and not issubclass(key_type, str | int):
                raise AuthorError(f"The key of {spec.record.__name__} is a {key_type.__name__}; make it a str or int.")
            self.by_name |= dict.fromkeys((spec.record, spec.record.__name__, spec.name, spec.attribute), spec)

    def table(self, name: str | type[PlainRecord]) -> TableSpec:
        """A table by its Python name, its wire name, its record class or that class's name."""
        if name not in self.by_name:
            label, known = getattr(name, "__name__", str(name)), [spec.attribute for spec in self.tables]
            raise AuthorError(f"There is no table for {label}.{did_you_mean(label, known)} Tables: {', '.join(known)}.")
        return self.by_name[name]

    @classmethod
    def of(cls, world: type, options: Options, defaults: dict[str, Any]) -> "Blueprint":
        tables, scalars = [], dict[str, Any]()
        for attribute, hint in get_type_hints(world, include_extras=True).items():
            if attribute.startswith("_") or get_origin(hint) is ClassVar:
                continue
            bare = get_args(hint)[0] if get_origin(hint) is Annotated else hint
            if get_origin(bare) is Table:
                name = to_camel(attribute) if options.camel_case else attribute
                tables.append(TableSpec(attribute, name, get_args(bare)[0], has_mark(hint, BOOKKEEPING)))
            elif attribute in defaults:
                scalars[attribute] = (hint, defaults[attribute])
            else:
                raise AuthorError(f"{world.__name__}.{attribute} is no Table, so it needs a starting value.")
        base = Record if options.camel_case else PlainRecord
        holder = create_model("WorldScalars", __base__=base, id=(str, SCALARS), **scalars)
        return cls(options, TableSpec(SCALARS, SCALARS, holder), tables)
