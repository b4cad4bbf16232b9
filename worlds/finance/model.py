from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from silo_mcp import ActingUser, Money, Policy, Ref, Table, Timestamp, World, invariant

from . import chart
from .records import (
    Account,
    Asset,
    BankLine,
    Budget,
    CostCenter,
    Invoice,
    Journal,
    Match,
    Party,
    Payment,
    Period,
    Posting,
    Prepayment,
    PurchaseOrder,
    Rate,
    Reconciliation,
    Refusal,
    Submission,
    User,
)

NOTE = (
    "Company policy applies, and you can read it with list_policies and get_policy. "
    "If it forbids a request, change nothing and record that with decline_request."
)
TOPICS = {
    "which_record": "Which invoice, journal, account or other record they mean.",
    "which_party": "Which vendor, customer or cost center they mean.",
    "scope": "What the job takes in, and what it leaves out.",
    "amount": "How much, and in which currency.",
    "date": "On, from or by which day.",
    "reason": "Why they want it, or what happened.",
    "approval": "Who has approved it, or must.",
    "contact": "Whom to inform, and how.",
}


class Finance(World, currencies=("USD", "EUR"), prompt_note=NOTE, topics=TOPICS):
    """The general ledger of an instrument maker, in dollars and euros, during the March close."""

    now: Timestamp = datetime(2026, 4, 3, 9, tzinfo=UTC)
    acting_user_id: Ref[User] = "USR-002"
    acting_user = ActingUser(User)

    users: Table[User]
    policies: Table[Policy]
    refusals: Table[Refusal]
    accounts: Table[Account]
    cost_centers: Table[CostCenter]
    periods: Table[Period]
    rates: Table[Rate]
    budgets: Table[Budget]
    journals: Table[Journal]
    postings: Table[Posting]
    submissions: Table[Submission]
    parties: Table[Party]
    invoices: Table[Invoice]
    payments: Table[Payment]
    purchase_orders: Table[PurchaseOrder]
    bank_lines: Table[BankLine]
    matches: Table[Match]
    reconciliations: Table[Reconciliation]
    assets: Table[Asset]
    prepayments: Table[Prepayment]

    @invariant
    def debits_equal_credits(self) -> Iterator[str]:
        net = defaultdict[str, Money](Money)
        for posting in self.postings:
            net[posting.journal_id] += posting.amount
        yield from (f"{journal} is out of balance by {amount}." for journal, amount in net.items() if amount)

    @invariant
    def subledgers_agree_with_the_ledger(self) -> Iterator[str]:
        assets = self.assets.where(status="in_use")
        expected = {
            chart.RECEIVABLES: Money(0),
            chart.PAYABLES: Money(0),
            chart.PREPAID: Money.total(item.amount - item.released for item in self.prepayments),
            chart.EQUIPMENT: Money.total(asset.cost for asset in assets),
            chart.ACCUMULATED_DEPRECIATION: -Money.total(asset.accumulated for asset in assets),
        }
        for invoice in self.invoices.where(status="open"):
            payments = self.payments.where(invoice_id=invoice.id, voided_on=None)
            left = invoice.booked - Money.total(payment.relieved for payment in payments)
            expected[chart.CONTROL[invoice.direction]] += left if invoice.direction == "receivable" else -left
        for account, subledger in expected.items():
            ledger = Money.total(posting.amount for posting in self.postings.where(account_id=account))
            if ledger != subledger:
                yield f"Account {account} holds {ledger}, but its subledger {subledger}."

    @invariant
    def nothing_is_used_up_twice(self) -> Iterator[str]:
        for invoice in self.invoices:
            if invoice.outstanding < 0 or invoice.outstanding > invoice.amount:
                yield f"{invoice.id} has {invoice.outstanding} outstanding of {invoice.amount}."
        for asset in self.assets:
            if asset.accumulated > asset.cost - asset.residual:
                yield f"{asset.id} is depreciated below its residual value."
        yield from (f"{item.id} is over-released." for item in self.prepayments if item.released > item.amount)

    @invariant
    def bank_matches_balance(self) -> Iterator[str]:
        for match in self.matches:
            bank = sum(line.amount.amount for line in self.bank_lines.where(match_id=match.id))
            books = sum((row.euros or row.amount).amount for row in self.postings.where(match_id=match.id))
            if bank != books:
                yield f"{match.id} sets {bank} at the bank against {books} in the books."
