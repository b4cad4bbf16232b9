"""Inferring tables from files: their names, keys, fields and references.

Nested values become `dict[str, Any]` and lists, with their keys and text untouched.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from silo_mcp.authoring.data.cells import Spelling, fold
from silo_mcp.authoring.data.files import CSV_SUFFIXES, JSON_SUFFIXES, Sheet, read_sheets
from silo_mcp.authoring.data.inferred_types import KEY_WORDS, Typed, infer_type
from silo_mcp.authoring.source import MODEL_MEMBERS, class_name, identifier, identifiers, snake_case
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.text import did_you_mean, listing, one_line
from silo_mcp.world.world import World

_MOST_TABLES = 500
# Generated code knows `datetime` as `dt`, which leaves `date` free to name a field.
_WORLD_MEMBERS = {*dir(World), "blueprint", "id", "dt"}
_RECORD_MEMBERS = {*MODEL_MEMBERS, "dt"}


@dataclass(frozen=True)
class Reading:
    """What the user said about the files."""

    encoding: str = "utf-8"
    spelling: Spelling = field(default_factory=Spelling)
    as_text: Sequence[str] = ()
    """The columns to keep as they are written."""


@dataclass
class InferredField:
    name: str
    column: str
    kind: str
    """Its annotation, apart from None."""
    optional: bool
    target: "InferredTable | None" = None


@dataclass
class InferredTable:
    attribute: str
    noun: str
    record: str
    fields: list[InferredField]
    key: InferredField
    rows: list[dict[str, Any]]
    numbered: bool
    """Whether the keys are ours, as the file had none."""
    notes: list[str]


def data_files(source: Path) -> tuple[list[Path], list[Path]]:
    """The files to read and those to pass over, given a folder or one file."""
    if source.is_file():
        return [source], []
    if not source.is_dir():
        raise UsageError(f"--from-data takes a CSV or JSON file or a folder of them, and there is no {source}.")
    suffixes = {*CSV_SUFFIXES, *JSON_SUFFIXES} - {".txt"}
    visible = sorted(one for one in source.iterdir() if one.name[0] not in ".~")
    paths = [one for one in visible if one.suffix.lower() in suffixes and one.is_file()]
    if not paths:
        raise UsageError(f"{source} holds no .csv, .tsv, .json or .jsonl file. Save a workbook's sheets as CSV.")
    return paths, [one for one in visible if one not in paths]


def infer_tables(paths: Iterable[Path], reading: Reading) -> list[InferredTable]:
    tables: list[InferredTable] = []
    sources: dict[str, Path] = {}
    for path in paths:
        sheets = read_sheets(path, reading.encoding)
        if len(tables) + len(sheets) > _MOST_TABLES:
            raise AuthorError(f"At most {_MOST_TABLES} tables are inferred, and this adds {len(sheets):,}.", path)
        for name, sheet in sheets.items():
            if sources.setdefault(name.casefold(), path) != path:
                raise AuthorError(f"{sources[name.casefold()].name} also holds {one_line(name)}; keep one.", path)
            attribute = identifier(name, {*_WORLD_MEMBERS, *(table.attribute for table in tables)}, "table")
            noun = _singular(attribute).rstrip("_")
            record = class_name(noun, {table.record for table in tables}, "Record")
            taken = any(table.noun == noun for table in tables)
            tables.append(_table(attribute, snake_case(record) if taken else noun, record, sheet, reading))
    columns = {one.column for table in tables for one in table.fields}
    if unknown := [column for column in reading.as_text if column not in columns]:
        raise UsageError(f"No file has a column '{one_line(unknown[0])}'.{did_you_mean(unknown[0], columns)}")
    for table in tables:
        _link(table, tables)
    return tables


def _singular(name: str) -> str:
    for ending, replacement in (("ies$", "y"), ("(?<=ss|us|ch|sh)es$|(?<=x)es$|(?<![sui])s$", "")):
        if re.search(ending, name):
            return re.sub(ending, replacement, name)
    return name


def _table(attribute: str, noun: str, record: str, sheet: Sheet, reading: Reading) -> InferredTable:
    columns, rows = list(sheet.columns), [dict(row.values) for row in sheet.rows]
    map_keys = [row.key for row in sheet.rows if row.key is not None]
    key = _key_column(noun, columns, rows, map_keys)
    typed = _typed_columns(sheet, key, reading)
    for column, one in typed.items():
        for row in rows if one.values else ():
            row[column] = one.values[row[column]]
    notes = [*sheet.notes, *(note for one in typed.values() for note in one.notes)]
    numbered = key is None and not map_keys
    if key is None:
        notes += _why_no_key(sheet) if numbered else []
        key = identifier("id", columns) if "id" not in map(fold, columns) else identifier("row_id", columns)
        columns.insert(0, key)
        keys = map_keys or [str(number) for number in range(1, len(rows) + 1)]
        rows = [{key: one, **row} for one, row in zip(keys, rows, strict=True)]
    fields = {}
    for column, name in identifiers(columns, _RECORD_MEMBERS).items():
        values = [row.get(column) for row in rows]
        kind = typed[column].kind if column in typed else _kind_of(value for value in values if value is not None)
        fields[column] = InferredField(name, column, kind if rows else "str", None in values)
    return InferredTable(attribute, noun, record, list(fields.values()), fields[key], rows, numbered, notes)


def _typed_columns(sheet: Sheet, key: str | None, reading: Reading) -> dict[str, Typed]:
    """What each column of text holds. Every doubt in the file is told at once."""
    typed, problems = {}, []
    for column in sheet.columns:
        if column not in reading.as_text and all(type(row.values.get(column)) is str for row in sheet.rows):
            try:
                typed[column] = infer_type(sheet, column, reading.spelling, is_key=column == key)
            except ValueError as error:
                problems.append(f'{error}. To keep the column as it is written, pass --text "{one_line(column)}".')
    if problems:
        raise AuthorError("No world was made.\n  " + listing(problems, 10, "\n  "), sheet.path)
    return typed


def _key_column(noun: str, columns: list[str], rows: list[dict[str, Any]], map_keys: list[str]) -> str | None:
    def identifies(column: str) -> bool:
        values = [row.get(column) for row in rows]
        if {type(value) for value in values} not in ({str}, {int}, set()) or "" in values:
            return False
        return list(map(str, values)) == map_keys if map_keys else len(set(values)) == len(values)

    own = ("id", *(fold(noun) + word for word in sorted(KEY_WORDS)))
    likely = [column for name in own for column in columns if fold(column) == name]
    first = [column for column in columns[:1] if snake_case(column).rpartition("_")[2] in KEY_WORDS]
    return next(filter(identifies, likely + (columns if map_keys else first)), None)


def _why_no_key(sheet: Sheet) -> list[str]:
    for column in (column for column in sheet.columns if fold(column) == "id"):
        places: dict[str, str] = {}
        for row in sheet.rows:
            if (value := row.values.get(column)) in (None, ""):
                return [f"{row.cell(column)} is empty, so that column is not the key."]
            if (first := places.setdefault(str(value), row.place)) != row.place:
                return [f"{row.cell(column)} is also in {first}, so that column is not the key."]
    return []


def _kind_of(values: Iterable[Any]) -> str:
    values = list(values)
    kinds = {type(value) for value in values}
    if kinds == {int, float}:
        return "int | float"
    if len(kinds) != 1:
        return "Any"
    if kinds == {list}:
        items = [item for value in values for item in value]
        return f"list[{'Any' if None in items else _kind_of(items)}]"
    return "dict[str, Any]" if kinds == {dict} else kinds.pop().__name__


def _link(table: InferredTable, tables: list[InferredTable]) -> None:
    """A field refers to a table if it is named after it and all of its values are keys there."""
    for one in table.fields:
        values = {row.get(one.column) for row in table.rows} - {None} if one.kind == "str" else set()
        for other in tables if values and one is not table.key else ():
            named = fold(one.column).endswith((fold(other.noun + "id"), fold(other.noun + other.key.column)))
            same = other is not table and fold(one.column) == fold(other.key.column) != "id"
            if (named or same) and not other.numbered and values <= {row[other.key.column] for row in other.rows}:
                one.target = other
