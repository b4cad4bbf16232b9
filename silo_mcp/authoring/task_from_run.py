"""Turning a good run into a regression task."""

from pathlib import Path
from typing import Any

from silo_mcp.authoring.editing import create_files
from silo_mcp.authoring.new_task import NewTask
from silo_mcp.authoring.source import literal
from silo_mcp.errors import UsageError
from silo_mcp.grading.answers.parts import Part, instruction, load_form
from silo_mcp.grading.answers.reading import Unreadable, read_answer
from silo_mcp.project.suite import Suite
from silo_mcp.runs.rebuilding import rebuild
from silo_mcp.runs.stored_run import StoredCall, StoredRun
from silo_mcp.world.records import to_json
from silo_mcp.world.world import World

_TASK = """\
from silo_mcp import {imports}
from {package}.model import {world}


class {name}(GoldTask[{world}]):
    id = {id}
    title = {title}
    tags = ["regression"]
    prompt = {prompt}
"""
_GOLD_COMMENT = "    # The reference solution. The checks are that the world ends as these calls leave it.\n"


def add_task_from_run(suite: Suite, task: NewTask, folder: Path, prompt: str | None) -> None:
    """With a `prompt` of its own the run need not have passed: it did another job than its task's."""
    run = StoredRun.open(folder)
    if not run.result:
        raise UsageError(f"{folder.name} is still open. Finish it first.")
    if not prompt and not run.result.passed:
        raise UsageError(f"{folder.name} did not pass. If it did another job well, say which with --prompt.")
    gold = [{"tool": call.tool, "arguments": call.input} for call in run.calls if _took_effect(call)]
    form = {} if prompt else load_form(run.task["asks"])
    members: dict[str, Any] = {
        "start": run.start["changes"],
        "expected": _answer(form, run.answer, _world_after(run, suite)),
    }
    members["offers"] = run.start.get("offered")
    members["expects_no_change"] = not form and not run.changes
    members["max_tool_calls"] = max(run.config["maxToolCalls"] or 0, len(gold)) if len(gold) > 50 else None
    code = _TASK.format(
        imports=", ".join(sorted({"GoldTask", *(type(part).__name__ for part in form.values())})),
        package=suite.environment.package,
        world=suite.environment.world_class.__name__,
        name=task.class_name,
        id=literal(task.id),
        title=literal(task.title, 1, 8),
        prompt=literal(prompt or _own_words(run.task["prompt"], suite, form), 1, 9),
    )
    if form:
        parts = "".join(f"        {literal(name)}: {_constructor(part)},\n" for name, part in form.items())
        code += f"    asks = {{\n{parts}    }}\n"
    code += "".join(f"    {name} = {literal(value, 1, len(name) + 3)}\n" for name, value in members.items() if value)
    create_files({task.file: f"{code}\n{_GOLD_COMMENT}    gold = {literal(gold, 1, 7)}\n"})


def _took_effect(call: StoredCall) -> bool:
    """Reads count, so that the solution finds its ids as an agent must. So does a write whose reply was lost."""
    return bool(call.changes) or not call.is_error


def _world_after(run: StoredRun, suite: Suite) -> World:
    rebuilt = rebuild(suite, run.events)
    for was, now in zip(run.calls, StoredRun(rebuilt.events(), None).calls, strict=True):
        if _took_effect(was) and not _took_effect(now):
            raise UsageError(
                f"The run does not fit today's {suite.environment.name}: {now.tool} now answers {now.output}"
            )
    return rebuilt.world


def _answer(form: dict[str, Part], text: str, world: World) -> dict[str, Any]:
    try:
        said = read_answer(text, form, world.names_in) if form else {}
    except Unreadable as reason:
        raise UsageError(str(reason)) from None
    numeric = {name for name, part in form.items() if hasattr(part, "to")}
    return {
        name: float(value) if name in numeric else sorted(value) if isinstance(value, frozenset) else to_json(value)
        for name, value in said.items()
    }


def _own_words(prompt: str, suite: Suite, form: dict[str, Part]) -> str:
    """The prompt without the paragraphs that the engine adds to every task."""
    return suite.without_notes(prompt.removesuffix(f"\n\n{instruction(form)}"))


def _constructor(part: Part) -> str:
    settings = {name: to_json(value) for name, value in vars(part).items() if name not in ("kind", "what")}
    arguments = [literal(part.what), *(f"{name}={literal(value)}" for name, value in settings.items() if value)]
    return f"{type(part).__name__}({', '.join(arguments)})"
