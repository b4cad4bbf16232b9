"""Which agent to run, as plain data that can travel to a worker or be stored with a batch."""

from dataclasses import dataclass, field
from typing import Any

from silo_mcp.agents.redaction import redact_command

DEFAULT_AGENT = "silo_agent.py"


class AgentUnavailable(Exception):
    """The agent cannot work at all, as when its model refuses connections. It stops the batch."""


class AgentFailed(Exception):
    """The agent crashed in a way that needs no traceback. It may have left an `output`."""

    def __init__(self, message: str, output: str | None = None) -> None:
        super().__init__(message)
        self.output = output


@dataclass(frozen=True)
class AgentSpec:
    name: str
    """What `--agent` said, or `command`."""
    folder: str
    """Where relative paths start."""
    command: list[str] = field(default_factory=list)
    system_prompt: str | None = None
    model: dict[str, Any] = field(default_factory=dict)
    """`temperature`, `samplingSeed`, `baseUrl` and `requestTimeout`, where they were given."""

    def for_record(self) -> dict[str, Any]:
        """What a run's `config` says of its agent."""
        details = {"command": redact_command(self.command), "model": self.model, "systemPrompt": self.system_prompt}
        return {"agent": self.name} | {name: value for name, value in details.items() if value}
