"""Loading a file into one table of a world: every row, or none."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from pydantic import ValidationError

from silo_mcp.authoring.data.cells import Spelling, fold
from silo_mcp.authoring.data.columns import EMPTY, Column, Matcher
from silo_mcp.authoring.data.files import Row, Sheet, read_sheets
from silo_mcp.authoring.editing import replace_file, table_text
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.project.environment import Environment
from silo_mcp.project.importing import blaming
from silo_mcp.text import did_you_mean, listing, one_line
from silo_mcp.world.blueprint import TableSpec
from silo_mcp.world.diff import show_value
from silo_mcp.world.errors import NotFound
from silo_mcp.world.records import Key, PlainRecord, key_of, wire_names
from silo_mcp.world.references import dangling_references, references_in
from silo_mcp.world.table import Table
from silo_mcp.world.world import World

_MOST_PROBLEMS = 10


@dataclass(frozen=True)
class Settings:
    mode: str = "append"
    renames: Sequence[str] = ()
    ignored: Sequence[str] = ()
    spelling: Spelling = field(default_factory=Spelling)
    encoding: str = "utf-8"
    dry_run: bool = False


@dataclass
class Imported:
    file: Path
    added: int
    updated: int
    removed: int
    total: int
    notes: list[str]
    """What was passed over in the file."""
    broken_invariants: list[str]
    """These refuse nothing, as they may hold again once the other tables are loaded."""


def find_table(environment: Environment, name: str) -> TableSpec:
    tables = {spec.attribute: spec for spec in environment.blueprint.tables}
    spec = tables.get(name) or next((one for one in tables.values() if fold(one.attribute) == fold(name)), None)
    if spec is None:
        known = f"{did_you_mean(name, tables)} Its tables: {', '.join(tables) or 'none yet'}."
        raise UsageError(f"{environment.name} has no table '{one_line(name)}'.{known}")
    return spec


def import_table(environment: Environment, spec: TableSpec, path: Path, settings: Settings) -> Imported:
    matcher = Matcher(spec, settings.renames, settings.ignored)
    sheet = _sheet_for(spec, path, read_sheets(path, settings.encoding, matcher.is_column))
    old = _existing(environment, spec, settings.mode)
    kept = {} if settings.mode == "replace" else old
    merger = _Merger(environment, spec, sheet, matcher.match(sheet.columns), settings, kept)
    rows = merger.merge()
    world = _world_with(environment, spec, rows)
    _refuse_dangling(spec, world, merger.places, old.keys() - rows.keys(), path)
    with blaming(environment.location.world_dir / "model.py"):
        broken = [problem for _, problem in world.broken_invariants()]
    file = environment.data_file(spec)
    if not settings.dry_run and list(rows.items()) != list(old.items()):
        # Records that did not change keep their spelling in the file.
        written = dict(zip(old, json.loads(file.read_text(encoding="utf-8-sig")), strict=True)) if old else {}
        stored = (written[key] if old.get(key) == row else _stored(row) for key, row in rows.items())
        replace_file(file, table_text(stored))
    updated = sum(key in old and old[key] != row for key, row in rows.items())
    added, removed = len(rows.keys() - old.keys()), len(old.keys() - rows.keys())
    return Imported(file, added, updated, removed, len(rows), sheet.notes, broken)


def _sheet_for(spec: TableSpec, path: Path, sheets: dict[str, Sheet]) -> Sheet:
    named = [sheet for name, sheet in sheets.items() if len(sheets) == 1 or fold(name) == fold(spec.attribute)]
    if not named:
        raise AuthorError(f"This holds {one_line(listing(sheets))}, but nothing called {spec.attribute}.", path)
    if not named[0].rows:
        raise AuthorError("This file holds no records.", path)
    return named[0]


def _existing(environment: Environment, spec: TableSpec, mode: str) -> dict[Key, PlainRecord]:
    try:
        return {key_of(row): row for row in environment.read_table(spec)}
    except AuthorError:
        if mode == "replace":  # the way out when the fields have changed and the old rows no longer fit
            return {}
        raise


def _stored(row: PlainRecord) -> dict[str, Any]:
    return row.model_dump(mode="json", round_trip=True, exclude_unset=True)


def _world_with(environment: Environment, spec: TableSpec, rows: dict[Key, PlainRecord]) -> World:
    loaders = {one.attribute: partial(environment.read_table, one) for one in environment.blueprint.tables}
    return environment.world_class.seeded({**loaders, spec.attribute: lambda: rows.values()}, {}).fork()


def _refuse(path: Path, problems: list[str]) -> NoReturn:
    lines = listing(problems, _MOST_PROBLEMS, "\n  ")
    raise AuthorError(f"Nothing was imported.\n  {lines}", path)


def _refuse_dangling(spec: TableSpec, world: World, places: dict[Key, str], removed: set[Key], path: Path) -> None:
    """Those that the import makes: from its own rows, or to rows that it removes."""
    problems = []
    for table, key, sentence in dangling_references(world):
        if table == spec.name and key in places:
            problems.append(f"{places[key]}: {one_line(sentence, 200)} Import that record first.")
        elif any(
            to == spec.record.__name__ and one in removed for _, to, one in references_in(world.table(table)[key])
        ):
            problems.append(f"{table}: {one_line(sentence, 200)} Keep that record in the file, or use --mode update.")
    if problems:
        _refuse(path, problems)


class _Merger:
    """Builds the table's new rows, and gathers every problem on the way."""

    def __init__(
        self,
        environment: Environment,
        spec: TableSpec,
        sheet: Sheet,
        fields: dict[str, str],
        settings: Settings,
        kept: dict[Key, PlainRecord],
    ) -> None:
        self._record, self._sheet, self._updating = spec.record, sheet, settings.mode == "update"
        self._currencies = environment.options.currencies
        self._world = _world_with(environment, spec, kept)
        self._table: Table[PlainRecord] = self._world.table(spec.name)
        self._headings = {name: heading for heading, name in fields.items()}
        self._columns = {}
        for heading, name in fields.items():
            values = [row.values.get(heading) for row in sheet.rows]
            self._columns[heading] = Column(
                spec.record, name, values, settings.spelling, self._currencies, sheet.delimiter
            )
        self._blanks = {one.name: one.when_empty for one in self._columns.values() if one.when_empty is not EMPTY}
        self._problems: list[str] = []
        self.places: dict[Key, str] = {}
        """Where in the file each imported record is."""

    def merge(self) -> dict[Key, PlainRecord]:
        key = self._record.__key__
        parsed = [(row, fields) for row in self._sheet.rows if (fields := self._parse(row)) is not None]
        # Keys are generated last, so that they cannot take one that a later row gives.
        for row, fields in sorted(parsed, key=lambda pair: key not in pair[1]):
            try:
                self._store(row, fields)
            except ValidationError as error:
                self._problems += [self._misfit(row, one) for one in error.errors()]
        if self._problems:
            _refuse(self._sheet.path, list(dict.fromkeys(self._problems)))
        return {key_of(row): row for row in self._table}

    def _parse(self, row: Row) -> dict[str, Any] | None:
        fields, problems, sources = dict[str, Any](), len(self._problems), dict[str, str]()
        for heading, column in self._columns.items():
            if heading not in row.values:
                continue
            if sources.setdefault(column.name, heading) != heading:
                both = f"'{one_line(sources[column.name])}' and '{one_line(heading)}'"
                raise UsageError(f"The columns {both} would both fill {column.name}; pass --ignore for one of them.")
            try:
                value = column.read(row.values[heading])
            except ValueError as error:
                self._problems.append(f"{row.cell(heading)} {error}.")
                continue
            if value is not EMPTY and not (value is None and column.name == self._record.__key__):
                fields[column.name] = self._resolved(column, value)
        if row.key is not None:
            fields.setdefault(self._record.__key__, row.key)
        return fields if problems == len(self._problems) else None

    def _resolved(self, column: Column, value: Any) -> Any:
        """A reference as its record spells it. One that points at nothing is reported once all rows are in."""
        try:
            return self._world.table(column.target).resolve(value) if column.target and type(value) is str else value
        except NotFound:
            return value

    def _store(self, row: Row, fields: dict[str, Any]) -> None:
        key = self._record.__key__
        old = self._table.get(fields[key]) if isinstance(fields.get(key), Key) else None
        if old is None:
            fields = self._blanks | fields
            if key not in fields:
                if self._updating:
                    self._problems.append(f"{row.place} has no {key}, which --mode update needs to find its record.")
                    return
                fields[key] = self._table.next_key()
        new = self._record.model_validate((dict(old) if old else {}) | fields, context={"currencies": self._currencies})
        name, stored = key_of(new), self._table.get(key_of(new))
        if name in self.places:
            self._problems.append(f"{row.place} repeats the key {show_value(name)} of {self.places[name]}.")
        elif stored is None:
            self._table.insert(new)
        elif self._updating:
            self._table.update(name, **fields)
        elif new != stored:
            self._problems.append(
                f"{row.place}: {show_value(name)} already exists, with other values. "
                "Pass --mode update to change it, or --mode replace to start the table afresh."
            )
        self.places.setdefault(name, row.place)

    def _misfit(self, row: Row, error: Any) -> str:
        wire, reason = wire_names(self._record), error["msg"].removeprefix("Value error, ").rstrip(".")
        first, *inner = error["loc"] or ("",)
        name = next((name for name in wire if first in (name, wire[name])), None)
        heading = self._headings.get(name or "")
        if error["type"] == "missing" and not inner:
            if heading is None:
                return f'No column gives {first}, which is required. Name one with --map "COLUMN={first}".'
            return f"{row.cell(heading)} is no value, and {first} is required."
        where = f" at {one_line('.'.join(map(str, inner)))}" if inner else ""
        return f"{row.cell(heading) if heading else row.place} does not fit{where}: {reason}."
