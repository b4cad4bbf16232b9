"""Reading a table's data file, which holds a JSON array of records."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from silo_mcp.caching import per_class
from silo_mcp.decimals import usual_decimals
from silo_mcp.errors import AuthorError
from silo_mcp.garbage import CollectingRarely
from silo_mcp.text import listing, one_line
from silo_mcp.world.builder import builder_for
from silo_mcp.world.large import ShelvedRows, packed
from silo_mcp.world.records import Key, PlainRecord, key_of

LARGE_FILE_BYTES = 1 << 20
_PIECE, _BATCH = 1 << 16, 1024
_PUNCTUATION = re.compile(r"[ \t\r\n]*([^ \t\r\n])[ \t\r\n]*(?=[^ \t\r\n])")


class MisfitRecords(AuthorError):
    """A data file is JSON, but not of its table's shape."""

    def __init__(self, error: ValidationError, file: Path) -> None:
        misfits = error.errors()
        super().__init__(listing(map(_describe_misfit, misfits), 5, "; "), file)
        self.position = int(misfits[0]["loc"][0]) if misfits[0]["loc"] else None
        """The place in the array of the first record that does not fit."""


def read_records(path: Path, record: type[PlainRecord], currencies: tuple[str, ...]) -> list[PlainRecord]:
    """A table with no file starts empty."""
    if not path.exists():
        return []
    try:
        rows = _validated(from_json(path.read_text(encoding="utf-8-sig")), record, currencies)
    except ValidationError as error:
        raise MisfitRecords(error, path) from error
    except ValueError as error:
        raise AuthorError(f"This is not UTF-8 JSON: {error}", path) from error
    repeated = [str(key) for key, count in Counter(map(key_of, rows)).items() if count > 1]
    if repeated:
        raise AuthorError(f"Keys must be unique, but these repeat: {listing(repeated)}.", path)
    return rows


def load_records(path: Path, record: type[PlainRecord], currencies: tuple[str, ...], shelve: bool) -> Iterable[Any]:
    """The same records for a world's seed. A large file is never in memory whole, and may be kept on a shelf."""
    with CollectingRarely(), usual_decimals():
        if path.exists() and path.stat().st_size >= LARGE_FILE_BYTES and (builder := builder_for(record)).by_field:
            # Whatever is wrong with the file, reading it whole then says where. That needs no room on disk, either.
            with suppress(ValueError, RecursionError, OSError), path.open(encoding="utf-8-sig") as file:
                return (ShelvedRows if shelve else packed)(builder, _batches(file, record, currencies))
        return read_records(path, record, currencies)


def _batches(file: IO[str], record: type[PlainRecord], currencies: tuple[str, ...]) -> Iterator[list[PlainRecord]]:
    items, keys = _items(file), set[Key]()
    while batch := _validated(from_json(f"[{','.join(islice(items, _BATCH))}]"), record, currencies):
        expected = len(keys) + len(batch)
        keys.update(map(key_of, batch))
        if len(keys) < expected:
            raise ValueError("A key repeats.")
        yield batch


def _items(file: IO[str]) -> Iterator[str]:
    """The text of each item of a JSON array of objects. Python's parser only finds its end, as it accepts more."""
    decode, text, place, expected = json.JSONDecoder().raw_decode, "", 0, "["
    while True:
        try:
            if not (before := _PUNCTUATION.match(text, place)) or before[1] != expected:
                raise ValueError("An item should follow.")
            place = decode(text, before.end())[1]
        except ValueError:
            rest = text[place:]
            if more := file.read(max(_PIECE, len(rest))):
                text, place = rest + more, 0
                continue
            if expected == "," and rest.strip(" \t\r\n") == "]":
                return
            raise
        expected = ","
        yield text[before.end() : place]


def _validated(data: Any, record: type[PlainRecord], currencies: tuple[str, ...]) -> list[PlainRecord]:
    return _list_of(record).validate_python(data, context={"currencies": currencies})


@per_class
def _list_of(record: type[PlainRecord]) -> TypeAdapter[list[PlainRecord]]:
    return TypeAdapter(list[record])  # type: ignore[valid-type]


def _describe_misfit(error: Any) -> str:
    position, *field = error["loc"] or (None,)
    if position is None:
        return "the file must hold a JSON array of records"
    got = "" if error["type"] == "missing" else f" (got {one_line(repr(error['input']), 40)})"
    return f"record {position + 1}, {'.'.join(map(str, field)) or 'as a whole'}: {error['msg']}{got}"
