"""Many runs in one process, each of which answers only for itself."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from silo_mcp.agents.agent_log import LONGEST_LOG
from tests.agents.batches import CRM, TASK, batch, endings, result_of, served, write_agent
from tests.model_server import hand_over, model_server
from tests.serving import FAULTY
from tests.support import SILO, eventually, silo


def log_of(row):
    return (Path(row["dir"]) / "agent.log").read_text(encoding="utf-8")


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def all_at_once(count):
    """A model that answers nobody until `count` runs are asking."""
    barrier = threading.Barrier(count, timeout=200)

    def policy(results):
        if not results:
            barrier.wait()
        return hand_over(results)

    return policy


def test_model_runs_share_at_most_one_worker_a_core():
    counts, together = [], all_at_once(40)

    def policy(results):
        move = together(results)
        if not results:
            counts.append(len(driver.children()))
        return move

    with model_server(policy=policy) as server:
        command = [*SILO, "run", *CRM, *served(server), "--runs", "40", "--jobs", "40", "--json"]
        with psutil.Popen(command, stdout=subprocess.PIPE) as driver:
            assert json.loads(driver.communicate(timeout=250)[0])["passed"] == 40
    assert 1 <= max(counts) <= os.cpu_count()


@pytest.mark.skipif(sys.platform == "win32", reason="has no such limit")
@pytest.mark.parametrize("limit", ["-S -n 100", "-n 200"])
def test_more_runs_at_once_than_a_process_may_have_files(limit):
    with model_server(policy=all_at_once(110)) as server:
        command = [*SILO, "run", *CRM, *served(server), "--runs", "110", "--jobs", "110", "--json"]
        done = subprocess.run(["sh", "-c", f'ulimit {limit} && exec "$@"', "-", *command], capture_output=True)
    summary = json.loads(done.stdout)
    assert (summary["passed"], summary["attempts"]) == (110, 110)


def test_async_functions_share_by_option_and_each_has_its_own_log(tmp_path):
    code = """
    async def agent(call_tool):
        mine = turn()
        while not (HERE / "turn-3").exists():
            await asyncio.sleep(0.01)
        print(mine, os.getpid())
        if mine == 1:
            sys.exit(0)
        if mine == 2:
            await asyncio.sleep(600)
        for move in MOVES:
            await call_tool("reassign_deal", move)
    """
    options = ("--share-workers", "--runs", 3, "--jobs", 3, "--timeout", 3)
    summary = batch(*TASK, "--agent", write_agent(tmp_path, code), *options, status=1)
    logs = sorted((*log_of(row).split(), row["terminationReason"], row["passed"]) for row in summary["runs"])
    pid = logs[0][1]
    assert logs == [("1", pid, "agent_error", False), ("2", pid, "timeout", False), ("3", pid, "completed", True)]


@pytest.mark.parametrize(("deed", "ending"), [("os._exit(3)", "agent_error"), ("time.sleep(600)", "timeout")])
def test_a_run_that_takes_its_worker_down_has_its_neighbours_redone(tmp_path, deed, ending):
    code = f"""
    async def agent(task, call_tool):
        turn()
        while not (HERE / "turn-4").exists():
            await asyncio.sleep(0.01)
        if "Answer:" in task:
            {deed}
        while not (HERE / "turn-5").exists():
            await asyncio.sleep(0.01)
        for move in MOVES:
            await call_tool("reassign_deal", move)
    """
    options = ("--share-workers", "--runs", 2, "--jobs", 4, "--timeout", 3)
    summary = batch(*TASK[:-2], "--agent", write_agent(tmp_path, code), *options, status=1)
    seen = {(row["taskId"], row["passed"], row["terminationReason"], row["attempts"]) for row in summary["runs"]}
    assert seen == {("TASK-001", True, "completed", 2), ("TASK-002", False, ending, 2)}


@pytest.mark.parametrize("kind", ["model", "function"])
def test_a_tool_that_hangs_is_an_error_for_its_own_run_alone(tmp_path, kind):
    code = """
    async def agent(call_tool):
        mine = turn()
        while not (HERE / "turn-4").exists():
            await asyncio.sleep(0.01)
        await call_tool("nap" if mine == 1 else "mark")
    """
    stuck = ("--env", "stuck", "--task", "MARK", "--project", FAULTY, "--runs", 4, "--jobs", 4)
    with model_server([("nap", {})], policy=lambda results: "Done." if results else [("mark", {})]) as server:
        agent = served(server) if kind == "model" else ("--agent", write_agent(tmp_path, code), "--share-workers")
        summary = batch(*stuck, *agent, status=1, env={"SILO_TOOL_TIMEOUT": "0.5"})
    [spoiled] = [row for row in summary["runs"] if not row["passed"]]
    assert (spoiled["status"], summary["attempts"]) == ("error", 4)
    assert result_of(spoiled)["error"].startswith("nap hung.")


def test_a_tool_that_freezes_its_worker_is_not_blamed_on_the_agent(tmp_path):
    agent = write_agent(tmp_path, "async def agent(call_tool): await call_tool('backtrack')")
    stuck = ("--env", "stuck", "--task", "MARK", "--project", FAULTY, "--timeout", 2)
    [row] = batch(*stuck, "--agent", agent, "--share-workers", status=1)["runs"]
    assert (row["status"], row["terminationReason"]) == ("error", "tool_hung")
    assert result_of(row)["error"].startswith("backtrack hung.")


@pytest.mark.parametrize("runs", [1, 2])
def test_model_runs_are_redone_when_their_worker_is_killed(runs):
    barrier, killed = threading.Barrier(runs, timeout=200), threading.Event()

    def policy(results):
        if results and not killed.is_set():
            if barrier.wait() == 0:
                driver.children()[0].kill()
                killed.set()
            killed.wait(200)
        return hand_over(results)

    with model_server(policy=policy) as server:
        command = [*SILO, "run", *CRM, *served(server), "--runs", str(runs), "--jobs", "2", "--json"]
        with psutil.Popen(command, stdout=subprocess.PIPE) as driver:
            rows = json.loads(driver.communicate(timeout=250)[0])["runs"]
    assert [(row["passed"], row["attempts"]) for row in rows] == [(True, 2)] * runs


def test_a_command_that_hangs_costs_only_its_own_run(tmp_path):
    code = """
    mine = turn()
    print(os.getppid(), flush=True)
    time.sleep(600 if mine == 1 else 0)
    print("Answer: Kiln refit; $1,200.50")
    """
    options = ("--runs", 3, "--jobs", 3, "--timeout", 3, "--", sys.executable, write_agent(tmp_path, code))
    summary = batch(*TASK[:-1], "TASK-002", *options, status=1)
    assert (endings(summary), summary["passed"]) == (["completed", "completed", "timeout"], 2)
    assert summary["attempts"] == 3 and len({log_of(row).split()[0] for row in summary["runs"]}) == 1


@pytest.mark.parametrize("kind", ["function", "command"])
def test_children_end_with_their_run(tmp_path, kind):
    code = """
    def agent():
        import psutil

        if turn() == 1:
            sleep = [sys.executable, "-c", "import time; time.sleep(600)"]
            detached = (False, True) if sys.platform == "linux" else (False,)
            pids = [subprocess.Popen(sleep, start_new_session=one).pid for one in detached]
            (HERE / "pids").write_text(" ".join(map(str, pids)))
        else:
            alive = [pid for pid in (HERE / "pids").read_text().split() if psutil.pid_exists(int(pid))]
            print("alive:", len(alive))

    if __name__ == "__main__":
        agent()
    """
    file = write_agent(tmp_path, code)
    agent = ("--agent", file) if kind == "function" else ("--", sys.executable, file)
    assert log_of(batch(*TASK, "--runs", 2, *agent, status=1)["runs"][1]) == "alive: 0\n"


def test_a_commands_processes_end_with_a_killed_batch(tmp_path):
    program = write_agent(tmp_path, '(HERE / f"pid-{os.getpid()}").touch(); time.sleep(600)')
    command = [*SILO, "run", *map(str, TASK), "--runs", "2", "--jobs", "2", "--", sys.executable, str(program)]
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as driver:
        eventually(lambda: len(list(tmp_path.glob("pid-*"))) == 2)
        driver.kill()
    eventually(lambda: all(is_gone(int(mark.name[4:])) for mark in tmp_path.glob("pid-*")))
    eventually(lambda: not list(scratch.iterdir()))


@pytest.mark.parametrize("kind", ["function", "command"])
def test_a_raw_log_is_cut_down_while_its_agent_is_still_printing(tmp_path, kind):
    code = f"""
    def agent():
        print("first words", file=sys.stderr, flush=True)
        os.write(2, b"x" * {5 * LONGEST_LOG})
        while os.fstat(2).st_size > {2 * LONGEST_LOG}:
            time.sleep(0.01)
        print("last words", file=sys.stderr)

    if __name__ == "__main__":
        agent()
    """
    file = write_agent(tmp_path, code)
    agent = ("--agent", file) if kind == "function" else ("--", sys.executable, file)
    [row] = batch(*TASK, "--timeout", 60, *agent, status=1)["runs"]
    log = log_of(row)
    assert log.startswith("first words") and log.endswith("last words\n") and len(log) < LONGEST_LOG + 200
    assert f"{5 * LONGEST_LOG - log.count('x'):,} bytes left out" in log


def test_an_answer_after_much_output_is_read():
    program = "print('working …'.ljust(83) * 1000 + '\\nAnswer: Kiln refit; $1,200.50')"
    [row] = batch(*TASK[:-1], "TASK-002", "--", sys.executable, "-X", "utf8", "-c", program)["runs"]
    assert result_of(row)["agentOutput"].endswith("$1,200.50")


def test_only_async_functions_can_share(tmp_path):
    agent = write_agent(tmp_path, "def agent(): pass")
    assert "is not one" in silo("run", *TASK, "--agent", agent, "--share-workers", status=2).stderr
