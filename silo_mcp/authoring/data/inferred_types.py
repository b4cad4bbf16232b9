"""Inferring what a column of text holds. Whatever is respelled, or only looks like a number, is told in a note."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import time
from decimal import Decimal
from itertools import islice
from typing import Any

from silo_mcp.authoring.data.cells import (
    BLANKS,
    DAY_NUMBER,
    FLAGS,
    Ambiguous,
    Cells,
    Spelling,
    is_moment,
    is_number,
    require_whole_id,
)
from silo_mcp.authoring.data.files import Row, Sheet
from silo_mcp.authoring.source import snake_case
from silo_mcp.figures import cell_currencies

KEY_WORDS = {"id", "key", "uuid", "sku", "code", "number", "no", "ref"}

# An `account number` names something, but an `account balance` and a `number of seats` do not.
_NAMES_A_LABEL = re.compile(
    r"(^|_)(ids?|uuid|sku|zip|zipcode|postcode|postal|phone|telephone|tel|mobile|fax|version|pin|ean|isbn|upc)(_|$)"
    rf"|(^|_)({'|'.join(sorted(KEY_WORDS))}|nr|account)(_[0-9]+)?$"
)
# 007, +4930123456, a card's number, 12E3, CAD-101 and 192.168.100.200.
_LIKE_A_LABEL = re.compile(
    r"\(?[0０]\d.*|\+[0-9 ]{7,}|[\d ]{16,}|[0-9]+[eE][0-9]+|[A-Z]{3}-?[0-9]+|([0-9]+\.){3}[0-9]+"
)
_MANY_DIGITS = re.compile(r"(?:\d ?){9,}")
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_FIGURE = r"[-+]?[0-9](?:[0-9.,'’]|\s[0-9]{3})*"
_WITH_A_UNIT = re.compile(rf"{_FIGURE}([%円元]|\s(%|[^\W\d]{{1,5}}\.?))|-?([A-Z]{{1,2}}\$|(kr|Rs|Rp)\.?)\s?{_FIGURE}")
_SAMPLE = 200
_RETYPE = "If it holds numbers, give its field a number type in model.py and run `data import --mode replace`."


@dataclass
class Typed:
    kind: str = "str"
    values: dict[str, Any] = field(default_factory=dict)
    """What to store for each text. Empty if the column stays as it is written."""
    notes: list[str] = field(default_factory=list)


class _StaysText(Exception):
    """Its message is the note that says why."""


def infer_type(sheet: Sheet, column: str, told: Spelling, is_key: bool) -> Typed:
    """Raises ValueError, with a sentence about a cell, where the user must decide."""
    guess = _Guess(sheet, column, told)
    if not sheet.delimiter:
        return Typed(notes=[] if is_key else guess.notes_on_json())
    try:
        return guess.label(is_key) if is_key or guess.is_named_as_label else guess.typed()
    except _StaysText as reason:
        return Typed(notes=[str(reason)])


class _Guess:
    def __init__(self, sheet: Sheet, column: str, told: Spelling) -> None:
        self._column, self._told = column, told
        self.is_named_as_label = bool(_NAMES_A_LABEL.search(snake_case(column)))
        self._written: dict[str, Row] = {}
        """The first row with each text, as it is written."""
        for row in sheet.rows:
            self._written.setdefault(row.values[column], row)
        self._rows: dict[str, Row] = {}
        """The same for the texts that are not blank, without the spaces around them."""
        for text, row in self._written.items():
            if (bare := text.strip()).casefold() not in BLANKS:
                self._rows.setdefault(bare, row)
        self._cells = Cells(self._rows, sheet.delimiter, Spelling())

    def label(self, is_key: bool) -> Typed:
        """Ids and the like are text, however much they look like numbers."""
        for text in self._rows:
            try:
                require_whole_id(text)
            except ValueError as error:
                raise ValueError(self._about(text, str(error))) from None
        figure = next((text for text in self._sample() if not re.fullmatch("[0-9 +()-]+", text)), None)
        if figure and not is_key and self._mostly(is_number):
            raise _StaysText(self._about(figure, f"stays text, as the column is named like an id. {_RETYPE}"))
        return self._text()

    def typed(self) -> Typed:
        words = {text.casefold() for text in self._rows}
        # Alone, these are as likely to be Norway, north or an initial.
        if words and words <= FLAGS.keys() and words not in ({"no"}, {"n"}, {"y"}):
            flags = {text: FLAGS[text.casefold()] for text in self._rows}
            return self._typed("bool", flags, lambda text: text.casefold() in ("true", "false"))
        # The options cover every file, so they give way to a column that shows its own spelling.
        if self._mostly(is_number):
            self._cells.told = Spelling(decimal=self._cells.shown_mark or self._told.decimal)
            return self._numbers()
        if self._mostly(is_moment):
            self._cells.told = Spelling(dates=self._cells.shown_order or self._told.dates)
            return self._moments()
        if self._mostly(_WITH_A_UNIT.fullmatch):
            text = next(filter(_WITH_A_UNIT.fullmatch, self._rows))
            raise _StaysText(self._about(text, "stays text, as it has a unit. For numbers, put that in the heading."))
        return self._text()

    def notes_on_json(self) -> list[str]:
        """JSON has types of its own, which are kept."""
        for text in () if self.is_named_as_label else self._sample()[:1]:
            if self._mostly(is_number) or (self._mostly(is_moment) and not re.match("[0-9]{4}-", text)):
                return [self._about(text, "stays text, as the file has it in quotation marks.")]
        return []

    def _text(self) -> Typed:
        padded = [row for text, row in self._written.items() if text != text.strip()][:1]
        return Typed(notes=[f"{row.cell(self._column)} keeps the spaces around it." for row in padded])

    def _numbers(self) -> Typed:
        label = next(filter(_LIKE_A_LABEL.fullmatch, self._rows), None)
        if label or all(map(_MANY_DIGITS.fullmatch, self._rows)):
            reason = f"looks like an id or a phone number, so the column stays text. {_RETYPE}"
            raise _StaysText(self._about(label or next(iter(self._rows)), reason))
        figures = self._read(self._number)
        # 12.00 and $12 are amounts, and the next one may have cents.
        whole = all(one.same_quantum(1) and not cell_currencies(text) for text, one in figures.items())
        kind = int if whole else float
        typed = self._typed(kind.__name__, {text: kind(one) for text, one in figures.items()}, _PLAIN_NUMBER.fullmatch)
        if re.search(r"(^|_)date(_|$)|_(at|on)$", snake_case(self._column)) and all(map(DAY_NUMBER.fullmatch, figures)):
            advice = "stays a number. If it is a spreadsheet's day, format that column as dates before saving."
            typed.notes.append(self._about(next(iter(figures)), advice))
        return typed

    def _number(self, text: str) -> Decimal:
        figure = self._cells.number(text)
        if len(text) > 15 and Decimal(repr(float(figure))) != figure:
            raise ValueError("has more digits than a number keeps")
        return figure

    def _moments(self) -> Typed:
        moments = self._read(self._cells.moment)
        if all(moment.time() == time() and not moment.tzinfo for moment in moments.values()):
            days = {text: moment.date().isoformat() for text, moment in moments.items()}
            return self._typed("dt.date", days, lambda text: days[text] == text)
        stamps = {text: one.isoformat().removesuffix("+00:00") for text, one in moments.items()}
        stamps = {text: stamp if moments[text].utcoffset() else f"{stamp}Z" for text, stamp in stamps.items()}
        return self._typed("Timestamp", stamps, lambda text: stamps[text] == text)

    def _read(self, read: Callable[[str], Any]) -> dict[str, Any]:
        """A doubt matters only once every other cell has been read."""
        values, doubt = {}, None
        for text in self._rows:
            try:
                values[text] = read(text)
            except Ambiguous as error:
                doubt = doubt or self._about(text, str(error))
            except ValueError as error:
                reason = str(error).partition(";")[0]
                raise _StaysText(self._about(text, f"{reason}, so the column stays text.")) from None
        if doubt:
            raise ValueError(doubt)
        return values

    def _typed(self, kind: str, values: dict[str, Any], is_plain: Callable[[str], object]) -> Typed:
        respelled = islice((text for text in values if not is_plain(text)), 1)
        notes = [self._about(text, f"was read as {values[text]}, and the rest likewise.") for text in respelled]
        blanks = [row for text, row in self._written.items() if text.strip() and text.strip() not in values]
        notes += [f"{row.cell(self._column)} was read as empty." for row in blanks[:1]]
        return Typed(kind, {text: values.get(text.strip()) for text in self._written}, notes)

    def _sample(self) -> list[str]:
        return list(islice(self._rows, _SAMPLE))

    def _mostly(self, test: Callable[[str], object]) -> bool:
        sample = self._sample()
        return 0 < len(sample) <= 2 * sum(bool(test(text)) for text in sample)

    def _about(self, text: str, sentence: str) -> str:
        return f"{self._rows[text].cell(self._column)} {sentence}"
