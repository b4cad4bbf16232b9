"""Making the calls that were recorded on a real server again on its mirror."""

import re
from collections.abc import Iterator
from itertools import takewhile
from operator import eq
from pathlib import Path

from silo_mcp.authoring.validation.crashes import is_unwritten, tool_crash
from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.places import Place
from silo_mcp.authoring.validation.plays import Step
from silo_mcp.errors import AuthorError
from silo_mcp.project.environment import Environment
from silo_mcp.project.recordings import RecordedCall, read_recording, recording_files
from silo_mcp.redaction import REDACTED
from silo_mcp.text import listing, one_line
from silo_mcp.world.diff import show_value
from silo_mcp.world.records import Json
from silo_mcp.world.world import offer_only

_WILDCARD = re.compile(rf"\[any\]|{re.escape(REDACTED)}")
_ABSENT = object()
_CONTEXT = 30


def replay_findings(environment: Environment) -> Iterator[Finding]:
    for file in recording_files(environment.location):
        try:
            yield from _replay(environment, file)
        except AuthorError as error:
            yield Finding("mirror.recording", error.message, Place(file, error.line))


def _replay(environment: Environment, file: Path) -> Iterator[Finding]:
    """Each session starts from the world's data."""
    world = environment.world()
    for line, call in read_recording(file):
        name = call.get("server", environment.name)
        if name not in environment.servers:
            problem = f"The world has no server {one_line(name)}; it has {listing(environment.servers)}."
            raise AuthorError(problem, file, line)
        tools = environment.servers[name].tools
        tool = tools.get(call["tool"])
        if tool and is_unwritten(tool):
            if tool.read_only:
                continue
            return  # whatever differs from here on may only follow from the missing write
        offer_only(world, tools)
        step = Step(tool.name if tool else call["tool"], call["arguments"], world.call(call["tool"], call["arguments"]))
        if crash := tool_crash(environment, step):
            yield crash
        elif found := listing(_differences(_expected(call), step.outcome.to_mcp(), "error" in call), 4, "; "):
            message = f"{one_line(call['tool'])} differs from the real one: {found}."
            yield Finding("mirror.replay", message, Place(file, line), step.tool, calls=[step.to_json()])


def _expected(call: RecordedCall) -> dict[str, Json]:
    if "error" in call:
        return {"isError": True, "content": [{"type": "text", "text": call["error"].get("message")}]}
    result = {part: value for part, value in call["result"].items() if value is not None}
    return {"isError": False} | result


def _differences(real: dict[str, Json], ours: dict[str, Json], text_alone: bool) -> Iterator[str]:
    if real["isError"] != ours["isError"]:
        refusal: Json = next(iter((real if real["isError"] else ours).get("content", ())), {})
        who = "the real one refused and the mirror did not" if real["isError"] else "only the mirror refused"
        yield f"{who} ({show_value(refusal.get('text') if isinstance(refusal, dict) else refusal, 160)})"
        return
    for part in ("content",) if text_alone else ("content", "structuredContent"):
        yield from _unlike(real.get(part, _ABSENT), ours.get(part, _ABSENT), part)


def _unlike(real: Json, ours: Json, path: str) -> Iterator[str]:
    if isinstance(real, dict) and isinstance(ours, dict):
        for key in real | ours:
            yield from _unlike(real.get(key, _ABSENT), ours.get(key, _ABSENT), f"{path}.{key}")
    elif isinstance(real, list) and isinstance(ours, list):
        if len(real) != len(ours):
            yield f"{path} has {len(ours)} items, but {len(real)} were recorded"
        for position, pair in enumerate(zip(real, ours, strict=False)):
            yield from _unlike(*pair, f"{path}.{position}")
    elif not _matches(real, ours):
        if isinstance(real, str) and isinstance(ours, str):
            alike = sum(1 for _ in takewhile(bool, map(eq, real, ours)))
            start = max(alike - _CONTEXT, 0)
            real, ours = ("…" * bool(start) + text[start:] for text in (real, ours))
        yield f"{path} is {_shown(ours)}, but {_shown(real)} was recorded"


def _matches(real: Json, ours: Json) -> bool:
    if not isinstance(real, str) or not _WILDCARD.search(real):
        return bool(real == ours and isinstance(real, bool) == isinstance(ours, bool))
    if _WILDCARD.fullmatch(real):
        return ours is not _ABSENT
    first, *middle, last = _WILDCARD.split(real)
    if not isinstance(ours, str) or not ours.startswith(first):
        return False
    rest = ours.removeprefix(first)
    for piece in filter(None, middle):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return rest.endswith(last)


def _shown(value: Json) -> str:
    return (
        "nothing" if value is _ABSENT else one_line(repr(value), 100) if isinstance(value, str) else show_value(value)
    )
