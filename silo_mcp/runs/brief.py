"""All that the process which executes a run's calls is told about its task. It holds no expected value."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Brief:
    run_id: str
    folder: str | None
    task_id: str
    title: str
    seed: int
    prompt: str
    private_notes: str
    changes: list[dict[str, Any]]
    form: dict[str, Any]
    max_tool_calls: int
    timeout: float | None
    faults: dict[str, float] | None
