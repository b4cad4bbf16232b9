"""The check with which a tool guards a step of a process."""

from typing import Protocol, TypeVar

from silo_mcp.world.errors import InvalidState


class _Stateful(Protocol):
    @property
    def id(self) -> object: ...
    @property
    def status(self) -> str: ...


S = TypeVar("S", bound=_Stateful)


def require_status(record: S, *allowed: str) -> S:
    """`record`, if its `status` is one of `allowed`. Otherwise the call is refused, with the statuses that would do."""
    if record.status not in allowed:
        raise InvalidState(f"{record.id} is {record.status}; this needs it to be {' or '.join(allowed)}.")
    return record
