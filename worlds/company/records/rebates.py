"""The rebates that customers have been credited with."""

from datetime import date
from typing import Literal

from silo_mcp import FreeText, Money, Record, Ref
from worlds.erp.records.sales import Customer


class Rebate(Record, prefix="RBT"):
    customer_id: Ref[Customer]
    quarter: str
    amount: Money
    workings: FreeText = ""
    posted_on: date
    status: Literal["posted", "void"] = "posted"
