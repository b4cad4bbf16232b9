"""Expected figures, worked from the records without the tools' code."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from silo_mcp import Money
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import Asset, Invoice, Prepayment

from .effects import MARCH, Movement, Place, transfer
from .staging import MONTH_END


class Debt(NamedTuple):
    invoice: Invoice
    outstanding: Money
    dollars: Money
    days_overdue: int


def debts_at_month_end(books: Finance, direction: str) -> Iterator[Debt]:
    for invoice in books.invoices.where(direction=direction, voided_on=None):
        outstanding, dollars = invoice.amount, invoice.booked
        for payment in books.payments.where(invoice_id=invoice.id, voided_on=None):
            if payment.dated <= MONTH_END:
                outstanding, dollars = outstanding - payment.amount, dollars - payment.relieved
        if outstanding and invoice.dated <= MONTH_END:
            yield Debt(invoice, outstanding, dollars, (MONTH_END - invoice.due_on).days)


def in_dollars(books: Finance, amount: Money, day: date = MONTH_END) -> Money:
    if amount.currency == "USD":
        return amount
    return amount.convert(books.rates.one(kind="spot", dated=day).usd_per_eur, "USD")


def march_balance(books: Finance, account: str) -> Money:
    return Money.total(row.amount for row in books.postings.where(account_id=account) if row.dated <= MONTH_END)


def exchange_gains(books: Finance) -> dict[str, Money]:
    """What revaluing at March's closing rate debits to each account."""

    def rise(direction: str) -> Money:
        debts = debts_at_month_end(books, direction)
        return Money.total(in_dollars(books, debt.outstanding) - debt.dollars for debt in debts)

    cash = books.postings.where(account_id=chart.EURO_BANK)
    euros = Money.total(row.euros for row in cash if row.euros and row.dated <= MONTH_END)
    return {
        chart.RECEIVABLES_REVALUATION: rise("receivable"),
        chart.PAYABLES_REVALUATION: -rise("payable"),
        chart.EURO_BANK: in_dollars(books, euros) - march_balance(books, chart.EURO_BANK),
    }


def depreciation_due(asset: Asset) -> Money:
    months = 12 * (MONTH_END.year - asset.in_service_on.year) + MONTH_END.month - asset.in_service_on.month
    return (asset.cost - asset.residual) * min(months, asset.life_months) / asset.life_months - asset.accumulated


def depreciation(asset: Asset) -> list[Movement]:
    expense = Place(MARCH, chart.DEPRECIATION, asset.cost_center_id)
    return transfer(depreciation_due(asset), expense, Place(MARCH, chart.ACCUMULATED_DEPRECIATION))


def release_due(books: Finance, item: Prepayment) -> Money:
    months = sum(item.first_period_id <= period.id <= MARCH for period in books.periods)
    return item.amount * min(months, item.months) / item.months - item.released
