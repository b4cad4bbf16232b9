"""Whether a world that mirrors a real server still looks like it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.places import Place, place_of
from silo_mcp.authoring.validation.plays import Step
from silo_mcp.errors import AuthorError
from silo_mcp.project.environment import Environment
from silo_mcp.project.tool_listing import read_tool_listing
from silo_mcp.text import listing
from silo_mcp.world.diff import differences, show_value
from silo_mcp.world.schemas import checker
from silo_mcp.world.tools import Tool


def drift_findings(environment: Environment) -> Iterator[Finding]:
    for tool in environment.tools.values():
        if problems := listing(_mismatches(tool), separator="; "):
            yield Finding("mirror.parameters", f"In {tool.name}, {problems}.", place_of(tool.function), tool.name)
    for server in environment.servers.values():
        yield from _listing_findings(server.tools, environment.listing_file(server.name))


def misfit_results(tool: Tool, steps: Iterable[Step]) -> Iterator[Finding]:
    """The first result that breaks the tool's own `outputSchema`."""
    if not (schema := (tool.declaration.listing or {}).get("outputSchema")):
        return
    violations = checker(schema)
    for step in (step for step in steps if not step.outcome.is_error):
        content = step.outcome.to_mcp().get("structuredContent")
        problems = ["It has no structured content."] if content is None else [v.message for v in violations(content)]
        if problems:
            message = f"A result of {tool.name} breaks its outputSchema. {listing(problems, 3, ' ')}"
            yield Finding("mirror.output", message, place_of(tool.function), tool.name, calls=[step.to_json()])
            return


def _listing_findings(tools: dict[str, Tool], file: Path) -> Iterator[Finding]:
    if not file.exists():
        return
    try:
        saved = {tool["name"]: tool for tool in read_tool_listing(file)}
    except AuthorError as error:
        yield Finding("mirror.drift", error.message, Place(file))
        return
    lines = list(enumerate(file.read_text(encoding="utf-8-sig").splitlines(), 1))
    for name in saved:
        if name not in tools:
            place = Place(file, next((number for number, line in lines if f'"{name}"' in line), None))
            yield Finding("mirror.drift", f"{name} is in {file.name}, but the world lacks it.", place, name)
    for name, tool in tools.items():
        if name not in saved:
            yield Finding("mirror.drift", f"{name} is not in {file.name}.", place_of(tool.function), tool.name)
        elif drift := listing(_drift(tool, saved[name], file), 4, "; "):
            yield Finding("mirror.drift", f"{name} has drifted: {drift}.", place_of(tool.function), tool.name)


def _drift(tool: Tool, saved: dict[str, Any], file: Path) -> Iterator[str]:
    theirs, ours = ({"description": ""} | _comparable(entry) for entry in (saved, tool.listed()))
    if tool.declaration.listing is None:
        # Our own annotations are no drift from a server that has none, but they cannot stand in for more.
        if rest := [key for key in theirs if key not in ("name", "description", "inputSchema", "annotations")]:
            yield f"it has no listing= with the {listing(rest)} of {file.name}"
        stated = {hint: value for hint, value in ours["annotations"].items() if hint in saved.get("annotations", ())}
        theirs = {key: value for key, value in ({"annotations": {}} | theirs).items() if key not in rest}
        ours["annotations"] = stated
    for path, old, new in differences(theirs, ours | {"name": tool.own_name}):
        yield f"{'.'.join(path)} is {show_value(new, 100)}, but {show_value(old, 100)} in {file.name}"


def _comparable(schema: Any) -> Any:
    """The order of `required` means nothing."""
    if not isinstance(schema, dict):
        return schema
    return {
        key: sorted(value, key=str) if key == "required" and isinstance(value, list) else _comparable(value)
        for key, value in schema.items()
    }


def _mismatches(tool: Tool) -> Iterator[str]:
    given = tool.declaration.input_schema
    if given is None:
        return
    published, taken = given.get("properties", {}), tool.parameters.schema()["properties"]
    lacking = [] if tool.parameters.takes_others else [name for name in published if name not in taken]
    yield from (f"{name} is published but the function does not take it" for name in lacking)
    for name, own in taken.items():
        if name not in published:
            yield f"the function takes {name}, which is not published"
            continue
        if name not in given.get("required", ()) and name not in tool.parameters.defaults:
            yield f"{name} is published as optional but has no default"
        theirs, ours = isinstance(published[name], dict) and published[name].get("type"), own.get("type")
        if isinstance(theirs, str) and ours and theirs != ours and (theirs, ours) != ("integer", "number"):
            yield f"{name} is published as {theirs} but taken as {ours}"
