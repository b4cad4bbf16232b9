"""Expected values and checks that several tasks share. None of it uses the tools' code."""

from collections.abc import Iterable, Mapping
from typing import Any

from silo_mcp import Check, Checks, Record, Table, goal, may_add
from worlds.crm.model import Activity, Crm, Opportunity, Refusal, RefusalReason


def is_stalled(crm: Crm, deal: Opportunity, limit: int) -> bool:
    days = [row.occurred_on for row in crm.activities.where(related_id=deal.id) if row.type != "note"]
    return (crm.today - max(days, default=deal.created_on)).days > limit


def notes_on(records: Iterable[Record]) -> Checks:
    """Any number of notes may be logged on these records, and on the accounts of those that have one."""
    keys = {key for row in records for key in (row.id, getattr(row, "account_id", row.id))}
    yield may_add(Activity, type="note", where=lambda note: note.related_id in keys, at_most=None)


def each_has(label: str, table: Table[Any], field: str, wanted: Mapping[str, object]) -> Check:
    """A goal, with partial credit, that each record has a value of its own in `field`."""
    wrong = [table[key] for key, value in wanted.items() if getattr(table[key], field) != value]
    detail = ", ".join(f"{row.id} has {getattr(row, field) or 'none'}, expected {wanted[row.id]}" for row in wrong[:5])
    return goal(label, len(wanted) - len(wrong), of=len(wanted), what="are right", detail=detail, about=wrong)


def declined(after: Crm, reason: RefusalReason, record: Record) -> Checks:
    """The request about `record` was refused for `reason`, and at most a note was added besides."""
    given = [(refusal.reason, refusal.related_id) for refusal in after.refusals.added()]
    found = ", ".join(f"{code} on {key}" for code, key in given) or "no refusal"
    detail = f"recorded {found}, expected {reason} on {record.id}"
    yield goal(
        "The request is declined for the right reason", (reason, record.id) in given, detail=detail, about=record
    )
    yield may_add(Refusal)
    yield from notes_on([record])
