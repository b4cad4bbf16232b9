"""Other values that a careless agent could have given for one argument."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice
from typing import Any

from silo_mcp.authoring.validation.bench import Bench
from silo_mcp.authoring.validation.plays import Step
from silo_mcp.authoring.validation.slots import Route, Slot, leaves
from silo_mcp.authoring.validation.wording import fixes_day, leaves_figure_open, mentions, states_figure
from silo_mcp.world.records import Json, key_of

_DAY = re.compile(r"\d{4}-\d\d-\d\d(?![\d-])")
_MOST_COMPARED = 1000


@dataclass
class Alternatives:
    values: list[Json]
    exact: bool
    """The request fixes the value, so no other may pass. Otherwise checks may accept a range or a choice."""
    table: str | None = None
    """Where the values are keys."""
    days: bool = False


def alternatives(bench: Bench, step: Step, slot: Slot, value: Json) -> Alternatives:
    request = bench.request
    if table := slot.table_of(value, bench.reference.worlds[step]):
        return Alternatives(other_keys(bench, step, table, value), is_named(bench, table, value), table)
    if isinstance(value, list):
        return Alternatives([value[:-1], value[1:]] if len(value) > 1 else [], exact=True)
    if isinstance(value, bool):
        return Alternatives([not value], exact=True)
    if "enum" in slot.schema:
        others = [option for option in slot.schema["enum"] if option != value]
        return Alternatives(bench.rng.sample(others, len(others)), mentions(request, str(value).replace("_", " ")))
    if isinstance(value, int | float):
        if step.moves_clock and not states_figure(request, value):
            return Alternatives([], exact=False)
        return Alternatives(other_figures(value), not leaves_figure_open(request, value))
    if isinstance(value, str) and (day := _day_in(value)):
        exact = fixes_day(request, day)
        days = [f"{day + timedelta(days=shift)}{value[10:]}" for shift in (1, -1, 7, -7, 90, -90, 400)]
        return Alternatives(days if exact or not step.moves_clock else [], exact, days=True)
    if isinstance(value, str) and _was_given(bench, value):
        return Alternatives([other_text(value)], exact=True)
    return Alternatives([], exact=False)


def worth_changing(slot: Slot, value: Json) -> bool:
    return not (slot.free_text or value is None or isinstance(value, dict))


def subject_of(step: Step, route: Route) -> str:
    return ".".join([step.tool, *(part for part in route if isinstance(part, str))])


def is_named(bench: Bench, table: str, key: Any) -> bool:
    """Whether the request gives this record's key or name."""
    row, field = bench.before.table(table).get(key), bench.before.blueprint.table(table).named_by
    return mentions(bench.request, key) or bool(row and field and mentions(bench.request, getattr(row, field) or ""))


def other_keys(bench: Bench, step: Step, table: str, key: Any) -> list[Any]:
    """The likeliest to slip through come first: those that an allowance covers, and then look-alikes."""
    original = vars(bench.reference.worlds[step].table(table)[key])
    used = {value for write in bench.writes if write.tool == step.tool for value in leaves(write.arguments)}
    allowed = set(bench.allowed_keys.get(table, ())) - used

    def closeness(row: Any) -> tuple[bool, bool, int]:
        alike = sum(value == original[name] for name, value in vars(row).items())
        return key_of(row) in allowed, key_of(row) not in used, alike

    rows = sorted(islice(bench.before.table(table), _MOST_COMPARED), key=closeness, reverse=True)
    keys = [key_of(row) for row in rows if key_of(row) != key]
    return keys if len(keys) <= 24 else [*keys[:12], *bench.rng.sample(keys[12:], 12)]


def other_figures(figure: float) -> list[Json]:
    gap = max(1, round(abs(figure) / 10)) if abs(figure) >= 1 or not figure else abs(figure) / 2
    return [round(other, 6) for other in (figure + gap, figure - gap, figure + 20 * gap)]


def other_text(text: str) -> str:
    if re.fullmatch(r"\S+@\S+", text):
        return "someone.else@elsewhere.example"
    if re.search(r"\d", text):
        return re.sub(r"\d", lambda digit: str((int(digit[0]) + 1) % 10), text)
    return "Something else"


def _day_in(text: str) -> date | None:
    try:
        day = date.fromisoformat(text[:10]) if _DAY.match(text) else None
    except ValueError:
        return None
    return day if day and 2 < day.year < 9997 else None


def _was_given(bench: Bench, text: str) -> bool:
    """Text that the reference made up is its own wording, even where the parameter is not marked FreeText."""
    return bool(text) and (mentions(bench.request, text) or text in _texts_read(bench))


def _texts_read(bench: Bench) -> Iterator[Json]:
    return (
        value for step in bench.reference.steps if not step.outcome.changes for value in leaves(step.outcome.output)
    )
