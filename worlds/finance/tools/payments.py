"""Settling invoices."""

from datetime import date
from typing import Literal

from silo_mcp import (
    FreeText,
    InvalidInput,
    InvalidState,
    Limit,
    Money,
    Offset,
    Page,
    Ref,
    page,
    require_status,
    tool,
    within,
)

from .. import chart, ledger
from ..ledger import Entry
from ..model import Finance
from ..records import Account, Invoice, Party, Payment


@tool(read_only=True)
def list_payments(
    books: Finance,
    kind: Literal["paid", "received", "written_off"] | None = None,
    party_id: Ref[Party] | None = None,
    invoice_id: Ref[Invoice] | None = None,
    from_date: date | None = None,
    to_date: date | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Payment]:
    """List payments to vendors, receipts from customers and write-offs, including voided ones.

    Args:
        kind: Only this kind.
        from_date: The first day, inclusive.
        to_date: The last day, inclusive.
    """
    payments = books.payments.matching(kind=kind, party_id=party_id, invoice_id=invoice_id)
    return page(within(payments, "dated", from_date, to_date), limit, offset)


@tool
def record_payment(
    books: Finance, invoice_id: Ref[Invoice], bank_account_id: Ref[Account], dated: date, amount: Money
) -> Payment:
    """Pay a vendor's invoice or record a customer's receipt, in full or in part. For euros it also posts the realized
    exchange difference.

    Args:
        bank_account_id: The code of a bank account in the invoice's currency.
        dated: The day the money moved, in an open period and not after today.
        amount: In the invoice's currency, and no more than is outstanding.
    """
    invoice, bank = books.invoices[invoice_id], books.accounts[bank_account_id]
    if not bank.bank or bank.currency != invoice.amount.currency:
        raise InvalidInput(f"Account {bank.id} is not a bank account in {invoice.amount.currency}.")
    paying = invoice.direction == "payable"
    cash = ledger.entry_for(books, dated, bank.id, -amount if paying else amount)
    return _settle(books, invoice, "paid" if paying else "received", dated, amount, cash)


@tool
def write_off_invoice(books: Finance, invoice_id: Ref[Invoice], dated: date) -> Payment:
    """Write off all that a customer still owes on an invoice, against the allowance for doubtful accounts.

    Args:
        dated: The accounting date, in an open period and not after today.
    """
    ledger.require_controller(books, "write off a debt")
    invoice = books.invoices[invoice_id]
    if invoice.direction != "receivable":
        raise InvalidInput(f"{invoice.id} is a vendor's invoice; only receivables are written off.")
    loss = Entry(chart.DOUBTFUL_ACCOUNTS, _carrying(books, invoice))
    return _settle(books, invoice, "written_off", dated, invoice.outstanding, loss)


@tool
def void_payment(books: Finance, payment_id: Ref[Payment], dated: date, reason: FreeText) -> Payment:
    """Undo a payment, receipt or write-off that has not cleared the bank, and reopen its invoice.

    Args:
        dated: The reversal's date, in an open period.
        reason: Why it is void.
    """
    payment = books.payments[payment_id]
    if any(posting.match_id for posting in books.postings.where(journal_id=payment.journal_id)):
        raise InvalidState(f"{payment.id} is matched to the bank statement, so the money has moved.")
    ledger.reverse(books, books.journals[payment.journal_id], dated, reason)
    invoice = books.invoices[payment.invoice_id]
    books.invoices.update(invoice, status="open", outstanding=invoice.outstanding + payment.amount)
    return books.payments.update(payment, voided_on=dated)


def _carrying(books: Finance, invoice: Invoice) -> Money:
    payments = books.payments.where(invoice_id=invoice.id, voided_on=None)
    return invoice.booked - Money.total(payment.relieved for payment in payments)


def _settle(books: Finance, invoice: Invoice, kind: str, day: date, amount: Money, against: Entry) -> Payment:
    require_status(invoice, "open")
    ledger.require_positive(amount, invoice.amount.currency)
    if amount > invoice.outstanding:
        raise InvalidInput(f"Only {invoice.outstanding} is outstanding on {invoice.id}.")
    if not invoice.dated <= day <= books.today:
        raise InvalidInput(f"The date must be from the invoice's, {invoice.dated}, to today, {books.today}.")
    relieved = _carrying(books, invoice) * (amount.amount / invoice.outstanding.amount)
    sign = 1 if invoice.direction == "payable" else -1
    euros = amount * sign if amount.currency == "EUR" else None
    control = Entry(chart.CONTROL[invoice.direction], relieved * sign, euros=euros)
    entries = [against, control, Entry(chart.REALIZED_EXCHANGE, -against.amount - control.amount)]
    party = books.parties[invoice.party_id]
    memo = f"{party.name}: {invoice.number} {kind.replace('_', ' ')}"
    journal = ledger.post(books, day, memo, entries, source="payment", reference=invoice.number, party_id=party.id)
    left = invoice.outstanding - amount
    books.invoices.update(invoice, outstanding=left, status="open" if left else "settled")
    return books.payments.add(
        kind=kind,
        invoice_id=invoice.id,
        party_id=party.id,
        dated=day,
        amount=amount,
        relieved=relieved,
        account_id=against.account_id,
        journal_id=journal.id,
    )
