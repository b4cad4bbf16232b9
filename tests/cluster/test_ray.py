"""`run --ray` on a real two-node cluster on loopback. `scripts/test-cluster` runs these."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import psutil
import pytest

from tests.model_server import Refusal, hand_over, model_server
from tests.serving import runs_in
from tests.support import DESK, SILO, eventually, read_json, silo

AGENT = """
import os, time
from pathlib import Path

from deals import OPEN


def agent(call_tool):
    gate = os.environ["GATE"]
    if os.path.exists(gate):
        Path(f"{gate}.{os.getpid()}").touch()
    while os.path.exists(gate):
        time.sleep(0.02)
    for deal in OPEN:
        call_tool("reassign_deal", {"dealId": deal, "newOwnerId": "USR-001"})
"""


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    # Without a cluster config in its home folder, Ray asks cloud metadata services where it is, statistics or not.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}", encoding="utf-8")
    settings = {"HOME": tmp_path, "RAY_USAGE_STATS_ENABLED": 0, "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": 0}
    for name, value in (settings | {"GATE": tmp_path / "gate"}).items():
        monkeypatch.setenv(name, str(value))
    from ray.cluster_utils import Cluster

    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 100 << 20}
    running = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    try:
        running.add_node(**node)
        assert running.address.startswith("127.0.0.1:")
        yield running
    finally:
        running.shutdown()


def test_a_cluster_gives_a_local_batchs_bytes_even_when_a_node_is_killed(cluster, tmp_path):
    project = shutil.copytree(DESK, tmp_path / "project")
    (project / "silo_agent.py").write_text(AGENT, encoding="utf-8")
    (project / "deals.py").write_text("OPEN = ['DEAL-001', 'DEAL-002']", encoding="utf-8")
    batch = ("run", "--env", "desk", "--seeds", "0-9", "--fail-under", "0", "--json")
    local = json.loads(silo(*batch, "--runs-dir", tmp_path / "local", cwd=project).stdout)

    gate = tmp_path / "gate"
    gate.touch()
    command = [*SILO, *batch, "--ray", cluster.address, "--jobs", "4", "--runs-dir", str(tmp_path / "remote")]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, env=os.environ) as driver:
        try:
            eventually(lambda: len(list(tmp_path.glob("gate.*"))) == 4 or driver.poll() is not None, 180)
            [doomed] = cluster.worker_nodes
            raylet = psutil.Process(doomed.all_processes["raylet"][0].process.pid)
            busy = {int(mark.suffix[1:]) for mark in tmp_path.glob("gate.*")}
            victims = [process for process in raylet.children(recursive=True) if process.pid in busy]
            assert victims, "no run is under way on the node that is about to die"
            shutil.rmtree(project)  # whatever runs from here on was sent, not read from this disk
            cluster.remove_node(doomed, allow_graceful=False)
            eventually(lambda: not any(one.is_running() and one.status() != "zombie" for one in victims))
            gate.unlink()
            remote = json.loads(driver.communicate(timeout=240)[0])
        finally:
            driver.kill()

    assert (driver.returncode, remote["total"], len(runs_in(tmp_path / "remote"))) == (0, 20, 20)
    assert 0 < remote["passed"] == local["passed"] < 20
    for here, there in zip(local["runs"], remote["runs"], strict=True):
        assert (here["taskId"], here["seed"]) == (there["taskId"], there["seed"])
        for name in ("result.json", "state-diff.json"):
            assert Path(here["dir"], name).read_bytes() == Path(there["dir"], name).read_bytes()
        assert read_json(Path(there["dir"], "run.json"))["project"] == str(project)


def test_model_runs_share_a_worker_for_each_core_and_wait_out_trouble(cluster):
    barrier, workers = threading.Barrier(40, timeout=200), []

    def policy(results):
        if not results and barrier.wait() == 0:
            raylets = [node.all_processes["raylet"][0].process.pid for node in cluster.list_all_nodes()]
            family = [one for pid in raylets for one in psutil.Process(pid).children(recursive=True)]
            workers.extend(one for one in family if "silo_mcp.agents.worker" in one.cmdline())
        return hand_over(results)

    with model_server(Refusal(429), policy=policy) as server:
        agents = ("--agent", "model:local:small", "--base-url", server.url)
        batch = ("run", "--env", "crm", "--task", "TASK-002", "--runs", 40, "--jobs", 40, "--json")
        summary = json.loads(silo(*batch, *agents, "--ray", cluster.address).stdout)
    assert (summary["passed"], summary["attempts"], len(workers)) == (40, 40, 2)


def test_worlds_and_agents_repeat_on_a_cluster(cluster, tmp_path):
    (tmp_path / "idler.py").write_text("def agent(): pass", encoding="utf-8")
    worlds = ("--env", "desk", "--env", "crm", "--project", DESK, "--task", "TASK-001")
    agents = ("--agent", "reference", "--agent", tmp_path / "idler.py")
    rows = json.loads(silo("run", *worlds, *agents, "--json", "--ray", cluster.address, status=1).stdout)["runs"]
    wanted = [("desk", True), ("desk", False), ("crm", True), ("crm", False)]
    assert [(row["environment"], row["passed"]) for row in rows] == wanted
