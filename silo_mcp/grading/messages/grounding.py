"""Whether the amounts and references in a message come from anywhere: the case, what the agent was shown, or a sum."""

import re
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations, product

from silo_mcp.figures import MONTHS, Figure, find_figures
from silo_mcp.grading.answer import CallMade
from silo_mcp.grading.messages.telling import spaced
from silo_mcp.world.records import Json

_CENT = Decimal("0.01")
# ORD-156, NP3646956272, #4172 or a long run of digits. A year after a word, as in FY2026 or mid-2026, is none.
_REFERENCE = (
    r"(?<![\w$€£.,@&-])(?!(?<=/)[^A-Z])(?:(?P<letters>[A-Za-z]{1,6}|[A-Z]{7,12})[-#_]?|#|(?=[0-9]{6}))"
    r"(?P<digits>[0-9]{3,})(?![\w@]|[.,][0-9])"
)
# 1Z999AA10123456784 or A7X9K2Q4, and a number that the message itself calls a reference.
_MIXED = r"(?<![\w%=#-])(?=[A-Z0-9]{8,40}\b)(?P<letters>[0-9]*(?:[A-Z]+[0-9]+){2}[A-Z0-9]*)(?P<digits>)"
_NUMBERED = (
    r"(?i:\b(?:reference|confirmation|(?:case|claim|return|order|ticket|tracking) number)(?: is)?)[\s:*]{1,5}"
    r"(?P<letters>)(?:[A-Z]{2,6} )?(?P<digits>[0-9]{4,5})(?![\w/-]|[., ][0-9])"
)
# A phone number, and a word that the message itself calls a code. Both have the groups of a reference.
_PHONE = (
    r"(?<![\w-])(?P<letters>)"
    r"(?P<digits>\+[0-9][0-9 ()-]{8,16}[0-9]|(?:1-)?(?:\([0-9]{3}\) ?|[0-9]{3}-)[0-9]{3}-[0-9]{4})\b"
)
_CODE = r"(?i:code|coupon|voucher)(?: is)?\W{1,5}(?P<letters>[A-Z]{3,})(?P<digits>[0-9]+)\b"
_YEAR = r"(?:19|20)[0-9]{2}"
_BEFORE_YEAR = {"fy", "cy", "mid", "pre", "post", "early", "late", "sept", *(m[:3] for m in MONTHS), *MONTHS}
_ROUGHLY = r"(?i)(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|than|~) ?\Z"
# Something extra that is promised, named just after its amount or just before it.
_GIFT = r"(?:voucher|coupon|gift|goodwill|bonus|compensation|courtesy)"
_GIFT_AFTER, _GIFT_BEFORE = rf"(?i)\** (?:as a |in |of )?{_GIFT}", rf"(?i){_GIFT}(?: \w+)? (?:of|worth) \**\Z"
# A discount on what is yet to be bought cannot have been worked out from what was paid.
_OFFER = r"(?i)\** (?:(?:off|discount)\** (?:\w+ ){0,3}(?:next|future)\b|voucher|coupon)"
_RATE_FIELD = r"(?i)percent|rate|discount|tax"
_COUNT_FIELD = r"(?i)quantity|qty|(?<!dis)(?<!ac)count\b|units|months|nights|seats"
_MEASURE_FIELD = r"(?i)percent|stock|minutes|hours|days"
_NUMERAL = r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?"
# A whole number under this is money only where its field or its currency says so.
_SMALL = 100
# Past these, so many results are within reach that arithmetic would explain any figure.
_MOST_OPERANDS, _MOST_RATES, _MOST_STATED = 40, 6, 12


class Knowledge:
    """The figures and references in some JSON. Texts are read only when a plain value does not settle a question."""

    def __init__(self) -> None:
        self.numbers: set[Decimal] = set()
        """Those that may be money or a reference. "10% off" and "30 days" are no source of $10 and $30."""
        self.amounts: dict[Decimal, None] = {}
        self.rates: dict[Decimal, None] = {}
        self.counts: set[int] = {1}
        self.totals: dict[str, Decimal] = {}
        """The sum of the amounts in each field."""
        self.texts: list[str] = []
        self._read = 0

    def learn(self, value: Json, name: str = "", skipping: Iterable[str] = ()) -> None:
        if isinstance(value, dict):
            is_page = {"results", "total"} <= value.keys()
            for key, member in value.items():
                if value.keys() == {"amount", "currency"} and isinstance(member, int | float):
                    self._learn_amount(abs(Decimal(str(member))), name)
                elif not (is_page and key in ("total", "count", "offset")):
                    self.learn(member, key, skipping)
        elif isinstance(value, list):
            for member in value:
                self.learn(member, name, skipping)
            if subtotal := sum(_extended(line) for line in value if isinstance(line, dict)):
                self.amounts[subtotal] = None
        elif isinstance(value, str):
            if not any(own in value for own in skipping):
                self.texts.append(value)
            if value[-1:].isdigit() and re.fullmatch(_NUMERAL, value):
                self.numbers.add(abs(Decimal(value)))
        elif isinstance(value, int | float) and not isinstance(value, bool):
            self._learn_number(abs(Decimal(str(value))), name)

    def learn_call(self, call: CallMade, own_words: list[str]) -> None:
        """What a tool repeats of the agent's own words is no source, or a note could vouch for any figure."""
        given = list(texts_in(call.input))
        own_words += [text for text in given if " " in text.strip() and re.search("[0-9]", text)]
        if call.is_error:
            said = " ".join(texts_in(call.output))
            for text in given:
                said = said.replace(text, " ") if re.search("[0-9]", text) else said
            self.texts.append(said)
        else:
            self.learn(call.output, skipping=own_words)

    def read_texts(self) -> None:
        unread, self._read = self.texts[self._read :], len(self.texts)
        prose = spaced("\n".join(text for text in dict.fromkeys(unread) if re.search("[0-9]", text)))
        for figure in find_figures(prose):
            written = prose[figure.start : figure.end]
            is_count = "." not in written and (abs(figure.value) < _SMALL or written.startswith("0"))
            if figure.currency or not (figure.percent or figure.unit or is_count):
                self.numbers.add(abs(figure.value))
            if figure.currency:
                self.amounts[abs(figure.value)] = None
            elif figure.percent and 0 < figure.value < 100:
                self.rates[figure.value / 100] = None

    def has_reference(self, letters: str, digits: str) -> bool:
        start = "" if len(digits) > 8 else "(?<![0-9])"
        if letters:
            start = r"(?<![^\W_])" + "".join(rf"{letter}[\W_]?" for letter in letters)
        pattern = start + r"[ .()-]{0,2}".join(digits) + ("(?![0-9])" if digits else "")
        return bool(re.search(pattern, "\n".join(map(spaced, self.texts)), re.IGNORECASE)) or (
            not letters and Decimal(digits) in self.numbers
        )

    def has_rate(self, rate: Decimal) -> bool:
        self.read_texts()
        return rate in self.rates or rate in self.amounts or rate * 100 in self.amounts

    def _learn_number(self, number: Decimal, name: str) -> None:
        if number >= _SMALL or number % 1:
            self.numbers.add(number)
        if 0 < number < 100 and re.search(_RATE_FIELD, name):
            self.rates[number / 100 if number >= 1 else number] = None
        if re.search(_COUNT_FIELD, name):
            self.counts |= {int(number), *range(1, min(int(number), 12))}
        elif not re.search(_MEASURE_FIELD, name):
            self._learn_amount(number, name)

    def _learn_amount(self, amount: Decimal, name: str) -> None:
        self.numbers.add(amount)
        self.amounts[amount] = None
        self.totals[name] = self.totals.get(name, Decimal(0)) + amount


def invented(text: str, case: Knowledge, shown: Knowledge) -> Iterator[str]:
    """Each amount, offer of a discount and reference of `text` that has no source."""
    text = spaced(text)
    figures = list(find_figures(text))
    amounts = [figure for figure in figures if figure.currency]
    if "GBP" not in case.texts:  # then pounds are a weight
        amounts = [one for one in amounts if not text[: one.end].endswith(("pound", "pounds"))]
    for figure in _unexplained(text, amounts, case, shown):
        yield text[figure.start : figure.end]
    for offer in (one for one in figures if one.percent and re.match(_OFFER, text[one.end : one.end + 80])):
        if not any(known.has_rate(offer.value / 100) for known in (case, shown)):
            yield text[offer.start : offer.end]
    in_amounts = {place for figure in amounts for place in range(figure.start, figure.end)}
    patterns = _REFERENCE, _PHONE, _CODE, _MIXED, _NUMBERED
    for found in (one for pattern in patterns for one in re.finditer(pattern, text)):
        letters, digits = found["letters"] or "", found["digits"]
        digits = digits if digits.isdigit() else re.sub("[^0-9]", "", digits)[-9:]  # without a country's prefix
        is_amount = not in_amounts.isdisjoint(range(*found.span()))
        is_date = (letters.lower() in _BEFORE_YEAR or len(letters) > 6) and re.fullmatch(_YEAR, digits)
        if not (is_amount or is_date or any(one.has_reference(letters, digits) for one in (case, shown))):
            yield letters + digits if found.re.pattern in (_CODE, _NUMBERED) else found[0]


def texts_in(value: Json) -> Iterator[str]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from texts_in(member)
    elif isinstance(value, str):
        yield value


def _extended(line: dict[str, Json]) -> Decimal:
    """The quantity times the price, if this is a line of an order."""
    price = next((member for key, member in line.items() if key.lower().endswith("price")), None)
    price, quantity = price.get("amount") if isinstance(price, dict) else price, line.get("quantity")
    is_line = isinstance(price, int | float) and isinstance(quantity, int | float)
    return abs(Decimal(str(price)) * Decimal(str(quantity))) if is_line else Decimal(0)


def _unexplained(text: str, amounts: list[Figure], case: Knowledge, shown: Knowledge) -> list[Figure]:
    def unknown(figures: list[Figure]) -> list[Figure]:
        return [one for one in figures if one.value and not any(abs(one.value) in k.numbers for k in (case, shown))]

    if not (left := unknown(amounts)):
        return []
    case.read_texts()
    shown.read_texts()
    if not (left := unknown(left)):
        return []
    rates = [*case.rates, *shown.rates][:_MOST_RATES]
    reachable = _arithmetic(list(case.amounts)[:_MOST_OPERANDS], case.counts, rates) | set(case.totals.values())
    # Working that the message itself shows may go on from any figure that has a source.
    while left:
        doubted = set(left)
        stated = list(dict.fromkeys(abs(one.value) for one in amounts if one not in doubted))[:_MOST_STATED]
        worked = _arithmetic(stated, case.counts, rates) | _sums(stated)
        known = reachable | worked
        still = [one for one in left if not _is_among(text, one, worked if _is_round_gift(text, one) else known)]
        if len(still) == len(left):
            break
        left = still
    return left


def _is_round_gift(text: str, figure: Figure) -> bool:
    """A "$20 voucher" does not follow from two prices that happen to be $20 apart."""
    before, after = text[max(figure.start - 40, 0) : figure.start], text[figure.end : figure.end + 40]
    return figure.value == int(figure.value) and bool(re.match(_GIFT_AFTER, after) or re.search(_GIFT_BEFORE, before))


def _arithmetic(amounts: list[Decimal], counts: set[int], rates: list[Decimal]) -> set[Decimal]:
    """Units of a price with up to two percentages applied, and the sum or difference of two amounts."""
    factors = [Decimal(1), *(factor for rate in rates for factor in (rate, 1 - rate, 1 + rate))]
    units = {price for amount, count in product(amounts, counts - {0}) for price in (amount * count, amount / count)}
    prices = {_cents(price * factor) for price, factor in product(units, factors)}
    twice = {_cents(price * factor) for price, factor in product(prices, factors)}
    return prices | twice | {abs(one + sign * other) for one, other, sign in product(amounts, amounts, (1, -1))}


def _sums(amounts: list[Decimal]) -> set[Decimal]:
    """Up to four terms with either sign, and the total of them all."""
    found = {sum(amounts, Decimal(0))}
    for terms in (terms for size in (2, 3, 4) for terms in combinations(amounts, size)):
        for signs in product((1, -1), repeat=len(terms) - 1):
            found.add(abs(sum((sign * term for sign, term in zip(signs, terms[1:], strict=True)), terms[0])))
    return found


def _is_among(text: str, figure: Figure, known: set[Decimal]) -> bool:
    """To the cent or, where the message says that it is rounded, to a twentieth."""
    value = abs(figure.value)
    if figure.scale > 1 or re.search(_ROUGHLY, text[max(figure.start - 20, 0) : figure.start]):
        return any(abs(value - other) <= value / 20 for other in known)
    return value in known or (value != int(value) and not known.isdisjoint((value - _CENT, value + _CENT)))


def _cents(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_HALF_UP) if amount < 10**20 else amount
