"""Plausible arguments for any tool, built from its schema and the world's real ids."""

import math
from collections.abc import Mapping, Sequence
from datetime import timedelta
from random import Random
from typing import Any

from silo_mcp.authoring.validation.slots import Slot, slots_of
from silo_mcp.world.records import Json, key_of
from silo_mcp.world.tools import Tool
from silo_mcp.world.world import World


class Sampler:
    """`favoured` holds, by table, keys to use in place of any others."""

    def __init__(self, world: World, rng: Random, favoured: Mapping[str, Sequence[Any]] | None = None) -> None:
        self.world, self.rng, self.favoured = world, rng, favoured or {}

    def arguments(self, tool: Tool, optional: float = 0.3) -> dict[str, Json]:
        """The required arguments, and each of the others with the chance `optional`."""
        return self._object(slots_of(tool), optional)

    def value(self, slot: Slot) -> Json:
        schema, rng = slot.schema, self.rng
        kind = schema.get("type")
        if "anyOf" in schema:
            return self.value(Slot(slot.name, rng.choice(schema["anyOf"]), slot.annotation))
        if "enum" in schema:
            return rng.choice(schema["enum"])
        if kind == "object":
            return self._object(slot, 0.3)
        if kind == "array":
            return [self.value(slot.item) for _ in range(max(schema.get("minItems", 1), rng.choice((1, 1, 2))))]
        if kind == "boolean":
            return rng.random() < 0.5
        if (slot.target or slot.named_like_a_key) and (keys := self._keys(slot)):
            return rng.choice(keys)
        if kind in ("integer", "number"):
            low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf) + 1)
            high = schema.get("maximum", schema.get("exclusiveMaximum", math.inf) - 1)
            return min(max(rng.choice((1, 1, 2, 5, 40, 750)), low), high)
        return self._text(slot)

    def _object(self, slot: Slot, optional: float) -> dict[str, Json]:
        required = slot.schema.get("required", ())
        chosen = [field for name, field in slot.fields.items() if name in required or self.rng.random() < optional]
        return {field.name: self.value(field) for field in chosen}

    def _keys(self, slot: Slot) -> Sequence[Any]:
        if slot.target:
            table = self.world.blueprint.table(slot.target).name
        elif likely := slot.likely_tables(self.world):
            named = slot.is_named_after(likely[0], self.world)
            table = likely[0] if named else self.rng.choice(list(self.favoured) or likely)
        else:
            return ()
        return self.favoured.get(table) or [key_of(row) for row in self.world.table(table)]

    def _text(self, slot: Slot) -> str:
        moment = self.world.now + timedelta(days=self.rng.choice((0, 0, 1, 9, 30, -3)))
        form, name = slot.schema.get("format"), slot.name.casefold()
        if form == "date-time":
            return moment.isoformat()
        if form == "date" or name.endswith("date"):
            return moment.date().isoformat()
        number = self.rng.randrange(1000)
        return f"sample{number}@mail.example" if "mail" in name else f"Sample text {number}"
