"""Setting a task's scene, through the same rules as the tools."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal

from silo_mcp import Dice, Money
from worlds.finance import chart, ledger
from worlds.finance.model import Finance
from worlds.finance.records import CostCenter, Invoice, Journal, JournalLine, Party, Payment
from worlds.finance.tools.bank import match_bank_lines
from worlds.finance.tools.invoices import record_invoice
from worlds.finance.tools.payments import record_payment

MONTH_END, NEXT_MONTH = date(2026, 3, 31), date(2026, 4, 1)
_NOT_DIGITS = re.compile(r"\D+")


def march(day: int) -> date:
    return date(2026, 3, day)


def some_money(rng: Dice, low: int, high: int, currency: str = "USD") -> Money:
    return Money(Decimal(rng.randrange(low * 100, high * 100)) / 100, currency)


def centers(books: Finance) -> list[CostCenter]:
    return books.cost_centers.where(active=True)


def party(books: Finance, name: str) -> Party:
    return books.parties.one(name=name)


@contextmanager
def acting_as(books: Finance, user_id: str) -> Iterator[None]:
    usual, books.acting_user_id = books.acting_user_id, user_id
    yield
    books.acting_user_id = usual


def an_accountant(books: Finance, rng: Dice) -> str:
    return rng.choice(books.users.where(role="accountant", active=True)).id


@contextmanager
def among_others(rng: Dice, enter_another: Callable[[], object]) -> Iterator[None]:
    """Beyond seed 0, put look-alikes before and after what is staged, so that its place gives nothing away."""
    for _ in range(rng.between(0, 5, plain=0)):
        enter_another()
    yield
    for _ in range(rng.between(1, 5, plain=0)):
        enter_another()


def next_number(books: Finance, rng: Dice, issuer: Party) -> str:
    """An unused invoice number. Beyond seed 0 it carries on from the issuer's earlier ones."""
    earlier = books.invoices.where(party_id=issuer.id)
    letters = earlier[0].number[:2] if earlier else issuer.name[:2].upper()
    if rng.plain:
        return f"{letters}-{9000 + len(books.invoices) * 5 + rng.randrange(5)}"
    serial = max((int(_NOT_DIGITS.sub("", one.number)) for one in earlier), default=rng.randrange(1000, 8000))
    while True:
        serial += rng.randrange(1, 60)
        if not books.invoices.first(number=f"{letters}-{serial}"):
            return f"{letters}-{serial}"


def enter_invoice(
    books: Finance,
    rng: Dice,
    issuer: Party,
    description: str,
    amount: Money,
    account: str,
    cost_center: str | None = None,
    *,
    dated: date | None = None,
    number: str | None = None,
) -> Invoice:
    number = number or next_number(books, rng, issuer)
    with acting_as(books, an_accountant(books, rng)):
        day = dated or march(rng.randrange(2, 21))
        return record_invoice(books, issuer.id, number, description, day, amount, account, cost_center)


def enter_routine_invoices(books: Finance, rng: Dice) -> None:
    """Other work of the month, which also gives what follows different ids on different seeds."""
    vendor = party(books, "Dunmore Supply")
    for _ in range(rng.between(0, 3, plain=2)):
        enter_invoice(
            books, rng, vendor, "Consumables", some_money(rng, 60, 400), "6700", rng.choice(centers(books)).id
        )


def pay_and_clear(books: Finance, invoice: Invoice, day: date, amount: Money) -> Payment:
    """Settle a dollar invoice, and show it on the bank statement."""
    payment = record_payment(books, invoice.id, chart.OPERATING_BANK, day, amount)
    cash = books.postings.one(journal_id=payment.journal_id, account_id=chart.OPERATING_BANK)
    words = f"{'CREDIT' if cash.amount > 0 else 'DEBIT'} {books.parties[invoice.party_id].name} {invoice.number}"
    line = books.bank_lines.add(account_id=cash.account_id, dated=day, description=words.upper(), amount=cash.amount)
    match_bank_lines(books, [line.id], [cash.id])
    return payment


def enter_journal(
    books: Finance,
    day: date,
    memo: str,
    reference: str,
    amount: Money,
    debit: tuple[str, str | None],
    credit: str,
    reverse_on: date | None = None,
) -> Journal:
    entries = [ledger.Entry(debit[0], amount, debit[1]), ledger.Entry(credit, -amount)]
    return ledger.post_manual(books, day, memo, entries, reference, reverse_on)


def two_lines(amount: Money, debit: tuple[str, str | None], credit: tuple[str, str | None]) -> list[JournalLine]:
    return [
        JournalLine(account_id=debit[0], side="debit", amount=amount, cost_center_id=debit[1]),
        JournalLine(account_id=credit[0], side="credit", amount=amount, cost_center_id=credit[1]),
    ]


def advisers_bills(books: Finance, rng: Dice, count: int) -> tuple[Party, list[Invoice]]:
    """An adviser and `count` new invoices of theirs, entered among another's."""
    names = ["Larkspur Consulting", "Foxhall Advisory", "Harlow & Birch LLP"]
    vendor, other = (party(books, name) for name in rng.some(names, 2))
    issuers = [vendor] * count + [other] * rng.randint(2, 6)
    invoices = [
        enter_invoice(
            books, rng, one, "Advisory work", some_money(rng, 900, 4000), "6500", rng.choice(centers(books)).id
        )
        for one in rng.sample(issuers, len(issuers))
    ]
    return vendor, [invoice for invoice in invoices if invoice.party_id == vendor.id]
