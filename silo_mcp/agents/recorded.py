"""Agents that are recorded calls: one run on each line of a JSON Lines file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import AliasChoices, BaseModel, Field

from silo_mcp.errors import AgentFailed
from silo_mcp.project.json_files import read_json_lines

if TYPE_CHECKING:
    from silo_mcp.runs.run import Run


class _Call(BaseModel):
    tool: str = Field(validation_alias=AliasChoices("tool", "name"))
    arguments: Any = Field(None, validation_alias=AliasChoices("arguments", "input", "args", "kwargs"))
    server: str | None = None


class Recording(BaseModel, coerce_numbers_to_str=True):
    """One line. Other keys, such as the model's name, are the recorder's own business.

    In a batch of several worlds, write a `taskId` that they share as `WORLD/ID`. A call may name its `server` beside
    its `tool`, or be to `ask_user`. A line with an `error` is graded, and fails as `agent_error`.
    """

    task_id: str = Field(validation_alias=AliasChoices("taskId", "task_id", "task"))
    seed: int = Field(0, ge=0, le=2**53)
    size: int = Field(1, ge=1)
    calls: list[_Call]
    output: str | None = Field(None, validation_alias=AliasChoices("output", "answer"))
    error: bool | str | None = None
    conversation: list[dict[str, Any]] | None = None


def read_recordings(path: Path) -> list[Recording]:
    """Every line, checked before any is run."""
    shape = 'Each line is {"taskId": …, "calls": [{"tool": …, "arguments": {…}}], "output": …}.'
    return [recording for _, recording in read_json_lines(path, Recording.model_validate, shape)]


def play_recording(recording: Recording, run: "Run") -> str | None:
    if recording.conversation:
        run.note({"type": "conversation", "messages": recording.conversation})
    for call in recording.calls:
        if not run.done:
            run.call_tool(call.tool, call.arguments, server=call.server if run.environment.names_servers else None)
    if error := recording.error:
        raise AgentFailed("The run was recorded as crashed." if error is True else error, recording.output)
    return recording.output
