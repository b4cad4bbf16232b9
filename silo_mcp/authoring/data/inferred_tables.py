"""Inferring tables from files. Where a value could be a number or a name, it stays text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from silo_mcp.authoring.data.cells import fold
from silo_mcp.authoring.data.files import CSV_SUFFIXES, JSON_SUFFIXES, Sheet, read_sheets
from silo_mcp.authoring.source import MODEL_MEMBERS, class_name, identifier, identifiers, snake_case
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.text import one_line
from silo_mcp.world.world import World

_KEY_WORDS = {"id", "key", "uuid", "sku", "code", "number", "no", "ref"}
_LABEL_WORDS = _KEY_WORDS | {"ids", "zip", "postcode", "postal", "phone", "mobile", "fax", "version", "pin", "account"}
_WHOLE = r"-?[1-9][0-9]{0,14}|0"
_DECIMAL = r"(?=.{3,16}$)-?(?:[1-9][0-9]*|0)\.[0-9]+"
_WORLD_MEMBERS = {*dir(World), "blueprint", "id"}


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


def infer_tables(folder: Path, encoding: str) -> list[InferredTable]:
    """A table for each data file in `folder`."""
    if not folder.is_dir():
        raise UsageError(f"--from-data takes a folder of CSV or JSON files, and {folder} is not a folder.")
    suffixes = {*CSV_SUFFIXES, *JSON_SUFFIXES} - {".txt"}
    paths = sorted(one for one in folder.iterdir() if one.suffix.lower() in suffixes and one.name[0] not in ".~")
    if not paths:
        raise UsageError(f"{folder} holds no .csv, .tsv, .json or .jsonl file.")
    tables: list[InferredTable] = []
    sources: dict[str, Path] = {}
    for path in paths:
        for name, sheet in read_sheets(path, encoding).items():
            if sources.setdefault(name.casefold(), path) != path:
                raise AuthorError(f"{sources[name.casefold()].name} also holds {one_line(name)}; keep one.", path)
            attribute = identifier(name, {*_WORLD_MEMBERS, *(table.attribute for table in tables)}, "table")
            noun = _singular(attribute).rstrip("_")
            record = class_name(noun, {table.record for table in tables}, "Record")
            taken = any(table.noun == noun for table in tables)
            tables.append(_table(attribute, snake_case(record) if taken else noun, record, sheet))
    for table in tables:
        _link(table, tables)
    return tables


def _singular(name: str) -> str:
    for ending, replacement in (("ies$", "y"), ("(?<=ss|us|ch|sh)es$|(?<=x)es$|(?<![sui])s$", "")):
        if re.search(ending, name):
            return re.sub(ending, replacement, name)
    return name


def _table(attribute: str, noun: str, record: str, sheet: Sheet) -> InferredTable:
    columns, rows = list(sheet.columns), [dict(row.values) for row in sheet.rows]
    map_keys = [row.key for row in sheet.rows if row.key is not None]
    key = _key_column(noun, columns, rows, map_keys)
    numbered = key is None and not map_keys
    if key is None:
        key = identifier("id", columns) if "id" not in map(fold, columns) else identifier("row_id", columns)
        columns.insert(0, key)
        keys = map_keys or [str(number) for number in range(1, len(rows) + 1)]
        rows = [{key: one, **row} for one, row in zip(keys, rows, strict=True)]
    if sheet.delimiter:
        for column in columns:
            if column != key and not _LABEL_WORDS & set(snake_case(column).split("_")):
                _give_type(column, rows)
    fields = {}
    for column, name in identifiers(columns, MODEL_MEMBERS).items():
        values = [row.get(column) for row in rows]
        kind = _kind_of([value for value in values if value is not None]) if rows else "str"
        fields[column] = InferredField(name, column, kind, None in values)
    return InferredTable(attribute, noun, record, list(fields.values()), fields[key], rows, numbered, sheet.notes)


def _key_column(noun: str, columns: list[str], rows: list[dict[str, Any]], map_keys: list[str]) -> str | None:
    def identifies(column: str) -> bool:
        values = [row.get(column) for row in rows]
        if {type(value) for value in values} not in ({str}, {int}, set()) or "" in values:
            return False
        return list(map(str, values)) == map_keys if map_keys else len(set(values)) == len(values)

    own = ("id", *(fold(noun) + word for word in sorted(_KEY_WORDS)))
    likely = [column for name in own for column in columns if fold(column) == name]
    first = [column for column in columns[:1] if snake_case(column).rpartition("_")[2] in _KEY_WORDS]
    return next(filter(identifies, likely + (columns if map_keys else first)), None)


def _give_type(column: str, rows: list[dict[str, Any]]) -> None:
    """A CSV column holds numbers or booleans only if every cell is plainly one. `007` is not."""
    cells = {row[column] for row in rows} - {""}
    for pattern, convert in ((_WHOLE, int), (f"{_WHOLE}|{_DECIMAL}", float), ("(?i:true|false)", _is_true)):
        if cells and all(re.fullmatch(pattern, cell) for cell in cells):
            for row in rows:
                row[column] = convert(row[column]) if row[column] else None
            return


def _is_true(cell: str) -> bool:
    return cell.lower() == "true"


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
    for field in table.fields:
        values = {row.get(field.column) for row in table.rows} - {None} if field.kind == "str" else set()
        for other in tables if values and field is not table.key else ():
            named = fold(field.column).endswith((fold(other.noun + "id"), fold(other.noun + other.key.column)))
            same = other is not table and fold(field.column) == fold(other.key.column) != "id"
            if (named or same) and not other.numbered and values <= {row[other.key.column] for row in other.rows}:
                field.target = other
