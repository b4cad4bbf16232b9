import json
import shutil

import pytest

import silo_mcp
from silo_mcp.errors import UsageError
from tests.support import DESK, silo

WORLD = ("--env", "desk", "--project", DESK)


def test_worlds_tasks_and_tools_are_listed_and_shown():
    worlds = {world["name"]: world for world in json.loads(silo("env", "list", "--project", DESK, "--json").stdout)}
    assert (worlds["desk"]["source"], worlds["desk"]["tools"], worlds["crm"]["source"]) == ("project", 5, "bundled")
    assert [task["id"] for task in json.loads(silo("task", "list", *WORLD, "--json").stdout)] == [
        "TASK-001",
        "TASK-002",
    ]
    assert "Ben Okoro has left" in silo("task", "show", "TASK-001", *WORLD).stdout
    assert json.loads(silo("tool", "list", *WORLD, "--json").stdout)[0]["name"] == "list_users"
    assert "status (open | won | lost, optional)" in silo("tool", "show", "list_deals", *WORLD).stdout
    assert "Did you mean list_deals?" in silo("tool", "show", "listDeals", *WORLD, status=2).stderr


def test_a_renamed_copy_beside_the_original_has_its_own_world(tmp_path):
    project = shutil.copytree(DESK, tmp_path / "project")
    for kind in ("worlds", "tasks"):
        shutil.copytree(project / kind / "desk", project / kind / "branch")
    with pytest.raises(UsageError, match=r"Desk comes from worlds.desk.model.* Import it from worlds.branch"):
        silo_mcp.list_tasks("branch", project=project)
    for task in (project / "tasks" / "branch").glob("*.py"):
        task.write_text(task.read_text(encoding="utf-8").replace("worlds.desk", "worlds.branch"), encoding="utf-8")
    users = project / "worlds" / "branch" / "data" / "users.json"
    users.write_text(users.read_text(encoding="utf-8").replace("Ben Okoro", "Bea Olsen"), encoding="utf-8-sig")
    for world, leaver in (("desk", "Ben Okoro"), ("branch", "Bea Olsen")):
        run = silo_mcp.open_run(world, "TASK-001", project=project, store=False)
        assert run.prompt.startswith(leaver) and run.finish(run.solve()).passed


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("worlds/desk/tools.py", "@tool\ndef add_note", "@toool\ndef add_note", "tools.py:"),
        ("tasks/desk/hand_over.py", "{heir.name}", "{heir.nam}", "hand_over.py"),
        ("worlds/desk/data/deals.json", '"won"', '"wun"', "deals.json: record 3, status"),
        ("worlds/desk/data/deals.json", "DEAL-002", "DEAL-001", "these repeat: DEAL-001"),
    ],
)
def test_a_bug_in_a_world_is_told_by_its_file(tmp_path, file, old, new, message):
    project = shutil.copytree(DESK, tmp_path / "project")
    (project / file).write_text((project / file).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    done = silo("run", "--env", "desk", "--project", project, "--agent", "idle", status=2)
    assert message in done.stderr and "Traceback" not in done.stderr


def test_init_says_in_json_what_it_made(tmp_path):
    made = json.loads(silo("init", "shop", "--json", cwd=tmp_path).stdout)
    assert made["created"] == [str(tmp_path.resolve() / kind / "shop") for kind in ("worlds", "tasks")]
