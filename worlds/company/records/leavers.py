"""People who are leaving, and what they hold."""

from datetime import date
from typing import Literal

from silo_mcp import Money, Record, Ref
from worlds.erp.records.company import User

LeaverStatus = Literal["open", "closed"]


class Leaver(Record, prefix="LVR"):
    user_id: Ref[User]
    name: str
    last_day: date
    daily_rate: Money
    paid_through: date
    unused_leave_days: int
    advance_owed: Money
    status: LeaverStatus = "open"


class Login(Record, prefix="LGN", named_by="system"):
    leaver_id: Ref[Leaver]
    system: str
    preserved: bool = False
    status: Literal["active", "closed"] = "active"


class WorkItem(Record, prefix="WRK", named_by="title"):
    """Something that is kept under a login, and is lost with it unless it has another owner by then."""

    login_id: Ref[Login]
    title: str
    owner_id: Ref[User]
    status: Literal["live", "lost"] = "live"


class Equipment(Record, prefix="EQP", named_by="description"):
    leaver_id: Ref[Leaver]
    description: str
    value: Money
    status: Literal["issued", "returned"]


class FinalPay(Record, prefix="FPY"):
    leaver_id: Ref[Leaver]
    amount: Money
    paid_on: date
    status: Literal["sent", "returned"] = "sent"
