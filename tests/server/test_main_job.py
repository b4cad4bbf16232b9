"""TASK-002 over every transport, through real server processes and the official client."""

import anyio
import pytest

from tests.serving import call, connect, http_server, runs_in, trace_of, verdict
from tests.support import read_json

pytestmark = pytest.mark.anyio
TASK = ("--env", "crm", "--task", "TASK-002")
TRANSPORTS = ["stdio-handshake", "stdio-sessionless", "sse", "http"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with http_server(tmp_path_factory.mktemp("main-job"), *TASK) as running:
        yield running


async def deals(client, status):
    found = await call(client, "list_opportunities", ownerId="USR-004", status=status)
    return [deal["id"] for deal in found["results"]]


async def move(client, ids):
    for deal in ids:
        moved = await call(client, "reassign_opportunity", opportunityId=deal, newOwnerId="USR-003")
        assert moved["ownerId"] == "USR-003"


def failures(result):
    return " ".join(check["detail"] for check in result["checks"] if not check["passed"])


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_closing_the_session_grades_the_work(transport, server):
    async with connect(transport, server, *TASK) as client:
        assert (client.protocol_version == "2026-07-28") == (transport == "stdio-sessionless")
        assert "Tomas Bergstrom" in client.instructions
        task = await call(client, "get_task")
        assert "Tomas Bergstrom" in task["prompt"] and "submit_answer" in task["prompt"]
        await move(client, await deals(client, "open"))
    result, folder = verdict(server.runs_dir, task["runId"]), server.runs_dir / task["runId"]
    assert (result["status"], result["reward"], result["terminationReason"]) == ("pass", 1.0, "completed")
    assert {path.name for path in folder.iterdir()} == {"run.json", "trace.jsonl", "state-diff.json", "result.json"}
    run, trace = read_json(folder / "run.json"), trace_of(folder)
    assert (run["formatVersion"], run["taskId"], run["toolCallCount"]) == (2, "TASK-002", 3)
    assert run["client"]["name"] and run["finishedAt"] >= run["startedAt"]
    assert [event["seq"] for event in trace] == list(range(1, len(trace) + 1))
    assert [trace[n]["type"] for n in (0, -2, -1)] == ["run_start", "run_end", "verifier_result"]
    changed = read_json(folder / "state-diff.json")["collections"]["opportunities"]["changed"]
    assert len(changed) == 2
    assert {"field": "ownerId", "from": "USR-004", "to": "USR-003", "callId": 2} in changed[0]["fields"]


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_each_kind_of_work_gets_its_verdict_in_a_fresh_world(transport, server):
    async with connect(transport, server, *TASK) as client:

        async def attempt(work):
            run_id = (await call(client, "get_task", restart=True))["runId"]
            await work()
            reply = await call(client, "submit_answer", answer="Moved both open deals to Priya.")
            assert not {"result", "passed", "reward"} & reply.keys()
            return verdict(server.runs_dir, run_id) | {"dir": server.runs_dir / run_id}

        async def claim_only():
            pass

        claimed = await attempt(claim_only)
        assert (claimed["passed"], claimed["reward"]) == (False, 0.0)
        assert read_json(claimed["dir"] / "state-diff.json") == {"scalars": [], "collections": {}}

        await call(client, "get_task", restart=True)
        open_deals, closed = await deals(client, "open"), (await deals(client, "won") + await deals(client, "lost"))[0]
        half = await attempt(lambda: move(client, open_deals[:1]))
        assert not half["passed"] and 0 < half["reward"] < 1 and "1 of 2" in failures(half)

        too_much = await attempt(lambda: move(client, [*open_deals, closed]))
        assert (too_much["passed"], too_much["reward"]) == (False, 0.0)
        assert f"{closed} ownerId USR-004 → USR-003 (call 3)" in failures(too_much)

        async def and_then(tool, **arguments):
            await move(client, open_deals)
            assert "code" not in await call(client, tool, **arguments)

        renamed = await attempt(lambda: and_then("update_opportunity", opportunityId=open_deals[0], name="Mine"))
        assert not renamed["passed"] and f"{open_deals[0]} name" in failures(renamed)

        note = {"type": "note", "subject": "Handover", "relatedType": "opportunity"}
        elsewhere = await attempt(lambda: and_then("log_activity", **note, relatedId="OPP-001"))
        assert not elsewhere["passed"] and "added to activities (call 3)" in failures(elsewhere)

        noted = await attempt(lambda: and_then("log_activity", **note, relatedId=open_deals[0]))
        assert (noted["passed"], noted["reward"]) == (True, 1.0)
        assert (await call(client, "list_users"))["code"] == "run_finished"
        assert (await call(client, "get_task"))["finished"] is True


async def test_fifty_sessions_never_see_each_others_writes(server):
    run_ids, written = [], anyio.Event()

    async def session(number):
        async with connect("sse" if number % 5 == 0 else "http", server) as client:
            await call(client, "update_opportunity", opportunityId="OPP-005", name=f"Session {number}")
            run_ids.append((number, (await call(client, "get_task"))["runId"]))
            if len(run_ids) == 50:
                written.set()
            await written.wait()
            assert (await call(client, "get_opportunity", opportunityId="OPP-005"))["name"] == f"Session {number}"

    async with anyio.create_task_group() as sessions:
        for number in range(50):
            sessions.start_soon(session, number)
    for number, run_id in run_ids:
        assert f"→ Session {number} (call 1)" in failures(verdict(server.runs_dir, run_id))


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_a_probe_leaves_no_run(transport, server):
    before = runs_in(server.runs_dir)
    async with connect(transport, server, *TASK) as client:
        assert len((await client.list_tools()).tools) >= 44
        assert [prompt.name for prompt in (await client.list_prompts()).prompts] == ["task"]
    assert runs_in(server.runs_dir) == before
