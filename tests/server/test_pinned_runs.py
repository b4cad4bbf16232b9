import httpx2
import pytest
from mcp import Client

from tests.serving import call, http_server, stdio_client, verdict
from tests.support import DESK, read_json

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with http_server(tmp_path_factory.mktemp("pinned"), "--env", "desk", "--project", DESK, "--task", "TASK-001") as up:
        yield up


async def test_a_pinned_run_keeps_its_world_across_connections_eras_and_transports(server):
    run = server.control("POST", "/runs", {"taskId": "TASK-001", "seed": 0}).json()
    async with Client(run["mcpUrl"], mode="legacy") as client:
        assert run["prompt"] in client.instructions
        await call(client, "reassign_deal", dealId="DEAL-001", newOwnerId="USR-001")
    async with Client(run["mcpUrl"]) as client:
        assert client.protocol_version == "2026-07-28" and run["prompt"] in client.instructions
        same = await call(client, "get_task", restart=True, taskId="TASK-002")
        assert (same["runId"], same["callsSoFar"]) == (run["runId"], 1)
    async with stdio_client(server.runs_dir, "--attach", run["mcpUrl"]) as client:
        assert run["prompt"] in client.instructions
        assert "reassign_deal" in [tool.name for tool in (await client.list_tools()).tools]
        await call(client, "reassign_deal", dealId="DEAL-002", newOwnerId="USR-001")
    assert server.control("GET", f"/runs/{run['runId']}").json()["status"] == "open"

    result = server.control("POST", f"/runs/{run['runId']}/finish", {"output": "Done."}).json()
    assert (result["passed"], result["agentOutput"], result["toolCalls"]) == (True, "Done.", 2)
    assert server.control("POST", f"/runs/{run['runId']}/finish", {"output": "Again"}).json() == result
    assert server.control("GET", f"/runs/{run['runId']}").json() == result
    async with Client(run["mcpUrl"]) as client:
        assert (await call(client, "list_users"))["code"] == "run_finished"
        assert (await call(client, "get_task"))["finished"] is True


async def test_the_printed_url_starts_its_run_on_first_use(server):
    for deal in ("DEAL-001", "DEAL-002"):
        async with Client(server.printed("Pinned run")) as client:
            await call(client, "reassign_deal", dealId=deal, newOwnerId="USR-001")
    async with Client(server.printed("Pinned run")) as client:
        run_id = (await call(client, "submit_answer", answer="Done"))["runId"]
    assert verdict(server.runs_dir, run_id)["passed"]
    assert read_json(server.runs_dir / run_id / "run.json")["config"]["pinned"] is True


def test_a_harness_can_report_a_crash_and_attach_the_conversation(server):
    run_id = server.control("POST", "/runs", {"taskId": "TASK-002"}).json()["runId"]
    ending = {"output": "Answer: Kiln refit; $1200.50", "error": "out of memory", "conversation": [{"role": "user"}]}
    result = server.control("POST", f"/runs/{run_id}/finish", ending).json()
    assert (result["status"], result["terminationReason"], result["error"]) == ("fail", "agent_error", "out of memory")
    assert '"type":"conversation"' in (server.runs_dir / run_id / "trace.jsonl").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"taskId": "TASK-01"}, 404, "Did you mean TASK-001?"),
        ({"seed": -1}, 400, "seed"),
        ({"task": "TASK-001"}, 400, "task"),
        ({"faults": "storm"}, 400, "storm"),
        ([], 400, "The body"),
    ],
)
def test_a_bad_request_to_open_a_run_names_its_fault(server, body, status, words):
    reply = server.control("POST", "/runs", body)
    assert reply.status_code == status and words in reply.json()["message"]


def test_a_sessionless_client_on_the_plain_route_is_steered(server):
    request = {"jsonrpc": "2.0", "id": 4, "method": "server/discover"}
    reply = httpx2.post(f"{server.url}/mcp", json=request, headers={"MCP-Protocol-Version": "2026-07-28"})
    error = reply.json()["error"]
    assert (reply.status_code, reply.json()["id"], error["code"]) == (400, 4, -32022)
    assert "2025-11-25" in error["data"]["supported"] and "pinned run" in error["message"]


def test_a_client_that_drops_its_stream_without_delete_is_graded(server):
    with httpx2.Client(headers={"Accept": "application/json, text/event-stream"}, timeout=60) as http:

        def post(method, **params):
            return http.post(f"{server.url}/mcp", json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params})

        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
        http.headers["Mcp-Session-Id"] = post("initialize", **hello).headers["Mcp-Session-Id"]
        with http.stream("GET", f"{server.url}/mcp"):
            run_id = post("tools/call", name="get_task").json()["result"]["structuredContent"]["runId"]
        assert verdict(server.runs_dir, run_id)["terminationReason"] == "completed"
        assert post("ping").status_code == 404


def test_a_trainer_learns_the_episode_and_can_mask_a_run_that_it_gave_up(server):
    for ending, reward in (({"interrupted": True}, None), ({"error": "It crashed."}, 0)):
        run = server.control("POST", "/runs", {"seed": 3}).json()
        assert run["episode"] == {"env": "desk", "task": "TASK-001", "seed": 3, "size": 1}
        assert server.control("POST", f"/runs/{run['runId']}/finish", ending).json()["trainingReward"] == reward
