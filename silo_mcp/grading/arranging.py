"""Edits that `arrange` makes to vary a seed's situation."""

from typing import Any, TypeVar

from silo_mcp.world.records import PlainRecord, key_of, require_fields
from silo_mcp.world.table import Table

R = TypeVar("R", bound=PlainRecord)


def reword(table: Table[R], old: str, new: str, /, *, field: str = "text", **values: Any) -> R:
    """Replace words, such as a policy's threshold, in the one record that has `values`.

    `old` must occur exactly once, or the text that the agent reads could disagree with what the task checks.
    """
    require_fields(table.record, [field])
    record = table.one(**values)
    text = getattr(record, field)
    if (count := text.count(old)) != 1:
        raise LookupError(f"The {field} of {key_of(record)} says '{old}' {count} times, not exactly once.")
    return table.update(record, **{field: text.replace(old, new)})
