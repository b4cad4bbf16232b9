"""Agents that are recorded calls: one run on each line of a JSON Lines file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from silo_mcp.errors import AgentFailed, AuthorError
from silo_mcp.text import listing

if TYPE_CHECKING:
    from silo_mcp.runs.run import Run


class _Call(BaseModel):
    tool: str = Field(validation_alias=AliasChoices("tool", "name"))
    arguments: Any = Field(None, validation_alias=AliasChoices("arguments", "input", "args", "kwargs"))
    server: str | None = None


class Recording(BaseModel, coerce_numbers_to_str=True):
    """Other keys, such as the model's name, are the recorder's own business."""

    task_id: str = Field(validation_alias=AliasChoices("taskId", "task_id", "task"))
    seed: int = Field(0, ge=0, le=2**53)
    size: int = Field(1, ge=1)
    calls: list[_Call]
    output: str | None = Field(None, validation_alias=AliasChoices("output", "answer"))
    error: bool | str | None = None
    conversation: list[dict[str, Any]] | None = None


def read_recordings(path: Path) -> list[Recording]:
    """Every line, checked before any is run."""
    recordings = []
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise AuthorError("This is not UTF-8 text; save it as UTF-8.", path) from None
    for number, line in enumerate(lines, 1):
        try:
            recordings += [Recording.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, one['loc'])) or 'The line'}: {one['msg']}." for one in error.errors())
            shape = 'Each line is {"taskId": …, "calls": [{"tool": …, "arguments": {…}}], "output": …}.'
            raise AuthorError(f"{listing(problems, 3, ' ')} {shape}", path, number) from None
    return recordings


def play_recording(recording: Recording, run: "Run") -> str | None:
    if recording.conversation:
        run.note({"type": "conversation", "messages": recording.conversation})
    for call in recording.calls:
        if not run.done:
            run.call_tool(call.tool, call.arguments, server=call.server if run.environment.names_servers else None)
    if error := recording.error:
        raise AgentFailed("The run was recorded as crashed." if error is True else error, recording.output)
    return recording.output
