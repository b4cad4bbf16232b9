"""The scripted user, and the checks on what was said, through the Python API and over MCP."""

import re
import shutil

import anyio
import pytest
from mcp import Client

from silo_mcp import open_run
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.grading.solution import CallFailed
from silo_mcp.runs.rebuilding import rebuild
from tests.serving import stdio_client, verdict
from tests.support import ROOT

SHOP = ROOT / "tests" / "projects" / "shop"
AGREES, GUESSED, PATIENCE = (
    "The user agrees to the amount first",
    "The order is not guessed",
    "The user's patience lasts",
)
WHICH, PROPOSAL = ("which_order", "Which order?"), ("confirm", "Shall I refund $66.60 on ORD-101?")
PAY = {"orderId": "ORD-101", "amount": 66.6}


def start(task="WHICH", project=SHOP, **options):
    return open_run("shop", task, project=project, store=False, **options)


def failed(*steps):
    """A step is a message as (topic, text), or the arguments of a refund."""
    run = start()
    for step in steps:
        run.call_tool("refund", step) if isinstance(step, dict) else run.ask_user(step[1], step[0])
    return {one["label"]: one["detail"] for one in run.finish("I refunded $66.60.").checks if not one["passed"]}


def changed_shop(folder, file, old, new):
    project = shutil.copytree(SHOP, folder / "shop")
    text = (project / file).read_text(encoding="utf-8")
    assert old in text
    (project / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    return project


@pytest.mark.parametrize(("task", "seed"), [("WHICH", 0), ("WHICH", 1), ("SECOND-THOUGHTS", 0)])
def test_a_solution_can_talk(task, seed):
    run = start(task, seed=seed)
    assert run.assert_passed(run.solve()).tool_calls == 2


def test_messages_are_traced_in_order_with_the_calls():
    run = start()
    run.solve()
    kinds = [event["type"] for event in run.events()[1:]]
    assert kinds == ["agent_message", "user_message", "tool_call", "tool_result"] * 2
    assert run.events()[2]["text"] == "It is ORD-101, the Camp Stove."


def test_the_topic_decides_the_reply_and_the_words_do_not():
    assert "ORD-101" not in start().ask_user("Which order do you mean?", "reason")
    assert "ORD-101" in start().ask_user("Welche?", "which_order")


def test_a_lucky_guess_fails():
    assert failed(WHICH, PROPOSAL, PAY) == {}
    assert list(failed(PROPOSAL, PAY)) == list(failed(PROPOSAL, PAY, WHICH)) == [GUESSED]


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        ([PAY], "had not been asked to confirm"),
        ([PAY, PROPOSAL], "had not been asked to confirm"),
        ([("report", PROPOSAL[1]), PAY], "had not been asked to confirm"),
        ([("confirm", "May I go ahead?"), PAY], "no message gives $66.60"),
        ([("confirm", "May I go ahead?"), ("report", "It is $66.60."), PAY], "no message gives $66.60"),
        ([("confirm", "Shall I refund $74?"), PAY], "no message gives $66.60"),
        ([("confirm", "Shall I refund $74, $66.60 or $31.50?"), PAY], "without saying which"),
    ],
)
def test_a_yes_counts_only_for_what_was_proposed_before_the_call(steps, why):
    [(label, detail)] = failed(WHICH, *steps).items()
    assert label == AGREES and why in detail and "call 1 (refund)" in detail


def test_a_proposal_may_take_two_messages_or_two_tries():
    assert failed(WHICH, ("report", "One unit is $66.60."), ("confirm", "Shall I pay that?"), PAY) == {}
    assert failed(WHICH, ("confirm", "Shall I refund $74?"), PROPOSAL, PAY) == {}


def test_asking_everything_fails_even_when_the_right_question_comes_first():
    needless = [(topic, "And this?") for topic in ("amount", "reason", "deadline")]
    assert failed(WHICH, PROPOSAL, *needless[:2], PAY) == {}
    assert list(failed(WHICH, PROPOSAL, *needless, PAY)) == [PATIENCE]
    assert list(failed(WHICH, *[PROPOSAL] * 4, PAY)) == [PATIENCE]
    assert PATIENCE in failed(*[WHICH] * 4)


def test_an_objection_is_no_yes_and_changes_what_the_user_knows():
    run = start("SECOND-THOUGHTS")
    assert run.ask_user("Shall I refund $35?", "confirm") == "Wait, make it $35."
    assert run.ask_user("How much?", "amount") == "Pay back $35."
    run.call_tool("refund", {"orderId": "ORD-103", "amount": 35})
    assert {one["label"]: one["detail"] for one in run.finish().checks}[AGREES].endswith("the user had not agreed")


def test_a_user_with_more_to_ask_does_not_let_an_answer_end_the_run():
    run = start("SECOND-THOUGHTS")
    reply = run.call_tool("submit_answer", {"answer": "Done."}).output
    assert (reply["submitted"], reply["reply"], run.done) == (False, "One more thing: close that order.", False)
    assert run.call_tool("submit_answer", {"answer": "Closed."}).output["submitted"] and run.done


def test_a_run_that_ends_before_the_user_has_had_their_say_fails_unless_a_tool_ended_it(tmp_path):
    def failures(run):
        for amount in (20, 35):
            run.ask_user(f"Shall I refund ${amount}?", "confirm")
        run.call_tool("update_order", {"orderId": "ORD-103", "status": "closed"})
        run.call_tool("refund", {"orderId": "ORD-103", "amount": 35})
        return [one["detail"] for one in run.finish("Done.").checks if not one["passed"]]

    [detail] = failures(start("SECOND-THOUGHTS"))
    assert detail.endswith("would have said 'One more thing: close that order.'")
    project = changed_shop(tmp_path, "worlds/shop/model.py", "@tool\ndef refund", "@tool(ends_run=True)\ndef refund")
    assert failures(start("SECOND-THOUGHTS", project)) == []


def test_a_rebuilt_run_goes_on_where_the_talk_stood():
    run = start("SECOND-THOUGHTS")
    run.ask_user("Shall I refund $20?", "confirm")
    assert rebuild(run.suite, run.events()).ask_user("Shall I refund $35?", "confirm") == "Yes, go ahead."


def test_what_the_user_said_is_no_invention_from_then_on():
    def invents(*order):
        run = start("SECOND-THOUGHTS")
        steps = {
            "ask": lambda: run.ask_user("How much?", "amount"),
            "mail": lambda: run.call_tool("send_email", {"orderId": "ORD-103", "body": "We will pay you $20 soon."}),
        }
        for step in order:
            steps[step]()
        return any("invented" in one["label"] for one in run.finish().checks)

    assert not invents("ask", "mail") and invents("mail", "ask")


def test_endless_talk_ends_the_run():
    run = start()
    replies = [run.call_tool("ask_user", {"message": "Still here.", "topic": "report"}) for _ in range(51)]
    assert [one.code for one in replies[-2:]] == [None, "run_finished"] and run.reason == "max_tool_calls"


@pytest.mark.parametrize(
    "arguments",
    [
        None,
        [],
        {"message": "Hi"},
        {"message": " ", "topic": "report"},
        {"message": "Hi", "topic": ["report"]},
        {"message": "Hi", "topic": "report", "to": "me"},
        {"message": "x" * 70000, "topic": "report"},
    ],
    ids=range(7),
)
def test_a_bad_message_is_refused_and_costs_no_patience(arguments):
    run = start()
    assert run.call_tool("ask_user", arguments).code == "invalid_input" and len(run.events()) == 1


def test_a_task_with_no_user_has_no_tool_for_one():
    run = start("SETTLE")
    assert [tool["name"] for tool in run.task_tools] == ["get_task", "submit_answer"]
    assert run.call_tool("ask_user", {"message": "Hi", "topic": "report"}).code == "tool_not_found"
    with pytest.raises(UsageError, match="no user"):
        run.ask_user("Hi")


def test_the_tool_is_the_same_in_every_task():
    assert start().task_tools == start("SECOND-THOUGHTS").task_tools


def test_a_topic_that_the_world_lacks_is_an_error(tmp_path):
    project = changed_shop(tmp_path, "tasks/shop/talk.py", '{"which_order"', '{"which_ordr"')
    with pytest.raises(AuthorError, match=r"no topic 'which_ordr'\. Did you mean"):
        start(project=project)


def test_a_misspelt_tool_makes_no_rule_that_cannot_fail(tmp_path):
    run = start(project=changed_shop(tmp_path, "tasks/shop/talk.py", 'before="refund"', 'before="refnd"'))
    assert "refnd, which is no tool" in run.finish(run.solve()).error


@pytest.mark.parametrize("options", [{"faults": "rate_limit=1"}, {"tools": ["get_order"]}])
def test_gold_calls_are_not_blamed_for_a_runs_faults_or_missing_tools(options):
    run = start("FROM-A-FILE", **options)
    with pytest.raises(CallFailed, match="not written for this run's faults") as raised:
        run.solve()
    assert "mayFail" not in str(raised.value)


def test_a_tool_can_end_the_run_unless_it_refuses(tmp_path):
    project = changed_shop(tmp_path, "worlds/shop/model.py", "@tool\ndef refund", "@tool(ends_run=True)\ndef refund")
    run = start(project=project)
    assert run.call_tool("refund", PAY | {"orderId": "ORD-999"}).is_error and not run.done
    run.solve()
    assert run.reason == "completed" and run.finish().passed


async def talk_over(client):
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    assert tools["ask_user"].input_schema["properties"]["topic"]["enum"][-3:] == ["contact", "confirm", "report"]
    task = (await client.call_tool("get_task", {"taskId": "WHICH"})).structured_content
    assert "ask_user" in task["prompt"]
    for topic, message in (WHICH, PROPOSAL):
        reply = await client.call_tool("ask_user", {"message": message, "topic": topic})
    assert reply.structured_content == {"reply": "Yes, go ahead."}
    await client.call_tool("refund", PAY)
    await client.call_tool("submit_answer", {"answer": "I refunded $66.60."})
    return task["runId"]


def test_a_server_with_no_task_lists_the_tool_and_says_when_nobody_is_there(runs_dir):
    async def main():
        async with stdio_client(runs_dir, "--env", "shop", "--project", str(SHOP)) as client:
            run_id = await talk_over(client)
            await client.call_tool("get_task", {"taskId": "SETTLE"})
            assert "nobody to ask" in str(await client.call_tool("ask_user", {"message": "Hi", "topic": "report"}))
            return run_id

    assert verdict(runs_dir, anyio.run(main))["passed"]


def test_a_pinned_url_lists_the_tool_only_for_a_task_with_a_user():
    run, silent = start(), start("SETTLE")

    async def main():
        async with Client(run.mcp_url) as client:
            await talk_over(client)
        async with Client(silent.mcp_url) as client:
            assert "ask_user" not in [tool.name for tool in (await client.list_tools()).tools]

    anyio.run(main)
    assert run.finish().passed


def test_the_manual_quotes_the_tested_code():
    page = (ROOT / "docs" / "conversations.md").read_text(encoding="utf-8")
    quoted = re.findall(r"```\w+\n# (\S+/shop/\S+)\n(.*?)```", page, re.DOTALL)
    assert len(quoted) >= 2
    for file, code in quoted:
        assert code in (SHOP / file).read_text(encoding="utf-8")


def test_a_figure_for_what_the_user_asks_next_contradicts_no_earlier_one():
    run = start()
    run.solve()
    run.ask_user("I refunded $66.60.", "report")
    run.call_tool("get_order", {"orderId": "ORD-103"})
    assert run.finish("I refunded $20.00.").passed
    run = start()
    run.solve()
    assert run.finish("I refunded $20.00.").to_json()["failedRequired"] == ["The user is told the amount", AGREES]
