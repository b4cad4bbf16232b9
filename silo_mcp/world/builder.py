"""Making a table's records from field values, with no more validation than the record's class calls for.

Pydantic validates a model whole. Unless a class has validators or settings of its own, its fields can be checked one
by one, so an update costs what it changes, and most types are known to come back from JSON without trying them.
"""

from typing import Any

from pydantic import ValidationError
from pydantic_core import SchemaValidator, core_schema

from silo_mcp.caching import cached_property, per_class
from silo_mcp.world.fields import Reference, in_utc
from silo_mcp.world.money import Money, read_money
from silo_mcp.world.records import (
    PlainModel,
    PlainRecord,
    assemble,
    container_fields,
    freeze,
    require_fields,
    wire_names,
)

Values = dict[str, Any]
"""By the fields' Python names."""
CoreSchema = dict[str, Any]

_BOUNDS = {"ge", "gt", "le", "lt", "min_length", "max_length", "pattern"}
_PLAIN_OPTIONS = {"type", "metadata", "schema", "items_schema", "default", "expected", "function", *_BOUNDS}
_PLAIN_FIELD = {"type", "metadata", "schema", "validation_alias", "serialization_alias"}


class Builder:
    def __init__(self, record: type[PlainRecord]) -> None:
        self.record, self._names = record, set(wire_names(record))
        self._containers = container_fields(record)
        schema: Any = record.__pydantic_core_schema__
        self._definitions = schema.get("definitions", [])
        self._model = schema["schema"] if schema["type"] == "definitions" else schema
        self.by_field = _has_plain_fields(record, self._model) and not _reads_other_fields(schema)
        self._fields = self._model["schema"]["fields"] if self.by_field else {}
        self.doubtful = self._names - {name for name, field in self._fields.items() if _is_exact(field["schema"])}
        """The fields whose values may come back from JSON as others, or written another way, as 1.50 does."""

    def new(self, values: Values, context: Values) -> Any:
        if self.by_field:
            try:
                valid = self._whole.validate_python(values, context=context)
                return assemble(self.record, self._frozen(valid) if self._containers else valid, set(values))
            except ValidationError:
                pass  # the class says what is wrong, in its own words
        return self.validated(values, context)

    def updated(self, old: PlainRecord, values: Values, context: Values) -> Any:
        if self.by_field:
            try:
                valid = self._part.validate_python(values, context=context)
                return self.replaced(old, self._frozen(valid) if self._containers else valid)
            except ValidationError:
                pass
        return self.validated(old.__dict__ | values, context)

    def validated(self, values: Values, context: Values) -> Any:
        """A record that its class has validated whole."""
        require_fields(self.record, values)
        return self.record.model_validate(values, context=context)

    def replaced(self, old: PlainRecord, valid: Values) -> Any:
        """A copy with some values that are valid already."""
        if self.by_field:
            return assemble(self.record, old.__dict__ | valid, self._names)
        return old.model_copy(update=old.__dict__ | valid)

    def count_all_as_given(self, made: PlainRecord) -> None:
        """As they are in a record that is read from a trace. Only for one that this builder has just made."""
        object.__setattr__(made, "__pydantic_fields_set__", self._names)

    def _frozen(self, values: Values) -> Values:
        for name in self._containers:
            if name in values:
                values[name] = freeze(values[name])
        return values

    @cached_property
    def _whole(self) -> SchemaValidator:
        schemas = {name: field["schema"] for name, field in self._fields.items()}
        return self._validator({name: (one, one["type"] != "default") for name, one in schemas.items()})

    @cached_property
    def _part(self) -> SchemaValidator:
        schemas = {name: field["schema"] for name, field in self._fields.items()}
        return self._validator(
            {name: (one["schema"] if one["type"] == "default" else one, False) for name, one in schemas.items()}
        )

    def _validator(self, fields: dict[str, tuple[CoreSchema, bool]]) -> SchemaValidator:
        """Each field is given as its schema, and whether it is required."""
        typed = {name: core_schema.typed_dict_field(_quick(one), required=must) for name, (one, must) in fields.items()}
        schema = core_schema.typed_dict_schema(typed, extra_behavior="forbid", config=self._model["config"])
        return SchemaValidator(core_schema.definitions_schema(schema, self._definitions), self._model["config"])


@per_class
def builder_for(record: type[PlainRecord]) -> Builder:
    return Builder(record)


def _has_plain_fields(record: type[PlainRecord], model: CoreSchema) -> bool:
    """Whether the class adds nothing to how a record is made or stored, but for the types of its fields."""
    settings = {
        name: value for name, value in record.model_config.items() if PlainModel.model_config.get(name) != value
    }
    return (
        settings.keys() <= {"alias_generator", "populate_by_name", "validate_by_alias"}
        and record.model_post_init is PlainModel.model_post_init
        and (model["type"], model.get("schema", {}).get("type")) == ("model", "model-fields")
        and not (model.get("custom_init") or "serialization" in model or "serialization" in model["schema"])
        and all(
            field.keys() <= _PLAIN_FIELD
            and field.get("validation_alias", name)
            == field.get("serialization_alias", name)
            == wire_names(record)[name]
            for name, field in model["schema"]["fields"].items()
        )
    )


def _reads_other_fields(part: Any) -> bool:
    """Whether an author's function anywhere in a schema is shown the values of other fields."""
    if isinstance(part, list | tuple):
        return any(map(_reads_other_fields, part))
    if not isinstance(part, dict):
        return False
    if part.get("type") == "with-info":
        return part["function"] is not read_money and not _reference_in(part)
    return bool(part.get("default_factory_takes_data")) or any(map(_reads_other_fields, part.values()))


def _is_exact(schema: CoreSchema) -> bool:
    """Whether every valid value comes back from JSON just as it is."""
    kind, function = schema["type"], schema.get("function", {})
    if function.get("function") is read_money:
        return schema["serialization"].get("function") is Money.to_json
    if not schema.keys() <= _PLAIN_OPTIONS:
        return False
    if function:
        return bool(_reference_in(function)) or (function["function"] is in_utc and _is_moment(schema["schema"]))
    if kind == "literal":
        return all(type(value) in (str, int, bool) for value in schema["expected"])
    if kind in ("default", "nullable", "list"):
        return _is_exact(schema.get("schema") or schema.get("items_schema") or {"type": "any"})
    return kind in ("str", "int", "float", "bool", "date")


def _is_moment(schema: CoreSchema) -> bool:
    return schema["type"] == "datetime" and schema.keys() <= {"type", "microseconds_precision"}


def _quick(schema: CoreSchema) -> Any:
    """`schema` without the calls into Python that only a tool's arguments and JSON need."""
    function = schema.get("function", {})
    if (reference := _reference_in(function)) and reference.key_type is not int:
        return schema["schema"]
    if function.get("function") is read_money:
        return core_schema.union_schema([core_schema.is_instance_schema(Money), schema], mode="left_to_right")
    if schema["type"] == "default" and schema.get("default") == [] and schema["schema"]["type"] == "list":
        schema = schema | {"default": freeze(schema["default"])}  # or it would be deep-copied for each record
    if schema["type"] in ("default", "nullable", "list"):
        return schema | {inner: _quick(schema[inner]) for inner in ("schema", "items_schema") if inner in schema}
    return schema


def _reference_in(function: CoreSchema) -> Reference | None:
    owner = getattr(function.get("function"), "__self__", None)
    return owner if isinstance(owner, Reference) else None
