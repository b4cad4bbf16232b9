"""Exact money."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from functools import lru_cache
from sys import intern
from typing import Any

from pydantic_core import core_schema

from silo_mcp.world.errors import InvalidInput

Figure = Decimal | int | float | str

_ZERO, _CENT = Decimal(0), Decimal("0.01")
_MINOR_UNITS = dict.fromkeys(("CLP", "ISK", "JPY", "KRW", "VND"), Decimal(1)) | dict.fromkeys(
    ("BHD", "JOD", "KWD", "OMR", "TND"), Decimal("0.001")
)
# A JSON number keeps 15 digits exactly, and a run is rebuilt from JSON.
_LARGEST_COUNT = 10**12
_SMALLEST, _LARGEST = Decimal(-_LARGEST_COUNT), Decimal(_LARGEST_COUNT)
# Leaves room to add up whatever an agent has entered.
_LARGEST_ARGUMENT = Decimal(10**10)


class MoneyError(InvalidInput, ValueError):
    """An amount that cannot be held exactly, or currencies that do not mix."""


class Money:
    """An amount in whole minor units of one currency. Multiplying and dividing round half up to that unit.

    `Money("12.50", "EUR")` is sent as `{amount, currency}`. It adds and compares within one currency; `convert` changes
    that. `Money.total` sums, `Money.rounded` takes a figure with more places, and `allocate` shares one out.
    """

    __slots__ = ("_number", "amount", "currency")
    amount: Decimal
    currency: str
    _number: int | float | None
    """The amount as JSON has it, once that has been asked for. Most amounts are written many times."""

    def __init__(self, amount: Figure = 0, currency: str = "USD") -> None:
        figure = _ZERO if type(amount) is int and not amount else _decimal(amount)
        currency, unit, exact = _denomination(currency)
        if figure and (exact := figure.quantize(unit)) != figure:  # so there is no negative zero
            raise MoneyError(f"{amount} has more decimal places than {currency} allows.")
        _set_amount(self, exact)
        _set_currency(self, currency)
        _set_number(self, None)

    @classmethod
    def rounded(cls, amount: Figure, currency: str = "USD") -> "Money":
        currency, unit, _ = _denomination(currency)
        return _exactly(_decimal(amount).quantize(unit, ROUND_HALF_UP), currency)

    @classmethod
    def total(cls, amounts: Iterable["Money"], currency: str | None = None) -> "Money":
        """The sum. `currency` matters only when there is nothing to add: the default is then USD."""
        amounts = list(amounts)
        currency = currency or (amounts[0].currency if amounts else "USD")
        if len(amounts) == 1 and type(amounts[0]) is Money and amounts[0].currency == currency:
            return amounts[0]
        zero = _shared(0, currency)
        figure, currency = zero.amount, zero.currency
        for one in amounts:
            figure += one.amount if type(one) is Money and one.currency is currency else zero._figure_of(one)
        return _exactly(figure, currency) if amounts else zero

    def convert(self, rate: Figure, currency: str) -> "Money":
        return Money.rounded(self.amount * _decimal(rate), currency)

    def allocate(self, weights: Sequence[Figure]) -> list["Money"]:
        """Shares in proportion to `weights` that add up exactly. The last with a weight takes the rounding.

        If that would turn its sign, it gets nothing, and earlier shares that were rounded its way give up a unit each.
        """
        figures = list(map(_decimal, weights))
        if not self:
            return [self] * len(figures)
        if not (whole := sum(figures)):
            raise MoneyError(f"{self} cannot be shared out by weights that add up to zero.")
        exact = [self.amount * figure / whole for figure in figures]
        shares = [Money.rounded(part, self.currency).amount for part in exact]
        last = max(position for position, figure in enumerate(figures) if figure)
        shares[last] += self.amount - sum(shares)
        unit = _denomination(self.currency)[1].copy_sign(exact[last])
        for position in reversed(range(last)):
            if shares[last] * unit < 0 < (shares[position] - exact[position]) * unit:
                shares[position] -= unit
                shares[last] += unit
        return [Money(share, self.currency) for share in shares]

    def to_json(self) -> dict[str, Any]:
        if (number := self._number) is None:
            figure = float(self.amount)
            _set_number(self, number := int(figure) if figure.is_integer() else figure)
        return {"amount": number, "currency": self.currency}

    def _figure_of(self, other: "Money | int") -> Decimal:
        if not isinstance(other, Money):
            if other == 0:
                return _ZERO
            raise TypeError(f"Money mixes only with Money and 0; write Money({other!r}).")
        if other.currency != self.currency:
            raise MoneyError(f"{other.currency} cannot be mixed with {self.currency} without converting it.")
        return other.amount

    def __add__(self, other: "Money | int") -> "Money":
        figure = self._figure_of(other)
        return _exactly(self.amount + figure, self.currency) if figure else self

    __radd__ = __add__

    def __sub__(self, other: "Money") -> "Money":
        figure = self._figure_of(other)
        return _exactly(self.amount - figure, self.currency) if figure else self

    def __mul__(self, factor: Figure) -> "Money":
        if type(factor) is int and abs(factor) < _LARGEST_COUNT:  # a price times a quantity needs no rounding
            return self if factor == 1 else _exactly(self.amount * factor, self.currency)
        return self.convert(factor, self.currency)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Figure) -> "Money":
        return Money.rounded(self.amount / _decimal(divisor), self.currency)

    def __neg__(self) -> "Money":
        return _exactly(-self.amount, self.currency)

    def __abs__(self) -> "Money":
        return -self if self.amount.is_signed() else self

    def __bool__(self) -> bool:
        return bool(self.amount)

    def __lt__(self, other: "Money | int") -> bool:
        return self.amount < self._figure_of(other)

    def __le__(self, other: "Money | int") -> bool:
        return self.amount <= self._figure_of(other)

    def __gt__(self, other: "Money | int") -> bool:
        return self.amount > self._figure_of(other)

    def __ge__(self, other: "Money | int") -> bool:
        return self.amount >= self._figure_of(other)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Money):
            return self.amount == other.amount and self.currency == other.currency
        # False would turn a check such as `deal.amount == 500` into a silent wrong verdict.
        return self.amount == _decimal(other) if isinstance(other, int | float | Decimal) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.amount)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("Money cannot be changed; make a new one.")

    def __reduce__(self) -> tuple[Any, ...]:
        return Money, (self.amount, self.currency)

    def __repr__(self) -> str:
        return f"Money('{self.amount}', '{self.currency}')"

    def __str__(self) -> str:
        sign, figure = "-" if self.amount < 0 else "", f"{abs(self.amount):,}"
        return f"{sign}${figure}" if self.currency == "USD" else f"{sign}{self.currency} {figure}"

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.with_info_plain_validator_function(
            read_money, serialization=core_schema.plain_serializer_function_ser_schema(cls.to_json)
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        return {"format": "money"}  # spelled out per world, by its currencies


_set_amount, _set_currency, _set_number = (vars(Money)[slot].__set__ for slot in ("amount", "currency", "_number"))
# Data and traces repeat their amounts, and to read one takes several times as long as to look it up.
_shared = lru_cache(maxsize=4096, typed=True)(Money)


@lru_cache(maxsize=64)
def _denomination(currency: str) -> tuple[str, Decimal, Decimal]:
    """The code as it is kept, its minor unit, and zero to that many places."""
    currency = intern(currency.upper())
    unit = _MINOR_UNITS.get(currency, _CENT)
    return currency, unit, Decimal((0, (0,), unit.adjusted()))


def _exactly(amount: Decimal, currency: str) -> Money:
    """For an amount that has its currency's decimal places already, as a sum of others has."""
    if not _SMALLEST < amount < _LARGEST:
        return Money(amount, currency)  # which refuses it
    money = object.__new__(Money)
    _set_amount(money, amount or abs(amount))
    _set_currency(money, currency)
    _set_number(money, None)
    return money


def _decimal(figure: Figure) -> Decimal:
    try:
        number = figure if isinstance(figure, Decimal) else Decimal(figure if type(figure) is int else str(figure))
    except InvalidOperation:
        raise MoneyError("An amount must be a plain number, such as 1250.50.") from None
    if not (number.is_finite() and _SMALLEST < number < _LARGEST):
        raise MoneyError(f"An amount must be below {_LARGEST:,}.")
    return number


def read_money(value: Any, info: core_schema.ValidationInfo) -> Money:
    if isinstance(value, Money):
        return value
    context = info.context or {}
    currencies, from_agent = context.get("currencies", ("USD",)), "world" in context
    if isinstance(value, dict):
        if len(value) != 2 or "amount" not in value or not isinstance(currency := value.get("currency"), str):
            raise MoneyError("Give a number, or {amount, currency}.")
        value = value["amount"]
    elif from_agent and len(currencies) > 1:
        raise MoneyError(f"Give {{amount, currency}}; the currencies are {', '.join(currencies)}.")
    else:
        currency = currencies[0]
    money = _shared(value, currency) if type(value) is float or type(value) is int else Money(value, currency)
    if from_agent and money.currency not in currencies:
        raise MoneyError(f"The currency must be {' or '.join(currencies)}.")
    if from_agent and abs(money.amount) >= _LARGEST_ARGUMENT:
        raise MoneyError(f"An amount must be below {_LARGEST_ARGUMENT:,}.")
    return money
