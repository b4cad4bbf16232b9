"""Reads that several reference solutions share."""

from typing import Any

from silo_mcp import Call, read_policy
from worlds.crm.terms import Limits, limits_in, stated


def stall_limit(call: Call) -> int:
    return int(stated(read_policy(call, "Stalled deals"), r"more than (\d+) days"))


def stalled_deal_ids(call: Call) -> list[str]:
    return [deal["opportunityId"] for deal in call.all("list_stale_deals", days=stall_limit(call))]


def is_available(user: dict[str, Any]) -> bool:
    return bool(user["active"] and not user["onLeaveUntil"])


def read_limits(call: Call) -> Limits:
    return limits_in(read_policy(call, "Discounts"))
