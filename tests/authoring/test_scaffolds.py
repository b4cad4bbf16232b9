import ast
import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from silo_mcp import open_run
from silo_mcp.authoring.editing import create_files
from silo_mcp.authoring.new_task import add_task, name_task
from silo_mcp.authoring.new_tool import add_tool
from silo_mcp.authoring.new_world import from_template, place_for
from silo_mcp.authoring.playground import read_arguments
from silo_mcp.authoring.source import identifiers, literal
from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from tests.support import DESK, silo


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(DESK, tmp_path / "project", ignore=shutil.ignore_patterns("__pycache__"))


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*") if "__pycache__" not in path.parts}


def passes(env, task, project, seed=0):
    run = open_run(env, task, seed=seed, project=project, store=False)
    return run.finish(run.solve()).passed


def test_the_default_world_validates(tmp_path):
    silo("init", "shop", cwd=tmp_path)
    assert "OK shop" in silo("env", "validate", "--env", "shop", cwd=tmp_path).stdout


def test_a_copy_imports_its_own_world(project):
    from_template(place_for("mine", project), "desk")
    shutil.rmtree(project / "worlds" / "desk")
    source = (project / "tasks" / "mine" / "hand_over.py").read_text(encoding="utf-8")
    assert "from worlds.mine.model import" in source
    assert "worlds.desk" not in source
    assert passes("mine", "TASK-001", project, seed=3)


def test_a_world_without_tables_loads(tmp_path):
    from_template(place_for("bare", tmp_path), "empty")
    assert Suite.load("bare", tmp_path).environment.blueprint.tables == []


@pytest.mark.parametrize(
    "name", ["../out", "a/b", "a\\b", "..", "", "my-shop", "class", "nul", "9lives", "desk", "x\n"]
)
def test_a_bad_or_taken_name_writes_nothing(project, name):
    before = files_in(project.parent)
    with pytest.raises(UsageError, match=r"cannot name a world|already exists"):
        from_template(place_for(name, project), "blank")
    assert files_in(project.parent) == before


def test_a_mistyped_template_gets_the_nearest(project):
    with pytest.raises(UsageError, match="Did you mean desk"):
        from_template(place_for("mine", project), "dsk")


def test_a_write_that_fails_halfway_leaves_nothing(tmp_path):
    (tmp_path / "tasks").write_text("a file where a folder is needed", encoding="utf-8")
    before = files_in(tmp_path)
    with pytest.raises(OSError):
        create_files({tmp_path / "worlds" / "shop" / "model.py": "", tmp_path / "tasks" / "shop" / "one.py": ""})
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("command", [("task", "add", "x"), ("tool", "add", "x"), ("data", "import", "users", __file__)])
def test_a_bundled_world_is_not_edited(tmp_path, command):
    assert "init my_crm --template crm" in silo(*command, "--env", "crm", cwd=tmp_path, status=2).stderr


def test_a_new_task_takes_the_next_id_and_cannot_pass_until_it_is_written(project):
    prompt = 'Say "hi" to {everyone}.\nThen stop.'
    assert "TASK-003" in silo("task", "add", "Greet all", "--prompt", prompt, "--env", "desk", cwd=project).stdout
    run = open_run("desk", "TASK-003", project=project, store=False)
    assert run.prompt == f"{prompt}\n\nToday is Monday, 2026-03-16."
    assert run.finish().status == "error"
    assert (project / "tasks" / "desk" / "greet_all.py").exists()


@pytest.mark.parametrize("name", ["test_refunds", "desk", "task", "TASK-021"])
def test_a_task_loads_whatever_it_is_called(project, name):
    suite = Suite.load("desk", project)
    task = name_task(suite, name)
    add_task(suite, task, question=True)
    assert task.id == ("TASK-021" if name == "TASK-021" else "TASK-003")
    assert "Answer:" in Suite.load("desk", project).situation(task.id, 0).prompt


@pytest.mark.parametrize(
    ("name", "task_id", "message"),
    [("hand_over", None, "already exists"), ("other", "TASK-001", "already the id"), ("../up", None, "cannot name")],
)
def test_a_new_task_replaces_nothing(project, name, task_id, message):
    suite, before = Suite.load("desk", project), files_in(project)
    with pytest.raises(UsageError, match=message):
        add_task(suite, name_task(suite, name, task_id))
    assert files_in(project) == before


@pytest.mark.parametrize(("env", "name"), [("desk", "voidDeal"), ("shop", "test_line")])
def test_a_new_tool_is_published_and_fails_loudly(project, env, name):
    from_template(place_for("shop", project), "blank")
    silo("tool", "add", name, "--read-only", "--env", env, cwd=project)
    failure = silo("tool", "call", name, "example=x", "--env", env, cwd=project, status=2).stderr
    assert "NotImplementedError" in failure
    assert str(project.resolve() / "worlds" / env) in failure
    with pytest.raises(UsageError, match="already has a tool"):
        add_tool(Suite.load(env, project).environment, name)


def test_tool_call_prints_the_result_and_changes_and_saves_nothing(project):
    before = files_in(project)
    call = ("tool", "call", "reassign_deal", "--env", "desk", "dealId=DEAL-001")
    assert "DEAL-001 ownerId USR-002 → USR-003" in silo(*call, "newOwnerId=USR-003", cwd=project).stdout
    refused = json.loads(silo(*call, '{"newOwnerId": "USR-004"}', "--json", cwd=project, status=1).stdout)
    assert (refused["isError"], refused["output"]["code"]) == (True, "not_allowed")
    assert refused["changes"] == {"scalars": [], "collections": {}}
    assert files_in(project) == before


def test_tool_call_and_data_show_start_from_a_tasks_situation():
    start = ("--env", "desk", "--project", DESK, "--task", "TASK-002", "--seed", 5, "--json")
    expected = open_run("desk", "TASK-002", seed=5, project=DESK, store=False).call_tool("list_deals").output
    assert max(deal["amount"]["amount"] for deal in expected["results"] if deal["status"] == "open") >= 2000
    assert json.loads(silo("tool", "call", "list_deals", *start).stdout)["output"] == expected
    assert json.loads(silo("data", "show", "deals", *start).stdout) == expected["results"]


def test_data_list_and_show():
    where = ("--env", "desk", "--project", DESK)
    tables = json.loads(silo("data", "list", "--json", *where).stdout)
    assert {table["name"]: table["count"] for table in tables} == {"users": 4, "deals": 6, "notes": 0}
    assert "2 of 6 records" in silo("data", "show", "deals", "--limit", 2, *where).stdout
    assert "Ben Okoro" in silo("data", "show", "users", "usr-002", *where).stdout
    assert "Did you mean deals?" in silo("data", "show", "deal", *where, status=2).stderr


def test_a_typed_value_is_json_unless_its_parameter_takes_text():
    schema = {"properties": {"id": {"type": "string"}, "note": {"anyOf": [{"type": "string"}, {"type": "null"}]}}}
    words = ["id=48", "note=a=b", "count=3", "tags=[1]", "word=plain", '{"flag": true}']
    expected = {"id": "48", "note": "a=b", "count": 3, "tags": [1], "word": "plain", "flag": True}
    assert read_arguments(words, schema) == expected
    for wrong in (["id"], ["{id: 1}"], ["id=1", '{"id": "2"}']):
        with pytest.raises(UsageError):
            read_arguments(wrong, schema)


TEXT = st.text() | st.text(" \n\"'\\ab", min_size=100)
JSON = st.recursive(
    st.none() | st.integers() | TEXT, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=6
)


@settings(max_examples=30)
@given(JSON)
def test_a_literal_gives_back_its_value(value):
    assert ast.literal_eval(literal(value)) == value


@given(st.lists(st.text("aA_ 1é-", max_size=3) | st.sampled_from(["from", "from_", "list"]), unique=True))
def test_names_are_distinct_and_usable(texts):
    names = identifiers(texts)
    assert len(set(names.values())) == len(texts)
    for text, name in names.items():
        compile(f"def f({name}): pass", "name", "exec")
        assert name == text or name not in texts
