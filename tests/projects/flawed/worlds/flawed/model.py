from collections.abc import Iterator
from datetime import date
from typing import Literal

from silo_mcp import Bookkeeping, FreeText, Money, Record, Ref, Table, World, invariant


class User(Record, prefix="USR"):
    name: str
    manager_id: Ref["User"] | None = None


class Deal(Record, prefix="DEAL"):
    name: str
    owner_id: Ref[User]
    status: Literal["open", "won", "lost"]
    amount: Money
    closes_on: date | None = None


class Note(Record, prefix="NOTE"):
    deal_id: Ref[Deal]
    text: FreeText


class Payment(Record, prefix="PAY"):
    deal_id: Ref[Deal]
    amount: Money
    cleared: bool = False


class Entry(Record, prefix="LOG"):
    action: str


class Shop(World):
    """A sales desk with flaws planted in its data, tools and tasks."""

    users: Table[User]
    deals: Table[Deal]
    notes: Table[Note]
    payments: Table[Payment]
    log: Bookkeeping[Table[Entry]]

    @invariant
    def names_are_unique(self) -> Iterator[str]:
        yield from (f"{user.id} shares a name." for user in self.users if len(self.users.where(name=user.name)) > 1)

    @invariant
    def amounts_are_positive(self) -> Iterator[str]:
        yield from (f"{deal.id} is worth {deal.amount}." for deal in self.deals if deal.amount <= 0)
