"""The official conformance suite and Inspector against a real server. `scripts/test-protocol` runs these."""

import json
import re
import shutil
import subprocess

import pytest

from tests.serving import http_server, runs_in, verdict
from tests.support import IN_CI, SILO

pytestmark = pytest.mark.skipif(
    not IN_CI and not shutil.which("conformance"),
    reason="needs Node 22 and the tools that scripts/test-protocol installs",
)
TASK = ("--env", "crm", "--task", "TASK-002")
WITH_SESSIONS = [
    "server-initialize",
    "ping",
    "tools-list",
    "prompts-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
    "server-session-lifecycle",
]
# Each scenario, with the checks that need the suite's own fixture tools or resources, which no world has.
SESSIONLESS = {
    "http-header-validation": set(),
    "server-stateless": {"sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400"},
    "caching": {"sep-2549-resources-list-caching-hints", "sep-2549-resources-templates-list-caching-hints"},
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with http_server(tmp_path_factory.mktemp("protocol"), *TASK) as running:
        yield running


def failed_checks(url, scenario, folder):
    command = ["conformance", "server", "--url", url, "--scenario", scenario, "--output-dir", str(folder)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=180, cwd=folder)
    checks = [check for file in folder.rglob("checks.json") for check in json.loads(file.read_bytes())]
    assert any(check["status"] in ("SUCCESS", "INFO") for check in checks), done.stdout + done.stderr
    return {check["id"] for check in checks if check["status"] == "FAILURE"}


@pytest.mark.parametrize("scenario", WITH_SESSIONS)
def test_sessions_conform(server, scenario, tmp_path):
    assert failed_checks(f"{server.url}/mcp", scenario, tmp_path) == set()


@pytest.mark.parametrize("scenario", SESSIONLESS)
def test_a_pinned_run_conforms_to_the_sessionless_protocol(server, scenario, tmp_path):
    url = server.control("POST", "/runs", {}).json()["mcpUrl"]
    assert failed_checks(url, scenario, tmp_path) == SESSIONLESS[scenario]


@pytest.mark.parametrize("transport", ["http", "sse", "stdio"])
def test_the_inspector_gets_the_task_and_its_run_is_graded(server, transport, tmp_path):
    command = [*SILO, "serve", *TASK, "--runs-dir", str(server.runs_dir)]
    entry = {"command": command[0], "args": command[1:]}
    if transport != "stdio":
        entry = {"type": transport, "url": f"{server.url}/{'mcp' if transport == 'http' else 'sse'}"}
    config = tmp_path / "mcp.json"
    config.write_text(json.dumps({"mcpServers": {"silo": entry}}), encoding="utf-8")
    inspect = ["mcp-inspector", "--cli", "--config", config, "--server", "silo", "--method", "tools/call"]
    done = subprocess.run([*inspect, "--tool-name", "get_task"], capture_output=True, encoding="utf-8", timeout=180)
    assert "Tomas Bergstrom" in done.stdout, done.stderr
    run_id = re.search(r'"runId": "(.*?)"', done.stdout)[1]
    assert server.runs_dir / run_id in runs_in(server.runs_dir)
    assert verdict(server.runs_dir, run_id)["terminationReason"] == "completed"
