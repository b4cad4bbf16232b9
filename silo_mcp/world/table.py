"""A run's view of one table: the shared seed, and the rows that this run has changed."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from silo_mcp.text import one_line
from silo_mcp.world.builder import Values
from silo_mcp.world.errors import Conflict, NotFound
from silo_mcp.world.records import Key, PlainRecord, key_of, noun_for, require_fields
from silo_mcp.world.seed import SeedTable

R = TypeVar("R", bound=PlainRecord)
T = TypeVar("T")

# A changed row's place in the table's order, and the row, which is None once removed.
_Edit = tuple[int, Any]
# With this many seeded rows to each changed one, finding places for the changed ones beats sorting them all.
_FEW = 4
# With more changed rows than this, an index of them beats looking at each.
_MANY = 16
_POSITION, _ROW = itemgetter(0), itemgetter(1)
_PLAIN = frozenset((str, int, bool, type(None)))


def _refuse_whole_records(values: Values) -> None:
    for field, value in values.items():
        if isinstance(value, PlainRecord):
            raise TypeError(f"where({field}=…) was given a whole {type(value).__name__}; pass its key.")


class ReadOnlyError(RuntimeError):
    """A read-only tool, or a verifier, wrote to the world."""


class Write(NamedTuple):
    """One write, with what it takes to undo it."""

    table: "Table[Any]"
    key: Key
    old: Any
    new: Any
    earlier_edit: _Edit | None
    earlier_highest: int
    validated: bool
    """Whether the table made `new` itself. A record that it is handed may be a copy with unchecked values."""


new_write = partial(tuple.__new__, Write)  # a NamedTuple's own constructor is a Python function


class Journal:
    """The writes of the call in progress, shared by a world's tables."""

    __slots__ = ("enclosed", "is_slip", "locked_by", "writes")

    def __init__(self) -> None:
        self.writes: list[Write] = []
        self.locked_by: str | None = None
        self.enclosed = False
        """Whether a tool or `arrange` is running, to which the writes of a call made now belong."""
        self.is_slip: Callable[[Any], bool] | None = None
        """While a run is graded: whether a new record has been cancelled again."""

    def undo(self) -> None:
        while self.writes:
            write = self.writes.pop()
            write.table._undo(write)


class Table(Generic[R]):
    """Records by key, in insertion order. It supports `len` and `in`, and iterating gives the records.

    `table[key]` raises `NotFound`, which refuses a tool's call, where `get` gives None.
    """

    __slots__ = (
        "_derived",
        "_derived_for_forks",
        "_edits",
        "_highest",
        "_indexes",
        "_inherited",
        "_journal",
        "_long_answers",
        "_next_position",
        "_own_layers",
        "_own_rows",
        "_rows",
        "_seed",
        "_touches_seed",
        "_written",
        "name",
        "record",
    )

    def __init__(self, name: str, seed: SeedTable, journal: Journal, parent: "Table[R] | None" = None) -> None:
        self.name = name
        self.record: type[R] = seed.record  # type: ignore[assignment]
        self._seed, self._rows, self._journal = seed, seed.rows, journal
        if parent is None:
            self._inherited: dict[Key, _Edit] = {}
            self._touches_seed = False
            """Whether a seeded row has been changed or removed. Many tables only grow."""
            self._highest, self._next_position = 0, len(self._rows)
            self._derived: dict[Any, Any] = {}
        else:
            self._inherited = parent._edits.copy() if parent._written else parent._inherited
            self._touches_seed, self._derived = parent._touches_seed, parent._derived_for_forks
            self._highest, self._next_position = parent._highest, parent._next_position
        self._edits: dict[Key, _Edit] = self._inherited.copy()
        self._written: set[Key] = set()
        self._indexes: dict[tuple[str, ...], dict[Any, set[Key]]] = {}
        """The keys of changed rows, by values that they have had."""
        self._derived_for_forks: dict[Any, Any] = self._derived
        self._own_rows: list[R] = []
        """Every row that this run has written, even if it has since been replaced or undone."""
        self._own_layers: dict[Any, list[tuple[int, int, Any]]] = {}
        """What `layers` has built, each from a slice of those rows."""
        self._long_answers: dict[Any, list[R]] = {}
        """Of `where` since the last write, so that paging does not sort the rows again for each page."""

    @property
    def seed(self) -> SeedTable:
        """The rows that every run shares."""
        return self._seed

    def get(self, key: Key | None) -> R | None:
        edit = self._edits.get(key)  # type: ignore[arg-type]
        return self._rows.get(key) if edit is None else edit[1]  # type: ignore[arg-type]

    def __getitem__(self, key: Key) -> R:
        edit = self._edits.get(key)
        row: R | None = self._rows.get(key) if edit is None else edit[1]
        if row is None:
            example = next(iter(self._seed.rows), None)
            hint = f" Ids look like {example}; list or search to find the right one." if example is not None else ""
            raise NotFound(f"There is no {noun_for(self.record.__name__)} with the id '{one_line(str(key))}'.{hint}")
        return row

    def __contains__(self, key: object) -> bool:
        return self.get(key_of(key)) is not None  # type: ignore[arg-type]

    def __iter__(self) -> Iterator[R]:
        return iter(self.where())

    def __len__(self) -> int:
        seeded = self._seed.rows
        return len(seeded) + sum((row is not None) - (key in seeded) for key, (_, row) in self._edits.items())

    def resolve(self, key: str) -> Key:
        """The stored key that an agent meant, forgiving case and surrounding space."""
        if (row := self.get(key)) is None:
            bare = key.strip()
            number = int(bare) if bare.isdecimal() and len(bare) < 20 else None
            row = self.get(bare) or self.get(bare.upper()) or self.get(number) or self[key]
        return key_of(row)  # type: ignore[no-any-return]

    def where(self, **values: Any) -> list[R]:
        """The records whose fields equal `values`, found through an index."""
        # No comprehensions: on Python 3.11, every call would make a cell for each name that they use.
        edits = self._edits
        if not values:
            return self._all().copy() if edits else list(self._rows.values())
        if not _PLAIN.issuperset(map(type, values.values())):
            _refuse_whole_records(values)
        fields = tuple(values)
        index, values_of, values_among = self._seed.lookups.get(fields) or self._seed.new_lookup(fields)
        wanted = values_among(values)
        seeded = index.get(wanted, ())
        if not edits:
            return [*seeded]
        keys = self._index(fields).get(wanted, ()) if len(edits) > _MANY else edits
        if (is_long := len(keys) > _MANY) and (fields, wanted) in self._long_answers:
            return self._long_answers[fields, wanted].copy()
        edited = []
        for key in keys:
            edit = edits[key]
            if edit[1] is not None and values_of(edit[1]) == wanted:
                edited.append(edit)
        rows = self._merge(seeded, edited) if edited or (seeded and self._touches_seed) else [*seeded]
        if is_long:
            self._long_answers[fields, wanted] = rows.copy()
        return rows

    def matching(self, **filters: Any) -> list[R]:
        """Like `where`, but a filter that is None is left out: for a listing tool's optional parameters."""
        require_fields(self.record, filters)
        return self.where(**{field: value for field, value in filters.items() if value is not None})

    def first(self, **values: Any) -> R | None:
        """The first record that `where` gives, or None."""
        rows = self.where(**values)
        return rows[0] if rows else None

    def one(self, **values: Any) -> R:
        """The only record with these values. None or several is a bug in the caller, not a refusal."""
        rows = self.where(**values)
        if len(rows) != 1:
            raise LookupError(f"{len(rows)} {self.name} match {values}, not exactly one.")
        return rows[0]

    def next_key(self) -> Any:
        """The key that `add` would generate. The key of a removed record is not used again."""
        return self._seed.key_for(max(self._highest, self._seed.highest_number) + 1)

    def generated(self, key: Key) -> bool:
        """Whether `key` has the form of those that `add` generates."""
        return self._seed.number_in(key) > 0

    def add(self, /, **fields: Any) -> R:
        """Append a record. Its key is generated unless given."""
        seed, name = self._seed, self.record.__key__
        if name in fields:
            return self._append(seed.builder.new(fields, seed.context), True)
        number = max(self._highest, seed.highest_number) + 1
        key = fields[name] = seed.key_for(number)
        record: R = seed.builder.new(fields, seed.context)
        if record.__dict__[name] != key or self.get(key) is not None:
            return self._append(record, True)
        self._write(key, None, record, True, number)
        return record

    def insert(self, record: R) -> R:
        """Append a record that is already built."""
        return self._append(record, False)

    def update(self, record: R | Key, /, **fields: Any) -> R:
        """Change fields of the stored record, named by itself or by its key, and return the new record."""
        key, seed = key_of(record), self._seed
        old = self[key]
        new: R = seed.builder.updated(old, fields, seed.context)
        values = new.__dict__
        if values[new.__key__] != key:
            raise ValueError("A key cannot be updated; remove the record and add another.")
        if values == old.__dict__:
            return old
        self._write(key, old, new, True)
        return new

    def remove(self, record: R | Key) -> R:
        """Remove a record, named by itself or by its key, and return it."""
        old = self[key_of(record)]
        self._write(key_of(old), old, None)
        return old

    def added(self, **values: Any) -> list[R]:
        """In `verify`, on `after`: the records that the agent added, whose fields equal `values`.

        Those that it cancelled again, in a way that the world's conduct declares, are left out.
        """
        require_fields(self.record, values)
        wanted, is_slip = values.items(), self._journal.is_slip
        rows = [new for old, new in self._touched() if old is None and new is not None and wanted <= vars(new).items()]
        return [row for row in rows if not is_slip(row)] if is_slip else rows

    def changed(self) -> list[R]:
        """In `verify`, on `after`: the records that now differ from the start, as they are now."""
        return [new for old, new in self._touched() if old is not None and new is not None and old != new]

    def removed(self) -> list[R]:
        """In `verify`, on `after`: the records that the agent removed, as they were."""
        return [old for old, new in self._touched() if old is not None and new is None]

    def edited(self) -> list[R]:
        """The records that are not as the world's data has them, whether the task or the agent wrote them."""
        return [row for _, row in self._edits.values() if row is not None]

    def layers(self, build: Callable[[Iterable[R]], T]) -> list[T]:
        """What `build` makes of the world's data, of the task's starting changes and of this run's own, oldest first.

        They are kept, and runs share the first two, so a row in them is current only if `get` gives that very row.
        """
        if build not in self._seed.derived:
            self._seed.derived[build] = build(self._seed.rows.values())
        if build not in self._derived:
            self._derived[build] = build(row for _, row in self._inherited.values() if row is not None)
        own, end = self._own_layers.setdefault(build, []), len(self._own_rows)
        if (start := own[-1][1] if own else 0) < end:
            # Each layer is over twice as large as the next, so they stay few and a row is seldom built again.
            while own and own[-1][1] - own[-1][0] <= 2 * (end - start):
                start = own.pop()[0]
            own.append((start, end, build(self._own_rows[start:])))
        return [self._seed.derived[build], self._derived[build], *(layer for _, _, layer in own)]

    def _all(self) -> list[R]:
        if () not in self._long_answers:
            edited = [edit for edit in self._edits.values() if edit[1] is not None]
            self._long_answers[()] = self._merge(self._rows.values(), edited)
        return self._long_answers[()]

    def _index(self, fields: tuple[str, ...]) -> dict[Any, set[Key]]:
        if fields not in self._indexes:
            index: dict[Any, set[Key]] = {}
            values_of = self._seed.lookups[fields].values_of
            for key, (_, row) in self._edits.items():
                if row is not None:
                    index.setdefault(values_of(row), set()).add(key)
            self._indexes[fields] = index
        return self._indexes[fields]

    def _share_past(self, parent: "Table[R]") -> None:
        """Make a new fork count from where its parent began, and not from now."""
        self._inherited, self._derived, self._written = parent._inherited, parent._derived, parent._written.copy()
        self._own_rows = parent._own_rows.copy()
        self._own_layers = {build: layers.copy() for build, layers in parent._own_layers.items()}

    def _restate(self, key: Key, values: Values) -> None:
        """Put equal values into an edited row, which is no change."""
        position, row = self._edits[key]
        if row is not None and values:
            self._edits[key] = position, self._seed.builder.replaced(row, values)
            self._derived_for_forks, self._long_answers = {}, {}
        elif row is not None:
            self._seed.builder.count_all_as_given(row)

    def _touched(self) -> list[tuple[Any, Any]]:
        if not self._written:
            return []
        edits, inherited = sorted([(self._edits[key][0], key) for key in self._written]), self._inherited
        return [
            (inherited[key][1] if key in inherited else self._rows.get(key), self._edits[key][1]) for _, key in edits
        ]

    def _merge(self, seeded: Iterable[R], edited: list[_Edit]) -> list[R]:
        """The seeded rows that are still current, and the edited ones, in the table's order."""
        edited.sort(key=_POSITION)
        if not self._touches_seed:
            return [*seeded, *map(_ROW, edited)]
        edits, name, positions = self._edits, self.record.__key__, self._seed.positions
        rows = [row for row in seeded if row.__dict__[name] not in edits]
        if not (rows and edited):
            return rows or list(map(_ROW, edited))
        changed = bisect_left(edited, len(positions), key=_POSITION)

        def position(row: R) -> int:
            return positions[row.__dict__[name]]

        if changed * _FEW < len(rows):
            for _, row in edited[:changed]:
                insort(rows, row, key=position)
        elif changed:
            rows = sorted([*rows, *map(_ROW, edited[:changed])], key=position)
        rows += map(_ROW, edited[changed:])
        return rows

    def _append(self, record: R, validated: bool) -> R:
        key = key_of(record)
        if self.get(key) is not None:
            raise Conflict(f"A {noun_for(self.record.__name__)} with the id '{key}' already exists.")
        self._write(key, None, record, validated)
        return record

    def _write(self, key: Key, old: R | None, new: R | None, validated: bool = False, number: int = 0) -> None:
        """`number` is the one in a key that the table has just generated."""
        if self._journal.locked_by:
            raise ReadOnlyError(f"{self._journal.locked_by} is read-only, but wrote to {self.name}.")
        earlier = self._edits.get(key)
        self._journal.writes.append(new_write((self, key, old, new, earlier, self._highest, validated)))
        if old is None:
            position = self._next_position
            self._next_position += 1
            self._highest = number or max(self._highest, self._seed.number_in(key))
        elif earlier:
            position = earlier[0]
        else:
            position, self._touches_seed = self._seed.positions[key], True
        self._edits[key] = (position, new)
        self._written.add(key)
        self._derived_for_forks, self._long_answers = {}, {}
        if new is not None:
            self._own_rows.append(new)
            for fields in self._indexes:
                self._indexes[fields].setdefault(self._seed.lookups[fields].values_of(new), set()).add(key)

    def _undo(self, write: Write) -> None:
        self._highest = write.earlier_highest
        self._indexes, self._derived_for_forks, self._long_answers = {}, {}, {}
        if write.earlier_edit is None:
            del self._edits[write.key]
            self._written.discard(write.key)
        else:
            self._edits[write.key] = write.earlier_edit
