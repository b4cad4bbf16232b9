"""The refusals that a tool can give. Raising one undoes the call's writes."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class ToolError(Exception):
    """A refusal that the agent is meant to read. Say how to get it right. Subclass it for a code of your own."""

    code = "error"
    tool: str | None = None
    """In `error_output`: the name that was called, as its own server lists it, if the refusal comes from a call."""

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code


class InvalidInput(ToolError):
    """The arguments are wrong in themselves."""

    code = "invalid_input"


class Violation(NamedTuple):
    """One way in which a value breaks a JSON Schema."""

    path: tuple[str | int, ...]
    keyword: str
    """Such as `type`, `enum` or `required`."""
    schema: Any
    """The part of the schema that describes this place."""
    value: Any
    """None for what is `required` and missing."""
    message: str


class SchemaMismatch(InvalidInput):
    """The arguments break the `input_schema` that a tool publishes. `violations` lets a mirror word that its way.

    It reaches the world's `error_output`, with the `tool`. Each violation has a `path`, `keyword`, `schema` and
    `value`.
    """

    def __init__(self, message: str, violations: Sequence[Violation]) -> None:
        super().__init__(message)
        self.violations = violations


class NotFound(ToolError, LookupError):
    """No record has that key."""

    code = "not_found"


class NotAllowed(ToolError):
    """The acting user lacks the right, or a rule of the system forbids it."""

    code = "not_allowed"


class InvalidState(ToolError):
    """The record is not in a state that permits this."""

    code = "invalid_state"


class Conflict(ToolError):
    """It clashes with something that already exists."""

    code = "conflict"
