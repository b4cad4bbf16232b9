"""Reading CSV, JSON and JSON Lines into rows. Values are left as they were written."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path
from statistics import median_high
from typing import Any, NamedTuple, NoReturn

from silo_mcp.authoring.data.cells import is_moment, is_number
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.text import listing, one_line
from silo_mcp.world.diff import show_value

MOST_BYTES = 100 * 2**20
MOST_COLUMNS = 2000
CSV_SUFFIXES = (".csv", ".tsv", ".txt")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")

# Where two split a file equally well the earlier wins, as commas are the likeliest to be part of a value.
_DELIMITERS = "\t;|,"
_HEADER_WITHIN = 20
_TOTAL = re.compile(r"(grand |sub)?totals?:?", re.IGNORECASE)
_NAMED_DELIMITER = re.compile(r'("?)sep=([^"\r\n])\1[\t;|,]*(?=[\r\n])', re.IGNORECASE)
_YEAR = re.compile(r"(19|20)[0-9]{2}")


class Row(NamedTuple):
    place: str
    """Where a person finds it: `row 7`, `record 3`."""
    values: dict[str, Any]
    key: str | None = None
    """Its name in a keyed object."""

    def cell(self, heading: str) -> str:
        """The start of a sentence about one of its values."""
        return f"{self.place}, column '{one_line(heading, 40)}': {show_value(self.values.get(heading))}"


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
    path: Path, encoding: str = "utf-8", is_column: Callable[[str], bool] = lambda heading: False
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
        advice = "Save it as UTF-8, or name its encoding: --encoding cp1252, or --encoding utf-16."
        raise AuthorError(f"This is not {encoding} text. {advice}", path) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise AuthorError(
            "This holds a NUL character. Remove it or, if the file is UTF-16, pass --encoding utf-16.", path, line
        )
    if text.startswith("```"):
        raise AuthorError("This is inside a Markdown code fence. Delete the lines with ```.", path, 1)
    if suffix in CSV_SUFFIXES:
        return {path.stem: _read_csv(path, text, is_column)}
    if suffix == ".json":
        return _sheets_in(path, _parse_json(path, text))
    lines = [(number, line) for number, line in enumerate(io.StringIO(text, newline=None), 1) if line.strip()]
    return {path.stem: _sheet(path, [Row(f"line {n}", _parse_json(path, line, n)) for n, line in lines])}


def _read_csv(path: Path, text: str, is_column: Callable[[str], bool]) -> Sheet:
    csv.field_size_limit(MOST_BYTES)
    delimiters = _DELIMITERS
    if named := _NAMED_DELIMITER.match(text):  # a first line for Excel
        delimiters, text = named[2], text[named.end() :]
    layout = max((_layout(text[:200_000], delimiter, is_column) for delimiter in delimiters), key=lambda one: one.fit)
    lines = enumerate(_split(text, layout.delimiter, layout.spaced, strict=True), 1)
    sheet, header, number = Sheet(path, [], [], layout.delimiter), list[str](), 0
    short, long = list[str](), list[str]()
    try:
        for number, cells in lines:
            if number <= layout.start or not any(map(str.strip, cells)):
                continue
            if not header:
                header = [cell.strip() for cell in cells]
                sheet.columns = _checked(path, list(filter(None, header)))
            elif cells[0].strip() != header[0] or [cell.strip() for cell in cells] != header:
                sheet.rows.append(Row(f"row {number}", _by_heading(path, number, header, cells)))
                if len(cells) < len(sheet.columns):
                    short.append(str(number))
                elif len(cells) > len(header):
                    long.append(str(number))
    except csv.Error as error:
        raise AuthorError(f"row {number + 1} has a stray or unclosed quotation mark ({error}).", path) from error
    if not header:
        raise AuthorError("This file is empty.", path)
    shown = one_line(", ".join(sheet.columns), 50)
    if sheet.rows and not any(map(is_column, header)) and _is_like_a_record(sheet.rows[0]):
        raise AuthorError(
            f"row {layout.start + 1} holds values, not headings: {shown}. Name each column in words.", path
        )
    if len(header) == 1 and not is_column(header[0]) and any(mark in header[0] for mark in delimiters):
        raise AuthorError(
            f"Each row is one quoted cell, such as '{shown}'. Split it into columns and save again.", path
        )
    if layout.titled:
        sheet.notes.append(f"The headings ({shown}) are in row {layout.start + 1}; what is above them was left out.")
    if short:
        sheet.notes.append(f"Rows with fewer cells than headings were filled with empty ones: {listing(short)}.")
    if long:
        sheet.notes.append(
            f"Rows with more cells than headings may have a value that was split at '{layout.delimiter}': "
            f"{listing(long)}. If so, put it in quotation marks."
        )
    if len(sheet.rows) > 1 and _is_total(sheet.rows[-1]):
        sheet.notes.append(f"The total in {sheet.rows.pop().place} was left out.")
    return sheet


class _Layout(NamedTuple):
    delimiter: str
    spaced: bool
    """Headings typed as `id, name` show that the space belongs to the delimiter."""
    start: int
    """How many rows are above the headings."""
    titled: bool
    """Whether anything is written in those rows."""
    fit: tuple[int, ...]


def _split(text: str, delimiter: str, spaced: bool, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=spaced, strict=strict)


def _layout(top: str, delimiter: str, is_column: Callable[[str], bool]) -> _Layout:
    """The table that `delimiter` makes. The best has the most expected headings, and then splits the most rows."""
    rows = list(islice(_split(top, delimiter, spaced=False), 2 * _HEADER_WITHIN)) or [[]]
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    expected = [sum(map(is_column, row)) for row in filled[:_HEADER_WITHIN]]
    start = expected.index(max(expected)) if any(expected) else _heading_row([len(row) for row in filled])
    header = rows[start]
    split = sum(1 if len(row) > 1 else -1 for row, cells in zip(rows[start:], filled[start:], strict=True) if cells)
    # A file of one column is split by nothing, and counts as separated by commas.
    shape = (1, split) if len(header) > 1 else (0, delimiter == ",")
    spaced = any(cell.startswith(" ") for cell in header[1:])
    return _Layout(delimiter, spaced, start, any(filled[:start]), (max(expected), *shape))


def _heading_row(widths: list[int]) -> int:
    """From how many cells each row fills. Titles and export details are narrower than the table under them."""
    used = [number for number, width in enumerate(widths) if width]
    # Headings have a row under them.
    possible = [number for number in used[:-1] if number < _HEADER_WITHIN]
    if not possible:
        return min(used, default=0)
    widest = widths.index(max(widths))
    if widest in possible[1:] and not widths[widest - 1]:
        return widest
    usual = median_high(widths[number] for number in used)
    return next((number for number in possible if widths[number] > usual / 2), possible[0])


def _checked(path: Path, columns: list[str]) -> list[str]:
    if len(columns) > MOST_COLUMNS:
        raise AuthorError(f"A table may have at most {MOST_COLUMNS:,} columns, and this has {len(columns):,}.", path)
    if repeated := [name for name, count in Counter(columns).items() if count > 1]:
        raise AuthorError(f"Two columns are called {one_line(listing(repeated))}.", path)
    return columns


def _by_heading(path: Path, number: int, header: list[str], cells: list[str]) -> dict[str, str]:
    if len(cells) == len(header) and all(header):
        return dict(zip(header, cells, strict=True))
    pairs = list(zip_longest(header, cells, fillvalue=""))
    for position, (name, cell) in enumerate(pairs, 1):
        if cell.strip() and not name:
            raise AuthorError(
                f"row {number} has '{one_line(cell, 40)}' in column {position}, which has no heading. "
                "Name or delete that column, or quote a value that holds the delimiter.",
                path,
            )
    return {name: cell for name, cell in pairs if name}


def _is_like_a_record(first: Row) -> bool:
    """Whether the headings have numbers and dates just where the row under them has. Years are usual headings."""
    pairs = [(heading, cell.strip()) for heading, cell in first.values.items() if cell.strip()]
    figures = [heading for heading, _ in pairs if _is_figure(heading)]
    return figures == [heading for heading, cell in pairs if _is_figure(cell)] and not all(
        map(_YEAR.fullmatch, figures)
    )


def _is_figure(text: str) -> bool:
    return is_number(text) or is_moment(text)


def _is_total(row: Row) -> bool:
    label, *others = (cell.strip() for cell in row.values.values() if cell.strip())
    are_figures = all(is_number(cell) or not any(map(str.isalpha, cell)) for cell in others)
    return len(row.values) > 1 and bool(_TOTAL.fullmatch(label)) and are_figures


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
    return Sheet(path, _checked(path, list(dict.fromkeys(name for row in rows for name in row.values))), rows)
