"""Existing Python tools, which change a dict or a pydantic object in place, as the tools of a world.

Each call gets the world as such an object. Whatever the function did to it is then written to the tables, so it is
traced, graded and undone like any other write. A record is copied only when the function reaches for it.
"""

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import wraps
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, TypeAdapter

from silo_mcp.caching import per_class
from silo_mcp.text import did_you_mean
from silo_mcp.world.blueprint import TableSpec
from silo_mcp.world.diff import SCALARS
from silo_mcp.world.errors import ToolError
from silo_mcp.world.records import Json, PlainRecord, key_of, python_names, to_json, wire_names
from silo_mcp.world.tools import tool
from silo_mcp.world.world import World


class Adapter:
    """`cancel = Adapter().tool(existing.cancel)` publishes a function whose first parameter is its data.

    The function gets each table and scalar under its name, and what it changes is written to the world. A refusal
    undoes that. Give the world `camel_case=False`, so that names stay as your code spells them.

    - Type a field that holds both `2` and `2.5` as `int | float`, or `2` comes back as `2.0`.
    - Declare a field that the data lacks with `= None`. It is absent while it is None.
    - Rows keep the order in which they were added, even if a function sorts them in place.

    Args:
        state: `dict`, or the pydantic class of the data. Its keys or fields are the world's tables and scalars.
        toolkit: Makes the functions' first argument from the data. For methods, it is their class.
        refusals: The exceptions by which the functions refuse a call. Any other is a crash.
        lists: The tables that are lists, not dicts by key. A pydantic class says so itself.
        keyless: The tables whose items do not hold their own key. A pydantic class says so itself.
    """

    def __init__(
        self,
        state: type[dict[str, Any]] | type[BaseModel] = dict,
        *,
        toolkit: Callable[[Any], Any] = lambda data: data,
        refusals: type[Exception] | tuple[type[Exception], ...] = (),
        lists: Collection[str] = (),
        keyless: Collection[str] = (),
    ) -> None:
        self._model = state if issubclass(state, BaseModel) else None
        self._toolkit, self._refusals, self._lists, self._keyless = toolkit, refusals, lists, keyless

    def tool(self, function: Callable[..., Any], /, **declared: Any) -> Callable[..., Any]:
        """A tool that runs `function`, which is left as it is. `declared` is as for `@tool`."""
        if inspect.iscoroutinefunction(function):
            raise TypeError(f"{function.__name__} is async; a tool is a plain function, as it waits for nothing.")

        @wraps(function)
        def adapted(world: World, /, *arguments: Any, **named: Any) -> Any:
            tables = {spec.name: self._view(world, spec) for spec in world.blueprint.tables}
            data = self._data(world, tables)
            try:
                result = function(self._toolkit(data), *arguments, **named)
            except self._refusals as refusal:
                raise ToolError(str(refusal)) from refusal
            _store(world, tables, vars(data) if self._model else data)
            return _plain(result)

        untyped = dict.fromkeys(inspect.signature(function).parameters, Any)
        adapted.__annotations__ = untyped | get_type_hints(function, include_extras=True)
        return tool(**declared)(adapted)

    def _view(self, world: World, spec: TableSpec) -> "_View":
        if self._model is None:
            return _View(world, spec, spec.name in self._lists, spec.name in self._keyless, None)
        if spec.name not in self._model.model_fields:
            return _View(world, spec, False, False, None)
        annotation = self._model.model_fields[spec.name].annotation
        item = (get_args(annotation) or (Any,))[-1]
        is_list = (get_origin(annotation) or annotation) is list
        if not (isinstance(item, type) and issubclass(item, BaseModel)):
            return _View(world, spec, is_list, spec.name in self._keyless, None)
        return _View(world, spec, is_list, _key_name(spec) not in python_names(item), item)

    def _data(self, world: World, tables: Mapping[str, "_View"]) -> Any:
        scalars = to_json(world.table(SCALARS)[SCALARS])
        for name in (*self._lists, *self._keyless):
            if name not in tables:
                raise TypeError(f"The adapter names {name}, which is no table.{did_you_mean(name, tables)}")
        if self._model is None:
            own = {name: value for name, value in scalars.items() if name not in ("id", "now")}
            return {name: view.items() for name, view in tables.items()} | own
        members = {}
        for name in self._model.model_fields:
            if name not in tables and name not in scalars:
                raise TypeError(f"{self._model.__name__}.{name} needs a table or a scalar of that name in the world.")
            is_table = name in tables
            members[name] = tables[name].items() if is_table else _readers(self._model)[name](scalars[name])
        return self._model.model_construct(**members)


class _View:
    """One table as the existing code holds it, during one call."""

    def __init__(self, world: World, spec: TableSpec, is_list: bool, keyless: bool, item: type[BaseModel] | None):
        self._table, self._key, self._is_list, self._keyless = world.table(spec.name), _key_name(spec), is_list, keyless
        self._item = item
        self._given: dict[int, tuple[Any, Any, Json]] = {}
        """By the identity of each item that was handed out: the item, its key, and its JSON at that time."""

    def items(self) -> Any:
        if self._is_list:
            return [self._thaw(row) for row in self._table]
        return _Rows({key_of(row): row for row in self._table}, self._thaw)

    def _thaw(self, row: PlainRecord) -> Any:
        fields, names = type(row).model_fields, python_names(type(row))
        item: Any = {
            name: value
            for name, value in to_json(row).items()
            if not (value is None and fields[names[name]].default is None) and not (self._keyless and name == self._key)
        }
        item = self._item.model_validate(item) if self._item else item
        self._given[id(item)] = item, key_of(row), to_json(item)
        return item

    def store(self, items: Any) -> None:
        pairs = [(self._key_in(item), item) for item in items] if self._is_list else list(dict.items(items))
        kept = {key for key, _ in pairs if key is not None}
        if len(kept) < sum(key is not None for key, _ in pairs):
            raise TypeError(f"Two items of {self._table.name} have the same {self._key}.")
        for row in self._table:
            if key_of(row) not in kept:
                self._table.remove(row)
        for key, item in pairs:
            if not isinstance(item, self._table.record):
                self._put(key, _plain(item), self._given.get(id(item), (None, None, None))[1:])

    def _key_in(self, item: Any) -> Any:
        if self._keyless:
            return self._given.get(id(item), (None, None))[1]
        return to_json(item).get(self._key)

    def _put(self, key: Any, item: Json, given: tuple[Any, Json]) -> None:
        if (key, item) == given:
            return
        record, old = self._table.record, self._table.get(key)
        names = python_names(record)
        if key is not None and item.setdefault(self._key, key) != key:
            raise TypeError(f"{self._table.name}[{key!r}] holds the {self._key} {item[self._key]!r}.")
        # A pydantic item has all of its fields, even those that no record has yet had a value for.
        item = {name: value for name, value in item.items() if name in names or value is not None}
        if unknown := [name for name in item if name not in names]:
            raise TypeError(f"The tool set {', '.join(unknown)}; declare each as a field of {record.__name__}.")
        fields = {names[name]: value for name, value in item.items()}
        if old is None:
            self._table.add(**fields)
        else:
            dropped = {names[name]: None for name in given[1] or names if name in names and name not in item}
            self._table.update(old, **dropped | fields)


class _Rows(dict[Any, Any]):
    """A real dict, in which each shared record stands in for its copy until somebody asks for it."""

    def __init__(self, rows: dict[Any, PlainRecord], thaw: Callable[[PlainRecord], Any]) -> None:
        super().__init__(rows)
        self._thaw = thaw

    def __getitem__(self, key: Any) -> Any:
        if isinstance(item := super().__getitem__(key), PlainRecord):
            item = self[key] = self._thaw(item)
        return item

    def __iter__(self) -> Iterator[Any]:
        """Without this, `dict(rows)` and `{**rows}` would go round `__getitem__`."""
        return super().__iter__()

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def setdefault(self, key: Any, default: Any = None) -> Any:
        super().setdefault(key, default)
        return self[key]

    def pop(self, key: Any, *default: Any) -> Any:
        self.get(key)
        return super().pop(key, *default)

    def popitem(self) -> tuple[Any, Any]:
        self.get(next(reversed(self), None))
        return super().popitem()

    def copy(self) -> dict[Any, Any]:
        return {key: self[key] for key in self}

    def values(self) -> Any:
        self.copy()
        return super().values()

    def items(self) -> Any:
        self.copy()
        return super().items()

    def __eq__(self, other: object) -> bool:
        return self.copy() == other

    def __ne__(self, other: object) -> bool:
        return self.copy() != other

    def __repr__(self) -> str:
        return repr(self.copy())

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return dict, (self.copy(),)


def _store(world: World, tables: Mapping[str, _View], members: Mapping[str, Any]) -> None:
    scalars = python_names(world.blueprint.scalars.record)
    for name, value in members.items():
        if name in tables:
            tables[name].store(value)
        elif name in scalars:
            setattr(world, scalars[name], _plain(value))
        else:
            raise TypeError(f"The tool set {name}; declare it as a table or a scalar of {type(world).__name__}.")


def _plain(value: Any) -> Json:
    """pydantic reads a dict without its methods, and would see the stand-ins."""

    def thaw(part: Any) -> None:
        if isinstance(part, dict | list | tuple | BaseModel):
            members = vars(part) if isinstance(part, BaseModel) else part
            for member in members.values() if isinstance(members, dict) else members:
                thaw(member)

    thaw(value)
    return to_json(value)


def _key_name(spec: TableSpec) -> str:
    return wire_names(spec.record)[spec.record.__key__]


@per_class
def _readers(model: type[BaseModel]) -> dict[str, Callable[[Json], Any]]:
    return {name: TypeAdapter(field.rebuild_annotation()).validate_python for name, field in model.model_fields.items()}
