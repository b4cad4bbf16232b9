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
from silo_mcp.runs.closing import changes_in
from silo_mcp.runs.folder import RESULT, TRACE, read_json
from silo_mcp.runs.trace import Event, first, read_trace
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
    if not (folder / RESULT).exists():
        raise UsageError(f"{folder.name} is still open. Finish it first.")
    if not prompt and not read_json(folder / RESULT)["passed"]:
        raise UsageError(f"{folder.name} did not pass. If it did another job well, say which with --prompt.")
    events = read_trace(folder / TRACE)
    start, gold = events[0], _effective_calls(events)
    world = _replay(suite, start, gold)
    form = {} if prompt else load_form(start["task"]["asks"])
    members: dict[str, Any] = {"start": start["changes"], "expected": _answer(form, events, world)}
    members["expects_no_change"] = not form and not changes_in(events)
    members["max_tool_calls"] = max(start["config"]["maxToolCalls"], len(gold)) if len(gold) > 50 else None
    code = _TASK.format(
        imports=", ".join(sorted({"GoldTask", *(type(part).__name__ for part in form.values())})),
        package=suite.environment.package,
        world=suite.environment.world_class.__name__,
        name=task.class_name,
        id=literal(task.id),
        title=literal(task.title, 1, 8),
        prompt=literal(prompt or _own_words(start["task"]["prompt"], suite, form), 1, 9),
    )
    if form:
        parts = "".join(f"        {literal(name)}: {_constructor(part)},\n" for name, part in form.items())
        code += f"    asks = {{\n{parts}    }}\n"
    code += "".join(f"    {name} = {literal(value, 1, len(name) + 3)}\n" for name, value in members.items() if value)
    create_files({task.file: f"{code}\n{_GOLD_COMMENT}    gold = {literal(gold, 1, 7)}\n"})


def _effective_calls(events: list[Event]) -> list[dict[str, Any]]:
    """Reads stay, so that the solution finds its ids as an agent must. A lost reply still took effect."""
    inputs = {event["callId"]: event["input"] for event in events if event["type"] == "tool_call"}
    results = (event for event in events if event["type"] == "tool_result")
    kept = (result for result in results if result["changes"] or not result["isError"])
    return [{"tool": result["tool"], "arguments": inputs[result["callId"]]} for result in kept]


def _replay(suite: Suite, start: Event, gold: list[dict[str, Any]]) -> World:
    world, misfit = suite.environment.world(), f"The run does not fit today's {suite.environment.name}"
    try:
        world.apply(start["changes"])
    except Exception as error:
        raise UsageError(f"{misfit}: its starting changes fail. {error}") from None
    for call in gold:
        if (outcome := world.call(call["tool"], call["arguments"])).is_error:
            raise UsageError(f"{misfit}: {call['tool']} now answers {outcome.output}")
    return world


def _answer(form: dict[str, Part], events: list[Event], world: World) -> dict[str, Any]:
    try:
        said = (
            read_answer((first(events, "agent_output") or {}).get("output", ""), form, world.names_in) if form else {}
        )
    except Unreadable as reason:
        raise UsageError(str(reason)) from None
    numeric = {name for name, part in form.items() if hasattr(part, "to")}
    return {
        name: float(value) if name in numeric else sorted(value) if isinstance(value, frozenset) else to_json(value)
        for name, value in said.items()
    }


def _own_words(prompt: str, suite: Suite, form: dict[str, Part]) -> str:
    """The prompt without the paragraphs that the engine adds to every task."""
    for added in (instruction(form) if form else None, suite.environment.options.prompt_note):
        prompt = prompt.removesuffix(f"\n\n{added}") if added else prompt
    return prompt


def _constructor(part: Part) -> str:
    settings = {name: to_json(value) for name, value in vars(part).items() if name not in ("kind", "what")}
    arguments = [literal(part.what), *(f"{name}={literal(value)}" for name, value in settings.items())]
    return f"{type(part).__name__}({', '.join(arguments)})"
