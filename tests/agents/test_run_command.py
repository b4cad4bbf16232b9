import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from tests.mishaps import SLOWNESS, interrupt, kill_group
from tests.serving import FAULTY, runs_in
from tests.support import APART, DESK, SILO, eventually, read_json, silo

AGENTS = Path(__file__).with_name("sample_agents.py")
TASK = ("run", "--env", "desk", "--project", DESK, "--task", "TASK-001")


def run(name, *arguments, status, env=None):
    summary = json.loads(
        silo(*TASK, "--json", "--agent", f"{AGENTS}:{name}", *arguments, status=status, env=env).stdout
    )
    return summary["runs"]


def stored_text(runs_dir):
    return "".join(path.read_text(encoding="utf-8") for path in runs_dir.rglob("*") if path.is_file())


def all_gone(pids):
    def running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(running(int(pid)) for pid in pids.read_text(encoding="utf-8").split())


@pytest.mark.parametrize("name", ["asynchronous", "over_mcp"])
def test_an_async_agent_passes_directly_or_over_mcp(name):
    assert [row["reward"] for row in run(name, "--runs", 2, status=0)] == [1, 1]


def test_what_an_agent_prints_is_kept_with_its_run_and_its_key_is_not(runs_dir):
    [row] = run("agent", status=0, env={"SAMPLE_API_KEY": "very-secret-value"})
    assert "I was told: Ben Okoro has left" in (Path(row["dir"]) / "agent.log").read_text(encoding="utf-8")
    assert "very-secret-value" not in stored_text(runs_dir)


@pytest.mark.parametrize(
    ("name", "words"),
    [("raises", "sample_agents.py:"), ("exits", "SystemExit"), ("dies", "ended with status 3")],
)
def test_an_agent_that_crashes_spoils_only_its_own_run(name, words):
    rows = run(name, "--runs", 2, status=1)
    assert [(row["status"], row["terminationReason"]) for row in rows] == [("fail", "agent_error")] * 2
    assert words in read_json(Path(rows[1]["dir"]) / "result.json")["error"]


def test_a_hung_agent_is_stopped_with_its_children_and_its_work_is_graded(tmp_path):
    [row] = run("hangs", "--timeout", 2 * SLOWNESS, status=1, env={"PIDS": str(tmp_path / "pids")})
    assert (row["terminationReason"], row["reward"]) == ("timeout", 0.5)
    eventually(lambda: all_gone(tmp_path / "pids"))


def test_the_budget_stops_an_agent_that_would_loop_for_ever():
    [row] = run("loops", "--max-tool-calls", 5, status=1)
    assert row["terminationReason"] == "max_tool_calls"
    assert read_json(Path(row["dir"]) / "result.json")["toolCalls"] == 5


def test_a_command_gets_its_task_and_url_and_its_output_is_its_answer(runs_dir):
    command = [sys.executable, AGENTS, "{config}", "Do: {task}", "--api-key", "hunter2"]
    [row] = json.loads(silo(*TASK, "--json", "--", *command).stdout)["runs"]
    assert read_json(Path(row["dir"]) / "result.json")["agentOutput"].endswith("/[redacted]/mcp")
    assert "hunter2" not in stored_text(runs_dir)


def test_a_command_that_fails_is_an_agent_error():
    [row] = json.loads(silo(*TASK, "--json", "--", sys.executable, "-c", "exit(4)", status=1).stdout)["runs"]
    assert read_json(Path(row["dir"]) / "result.json")["error"] == "The agent exited with status 4."


def test_recorded_calls_are_graded_in_order_including_crashes(tmp_path):
    moves = [{"tool": "reassign_deal", "arguments": {"dealId": f"DEAL-00{n}", "newOwnerId": "USR-001"}} for n in (1, 2)]
    lines = [
        {"taskId": "TASK-002", "calls": [], "output": "Answer: Kiln refit; $1,200.50"},
        {"taskId": "TASK-001", "calls": moves, "error": True},
        {"taskId": "TASK-001", "calls": moves, "model": "anything"},
    ]
    file = tmp_path / "calls.jsonl"
    file.write_text("\r\n\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
    rows = json.loads(silo(*TASK[:-2], "--agent", f"calls:{file}", "--jobs", 2, "--json", status=1).stdout)["runs"]
    assert [(row["passed"], row["terminationReason"]) for row in rows] == [
        (True, "completed"),
        (False, "agent_error"),
        (True, "completed"),
    ]
    file.write_text('{"taskId": "TASK-001", "calls": []}\n{"calls": []}', encoding="utf-8")
    assert "calls.jsonl:2: taskId" in silo(*TASK[:-2], "--agent", f"calls:{file}", status=2).stderr


def test_broken_verifiers_are_errors_that_stay_in_the_denominator(tmp_path):
    arguments = ("run", "--env", "faulty", "--project", FAULTY, "--agent", "reference", "--jobs", 2, "--json")
    gate = ("--junit", tmp_path / "junit.xml", "--fail-under", 0.25)
    summary = json.loads(silo(*arguments, *gate, env={"SILO_VERIFIER_TIMEOUT": "3"}).stdout)
    statuses = {row["taskId"]: row["status"] for row in summary["runs"]}
    assert statuses == {"DIES": "error", "HANGS": "error", "RAISES": "error", "SOUND": "pass"}
    assert (summary["total"], summary["passRate"], summary["meanReward"]) == (4, 0.25, 0.25)
    assert len(ElementTree.parse(tmp_path / "junit.xml").findall(".//error")) == 3


def test_the_terminal_shows_failures_and_the_gate_fails_under_its_rate():
    done = silo(*TASK[:-2], "--agent", "idle", "--seeds", "0-1", "--fail-under", 0.1, "--verbose", status=1)
    assert "✗ Every open deal moved" in done.stdout and "never solved" in done.stdout
    assert "Prompt: Ben Okoro has left" in done.stderr and "under 10.0%" in done.stderr


@pytest.mark.parametrize("stop", [interrupt, kill_group])
def test_an_interrupted_batch_resumes_without_redoing_or_losing_a_run(stop, tmp_path, runs_dir):
    env = {"COUNTER": str(tmp_path / "counter"), "PIDS": str(tmp_path / "pids")}
    command = [*SILO, *map(str, TASK), "--agent", f"{AGENTS}:stalls_on_its_third_run", "--runs", "5"]
    with subprocess.Popen(command, env=os.environ | env, **APART) as batch:
        eventually(lambda: (tmp_path / "pids").exists() and (tmp_path / "pids").stat().st_size)
        assert "still running" in silo("run", "--resume", "latest", status=2).stderr
        stop(batch)
    eventually(lambda: all_gone(tmp_path / "pids"))
    first_two = [folder.name for folder in runs_in(runs_dir)[:2]]

    summary = json.loads(silo("run", "--resume", "latest", "--json", env=env).stdout)
    assert [row["trial"] for row in summary["runs"]] == [1, 2, 3, 4, 5] and summary["passed"] == 5
    assert [row["runId"] for row in summary["runs"][:2]] == first_two
    reasons = [read_json(folder / "result.json")["terminationReason"] for folder in runs_in(runs_dir)]
    assert sorted(reasons) == ["completed"] * 5 + ["interrupted"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--agent", "referense"), "Did you mean reference?"),
        (("--agent", f"{AGENTS}:wants_too_much"), "not prompt. The prompt comes as task."),
        (("--agent", f"{AGENTS}:agnt"), "Did you mean agent?"),
        ((), "There is no agent file"),
        (("--", "no-such-program"), "is not found"),
        (("--agent", "idle", "--seeds", "5-1"), "low to high"),
        (("--agent", "idle", "--tag", "x"), "is tagged 'x'"),
    ],
)
def test_a_mistake_starts_no_run(arguments, message, runs_dir):
    done = silo(*TASK, *arguments, status=2)
    assert message in done.stderr and "Traceback" not in done.stderr and not runs_in(runs_dir)
