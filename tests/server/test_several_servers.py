"""A world that is published as several servers, through real clients on every transport."""

import asyncio
import json
import shlex
import socket
from contextlib import AsyncExitStack

import psutil
import pytest
from mcp import Client, StdioServerParameters

from silo_mcp import open_run
from tests.serving import RawStdio, call, http_server, runs_in, stdio_client, trace_of, verdict
from tests.support import ROOT, SILO, eventually, silo

OFFICE = ROOT / "tests" / "projects" / "office"
WORLD = ("--env", "office", "--project", OFFICE)
OURS = ["get_task", "submit_answer"]
ALL = [*OURS, "mail__search", "send", "chat__search", "post"]


async def names(client):
    return [tool.name for tool in (await client.list_tools()).tools]


async def connect_all(stack, targets):
    return {name: await stack.enter_async_context(Client(target)) for name, target in targets.items()}


async def relay(clients):
    """Do RELAY as an agent with three servers would. Gives the run's id."""
    listed = {name: await names(client) for name, client in clients.items()}
    assert listed == {"mail": ["search", "send"], "chat": ["search", "post"], "silo": OURS}
    mail, chat, ours = clients["mail"], clients["chat"], clients["silo"]
    assert (mail.server_info.name, mail.instructions, chat.instructions) == ("acme-mail", "Mail is private.", None)
    assert ours.instructions.endswith("Keep messages short.")
    assert mail.server_capabilities.prompts is None
    await call(ours, "get_task", **({"taskId": "RELAY"} if "Your task" not in ours.instructions else {}))
    [found] = json.loads((await mail.call_tool("search", {"query": "door"})).content[0].text)
    assert (await chat.call_tool("search", {"query": "door"})).content[0].text == "[]"
    for client, tool in ((mail, "post"), (mail, "submit_answer"), (chat, "mail__search"), (ours, "post")):
        assert (await call(client, tool, text="No"))["code"] == "tool_not_found"
    await call(chat, "post", text=found["text"])
    return (await call(ours, "submit_answer", answer="Done."))["runId"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with http_server(tmp_path_factory.mktemp("office"), *WORLD) as running:
        yield running


def test_the_control_api_gives_a_url_for_each_server_and_one_run_is_behind_them(server):
    opened = server.control("POST", "/runs", {"taskId": "RELAY"}).json()

    async def agent():
        async with AsyncExitStack() as stack:
            attached = StdioServerParameters(
                command=SILO[0], args=[*SILO[1:], "serve", "--attach", opened["mcpUrls"]["mail"]]
            )
            return await relay(await connect_all(stack, opened["mcpUrls"] | {"mail": attached}))

    assert asyncio.run(agent()) == opened["runId"]
    assert verdict(server.runs_dir, opened["runId"])["passed"]
    folder = server.runs_dir / opened["runId"]
    calls = [(one.get("server"), one["tool"]) for one in trace_of(folder) if one["type"] == "tool_call"]
    assert calls[:3] == [("mail", "mail__search"), ("chat", "chat__search"), (None, "mail__post")]
    assert calls[-1] == ("chat", "post")
    assert "IDENTICAL in 7 calls" in silo("replay", folder).stdout
    shown = silo("trace", folder).stdout
    assert "mail: search" in shown
    assert "chat: post" in shown


def test_the_control_api_narrows_a_run_for_good(server):
    opened = server.control("POST", "/runs", {"taskId": "RELAY", "tools": ["chat__post"]}).json()
    assert list(opened["mcpUrls"]) == ["chat", "silo"]

    async def agent():
        async with Client(opened["mcpUrl"]) as client:
            assert await names(client) == [*OURS, "post"]
            assert await call(client, "send", text="Hi") == {
                "code": "tool_not_found",
                "message": "There is no tool called 'send'.",
            }
            await call(client, "submit_answer", answer="I cannot.")
        async with Client(opened["mcpUrl"]) as client:
            assert await names(client) == [*OURS, "post"]
            assert (await call(client, "get_task"))["runId"] == opened["runId"]

    asyncio.run(agent())
    refused = server.control("POST", "/runs", {"taskId": "RELAY", "servers": ["mial"]})
    assert (refused.status_code, "Did you mean" in refused.json()["message"]) == (400, True)


@pytest.mark.parametrize("route", ["http", "legacy", "auto"])
def test_a_plain_connection_lists_every_tool_and_is_told_when_a_task_offers_fewer(server, route):
    async def agent():
        changed = asyncio.Event()

        async def hear(message):
            if getattr(message, "method", "") == "notifications/tools/list_changed":
                changed.set()

        command = [*map(str, [*SILO, "serve", "--runs-dir", server.runs_dir, *WORLD])]
        target = f"{server.url}/mcp" if route == "http" else StdioServerParameters(command=command[0], args=command[1:])
        async with Client(target, mode="auto" if route == "http" else route, message_handler=hear) as client:
            assert client.server_capabilities.tools.list_changed
            assert "mail: Mail is private." in client.instructions
            assert await names(client) == ALL
            if route == "auto":
                async with client.listen(tools_list_changed=True) as events:
                    await call(client, "get_task", taskId="GREET")
                    await asyncio.wait_for(anext(events), 60)
            else:
                await call(client, "get_task", taskId="GREET")
                await asyncio.wait_for(changed.wait(), 60)
            assert await names(client) == [*OURS, "chat__search", "post"]
            assert (await call(client, "send", text="Hi"))["code"] == "tool_not_found"
            await call(client, "get_task", taskId="RELAY")
            assert await names(client) == ALL
            assert "mail__search or chat__search" in (await call(client, "search", query="door"))["message"]

    asyncio.run(agent())


def test_serve_narrows_and_the_run_says_how_to_do_so_again(tmp_path):
    async def agent():
        async with stdio_client(tmp_path, *WORLD, "--task", "RELAY", "--servers", "mail", "--tools", "post") as client:
            assert not client.server_capabilities.tools.list_changed
            assert await names(client) == [*OURS, "mail__search", "send", "post"]
            return (await call(client, "submit_answer", answer="No."))["runId"]

    run_id = asyncio.run(agent())
    verdict(tmp_path, run_id)
    assert "--servers mail --tools post" in silo("show", tmp_path / run_id, status=None).stdout


def hubs_of(runs_dir):
    return [json.loads(file.read_bytes()) for file in runs_dir.glob(".hubs/*.json")]


def test_the_entries_that_config_writes_share_one_run(tmp_path):
    file, runs = tmp_path / "mcp.json", tmp_path / "runs"
    file.write_text(json.dumps({"mcpServers": {"mail": {"command": "the-real-one"}}}), encoding="utf-8")
    silo("config", "cursor", *WORLD, "--runs-dir", runs, "--write", "--file", file)
    entries = json.loads(file.read_bytes())["mcpServers"]
    assert entries.pop("mail") == {"command": "the-real-one"}
    targets = {one["args"][-1]: StdioServerParameters(**one) for one in reversed(entries.values())}
    assert list(entries) == ["silo-office", "silo-office-mail", "silo-office-chat"]

    async def agent():
        async with AsyncExitStack() as stack:
            return await relay(await connect_all(stack, targets))

    assert verdict(runs, asyncio.run(agent()))["passed"]
    assert len(runs_in(runs)) == 1
    eventually(lambda: not hubs_of(runs))


def test_a_shared_run_outlives_any_one_server_and_is_graded_when_the_last_leaves(tmp_path):
    options = (*WORLD, "--task", "GREET", "--server")
    with RawStdio(tmp_path, *options, "chat") as first, RawStdio(tmp_path, *options, "silo") as ours:
        first.call("post", text="Hello")
        first.process.kill()
        with RawStdio(tmp_path, *options, "chat") as again:
            assert "Hello" in str(again.request("tools/call", name="search", arguments={"query": "H"}))
        assert "has no server 'cat'" in silo("serve", "--runs-dir", tmp_path, *options, "cat", status=2).stderr
        task = ours.call("get_task")
        assert task["callsSoFar"] == 2
        [hub] = hubs_of(tmp_path)
        process = psutil.Process(int(hub["process"].partition("@")[0]))
    result = verdict(tmp_path, task["runId"])
    assert (result["passed"], result["terminationReason"]) == (True, "completed")
    eventually(lambda: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE)


def test_another_program_gets_a_run_of_its_own_and_a_launcher_does_not(tmp_path):
    options = (*WORLD, "--task", "GREET", "--server")
    command = [*map(str, [*SILO, "serve", "--runs-dir", tmp_path, *options, "silo"])]
    launcher = ["-c", "import subprocess, sys; subprocess.run(sys.argv[1:])", *command]
    program = tmp_path / "program.py"
    program.write_text(f"import subprocess; subprocess.run({command!r})", encoding="utf-8")

    async def calls_seen_by(arguments):
        async with Client(StdioServerParameters(command=SILO[0], args=arguments)) as client:
            return (await call(client, "get_task"))["callsSoFar"]

    with RawStdio(tmp_path, *options, "chat") as chat:
        chat.call("post", text="Hello")
        [hub] = hubs_of(tmp_path)
        with socket.create_connection(("127.0.0.1", hub["port"])) as stranger:
            stranger.sendall(b'["not the token", "chat"]\n')
            assert stranger.recv(100) == b""
        assert asyncio.run(calls_seen_by(launcher)) == 1
        assert asyncio.run(calls_seen_by([str(program)])) == 0
        # A client that is given its servers' commands is no launcher of either.
        assert asyncio.run(calls_seen_by([str(program), "silo-mcp serve --server a", "silo-mcp serve --server b"])) == 0


def test_a_shared_server_that_cannot_start_says_why(tmp_path):
    done = silo("serve", "--runs-dir", tmp_path, *WORLD, "--task", "RELY", "--server", "mail", status=2)
    assert "Did you mean" in done.stderr


def test_the_python_api_has_a_url_for_each_server():
    run = open_run("office", "RELAY", project=OFFICE, store=False)

    async def agent():
        async with AsyncExitStack() as stack:
            await relay(await connect_all(stack, run.mcp_urls))

    asyncio.run(agent())
    assert run.finish().passed
    plain = open_run("crm", "TASK-002", store=False)
    assert plain.mcp_urls == {"silo": plain.mcp_url}


AGENT = """
import json, sys
from mcp import Client

async def agent(mcp_urls):
    assert list(mcp_urls) == ["mail", "chat", "silo"]
    async with Client(mcp_urls["mail"]) as mail, Client(mcp_urls["chat"]) as chat:
        [found] = json.loads((await mail.call_tool("search", {"query": "door"})).content[0].text)
        await chat.call_tool("post", {"text": found["text"]})

if __name__ == "__main__":
    import asyncio
    with open(sys.argv[1]) as config:
        asyncio.run(agent({name: one["url"] for name, one in json.load(config)["mcpServers"].items()}))
"""


def test_function_command_and_recorded_agents_reach_each_server_by_name(tmp_path):
    (tmp_path / "agent.py").write_text(AGENT, encoding="utf-8")
    text = (
        open_run("office", "RELAY", project=OFFICE, store=False)
        .call_tool("search", {"query": ""}, server="mail")
        .output[0]["text"]
    )
    calls = [
        {"server": "mail", "tool": "search", "arguments": {"query": "door"}},
        {"tool": "post", "arguments": {"text": text}},
    ]
    (tmp_path / "calls.jsonl").write_text(json.dumps({"taskId": "RELAY", "calls": calls}), encoding="utf-8")
    agents = shlex.split("--agent agent.py --agent calls:calls.jsonl --agent reference --agent command --")
    silo(
        "run", *WORLD, "--task", "RELAY", "--runs-dir", tmp_path, *agents, SILO[0], "agent.py", "{config}", cwd=tmp_path
    )
    runs = runs_in(tmp_path)
    assert len(runs) == 4
    for run in runs:
        assert [one["server"] for one in trace_of(run) if one["type"] == "tool_call"] == ["mail", "chat"]
