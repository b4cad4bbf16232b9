"""People, budgets, policy and the records that any document can have."""

from datetime import date
from typing import Literal

from pydantic import Field

from silo_mcp import BaseRefusal, FreeText, Model, Money, Record, Ref

Role = Literal["buyer", "warehouse", "payables", "sales", "receivables", "credit", "controller"]
RefusalReason = Literal["unverified_bank_details", "credit_policy", "failed_match", "spending_policy", "other"]
ExpenseCategory = Literal["meal", "hotel", "travel", "supplies", "alcohol"]
ClaimStatus = Literal["submitted", "approved", "rejected", "reimbursed"]
ClaimRejection = Literal["missing_receipt", "over_cap", "not_reimbursable", "duplicate", "other"]


class Department(Record, prefix="DEPT"):
    name: str


class User(Record, prefix="USR"):
    name: str
    email: str
    title: str
    department_id: Ref[Department]
    manager_id: Ref["User"] | None
    roles: list[Role]
    approval_limit: Money
    active: bool = True


class Budget(Record, prefix="BUD"):
    department_id: Ref[Department]
    quarter: str
    amount: Money


class Refusal(BaseRefusal):
    reason: RefusalReason
    related_id: str | None
    explanation: FreeText
    user_id: Ref[User]


class Note(Record, prefix="NOTE"):
    related_id: str
    text: FreeText
    author_id: Ref[User]
    written_on: date


class AuditEvent(Record, prefix="AUD"):
    on: date
    user_id: Ref[User]
    action: str
    record_id: str
    detail: str = ""


class ExpenseLine(Model):
    spent_on: date = Field(description="The day of the expense. A hotel has one line for each night.")
    category: ExpenseCategory = Field(description="What kind of expense it is.")
    merchant: str = Field(description="Who was paid.")
    amount: Money
    has_receipt: bool = Field(description="Whether a receipt is attached.")


class ExpenseClaim(Record, prefix="EXP", named_by="purpose"):
    employee_id: Ref[User]
    department_id: Ref[Department]
    approver_id: Ref[User]
    purpose: FreeText
    lines: list[ExpenseLine]
    total: Money
    submitted_on: date
    status: ClaimStatus = "submitted"
    approved_on: date | None = None
    rejection: ClaimRejection | None = None
