"""The rows that every run of a world shares. Loaded once per process and never changed."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from silo_mcp.caching import cached_property
from silo_mcp.world.builder import Builder, Values, builder_for
from silo_mcp.world.large import ShelvedIndex, ShelvedRows
from silo_mcp.world.records import Key, PlainRecord, key_of, require_fields

_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})", re.DOTALL)

Index = dict[Any, list[Any]] | ShelvedIndex


class Lookup(NamedTuple):
    """For finding rows by some fields. With one field a value stands alone; with several they make a tuple."""

    rows: Index
    """In order, by their values."""
    values_of: Callable[[PlainRecord], Any]
    values_among: Callable[[Values], Any]


class SeedTable:
    def __init__(
        self, record: type[PlainRecord], load: Callable[[], Iterable[PlainRecord]], currencies: tuple[str, ...]
    ) -> None:
        self.record = record
        self.context = {"currencies": currencies}
        self.derived: dict[Any, Any] = {}
        """What `Table.layers` has built from the rows."""
        self.lookups: dict[tuple[str, ...], Lookup] = {}
        self._load = load

    @cached_property
    def rows(self) -> Mapping[Key, Any]:
        """Read on first use, so that start-up does not grow with the world."""
        loaded = self._load()
        return loaded if isinstance(loaded, ShelvedRows) else {key_of(row): row for row in loaded}

    @cached_property
    def builder(self) -> Builder:
        return builder_for(self.record)

    @cached_property
    def positions(self) -> dict[Key, int]:
        if isinstance(self.rows, ShelvedRows):
            return self.rows.positions
        return {key: position for position, key in enumerate(self.rows)}

    def new_lookup(self, fields: tuple[str, ...]) -> Lookup:
        require_fields(self.record, fields)
        rows, values_of = self.rows, attrgetter(*fields)
        index = rows.index(fields) if isinstance(rows, ShelvedRows) else _index(rows, values_of)
        return self.lookups.setdefault(fields, Lookup(index, values_of, itemgetter(*fields)))

    @cached_property
    def _key_shape(self) -> tuple[str, int]:
        """The text before the number in generated keys, and the number's width: like the keys already there."""
        stem = f"{self.record.__prefix__}-" if self.record.__prefix__ else None
        for key in self.rows:
            found = _NUMBERED.fullmatch(str(key))
            if found and stem in (None, found[1]):
                return found[1], len(found[2]) if stem or found[2].startswith("0") else 1
        return stem or f"{self.record.__name__[:3].upper()}-", 3

    @cached_property
    def highest_number(self) -> int:
        return max(map(self.number_in, self.rows), default=0)

    def number_in(self, key: Key) -> int:
        if isinstance(key, int):
            return key
        stem, number = _split(key)
        return number if number and stem == self._key_shape[0] else 0

    def key_for(self, number: int) -> Key:
        stem, width = self._key_shape
        return number if self._has_number_keys else stem + str(number).zfill(width)

    @cached_property
    def _has_number_keys(self) -> bool:
        return self.record.model_fields[self.record.__key__].annotation is int


@lru_cache(maxsize=1024)  # every run adds much the same keys, and grading adds each twice more
def _split(key: str) -> tuple[str, int]:
    found = _NUMBERED.fullmatch(key)
    return (found[1], int(found[2])) if found else (key, 0)


def _index(rows: Mapping[Key, Any], values_of: Callable[[PlainRecord], Any]) -> Index:
    index: dict[Any, list[Any]] = {}
    for row in rows.values():
        index.setdefault(values_of(row), []).append(row)
    return index
