"""Projects that hold a bundled world with more data."""

import json
import re
import shutil
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from silo_mcp.project.environment import Environment
from silo_mcp.project.locate import BUNDLED, Location

_NUMBERED_KEY = re.compile(r"\b[A-Z]+-\d+\b")


def enlarged(project: Path, world: str, factor: int) -> Path:
    """`factor` companies side by side: each record with a numbered key is copied, and refers to copies."""
    _copy(project, world)
    environment = Environment(Location(world, project))
    tables = {
        spec: json.loads(path.read_bytes())
        for spec in environment.blueprint.tables
        if (path := environment.data_file(spec)).exists()
    }
    key_names = {spec: spec.record.model_fields[spec.record.__key__].alias or spec.record.__key__ for spec in tables}
    keys = {row[key_names[spec]] for spec, rows in tables.items() for row in rows}
    for spec, rows in tables.items():
        key = key_names[spec]
        originals = json.dumps([row for row in rows if keys.intersection(_NUMBERED_KEY.findall(str(row[key])))])
        for number in range(1, factor):
            # A suffix leaves generated keys as they were, so calls recorded in the small world still apply.
            copies = json.loads(_with_suffix(originals, keys, f"-{number}"))
            rows += [_renamed(copy, copy[key]) for copy in copies]
        environment.data_file(spec).write_text(json.dumps(rows), encoding="utf-8")
    return project


def _renamed(row: dict[str, Any], key: str) -> dict[str, Any]:
    """A search for an original by its name must still find only the original."""
    names = {"name": f"Copy {key}", "email": f"{key.lower()}@copy.example"}
    return row | {field: value for field, value in names.items() if field in row}


def _with_suffix(text: str, keys: set[Any], suffix: str) -> str:
    return _NUMBERED_KEY.sub(lambda found: found[0] + suffix if found[0] in keys else found[0], text)


def with_more_deals(project: Path, more: int) -> Path:
    """The CRM with more rows in the table that TASK-002 reads and writes. The leaver's book stays the same."""
    path = _copy(project, "crm") / "data" / "opportunities.json"
    deals = json.loads(path.read_bytes())
    others = islice(cycle([deal for deal in deals if deal["ownerId"] != "USR-004"]), more)
    deals += [deal | {"id": f"OPP-{number}"} for number, deal in enumerate(others, 1000)]
    path.write_text(json.dumps(deals), encoding="utf-8")
    return project


def _copy(project: Path, world: str) -> Path:
    for part in ("tasks", "worlds"):
        shutil.copytree(BUNDLED / part / world, project / part / world)
    return project / "worlds" / world
