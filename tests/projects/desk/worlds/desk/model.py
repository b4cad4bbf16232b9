from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from silo_mcp import Bookkeeping, FreeText, Model, Money, Record, Ref, Table, Timestamp, World, invariant


class User(Record, prefix="USR"):
    name: str
    active: bool = True


class Line(Model):
    product: str = Field(description="What is sold.")
    unit_count: int = Field(description="How many.", ge=1)


class Deal(Record, prefix="DEAL"):
    name: str
    owner_id: Ref[User]
    status: Literal["open", "won", "lost"]
    amount: Money
    lines: list[Line] = []
    updated_at: Bookkeeping[Timestamp | None] = None


class Note(Record, prefix="NOTE"):
    deal_id: Ref[Deal]
    text: FreeText


class Desk(World):
    """A small sales desk."""

    now: Timestamp = datetime(2026, 3, 16, 9, tzinfo=UTC)
    acting_user_id: Ref[User] = "USR-001"

    users: Table[User]
    deals: Table[Deal]
    notes: Table[Note]

    @invariant
    def amounts_are_positive(self) -> Iterator[str]:
        yield from (f"{deal.id} is worth {deal.amount}." for deal in self.deals if deal.amount <= 0)
