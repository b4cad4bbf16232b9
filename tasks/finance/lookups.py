"""Steps that many reference solutions share."""

from decimal import Decimal
from typing import Any

from silo_mcp import Call, Money

from .staging import MONTH_END


def id_of(call: Call, tool: str, name: str) -> str:
    return str(call.one(tool, having={"name": name})["id"])


def bank_for(call: Call, currency: str) -> str:
    return str(call.one("list_accounts", type="asset", having={"bank": True, "currency": currency})["id"])


def closing_rate(call: Call) -> Decimal:
    rate = call.one("list_exchange_rates", fromDate=MONTH_END, toDate=MONTH_END, having={"kind": "spot"})
    return Decimal(str(rate["usdPerEur"]))


def line(account: str, amount: Money, cost_center: str | None = None) -> dict[str, Any]:
    """A journal line: a debit if `amount` is positive, else a credit."""
    coded = {"costCenterId": cost_center} if cost_center else {}
    return {"accountId": account, "side": "debit" if amount > 0 else "credit", "amount": abs(amount), **coded}
