"""Runs of every route as chat data."""

import json
from pathlib import Path

import pytest
from jsonschema import validate

from silo_mcp import list_tasks, open_run
from silo_mcp.project.locate import BUNDLED, locations
from silo_mcp.recheck.export import Export
from tests.agents.batches import CRM, batch, served
from tests.model_server import Raw, model_server
from tests.support import DESK, ROOT, silo

PROJECTS = ROOT / "tests" / "projects"


def checked(messages, tools):
    """Every call fits its schema and is answered, in order."""
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    calls = [call for message in messages for call in message.get("tool_calls", ())]
    for call in calls:
        validate(call["function"]["arguments"], schemas[call["function"]["name"]])
    ids = [call["id"] for call in calls]
    assert ids == [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    assert len(set(ids)) == len(ids)
    return [(call["function"]["name"], call["function"]["arguments"]) for call in calls]


def row_of(run):
    [row] = Export(Path(), "all").rows([run.folder])
    return row, checked(row["messages"], row["tools"])


def exported(tmp_path, *words):
    said = silo("export", *words, "--output", tmp_path / "out.jsonl").stdout
    return [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()], said


def desk(*deals, **options):
    run = open_run("desk", "TASK-001", project=DESK, **options)
    for deal in deals:
        run.call_tool("reassign_deal", {"dealId": deal, "newOwnerId": "USR-001"})
    return run


@pytest.mark.parametrize("world", list(locations(BUNDLED)))
def test_every_reference_exports_whole(world):
    runs = [open_run(world, task, seed=1) for task in list_tasks(world)]
    for run in runs:
        run.finish(run.solve())
    export = Export(Path(), "passed")
    for run, row in zip(runs, export.rows(run.folder for run in runs), strict=True):
        names = [name for name, _ in checked(row["messages"], row["tools"])]
        assert len([name for name in names if name != "ask_user"]) == run.calls - export.dropped_calls
        export.dropped_calls = 0


def test_a_models_steps_keep_their_call_ids_and_reasoning(tmp_path):
    calls = [
        {"id": "abc", "type": "function", "function": {"name": "list_users", "arguments": '{"limit": "50"}'}},
        {"id": "bad", "type": "function", "function": {"name": "list_users", "arguments": "{oops"}},
    ]
    message = {"role": "assistant", "content": "Looking.", "reasoning_content": "Who left?", "tool_calls": calls}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
    first = {"id": "1", "model": "small", "object": "chat.completion", "created": 1, "choices": [choice]}
    with model_server(Raw(200, json.dumps(first))) as server:
        summary = batch(*CRM, *served(server))
    [row], said = exported(tmp_path, summary["batchId"])
    assert checked(row["messages"], row["tools"])[0] == ("list_users", {"limit": 50})
    assert "1 refused call" in said
    steps = [message for message in row["messages"] if message["role"] == "assistant"]
    assert (steps[0]["content"], steps[0]["reasoning_content"]) == ("Looking.", "Who left?")
    assert [call["id"] for call in steps[0]["tool_calls"]] == ["abc"] and len(steps[2]["tool_calls"]) > 1
    assert steps[3:] == [{"role": "assistant", "content": "Priya has the open deals now."}]
    sent = server.requests[-1]
    seen = {one["tool_call_id"]: one["content"] for one in sent["messages"] if one["role"] == "tool"}
    assert all(seen[one["tool_call_id"]] == one["content"] for one in row["messages"] if one["role"] == "tool")
    assert [tool["function"]["name"] for tool in row["tools"]] == [tool["function"]["name"] for tool in sent["tools"]]
    assert (row["env"], row["task"], row["seed"], row["size"], row["reward"]) == ("crm", "TASK-002", 0, 1, 1)


def test_arguments_that_a_tool_forgave_are_written_as_its_schema_has_them():
    with desk() as run:
        lines = '[{"product": "Desk", "unitCount": "2"}]'
        run.call_tool("update_deal", {"dealId": "DEAL-001", "amount": "12.50", "lines": lines})
        run.call_tool(
            "update_deal", {"dealId": "DEAL-001", "amount": {"amount": "7", "currency": "USD"}, "lines": None}
        )
        run.call_tool("no_such_tool")
        run.call_tool("reassign_deal", {"dealId": "DEAL-999", "newOwnerId": "USR-001"})
    assert row_of(run)[1] == [
        ("update_deal", {"dealId": "DEAL-001", "amount": 12.5, "lines": [{"product": "Desk", "unitCount": 2}]}),
        ("update_deal", {"dealId": "DEAL-001", "amount": 7}),
        ("reassign_deal", {"dealId": "DEAL-999", "newOwnerId": "USR-001"}),
    ]


def test_a_conversation_with_the_user_is_in_its_place():
    run = open_run("shop", "SECOND-THOUGHTS", project=PROJECTS / "shop")
    assert run.finish(run.solve()).passed
    row, calls = row_of(run)
    assert [name for name, _ in calls] == ["ask_user"] * 3 + ["refund", "update_order"]
    said = [(one["role"], one["content"]) for one in row["messages"] if one["role"] != "tool" and one["content"]]
    assert said[-3:] == [
        ("assistant", "I refunded $35."),
        ("user", "One more thing: close that order."),
        ("assistant", "The order is closed."),
    ]


def test_a_models_talk_is_exported_as_the_model_had_it(tmp_path):
    moves = [
        [("ask_user", {"topic": "amount", "message": "How much?"})],
        "I would refund $20.",
        [("submit_answer", {"answer": "Done."})],
        [("submit_answer", {"answer": "Really done."})],
    ]
    with model_server(*moves) as server:
        shop = ("--env", "shop", "--project", PROJECTS / "shop", "--task", "SECOND-THOUGHTS")
        summary = batch(*shop, *served(server), status=1)
    [row], _ = exported(tmp_path, summary["batchId"], "--keep", "all")
    assert checked(row["messages"], row["tools"]) == [move[0] for move in moves if isinstance(move, list)]
    ours, sent = (
        [(one["role"], one.get("content") or "", one.get("tool_call_id")) for one in messages]
        for messages in (row["messages"][:-2], server.requests[-1]["messages"])
    )
    assert ours == sent


def test_tools_of_several_servers_have_one_name_each():
    with open_run("office", "RELAY", project=PROJECTS / "office") as run:
        run.call_tool("search", {"query": "door"}, server="mail")
    assert row_of(run)[1] == [("mail__search", {"query": "door"})]


def test_an_attached_conversation_adds_the_words_between_the_calls():
    call = {"id": "own", "function": {"name": "mcp__desk__reassign_deal", "arguments": "{}"}}
    chat = [
        {"role": "user", "content": "The task."},
        {"role": "assistant", "content": [{"type": "text", "text": "Both?"}]},
        {"role": "user", "content": "Just one."},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "assistant", "content": "Done."},
    ]
    run, unmatched = desk("DEAL-001"), desk("DEAL-001", "DEAL-002")
    run.finish("Done.", conversation=chat), unmatched.finish(conversation=chat)
    messages = row_of(run)[0]["messages"]
    assert [one["content"] for one in messages if one["role"] != "tool"] == [
        run.prompt,
        "Both?",
        "Just one.",
        "",
        "Done.",
    ]
    assert messages[-2]["tool_call_id"] == "own"
    assert list(Export(Path(), "all").rows([unmatched.folder])) == []


def test_passing_runs_all_runs_or_pairs(tmp_path):
    runs = [desk(), desk("DEAL-001"), desk("DEAL-001", "DEAL-002"), desk(seed=1), desk("DEAL-001", "DEAL-002")]
    runs[-1].end("interrupted")
    for run in runs:
        run.finish("Done.")
    ids = [run.id for run in runs]
    assert [row["run_id"] for row in exported(tmp_path, *ids)[0]] == [ids[2]]
    rows, said = exported(tmp_path, *ids, ids[0], "--keep", "all", "--text-arguments")
    assert [row["reward"] for row in rows] == [0, 0.5, 1, 0] and "1 run open, interrupted or in error" in said
    assert json.loads(rows[1]["messages"][1]["tool_calls"][0]["function"]["arguments"])["dealId"] == "DEAL-001"
    [pair], _ = exported(tmp_path, *ids, "--keep", "pairs")
    assert (pair["chosen_run_id"], pair["rejected_run_id"]) == (ids[2], ids[0])
    assert pair["prompt"] == [{"role": "user", "content": runs[0].prompt}]
    assert len(checked(pair["chosen"], pair["tools"])) == 2 and pair["rejected"][0]["content"] == "Done."
    refusal = silo("export", ids[0], "--output", tmp_path / "out.jsonl", status=2).stderr
    assert "nothing to export" in refusal and json.loads((tmp_path / "out.jsonl").read_bytes()) == pair


@pytest.mark.parametrize(("said", "answer"), [("Done.", "Done. It was $35."), ("It was $35, not 5.", "5")])
def test_an_answer_is_not_taken_for_an_earlier_message_that_resembles_it(said, answer):
    run = open_run("shop", "SECOND-THOUGHTS", project=PROJECTS / "shop")
    run.ask_user("Refunded.", "report")
    assert run.ask_user(said, "report") is None
    run.finish(answer)
    assert [one["content"] for one in row_of(run)[0]["messages"][-2:]] == [said, answer]


def test_what_a_user_played_by_a_model_said_is_kept_though_the_question_had_a_topic(monkeypatch):
    monkeypatch.setattr("silo_mcp.runs.model_user.model_reply", lambda *_: {"text": "Twenty."})
    with model_server() as server:
        options = {"user": "model:openai:small", "user_base_url": server.url}
        with open_run("shop", "SECOND-THOUGHTS", project=PROJECTS / "shop", **options) as run:
            assert run.ask_user("How much?", "amount") == "Twenty."
    row, calls = row_of(run)
    assert calls == [("ask_user", {"message": "How much?"})] and "Twenty." in row["messages"][-1]["content"]


def test_runs_with_different_budgets_make_no_pair():
    runs = [desk("DEAL-001", "DEAL-002"), desk("DEAL-001", "DEAL-002", max_tool_calls=1)]
    assert [run.finish().training_reward for run in runs] == [1, 0]
    assert list(Export(Path(), "pairs").rows(run.folder for run in runs)) == []


def test_a_malformed_submission_is_not_made_into_a_call_that_fits():
    with desk() as run:
        assert run.call_tool("submit_answer", {"text": "Done."}).code == "invalid_input"
    assert row_of(run)[1] == []
