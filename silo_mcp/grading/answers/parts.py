"""The typed parts of an answer: how each is asked for, compared and shown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal, get_args

from silo_mcp.errors import UsageError

Amount = int | float | Decimal


def _decimal(value: Amount) -> Decimal:
    if isinstance(value, Decimal):
        return value
    # Nine places hide binary noise, which would otherwise move a value off a rounding tie.
    return Decimal(str(round(value, 9) if isinstance(value, float) else value))


def _digits(value: Amount, least_places: int = 0) -> str:
    whole, _, places = f"{_decimal(value):z,.9f}".partition(".")
    return f"{whole}.{places.rstrip('0').ljust(least_places, '0')}".rstrip(".")


@dataclass(frozen=True)
class _Quantity:
    what: str
    to: float = 1

    def __post_init__(self) -> None:
        if not 1e-8 <= self.to < float("inf"):
            raise UsageError(f"`to` is the step to round {self.what} to, such as 1 or 0.01, not {self.to!r}.")
        object.__setattr__(self, "to", float(self.to))

    def accepts(self, given: Amount, expected: Amount) -> bool:
        step, answered = _decimal(self.to), _decimal(given)
        miss = abs(answered - _decimal(expected))
        # An exact half may be rounded either way.
        return miss < step / 2 or (miss == step / 2 and answered % step == 0)

    def _precision(self) -> str:
        places = {0.1: "one decimal place", 0.01: "two decimal places"}
        return "a whole number" if self.to == 1 else f"to {places.get(self.to, f'the nearest {_digits(self.to)}')}"


@dataclass(frozen=True)
class AskMoney(_Quantity):
    """An amount of `currency`, right to the nearest `to`.

    As in every part, `what` is its wording in the prompt. A figure passes within half a step of the exact value, and an
    exact half may be rounded either way: with `to=1` and 1234.567, 1235 and 1234.6 pass, and 1234 fails.
    """

    to: float = 0.01
    currency: str = "USD"
    kind: Literal["money"] = field(default="money", init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (len(self.currency) == 3 and self.currency.isalpha() and self.currency.isupper()):
            raise UsageError(f"The currency of {self.what} must be a code such as USD, not {self.currency!r}.")

    def describe(self) -> str:
        steps = {1: "to the nearest dollar", 0.01: "to the cent"} if self.currency == "USD" else {}
        return f"{self.what}, in {self.currency}, {steps.get(self.to) or self._precision()}"

    def show(self, value: Amount) -> str:
        digits = _digits(abs(_decimal(value)), 2 if self.to < 1 or value != int(value) else 0)
        sign = "-" if _decimal(value) < 0 else ""
        return f"{sign}${digits}" if self.currency == "USD" else f"{self.currency} {sign}{digits}"


@dataclass(frozen=True)
class AskNumber(_Quantity):
    """A count or another plain number, right to the nearest `to`.

    `unit` is what it counts or measures, such as "tickets" or "minutes". It is needed only if `what` does not say.
    It lets the parser refuse "550 hours" where minutes were asked for; a number with no known unit takes any. `to` is
    as for `AskMoney`, but a whole count is held closer, so that 4.4 does not pass for 4.
    """

    unit: str = ""
    kind: Literal["number"] = field(default="number", init=False)

    def describe(self) -> str:
        return f"{self.what}, {self._precision()}"

    def accepts(self, given: Amount, expected: Amount) -> bool:
        if self.to == 1 and expected == int(expected):  # 4.4 is no way to write a count of 4.
            return abs(_decimal(given) - _decimal(expected)) < Decimal("0.05")
        return super().accepts(given, expected)

    def show(self, value: Amount) -> str:
        return _digits(value)


@dataclass(frozen=True)
class AskPercent(_Quantity):
    """A percentage, right to the nearest `to`. The value 42.5 means 42.5%."""

    kind: Literal["percent"] = field(default="percent", init=False)

    def describe(self) -> str:
        return f"{self.what}, as a percentage, {self._precision()}"

    def show(self, value: Amount) -> str:
        return f"{_digits(value)}%"


@dataclass(frozen=True)
class AskDate:
    """A calendar day. Its value is a `date`. An answer that could be two days, as 03/04/2026 could, is unreadable."""

    what: str
    kind: Literal["date"] = field(default="date", init=False)

    def describe(self) -> str:
        return f"{self.what}, as YYYY-MM-DD"

    def accepts(self, given: date | str, expected: date | str) -> bool:
        return self.show(given) == self.show(expected)

    def show(self, value: date | str) -> str:
        return datetime.fromisoformat(str(value)).date().isoformat()


@dataclass(frozen=True)
class AskChoice:
    """One of `options`, in any case. Where one option contains another, the longer is meant."""

    what: str
    options: Sequence[str]
    kind: Literal["choice"] = field(default="choice", init=False)

    def __post_init__(self) -> None:
        options = () if isinstance(self.options, str) else tuple(str(option) for option in self.options)
        distinct = {option.strip().casefold() for option in options} - {""}
        if len(distinct) < max(2, len(options)):
            raise UsageError(f"The choice of {self.what} needs a list of two or more different options.")
        object.__setattr__(self, "options", options)

    def describe(self) -> str:
        return f"{self.what}, one of: {', '.join(self.options)}"

    def accepts(self, given: str, expected: str) -> bool:
        return str(given).casefold() == str(expected).casefold()

    def show(self, value: str) -> str:
        return str(value)


@dataclass(frozen=True)
class AskRecord:
    """One record of the table named `table`. Its value is the record's key.

    An answer names it by its id, its full name, or a part of the name that is unique in the table, and the longest
    match wins. Everyday words such as "total" name no record from inside a sentence. The name is the record's
    `named_by` field.
    """

    what: str
    table: str
    kind: Literal["record"] = field(default="record", init=False)

    def describe(self) -> str:
        return f"{self.what}, by name or id"

    def accepts(self, given: str, expected: str) -> bool:
        return str(given) == str(expected)

    def show(self, value: str) -> str:
        return str(value)


@dataclass(frozen=True)
class AskRecords:
    """A set of records of the table named `table`, which may be empty. Its value is their keys.

    Each is named as for `AskRecord`. An item that names no record makes the answer unreadable.
    """

    what: str
    table: str
    kind: Literal["records"] = field(default="records", init=False)

    def describe(self) -> str:
        return f'{self.what}, by name or id, separated by commas, or "none"'

    def accepts(self, given: Iterable[str], expected: Iterable[str]) -> bool:
        return _keys(given) == _keys(expected)

    def show(self, value: Iterable[str]) -> str:
        return ", ".join(_keys(value)) or "none"


def _keys(keys: Iterable[str]) -> list[str]:
    return [keys] if isinstance(keys, str) else sorted({str(key) for key in keys})


Part = AskMoney | AskNumber | AskPercent | AskDate | AskChoice | AskRecord | AskRecords


def dump_form(form: Mapping[str, Part]) -> dict[str, Any]:
    dumped: dict[str, Any] = {}
    for name, part in form.items():
        dumped[name] = {}
        for key in part.__dataclass_fields__:
            if (value := getattr(part, key)) or key != "unit":
                dumped[name][key] = list(value) if isinstance(value, tuple) else value
    return dumped


def load_form(json: Mapping[str, Any]) -> dict[str, Part]:
    by_kind = {part.kind: part for part in get_args(Part)}
    return {
        name: by_kind[fields["kind"]](**{key: value for key, value in fields.items() if key != "kind"})
        for name, fields in json.items()
    }


def instruction(form: Mapping[str, Part]) -> str:
    """The closing sentence of a question's prompt."""
    slots = "; ".join(f"<{part.describe()}>" for part in form.values())
    return f"End with a line of the form `Answer: {slots}`."
