"""What an audit found, and its report."""

from datetime import date
from typing import Literal

from silo_mcp import FreeText, Money, Record, Ref
from worlds.erp.records.payables import VendorInvoice


class AuditFinding(Record, prefix="FND"):
    invoice_id: Ref[VendorInvoice]
    amount: Money
    explanation: FreeText
    status: Literal["standing", "withdrawn"] = "standing"


class AuditReport(Record, prefix="RPT"):
    summary: FreeText
    filed_on: date
