"""Reading CSV, JSON and JSON Lines into rows. Values are left as they were written."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.text import listing, one_line

MOST_BYTES = 100 * 2**20
CSV_SUFFIXES = (".csv", ".tsv", ".txt")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20
_NAME_THE_ENCODING = "Save it as UTF-8, or name its encoding: --encoding cp1252, or --encoding utf-16."
_TOTAL = re.compile(r"(grand |sub)?totals?:?", re.IGNORECASE)


class Row(NamedTuple):
    place: str
    """Where a person finds it: `row 7`, `record 3`."""
    values: dict[str, Any]
    key: str | None = None
    """Its name in a keyed object."""


@dataclass
class Sheet:
    path: Path
    columns: list[str]
    rows: list[Row]
    delimiter: str | None = None
    """None for JSON, whose values have types of their own."""
    notes: list[str] = field(default_factory=list)
    """Sentences about what was passed over."""


def read_sheets(
    path: Path, encoding: str = "utf-8", is_column: Callable[[str], bool] | None = None
) -> dict[str, Sheet]:
    """The tables in a file, by name. Only a JSON object can hold several.

    `is_column` knows the headings that are expected, and so finds them under a title.
    """
    suffix = path.suffix.lower()
    if suffix not in CSV_SUFFIXES + JSON_SUFFIXES:
        raise AuthorError("Save this as CSV, JSON or JSON Lines, named .csv, .tsv, .json or .jsonl.", path)
    if path.stat().st_size > MOST_BYTES:
        raise AuthorError(f"A data file may be at most {MOST_BYTES >> 20} MiB.", path)
    try:
        text = path.read_bytes().decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise UsageError(f"There is no encoding called '{one_line(encoding)}'.") from None
    except UnicodeError:
        raise AuthorError(f"This is not {encoding} text. {_NAME_THE_ENCODING}", path) from None
    if "\0" in text:
        raise AuthorError(f"This holds NUL characters, as UTF-16 does. {_NAME_THE_ENCODING}", path)
    if suffix in CSV_SUFFIXES:
        return {path.stem: _read_csv(path, text, is_column)}
    if suffix == ".json":
        return _sheets_in(path, _parse_json(path, text))
    lines = [(number, line) for number, line in enumerate(io.StringIO(text, newline=None), 1) if line.strip()]
    return {path.stem: _sheet(path, [Row(f"line {n}", _parse_json(path, line, n)) for n, line in lines])}


def _read_csv(path: Path, text: str, is_column: Callable[[str], bool] | None) -> Sheet:
    csv.field_size_limit(MOST_BYTES)
    delimiter, start = _find_header(text, is_column)
    lines = _cells(text, delimiter, strict=True)
    rows: list[Row] = []
    number = start
    try:
        header = [cell.strip() for cell in next(islice(lines, start, None), [])]
        columns = list(filter(None, header))
        if not columns:
            raise AuthorError("This file is empty.", path)
        if repeated := [name for name, count in Counter(columns).items() if count > 1]:
            raise AuthorError(f"Two columns are called {one_line(listing(repeated))}.", path)
        number += 1
        for number, cells in enumerate(lines, start + 2):
            if any(map(str.strip, cells)) and [cell.strip() for cell in cells] != header:
                rows.append(Row(f"row {number}", _by_heading(path, number, header, cells)))
    except csv.Error as error:
        raise AuthorError(f"row {number + 1} has a stray or unclosed quotation mark ({error}).", path) from error
    notes = [f"The headings are in row {start + 1}; what is above them was left out."] if start else []
    if len(rows) > 1 and _is_total(rows[-1]):
        notes.append(f"The total in {rows.pop().place} was left out.")
    return Sheet(path, columns, rows, delimiter, notes)


def _cells(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    # Headings typed as `id, name` show that the space belongs to the separator.
    spaced = f"{delimiter} " in text.partition("\n")[0]
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=spaced, strict=strict)


def _find_header(text: str, is_column: Callable[[str], bool] | None) -> tuple[str, int]:
    """The delimiter and row that give the most expected headings or, with none expected, the fullest first row."""
    tops = {mark: list(islice(_cells(text[:200_000], mark), _HEADER_WITHIN)) for mark in _DELIMITERS}
    filled = {mark: [[cell for cell in row if cell.strip()] for row in rows] for mark, rows in tops.items()}
    if is_column:
        found = {(mark, n): sum(map(is_column, row)) for mark in filled for n, row in enumerate(filled[mark])}
        if any(found.values()):
            return max(found, key=found.__getitem__)
    widths = {mark: Counter(len(row) for row in rows if any(row)).most_common(1) for mark, rows in tops.items()}
    # A delimiter splits most rows alike. Commas inside the cells of another format do not split its headings.
    for mark in sorted(filter(widths.get, widths), key=lambda mark: -widths[mark][0][0]):
        width = widths[mark][0][0]
        start = next((n for n, row in enumerate(filled[mark]) if len(row) >= min(width, 2)), 0)
        titled = all(len(row) <= 1 for other in filled.values() for row in other[:start])
        if titled or mark == ",":
            return mark, start
    return ",", 0


def _by_heading(path: Path, number: int, header: list[str], cells: list[str]) -> dict[str, str]:
    for position, cell in enumerate(cells):
        if cell.strip() and not (position < len(header) and header[position]):
            raise AuthorError(
                f"row {number} has '{one_line(cell, 40)}' in column {position + 1}, which has no heading. "
                "Name or delete that column, or quote a value that holds the delimiter.",
                path,
            )
    return {name: cell for name, cell in zip(header, cells + [""] * len(header), strict=False) if name}


def _is_total(row: Row) -> bool:
    words = [cell.strip() for cell in row.values.values() if any(map(str.isalpha, cell))]
    first = next(iter(row.values.values())).strip()
    return bool(_TOTAL.fullmatch(first)) and len(words) == 1


def _parse_json(path: Path, text: str, line: int | None = None) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(whole := dict(pairs)) < len(pairs):
            [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
            raise ValueError(f"an object has the key '{one_line(name)}' twice")
        return whole

    def refuse(name: str) -> NoReturn:
        raise ValueError(f"{name} is no JSON value; write null")

    try:
        value = json.loads(text, object_pairs_hook=without_repeats, parse_constant=refuse)
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()  # it must be possible to store it again
    except json.JSONDecodeError as error:
        near = text[max(error.pos - 20, 0) : error.pos + 20].strip()
        problem = f"This is not JSON: {error.msg}, near `{one_line(near)}`." if near else "This file is empty."
        if line or error.msg == "Extra data":
            problem += " A .jsonl file has one record to a line, and a .json file has one array or object."
        raise AuthorError(problem, path, line or error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise AuthorError(f"This cannot be read as JSON: {error}.", path, line) from None
    return value


def _sheets_in(path: Path, value: Any) -> dict[str, Sheet]:
    """An array of records, a keyed object of them, or an object whose members are either: a reply or a database."""
    if isinstance(value, dict) and value:
        tables = {name: member for name, member in value.items() if _holds_records(member)}
        arrays = {name: member for name, member in tables.items() if isinstance(member, list)}
        if arrays or (len(tables) == len(value) and any(tables.values())):
            found = {name: _sheet(path, _rows(member)) for name, member in tables.items()}
            if others := [name for name in value if name not in tables]:
                next(iter(found.values())).notes.append(f"Left out, as no table: {one_line(listing(others))}.")
            return {path.stem: found.popitem()[1]} if len(found) == 1 else found
    if not (isinstance(value, list) or _holds_records(value)):
        raise AuthorError("The file must hold an array of records, or an object of records by key.", path)
    return {path.stem: _sheet(path, _rows(value))}


def _holds_records(value: Any) -> bool:
    members = value.values() if isinstance(value, dict) else value
    return isinstance(value, dict | list) and all(isinstance(member, dict) for member in members)


def _rows(records: dict[str, Any] | list[Any]) -> list[Row]:
    if isinstance(records, dict):
        return [Row(f"record '{one_line(key, 40)}'", record, key) for key, record in records.items()]
    return [Row(f"record {number}", record) for number, record in enumerate(records, 1)]


def _sheet(path: Path, rows: list[Row]) -> Sheet:
    for row in rows:
        if not isinstance(row.values, dict):
            raise AuthorError(f"{row.place} is not a JSON object.", path)
    return Sheet(path, list(dict.fromkeys(name for row in rows for name in row.values)), rows)
