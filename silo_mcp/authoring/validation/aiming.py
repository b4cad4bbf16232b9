"""Finding calls by trial: those that act on a given record, and those that undo what others did."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from silo_mcp.authoring.validation.bench import Bench
from silo_mcp.authoring.validation.effects import telling_fields
from silo_mcp.authoring.validation.plays import Row, Step, as_graded
from silo_mcp.authoring.validation.sampling import Sampler
from silo_mcp.authoring.validation.slots import Slot, slots_of
from silo_mcp.kit.refusals import OTHER
from silo_mcp.project.environment import Environment
from silo_mcp.world.diff import SCALARS, net_changes
from silo_mcp.world.records import Json, to_json
from silo_mcp.world.tools import Tool
from silo_mcp.world.world import World

_MOST_UNDOING_CALLS = 5
_MOST_ROWS_AIMED_AT = 3


def tools_for(bench: Bench, table: str) -> list[tuple[Tool, Slot]]:
    """Each writing tool that the task offers, with a parameter that may take a key of `table`."""
    return [(tool, slot) for tool, slot in _writers_of(bench.suite.environment, table) if tool.name in bench.tools]


@cache
def _writers_of(environment: Environment, table: str) -> list[tuple[Tool, Slot]]:
    world = environment.world()

    def takes(slot: Slot) -> bool:
        if slot.target:
            return world.blueprint.table(slot.target).name == table
        return slot.named_like_a_key and (
            slot.is_named_after(table, world) or not slot.is_named_after(slot.likely_tables(world)[0], world)
        )

    writers = (tool for tool in environment.tools.values() if not tool.read_only)
    return [(tool, slot) for tool in writers for slot in slots_of(tool).fields.values() if takes(slot)]


def calls_on(sampler: Sampler, tool: Tool, target: Slot, key: Any, hints: Mapping[str, Json], words: str) -> list[Step]:
    """The plainest call on that record, and then that call with each other parameter given in turn.

    `hints` are values to prefer, by the name of a field or parameter, and `words` fills in for prose.
    """
    root = slots_of(tool)
    others = [slot for slot in root.fields.values() if slot is not target]

    def hinted(slot: Slot) -> list[Json]:
        names = sorted(hints, key=lambda name: name != slot.name)
        return [hints[name] for name in names if slot.name.casefold().endswith(name.casefold())][:1]

    def options(slot: Slot) -> list[Json]:
        kind = slot.schema.get("type")
        if "enum" in slot.schema:
            return sorted(slot.schema["enum"], key=lambda option: option != OTHER)
        if kind == "boolean":
            return [False, True]
        if slot.target or slot.named_like_a_key or "format" in slot.schema:
            return []
        if kind == "array" and slot.item.schema.get("type") == "string":
            return [slot.item.schema.get("enum", ["reviewed"])[:1]]
        return [words if slot.free_text else "reviewed"] if kind == "string" else []

    required = [slot for slot in others if slot.name in root.schema.get("required", ())]
    plain = {slot.name: (hinted(slot) or options(slot) or [sampler.value(slot)])[0] for slot in required}
    plain[target.name] = [key] if target.schema.get("type") == "array" else key
    attempts = [plain, *(plain | {slot.name: value} for slot in others for value in hinted(slot) + options(slot))]
    return [Step(tool.name, one) for number, one in enumerate(attempts) if one not in attempts[:number]]


def tried(world: World, step: Step) -> Step:
    """The call with the outcome that it would have."""
    return replace(step, outcome=world.fork().call(step.tool, step.arguments))


def undoing(bench: Bench, start: World, done: list[Step]) -> list[Step]:
    """Calls that take back as much as can be of what was `done` to `start`."""
    found, left = list[Step](), _residue(bench, start, done)
    own, given = set(left), {name: value for step in done for name, value in step.arguments.items()}

    def distance(rows: dict[Row, dict[str, Json]]) -> tuple[int, int]:
        """What remains of the act, and then what undoing it has added."""
        return sum(len(rows[row]) + 1 for row in own & rows.keys()), len(rows.keys() - own)

    while len(found) < _MOST_UNDOING_CALLS and (remaining := distance(left)[0]):
        world, best, nearest = as_graded(start, [*done, *found]), None, (remaining, 0)
        for step in (tried(world, candidate) for candidate in _reversals(bench, world, left, given)):
            if step.outcome.changes and (now := distance(_residue(bench, start, [*done, *found, step]))) < nearest:
                best, nearest = step, now
                if not any(now):
                    break
        if not best:
            break
        found.append(replace(best, note="undoes it"))
        left = _residue(bench, start, [*done, *found])
    return found


def _residue(bench: Bench, start: World, steps: list[Step]) -> dict[Row, dict[str, Json]]:
    """The rows that still differ, each with the old values of its changed fields."""
    left, world = {}, as_graded(start, steps)
    for row in net_changes(enumerate(step.outcome.changes for step in steps)):
        fields = telling_fields(world, row)
        if fields is None or row.table == SCALARS:
            continue
        if row.op != "add":
            left[row.table, row.key] = {name: (row.before or {}).get(name) for name in fields}
        elif not bench.conduct.is_cancelled(world, world.table(row.table)[row.key]):
            left[row.table, row.key] = {}
    return left


def _reversals(bench: Bench, world: World, left: dict[Row, dict[str, Json]], given: dict[str, Json]) -> Iterator[Step]:
    sampler = Sampler(world, bench.rng)
    rows = [row for row in reversed(left) if any(slot.target for _, slot in tools_for(bench, row[0]))]
    for table, key in (rows or list(left))[:_MOST_ROWS_AIMED_AT]:
        if record := world.table(table).get(key):
            old = left[table, key]
            hints = given | (old or to_json(record))
            for tool, slot in tools_for(bench, table):
                yield from calls_on(sampler, tool, slot, key, hints, "This was entered by mistake.")
