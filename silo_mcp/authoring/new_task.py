"""Scaffolding a task."""

import re
from dataclasses import dataclass
from pathlib import Path

from silo_mcp.authoring.editing import create_files, module_file, require_module_name
from silo_mcp.authoring.source import class_name, literal, module, snake_case
from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.text import one_line

_NUMBERED = re.compile(r"([A-Z]+-)([0-9]{1,9})")

_ACTION = """
class {name}(Task[{world}]):
    id, difficulty = {id}, "easy"
    title = {title}
    prompt = {prompt}
{asks}
    # Declare each seed's facts here, as annotated fields. The prompt can name them: "{{customer.name}}".

    @classmethod
    def arrange(cls, world: {world}, rng: Dice) -> Self:
        # Choose the facts with rng.pick(...), change the world if need be, and pass the facts to cls(...).
        return cls()

    def verify(self, before: {world}, after: {world}, answer: Answer) -> Checks:
        # {verify_hint}
        raise NotImplementedError("Write this task's checks.")

    def solve(self, call: Call) -> str | None:
        # {solve_hint}
        raise NotImplementedError("Write this task's reference solution.")
"""
_ACTION_PARTS = {
    "asks": "",
    "verify_hint": "Yield expect(...) or goal(...) for what must happen, and may_change(...) to allow it.",
    "solve_hint": 'Do the job with call("tool_name", ...), knowing only what the prompt says.',
}
_QUESTION_PARTS = {
    "asks": '    asks = {"count": AskNumber("how many")}\n',
    "verify_hint": 'Work the value out from `before`, then yield answer.goal("The count is right", count=...).',
    "solve_hint": 'Find the value with call("tool_name", ...), then return self.answer(count=...).',
}


@dataclass(frozen=True)
class NewTask:
    """The names of a task that is about to be written."""

    id: str
    title: str
    class_name: str
    file: Path


def name_task(suite: Suite, name: str, task_id: str | None = None, title: str | None = None) -> NewTask:
    """`name` is a few words, joined by spaces, hyphens or underscores, or an id such as `TASK-021`."""
    stem = snake_case(require_module_name(re.sub(r"[ -]+", "_", name.strip()), "task"))
    task_id = task_id or (name if _NUMBERED.fullmatch(name) else _next_id(suite))
    if not re.fullmatch(r"\w[\w.-]{0,63}", task_id):
        raise UsageError(f"'{one_line(task_id)}' cannot be a task's id: use up to 64 letters, digits, '-', '_' or '.'.")
    if task_id in suite.tasks:
        raise UsageError(f"{task_id} is already the id of the task in {suite.files[task_id]}.")
    named = class_name(stem, {suite.environment.world_class.__name__}, "Task")
    return NewTask(task_id, title or stem.replace("_", " ").capitalize(), named, module_file(suite.folder, stem))


def add_task(suite: Suite, task: NewTask, prompt: str | None = None, question: bool = False) -> None:
    """The task loads at once. Until its checks and solution are written, they raise."""
    world = suite.environment.world_class.__name__
    text = (prompt or "Say what the agent is to do.").replace("{", "{{").replace("}", "}}")
    code = _ACTION.format(
        name=task.class_name,
        world=world,
        id=literal(task.id),
        title=literal(task.title, 1, 8),
        prompt=literal(text, 1, 9),
        **(_QUESTION_PARTS if question else _ACTION_PARTS),
    )
    create_files({task.file: module([code], f"from {suite.environment.package}.model import {world}")})


def _next_id(suite: Suite) -> str:
    numbered = [found for task_id in suite.tasks if (found := _NUMBERED.fullmatch(task_id))]
    if not numbered:
        return "TASK-001"
    prefix, digits = max(numbered, key=lambda found: int(found[2])).groups()
    return f"{prefix}{int(digits) + 1:0{len(digits)}}"
