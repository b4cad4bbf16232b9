import anyio
import pytest
from mcp import Client
from mcp_types import Implementation

from silo_mcp import open_run
from tests.serving import FAULTY, RawStdio, call, runs_in, stdio_client, trace_of, verdict
from tests.support import DESK, eventually, read_json, silo

pytestmark = pytest.mark.anyio
WORLD = ("--env", "desk", "--project", DESK)


async def test_two_tasks_on_one_connection_get_two_fresh_worlds(runs_dir):
    async with stdio_client(runs_dir, *WORLD) as client:
        assert (await call(client, "list_users"))["code"] == "no_task"
        assert [task["id"] for task in (await call(client, "get_task"))["tasks"]] == ["TASK-001", "TASK-002"]
        assert "Did you mean TASK-001?" in (await call(client, "get_task", taskId="task-001"))["message"]
        assert not runs_in(runs_dir)

        first = await call(client, "get_task", taskId="TASK-001")
        await call(client, "update_deal", dealId="DEAL-002", amount=9000)
        again = await call(client, "get_task", taskId="TASK-001")
        assert (again["runId"], again["callsSoFar"]) == (first["runId"], 1)

        second = await call(client, "get_task", taskId="TASK-002")
        assert (await call(client, "list_deals"))["results"][1]["amount"] == {"amount": 800, "currency": "USD"}
        hedged = await call(client, "submit_answer", answer="Answer: Kiln refit; $1,200.50 or $800")
        assert hedged["code"] == "invalid_input" and "Answer:" in hedged["message"]
        await call(client, "submit_answer", answer="Answer: Kiln refit; $1,200.50")

        prompt = await client.get_prompt("task", {"taskId": "TASK-001"})
        assert "has left" in prompt.messages[0].content.text
    assert not verdict(runs_dir, first["runId"])["passed"]
    assert verdict(runs_dir, second["runId"])["passed"]
    assert len(runs_in(runs_dir)) == 3


async def test_get_task_is_read_only_where_it_cannot_begin_another_run(runs_dir):
    async def hints(client):
        async with client:
            tools = (await client.list_tools()).tools
        ours = {tool.name: tool.annotations for tool in tools if tool.name in ("get_task", "submit_answer", "ask_user")}
        assert {(one.destructive_hint, one.open_world_hint) for one in ours.values()} == {(False, False)}
        return {name: one.read_only_hint for name, one in ours.items()}

    assert await hints(stdio_client(runs_dir, *WORLD)) == {"get_task": False, "submit_answer": False}
    with open_run("crm", "TASK-023") as run:
        assert await hints(Client(run.mcp_url)) == {"get_task": True, "submit_answer": False, "ask_user": False}


async def test_the_first_line_of_the_instructions_says_how_to_start_and_finish():
    with open_run("company", "payment-run") as run:
        async with Client(run.mcp_url) as client:
            first = client.instructions.partition("\n")[0]
            assert "get_task" in first and "submit_answer" in first and run.prompt in client.instructions


@pytest.mark.parametrize(
    ("name", "meta"), [("claude-code", {"anthropic/maxResultSizeChars": 500_000}), ("other", None)]
)
async def test_only_claude_code_is_asked_to_keep_results_whole(name, meta):
    with open_run("crm", "TASK-002") as run:
        async with Client(run.mcp_url, client_info=Implementation(name=name, version="1")) as client:
            tools = (await client.list_tools()).tools
    assert [tool.meta for tool in tools] == [meta] * len(tools) != []


async def test_the_call_after_the_budget_ends_the_run_and_fails_it(runs_dir):
    async with stdio_client(runs_dir, *WORLD, "--task", "TASK-001", "--max-tool-calls", 3) as client:
        run_id = (await call(client, "get_task"))["runId"]
        wrong = await call(client, "reassign_deal", dealID="DEAL-001", newOwnerId="USR-001")
        assert wrong["message"] == (
            "dealId is required. dealID is not a parameter. The parameters are: dealId, newOwnerId."
        )
        for deal in ("DEAL-001", "DEAL-002"):
            await call(client, "reassign_deal", dealId=deal, newOwnerId="USR-001")
        assert (await call(client, "list_users"))["code"] == "limit_exceeded"
        assert (await call(client, "submit_answer", answer="Done"))["code"] == "run_finished"
    result = verdict(runs_dir, run_id)
    assert (result["passed"], result["terminationReason"]) == (False, "max_tool_calls")
    assert (result["toolCalls"], result["toolErrors"], result["reward"]) == (3, 1, 1.0)


async def test_the_time_limit_ends_a_run_whose_agent_has_gone_quiet(runs_dir):
    async with stdio_client(runs_dir, *WORLD, "--task", "TASK-001", "--timeout", 0.2) as client:
        run_id = (await call(client, "get_task"))["runId"]
        assert verdict(runs_dir, run_id)["terminationReason"] == "timeout"
        assert (await call(client, "list_users"))["code"] == "run_finished"


async def test_reveal_tells_the_verdict_and_calls_keep_their_order(runs_dir):
    async with stdio_client(runs_dir, "--env", "faulty", "--project", FAULTY, "--task", "SOUND", "--reveal") as client:
        async with anyio.create_task_group() as calls:
            for number in range(20):
                calls.start_soon(client.call_tool, "mark", {"text": str(number)})
        assert (await call(client, "submit_answer", answer=20))["result"]["passed"] is True
    [run] = runs_in(runs_dir)
    assert sorted(int(e["input"]["text"]) for e in trace_of(run) if e["type"] == "tool_call") == list(range(20))


def test_calls_sent_in_a_burst_before_the_run_exists_run_in_order_and_are_all_answered(runs_dir):
    with RawStdio(runs_dir, "--env", "faulty", "--project", FAULTY, "--task", "SOUND", "--max-tool-calls", 900) as raw:
        line = b'{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"mark","arguments":{"text":"%d"}}}'
        raw.send(b"\n".join(line % (n, n) for n in range(100, 1000)))
        raw.process.stdin.close()
        assert sorted(raw.receive()["id"] for _ in range(900)) == list(range(100, 1000))
    [run] = runs_in(runs_dir)
    assert [int(e["input"]["text"]) for e in trace_of(run) if e["type"] == "tool_call"] == list(range(100, 1000))


async def test_a_tool_that_raises_leaves_nothing_and_one_that_prints_spoils_nothing(runs_dir):
    async with stdio_client(runs_dir, "--env", "faulty", "--project", FAULTY, "--task", "SOUND") as client:
        crashed = await call(client, "mark_then_crash")
        assert crashed["code"] == "internal_error" and "secret" not in crashed["message"]
        assert await call(client, "count_marks") == {"marks": 0}
    [run] = runs_in(runs_dir)
    result = verdict(runs_dir, run.name)
    assert result["status"] == "error" and "model.py:" in result["error"] and "KeyError" in result["error"]
    assert read_json(run / "state-diff.json") == {"scalars": [], "collections": {}}

    with RawStdio(runs_dir, "--env", "faulty", "--project", FAULTY, "--task", "SOUND") as raw:
        assert raw.call("chatter") == {"said": True}
        raw.process.stdin.close()
        assert raw.process.stdout.read() == b""


def test_the_server_process_never_imports_a_task(runs_dir, tmp_path):
    project = tmp_path / "project"
    silo("init", "spy", "--template", "blank", "--project", project.mkdir() or project)
    witness = tmp_path / "importers"
    with next((project / "tasks" / "spy").glob("*.py")).open("a", encoding="utf-8") as task:
        task.write(f"\nimport os\nprint(os.getpid(), file=open({str(witness)!r}, 'a'), flush=True)\n")
    with RawStdio(runs_dir, "--env", "spy", "--project", project, "--task", "TASK-001") as raw:
        raw.call("get_task")
    importers = eventually(lambda: witness.read_text(encoding="utf-8").split())
    assert str(raw.process.pid) not in importers


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--env", "crn"), "Did you mean crm?"),
        ((*WORLD, "--task", "TASK-02"), "Did you mean TASK-002?"),
        ((*WORLD, "--faults", "outtage"), "Did you mean outage?"),
        (("--attach", "http://127.0.0.1:1/mcp"), "pinned run"),
    ],
)
def test_a_mistake_is_named_without_a_traceback(arguments, message):
    done = silo("serve", *arguments, status=2)
    assert message in done.stderr and "Traceback" not in done.stderr and not done.stdout
