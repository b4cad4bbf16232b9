"""Each kind of agent with a scripted user. Models are scripted servers on loopback."""

import json
import sys
import time

import anyio
import pytest

from silo_mcp import open_run, reopen_run
from silo_mcp.agents.spec import AgentSpec
from silo_mcp.agents.turns import request_so_far
from silo_mcp.agents.worker import load_agent
from silo_mcp.runs.transcript import prompt_with_history
from silo_mcp.runs.usage import usage_of
from silo_mcp.server.host import Settings
from silo_mcp.server.session import Session
from tests.conversations.talks import IN_SHOP, codes, failed, send_together
from tests.conversations.test_scripted_user import AGREES, GUESSED, PAY, PROPOSAL, SHOP, WHICH, start
from tests.model_server import model_server
from tests.serving import RawStdio, runs_in, trace_of, verdict
from tests.support import silo


def asking(topic, message):
    return "ask_user", {"topic": topic, "message": message}


SUBMIT = "submit_answer", {"answer": "I refunded $66.60."}


def drive(run, *moves):
    with model_server(*moves, policy=lambda results: "Goodbye.") as server:
        agent = load_agent(AgentSpec("model:local:small", ".", model={"baseUrl": server.url}))
        return run.finish(agent(run)), server.requests


def test_a_model_that_asks_in_plain_text_is_told_to_name_a_topic_and_keeps_its_answer():
    moves = "Which order?", [asking(*WHICH)], [asking(*PROPOSAL)], [("refund", PAY)], "I refunded $66.60."
    result, requests = drive(start(), *moves)
    assert result.passed and result.agent_output == "I refunded $66.60.\n\nGoodbye."
    assert "name the topic" in requests[1]["messages"][-1]["content"] and len(requests) == 6


def test_a_model_that_only_ever_chats_is_soon_done():
    result, requests = drive(run := start(), "Which order?")
    assert (result.termination_reason, len(requests)) == ("completed", 2) and codes(run)[0] == "never_asked"


def test_a_call_made_along_with_the_question_did_not_wait_for_the_yes():
    result, _ = drive(run := start(), [asking(*WHICH)], [asking(*PROPOSAL), ("refund", PAY)])
    assert failed(result) == [AGREES] and codes(run) == ["not_confirmed"]


def test_with_no_user_a_plain_reply_is_the_end():
    result, [request] = drive(start("SETTLE"), "Which order?")
    assert result.agent_output == "Which order?" and "ask_user" not in json.dumps(request["tools"])


def test_one_model_agent_is_offered_the_tools_of_each_run():
    with model_server(policy=lambda results: "Goodbye.") as server:
        agent = load_agent(AgentSpec("model:local:small", ".", model={"baseUrl": server.url}))
        for task, tool in (("SETTLE", "refund"), ("SETTLE", "get_order"), ("WHICH", "get_order")):
            agent(start(task, tools=[tool]))
    assert [[tool["function"]["name"] for tool in one["tools"]] for one in server.requests[:3]] == [
        ["refund", "submit_answer"],
        ["get_order", "submit_answer"],
        ["get_order", "submit_answer", "ask_user"],
    ]


FUNCTION = """
async def agent(task, call_tool, ask_user, topics):
    if "The user: One more thing" in task:
        await call_tool("update_order", {"orderId": "ORD-103", "status": "closed"})
        return "It is closed."
    assert "amount" in topics and "$20" in await ask_user("How much?", "amount")
    assert "$35" in await ask_user("Shall I refund $20?", "confirm")
    await ask_user("Shall I refund $35?", "confirm")
    await call_tool("refund", {"orderId": "ORD-103", "amount": 35})
    return "It is refunded."
"""


def test_a_function_is_called_again_with_what_the_user_adds_and_the_talk_is_shown(runs_dir, tmp_path):
    (tmp_path / "agent.py").write_text(FUNCTION, encoding="utf-8")
    done = silo("run", *IN_SHOP, "--task", "SECOND-THOUGHTS", "--agent", tmp_path / "agent.py", "--verbose")
    assert "To the user (amount): How much?" in done.stderr and "User: Wait, make it $35." in done.stderr
    [folder] = runs_in(runs_dir)
    assert "The user does not agree: Wait, make it $35." in silo("show", folder).stdout
    assert "The user agrees  Yes, go ahead." in silo("trace", folder).stdout


COMMAND = """
import os, sys
with open(os.environ["SILO_USAGE_FILE"], "a", encoding="utf-8") as usage:
    usage.write('{"inputTokens": 5}')
print("I heard you." if "The user: One more thing" in sys.argv[1] else "x" * 70000)
"""


def test_a_command_that_only_prints_is_started_again_with_what_the_user_adds(runs_dir, tmp_path):
    (tmp_path / "agent.py").write_text(COMMAND, encoding="utf-8")
    silo("run", *IN_SHOP, "--task", "SECOND-THOUGHTS", "--", sys.executable, tmp_path / "agent.py", "{task}", status=1)
    [folder] = runs_in(runs_dir)
    events = trace_of(folder)
    assert events[-1]["agentOutput"].endswith("I heard you.") and usage_of(events)["inputTokens"] == 10


def test_an_agent_that_takes_over_a_run_is_told_the_earlier_talk_once(runs_dir):
    run = open_run("shop", "WHICH", project=SHOP, store=True)
    run.finish(run.solve())
    again = reopen_run(run.folder, at=1, store=False)
    again.prompt = prompt_with_history(again.events())
    again.ask_user(PROPOSAL[1], PROPOSAL[0])
    assert [request_so_far(again).count(text) for text in ("It is ORD-101", PROPOSAL[1])] == [1, 1]


def test_a_model_that_ends_in_silence_still_hears_what_the_user_adds():
    run = start("SECOND-THOUGHTS")
    _, requests = drive(run, [("get_order", {"orderId": "ORD-103"})], " ")
    assert "One more thing" in json.dumps(requests[2])


def test_finishing_before_the_user_has_had_their_say_is_diagnosed():
    assert "did_not_report" in codes(start("SECOND-THOUGHTS"))


def test_the_judge_sees_the_conversation():
    rulings = json.dumps({"rulings": [{"number": n, "reason": "It is true.", "holds": True} for n in (1, 2)]})
    with model_server(rulings) as judge:
        run = open_run("shop", "WHICH", project=SHOP, store=False, judge="model:local:judge", judge_base_url=judge.url)
        assert run.finish(run.solve()).passed
    assert "Shall I refund $66.60 on ORD-101?" in json.dumps(judge.requests)


@pytest.mark.parametrize(
    ("turns", "failures"),
    [
        ([[asking(*WHICH)], [asking(*PROPOSAL)], [("refund", PAY), SUBMIT]], []),
        ([[asking(*WHICH), asking(*PROPOSAL), ("get_order", {"orderId": "ORD-101"})], [("refund", PAY), SUBMIT]], []),
        ([[asking(*WHICH)], [asking(*PROPOSAL), ("refund", PAY)], [SUBMIT]], [AGREES]),
        ([[asking(*WHICH), asking(*PROPOSAL), ("refund", PAY), SUBMIT]], [GUESSED, AGREES]),
    ],
)
def test_over_mcp_a_write_that_is_sent_along_with_a_question_was_made_without_its_answer(runs_dir, turns, failures):
    with RawStdio(runs_dir, *IN_SHOP, "--task", "WHICH") as server:
        for calls in turns:
            send_together(server, *calls)
            assert not any(server.receive()["result"].get("isError") for _ in calls)
    [folder] = runs_in(runs_dir)
    assert verdict(runs_dir, folder.name)["failedRequired"] == failures
    assert "IDENTICAL" in silo("replay", folder).stdout


def test_a_stall_of_the_server_does_not_let_the_reply_overtake_a_call():
    run = start()
    run.call_tool(*asking(*WHICH))
    session = Session(run.environment, Settings(), None, "http", pinned=True, run=run)

    async def both():
        async with anyio.create_task_group() as group:
            group.start_soon(session.call, *asking(*PROPOSAL))
            await anyio.sleep(0)
            time.sleep(0.1)
            await anyio.sleep(0.001)
            await session.call("refund", PAY)

    anyio.run(both)
    assert failed(run.finish()) == [AGREES]
