"""What an agent prints and starts, and how it is stopped: where systems differ most."""

import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.agents.batches import TASK, batch, result_of, write_agent
from tests.mishaps import await_exit, in_console, interrupt, windows
from tests.serving import runs_in
from tests.support import APART, SILO, eventually, read_json

LEAVE_A_DAEMON = """
def leave_a_daemon(**options):
    '''Its parent exits at once, and it has a session of its own.'''
    start = "import subprocess, sys; print(subprocess.Popen(sys.argv[1:], stdout=2, start_new_session=True).pid)"
    sleep = [sys.executable, "-c", "import time; time.sleep(120)"]
    pid = int(subprocess.run([sys.executable, "-c", start, *sleep], stdout=subprocess.PIPE, **options).stdout)
    import psutil
    (HERE / f"daemon-{pid}-{psutil.Process(pid).create_time()}").touch()
"""


def daemons(folder):
    """Those that are still there. An id alone may have been given to another process."""
    marks = [mark.name.split("-")[1:] for mark in folder.glob("daemon-*")]
    assert marks
    processes = psutil.process_iter(["create_time"])
    return [one for one in processes if [str(one.pid), str(one.info["create_time"])] in marks]


def log_of(folder):
    return (Path(folder) / "agent.log").read_text(encoding="utf-8")


PRINTS = """
import logging
logging.basicConfig(level="INFO", format="%(message)s")
print("Loading Zoë", file=sys.stderr)

def agent(call_tool):
    print("Zoë Müller 李")
    logging.info("logged é")
    print("original é", file=sys.__stderr__, flush=True)
    solve(call_tool)
"""


@windows
def test_a_function_prints_to_its_log_when_started_from_a_console(tmp_path, runs_dir):
    status, screen = in_console(*SILO, "run", *TASK, "--agent", write_agent(tmp_path, PRINTS))
    assert status == 0 and "PASS" in screen and "Loading Zoë" in screen, screen
    assert log_of(*runs_in(runs_dir)) == "Zoë Müller 李\nlogged é\noriginal é\n"


@windows
def test_a_legacy_console_shows_what_is_not_in_its_code_page(tmp_path):
    agent = write_agent(tmp_path, "print('Łukasz')\nasync def agent(): raise ValueError('Zoë Dvořák')")
    status, screen = in_console(*SILO, "run", *TASK, "--agent", agent, "--share-workers")
    assert status == 1 and all(text in screen for text in ("Łukasz", "Zoë Dvořák", "✗ Every open deal")), screen


def test_a_function_prints_in_utf_8_whatever_the_system_prefers(tmp_path):
    [row] = batch(*TASK, "--agent", write_agent(tmp_path, PRINTS), env={"PYTHONIOENCODING": "ascii"})["runs"]
    assert log_of(row["dir"]) == "Zoë Müller 李\nlogged é\noriginal é\n"


def test_neither_of_a_commands_streams_overwrites_the_other_in_its_log(tmp_path):
    code = """
    os.write(1, b"first, on standard output\\n")  # print may write a line's end apart from its words
    while not os.fstat(2).st_size:
        time.sleep(0.01)
    print("second", file=sys.stderr)
    """
    [row] = batch(*TASK, "--", sys.executable, write_agent(tmp_path, code), status=1)["runs"]
    assert log_of(row["dir"]) == "first, on standard output\nsecond\n"


@pytest.mark.skipif(sys.platform == "darwin", reason="there a daemon is ended only with its batch")
@pytest.mark.parametrize("kind", ["function", "command"])
def test_a_daemon_ends_with_its_run_and_leaves_no_file(tmp_path, kind):
    code = """
def agent():
    import psutil
    if turn() == 1:
        return leave_a_daemon()
    [mark] = HERE.glob("daemon-*")
    print("alive:", int(mark.name.split("-")[1]) in psutil.pids())

if __name__ == "__main__":
    agent()
"""
    file = write_agent(tmp_path, LEAVE_A_DAEMON + code)
    (scratch := tmp_path / "scratch").mkdir()
    agent = ("--agent", file) if kind == "function" else ("--", sys.executable, file)
    rows = batch(*TASK, "--runs", 2, *agent, status=1, env={"TMPDIR": str(scratch)})["runs"]
    assert log_of(rows[1]["dir"]) == "alive: False\n" and not list(scratch.iterdir())


@pytest.mark.parametrize("end", ["pass", "os._exit(3)"], ids=["the agent returns", "the worker dies"])
def test_what_a_shared_function_starts_does_not_outlive_the_batch(tmp_path, end):
    file = write_agent(tmp_path, f"{LEAVE_A_DAEMON}\nasync def agent():\n    leave_a_daemon()\n    {end}")
    command = [*SILO, "run", *map(str, TASK), "--agent", str(file), "--share-workers"]
    assert subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=100) == 1
    await_exit(daemons(tmp_path))


@pytest.mark.parametrize("stop", ["kill", "Ctrl-C"])
def test_a_batch_that_is_stopped_waits_for_no_run_and_leaves_no_process(tmp_path, runs_dir, stop):
    code = "async def agent():\n    leave_a_daemon()\n    await asyncio.sleep(600)"
    file = write_agent(tmp_path, LEAVE_A_DAEMON + code)
    command = [*SILO, "run", *map(str, TASK), "--agent", str(file), "--share-workers", "--timeout", "600"]
    driver = subprocess.Popen(command, **APART, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        eventually(lambda: list(tmp_path.glob("daemon-*")))
        driver.kill() if stop == "kill" else interrupt(driver)
        status = driver.wait(60)
    finally:
        driver.kill()
    await_exit(daemons(tmp_path))
    if stop != "kill":
        [folder] = runs_in(runs_dir)
        assert (status, read_json(folder / "result.json")["terminationReason"]) == (130, "interrupted")


@windows
def test_ctrl_c_does_not_wait_for_an_agent_to_load(tmp_path):
    file = write_agent(tmp_path, "(HERE / 'loading').touch(); time.sleep(600)")
    driver = subprocess.Popen([*SILO, "run", *map(str, TASK), "--agent", str(file)], **APART)
    try:
        eventually((tmp_path / "loading").exists)
        interrupt(driver)
        assert driver.wait(30) == 130
    finally:
        driver.kill()


def test_a_function_has_its_header_from_the_start(tmp_path):
    code = """
    def agent():
        [header] = Path(os.environ["SILO_RUNS_DIR"]).glob("*/run.json")
        return header.read_text(encoding="utf-8")
    """
    [row] = batch(*TASK, "--agent", write_agent(tmp_path, code), status=1)["runs"]
    header = json.loads(result_of(row)["agentOutput"])
    assert (header["runId"], header["terminationReason"]) == (row["runId"], None)
