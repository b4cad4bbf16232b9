"""A tool that never returns is the world's error, and spoils its own run alone, by every route."""

import json
import subprocess
import sys

import pytest

from silo_mcp.project.environment import Environment
from silo_mcp.project.locate import BUNDLED, locations
from silo_mcp.runs.watchdog import habits_of
from tests.mishaps import SLOWNESS, graded_once, kill_group, posix
from tests.serving import FAULTY, RawStdio, http_server, runs_in, trace_of, verdict
from tests.support import eventually, silo
from tests.wires import http_wire, message

STUCK = ("--env", "stuck", "--task", "MARK", "--project", FAULTY)
SHORT = 0.5 * SLOWNESS


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setenv("SILO_TOOL_TIMEOUT", str(SHORT))


def assert_hung(folder, tool):
    assert graded_once(folder.parent, folder.name) == ("error", "tool_hung")
    error = verdict(folder.parent, folder.name)["error"]
    assert error.startswith(f"{tool} hung. {FAULTY}") and "model.py:" in error
    asked, result = (event for event in trace_of(folder)[-4:-2])
    assert (asked["tool"], result["tool"], result["changes"], result["crash"]["hung"]) == (tool, tool, [], True)
    assert f"in {tool}\n" in result["crash"]["traceback"]
    assert not list(folder.glob(".*"))


def python(program):
    done = subprocess.run([sys.executable, "-c", program, FAULTY], capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_stdio_server_outlives_every_kind_of_hang(runs_dir):
    with RawStdio(runs_dir, *STUCK) as server:
        for tool in ("spin", "nap", "wait", *(["backtrack"] if sys.platform != "win32" else [])):
            run_id = server.call("get_task", restart=True)["runId"]
            server.call("mark")
            reply = server.call(tool)
            assert reply["code"] == "internal_error" and "model.py" not in reply["message"]
            assert server.call("mark")["code"] == "run_finished"
            assert_hung(runs_dir / run_id, tool)
        sound = server.call("get_task", restart=True)["runId"]
        server.call("mark")
    assert graded_once(runs_dir, sound) == ("pass", "completed")
    shown = json.loads(silo("show", run_id, "--json").stdout)
    assert '"tool_hung", "title"' in json.dumps(shown) and "world_bug" not in json.dumps(shown)


def test_a_neighbour_is_not_charged_for_the_stall(tmp_path, monkeypatch):
    monkeypatch.setenv("SILO_TOOL_TIMEOUT", str(4 * SLOWNESS))
    with http_server(tmp_path, *STUCK) as server, http_wire(f"{server.url}/mcp") as stuck:
        hung = stuck.call("get_task")["runId"]
        neighbour = server.control("POST", "/runs", {"timeout": 3.9 * SLOWNESS}).json()
        assert stuck.call("nap")["code"] == "internal_error"
        with http_wire(neighbour["mcpUrl"]) as wire:
            assert wire.call("mark")["id"] == "MARK-001"
            wire.call("submit_answer", answer="Done.")
        assert graded_once(server.runs_dir, neighbour["runId"]) == ("pass", "completed")
        assert_hung(server.runs_dir / hung, "nap")


@pytest.mark.parametrize("stop", [kill_group, subprocess.Popen.terminate])
def test_a_client_that_gives_up_first_still_leaves_the_hang_in_the_trace(stop, runs_dir, monkeypatch):
    monkeypatch.setenv("SILO_TOOL_TIMEOUT", "600")
    with RawStdio(runs_dir, *STUCK) as server:
        folder = runs_dir / server.call("get_task")["runId"]
        server.send(message("tools/call", name="nap", arguments={}))
        word = folder / ".slow-call.json"
        eventually(lambda: word.exists() and json.loads(word.read_bytes())["waited"] >= 1)
        stop(server.process)
    assert_hung(folder, "nap")


@pytest.mark.parametrize(
    ("tool", "limit", "timeout"),
    [("spin", SHORT, 600), ("nap", 600, 2 * SLOWNESS), pytest.param("backtrack", SHORT, 600, marks=posix)],
)
def test_under_run_the_agent_is_not_blamed(tool, limit, timeout, runs_dir, tmp_path):
    agent = tmp_path / "agent.py"
    agent.write_text(f"def agent(call_tool):\n    while True:\n        call_tool({tool!r})\n", encoding="utf-8")
    options = ("--agent", agent, "--timeout", timeout)
    printed = silo("run", *STUCK, *options, status=None, env={"SILO_TOOL_TIMEOUT": str(limit)}).stdout
    [folder] = runs_in(runs_dir)
    assert_hung(folder, tool)
    assert "A tool hung" in printed and "ran out of time" not in printed


def test_the_python_api_stops_hangs_on_any_thread(runs_dir):
    program = """
import sys
from concurrent.futures import ThreadPoolExecutor
from silo_mcp import open_run

def attempt(tool):
    with open_run(*(("stubborn", "ANY") if tool == "retry" else ("stuck", "MARK")), project=sys.argv[1]) as run:
        assert run.call_tool(tool).is_error == (tool != "mark")
    return f"{tool} {run.id}"

tools = ["spin", "nap", "wait", "retry", "mark"]
with ThreadPoolExecutor(5) as threads:
    print(*threads.map(attempt, tools), *map(attempt, tools), sep="\\n")
"""
    lines = python(program).splitlines()
    assert len(lines) == 10
    for tool, run_id in map(str.split, lines):
        if tool == "mark":
            assert graded_once(runs_dir, run_id) == ("pass", "completed")
        else:
            assert_hung(runs_dir / run_id, tool)


def test_command_agents_that_share_a_worker_lose_only_the_run_whose_tool_hung(runs_dir, tmp_path):
    program = """
import json, os, sys, urllib.request
try:
    os.mkdir(sys.argv[1])
    tool = "nap"
except FileExistsError:
    tool = "mark"
call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool}}
headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
request = urllib.request.Request(os.environ["SILO_MCP_URL"], json.dumps(call).encode(), headers)
urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read()
"""
    agent = (sys.executable, "-I", "-S", "-c", program, tmp_path / "first")
    silo("run", *STUCK, "--runs", 6, "--jobs", 6, "--", *agent, status=None)
    endings = {folder: graded_once(runs_dir, folder.name) for folder in runs_in(runs_dir)}
    assert sorted(endings.values()) == [("error", "tool_hung")] + [("pass", "completed")] * 5
    assert_hung(min(endings, key=endings.get), "nap")


def test_no_run_is_overdue_for_a_stall_until_the_slow_call_has_returned():
    program = """
import os, sys, threading, time
os.environ["SILO_TOOL_TIMEOUT"] = "600"
from silo_mcp import open_run
slow, neighbour = (open_run("stuck", "MARK", project=sys.argv[1], store=False, timeout=100) for _ in "ab")
call = threading.Thread(target=slow.call_tool, args=("nap", {"seconds": 2.5}))
call.start()
most = 0
while call.is_alive():
    most = max(most, neighbour.time_left() + time.monotonic() - neighbour.started)
    time.sleep(0.02)
print(most > 100.5, neighbour.time_left() <= 97.5)
"""
    assert python(program) == "True True\n"


def test_time_at_a_debuggers_prompt_does_not_count():
    program = """
import os, pdb, sys, time
from silo_mcp import open_run

class Pondering(pdb.Pdb):
    def user_call(self, frame, arguments):
        pass

    def user_return(self, frame, value):
        pass

    def user_exception(self, frame, error):
        pass

    def user_line(self, frame):
        if frame.f_code.co_name == "mark":
            time.sleep(float(os.environ["SILO_TOOL_TIMEOUT"]) + 0.7)
            print("pondered")

run = open_run("stuck", "MARK", project=sys.argv[1], store=False)
print(Pondering().runcall(run.call_tool, "mark").is_error)
"""
    assert python(program).splitlines() == ["pondered", "False"]


@posix
def test_a_forked_child_has_its_own_watchdog():
    program = """
import os, sys
from silo_mcp import open_run
run = open_run("stuck", "MARK", project=sys.argv[1], store=False)
run.call_tool("mark")
if os.fork() == 0:
    run.call_tool("nap")
    print(run.reason, flush=True)
    os._exit(0)
os.wait()
"""
    assert python(program) == "tool_hung\n"


def test_a_slow_tool_within_the_limit_leaves_no_mark(runs_dir, monkeypatch):
    monkeypatch.setenv("SILO_TOOL_TIMEOUT", "600")
    with RawStdio(runs_dir, *STUCK) as server:
        run_id = server.call("get_task")["runId"]
        assert not server.request("tools/call", name="nap", arguments={"seconds": 0.6})["result"]["isError"]
        assert not list((runs_dir / run_id).glob(".*"))
        server.call("mark")
    assert graded_once(runs_dir, run_id) == ("pass", "completed")


def test_no_bundled_world_pays_for_a_thread():
    for location in locations(BUNDLED).values():
        assert not any(habits_of(Environment(location))), location.name


def test_a_limit_that_is_no_number_is_refused():
    assert "SILO_TOOL_TIMEOUT must be" in silo("runs", status=2, env={"SILO_TOOL_TIMEOUT": "soon"}).stderr
