"""In a long batch of quick runs, each waits in the worker behind another, whose fate must not be its own."""

import shutil

import pytest

from tests.agents.batches import batch, result_of
from tests.mishaps import SLOWNESS, posix
from tests.serving import runs_in
from tests.support import DESK

SEEDS = 70
TASK = """
import os, time
from pathlib import Path
from silo_mcp import Dice, Task
from worlds.desk.model import Desk

class Quick(Task[Desk]):
    id, title, expects_no_change, prompt = "QUICK", "Do nothing", True, "Do nothing."
    troubled: bool

    @classmethod
    def arrange(cls, desk, rng):
        if troubled := rng.random() in [Dice(cls.id, seed).random() for seed in (7, 8)]:
            {arranging}
        return cls(troubled=troubled)

    def verify(self, before, after, answer):
        if self.troubled:
            {verifying}
        return []

    def solve(self, call):
        Path({folder!r}, str(os.getpid())).touch()
        if self.troubled:
            {solving}
"""
ENDLESS_TOOL = """

@tool
def match_forever(desk: Desk) -> bool:
    'Stay in one call into C.'
    import re
    return bool(re.match("(a+)+$", "a" * 60 + "b"))
"""


@pytest.fixture
def run(tmp_path):
    def with_trouble(*options, arranging="pass", solving="pass", verifying="pass", seeds=SEEDS, **more):
        project, processes = shutil.copytree(DESK, tmp_path / "project"), tmp_path / "processes"
        processes.mkdir()
        code = TASK.format(folder=str(processes), arranging=arranging, solving=solving, verifying=verifying)
        with (project / "worlds" / "desk" / "tools.py").open("a", encoding="utf-8") as tools:
            tools.write(ENDLESS_TOOL)
        (project / "tasks" / "desk" / "quick.py").write_text(code, encoding="utf-8")
        task = "--env", "desk", "--project", project, "--task", "QUICK", "--seeds", f"1-{seeds}"
        return batch(*task, "--agent", "reference", *options, **more)["runs"]

    return with_trouble


@pytest.mark.parametrize(
    ("trouble", "ending"),
    [
        ({"solving": "os._exit(3)"}, "agent_error"),
        ({"solving": "time.sleep(600)"}, "timeout"),
        ({"verifying": "time.sleep(600)"}, "completed"),
    ],
)
def test_a_run_that_takes_its_worker_down_spoils_no_other(run, runs_dir, trouble, ending):
    limit = 1.5 * SLOWNESS
    rows = run("--timeout", limit, status=1, env={"SILO_VERIFIER_TIMEOUT": str(limit)}, **trouble)
    assert [(row["seed"], row["terminationReason"]) for row in rows if not row["passed"]] == [(7, ending), (8, ending)]
    assert len(rows) == len(runs_in(runs_dir)) == SEEDS


@posix
def test_a_run_that_lost_two_workers_before_it_began_is_judged_as_any_other(run, tmp_path):
    marks = f"Path({str(tmp_path)!r}, 'deaths')"
    dying = f"with {marks}.open('ab', 0) as marks: marks.write(b'x'); marks.tell() < 3 and os._exit(3)"
    limits = {"SILO_TOOL_TIMEOUT": str(0.5 * SLOWNESS), "SILO_VERIFIER_TIMEOUT": str(2 * SLOWNESS)}
    rows = run("--timeout", 3 * SLOWNESS, arranging=dying, solving="call('match_forever')", status=1, env=limits)
    endings = [(row["seed"], row["status"], row["terminationReason"]) for row in rows if not row["passed"]]
    assert endings == [(7, "error", "tool_hung"), (8, "error", "tool_hung")]


def test_runs_that_waited_behind_two_lost_workers_get_no_process_of_their_own(run, runs_dir, tmp_path):
    rows = run(solving="os._exit(3)", seeds=240, status=1)
    assert [row["seed"] for row in rows if not row["passed"]] == [7, 8]
    assert len(rows) == len(runs_in(runs_dir)) == 240
    assert len(list((tmp_path / "processes").iterdir())) == 3


def test_the_wait_is_no_part_of_a_runs_time(run):
    rows = run("--timeout", 3.5 * SLOWNESS, solving=f"time.sleep({2 * SLOWNESS})")
    assert [result_of(row)["terminationReason"] for row in rows] == ["completed"] * SEEDS


@pytest.mark.parametrize("jobs", [1, 2])
def test_there_is_one_worker_for_each_job(run, tmp_path, jobs):
    run("--jobs", jobs)
    assert len(list((tmp_path / "processes").iterdir())) == jobs
