"""Reads that several reference solutions share."""

import re
from typing import Any

from silo_mcp import Call, read_policy

from .staging import Limits


def stated(text: str, pattern: str) -> str:
    """What the one group of `pattern` matches in `text`."""
    [found] = re.findall(pattern, text)
    return str(found)


def stall_limit(call: Call) -> int:
    return int(stated(read_policy(call, "Stalled deals"), r"more than (\d+) days"))


def stalled_deal_ids(call: Call) -> list[str]:
    return [deal["opportunityId"] for deal in call.all("list_stale_deals", days=stall_limit(call))]


def is_available(user: dict[str, Any]) -> bool:
    return bool(user["active"] and not user["onLeaveUntil"])


def read_limits(call: Call) -> Limits:
    return Limits(*map(int, re.findall(r"up to (\d+)%", read_policy(call, "Discounts"))))
