"""Turning what a cell says into what a field holds."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from silo_mcp.authoring.data.moments import date_order, read_moment
from silo_mcp.figures import cell_currencies, cell_values
from silo_mcp.world.fields import Reference, parts_of
from silo_mcp.world.money import Money
from silo_mcp.world.records import PlainRecord, Record

EMPTY: Any = object()

_NOTHING = {"", "-", "–", "—", "null", "none", "nan", "n/a", "na", "#n/a", "\\n"}
MARKS = {"point": ".", "comma": ","}
_NUMBERS = (int, float, Decimal, Money)
_ROUNDED_ID = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+")


def fold(name: str) -> str:
    """What is left of a name without its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


@dataclass(frozen=True)
class Spelling:
    """What the user said about the file's ambiguous values."""

    dates: str | None = None
    decimal: str | None = None


class Column:
    """Reads the values of one field. The column as a whole settles what a single value leaves open."""

    def __init__(
        self,
        record: type[PlainRecord],
        name: str,
        values: Sequence[Any],
        spelling: Spelling,
        currencies: Sequence[str],
        delimiter: str | None,
    ) -> None:
        self.name, self._field = name, record.model_fields[name]
        self._currencies, self._from_csv = currencies, delimiter is not None
        annotation = self._field.rebuild_annotation()
        kinds = _alternatives(annotation)
        self._optional = NoneType in kinds
        self._kinds = [kind for kind in kinds if kind is not NoneType]
        self.target = next((part.target for part in parts_of(annotation) if isinstance(part, Reference)), None)
        self._is_key = name == record.__key__ or bool(self.target)
        # A PlainRecord mirrors another system, whose text is what it is.
        self._trims = self._from_csv and issubclass(record, Record)
        self._is_text = any(kind in (str, Any) for kind in self._kinds)
        texts = {value for value in values if isinstance(value, str)}
        self._order = spelling.dates or (date_order(texts) if self._holds(date, datetime) else None)
        self._mark = spelling.decimal or (_decimal_mark(texts) if self._holds(*_NUMBERS) else None)
        if not self._mark and delimiter in (",", None) and self._is_usual(texts):
            self._mark = "."

    def _holds(self, *kinds: type) -> bool:
        return all(kind in kinds for kind in self._kinds)

    def _is_usual(self, texts: set[str]) -> bool:
        """Beside commas between cells, `1.125` is a rate and `1,200` a count or an amount, but not the reverse."""
        unusual = r"\.[0-9]{3}(?![0-9])" if self._holds(int, Money) else ","
        return not any(re.search(unusual, text) for text in texts)

    def read(self, value: Any) -> Any:
        """The value for pydantic to validate, or EMPTY. A ValueError continues a sentence about the value."""
        if not isinstance(value, str):
            return str(value) if type(value) is int and self._kinds == [str] else value
        text = value.strip()
        if self._is_key and self._from_csv and _ROUNDED_ID.fullmatch(text):
            raise ValueError("is an id that a spreadsheet has rounded; format that column as text and export again")
        if self._is_text and not self._is_key:
            return self._text(value) if text or not self._from_csv else self._blank_text(value)
        choice = self._choice(text)
        if choice is not EMPTY:
            return choice
        if not text or (text.casefold() in _NOTHING and not self._is_text):
            return EMPTY
        return self._text(value) if self._is_text else self._typed(text)

    def when_empty(self) -> Any:
        """For a new record, what an empty cell means where the field has no default."""
        if not self._from_csv or not self._field.is_required() or (self._is_key and not self._optional):
            return EMPTY
        return None if self._optional else "" if self._is_text and not self._trims else EMPTY

    def _text(self, value: str) -> str:
        return value.strip().replace("\r\n", "\n") if self._trims else value

    def _blank_text(self, value: str) -> Any:
        return value if value and not self._trims else EMPTY

    def _choice(self, text: str) -> Any:
        options = [one for kind in self._kinds if get_origin(kind) is Literal for one in get_args(kind)]
        options += [one.value for kind in self._kinds if isinstance(kind, type(Enum)) for one in kind]
        # Signs are part of a choice such as A+, so only case and word breaks are forgiven.
        for spell in (str, lambda option: re.sub(r"(?<=\w)[\s_-]+(?=\w)", "", str(option)).casefold()):
            matches = [option for option in options if spell(option) == spell(text)]
            if len(matches) == 1:
                return matches[0]
        return EMPTY

    def _typed(self, text: str) -> Any:
        if self._holds(date, datetime):
            moment = read_moment(text, self._order)
            if datetime not in self._kinds and moment.time() != time():
                raise ValueError("has a time of day, but the field holds only a date")
            return moment if datetime in self._kinds else moment.date()
        if text.startswith(("[", "{")):
            try:
                return json.loads(text)
            except (ValueError, RecursionError):
                raise ValueError("is not JSON") from None
        if self._holds(Money):
            return {"amount": _read_figure(text, self._mark), "currency": _read_currency(text, self._currencies)}
        if self._holds(*_NUMBERS):
            figure = _read_figure(text, self._mark)
            return int(figure) if int in self._kinds and figure == int(figure) else figure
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


def _decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that the figures show, if some can be read in only one way and those all agree."""
    marks = {mark for found in map(cell_values, texts) if len(found) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else None


def _read_figure(text: str, mark: str | None) -> Decimal:
    found = cell_values(text)
    if not found:
        raise ValueError("is not a number" + ("; write a percentage as the field holds it" if "%" in text else ""))
    if mark:
        if mark not in found:
            raise ValueError(f"is not a number with '{mark}' as its decimal mark")
        return found[mark]
    if len(set(found.values())) > 1:
        point, comma = (f"{found[mark].normalize():f}" for mark in ".,")
        raise ValueError(f"could be {point} or {comma}; pass --decimal point or --decimal comma")
    return next(iter(found.values()))


def _read_currency(text: str, currencies: Sequence[str]) -> str:
    """The one of the world's `currencies` that `text` is marked with; the default if it has no mark."""
    marked = cell_currencies(text)
    if not marked:
        return currencies[0]
    meant = [code for code in currencies if code in marked]
    if len(meant) > 1:
        raise ValueError(f"could be in {' or '.join(meant)}; write the currency's code")
    if not meant:
        raise ValueError(f"is not in this world's currency, {' or '.join(currencies)}")
    return meant[0]
