import json

import pytest

from silo_mcp import load_world
from silo_mcp.authoring.data.world_code import from_data
from silo_mcp.authoring.editing import create_files
from silo_mcp.authoring.new_world import place_for
from silo_mcp.errors import UsageError
from tests.support import silo

ORDER = {
    "order_id": "#W2611340",
    "user_id": "ava_kim_7",
    "total": 12,
    "items": [{"item_id": "0042", "optionsByName": {"Frame colour ": " red"}}],
    "note": None,
}
EXPORT = {
    "orders.json": json.dumps({"#W2611340": ORDER, "#W0000007": ORDER | {"order_id": "#W0000007", "total": 9.5}}),
    "users.json": json.dumps({"ava_kim_7": {"fullName": "Ava Kim"}, "bo_li_2": {"fullName": "Bo Li"}}),
    "tasks.csv": "task_id,Task Name,class,hours,done,zip,room,json\n"
    "00000048, Fix the roof ,a,1.5,True,90210,007,x\n"
    "00000049,NA,b,,False,10001,12,\n",
    "visits.csv": "Visits in March\n\nday;pages\n2026-03-01;3\n2026-03-01;3\n",
}


def build(root, files):
    create_files({root / "export" / name: content for name, content in files.items()})
    from_data(place_for("shop", root), root / "export")
    return load_world("shop", project=root)


def answer(world, tool, **arguments):
    outcome = world.call(tool, arguments)
    assert not outcome.is_error, outcome
    return outcome.output


@pytest.fixture
def shop(tmp_path):
    return build(tmp_path, EXPORT)


def test_keys_text_and_map_keys_are_kept_exactly(shop):
    assert json.dumps(answer(shop, "get_order", order_id="#W2611340")) == json.dumps(ORDER)
    assert answer(shop, "get_user", id="bo_li_2") == {"id": "bo_li_2", "fullName": "Bo Li"}
    assert answer(shop, "get_task_record", task_id="00000048") == {
        "task_id": "00000048",
        "Task Name": " Fix the roof ",
        "class": "a",
        "hours": 1.5,
        "done": True,
        "zip": "90210",
        "room": "007",
        "json": "x",
    }
    assert answer(shop, "list_tasks", query="NA")["results"][0]["hours"] is None


def test_rows_without_a_key_are_numbered(shop):
    assert answer(shop, "list_visits")["results"] == [{"id": key, "day": "2026-03-01", "pages": 3} for key in "12"]


def test_the_tools_create_update_and_delete(shop):
    fields = {"task_name": "Paint", "class": "c", "done": False, "zip": "1", "room": "2", "json": ""}
    assert answer(shop, "create_task", **fields)["task_id"] == "00000050"
    assert answer(shop, "update_task", task_id="00000050", **{"class": "d"})["class"] == "d"
    answer(shop, "delete_task", task_id="00000050")
    assert shop.call("get_task_record", {"task_id": "00000050"}).code == "not_found"
    assert answer(shop, "create_order", user_id="bo_li_2", total=1, items=[])["order_id"] == "#W2611341"


def test_references_are_inferred_and_kept_whole(shop):
    assert answer(shop, "list_orders", user_id="bo_li_2")["total"] == 0
    assert shop.call("update_order", {"order_id": "#W2611340", "user_id": "nobody"}).code == "not_found"
    assert shop.call("delete_user", {"id": "ava_kim_7"}).code == "conflict"
    answer(shop, "delete_user", id="bo_li_2")


def test_the_command_gives_a_world_that_validates(tmp_path):
    create_files({tmp_path / "export" / name: content for name, content in EXPORT.items()})
    said = silo("init", "shop", "--from-data", "export", cwd=tmp_path).stdout
    assert "orders: 2 records, 5 fields, key order_id" in said
    assert "OK shop" in silo("env", "validate", "--env", "shop", cwd=tmp_path).stdout


def test_one_file_can_hold_several_tables_under_awkward_names(tmp_path):
    row = {
        "id": 1,
        "Name": "a",
        "name": "b",
        "名前": "c",
        '"""\nimport os': "d",
        "list": [1],
        "_x": 1,
        "model_config": 2,
    }
    world = build(tmp_path, {"db.json": json.dumps({"history": [row], "2026 shops": [{"id": 4}], "class": []})})
    assert answer(world, "update_history", id=1, Name="e") == row | {"Name": "e"}
    assert answer(world, "create_table_2026_shop") == {"id": 5}
    assert answer(world, "list_class")["total"] == 0


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.md": "x"}, "holds no .csv"),
        ({"a.csv": "id\n1\n", "b.json": "[1]"}, "record 1 is not a JSON object"),
        ({"a.csv": "id\n1\n", "a.json": "[]"}, "a.csv also holds a"),
    ],
)
def test_a_bad_folder_gives_no_world(tmp_path, files, message):
    with pytest.raises(UsageError, match=message):
        build(tmp_path, files)
    assert not (tmp_path / "worlds").exists()
