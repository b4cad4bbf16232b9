"""Whatever arrives, the refusal names its cause, and the session and its neighbours go on."""

import json
import sys
from contextlib import ExitStack
from itertools import repeat

import httpx2
import psutil
import pytest
from mcp import Client, MCPError

import tests.serving
from silo_mcp import open_run
from tests.mishaps import SOUND, graded_once
from tests.serving import FAULTY, TOKEN, RawStdio, http_server, trace_of
from tests.wires import HEADERS, http_wire, message, sse_wire, stdio_wire

MIB = 1 << 20


def marking(arguments, tool=b"mark"):
    return b'{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"%s","arguments":%s}}' % (tool, arguments)


def nested(depth):
    return b"[" * depth + b"]" * depth


# Each message, words of its refusal, and whether the refusal must carry its id.
BAD = {
    "not JSON": (b"hello?", "not JSON", False),
    "cut short": (marking(b"{}")[:-3], "not JSON", True),
    "an array": (b"[%s]" % marking(b"{}"), "one JSON object", False),
    "a number": (b"42", "one JSON object", False),
    "a method that is no text": (b'{"jsonrpc":"2.0","id":7,"method":5}', "method as text", True),
    "an empty object": (b"{}", "A request needs", False),
    "an unknown method": (message("tools/destroy"), "not found", True),
    "arguments that are no object": (marking(b"[1]"), "Invalid", True),
    "invalid UTF-8": (marking(b'{"text":"\xff\xfe"}'), "UTF-8", True),
    "a lone surrogate": (marking(rb'{"text":"\ud800"}'), "surrogate", True),
    "a lone surrogate in a name": (marking(b"{}", rb"\udc00"), "surrogate", True),
    "NaN": (marking(b'{"text":NaN}'), "invalid_input", True),
    "an infinite number": (marking(b'{"text":1e999}'), "invalid_input", True),
    "a long number": (marking(b'{"text":%s}' % (b"9" * 1000)), "400 digits", True),
    "a huge number": (marking(b'{"text":%s}' % (b"9" * MIB)), "400 digits", True),
    "just too deep": (marking(b'{"text":%s}' % nested(64)), "64 deep", True),
    "far too deep": (marking(b'{"text":%s}' % nested(MIB)), "64 deep", True),
    "just too long": (marking(b'{"text":"%s"}' % (b"x" * 4 * MIB)), "4 MiB", True),
    "a long answer": (marking(b'{"answer":"%s"}' % (b"x" * (64 * 1024 + 1)), b"submit_answer"), "64 KiB", True),
    "a long tool name": (marking(b"{}", b"x" * MIB), "tool_not_found", True),
}


def cap(process):
    """From here on the process has 256 MiB more of memory, and 30 more seconds of CPU."""
    if sys.platform == "linux":
        capped = psutil.Process(process.pid)
        capped.rlimit(psutil.RLIMIT_DATA, (capped.memory_info().data + 256 * MIB,) * 2)
        capped.rlimit(psutil.RLIMIT_CPU, (int(sum(capped.cpu_times()[:2])) + 30,) * 2)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with http_server(tmp_path_factory.mktemp("bad"), *SOUND) as up:
        cap(up.process)
        yield up


@pytest.mark.parametrize("transport", ["stdio", "http", "sse", "pinned", "embedded"])
def test_bad_messages_are_refused_and_the_run_and_its_neighbour_still_pass(transport, server):
    with ExitStack() as stack:
        if transport == "stdio":
            raw = stack.enter_context(RawStdio(server.runs_dir, *SOUND))
            cap(raw.process)
            wire = stdio_wire(raw)
        elif transport == "sse":
            wire = stack.enter_context(sse_wire(server.url))
        elif transport == "embedded":
            run = stack.enter_context(open_run("faulty", "SOUND", project=FAULTY, runs_dir=server.runs_dir))
            wire = stack.enter_context(http_wire(run.mcp_url))
        else:
            url = server.control("POST", "/runs").json()["mcpUrl"] if transport == "pinned" else f"{server.url}/mcp"
            wire = stack.enter_context(http_wire(url))
        neighbour = stack.enter_context(http_wire(f"{server.url}/mcp"))
        for name, (data, words, has_id) in BAD.items():
            reply = wire.exchange(data)
            said = json.dumps(reply)
            assert "error" in reply or reply["result"]["isError"], name
            assert words in said and len(said) < 2000, name
            assert reply["id"] == 7 or not has_id, name
            assert wire.call("count_marks") == neighbour.call("count_marks") == {"marks": 0}, name
        run_ids = [one.call("mark") and one.call("submit_answer", answer="Done.")["runId"] for one in (wire, neighbour)]
    assert [graded_once(server.runs_dir, run_id) for run_id in run_ids] == [("pass", "completed")] * 2


def test_what_is_just_within_the_limits_is_taken(server):
    with http_wire(f"{server.url}/mcp") as wire:
        room = 4 * MIB - len(marking(b'{"text":""}'))
        assert not wire.exchange(marking(b'{"text":"%s"}' % (b"x" * room)))["result"]["isError"]
        assert "deep" not in json.dumps(wire.exchange(marking(b'{"text":%s}' % nested(63))))
        run_id = wire.call("submit_answer", answer="x" * 64 * 1024)["runId"]
    assert graded_once(server.runs_dir, run_id) == ("pass", "completed")


def test_a_line_longer_than_the_memory_cap_is_refused_on_stdio(runs_dir):
    with RawStdio(runs_dir, *SOUND) as server:
        cap(server.process)
        server.process.stdin.writelines(repeat(b"x" * MIB, 300))
        server.send(b"")
        assert "4 MiB" in server.receive()["error"]["message"]
        assert server.call("count_marks") == {"marks": 0}


@pytest.mark.parametrize("route", ["/mcp", "/messages/", "/runs", "pinned"])
def test_a_body_of_unknown_length_is_refused_once_it_passes_the_limit(route, server):
    url = server.printed("Pinned run") if route == "pinned" else server.url + route
    body = repeat(b"x" * MIB, 300 if route == "/mcp" else 5)
    headers = HEADERS | {"Authorization": f"Bearer {TOKEN}"}
    reply = httpx2.post(url, content=body, headers=headers, timeout=60, trust_env=False)
    assert reply.status_code == 413 and "4 MiB" in reply.text


@pytest.mark.anyio
async def test_the_official_client_shows_its_user_the_limit(server):
    async with Client(f"{server.url}/mcp") as client:
        with pytest.raises(MCPError, match="4 MiB"):
            await client.call_tool("mark", {"text": "x" * 4 * MIB})
        assert not (await client.call_tool("mark", {})).is_error


@pytest.mark.parametrize(
    "body",
    [b"\xff", b"[]", rb'{"taskId":"\ud800"}', b'{"timeout":NaN}', b'{"seed":%s}' % (b"9" * 5000), nested(MIB)],
    ids=lambda body: ascii(body[:16]),
)
def test_the_control_api_refuses_a_bad_body(body, server):
    reply = httpx2.post(
        f"{server.url}/runs", content=body, headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False
    )
    assert (reply.status_code, reply.json()["code"]) == (400, "invalid_input")


def test_a_conversation_too_deep_to_read_back_does_not_lose_its_run(server):
    opened = server.control("POST", "/runs").json()
    with http_wire(opened["mcpUrl"]) as wire:
        wire.call("mark")
    conversation = [{"role": "user", "content": json.loads(nested(197))}]
    assert server.control("POST", f"/runs/{opened['runId']}/finish", {"conversation": conversation}).json()["passed"]
    assert "more than 64 deep" in json.dumps(trace_of(server.runs_dir / opened["runId"]))


def test_a_full_server_names_its_limit_and_takes_runs_again_when_one_ends(tmp_path, monkeypatch):
    lowered = "import silo_mcp.runs.limits as l, silo_mcp.cli.main as m; l.MAX_OPEN_RUNS = 2; m.main()"
    monkeypatch.setattr(tests.serving, "SILO", [sys.executable, "-c", lowered])
    with http_server(tmp_path, *SOUND) as server, http_wire(f"{server.url}/mcp") as late, sse_wire(server.url) as sse:
        first, _, third = (server.control("POST", "/runs") for _ in range(3))
        assert third.status_code == 429
        for refusal in (third.json(), late.call("mark"), sse.call("mark")):
            assert refusal["code"] == "limit_exceeded" and "2 open runs" in refusal["message"]
        with http_wire(first.json()["mcpUrl"]) as pinned:
            pinned.call("submit_answer", answer="Done.")
        assert late.call("mark")["id"] == "MARK-001"
