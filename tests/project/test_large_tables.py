"""A large data file is read in pieces, and may wait on a shelf. Its table must be the same as if it were read whole."""

import json
import shutil
import subprocess
import sys

import pytest

from silo_mcp.errors import AuthorError
from silo_mcp.project import data_files
from silo_mcp.project.environment import Environment
from silo_mcp.project.locate import BUNDLED, Location
from silo_mcp.project.suite import Suite
from silo_mcp.runs.events import Request
from silo_mcp.runs.run import Run
from tests.agents.batches import batch
from tests.mishaps import graded_once, posix
from tests.serving import RawStdio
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
        (lambda rows: json.dumps([rows[0] | {"name": "half of \ud83d"}]), "not UTF-8 JSON"),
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


CENSUS = """
import copy
from silo_mcp import Task, goal
from worlds.desk.model import Desk

class Census(Task[Desk]):
    id, title, prompt, expects_no_change = "CENSUS", "Count them", "Do nothing.", True

    @classmethod
    def arrange(cls, desk, rng):
        desk.users.update(desk.users.one(name="Zoë 李😀 7"), name="Zoë 李😀 19999")
        desk.users.remove("BIG-8")
        return cls()

    def verify(self, before, after, answer):
        twins = [user.id for user in after.users.where(name="Zoë 李😀 19999")]
        names = [user.name for user in copy.deepcopy(after.users) if user.id.startswith("BIG")]
        expected = [f"Zoë 李😀 {19999 if number == 7 else number}" for number in range(20_000) if number != 8]
        return [goal("All are there", twins == ["BIG-7", "BIG-19999"] and names == expected)]

    def solve(self, call):
        pass
"""


@pytest.fixture
def crowded(tmp_path):
    """A project whose file of users is really large, and is saved as Windows would save it."""
    project = shutil.copytree(DESK, tmp_path / "project")
    file = project / "worlds" / "desk" / "data" / "users.json"
    users = json.loads(file.read_bytes())
    users += [users[0] | {"id": f"BIG-{number}", "name": f"Zoë 李😀 {number}"} for number in range(20_000)]
    file.write_text(json.dumps(users, ensure_ascii=False, indent=1), encoding="utf-8-sig", newline="\r\n")
    assert file.stat().st_size > data_files.LARGE_FILE_BYTES
    (project / "tasks" / "desk" / "census.py").write_text(CENSUS, encoding="utf-8")
    return project


def test_a_task_sees_the_same_large_table_under_serve_and_run(crowded, runs_dir):
    task = "--env", "desk", "--project", crowded, "--task", "CENSUS"
    with RawStdio(runs_dir, *task) as server:
        run_id = server.call("submit_answer", answer="Done.")["runId"]
    assert graded_once(runs_dir, run_id) == ("pass", "completed")
    assert batch(*task, "--agent", "reference")["passed"] == 1


@posix
def test_threads_and_a_forked_child_may_read_a_shelf_together(crowded):
    program = """
import os, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from silo_mcp.project.environment import Environment
from silo_mcp.project.locate import Location

users = Environment(Location("desk", Path(sys.argv[1])), shelve=True).world().users
keys = [f"BIG-{number}" for number in range(20_000)]
users[keys[0]]
if not os.fork():
    os._exit(users[keys[9000]].id != keys[9000])
status = os.wait()[1]
with ThreadPoolExecutor(4) as threads:
    print(status, *threads.map(lambda _: [users[key].id for key in keys] == keys, range(4)))
"""
    done = subprocess.run([sys.executable, "-c", program, crowded], capture_output=True, encoding="utf-8")
    assert done.stdout == "0 True True True True\n", done.stderr
