"""Runs whose processes have all died, and runs that only look that way."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import anyio
import httpx2
import psutil
import pytest

from silo_mcp import open_run
from silo_mcp.controller.recovery import recover_orphans
from silo_mcp.report.viewer import Viewer
from tests.mishaps import SOUND, await_exit, family, graded_once, kill_both, kill_group
from tests.serving import FAULTY, RawStdio, runs_in, trace_of, verdict
from tests.support import ROOT, WINDOWS, silo


@pytest.fixture(scope="module")
def left_open(tmp_path_factory):
    folder = tmp_path_factory.mktemp("orphan")
    with RawStdio(folder, *SOUND) as server:
        server.call("mark", text="answered")
        server.call("mark", text="torn")
        kill_both(server.process)
    return folder


@pytest.fixture
def orphan(left_open, runs_dir):
    shutil.copytree(left_open, runs_dir)
    [folder] = runs_in(runs_dir)
    assert not (folder / "result.json").exists()
    return folder


def test_the_next_reader_drops_a_torn_call_and_grades_the_run_as_interrupted(orphan, runs_dir):
    trace = orphan / "trace.jsonl"
    trace.write_bytes(trace.read_bytes()[:-20])
    assert "PASS" in silo("show", status=None).stdout
    assert graded_once(runs_dir, orphan.name) == ("pass", "interrupted")
    assert [event["input"] for event in trace_of(orphan) if event["type"] == "tool_call"] == [{"text": "answered"}]
    assert b"torn" not in (orphan / "state-diff.json").read_bytes()
    assert not list((runs_dir / ".owners").iterdir())


def test_readers_that_come_together_grade_an_orphan_once_and_all_see_its_verdict(orphan, runs_dir):
    def read(_):
        recover_orphans([runs_dir])
        return (orphan / "result.json").exists()

    with ThreadPoolExecutor(6) as readers:
        assert all(readers.map(read, range(6)))
    assert graded_once(runs_dir, orphan.name) == ("pass", "interrupted")


@pytest.mark.parametrize(
    ("field", "value"), [("formatVersion", 99), ("environment", None), ("at", "noon"), ("client", ...)]
)
def test_a_damaged_orphan_stops_no_reader(field, value, orphan, runs_dir, capsys):
    start, *rest = trace_of(orphan)
    start = {name: one for name, one in (start | {field: value}).items() if one is not ...}
    (orphan / "trace.jsonl").write_text("".join(f"{json.dumps(event)}\n" for event in (start, *rest)), encoding="utf-8")
    recover_orphans([runs_dir])
    assert "cannot be graded" in capsys.readouterr().err or verdict(runs_dir, orphan.name)["status"] == "error"


def test_a_reader_grades_only_the_orphans_that_it_reaches(orphan, runs_dir):
    folders = [shutil.copytree(orphan, orphan.with_name(f"{orphan.name[:-3]}{n:03}")) for n in range(2, 31)]

    def graded():
        return [folder for folder in folders if (folder / "result.json").exists()]

    assert "No such runs" in silo("runs", "--task", "ANOTHER").stdout and not graded()
    listed = silo("runs", "--limit", 3, "--json")
    assert [entry["status"] for entry in json.loads(listed.stdout)] == ["pass"] * 3
    assert listed.stderr.count("Grading runs that were left open") == 1
    assert graded() == folders[-3:]
    assert "Interrupted" in silo("show", folders[0].name).stdout
    viewer = httpx2.AsyncClient(transport=httpx2.ASGITransport(Viewer([runs_dir]).app()))
    assert anyio.run(viewer.get, f"http://127.0.0.1/runs/{folders[1].name}").status_code == 200
    assert graded() == folders[:2] + folders[-3:]
    recover_orphans([runs_dir], "0" * 8)
    assert len(graded()) == 5
    assert len(json.loads(silo("runs", "--status", "pass", "--limit", 0, "--json").stdout)) == 30


def test_a_latest_run_that_never_opened_is_passed_over(orphan, runs_dir):
    unopened = orphan.with_name(f"{orphan.name[:-3]}002")
    unopened.mkdir()
    assert orphan.name in silo("show").stdout
    unopened.mkdir()
    assert [entry["runId"] for entry in json.loads(silo("runs", "--json").stdout)] == [orphan.name]


def clear_out(runs_dir):
    """As someone removes old runs, and the locks with them. Windows keeps those that are held."""
    shutil.rmtree(runs_dir, ignore_errors=WINDOWS)


def test_a_live_run_is_never_taken_for_an_orphan(runs_dir):
    def left_alone():
        before = (runs_dir / run_id / "trace.jsonl").read_bytes()
        recover_orphans([runs_dir])
        return (runs_dir / run_id / "trace.jsonl").read_bytes() == before

    with RawStdio(runs_dir, *SOUND) as server:
        graded = server.call("submit_answer", answer="Done.")["runId"]
        verdict(runs_dir, graded)
        clear_out(runs_dir)
        run_id = server.call("get_task", restart=True)["runId"]
        assert left_alone()

        psutil.Process(server.process.pid).suspend()
        others = family(server.process)
        others[0].kill()
        await_exit(others)
        assert left_alone(), "with only the server alive"
        psutil.Process(server.process.pid).resume()

        run_id = server.call("get_task", restart=True)["runId"]
        server.call("mark")
        controller = server.controller()
        controller.suspend()
        kill_group(server.process)
        assert left_alone(), "with only the controller alive"
        controller.resume()
    assert graded_once(runs_dir, run_id) == ("pass", "completed")


def test_a_run_in_this_process_is_live_even_after_old_runs_were_cleared_out(runs_dir):
    open_run("faulty", "SOUND", project=FAULTY).finish()
    clear_out(runs_dir)
    with open_run("faulty", "SOUND", project=FAULTY) as run:
        recover_orphans([runs_dir])
        run.call_tool("mark")
    assert graded_once(runs_dir, run.id) == ("pass", "completed")


def test_servers_batches_and_readers_share_one_folder(runs_dir):
    run = partial(ThreadPoolExecutor(2).submit, silo, "run", *SOUND, "--runs", 15, "--json", "--agent", status=None)
    batches = [run("reference"), run("idle")]
    expected = {}
    with RawStdio(runs_dir, *SOUND) as working, RawStdio(runs_dir, *SOUND) as idle:
        for _ in range(15):
            expected[working.call("get_task", restart=True)["runId"]] = "pass"
            expected[idle.call("get_task", restart=True)["runId"]] = "fail"
            recover_orphans([runs_dir])
            working.call("mark")
        while wait(batches, 0.05).not_done:
            recover_orphans([runs_dir])
    for batch, status in zip(batches, ("pass", "fail"), strict=True):
        expected |= {row["runId"]: status for row in json.loads(batch.result().stdout)["runs"]}
    assert len(expected) == 60
    found = {run.name: graded_once(runs_dir, run.name) for run in runs_in(runs_dir)}
    assert found == {run_id: (status, "completed") for run_id, status in expected.items()}


def test_the_first_rounds_of_the_soak():
    done = subprocess.run([sys.executable, ROOT / "scripts/soak", "--rounds", "4"], capture_output=True, timeout=600)
    assert done.returncode == 0 and b"4 rounds" in done.stdout, done.stdout + done.stderr
