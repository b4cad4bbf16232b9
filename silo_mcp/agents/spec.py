"""Which agent to run, as plain data that can travel to a worker or be stored with a batch. `--agent` is parsed here."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from silo_mcp.caching import cached_property
from silo_mcp.errors import UsageError
from silo_mcp.models.names import parse_model
from silo_mcp.redaction import redact_command
from silo_mcp.runs.events import ModelOptions, Reason, RunOptions
from silo_mcp.text import did_you_mean, one_line

if TYPE_CHECKING:
    from silo_mcp.runs.run import Run

Agent = Callable[["Run"], str | None]
"""Works on a run and returns its answer. Raising is `agent_error`."""

DEFAULT_AGENT = "silo_agent.py"
CODING_PROGRAMS = {"claude-code": ("claude", "@anthropic-ai/claude-code"), "codex": ("codex", "@openai/codex")}
"""Each coding agent's command, and its package on npm."""
MOST_JOBS = 1024
MOST_ATTEMPTS = 10
"""The attempt at a trial that counts whatever its agent says, among those in which the agent made a call."""


def grace_after(reason: Reason, config: RunOptions) -> float:
    """How long an agent has to return once its run is over: longer if it submitted, to say its last words."""
    if reason != "timeout" and config.get("agent", "").partition(":")[0] in CODING_PROGRAMS:
        return 60.0  # it tells its usage only after its model's last reply
    return 10.0 if reason == "completed" else 1.0


class Crowded(Exception):
    """The run lost its time to something that blocked the worker that it shared. It is redone alone."""


class AgentName(NamedTuple):
    kind: Literal["reference", "idle", "command", "coding", "calls", "model", "function"]
    target: str = ""
    """The file of the calls or of the function, the model's provider, or the coding agent."""
    member: str = ""
    """The function's name, or the model's."""


def parse_agent(text: str) -> AgentName:
    kind, _, rest = text.partition(":")
    if text in ("reference", "idle", "command"):
        return AgentName(text)  # type: ignore[arg-type]
    if kind == "calls" and rest:
        return AgentName("calls", rest)
    if kind == "model":
        return AgentName("model", *parse_model(text))
    if named := re.fullmatch(r"(.+\.py)(?::(\w+))?", text):
        return AgentName("function", named[1], named[2] or "agent")
    if kind in CODING_PROGRAMS:
        if text != kind and not re.fullmatch(r"[\w.:/@\[\]-]+", rest):
            raise UsageError(f"'{one_line(rest)}' is not the name of a model. Use {kind} or {kind}:MODEL.")
        return AgentName("coding", kind, rest)
    hint = did_you_mean(kind, ("reference", "idle", *CODING_PROGRAMS))
    raise UsageError(
        f"There is no agent '{one_line(text)}'.{hint} Use FILE.py[:NAME], model:PROVIDER:NAME, claude-code[:MODEL], "
        "codex[:MODEL], calls:FILE.jsonl, reference or idle; or put a command after --."
    )


@dataclass(frozen=True)
class AgentSpec:
    name: str
    """What `--agent` said, or `command`."""
    folder: str
    """Where relative paths start."""
    command: list[str] = field(default_factory=list)
    system_prompt: str | None = None
    model: ModelOptions = field(default_factory=ModelOptions)

    def __post_init__(self) -> None:
        if self.parsed.kind == "command" and not self.command:
            raise UsageError("Put the agent's command after --, with no --agent.")

    @cached_property
    def parsed(self) -> AgentName:
        return parse_agent(self.name)

    @property
    def may_cost(self) -> bool:
        """Whether it is a real agent, which may use a model."""
        return self.parsed.kind in ("model", "function", "command", "coding")

    @property
    def file(self) -> Path:
        """Where the function or the recorded calls are."""
        return Path(self.folder) / Path(self.parsed.target).expanduser()

    def for_record(self) -> RunOptions:
        """What a run's `config` says of its agent."""
        record: RunOptions = {"agent": self.name}
        if self.command:
            record["command"] = redact_command(self.command)
        if self.model:
            record["model"] = self.model
        if self.system_prompt:
            record["systemPrompt"] = self.system_prompt
        return record
