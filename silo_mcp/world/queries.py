"""What every listing, searching and updating tool needs."""

from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, Generic, Protocol, TypeVar

from pydantic import Field

from silo_mcp.world.errors import InvalidInput, InvalidState
from silo_mcp.world.records import Model, assemble, freeze, wire_names

T = TypeVar("T")

Limit = Annotated[int, Field(ge=1, le=100, description="How many results to return.")]
Offset = Annotated[int, Field(ge=0, description="How many results to skip. Page on until you have seen `total`.")]


class Page(Model, Generic[T]):
    """A part of a list: `count` of its `total` rows, from `offset`, as `results`."""

    total: int
    count: int
    offset: int
    results: list[T]


def page(rows: Iterable[T], limit: int, offset: int) -> Page[T]:
    """A `Page` of `rows`. Type the tool's parameters as `Limit`, which is 1 to 100, and `Offset`."""
    rows = rows if isinstance(rows, list) else list(rows)
    results = freeze(rows[offset : offset + limit])
    values = {"total": len(rows), "count": len(results), "offset": offset, "results": results}
    return assemble(Page, values, _page_fields())


@cache
def _page_fields() -> set[str]:
    return set(wire_names(Page))  # which also builds its serializer


def search(rows: Iterable[T], query: str | None, *fields: str) -> list[T]:
    """The rows whose `fields` hold every word of `query`, in any case. No query keeps them all."""
    words = (query or "").casefold().split()
    if not words:
        return list(rows)
    rows = list(rows)
    columns = [_as_text([*map(attrgetter(name), rows)]) for name in fields]
    texts = map(str.casefold, map(" ".join, zip(*columns, strict=True)))
    found: Iterable[tuple[str, T]] = zip(texts, rows, strict=False)
    for word in words:
        found = [pair for pair in found if word in pair[0]]
    return [row for _, row in found]


def _as_text(column: list[Any]) -> list[str]:
    return column if {*map(type, column)} == {str} else [str(one or "") for one in column]


def within(rows: Iterable[T], field: str, low: Any = None, high: Any = None) -> list[T]:
    """The rows whose `field` lies between the inclusive bounds. A bound of None is open."""
    if low is None and high is None:
        return list(rows)
    value_of = attrgetter(field)
    return [
        row
        for row in rows
        if (value := value_of(row)) is not None and (low is None or value >= low) and (high is None or value <= high)
    ]


def given(**fields: Any) -> dict[str, Any]:
    """The optional parameters of an updating tool that the agent did pass: `update(id, **given(name=name))`.

    It refuses a call that passes none.
    """
    passed = {name: value for name, value in fields.items() if value is not None}
    if not passed:
        raise InvalidInput("Nothing to change: pass at least one of the optional parameters.")
    return passed


class _Stateful(Protocol):
    @property
    def id(self) -> object: ...
    @property
    def status(self) -> str: ...


S = TypeVar("S", bound=_Stateful)


def require_status(record: S, *allowed: str) -> S:
    """`record`, if its `status` is one of `allowed`. Otherwise the call is refused, with the statuses that would do."""
    if record.status not in allowed:
        raise InvalidState(f"{record.id} is {record.status}; this needs it to be {' or '.join(allowed)}.")
    return record
