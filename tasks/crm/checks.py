"""Expected values and checks that several tasks share. None of it uses the tools' code."""

from collections.abc import Iterable
from datetime import date

from silo_mcp import Checks, Money, Record, expect, may_add, may_change
from worlds.crm.model import Activity, Crm, Opportunity


def is_stalled(crm: Crm, deal: Opportunity, limit: int) -> bool:
    days = [row.occurred_on for row in crm.activities.where(related_id=deal.id) if row.type != "note"]
    return (crm.today - max(days, default=deal.created_on)).days > limit


def notes_on(records: Iterable[Record]) -> Checks:
    """Any number of notes may be logged on these records, and on the accounts of those that have one."""
    keys = {key for row in records for key in (row.id, getattr(row, "account_id", row.id))}
    yield may_add(Activity, type="note", where=lambda note: note.related_id in keys, at_most=None)


def won(after: Crm, deal: Opportunity, amount: Money, day: date) -> Checks:
    now = after.opportunities[deal.id]
    yield expect("The deal is won, at the right amount and date", now, status="won", amount=amount, close_date=day)
    yield may_change(deal, "status", "stage", "probability", "amount", "close_date")
    yield may_change(after.accounts[deal.account_id], "type")
    yield from notes_on([deal])
