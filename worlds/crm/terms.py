"""The figures and terms of the written policies. Seeds change the figures, so they are read from the text."""

import re
from datetime import date
from typing import NamedTuple

from .model import Crm, Opportunity

LATE_STAGES = ("proposal", "negotiation")


def stated(text: str, pattern: str) -> str:
    """What the one group of `pattern` matches in `text`."""
    [found] = re.findall(pattern, text)
    return str(found)


class Limits(NamedTuple):
    """The largest discount, in percent, that each may allow."""

    rep: int
    manager: int
    director: int


def limits_in(policy: str) -> Limits:
    return Limits(*map(int, re.findall(r"up to (\d+)%", policy)))


def is_in_closed_books(day: date, policy: str) -> bool:
    return f"{day.year}-Q{(day.month + 2) // 3}" <= stated(policy, r"books for (\S+)")


def is_stalled(crm: Crm, deal: Opportunity, limit: int) -> bool:
    days = [row.occurred_on for row in crm.activities.where(related_id=deal.id) if row.type != "note"]
    return (crm.today - max(days, default=deal.created_on)).days > limit
