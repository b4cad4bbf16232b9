"""Whether tools are portable and described, and behave when called."""

import re
from collections.abc import Iterator
from typing import Any, get_type_hints

from pydantic_core import to_json

from silo_mcp.authoring.validation.crashes import tool_crash
from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.integrity import Integrity
from silo_mcp.authoring.validation.places import place_of, place_of_task
from silo_mcp.authoring.validation.probes import Probe
from silo_mcp.authoring.validation.slots import field_annotations, model_in
from silo_mcp.errors import AuthorError
from silo_mcp.project.environment import Environment
from silo_mcp.project.suite import Suite
from silo_mcp.text import listing
from silo_mcp.world.schemas import Schema, checker
from silo_mcp.world.tools import Tool

MOST_TOOLS = 126
MOST_RESULT_BYTES = 10 * 1024
_TASK_TOOLS = ("get_task", "submit_answer")


def unusable_tools(environment: Environment) -> Iterator[Finding]:
    for tool in environment.tools.values():
        try:
            for key, schema in tool.listed().items():
                if key == "outputSchema" or (key == "inputSchema" and tool.declaration.input_schema):
                    checker(schema)
            tool.parameters.schema(lambda target: environment.blueprint.table(target).name)
        except Exception as error:
            yield Finding("tool.schema", AuthorError.caused_by(error).message, place_of(tool.function), tool.name)


def count_findings(suite: Suite) -> Iterator[Finding]:
    """What counts is what one agent is given, so a world may have any number if each task offers few enough."""
    environment = suite.environment
    offers = {task_id: suite.offered(task_id) for task_id in suite.tasks}
    sets: dict[str | None, list[str] | None] = {task: names for task, names in offers.items() if names is not None}
    if not offers or None in offers.values():
        sets[None] = None
    for task_id, names in sets.items():
        if len(tools := environment.offer(names)) > MOST_TOOLS:
            message = f"It offers {len(tools)} tools." if task_id else f"There are {len(tools)} tools."
            place = place_of_task(suite, task_id) if task_id else place_of(environment.world_class)
            mirrored = any(_mirrors(environment, tool) for tool in tools.values())
            yield Finding("tool.count", message, place, task=task_id, warning=mirrored)


def style_findings(environment: Environment) -> Iterator[Finding]:
    """For a tool that mirrors a real server, our conventions do not apply and clients' limits are only warnings."""
    for tool in environment.tools.values():
        mirrored = _mirrors(environment, tool)
        for rule, message in (*_client_limits(tool), *(() if mirrored else _conventions(tool))):
            yield Finding(rule, message, place_of(tool.function), tool.name, warning=mirrored)


def probe_findings(environment: Environment, integrity: Integrity, probe: Probe) -> Iterator[Finding]:
    tool, place = probe.tool, place_of(probe.tool.function)
    yield from filter(None, [next(filter(None, (tool_crash(environment, step) for step in probe.steps)), None)])
    writes = [step for step in probe.steps if step.outcome.changes]
    if damage := integrity.damage(probe.world, (change for step in writes for change in step.outcome.changes)):
        calls = [step.to_json() for step in writes]
        yield Finding("tool.integrity", f"After calls to {tool.name}: {damage}", place, tool.name, calls=calls)
    for step in probe.steps:
        size = len(to_json(step.outcome.output, inf_nan_mode="strings"))
        if size > MOST_RESULT_BYTES and step.arguments.keys().isdisjoint(tool.parameters.defaults):
            message, mirrored = f"{tool.name} returns {size:,} bytes by default.", _mirrors(environment, tool)
            yield Finding("tool.page-size", message, place, tool.name, calls=[step.to_json()], warning=mirrored)
            break


def _mirrors(environment: Environment, tool: Tool) -> bool:
    return tool.declaration.input_schema is not None or not environment.options.camel_case


def _client_limits(tool: Tool) -> Iterator[tuple[str, str]]:
    if tool.name in _TASK_TOOLS:
        yield "tool.name", f"{tool.name} is also the name of a task tool."
    elif not re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", tool.name):
        yield "tool.name", f"Some clients refuse the name {tool.name}."
    if tool.declaration.input_schema is None:
        flaws = [f"{path} {flaw}" for path, node in _nodes(tool.input_schema) if (flaw := _unportable(node))]
        if flaws:
            yield "tool.portable", f"In {tool.name}, {listing(flaws, separator='; ')}."


def _conventions(tool: Tool) -> Iterator[tuple[str, str]]:
    parameters = [(path, node) for path, node in _nodes(tool.input_schema) if not path.endswith("[]")]
    if not tool.description.strip():
        yield "tool.described", f"{tool.name} has no description."
    if bare := [path for path, node in parameters if not node.get("description")]:
        yield "tool.described", f"{tool.name} does not describe {listing(bare)}."
    names = [path.rpartition(".")[2] for path, _ in parameters]
    names += _field_names(get_type_hints(tool.function).get("return"), set())
    if wrong := [name for name in dict.fromkeys(names) if not re.fullmatch(r"[a-z][a-zA-Z0-9]*", name)]:
        yield "tool.camel-case", f"{tool.name} has names that are not camelCase: {listing(wrong)}."


def _field_names(annotation: Any, seen: set[Any]) -> Iterator[str]:
    if (model := model_in(annotation)) not in seen:
        seen.add(model)
        for name, inner in field_annotations(model).items():
            yield name
            yield from _field_names(inner, seen)


def _nodes(schema: Schema, path: str = "") -> Iterator[tuple[str, Schema]]:
    """Every parameter, nested field and list item."""
    inner = [(f"{path}.{name}".lstrip("."), node) for name, node in schema.get("properties", {}).items()]
    if schema.get("type") == "array" and "prefixItems" not in schema:
        inner.append((f"{path}[]", schema["items"]))
    for name, node in inner:
        yield name, node
        yield from _nodes(node, name)


def _unportable(node: Schema) -> str | None:
    if keyword := next((word for word in ("$ref", "oneOf", "allOf", "prefixItems") if word in node), None):
        return f"needs {keyword}"
    return None if all("type" in option for option in node.get("anyOf", [node])) else "has no type"
