"""Which field of a table each column of a file fills, and with what."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from silo_mcp.authoring.data.cells import BLANKS, FLAGS, Cells, Spelling, fold, require_whole_id
from silo_mcp.errors import UsageError
from silo_mcp.text import did_you_mean, listing, one_line
from silo_mcp.world.blueprint import TableSpec
from silo_mcp.world.fields import Reference, parts_of
from silo_mcp.world.money import Money
from silo_mcp.world.records import PlainRecord, Record, wire_names

EMPTY: Any = object()

_WORD_BREAK = re.compile(r"(?<=\w)[\s_-]+(?=\w)")


class Matcher:
    """`renames` are `COLUMN=FIELD`. A column that is neither matched nor ignored is an error, so nothing is lost."""

    def __init__(self, spec: TableSpec, renames: Sequence[str], ignored: Sequence[str]) -> None:
        self._table, self._wire = spec.attribute, wire_names(spec.record)
        self._exact = {spelled: name for name, wire in self._wire.items() for spelled in (name, wire)}
        self._folded = {_loosely(spelled): name for spelled, name in self._exact.items()}
        self._told: dict[str, str | None] = dict.fromkeys(ignored)
        for rename in renames:
            column, equals, field = rename.rpartition("=")
            if not equals:
                raise UsageError(f"--map takes COLUMN=FIELD, not '{one_line(rename)}'.")
            if not (name := self._field_called(field)):
                raise UsageError(f"{self._table} has no field '{one_line(field)}'.{self._offer(field)}")
            self._told[column] = name

    def is_column(self, heading: str) -> bool:
        return bool(self._field_called(heading)) or _loosely(heading) in map(_loosely, self._told)

    def match(self, columns: Sequence[str]) -> dict[str, str]:
        """The field for each column that is to be read."""
        fields = {column: self._field_called(column) for column in columns}
        unknown = [column for column in columns if not fields[column]]
        for told, name in self._told.items():
            meant = [told] if told in columns else [one for one in columns if _loosely(one) == _loosely(told)]
            if not meant:
                raise UsageError(f"The file has no column '{one_line(told)}'. Its columns: {_quoted(columns)}.")
            fields |= dict.fromkeys(meant, name)
            unknown = [column for column in unknown if column not in meant]
        if unknown:
            first = one_line(unknown[0])
            raise UsageError(
                f"No field of {self._table} matches {_quoted(unknown)}.{self._offer(unknown[0])} "
                f'Pass --map "{first}=FIELD" to rename a column, or --ignore "{first}" to leave it out.'
            )
        return {column: name for column, name in fields.items() if name}

    def _field_called(self, text: str) -> str | None:
        return self._exact.get(text) or self._folded.get(_loosely(text))

    def _offer(self, text: str) -> str:
        return f"{did_you_mean(text, self._wire.values())} Its fields: {', '.join(self._wire.values())}."


class Column:
    """Reads the values of one field."""

    def __init__(
        self,
        record: type[PlainRecord],
        name: str,
        values: Sequence[Any],
        spelling: Spelling,
        currencies: Sequence[str],
        delimiter: str | None,
    ) -> None:
        field = record.model_fields[name]
        annotation = field.rebuild_annotation()
        kinds = _alternatives(annotation)
        self.name, self._currencies, self._from_csv = name, currencies, delimiter is not None
        self.target = next((part.target for part in parts_of(annotation) if isinstance(part, Reference)), None)
        self._kinds = [kind for kind in kinds if kind is not NoneType]
        self._is_key = name == record.__key__ or bool(self.target)
        self._is_text = any(kind in (str, Any) for kind in self._kinds)
        # A PlainRecord mirrors another system, whose text is what it is.
        self._tidies = self._from_csv and issubclass(record, Record)
        self._choices = [one for kind in self._kinds if get_origin(kind) is Literal for one in get_args(kind)]
        self._choices += [one.value for kind in self._kinds if isinstance(kind, type(Enum)) for one in kind]
        texts = (value for value in values if isinstance(value, str))
        self._cells = Cells(texts, delimiter, spelling, counts=self._holds(int, Money))
        self._convert, self._known = self._converter(), dict[str, Any]()
        self.when_empty = EMPTY
        """For a new record, what an empty cell means where the field has no default."""
        if self._from_csv and field.is_required():
            if NoneType in kinds:
                self.when_empty = None
            elif self._is_text and not (self._tidies or self._is_key):
                self.when_empty = ""

    def read(self, value: Any) -> Any:
        """The value for pydantic to validate, or EMPTY. A ValueError continues a sentence about the value."""
        if not isinstance(value, str):
            return str(value) if type(value) is int and self._kinds == [str] else value
        if value not in self._known:
            self._known[value] = self._read_text(value)
        return self._known[value]

    def _read_text(self, value: str) -> Any:
        text = value.strip()
        if self._tidies:
            value = unicodedata.normalize("NFC", text).replace("\r\n", "\n")
        if self._is_text and not self._is_key:
            return value if value or not self._from_csv else EMPTY
        if self._is_key and self._from_csv:
            require_whole_id(text)
        if self._choices and (choice := self._choice(text)) is not EMPTY:
            return choice
        if self._is_text:
            return value if text else EMPTY
        return EMPTY if text.casefold() in BLANKS else self._convert(text)

    def _choice(self, text: str) -> Any:
        for spell in (str, _without_case_or_breaks):
            matches = [option for option in self._choices if spell(option) == spell(text)]
            if len(matches) == 1:
                return matches[0]
        return EMPTY

    def _holds(self, *kinds: type) -> bool:
        return all(kind in kinds for kind in self._kinds)

    def _converter(self) -> Callable[[str], Any]:
        if self._holds(date, datetime):
            return self._cells.moment if datetime in self._kinds else self._day
        if self._holds(Money):
            return self._money
        if self._holds(int, float, Decimal, Money):
            return self._number
        if self._holds(bool):
            return lambda text: FLAGS.get(text.casefold(), text)
        return self._other

    def _day(self, text: str) -> date:
        moment = self._cells.moment(text)
        if moment.time() != time():
            raise ValueError("has a time of day, but the field holds only a date")
        return moment.date()

    def _money(self, text: str) -> Any:
        if text.startswith("{"):
            return self._other(text)
        amount, currency = self._cells.money(text, self._currencies)
        return {"amount": amount, "currency": currency}

    def _number(self, text: str) -> Any:
        if text.startswith("{"):
            return self._other(text)
        figure = self._cells.number(text)
        return int(figure) if int in self._kinds and figure == int(figure) else figure

    def _other(self, text: str) -> Any:
        if text.startswith(("[", "{")):
            try:
                return json.loads(text)
            except (ValueError, RecursionError):
                raise ValueError("is not JSON") from None
        if any(get_origin(kind) in (list, dict, tuple) or type(kind) is type(BaseModel) for kind in self._kinds):
            raise ValueError('must be written as JSON, such as ["a", "b"] or {"a": 1}')
        return text


def _alternatives(annotation: Any) -> list[Any]:
    """The types that a field may hold, without their marks."""
    if get_origin(annotation) is Annotated:
        return _alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [kind for option in get_args(annotation) for kind in _alternatives(option)]
    return [annotation]


def _without_case_or_breaks(choice: object) -> str:
    """Signs are part of a choice such as A+, so `fold` would forgive too much."""
    return _WORD_BREAK.sub("", unicodedata.normalize("NFKC", str(choice))).casefold()


def _loosely(name: str) -> str:
    return fold(name) or name.strip()


def _quoted(columns: Sequence[str]) -> str:
    return listing((f"'{one_line(column, 40)}'" for column in columns), 20)
