"""What a run did to the world, without what may rightly differ: prose, bookkeeping, generated keys and the clock."""

import json
from collections import Counter
from typing import Any

from silo_mcp.authoring.validation.slots import field_annotations, model_in
from silo_mcp.caching import per_class
from silo_mcp.grading.conduct import Conduct
from silo_mcp.world.diff import SCALARS, Change, RowChange, net_changes
from silo_mcp.world.fields import BOOKKEEPING, FREE_TEXT, has_mark
from silo_mcp.world.records import Json, wire_names
from silo_mcp.world.world import World

Effects = Counter[tuple[str, str, Any, str]]
"""Counts of (operation, table, key, fields as JSON). An added row's key is None."""


def effects_of(
    world: World, calls: list[list[Change]], generated: list[tuple[str, Any]], conduct: Conduct[Any]
) -> Effects:
    """A slip that was cancelled is no effect."""
    masks = {key: "(new)" for _, key in generated if isinstance(key, str)}
    for change in (change for changes in calls for change in changes if change["table"] == SCALARS):
        if change["op"] == "update":
            masks |= {side["now"]: "(now)" for side in (change["before"], change["after"]) if "now" in side}
    effects = Effects()
    for row in net_changes(enumerate(calls)):
        fields = telling_fields(world, row)
        is_slip = row.op == "add" and conduct.is_cancelled(world, world.table(row.table)[row.key])
        if fields is not None and not is_slip:
            if (row.table, row.key) in generated:
                record = world.blueprint.table(row.table).record
                fields.pop(wire_names(record)[record.__key__], None)
            text = json.dumps(_masked(fields, masks), sort_keys=True)
            effects[row.op, row.table, None if row.op == "add" else row.key, text] += 1
    return effects


def telling_fields(world: World, row: RowChange) -> dict[str, Json] | None:
    """The new values that a check should care about; None if the whole change is of no account."""
    spec = world.blueprint.table(row.table)
    if spec.bookkeeping:
        return None
    after: dict[str, Json] = _stripped(row.after or {}, spec.record)
    if row.op != "update":
        return after
    before = _stripped(row.before, spec.record)
    if row.table == SCALARS:
        after.pop("now", None)
    return {name: value for name, value in after.items() if value != before.get(name)} or None


def _stripped(value: Json, model: type | None) -> Json:
    if model is None or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        return [_stripped(item, model) for item in value]
    ignored, nested = _shape(model)
    if not value.keys() <= ignored | nested.keys():  # A map of models.
        return {key: _stripped(item, model) for key, item in value.items()}
    return {name: _stripped(item, nested[name]) for name, item in value.items() if name not in ignored}


@per_class
def _shape(model: type) -> tuple[set[str], dict[str, type | None]]:
    fields = field_annotations(model)
    ignored = {name for name, hint in fields.items() if has_mark(hint, FREE_TEXT) or has_mark(hint, BOOKKEEPING)}
    return ignored, {name: model_in(hint) for name, hint in fields.items()}


def _masked(value: Json, masks: dict[str, str]) -> Json:
    if isinstance(value, dict):
        return {masks.get(name, name): _masked(item, masks) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, masks) for item in value]
    return masks.get(value, value)
