"""The refusals that a tool can give. Raising one undoes the call's writes."""


class ToolError(Exception):
    """A refusal that the agent is meant to read. Say how to get it right. Subclass it for a code of your own."""

    code = "error"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code


class InvalidInput(ToolError):
    """The arguments are wrong in themselves."""

    code = "invalid_input"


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
