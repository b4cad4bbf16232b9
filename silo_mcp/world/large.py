"""Holding a table of very many records: tightly in memory, or in a temporary file until they are asked for.

Both take the records in batches, as they are read, and hold ones that are equal to them.
"""

import mmap
import pickle
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import accumulate
from typing import Any

from silo_mcp.world.builder import Builder
from silo_mcp.world.money import Money
from silo_mcp.world.records import Key, PlainRecord, assemble, wire_names

Batches = Iterable[list[PlainRecord]]
Columns = list[Sequence[Any]]
"""The values of some records field by field, and last the names of the fields that each was given."""

# Of these types, two equal values cannot be told apart.
_SHAREABLE = {str, date, datetime, Money, type(None)}
_MOST_REMEMBERED = 50_000
_BLOCK = 32


def packed(builder: Builder, batches: Batches) -> list[PlainRecord]:
    """Records that share their field names, and the values that repeat."""
    packer = _Packer(builder)
    return [record for batch in batches for record in packer.records(packer.columns(batch))]


class _Packer:
    def __init__(self, builder: Builder) -> None:
        self._record, self.names = builder.record, list(wire_names(builder.record))
        self.exact = [name not in builder.doubtful for name in self.names]
        self._remembered: list[dict[Any, Any]] = [{} for _ in self.names]
        self._given: dict[frozenset[str], set[str]] = {}
        # The dict of a plain object shares its keys with its copies, which halves their size.
        holder = type("Holder", (), {})()
        for name in self.names:
            setattr(holder, name, None)
        for _ in range(32):  # CPython keeps room for 30 keys, and gives it up as objects are made that need no more
            type(holder)()
        self._blank: dict[str, Any] = vars(holder)

    def columns(self, records: list[PlainRecord]) -> Columns:
        columns: Columns = list(zip(*(record.__dict__.values() for record in records), strict=True))
        for place, remembered in enumerate(self._remembered):
            if len(remembered) > _MOST_REMEMBERED:
                remembered.clear()
            if self.exact[place] and set(map(type, column := columns[place])) <= _SHAREABLE:
                columns[place] = list(map(remembered.setdefault, column, column))
        given = (record.model_fields_set for record in records)
        return [*columns, [self._given.setdefault(frozenset(names), names) for names in given]]

    def forget(self) -> None:
        for remembered in self._remembered:
            remembered.clear()

    def records(self, columns: Columns) -> Iterator[PlainRecord]:
        for row in zip(*columns, strict=True):
            values = self._blank.copy()
            values.update(zip(self.names, row, strict=False))
            yield assemble(self._record, values, row[-1])


class ShelvedRows(Mapping[Key, Any]):
    """Rows by key, for a process that is likely to need few of them. A block that is once read stays in memory."""

    def __init__(self, builder: Builder, batches: Batches) -> None:
        self._packer = packer = _Packer(builder)
        self.positions: dict[Key, int] = {}
        self._held: dict[int, list[Any]] = {place: [] for place, one in enumerate([*packer.exact, False]) if not one}
        """The columns whose values are of the author's own types, which need not survive pickling."""
        self._blocks: dict[int, list[PlainRecord]] = {}
        self._all: list[Any] = []
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = array("q", accumulate(self._write(builder, batches), initial=0))
        self._file.flush()
        packer.forget()

    def __getitem__(self, key: Key) -> Any:
        return self.at(self.positions[key])

    def __contains__(self, key: object) -> bool:
        return key in self.positions

    def __iter__(self) -> Iterator[Key]:
        return iter(self.positions)

    def __len__(self) -> int:
        return len(self.positions)

    def __deepcopy__(self, memo: object) -> "ShelvedRows":
        return self  # nothing can change it

    def values(self) -> list[Any]:  # type: ignore[override]
        if not self._all:
            self._all = list(map(self.at, range(len(self))))
        return self._all

    def at(self, position: int) -> Any:
        number, place = divmod(position, _BLOCK)
        if number not in self._blocks:
            columns = self._read(number, range(len(self._packer.names) + 1))
            self._blocks.setdefault(number, list(self._packer.records(columns)))
        return self._blocks[number][place]

    def index(self, fields: tuple[str, ...]) -> "ShelvedIndex":
        """Reads those fields of every row, and makes no record."""
        places, found = [self._packer.names.index(field) for field in fields], dict[Any, list[int]]()
        positions = iter(self.positions.values())
        for number in range(len(self._offsets) - 1):
            columns = self._read(number, places)
            for values in zip(*columns, strict=True) if len(columns) > 1 else columns[0]:
                found.setdefault(values, []).append(next(positions))
        return ShelvedIndex(self, found)

    def _write(self, builder: Builder, batches: Batches) -> Iterator[int]:
        """Gives the size of each block. Every batch but the last must fill whole blocks."""
        key = self._packer.names.index(builder.record.__key__)
        for batch in batches:
            assert len(self) % _BLOCK == 0
            columns = self._packer.columns(batch)
            self.positions.update(zip(columns[key], range(len(self), len(self) + len(batch)), strict=True))
            for place, held in self._held.items():
                held += columns[place]
                columns[place] = ()
            for start in range(0, len(batch), _BLOCK):
                yield self._file.write(pickle.dumps([pickle.dumps(one[start : start + _BLOCK]) for one in columns]))

    def _read(self, number: int, places: Iterable[int]) -> Columns:
        # Threads and forked children share the file's position, so it is not used. A map that was kept would be memory.
        with mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            stored = pickle.loads(data[self._offsets[number] : self._offsets[number + 1]])
        block = slice(number * _BLOCK, (number + 1) * _BLOCK)
        return [self._held[place][block] if place in self._held else pickle.loads(stored[place]) for place in places]


class ShelvedIndex:
    def __init__(self, rows: ShelvedRows, positions: dict[Any, list[int]]) -> None:
        self._rows, self._positions = rows, positions
        self._asked: dict[Any, list[Any]] = {}

    def get(self, values: Any, otherwise: Sequence[Any], /) -> Sequence[Any]:
        if values not in self._asked and values in self._positions:
            self._asked[values] = list(map(self._rows.at, self._positions[values]))
        return self._asked.get(values, otherwise)
