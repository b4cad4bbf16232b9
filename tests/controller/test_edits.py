"""A world or task that is edited under a server never gives a run the old prompt and the new verifier."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from silo_mcp import list_tasks, open_run
from silo_mcp.errors import Edited
from silo_mcp.project.locate import locate
from silo_mcp.project.versions import read_version, require_version
from tests.mishaps import await_exit, family, graded_once, kill_both
from tests.report.scripted import edit
from tests.serving import FAULTY, RawStdio, http_server, runs_in, trace_of, verdict
from tests.support import silo

GOAL = "bool(after.marks.added())"
OPPOSITE = "not after.marks.added()"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(FAULTY, tmp_path / "project", ignore=shutil.ignore_patterns("__pycache__"))


@pytest.fixture
def task(project):
    return project / "tasks/faulty/marks.py"


@pytest.fixture
def sound(project):
    return "--env", "faulty", "--task", "SOUND", "--project", project


def add_data(project):
    (project / "worlds/faulty/data").mkdir()
    (project / "worlds/faulty/data/marks.json").write_text('[{"id": "MARK-001", "text": "new"}]', encoding="utf-8")


def test_an_open_run_keeps_the_old_verifier_and_no_new_run_opens(runs_dir, task, sound):
    with RawStdio(runs_dir, *sound) as server:
        verdict(runs_dir, server.call("submit_answer", answer="The verifier has loaded.")["runId"])
        run_id = server.call("get_task", restart=True)["runId"]
        edit(task, GOAL, OPPOSITE)
        server.call("mark")
        refusal = server.call("get_task", restart=True)
        assert refusal["code"] == "world_edited" and "restart" in refusal["message"]
        assert "marks.py" not in refusal["message"]
        assert graded_once(runs_dir, run_id) == ("pass", "completed")
        assert len(runs_in(runs_dir)) == 2

        edit(task, OPPOSITE, GOAL)
        again = server.call("get_task", restart=True)["runId"]
        server.call("mark")
    assert graded_once(runs_dir, again) == ("pass", "completed")
    assert trace_of(runs_dir / again)[0]["taskFingerprint"] == trace_of(runs_dir / run_id)[0]["taskFingerprint"]


@pytest.mark.parametrize("what", ["task", "data"])
def test_an_edit_before_the_first_run_is_refused_and_named(what, tmp_path, project, task, sound):
    with http_server(tmp_path, *sound) as server:
        edit(task, GOAL, OPPOSITE) if what == "task" else add_data(project)
        reply = server.control("POST", "/runs")
        assert (reply.status_code, reply.json()["code"]) == (409, "world_edited")
    named = "tasks/faulty/marks.py" if what == "task" else "worlds/faulty/data/marks.json"
    assert f"{named} changed after this server started" in server.log.read_text(encoding="utf-8")
    assert not runs_in(server.runs_dir)


def test_a_replaced_controller_is_held_to_the_servers_version(runs_dir, task, sound):
    with RawStdio(runs_dir, *sound) as server:
        run_id = server.call("get_task")["runId"]
        server.call("mark")
        edit(task, GOAL, OPPOSITE)
        others = family(server.process)
        others[0].kill()
        await_exit(others)
        assert server.call("get_task", restart=True)["code"] == "world_edited"
        assert graded_once(runs_dir, run_id) == ("error", "completed")
        assert trace_of(runs_dir / run_id)[-1]["outdated"] == "task"

        edit(task, OPPOSITE, GOAL)
        again = server.call("get_task", restart=True)["runId"]
        server.call("mark")
    assert graded_once(runs_dir, again) == ("pass", "completed")


def test_a_verifier_that_is_busy_is_waited_for_as_a_new_one_would_load_the_edit(tmp_path, task, sound):
    edit(task, "        yield goal", "        time.sleep(2.5 if answer.text == 'slow' else 0)\n        yield goal")
    with http_server(tmp_path, *sound) as server:
        first, slow, waiting = (server.control("POST", "/runs").json()["runId"] for _ in range(3))
        server.control("POST", f"/runs/{first}/finish")
        edit(task, GOAL, OPPOSITE)
        with ThreadPoolExecutor(2) as both:
            ends = both.map(
                lambda one: server.control("POST", f"/runs/{one}/finish", {"output": "slow"}), (slow, waiting)
            )
            assert [end.json()["status"] for end in ends] == ["fail", "fail"]


@pytest.mark.parametrize("what", ["task", "world"])
def test_an_orphan_is_graded_by_edited_code_only_on_request(what, runs_dir, project, task, sound):
    with RawStdio(runs_dir, *sound) as server:
        run_id = server.call("get_task")["runId"]
        kill_both(server.process)
    edit(task, GOAL, OPPOSITE) if what == "task" else add_data(project)
    shown = silo("show").stdout
    assert f"The {what} was changed after this run began" in shown and "edited before the run was graded" in shown
    assert "verifier gave no verdict" not in shown
    assert graded_once(runs_dir, run_id) == ("error", "interrupted")
    [row] = json.loads(silo("regrade", "--json", status=None).stdout)["runs"]
    assert row["now"]["status"] == ("pass" if what == "task" else "fail")


def test_the_python_api_records_the_fingerprint_of_the_code_that_it_loaded(project):
    other = open_run("stuck", "MARK", project=FAULTY, store=False).start["taskFingerprint"]
    list_tasks("stuck", project=project)
    edit(project / "tasks/stuck/marks.py", GOAL, OPPOSITE)
    assert open_run("stuck", "MARK", project=project, store=False).start["taskFingerprint"] == other


def test_a_version_covers_what_is_loaded_and_nothing_else(project, task):
    shared = project / "worlds/shared.py"
    shared.write_text("A = 1\n", encoding="utf-8")
    edit(task, "import time\n", "import time\nimport worlds.shared\n")
    location = locate("faulty", project)
    version = read_version(location)
    assert set(version) == {"worlds/faulty/model.py", "tasks/faulty/marks.py", "worlds/shared.py"}
    task.touch()
    for name in ("NOTES.md", "test_marks.py", ".marks.py"):
        task.with_name(name).write_text("", encoding="utf-8")
    require_version(location, version, "it began")
    shared.write_text("A = 22\n", encoding="utf-8")
    task.unlink()
    with pytest.raises(Edited, match=r"marks\.py.*worlds/shared\.py changed after it began"):
        require_version(location, version, "it began")
