"""A run behaves alike on every route, and can be rebuilt from its trace."""

import json

import anyio
import pytest
from mcp import Client

from silo_mcp import open_run
from silo_mcp.errors import UsageError
from silo_mcp.runs.rebuilding import rebuild
from silo_mcp.runs.stored_run import StoredRun
from tests.serving import FAULTY, RawStdio, call, http_server, runs_in, trace_of, verdict
from tests.support import silo

SOUND = ("--env", "faulty", "--project", FAULTY, "--task", "SOUND")
SCRIPT = [("get_task", {}), ("submit_answer", {}), ("mark", {}), ("submit_answer", {"answer": 7}), ("mark", {})]
HELLO = [{"role": "assistant", "content": "Hello"}]


def by_api(tmp_path, runs_dir):
    with open_run("faulty", "SOUND", project=FAULTY) as run:
        for step in SCRIPT:
            run.call_tool(*step)


def by_url(tmp_path, runs_dir):
    async def play(url):
        async with Client(url) as client:
            for step in SCRIPT:
                await client.call_tool(*step)

    with open_run("faulty", "SOUND", project=FAULTY) as run:
        anyio.run(play, run.mcp_url)


def by_server(tmp_path, runs_dir):
    with RawStdio(runs_dir, *SOUND) as server:
        for tool, arguments in SCRIPT:
            server.call(tool, **arguments)


def by_function(tmp_path, runs_dir):
    (tmp_path / "agent.py").write_text(f"def agent(call_tool): [call_tool(*step) for step in {SCRIPT}]", "utf-8")
    silo("run", *SOUND, "--agent", tmp_path / "agent.py")


def by_recording(tmp_path, runs_dir):
    calls = [{"tool": tool, "arguments": arguments} for tool, arguments in SCRIPT]
    (tmp_path / "calls.jsonl").write_text(json.dumps({"taskId": "SOUND", "calls": calls}), "utf-8")
    silo("run", *SOUND, "--agent", f"calls:{tmp_path / 'calls.jsonl'}")


@pytest.mark.parametrize("route", [by_api, by_url, by_server, by_function, by_recording])
def test_the_task_tools_do_the_same_on_every_route(route, tmp_path, runs_dir):
    route(tmp_path, runs_dir)
    [folder] = runs_in(runs_dir)
    result = verdict(runs_dir, folder.name)
    assert (result["status"], result["agentOutput"], result["toolCalls"]) == ("pass", "7", 1)
    events = [event for event in trace_of(folder)[1:] if event["type"] != "client"]
    assert [event["type"] for event in events] == [
        *("task_fetched", "answer_rejected", "tool_call", "tool_result", "agent_output", "run_end", "verifier_result")
    ]
    assert events[1]["message"].startswith("answer is required.")


@pytest.mark.parametrize("store", [True, False])
def test_a_conversation_given_after_the_answer_is_graded(store):
    run = open_run("chatty", "GREETS", project=FAULTY, store=store)
    run.call_tool("submit_answer", {"answer": "Done."})
    assert run.finish(conversation=HELLO).passed


@pytest.mark.anyio
async def test_so_is_one_given_to_the_control_api(tmp_path):
    with http_server(tmp_path, "--env", "chatty", "--project", FAULTY) as server:
        run = server.control("POST", "/runs", {"taskId": "GREETS"}).json()
        async with Client(run["mcpUrl"]) as client:
            await call(client, "submit_answer", answer="Done.")
        assert server.control("POST", f"/runs/{run['runId']}/finish", {"conversation": HELLO}).json()["passed"]
    trace = trace_of(server.runs_dir / run["runId"])
    assert [event["type"] for event in trace[-3:]] == ["run_end", "conversation", "verifier_result"]
    assert [event["seq"] for event in trace] == list(range(1, len(trace) + 1))
    assert verdict(server.runs_dir, run["runId"])["passed"]


def test_a_run_rebuilt_at_any_call_goes_on_as_the_original_did():
    def seen(run):
        return [(one.output, one.changes, one.event.get("fault")) for one in StoredRun(run.events(), None).calls]

    run = open_run("faulty", "SOUND", project=FAULTY, faults="outage=0.3,lost_reply=0.2", store=False)
    script = [("mark", {"text": 10**500} if number == 7 else {}) for number in range(30)]
    for step in script:
        run.call_tool(*step)
    assert ["outage"] * 3 in [[fault for *_, fault in seen(run)[n : n + 3]] for n in range(30)]
    for cut in range(31):
        again = rebuild(run.suite, run.events(), up_to=cut)
        assert again.calls == cut
        for step in script[cut:]:
            again.call_tool(*step)
        assert seen(again) == seen(run)


def test_editing_the_tools_of_one_run_changes_no_other():
    tools = open_run("crm", "TASK-002", store=False).tools
    before = json.dumps(tools)
    tools[0]["inputSchema"]["properties"].clear()
    assert json.dumps(open_run("crm", "TASK-002", store=False).tools) == before


@pytest.mark.parametrize("seed", ["0", "3", 3.0])
def test_a_seed_means_the_same_however_a_data_set_holds_it(seed):
    given, plain = (open_run("crm", "TASK-002", seed=one, store=False) for one in (seed, int(seed)))
    assert (given.seed, given.start["changes"], given.prompt) == (plain.seed, plain.start["changes"], plain.prompt)


@pytest.mark.parametrize(
    "option", [{"seed": "x"}, {"seed": -1}, {"seed": 1.5}, {"seed": None}, {"max_tool_calls": 0}, {"timeout": "9"}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(UsageError, match=f"^{next(iter(option))} must be"):
        open_run("crm", "TASK-002", store=False, **option)


def test_an_infinite_timeout_is_no_limit():
    assert open_run("crm", "TASK-002", store=False, timeout=float("inf")).config["timeout"] is None


@pytest.mark.parametrize("tool", ["get_task", "submit_answer", "list_users"])
def test_any_call_after_the_time_limit_ends_the_run(tool):
    run = open_run("crm", "TASK-002", store=False, timeout=60)
    run.started -= 61
    run.call_tool(tool)
    assert run.reason == "timeout"


@pytest.mark.parametrize(("answer", "text"), [(42, "42"), ({"total": 42}, '{"total":42}')])
def test_an_answer_that_is_no_text_is_read_as_text(answer, text):
    assert open_run("crm", "TASK-002", store=False).finish(answer).agent_output == text


def test_the_verifiers_time_limit_takes_seconds_or_is_refused_before_any_run(runs_dir):
    refused = silo("run", *SOUND, "--agent", "reference", env={"SILO_VERIFIER_TIMEOUT": "soon"}, status=2).stderr
    assert "SILO_VERIFIER_TIMEOUT must be a number of seconds" in refused and not runs_in(runs_dir)
    silo("run", *SOUND, "--agent", "reference", env={"SILO_VERIFIER_TIMEOUT": "30s"})


def test_reproduce_keeps_a_limit_that_differs_from_the_tasks_own():
    options = "--task", "GREETS", "--agent", "idle", "--max-tool-calls", 100, "--timeout", 600
    assert (
        "--max-tool-calls 100 --timeout 600"
        in silo("run", "--env", "chatty", "--project", FAULTY, *options, status=1).stdout
    )
