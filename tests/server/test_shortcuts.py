"""The server's short cuts give the same replies as the SDK's own long way."""

import json

import anyio
import httpx2
import pytest
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

import silo_mcp
from silo_mcp.server.host import Settings
from silo_mcp.server.pinned import PinnedRuns
from silo_mcp.server.protocol import build_server
from silo_mcp.server.session import Session
from silo_mcp.server.shortcuts import Sessionless
from tests.serving import RawStdio, runs_in
from tests.support import eventually

DEAL = {"opportunityId": "OPP-005"}
CALLS = [
    {"name": "get_opportunity", "arguments": DEAL},
    {"name": "get_opportunity", "arguments": DEAL, "_meta": {"progressToken": 7}},
    {"name": "get_opportunity", "arguments": DEAL, "_meta": {"progressToken": [7]}},
    {"name": "get_opportunity", "arguments": DEAL, "unheardOf": 1},
    {"name": "get_opportunity", "arguments": [1]},
    {"name": "get_opportunity", "arguments": None},
    {"name": "list_users"},
    {"name": "no_such_tool"},
    {"name": 5},
    {},
]


def new_run():
    return silo_mcp.open_run("crm", "TASK-002", store=False)


def client_of(app):
    return httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://127.0.0.1")


async def post(client, version, params, path="/"):
    headers = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": version}
    if version in MODERN_PROTOCOL_VERSIONS:
        envelope = {"protocolVersion": version, "clientCapabilities": {}}
        meta = {f"io.modelcontextprotocol/{name}": value for name, value in envelope.items()}
        params = params | {"_meta": params.get("_meta", {}) | meta}
        headers |= {"Mcp-Method": "tools/call", "Mcp-Name": str(params.get("name"))}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    reply = await client.post(path, json=body, headers=headers)
    return reply.status_code, reply.json()


def crm_server() -> Server:
    run = new_run()
    session = Session(run.environment, Settings(), None, "http", pinned=True, run=run)
    return build_server(run.environment, Settings(), pinned_session=lambda _: session)


@pytest.mark.parametrize("version", [*HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS])
def test_good_and_malformed_calls_are_answered_as_the_sdk_answers_them(version):
    plain = crm_server()
    plain.middleware.clear()
    ours, sdk = Sessionless(crm_server()), StreamableHTTPSessionManager(plain, json_response=True, stateless=True)

    async def main():
        async with ours.run(), sdk.run(), client_of(ours) as quick, client_of(sdk.handle_request) as slow:
            return [(await post(quick, version, call), await post(slow, version, call)) for call in CALLS]

    quick, slow = zip(*anyio.run(main), strict=True)
    assert quick == slow
    assert "result" in quick[0][1] and "error" in quick[-1][1]


def test_runs_that_use_the_same_request_id_at_once_get_their_own_replies():
    runs = [new_run() for _ in range(20)]
    pinned, seen = PinnedRuns(runs[0].environment, Settings()), {}

    async def work(client, path):
        await post(client, "2025-11-25", {"name": "update_opportunity", "arguments": DEAL | {"name": path}}, path)
        _, reply = await post(client, "2025-06-18", CALLS[0], path)
        seen[path] = reply["result"]["structuredContent"]["name"]

    async def main():
        async with pinned.serving(), client_of(pinned) as client, anyio.create_task_group() as tasks:
            for run in runs:
                tasks.start_soon(work, client, pinned.pin(run))

    anyio.run(main)
    assert len(seen) == len(runs) and list(seen) == list(seen.values())


def test_a_call_before_the_handshake_is_refused(tmp_path):
    class Abrupt(RawStdio):
        def request(self, method, **params):
            if method == "initialize":
                self.early = super().request("tools/call", **CALLS[0])
            return super().request(method, **params)

    with Abrupt(tmp_path, "--env", "crm", "--task", "TASK-002") as server:
        assert "before initialization" in server.early["error"]["message"]
        assert server.call("get_opportunity", **DEAL)["id"] == "OPP-005"


def test_replies_that_overflow_the_pipe_all_arrive_whole_after_the_input_is_closed(tmp_path):
    params = {"name": "list_opportunities", "arguments": {"limit": 100}}
    with RawStdio(tmp_path, "--env", "crm", "--task", "TASK-002") as server:
        server.call("get_task")
        for number in range(100, 130):
            server.send(json.dumps({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}).encode())
        server.process.stdin.close()
        eventually(lambda: (runs_in(tmp_path)[0] / "trace.jsonl").read_bytes().count(b'"tool_result"') == 30)
        replies = [json.loads(line) for line in server.process.stdout]
    assert [reply["id"] for reply in replies if not reply["result"]["isError"]] == list(range(100, 130))
