"""What the books hold. The ledger is kept in US dollars; euro documents carry both amounts."""

from datetime import date
from typing import Literal

from pydantic import Field

from silo_mcp import BaseRefusal, FreeText, Model, Money, Number, Record, Ref

AccountType = Literal["asset", "liability", "equity", "revenue", "cost_of_sales", "expense", "other"]
Direction = Literal["payable", "receivable"]
Source = Literal["manual", "invoice", "payment", "assets", "prepayments"]
Reason = Literal["closed_period", "not_capital", "write_off_not_permitted", "payment_hold", "other"]


class User(Record, prefix="USR"):
    name: str
    email: str
    role: Literal["cfo", "controller", "accountant"]
    active: bool = True


class Refusal(BaseRefusal, about=("invoice_id", "period_id")):
    reason: Reason
    invoice_id: Ref["Invoice"] | None = None
    period_id: Ref["Period"] | None = None
    explanation: FreeText
    user_id: Ref[User]


class Account(Record):
    """Its id is its code in the chart. A `control` account is moved only by its subledger."""

    name: str
    type: AccountType
    currency: str = "USD"
    bank: bool = False
    control: bool = False
    active: bool = True


class CostCenter(Record, prefix="CC"):
    name: str
    active: bool = True


class Period(Record):
    """A calendar month, with an id such as 2026-03."""

    starts_on: date
    ends_on: date
    status: Literal["future", "open", "closed"]


class Rate(Record, prefix="FX"):
    kind: Literal["spot", "monthly_average"]
    dated: date
    usd_per_eur: Number


class Budget(Record, prefix="BUD"):
    period_id: Ref[Period]
    account_id: Ref[Account]
    cost_center_id: Ref[CostCenter]
    amount: Money


class Party(Record, prefix="PTY"):
    name: str
    kind: Literal["vendor", "customer"]
    currency: str = "USD"
    terms_days: int = 30
    on_hold: bool = False
    active: bool = True
    note: FreeText = ""


class Journal(Record, prefix="JE"):
    dated: date
    period_id: Ref[Period]
    source: Source
    memo: FreeText
    reference: FreeText = ""
    party_id: Ref[Party] | None = None
    total: Money
    posted_by_id: Ref[User]
    reverses_id: Ref["Journal"] | None = None


class Match(Record, prefix="MAT"):
    account_id: Ref[Account]
    cleared_on: date


class Posting(Record, prefix="PST"):
    """One line of a posted journal. Debits are positive and credits negative."""

    journal_id: Ref[Journal]
    dated: date
    period_id: Ref[Period]
    account_id: Ref[Account]
    cost_center_id: Ref[CostCenter] | None = None
    amount: Money
    euros: Money | None = None
    match_id: Ref[Match] | None = None


class JournalLine(Model):
    account_id: Ref[Account] = Field(description="The account's code, such as 6100.")
    side: Literal["debit", "credit"] = Field(description="Which side of the account.")
    amount: Money = Field(description="Above zero. Euros are converted at the spot rate of the journal's date.")
    cost_center_id: Ref[CostCenter] | None = Field(
        default=None, description="Required on accounts of type expense, and not taken on any other."
    )


class Submission(Record, prefix="SUB"):
    """A manual journal that needs a second person's approval before it reaches the ledger."""

    dated: date
    memo: FreeText
    reference: FreeText = ""
    lines: list[JournalLine]
    reverse_on: date | None = None
    prepared_by_id: Ref[User]
    status: Literal["pending", "approved", "rejected", "withdrawn"] = "pending"
    decided_by_id: Ref[User] | None = None
    comment: FreeText = ""
    journal_id: Ref[Journal] | None = None


class Invoice(Record, prefix="INV"):
    """`amount` and `outstanding` are in the party's currency; `booked` is the amount in dollars when it was posted."""

    direction: Direction
    party_id: Ref[Party]
    number: str
    description: FreeText
    dated: date
    due_on: date
    amount: Money
    booked: Money
    outstanding: Money
    account_id: Ref[Account]
    cost_center_id: Ref[CostCenter] | None = None
    status: Literal["open", "settled", "void"] = "open"
    voided_on: date | None = None
    journal_id: Ref[Journal]


class Payment(Record, prefix="PAY"):
    """What settled some of an invoice. `relieved` is the part of its booked dollars that this cleared."""

    kind: Literal["paid", "received", "written_off"]
    invoice_id: Ref[Invoice]
    party_id: Ref[Party]
    dated: date
    amount: Money
    relieved: Money
    account_id: Ref[Account]
    voided_on: date | None = None
    journal_id: Ref[Journal]


class PurchaseOrder(Record, prefix="PO"):
    party_id: Ref[Party]
    description: FreeText
    amount: Money
    account_id: Ref[Account]
    cost_center_id: Ref[CostCenter]
    ordered_on: date
    received_on: date | None = None
    invoice_id: Ref[Invoice] | None = None


class BankLine(Record, prefix="BNK"):
    """A line of the bank's statement, in the account's currency. Money in is positive."""

    account_id: Ref[Account]
    dated: date
    description: str
    amount: Money
    match_id: Ref[Match] | None = None


class Reconciliation(Record, prefix="REC"):
    account_id: Ref[Account]
    period_id: Ref[Period]
    statement_balance: Money
    ledger_balance: Money
    completed_by_id: Ref[User]


class Asset(Record, prefix="FA"):
    name: FreeText
    cost_center_id: Ref[CostCenter]
    cost: Money
    residual: Money
    life_months: int
    in_service_on: date
    accumulated: Money = Money(0)
    depreciated_through: Ref[Period] | None = None
    status: Literal["in_use", "disposed"] = "in_use"
    disposed_on: date | None = None
    invoice_id: Ref[Invoice] | None = None


class Prepayment(Record, prefix="PRE"):
    name: FreeText
    account_id: Ref[Account]
    cost_center_id: Ref[CostCenter]
    amount: Money
    first_period_id: Ref[Period]
    months: int
    released: Money = Money(0)
    released_through: Ref[Period] | None = None
    invoice_id: Ref[Invoice] | None = None
