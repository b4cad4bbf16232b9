"""A large data file is read in pieces, and may wait on a shelf. Its table must be the same as if it were read whole."""

import json
import shutil

import pytest

from silo_mcp.errors import AuthorError
from silo_mcp.project import data_files
from silo_mcp.project.environment import Environment
from silo_mcp.project.locate import BUNDLED, Location
from silo_mcp.project.suite import Suite
from silo_mcp.runs.events import Request
from silo_mcp.runs.run import Run
from tests.support import DESK


@pytest.fixture
def all_large(monkeypatch):
    def from_now_on():
        monkeypatch.setattr(data_files, "LARGE_FILE_BYTES", 0)
        monkeypatch.setattr(data_files, "_PIECE", 100)
        monkeypatch.setattr(data_files, "_BATCH", 64)

    return from_now_on


def contents(world):
    tables = {spec.name: world.table(spec.name) for spec in world.blueprint.tables}
    return {name: [(repr(row), row.model_fields_set) for row in table] for name, table in tables.items()}


def played(suite, task):
    run = Run.open(suite, Request(task, 1))
    result = run.finish(run.solve())
    seen = [(event["output"], event["changes"]) for event in run.events() if event["type"] == "tool_result"]
    return run.start["changes"], seen, result


@pytest.mark.parametrize("shelve", [False, True])
def test_a_world_read_in_pieces_plays_as_one_read_whole(all_large, shelve):
    whole = Suite.load("erp", BUNDLED)
    all_large()
    pieced = Suite.load("erp", BUNDLED, shelve=shelve)
    for task in list(whole.tasks)[::4]:
        assert played(pieced, task) == played(whole, task)
    assert contents(pieced.environment.world()) == contents(whole.environment.world())


def test_a_shelved_table_makes_only_the_records_near_those_asked_for(all_large):
    all_large()
    events = Environment(Location("erp", BUNDLED), shelve=True).world().audit_events
    key = list(events.seed.rows)[500]
    assert events.where(id=key) == [events[key]]
    assert events[key] is events.get(key)
    assert len(events) > 1000
    assert len(events.seed.rows._blocks) == 1


@pytest.mark.parametrize("shelve", [False, True])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda rows: json.dumps(rows)[:-1], "not UTF-8 JSON"),
        (lambda rows: json.dumps(rows)[:-1] + ",]", "not UTF-8 JSON"),
        (lambda rows: json.dumps(rows) + "[]", "not UTF-8 JSON"),
        (lambda rows: json.dumps(rows).replace("}, {", "} {"), "not UTF-8 JSON"),
        (lambda rows: json.dumps(rows[0]), "must hold a JSON array"),
        (lambda rows: json.dumps([*rows, rows[0]]), "these repeat: USR-001"),
        (lambda rows: json.dumps([rows[0], rows[1] | {"name": 7}]), "record 2, name"),
    ],
)
def test_a_damaged_large_file_is_refused_with_its_cause(all_large, tmp_path, shelve, damage, cause):
    shutil.copytree(DESK / "worlds", tmp_path / "worlds")
    file = tmp_path / "worlds" / "desk" / "data" / "users.json"
    file.write_text(damage(json.loads(file.read_bytes())), encoding="utf-8")
    all_large()
    with pytest.raises(AuthorError, match=cause):
        Environment(Location("desk", tmp_path), shelve=shelve).load_data()
