"""The look-ups with which reference solutions begin."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any

from silo_mcp import Call, Money, read_policy
from worlds.erp.controls import figure_in
from worlds.erp.records.inventory import Warehouse

Row = dict[str, Any]


def warehouse_id(call: Call, warehouse: Warehouse) -> str:
    return str(call.one("list_warehouses", {"name": warehouse.name})["id"])


def policy_figures(call: Call, title: str, *patterns: str) -> list[int]:
    """Read a policy, and give the whole number that stands at the `#` of each pattern."""
    text = read_policy(call, title)
    return [figure_in(text, pattern) for pattern in patterns]


def days_since(day: str, now: date) -> int:
    return (now - date.fromisoformat(day)).days


def goods_value(lines: Iterable[Row]) -> Money:
    return Money.total(Call.money(line["unitPrice"]) * line["quantity"] for line in lines)


def early_discount(invoice: Row, vendor: Row) -> Money:
    return goods_value(invoice["lines"]) * (Decimal(str(vendor["terms"]["discountPercent"])) / 100)


def landed_cost(quotation: Row) -> Money:
    return goods_value(quotation["lines"]) + Call.money(quotation["freight"])
