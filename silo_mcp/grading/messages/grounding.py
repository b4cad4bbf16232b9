"""Whether the amounts and references in a message come from anywhere: the case, what the agent was shown, or a sum."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from itertools import combinations, product, repeat

from silo_mcp.figures import MONTHS, Figure, find_figures
from silo_mcp.grading.answer import CallMade
from silo_mcp.grading.messages.spelling import spaced
from silo_mcp.world.records import Json, PlainRecord, to_json

_CENT = Decimal("0.01")
# ORD-156, NP3646956272, #4172 or a long run of digits. A year after a word, as in FY2026 or mid-2026, is none.
_REFERENCE = (
    r"(?<![\w$€£.,@&-])(?!(?<=/)[^A-Z])(?:(?P<letters>[A-Za-z]{1,6}|[A-Z]{7,12})[-#_]?|#|(?=[0-9]{6}))"
    r"(?P<digits>[0-9]{3,})(?![\w@]|[.,][0-9])"
)
# What can be no word or decimal is a reference whatever is run on to it: CLM-20418.2, CLM-20418b or today.CLM-20418.
_RUN_ON = (
    r"(?<![\w$€£@&-])(?:(?P<letters>[A-Z]{2,12}+|[A-Za-z]{2,6}+(?=[-#_]?[0-9]++\.[0-9](?![0-9])))(?:[-#_]|(?=[0-9]{5}))"
    r"|#(?=[0-9]++[.,][0-9]))(?P<digits>[0-9]{3,}+)(?![\w.-]{0,40}@)"
)
# 1Z999AA10123456784 or A7X9K2Q4, and a number that the message itself calls a reference.
_MIXED = r"(?<![\w%=#-])(?=[A-Z0-9]{8,40}\b)(?P<letters>[0-9]*(?:[A-Z]+[0-9]+){2}[A-Z0-9]*)(?P<digits>)"
_NUMBERED = (
    r"(?i:\b(?:reference|confirmation|(?:case|claim|return|order|ticket|tracking|invoice|che(?:ck|que)) number"
    r"|(?:invoice|che(?:ck|que))(?: no\.?)?(?= [0-9]{5}))(?: is)?)[\s:*]{1,5}"
    r"(?P<letters>)(?:[A-Z]{2,6} )?(?P<digits>[0-9]{4,}+)(?![\w/-]|[, ][0-9]|\.[0-9]{2})"
)
# A phone number, and a word that the message itself calls a code. Both have the groups of a reference.
_PHONE = (
    r"(?<![\w-])(?P<letters>)"
    r"(?P<digits>\+[0-9][0-9 ()-]{8,16}[0-9]|(?:1-)?(?:\([0-9]{3}\) ?|[0-9]{3}-)[0-9]{3}-[0-9]{4})\b"
)
_CODE = r"(?i:code|coupon|voucher)(?: is)?\W{1,5}(?P<letters>[A-Z]{3,})(?P<digits>[0-9]+)\b"
_BETWEEN_DIGITS = " .()-"
_PUNCTUATION = ".,;:!?()'\""
_YEAR = r"(?:19|20)[0-9]{2}"
_BEFORE_YEAR = {"fy", "cy", "mid", "pre", "post", "early", "late", "sept", *(m[:3] for m in MONTHS), *MONTHS}
# In a link's utm_source=email2026, a word and a year name a campaign, and no reader takes them for a reference.
_CAMPAIGN_TAG = r"[?&;]utm_[a-z]+=(?:[A-Za-z]+[-_+])*\Z"
_ROUGHLY = r"(?i)(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|than|~) ?\Z"
# Something extra that is promised, named just after its amount or just before it.
_GIFT = r"(?:voucher|coupon|gift|goodwill|bonus|compensation|courtesy)"
_GIFT_AFTER, _GIFT_BEFORE = rf"(?i)\** (?:as a |in |of )?{_GIFT}", rf"(?i){_GIFT}(?: \w+)? (?:of|worth) \**\Z"
# A discount on what is yet to be bought cannot have been worked out from what was paid.
_OFFER = r"(?i)\** (?:(?:off|discount)\** (?:\w+ ){0,3}(?:next|future)\b|voucher|coupon)"
# A count that the message itself multiplies by: 14 missing units, 14 short, 14 at $9, 14 x $9 or $9 x 14.
_TIMES = (
    r"(?i)(?<![\w$€£.,-])([1-9][0-9]{0,4}) ?(?:(?:[x×*@]|at) ?[$€£]|(?:[a-z]+ )?(?:units|pieces)\b|short\b|missing\b)"
    r"|[0-9] ?[x×] ?([1-9][0-9]{0,4})\b"
)
_RATE_FIELD = r"(?i)percent|rate|discount|tax"
_COUNT_FIELD = r"(?i)quantity|qty|(?<!dis)(?<!ac)count\b|units|months|nights|seats"
_MEASURE_FIELD = r"(?i)percent|stock|minutes|hours|days"
_NUMERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?")
# A whole number under this is money only where its field or its currency says so.
_SMALL = 100
_POINT = Decimal("0.01")
# Past these, so many results are within reach that arithmetic would explain any figure.
_MOST_OPERANDS, _MOST_RATES, _MOST_STATED = 40, 6, 12


class OwnWords:
    """The agent's phrases that hold a figure. Each is filed under one of its numbers, as a run may have thousands."""

    def __init__(self) -> None:
        self._by_number: dict[str, set[str]] = {}

    def add(self, text: str) -> None:
        if " " in text.strip() and (numbers := re.findall("[0-9]+", text)):
            min((self._by_number.setdefault(number, set()) for number in numbers), key=len).add(text)

    def are_in(self, text: str) -> bool:
        if not self._by_number or " " not in text:
            return False
        numbers = set(re.findall("[0-9]+", text))
        return any(own in text for number in numbers for own in self._by_number.get(number, ()))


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
        self._words: set[str] = set()
        self._filed = 0

    def learn(self, value: Json, name: str = "", is_own: Callable[[str], bool] | None = None) -> None:
        if isinstance(value, str):
            if not (is_own and is_own(value)):
                self.texts.append(value)
            if value[-1:].isdigit() and not value[0].isalpha() and _NUMERAL.fullmatch(value):
                self.numbers.add(abs(Decimal(value)))
        elif isinstance(value, dict):
            is_page = "results" in value and "total" in value
            is_money = len(value) == 2 and "amount" in value and "currency" in value
            for key, member in value.items():
                if is_money and isinstance(member, int | float):
                    self._learn_amount(abs(Decimal(str(member))), name)
                elif member is not None and not (is_page and key in ("total", "count", "offset")):
                    self.learn(member, key, is_own)
        elif isinstance(value, list):
            for member in value:
                self.learn(member, name, is_own)
            if subtotal := sum(_extended(line) for line in value if isinstance(line, dict)):
                self.amounts[subtotal] = None
        elif isinstance(value, int | float) and not isinstance(value, bool):
            self._learn_number(abs(Decimal(str(value))), name)

    def learn_record(self, record: PlainRecord, own_words: Sequence[str]) -> None:
        """Less the texts that hold any of `own_words`."""
        self.learn(to_json(record), is_own=(lambda text: any(own in text for own in own_words)) if own_words else None)

    def learn_call(self, call: CallMade, own_words: OwnWords) -> None:
        """What a tool repeats of the agent's own words is no source, or a note could vouch for any figure."""
        given = list(texts_in(call.input))
        for text in given:
            own_words.add(text)
        if call.is_error:
            said = " ".join(texts_in(call.output))
            for text in given:
                said = said.replace(text, " ") if re.search("[0-9]", text) else said
            self.texts.append(said)
        else:
            self.learn(call.output, is_own=own_words.are_in)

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
        """Most are a whole word here, or else lack even their digits. That spares compiling a pattern for each."""
        self._words.update(map(str.strip, set(" ".join(self.texts[self._filed :]).split()), repeat(_PUNCTUATION)))
        self._filed = len(self.texts)
        if not self._words.isdisjoint((letters + digits, f"{letters}-{digits}")):
            return True
        if not letters and Decimal(digits) in self.numbers:
            return True
        # As bytes, since one accent makes `str.translate` many times as slow.
        bare = "\n".join(self.texts).encode("ascii", "replace").translate(None, _BETWEEN_DIGITS.encode())
        if digits.encode() not in bare:
            return False
        start = "" if len(digits) > 8 else "(?<![0-9])"
        if letters:
            start = r"(?<![^\W_])" + "".join(rf"{letter}[\W_]?" for letter in letters)
        pattern = start + f"[{_BETWEEN_DIGITS}]{{0,2}}".join(digits) + ("(?![0-9])" if digits else "")
        return bool(re.search(pattern, "\n".join(map(spaced, self.texts)), re.IGNORECASE))

    def has_rate(self, rate: Decimal) -> bool:
        self.read_texts()
        return rate in self.rates or rate in self.amounts or rate * 100 in self.amounts

    def _learn_number(self, number: Decimal, name: str) -> None:
        if number >= _SMALL or number % 1:
            self.numbers.add(number)
        is_rate, is_count, is_measure = _meaning_of(name)
        if is_rate and 0 < number < 100:
            self.rates[number / 100 if number >= 1 else number] = None
        if is_count:
            self.counts |= {int(number), *range(1, min(int(number), 12))}
        elif not is_measure:
            self._learn_amount(number, name)

    def _learn_amount(self, amount: Decimal, name: str) -> None:
        self.numbers.add(amount)
        self.amounts[amount] = None
        self.totals[name] = self.totals.get(name, Decimal(0)) + amount


@lru_cache(maxsize=1024)
def _meaning_of(field: str) -> list[bool]:
    return [bool(re.search(pattern, field)) for pattern in (_RATE_FIELD, _COUNT_FIELD, _MEASURE_FIELD)]


class Claims:
    """What a message gives that needs a source: amounts, offers of a discount and references."""

    def __init__(self, text: str) -> None:
        self._text = text = spaced(text)
        figures = list(find_figures(text))
        self._amounts = [figure for figure in figures if figure.currency]
        self._offers = [one for one in figures if one.percent and re.match(_OFFER, text[one.end : one.end + 80])]
        self._cited = list(self._references(self._amounts))

    def only_cite(self, known: Knowledge) -> bool:
        """Whether they are references alone, all of which are known. Whatever else is learned, none is `invented`."""
        return not (self._amounts or self._offers) and all(known.has_reference(*one[1:]) for one in self._cited)

    def are_all(self, is_known: Callable[[Decimal | str], bool]) -> bool:
        """Whether each is plainly a known value, which is much quicker to see than whether any is `invented`."""
        values: list[Decimal | str] = [
            *(abs(one.value) for one in self._amounts),
            *(one[0] for one in self._cited),
        ]
        return not self._offers and all(map(is_known, set(values)))

    def invented(self, case: Knowledge, shown: Knowledge) -> Iterator[str]:
        text, amounts = self._text, self._amounts
        if "GBP" not in case.texts:  # then pounds are a weight
            amounts = [one for one in amounts if not text.endswith(("pound", "pounds"), 0, one.end)]
        for figure in _unexplained(text, amounts, case, shown):
            yield text[figure.start : figure.end]
        for offer in self._offers:
            if not any(known.has_rate(offer.value / 100) for known in (case, shown)):
                yield text[offer.start : offer.end]
        for written, letters, digits in self._cited if amounts == self._amounts else self._references(amounts):
            if not any(known.has_reference(letters, digits) for known in (case, shown)):
                yield written

    def _references(self, amounts: list[Figure]) -> Iterator[tuple[str, str, str]]:
        """Each as it is written, with its letters and its digits."""
        in_amounts = {place for figure in amounts for place in range(figure.start, figure.end)}
        patterns = _REFERENCE, _RUN_ON, _PHONE, _CODE, _MIXED, _NUMBERED
        for found in (one for pattern in patterns for one in re.finditer(pattern, self._text)):
            letters, digits = found["letters"] or "", found["digits"]
            digits = digits if digits.isdigit() else re.sub("[^0-9]", "", digits)[-9:]  # without a country's prefix
            lead_in = self._text[max(found.start() - 60, 0) : found.start()]
            is_date = re.fullmatch(_YEAR, digits) and (
                letters.lower() in _BEFORE_YEAR
                or len(letters) > 6
                or (letters[1:].islower() and re.search(_CAMPAIGN_TAG, lead_in))
            )
            if found[0].startswith(f"{letters}#"):  # as in Chk#4172, a label in the writer's own words
                letters = ""
            if in_amounts.isdisjoint(range(*found.span())) and not is_date:
                yield letters + digits if found.re.pattern in (_CODE, _NUMBERED) else found[0], letters, digits


def texts_in(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for member in value.values() if isinstance(value, dict) else value:
            if isinstance(member, str):
                yield member
            else:
                yield from texts_in(member)


def _extended(line: dict[str, Json]) -> Decimal:
    """The quantity times the price, if this is a line of an order."""
    if "quantity" not in line:
        return Decimal(0)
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
    # Working that the message itself shows may go on from any figure that has a source, or lead up to one.
    counts = {int("".join(found)) for found in re.findall(_TIMES, text)[:_MOST_RATES]}
    # Any total has some percentage that leads to it, so this one needs a source, give or take an agreed point.
    sourced = {rate + point for rate in (*case.rates, *shown.rates) for point in (-_POINT, 0, _POINT)}
    shares = sourced & {one.value / 100 for one in find_figures(text) if one.percent}
    while left:
        doubted = set(left)
        stated = list(dict.fromkeys(abs(one.value) for one in amounts if one not in doubted))[:_MOST_STATED]
        worked = _arithmetic(stated, case.counts, rates) | _sums(stated)
        totals = {one.value for one, share in product(left, shares) if _cents(one.value * share) in stated}
        beside = {abs(one + sign * other) for one, other, sign in product(stated, case.amounts, (1, -1))}
        known = reachable | worked | totals | beside | _arithmetic(stated, counts, rates)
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
