"""A call that cannot be recorded does not happen, and no run is lost or misjudged for it."""

import json

import pytest

from tests.mishaps import SOUND, await_exit, disk_full, family, graded_once, kill_group, linux
from tests.serving import RawStdio, http_server, runs_in, verdict
from tests.support import silo
from tests.wires import http_wire

pytestmark = linux


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with http_server(tmp_path_factory.mktemp("disk"), *SOUND) as up:
        up.control("POST", f"/runs/{up.control('POST', '/runs').json()['runId']}/finish")  # a verifier is now running
        yield up


@pytest.fixture
def run(server):
    opened = server.control("POST", "/runs", {"maxToolCalls": 2}).json()
    with http_wire(opened["mcpUrl"]) as wire:
        wire.id, wire.trace = opened["runId"], server.runs_dir / opened["runId"] / "trace.jsonl"
        yield wire


def nearly_full(run, *processes):
    """There is room for the start of a line, so that a write is torn."""
    return disk_full(*(process.pid for process in processes), at=run.trace.stat().st_size + 30)


def test_a_refused_call_changes_nothing_and_the_run_can_still_pass(server, run):
    before = run.trace.read_bytes()
    with nearly_full(run, server.process):
        for refusal in (run.call("mark"), run.call("submit_answer", answer="Done.")):
            assert refusal["code"] == "internal_error" and "could not be written" in refusal["message"]
    assert run.trace.read_bytes() == before
    assert run.call("count_marks") == {"marks": 0}
    assert run.call("mark")["id"] == "MARK-001"
    run.call("submit_answer", answer="Done.")
    assert graded_once(server.runs_dir, run.id) == ("pass", "completed")


def test_an_ending_that_nobody_could_write_is_kept_until_there_is_room(server, run):
    run.call("mark")
    with nearly_full(run, server.process, family(server.process)[0]):
        reply = server.control("POST", f"/runs/{run.id}/finish", {"output": "My answer.", "error": "It crashed."})
        assert reply.status_code == 500 and "could not be graded yet" in reply.json()["message"]
    assert graded_once(server.runs_dir, run.id) == ("error", "agent_error")
    assert verdict(server.runs_dir, run.id)["agentOutput"] == "My answer."


def test_a_run_that_could_not_be_opened_leaves_nothing_to_be_failed(server):
    before = sorted(server.runs_dir.iterdir())
    with http_wire(f"{server.url}/mcp") as wire:
        with disk_full(family(server.process)[0].pid, at=100):
            assert wire.call("mark")["code"] == "internal_error"
        assert sorted(server.runs_dir.iterdir()) == before
        assert wire.call("mark")["id"] == "MARK-001"


def test_a_refused_call_is_not_the_agents_failure_even_if_the_server_is_then_killed(runs_dir):
    with RawStdio(runs_dir, *SOUND) as server:
        run_id = server.call("get_task")["runId"]
        with disk_full(server.process.pid, at=0):
            assert server.call("mark")["code"] == "internal_error"
            kill_group(server.process)
    assert graded_once(runs_dir, run_id) == ("error", "completed")


def test_an_early_end_that_was_never_written_does_not_become_a_pass(runs_dir):
    with RawStdio(runs_dir, *SOUND, "--max-tool-calls", 1) as server:
        server.call("mark")
        others = family(server.process)
        with disk_full(server.process.pid, others[0].pid, at=0):
            assert server.call("mark")["code"] == "limit_exceeded"
            kill_group(server.process)
            await_exit(others)
    [folder] = runs_in(runs_dir)
    assert not (folder / "result.json").exists()
    silo("runs")
    assert graded_once(runs_dir, folder.name) == ("error", "max_tool_calls")


def test_a_folder_that_cannot_be_written_refuses_calls_until_it_can(runs_dir):
    with RawStdio(runs_dir, *SOUND) as server:
        runs_dir.touch()  # a file in the way stops root too
        assert server.call("mark")["code"] == "internal_error"
        assert "not a writable folder" in silo("serve", *SOUND, status=2).stderr
        runs_dir.unlink()
        assert server.call("mark")["id"] == "MARK-001"
    assert [graded_once(runs_dir, run.name) for run in runs_in(runs_dir)] == [("pass", "completed")]


FILLS_THE_DISK = """
import os, resource

def agent(call_tool):
    call_tool("mark")
    if os.environ.get("FILL"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        raise RuntimeError("crashed after its work")
"""


def test_a_batch_stops_at_a_full_disk_and_its_crashed_run_is_neither_lost_nor_passed(tmp_path):
    (tmp_path / "agent.py").write_text(FILLS_THE_DISK, encoding="utf-8")
    stopped = silo("run", *SOUND, "--agent", tmp_path / "agent.py", "--runs", 2, status=2, env={"FILL": "1"}).stderr
    assert "File too large" in stopped and "--resume" in stopped and "Traceback" not in stopped
    rows = json.loads(silo("run", "--resume", "latest", "--json", status=1).stdout)["runs"]
    assert [(row["status"], row["terminationReason"]) for row in rows] == [
        ("error", "agent_error"),
        ("pass", "completed"),
    ]
