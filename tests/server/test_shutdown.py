"""However a client stops the server, the work that was answered gets its verdict and no process stays."""

import os
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest

from tests.mishaps import SOUND, await_exit, family, graded_once, interrupt, kill_group
from tests.serving import RawStdio, http_server
from tests.support import WINDOWS, silo
from tests.wires import http_wire, sse_wire

# Each step, and how long the client then waits for the server to exit.
SEQUENCES = {
    "a kill right after the reply": [("SIGKILL", "group", 0)],
    "Python SDK": [("close", "", 2), ("SIGTERM", "group", 2), ("SIGKILL", "group", 0)],
    "TypeScript SDK": [("close", "", 2), ("SIGTERM", "child", 2), ("SIGKILL", "child", 0)],
    "Claude Code": [("SIGINT", "child", 0.1), ("SIGTERM", "child", 0.4), ("SIGKILL", "child", 0)],
    "Codex": [("SIGTERM", "group", 0.1), ("SIGKILL", "group", 0)],
    "VS Code": [("SIGTERM", "tree", 60)],  # a kill of the whole tree is left to recovery
    "a closed terminal": [("SIGHUP", "group", 60)],
}
if WINDOWS:  # every signal is a kill there
    SEQUENCES = {
        "a kill right after the reply": [("SIGTERM", "child", 0)],
        "the end of input": [("close", "", 60)],
        "TypeScript SDK": [("close", "", 2), ("SIGTERM", "child", 0)],
        "Ctrl-C": [("Ctrl-C", "", 60)],
    }


@pytest.mark.parametrize("client", SEQUENCES)
def test_each_way_of_stopping_a_stdio_server_leaves_the_verdict(client, runs_dir):
    with RawStdio(runs_dir, *SOUND) as server:
        process, run_id = server.process, server.call("get_task")["runId"]
        others = family(process)
        server.call("mark")
        for step, whom, patience in SEQUENCES[client]:
            if step == "close":
                process.stdin.close()
            elif step == "Ctrl-C":
                interrupt(process)
            elif whom == "group":
                os.killpg(process.pid, getattr(signal, step))
            else:
                for one in [process, *(others if whom == "tree" else [])]:
                    with suppress(psutil.NoSuchProcess):
                        one.send_signal(getattr(signal, step))
            with suppress(subprocess.TimeoutExpired):
                process.wait(patience)
                break
    assert graded_once(runs_dir, run_id) == ("pass", "completed")
    await_exit(others)


@pytest.mark.parametrize("stop", [kill_group, interrupt])
def test_a_stopped_http_server_leaves_every_kind_of_session_interrupted(stop, tmp_path):
    with (
        http_server(tmp_path, *SOUND) as server,
        http_wire(f"{server.url}/mcp") as plain,
        http_wire(f"{server.url}/mcp") as idle,
        http_wire(server.control("POST", "/runs").json()["mcpUrl"]) as pinned,
        sse_wire(server.url) as sse,
    ):
        run_ids = [wire.call("get_task")["runId"] for wire in (idle, plain, pinned, sse)]
        others = family(server.process)
        for wire in (plain, pinned, sse):
            wire.call("mark")
        with http_wire(f"{server.url}/mcp") as done:
            submitted = done.call("submit_answer", answer="Nothing.")["runId"]
        stop(server.process)
        server.process.wait(60)
    assert graded_once(server.runs_dir, submitted) == ("fail", "completed")
    assert "Its server was stopped or killed" in silo("show", server.runs_dir / run_ids[0]).stdout
    verdicts = [graded_once(server.runs_dir, run_id) for run_id in run_ids]
    assert verdicts == [("fail", "interrupted")] + [("pass", "interrupted")] * 3
    await_exit(others)
