import json

import pytest

from silo_mcp import load_world
from silo_mcp.authoring.data.cells import Spelling
from silo_mcp.authoring.data.inferred_tables import Reading, data_files, infer_tables
from silo_mcp.authoring.data.world_code import write_world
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
    write_world(place_for("shop", root), infer_tables(data_files(root / "export")[0], Reading()))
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


def inferred(root, content, suffix=".csv", **told):
    (file := root / f"bills{suffix}").write_bytes(content.encode())
    [table] = infer_tables([file], Reading(**told))
    return table


BILLS = [{"id": "B-1", "total": 1045000.75}, {"id": "B-2", "total": 980.1}]


@pytest.mark.parametrize(
    "content",
    [
        "id,total\nB-1,1045000.75\nB-2,980.10\n",
        "id;total\nB-1;1045000,75\nB-2;980,10\n",
        "\ufeff\r\nid;total;\r\nB-1;1.045.000,75 €;\r\n;;\r\nB-2;980,10 €;\r\n",
        "sep=;\nid;total\nB-1;1 045 000,75\nB-2;980,1\nTotal;1 045 980,85\n",
        "sep=^\r\nid^total\r\nB-1^1045000,75\r\nB-2^980,10\r\n",
        "id;total\nB-1;Fr. 1’045’000.75\nB-2;CHF 980.10\n",
        "Bills, all\nid;total\nB-1;1045000,75\nB-2;980,10\n",
        "Bills\nMarch, 2026\nDraft\n\nid\ttotal\nB-1\t1,045,000.75\nB-2\t980.10\n",
        'Bills\nid, total\nB-1, "$1,045,000.75"\nid, total\nB-2, $980.10',
        "id|total\nB-1|1045000,75\nB-2|9,801E+2\n",
    ],
)
def test_every_form_of_a_file_gives_the_same_table(tmp_path, content):
    assert inferred(tmp_path, content).rows == BILLS


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("By,Ada\nOn,Monday\nFor,Ben\n\nid,a,b\nx,y,z\n", {"id": "x", "a": "y", "b": "z"}),
        ("Who,,Where,\nid,a,b,c\nw,x,y,z\nv,x,y,z\n", {"id": "w", "a": "x", "b": "y", "c": "z"}),
        ("id,tags\nx,a;b;c\ny,d;e;f\nz,g;h;i\n", {"id": "x", "tags": "a;b;c"}),
        ("id;Net, EUR;Gross, EUR\nx;1,5;2,5\n", {"id": "x", "Net, EUR": 1.5, "Gross, EUR": 2.5}),
        ("id,2025,2026\nx,1,2\n", {"id": "x", "2025": 1, "2026": 2}),
        ("id\nx\ny;z\nw\n", {"id": "x"}),
    ],
)
def test_the_headings_and_delimiter_are_found(tmp_path, content, first):
    assert inferred(tmp_path, content).rows[0] == first


@pytest.mark.parametrize(
    ("content", "names"),
    [("sep=;\nname\nLee, Ada\nRoy, Ben\n", ["Lee, Ada", "Roy, Ben"]), ("name\nShell\nTotal\n", ["Shell", "Total"])],
)
def test_a_file_of_one_column_is_kept_whole(tmp_path, content, names):
    table = inferred(tmp_path, content)
    assert [row["name"] for row in table.rows] == names and not table.notes


def test_a_value_that_spills_into_an_empty_column_is_told(tmp_path):
    [note] = inferred(tmp_path, "id,total,note\nB-1,1045,75,\nB-2,980,paid\n").notes[:1]
    assert "may have a value that was split at ',': 2." in note


def column_of(root, heading, cells, **told):
    table = inferred(root, "\n".join([f"id,{heading}", *(f'x{n},"{cell}"' for n, cell in enumerate(cells))]), **told)
    return json.dumps([row[heading] for row in table.rows]), " ".join(table.notes)


@pytest.mark.parametrize(
    ("heading", "cells", "values", "note"),
    [
        ("total", ["12,500.50", "1,234"], [12500.5, 1234.0], "row 2, column 'total': 12,500.50 was read as 12500.5,"),
        ("total", ["12500,50", "1.234"], [12500.5, 1234.0], "12500,50 was read as 12500.5,"),
        ("total", ["$12500", "(5)"], [12500.0, -5.0], "$12500 was read as 12500"),
        ("total", ["1,234,567", "1,234", "n/a", ""], [1234567, 1234, None, None], "n/a was read as empty"),
        ("total", ["CHF 12.-", "1'200.–", "-3.-", "4.50-"], [12.0, 1200.0, -3.0, -4.5], "12.- was read as 12.0,"),
        ("total", ["1.200,- €", "5,--"], [1200.0, 5.0], "was read as 1200.0,"),
        ("total", ["$1,200", "$950"], [1200.0, 950.0], "was read as 1200.0,"),
        ("Account balance", ["1.125", " 2 "], [1.125, 2.0], ""),
        ("Number of seats", ["3", "0"], [3, 0], ""),
        ("seats", ["１２", "1.3E+01"], [12, 13], "１２ was read as 12"),
        ("paid", ["Yes", "no", ""], [True, False, None], "Yes was read as True"),
        ("due", ["03/04/2026", "13/04/2026"], ["2026-04-03", "2026-04-13"], "03/04/2026 was read as 2026-04-03"),
        ("seen", ["3/16/2026 2:05 PM"], ["2026-03-16T14:05:00Z"], "was read as 2026-03-16T14:05:00Z"),
        ("seen", ["2026-03-16T14:05:00+01:00"], ["2026-03-16T14:05:00+01:00"], ""),
        ("Due date", ["46097"], [46097], "format that column as dates"),
    ],
)
def test_a_column_gets_its_type_and_respelling_is_told(tmp_path, heading, cells, values, note):
    stored, notes = column_of(tmp_path, heading, cells)
    assert stored == json.dumps(values)
    assert note in notes if note else not notes


@pytest.mark.parametrize(
    ("heading", "cells", "note"),
    [
        ("room", ["12", "007"], "row 3, column 'room': 007 looks like an id"),
        ("contact", ["+4930123456", "12"], "looks like an id or a phone number"),
        ("contact", ["4155552671", "612 345 678"], "looks like an id or a phone number"),
        ("card", ["12", "4111111111111111"], "looks like an id"),
        ("seat", ["12E3", "14"], "looks like an id"),
        ("part", ["CAD-101", "CAD-102"], "looks like an id"),
        ("host", ["192.168.100.200"], "looks like an id"),
        ("bill", ["INV-100", "INV 200"], ""),
        ("Account number", ["1200", "1300"], ""),
        ("version", ["1.10", "1.2"], "named like an id"),
        ("country", ["NO", "NO"], ""),
        ("lap", ["1:10:20"], ""),
        (
            "total",
            ["1,234", "2", "about 5"],
            "row 4, column 'total': about 5 is not a number, so the column stays text",
        ),
        ("total", ["$5", "€5"], "€5 is in another currency"),
        ("total", ["0.12345678901234567890"], "more digits than a number keeps"),
        ("share", ["12%", "5.5%"], "has a unit"),
        ("total", ["1 200,50 zł"], "has a unit"),
        ("total", ["12,50 kr."], "has a unit"),
        ("total", ["R$ 1.200,50"], "has a unit"),
        ("due", ["2026-03-16", "soon"], "soon is not a date"),
    ],
)
def test_what_only_looks_like_a_figure_stays_as_written(tmp_path, heading, cells, note):
    stored, notes = column_of(tmp_path, heading, cells)
    assert stored == json.dumps(cells)
    assert note in notes if note else not notes


def test_an_id_that_cannot_be_the_key_is_told(tmp_path):
    table = inferred(tmp_path, "id,city\n7,Oslo\n7,Rome\n")
    assert table.rows == [{"row_id": "1", "id": "7", "city": "Oslo"}, {"row_id": "2", "id": "7", "city": "Rome"}]
    assert table.notes == ["row 3, column 'id': 7 is also in row 2, so that column is not the key."]


def test_json_keeps_its_own_types_and_says_so(tmp_path):
    table = inferred(tmp_path, '[{"id": "7", "total": "1,234", "due": "2026-03-16"}]', ".json")
    assert table.rows == [{"id": "7", "total": "1,234", "due": "2026-03-16"}]
    assert table.notes == ["record 1, column 'total': 1,234 stays text, as the file has it in quotation marks."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("B-1;1045000,75\nB-2;980,10\n", "row 1 holds values, not headings: B-1, 1045000,75"),
        ("total\n1045000,75\n980,10\n", "row 2 holds values, not headings"),
        ("id,total\nB-1,1045000,75\nB-2,980,10\n", "row 2 has '75' in column 3, which has no heading"),
        (",name,city\n0,Ada,Oslo\n1,Ben,Rome\n", "row 2 has '0' in column 1, which has no heading"),
        ('"id,total"\n"B-1,5"\n', "Each row is one quoted cell"),
        ("id,total\nB-1,1.200 €\nB-2,2.500 €\n", "could be 1.2 or 1200"),
        ("id,total\n1.23457E+11,5\n", "a spreadsheet has rounded"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        inferred(tmp_path, content)


def test_an_option_gives_way_to_a_column_that_shows_its_spelling(tmp_path):
    table = inferred(tmp_path, "id;a;b\nx;1.234;1.5\n", spelling=Spelling(decimal=","))
    assert table.rows == [{"id": "x", "a": 1234, "b": 1.5}]


def test_the_command_names_each_doubt_and_takes_the_answers(tmp_path):
    bills = "id;total;date;release;Paid at\nB-1;1,234;03/04/2026;1.2.10;2026-04-05 9:30\n"
    create_files({tmp_path / "export" / "bills.csv": bills, tmp_path / "export" / "users.xlsx": ""})
    command = ("init", "shop", "--from-data", "export")
    refusal = silo(*command, cwd=tmp_path, status=2).stderr
    assert "bills.csv: No world was made." in refusal
    assert "row 2, column 'total': 1,234 could be 1234 or 1.234; pass --decimal point or --decimal comma" in refusal
    assert "row 2, column 'date': 03/04/2026 could be 3 April 2026 or 4 March 2026; pass --dates dmy" in refusal
    assert 'pass --text "release"' in refusal
    assert not (tmp_path / "worlds").exists()
    answers = ("--decimal", "point", "--dates", "dmy")
    assert (
        "Did you mean release?"
        in silo(*command, "--text", "Release", *answers, "--text", "release", cwd=tmp_path, status=2).stderr
    )
    assert "users.xlsx" in silo(*command, *answers, "--text", "release", cwd=tmp_path).stdout
    bill = {"id": "B-1", "total": 1234, "date": "2026-04-03", "release": "1.2.10", "Paid at": "2026-04-05T09:30:00Z"}
    world = load_world("shop", project=tmp_path)
    assert answer(world, "get_bill", id="B-1") == bill
    assert answer(world, "update_bill", id="B-1", date="2026-05-01")["date"] == "2026-05-01"
    again = silo("data", "import", "bills", "export/bills.csv", "--env", "shop", *answers, cwd=tmp_path).stdout
    assert "0 added, 0 updated, 0 removed, 1 in all" in again
