import pickle
import shutil
import subprocess
import sys

import pytest

import silo_mcp
from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from tests.mishaps import posix
from tests.serving import FAULTY, trace_of
from tests.support import DESK, ROOT


def test_equal_calls_give_equal_bytes_and_memory_gives_the_same_verdict(runs_dir):
    runs = [silo_mcp.open_run("desk", "TASK-001", seed=3, project=DESK, store=store) for store in (True, True, False)]
    results = [run.finish(run.solve()) for run in runs]
    assert results[0].passed and results[0] == results[1] == results[2]
    assert runs[0].id < runs[1].id and runs[0].folder.parent == runs_dir and runs[2].folder is None
    for name in ("result.json", "state-diff.json"):
        assert (runs[0].folder / name).read_bytes() == (runs[1].folder / name).read_bytes()


def test_a_run_in_memory_has_the_start_that_a_stored_one_has():
    stored, kept = (silo_mcp.open_run("crm", "TASK-011", seed=5, store=store) for store in (True, False))
    kept.finish(kept.solve())
    expected = stored.events()[0] | {"runId": "", "at": kept.start["at"]}
    assert expected["changes"] and {"seq": 1} | kept.start == expected
    for run in (kept, kept.fork(), pickle.loads(pickle.dumps(kept))):
        assert run.events() == [expected, *kept.events()[1:]]
        assert [event["seq"] for event in run.events()] == list(range(1, run.trace.seq + 1))
    kept.config["maxToolCalls"] += 1
    assert kept.events()[0]["config"] == stored.config


def test_only_a_seed_that_comes_round_again_is_kept():
    suite = Suite.load("desk", DESK)
    first = suite.situation("TASK-001", 1)
    assert suite.situation("TASK-001", 1) is first
    _, second, _, third = (suite.situation("TASK-001", seed) for seed in (2, 1, 3, 1))
    assert first == second and first is not second and second is third


def test_an_exception_in_the_block_is_the_agents_error():
    with pytest.raises(RuntimeError), silo_mcp.open_run("desk", "TASK-001", project=DESK) as run:
        run.solve()
        raise RuntimeError("lost my way")
    assert (run.finish().passed, run.finish().termination_reason) == (False, "agent_error")


def test_a_mistyped_name_gets_the_nearest():
    with pytest.raises(UsageError, match="Did you mean TASK-001"):
        silo_mcp.open_run("desk", "task-001", project=DESK)


def test_faults_repeat_and_a_lost_reply_hides_a_write_that_took_effect():
    def play(faults):
        with silo_mcp.open_run("faulty", "SOUND", project=FAULTY, faults=faults) as run:
            seen = [run.call_tool("mark").output for _ in range(60)]
        return seen, [event for event in trace_of(run.folder) if event["type"] == "tool_result"]

    seen, results = play("all=0.15")
    assert seen == play("all=0.15")[0] != play("all=0.15,seed=2")[0]
    assert {result.get("fault") for result in results} == {None, "rate_limit", "outage", "lost_reply"}
    for output, result in zip(seen, results, strict=True):
        assert bool(result["changes"]) == (result.get("fault") in (None, "lost_reply"))
        assert output.keys() == ({"code", "message"} if "fault" in result else {"id", "text"})


def test_the_pytest_fixture_gives_a_url_and_prints_the_failed_checks(tmp_path):
    (tmp_path / "test_agent.py").write_text(
        f"""
import anyio
from mcp import Client

async def move(url, deals):
    async with Client(url) as client:
        for deal in deals:
            await client.call_tool("reassign_deal", {{"dealId": deal, "newOwnerId": "USR-001"}})

def test_whole(silo):
    run = silo("desk", "TASK-001", project={str(DESK)!r})
    anyio.run(move, run.mcp_url, ["DEAL-001", "DEAL-002"])
    run.assert_passed()

def test_half(silo):
    run = silo("desk", "TASK-001", project={str(DESK)!r})
    anyio.run(move, run.mcp_url, ["DEAL-001"])
    run.assert_passed()

def test_plain_assertion(silo):
    assert silo("desk", "TASK-002", project={str(DESK)!r}).finish("Answer: Fence; $410").passed
""",
        encoding="utf-8",
    )
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "2 failed, 1 passed" in done.stdout.splitlines()[-1]
    assert "1 of 2 have ownerId USR-001" in done.stdout and "answered DEAL-006, expected DEAL-001" in done.stdout


def test_a_result_that_cannot_be_stored_is_the_worlds_error_and_changes_nothing():
    with silo_mcp.open_run("faulty", "SOUND", project=FAULTY) as run:
        assert run.call_tool("garble").output["code"] == "internal_error"
        assert run.call_tool("count_marks").output == {"marks": 0}
    assert (run.finish().status, run.finish().tool_calls) == ("error", 2)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows deletes no file that is open")
def test_a_runs_folder_that_was_deleted_is_named(runs_dir):
    run = silo_mcp.open_run("faulty", "SOUND", project=FAULTY)
    shutil.rmtree(runs_dir)
    run.call_tool("mark")
    with pytest.raises(UsageError, match=f"{run.id}, has been deleted"):
        run.finish()


FORKING = """
import os, signal, subprocess, sys, threading
from silo_mcp import open_run

def rollout():
    with open_run("crm", "TASK-002") as run:
        return run.finish(run.solve()).passed

def keep_storing():
    while not done.is_set():
        rollout()

live, done = open_run("crm", "TASK-002"), threading.Event()
busy = threading.Thread(target=keep_storing)
busy.start()
statuses = []
for _ in range(30):
    if not (child := os.fork()):
        signal.alarm(60)
        sys.exit(not rollout())
    statuses.append(os.waitpid(child, 0)[1])
    if any(statuses):
        break
done.set()
busy.join()
subprocess.run([sys.executable, "-m", "silo_mcp", "runs"], check=True, stdout=subprocess.DEVNULL)
print(set(statuses), (live.folder / "result.json").exists(), live.finish(live.solve()).termination_reason)
"""


@posix
def test_forked_children_neither_hang_nor_make_their_parent_look_dead():
    done = subprocess.run([sys.executable, "-c", FORKING], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.stdout.split() == ["{0}", "False", "completed"], done.stderr
