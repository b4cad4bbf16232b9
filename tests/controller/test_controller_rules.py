"""The controller never holds up the server, and grades each run once whatever its task does."""

import shutil
import subprocess

import httpx2
import pytest

from tests.mishaps import SLOWNESS, WORLD, await_exit, family, graded_once, kill_both, kill_group
from tests.serving import FAULTY, TOKEN, RawStdio, http_server, runs_in, verdict
from tests.support import eventually, silo
from tests.wires import http_wire

MORE_TASKS = """
import os
import time
from pathlib import Path

from silo_mcp import Task, goal, may_add
from worlds.faulty.model import Faulty, Mark


def stall():
    gate = Path(os.environ["GATE"])
    if not gate.with_suffix(".used").exists():
        gate.with_suffix(".used").touch()
        gate.touch()
    while gate.exists():
        time.sleep(0.02)


class Loud(Task[Faulty]):
    id, title, prompt = "LOUD", "Leave a mark", "Leave a mark."

    def verify(self, before, after, answer):
        print("noise" * 1000, flush=True)
        yield goal("A mark was left", bool(after.marks.added()))
        yield may_add(Mark, at_most=None)

    def solve(self, call):
        call("mark")


class Slow(Loud):
    id = "SLOW"

    def verify(self, before, after, answer):
        stall()
        yield from super().verify(before, after, answer)


class NeverArranged(Loud):
    id = "STUCK"

    @classmethod
    def arrange(cls, world, rng):
        stall()
"""
SHOUT = '''

@tool
def shout(world: Faulty) -> Mark:
    """Print a lot, and add a mark."""
    print("noise" * 1000, flush=True)
    return world.marks.add(text="loud")
'''


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    project = shutil.copytree(FAULTY, tmp_path_factory.mktemp("noisy") / "project")
    (project / "tasks/faulty/more.py").write_text(MORE_TASKS, encoding="utf-8")
    with (project / "worlds/faulty/model.py").open("a", encoding="utf-8") as model:
        model.write(SHOUT)
    return "--env", "faulty", "--project", project


@pytest.fixture
def gate(tmp_path, monkeypatch):
    """Appears when a task first stalls, and holds it until it is removed."""
    monkeypatch.setenv("GATE", str(tmp_path / "gate"))
    monkeypatch.setenv("SILO_VERIFIER_TIMEOUT", "600")
    yield tmp_path / "gate"
    (tmp_path / "gate").unlink(missing_ok=True)


def work(server, task="SOUND"):
    run_id = server.call("get_task", taskId=task, restart=True)["runId"]
    assert "id" in server.call("mark")
    return run_id


def test_a_burst_of_endings_is_graded_though_nobody_reads_stderr(runs_dir, noisy):
    with RawStdio(runs_dir, *noisy, stderr=subprocess.PIPE) as server, server.process.stderr:
        for _ in range(200):
            server.call("get_task", taskId="LOUD", restart=True)
            server.call("shout")
        server.call("submit_answer", answer="Done.")
        assert [graded_once(runs_dir, run.name) for run in runs_in(runs_dir)] == [("pass", "completed")] * 200


def test_a_slow_verifier_delays_neither_another_sessions_first_call_nor_its_verdict(tmp_path, noisy, gate):
    with (
        http_server(tmp_path, *noisy) as server,
        http_wire(f"{server.url}/mcp") as first,
        http_wire(f"{server.url}/mcp") as second,
    ):
        slow = work(first, "SLOW")
        first.call("submit_answer", answer="Done.")
        eventually(gate.exists)
        quick = work(second)
        second.call("submit_answer", answer="Done.")
        assert graded_once(server.runs_dir, quick) == ("pass", "completed")
        assert not (server.runs_dir / slow / "result.json").exists()
        gate.unlink()
        assert graded_once(server.runs_dir, slow) == ("pass", "completed")


def test_a_task_that_hangs_while_it_is_arranged_keeps_no_other_run_from_its_verdict(tmp_path, noisy, gate):
    with http_server(tmp_path, *noisy) as server, http_wire(f"{server.url}/mcp") as wire:
        run_id, others = work(wire), family(server.process)
        with pytest.raises(httpx2.TimeoutException):
            headers = {"Authorization": f"Bearer {TOKEN}"}
            httpx2.post(f"{server.url}/runs", json={"taskId": "STUCK"}, headers=headers, timeout=1, trust_env=False)
        eventually(gate.exists)
        kill_group(server.process)
    assert graded_once(server.runs_dir, run_id) == ("pass", "interrupted")
    await_exit(others)


def test_a_verifier_that_raises_hangs_or_dies_is_an_error_once_and_for_its_run_alone(runs_dir, monkeypatch):
    monkeypatch.setenv("SILO_VERIFIER_TIMEOUT", str(3 * SLOWNESS))
    causes = {"RAISES": "ZeroDivisionError", "HANGS": f"within {3 * SLOWNESS} seconds", "DIES": "killed its process"}
    with RawStdio(runs_dir, *WORLD) as server:
        broken = {task: work(server, task) for task in causes}
        sound, others = work(server), family(server.process)
    await_exit(others)
    silo("runs")
    assert graded_once(runs_dir, sound) == ("pass", "completed")
    for task, run_id in broken.items():
        assert graded_once(runs_dir, run_id) == ("error", "completed")
        assert causes[task] in verdict(runs_dir, run_id)["error"]


def test_grading_finishes_when_neither_replies_nor_prints_can_be_delivered(runs_dir, noisy, gate):
    with RawStdio(runs_dir, *noisy, stderr=subprocess.PIPE) as server:
        run_ids = [work(server, "SLOW"), work(server, "LOUD")]
        eventually(gate.exists)
        others = family(server.process)
        server.process.stderr.close()
        kill_group(server.process)
    gate.unlink()
    assert [graded_once(runs_dir, run_id) for run_id in run_ids] == [("pass", "completed")] * 2
    await_exit(others)


def test_an_answer_that_waits_for_a_verifier_survives_a_kill_of_the_whole_tree(runs_dir, noisy, gate):
    """As the Python SDK's on Windows. While the task is edited, no second verifier is started."""
    task = noisy[-1] / "tasks/faulty/more.py"
    with RawStdio(runs_dir, *noisy) as server:
        work(server, "SLOW")
        waiting = work(server)
        eventually(gate.exists)
        task.write_text(f"{MORE_TASKS}\nEDITED = True\n", encoding="utf-8")
        server.call("submit_answer", answer="My last words.")
        try:
            eventually(lambda: b"run_end" in (runs_dir / waiting / "trace.jsonl").read_bytes())
        finally:
            kill_both(server.process)
            task.write_text(MORE_TASKS, encoding="utf-8")
    gate.unlink()
    silo("runs")
    assert graded_once(runs_dir, waiting) == ("pass", "completed")
    assert verdict(runs_dir, waiting)["agentOutput"] == "My last words."


def test_a_controller_that_dies_while_grading_is_replaced_and_the_session_goes_on(runs_dir, noisy, gate):
    with RawStdio(runs_dir, *noisy) as server:
        in_grading, still_open = work(server, "SLOW"), work(server)
        eventually(gate.exists)
        others = family(server.process)
        others[0].kill()
        await_exit(others)
        gate.unlink()
        assert server.call("count_marks") == {"marks": 1}
        later = work(server)
    assert [graded_once(runs_dir, run) for run in (in_grading, still_open, later)] == [("pass", "completed")] * 3
