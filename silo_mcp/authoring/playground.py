"""Trying a world by hand: its starting state, and arguments as they are typed in a shell."""

import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from silo_mcp.errors import UsageError
from silo_mcp.project.environment import Environment
from silo_mcp.project.locate import locate
from silo_mcp.project.suite import Suite
from silo_mcp.text import one_line
from silo_mcp.world.errors import NotFound
from silo_mcp.world.records import key_of
from silo_mcp.world.schemas import Schema
from silo_mcp.world.table import Table
from silo_mcp.world.world import World, offer_only


def starting_world(
    name: str, project: Path, task: str | None = None, seed: int = 0, size: int = 1
) -> tuple[Environment, World]:
    """The world as its data files describe it or, with `task`, as that task's agent would find it."""
    if (seed or size > 1) and task is None:
        raise UsageError(f"{'--seed' if seed else '--size'} varies a task, so it needs --task.")
    # What a world prints while it loads must not end up in a command's JSON.
    with redirect_stdout(sys.stderr):
        environment = Environment(locate(name, project))
        environment.load_data()
        world = environment.world()
        if task is not None:
            suite = Suite(environment)
            world.apply(suite.situation(task, seed, size).changes)
            offer_only(world, environment.offer(suite.offered(task)))
    return environment, world


def read_arguments(words: Sequence[str], schema: Schema) -> dict[str, Any]:
    """JSON objects and `key=value` pairs. A value is JSON unless its parameter takes text, so `007` stays `007`."""
    arguments: dict[str, Any] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if word.lstrip().startswith("{"):
            try:
                given = json.loads(word)
            except (ValueError, RecursionError) as error:
                raise UsageError(f"The arguments are not JSON: {error}. You can also write key=value.") from None
        elif equals:
            given = {name: _value(text, schema.get("properties", {}).get(name, {}))}
        else:
            raise UsageError(f"An argument is key=value or a JSON object, not '{one_line(word)}'.")
        if repeated := given.keys() & arguments.keys():
            raise UsageError(f"{one_line(min(repeated))} is given twice.")
        arguments |= given
    return arguments


def _value(text: str, schema: Any) -> Any:
    options = [schema, *schema.get("anyOf", ())] if isinstance(schema, dict) else []
    if not any("string" in option.get("type", "") for option in options):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text


def find_record(table: Table[Any], key: str) -> Any:
    """The record with a key as it is typed, where a number is text too."""
    try:
        return next((row for row in table if str(key_of(row)) == key), None) or table[table.resolve(key)]
    except NotFound as error:
        raise UsageError(error.message) from None
