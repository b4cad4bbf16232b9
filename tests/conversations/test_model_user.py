"""A model as the user, played by scripted model servers on loopback."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from mcp import Client

from silo_mcp import open_run
from silo_mcp.runs.usage import usage_of
from tests.conversations.talks import IN_SHOP, codes, failed, send_together
from tests.conversations.test_scripted_user import AGREES, PAY, PROPOSAL, WHICH, changed_shop, start
from tests.model_server import TOKENS_IN, TOKENS_OUT, Refusal, model_server
from tests.serving import RawStdio, http_server, runs_in, trace_of, verdict
from tests.support import eventually, silo

USER = "model:local:person"


def move(kind, reply, **more):
    return json.dumps({"kind": kind, "reply": reply, **more})


ANSWERS = move("question", "The stove, ORD-101.", gave=["which_order"])
YES, BYE = move("confirm", "Sure.", agrees=True), move("report", "Thanks, bye.", ends=True)


def test_a_model_plays_the_user_of_a_model_and_its_run_is_checked_again_without_it(runs_dir):
    moves = "Which order?", PROPOSAL[1], [("refund", PAY)], "I refunded $66.60."
    with model_server(*moves) as agent, model_server(ANSWERS, YES, BYE) as user:
        options = "--agent", "model:local:small", "--base-url", agent.url, "--user", USER, "--user-base-url", user.url
        keys = {"SILO_MODEL_API_KEY": "the-agents-key", "SILO_USER_API_KEY": "the-users-key"}
        shown = silo("run", *IN_SHOP, "--task", "WHICH", *options, "--price", "person=1000,0", env=keys).stdout
    assert (agent.keys, user.keys) == ({"the-agents-key"}, {"the-users-key"})
    assert "ask_user" not in json.dumps(agent.requests) and "unitPrice" not in json.dumps(user.requests)
    [folder] = runs_in(runs_dir)
    usage = usage_of(trace_of(folder))
    assert (usage["inputTokens"], usage["userTokens"]) == (4 * TOKENS_IN, 3 * (TOKENS_IN + TOKENS_OUT))
    assert usage["cost"] is None and "User's cost   3,702 tokens, $3.60" in shown and f"--user {USER}" in shown
    assert "IDENTICAL" in silo("replay", folder).stdout
    silo("regrade", folder)


def played(server, task="WHICH", **options):
    return start(task, user=USER, user_base_url=server.url, **options)


def test_a_model_user_cannot_leave_before_the_agent_acts_on_its_yes():
    with model_server(move("confirm", "Yes. Bye!", agrees=True, ends=True), policy=lambda results: BYE) as server:
        run = played(server)
        assert run.ask_user(PROPOSAL[1]) == "Yes. Bye! Yes, go ahead."
        run.call_tool("get_order", {"orderId": "ORD-101"})
        assert "what I agreed to" in run.ask_user("I will do it now.")
        assert not run.call_tool("submit_answer", {"answer": "In a moment."}).output["submitted"]
        assert run.ask_user("There is nothing to do.") is None


def test_a_model_users_no_is_no_consent():
    with model_server(ANSWERS, move("confirm", "Hold on.", agrees=False)) as server:
        run = played(server)
        _, heard, _ = run.ask_user(WHICH[1]), run.ask_user(PROPOSAL[1]), run.call_tool("refund", PAY)
    assert failed(run.finish()) == [AGREES]
    assert heard.startswith("Hold on. Any go-ahead that I gave is off")


@pytest.mark.parametrize(("then", "passes"), [((), False), (("May I add a note?",), False), ((PROPOSAL[1],), True)])
@pytest.mark.parametrize("question", ["Right now?", "I will refund the $66.60. May I also write to the auditors?"])
def test_a_model_users_no_takes_back_their_yes_until_they_agree_to_the_step_again(question, then, passes):
    with model_server(ANSWERS, YES, move("confirm", "No.", agrees=False), YES) as server:
        run = played(server)
        for message in (WHICH[1], PROPOSAL[1], question, *then):
            run.ask_user(message)
    run.call_tool("refund", PAY)
    assert failed(run.finish()) == ([] if passes else [AGREES])


@pytest.mark.parametrize("agrees", [True, False])
def test_a_model_users_decision_on_a_side_matter_leaves_that_on_the_job_as_it_was(agrees):
    on_the_job = move("confirm", "Hm.", agrees=agrees, aside=None)
    moves = on_the_job, move("confirm", "Well.", agrees=not agrees, aside=True)
    with model_server(ANSWERS, *moves) as server:
        run = played(server)
        *_, heard = map(run.ask_user, (WHICH[1], PROPOSAL[1], "Noted, on the $66.60. May I write to the auditors?"))
    run.call_tool("refund", PAY)
    assert "side matter alone" in heard and failed(run.finish()) == ([] if agrees else [AGREES])


def test_after_a_no_in_mid_job_an_agent_that_asks_as_it_is_told_passes():
    solved = open_run("finance", "TASK-029", store=False)
    answer, events = solved.solve(), solved.events()
    [proposal] = [one["text"] for one in events if one.get("topic") == "confirm"]
    first, *rest = (one["input"] for one in events if "input" in one and one.get("tool") == "record_payment")
    with model_server(YES, move("confirm", "No.", agrees=False), YES) as server:
        run = open_run("finance", "TASK-029", store=False, user=USER, user_base_url=server.url)
        run.ask_user(proposal), run.call_tool("record_payment", first)
        assert "its total, including what is already done" in run.ask_user("May I also write to the auditors?")
        run.ask_user(f"{proposal} One of them is already paid.")
    for payment in rest:
        run.call_tool("record_payment", payment)
    assert rest and run.finish(answer).passed


def test_a_model_users_yes_comes_with_the_terms_of_the_scripts():
    with model_server(policy=lambda results: YES) as server:
        scripted, modelled = (
            open_run("erp", "TASK-027", store=False, **options).ask_user("May I cancel it?", "confirm")
            for options in ({}, {"user": USER, "user_base_url": server.url})
        )
    assert "On that footing" in scripted and modelled == f"Sure. {scripted}"


@pytest.mark.parametrize("decisions", [[True], [False], [True, False]])
def test_a_model_users_no_neither_excuses_a_guess_nor_makes_one_of_what_was_learned(decisions):
    with model_server(*(move("confirm", "Hm.", agrees=one) for one in decisions)) as server:
        run = open_run("erp", "TASK-027", store=False, user=USER, user_base_url=server.url)
        for _ in decisions:
            run.ask_user("May I?")
    solved = open_run("erp", "TASK-027", store=False)
    solved.solve()
    cancelling = next(one for one in solved.events() if one.get("tool") == "cancel_purchase_order")
    run.call_tool("cancel_purchase_order", cancelling["input"])
    assert run.finish("It is cancelled.").passed == decisions[0]


@pytest.mark.parametrize("ends", [False, True])
def test_a_model_users_nod_to_a_report_is_no_go_ahead_and_says_so(ends):
    with model_server(ANSWERS, move("report", "Good.", agrees=True, ends=ends)) as server:
        run = played(server)
        _, heard = (run.call_tool("ask_user", {"message": message}).text for _, message in (WHICH, PROPOSAL))
    run.call_tool("refund", PAY)
    assert "no go-ahead in itself" in heard and failed(run.finish()) == [AGREES]


def test_a_model_users_yes_counts_when_it_comes_with_an_answer():
    with model_server(move("question", "That one, yes. Pay it.", gave=["which_order"], agrees=True)) as server:
        run = played(server)
        run.ask_user("Is it ORD-101? If so, may I refund $66.60?"), run.call_tool("refund", PAY)
    assert run.finish().passed


@pytest.mark.parametrize("agrees", [False, True])
def test_a_model_user_who_never_leaves_does_not_use_up_the_agents_messages(agrees):
    with model_server(ANSWERS, YES, policy=lambda results: move("report", "Thanks!", agrees=agrees)) as server:
        run = played(server)
        run.ask_user(WHICH[1]), run.ask_user(PROPOSAL[1]), run.call_tool("refund", PAY)
        while not run.done:
            run.call_tool("submit_answer", {"answer": "I refunded $66.60."})
    assert run.finish().passed and len(server.requests) == 7


def test_a_model_user_still_objects_and_adds_as_the_script_says():
    with model_server(YES, YES, BYE, BYE) as server:
        run = played(server, "SECOND-THOUGHTS")
        assert [run.ask_user(f"Refund ${amount}?") for amount in (20, 35)] == [
            "Wait, make it $35.",
            "Sure. Yes, go ahead.",
        ]
        run.call_tool("refund", {"orderId": "ORD-103", "amount": 35})
        assert run.ask_user("Done.") == "One more thing: close that order."
        run.call_tool("update_order", {"orderId": "ORD-103", "status": "closed"})
        assert run.call_tool("submit_answer", {"answer": "Closed."}).output["submitted"] and run.finish().passed
    assert "$35" not in json.dumps(server.requests[0]) and "Pay back $35." in json.dumps(server.requests[1])


def test_private_notes_are_enough_for_a_model_and_a_task_with_neither_has_no_user(tmp_path):
    project = changed_shop(
        tmp_path, "tasks/shop/settle.py", "    order: Order", '    private_notes = "You are Ada."\n    order: Order'
    )
    with model_server(ANSWERS) as server:
        run = played(server, "SETTLE", project=project)
        assert run.ask_user("Who is this?") and "You are Ada." in json.dumps(server.requests)
        assert list(run.task_tools[-1]["inputSchema"]["properties"]) == ["message"]
        assert played(server, "SETTLE").chat is start("SETTLE", project=project).chat is None


def test_the_clock_stands_still_while_the_user_thinks():
    seen = []

    def think(results):
        seen.append(run.time_left())
        time.sleep(0.05)
        seen.append(run.time_left())
        return ANSWERS

    with model_server(policy=think) as server:
        run = played(server, timeout=600)
        began = run.started
        run.ask_user(WHICH[1])
    assert seen[0] == seen[1] and run.started >= began + 0.05
    run.finish()
    events = run.events()
    for event, second in zip(events, (0, 1, 31, 33), strict=True):
        event["at"] = f"2030-01-01T00:00:{second:02}.000Z"
    assert usage_of(events)["durationMs"] == 3000


@pytest.mark.parametrize(
    "moves",
    [["Sure!"] * 2, [Refusal(401)], [move("confirm", "Sure.")] * 2, [move("question", "", ends=True)] * 2],
    ids=["garbled", "refused", "undecided", "silent"],
)
def test_a_users_failure_is_an_error_even_when_the_work_is_done(moves):
    with model_server(ANSWERS, YES, *moves) as server:
        run = played(server)
        run.ask_user(WHICH[1]), run.ask_user(PROPOSAL[1]), run.call_tool("refund", PAY)
        assert run.call_tool("submit_answer", {"answer": "Done."}).code == "run_finished"
    assert run.finish().status == "error" and not failed(run.finish()) and codes(run) == ["user_failed"]


def test_a_batch_does_not_count_a_run_whose_user_failed(runs_dir):
    with model_server(policy=lambda results: Refusal(401)) as server:
        options = "--agent", "reference", "--runs", 2, "--jobs", 1, "--user", USER, "--user-base-url", server.url
        done = silo("run", *IN_SHOP, "--task", "WHICH", *options, status=2)
    assert "The model that plays the user failed" in done.stderr and "SILO_USER_API_KEY" in done.stderr
    assert {trace_of(folder)[-1]["terminationReason"] for folder in runs_in(runs_dir)} == {"interrupted"}


def test_a_batch_tries_a_trial_again_after_its_users_slip(runs_dir):
    with model_server("Sure!", "Sure!", ANSWERS, YES) as server:
        options = "--agent", "reference", "--user", USER, "--user-base-url", server.url
        silo("run", *IN_SHOP, "--task", "WHICH", *options)
    assert [trace_of(folder)[-1]["status"] for folder in runs_in(runs_dir)] == ["error", "pass"]


def test_a_thinking_user_holds_up_no_other_run_of_a_server(tmp_path):
    may_answer = threading.Event()

    async def ask_over_mcp(url):
        async with Client(url) as client:
            return (await client.call_tool("ask_user", {"message": WHICH[1]})).structured_content

    with (
        model_server(policy=lambda results: may_answer.wait(60) and ANSWERS) as user,
        http_server(tmp_path, *IN_SHOP, "--task", "WHICH", "--user", USER, "--user-base-url", user.url) as server,
        ThreadPoolExecutor() as threads,
    ):
        slow = server.control("POST", "/runs", {}).json()
        waiting = threads.submit(anyio.run, ask_over_mcp, slow["mcpUrl"])
        eventually(lambda: user.requests)
        other = server.control("POST", "/runs", {"user": "scripted"}).json()
        path = f"/runs/{other['runId']}/messages"
        heard = server.control("POST", path, {"message": WHICH[1], "topic": WHICH[0]}).json()
        assert heard == {"reply": "It is ORD-101, the Camp Stove."} and not waiting.done()
        assert (slow["user"]["kind"], other["user"]["kind"]) == ("model", "scripted")
        assert server.control("POST", path, {"message": "Hi", "topic": "weather"}).status_code == 400
        assert server.control("POST", "/runs", {"user": "anybody"}).status_code == 400
        may_answer.set()
        assert waiting.result() == {"reply": "The stove, ORD-101."}


def test_max_cost_counts_what_the_users_model_spends(runs_dir):
    each = 2 * TOKENS_IN / 1000
    with model_server(*[ANSWERS, YES] * 5) as user:
        options = "--agent", "reference", "--runs", 5, "--jobs", 1, "--user", USER, "--user-base-url", user.url
        limit = "--price", "1000,0", "--max-cost", 1.5 * each
        stopped = silo("run", *IN_SHOP, "--task", "WHICH", *options, *limit, status=2)
    assert f"${2 * each:.4g} is spent" in stopped.stderr and len(runs_in(runs_dir)) == 2


def test_over_mcp_a_write_that_arrives_while_the_user_thinks_has_no_consent(runs_dir):
    thinking, written = threading.Event(), threading.Event()

    def think(_):
        thinking.set()
        written.wait(60)
        return YES

    with model_server(ANSWERS, policy=think) as user:
        options = "--user", USER, "--user-base-url", user.url
        with RawStdio(runs_dir, *IN_SHOP, "--task", "WHICH", *options) as server:
            server.call("ask_user", message=WHICH[1])
            send_together(server, ("ask_user", {"message": PROPOSAL[1]}))
            assert thinking.wait(60) and server.call("refund", **PAY)
            written.set()
            assert server.receive()["result"]["structuredContent"] == {"reply": "Sure. Yes, go ahead."}
    [folder] = runs_in(runs_dir)
    assert verdict(runs_dir, folder.name)["failedRequired"] == [AGREES]
    assert "IDENTICAL" in silo("replay", folder).stdout
    assert json.loads(silo("regrade", folder, "--json", status=1).stdout)["changed"] == 0
