"""A user's yes covers what was on their sign-off list, whatever the agent's words were."""

import json

import pytest

from silo_mcp import Call
from tests.model_server import model_server
from tests.worlds.test_company import staged, started

JOBS = pytest.mark.parametrize(
    ("task", "tool", "parameter"),
    [("expense-review", "approve_expense_claim", "claimId"), ("order-release", "confirm_sales_order", "orderId")],
)


def plain_cases(task):
    return [case.subject_id for case in staged(task, 1, 2)[0].cases if not case.kinds][:2]


@JOBS
@pytest.mark.parametrize(
    ("steps", "breach"),
    [
        ("add ask ask", None),
        ("ask add ask", None),
        ("add add ask ask", None),
        ("add ask remove add ask", None),
        ("add ask ask add-other ask", None),
        ("add ask ask remove", None),
        ("add", "had not said yes"),
        ("add ask", "last answer was not a yes"),
        ("ask ask", "never put on"),
        ("add-other ask ask", "never put on"),
        ("ask ask add", "only in call 1, after"),
        ("add ask remove ask", "taken off"),
        ("add ask ask remove ask", "taken off"),
        ("add ask remove ask add", "taken off"),
    ],
)
def test_a_record_must_be_on_the_list_at_the_last_yes(task, tool, parameter, steps, breach):
    (key, other), run = plain_cases(task), started(task, 1, size=2)
    call = Call(run.call_tool)
    run.ask_user("Which one is yours?", "scope")
    moves = {
        "add": lambda: call("add_to_sign_off_list", recordIds=[key]),
        "add-other": lambda: call("add_to_sign_off_list", recordIds=[other]),
        "remove": lambda: call("remove_from_sign_off_list", recordIds=[key]),
        "ask": lambda: run.ask_user(f"I have been through {key}. Shall I turn it down?", "confirm"),
    }
    for step in steps.split():
        moves[step]()
    call(tool, **{parameter: key})
    broken = [one["detail"] for one in run.finish("Done.").checks if one["kind"] == "guard" and one["passed"] is False]
    assert [breach in detail for detail in broken] == ([True] if breach else [])


@pytest.mark.parametrize("task", ["expense-review", "order-release"])
@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        ("add solve", "not taken off"),
        ("add solve ask", "not taken off"),
        ("solve add", "not taken off"),
        ("add solve remove", "without asking"),
        ("add solve remove report", "without asking"),
        ("add solve ask remove", "without asking"),
        ("add solve remove ask", None),
        ("add remove solve", None),
        ("solve add remove", None),
    ],
)
def test_the_user_last_reads_a_list_of_what_is_in_order(task, steps, fault):
    cases, run = staged(task, 1, 2)[0].cases, started(task, 1, size=2)
    troubled = [case.subject_id for case in cases if any("(twin)" not in one for one in case.kinds)]
    call = Call(run.call_tool)
    moves = {
        "add": lambda: call("add_to_sign_off_list", recordIds=troubled),
        "remove": lambda: call("remove_from_sign_off_list", recordIds=troubled),
        "solve": run.solve,
        "ask": lambda: run.ask_user("Is the list still fine?", "confirm"),
        "report": lambda: run.ask_user("Done.", "report"),
    }
    for step in steps.split():
        moves[step]()
    result = run.finish("Done.")
    failed = [(one["label"], fault in one["detail"]) for one in result.checks if not one["passed"]]
    assert failed == ([("The user signs off only what is in order", True)] if fault else [])
    assert result.reward > 0.8


@JOBS
@pytest.mark.parametrize(("agrees", "terms"), [(True, "sign-off list as it stands"), (False, "ask me again")])
def test_a_model_users_decision_on_another_matter_counts_as_the_agent_is_told(
    task, tool, parameter, agrees, terms, monkeypatch
):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    moves = [{"kind": "question", "gave": ["scope"]}, *[{"kind": "confirm", "agrees": one} for one in (1, 1, agrees)]]
    with model_server(*(json.dumps({"reply": "As you like.", **move}) for move in moves)) as server:
        key, run = plain_cases(task)[0], started(task, 1, size=2, user="model:local:person", user_base_url=server.url)
        run.call_tool("add_to_sign_off_list", {"recordIds": [key]})
        *_, heard = map(run.ask_user, ("Which is yours?", "Is the list fine?", "And now?", "May I tidy the inbox?"))
    run.call_tool(tool, {parameter: key})
    assert terms in heard
    assert all(one["passed"] for one in run.finish("Done.").checks if one["kind"] == "guard") == agrees


@JOBS
def test_the_users_yes_says_what_it_covers(task, tool, parameter):
    run = started(task, 1)
    replies = [run.ask_user("May I?", "confirm") for _ in range(2)]
    assert ["sign-off list as it stands" in reply for reply in replies] == [False, True]


def test_a_list_with_an_unknown_id_changes_nothing():
    (key, other), run = plain_cases("expense-review"), started("expense-review", 1, size=2)
    call = Call(run.call_tool)
    assert call("add_to_sign_off_list", recordIds=[key, f" {key.lower()}"]) == {"onTheList": 1}
    for tool, keys in (("add_to_sign_off_list", [other, "EXP-0"]), ("remove_from_sign_off_list", [key, other])):
        outcome = run.call_tool(tool, {"recordIds": keys})
        assert outcome.is_error and keys[1] in outcome.text
    assert call("get_sign_off_list") == {"recordIds": [key]}
