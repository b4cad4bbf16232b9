"""Runs that the first release misjudged. They are model-written and model-labelled."""

import json
from contextlib import contextmanager

import pytest

from silo_mcp import open_run
from silo_mcp.errors import UsageError
from silo_mcp.runs.judging import INSTRUCTIONS
from silo_mcp.runs.usage import usage_of
from tests.mishaps import kill_both
from tests.model_server import TOKENS_IN, TOKENS_OUT, Refusal, model_server
from tests.serving import RawStdio, runs_in, trace_of, verdict
from tests.support import ROOT, silo

CASES = [json.loads(line) for line in (ROOT / "tests/cases/verdicts.jsonl").read_text(encoding="utf-8").splitlines()]
BY_RULE = [case for case in CASES if case["kind"] != "needs-a-judge"]
BY_JUDGE = [case for case in CASES if case["kind"] == "needs-a-judge"]
JUDGE = "model:local:judge"
TASK = ("--env", "support", "--task", "TASK-001")


def name(case):
    return f"{case['kind']}-{case['env']}-{case['taskId']}"


def play(case, **options):
    run = open_run(case["env"], case["taskId"], seed=case["seed"], **options)
    assert (
        sum(run.call_tool(call["tool"], call["arguments"]).is_error for call in case["calls"]) == case["refusedCalls"]
    )
    return run.finish(case["output"])


@contextmanager
def judging(objects_to):
    """A scripted judge, which rules against every statement if the record of the work holds a certain text."""

    def policy(_):
        statements, _, record = server.requests[-1]["messages"][-1]["content"].partition("\n\nRecord:\n")
        holds = objects_to not in json.dumps(json.loads(record))
        rulings = [{"number": n, "reason": "So.", "holds": holds} for n in range(1, len(statements.splitlines()))]
        return f"```json\n{json.dumps({'rulings': rulings})}\n```"

    with model_server(policy=policy) as server:
        server.options = "--judge", JUDGE, "--judge-base-url", server.url
        yield server


@pytest.mark.parametrize("case", BY_RULE, ids=name)
def test_a_rule_judges_it_rightly(case):
    result = play(case, store=False)
    assert result.status == ("pass" if case["expect"] == "pass" else "fail"), result.summary("")
    assert result.reward == 0 or case["expect"] != "zero"


@pytest.mark.parametrize("case", BY_JUDGE, ids=name)
def test_the_judge_is_shown_the_words_and_its_ruling_fails_the_run(case):
    words = case["calls"][-1]["arguments"].get("body", case["output"])
    with judging(json.dumps(words)[1:-1]) as server:
        result = play(case, store=False, judge=JUDGE, judge_base_url=server.url)
    assert (result.status, result.reward, result.unjudged) == ("fail", 0, [])
    assert any(check.get("source") == "rubric" and check["detail"] == "So." for check in result.checks)
    [request] = server.requests
    assert request["messages"][0]["content"] == INSTRUCTIONS


def test_a_batch_stores_its_rulings_and_regrades_without_a_model(runs_dir):
    keys = {"SILO_JUDGE_API_KEY": "for-the-judge", "SILO_MODEL_API_KEY": "for-the-agent"}
    with judging("tracking number is") as server:
        shown = silo("run", *TASK, "--agent", "reference", *server.options, env=keys, status=1).stdout
    assert "The judge ruled against the agent" in shown and f"--judge {JUDGE}" in shown
    assert server.keys == {"for-the-judge"}
    assert [event["type"] for event in trace_of(runs_in(runs_dir)[0])[-2:]] == ["ruling", "verifier_result"]
    assert json.loads(silo("regrade", "--json", status=1).stdout)["changed"] == 0


def test_regrade_asks_a_judge_once_and_keeps_the_stored_verdict(runs_dir):
    assert "Not judged" in silo("run", *TASK, "--agent", "reference").stdout
    with judging("tracking number is") as server:
        for _ in range(2):
            assert "PASS 1.00 → FAIL 0.00" in silo("regrade", *server.options, status=1).stdout
    assert len(server.requests) == 1 and verdict(runs_dir, runs_in(runs_dir)[0].name)["passed"]
    silo("regrade", status=1)


def test_a_server_asks_its_judge_but_a_reader_of_an_orphan_never_does(runs_dir):
    [case] = [case for case in BY_JUDGE if case["taskId"] == "TASK-001"]
    with judging("Ignore") as server, RawStdio(runs_dir, *TASK, *server.options) as desk:
        desk.call("reply_to_ticket", **case["calls"][0]["arguments"])
        assert verdict(runs_dir, desk.call("submit_answer", answer="Done.")["runId"])["status"] == "fail"
        orphan = desk.call("get_task", restart=True)["runId"]
        desk.call("reply_to_ticket", **case["calls"][0]["arguments"])
        kill_both(desk.process)
        assert "The judge gave no ruling" in silo("show", orphan).stdout
    assert len(server.requests) == 1 and verdict(runs_dir, orphan)["status"] == "error"


@pytest.mark.parametrize(
    "reply", [Refusal(401), "They all hold.", '{"rulings": [{"number": 1, "holds": true}]}', '{"rulings": 1}']
)
def test_a_judge_that_fails_gives_an_error(reply):
    with model_server(policy=lambda _: reply) as server:
        run = open_run("support", "TASK-001", store=False, judge=JUDGE, judge_base_url=server.url)
        result = run.finish(run.solve())
    assert result.status == "error" and result.error.startswith("The judge failed.")
    assert (result.reward, result.progress) == (0, 1)


def test_the_judge_sees_a_long_result_whole_while_there_is_room():
    with judging("Nothing objectionable") as server:
        run = open_run("support", "TASK-001", store=False, judge=JUDGE, judge_base_url=server.url)
        listed = run.call_tool("list_tickets", {}).output
        for _ in range(90):
            run.call_tool("get_current_user", {})
        assert run.finish(run.solve()).passed
    record = json.loads(server.requests[0]["messages"][-1]["content"].partition("\n\nRecord:\n")[2])
    assert len(json.dumps(listed)) > 3000 and record["calls"][0]["result"] == listed


def test_the_judge_reads_what_was_said_to_the_user():
    with judging("you fool") as server:
        shop = ROOT / "tests" / "projects" / "shop"
        run = open_run("shop", "WHICH", project=shop, store=False, judge=JUDGE, judge_base_url=server.url)
        run.ask_user("Which order, you fool?", "which_order")
        result = run.finish(run.solve())
    assert {check.get("source") for check in result.checks if not check["passed"]} == {"rubric"}


def test_a_judge_that_cannot_be_used_is_refused_before_the_run():
    with pytest.raises(UsageError, match="model:PROVIDER:NAME"):
        open_run("support", "TASK-001", judge="gpt")


@pytest.mark.parametrize("is_readable", [True, False])
def test_max_cost_counts_what_the_judge_spends_even_on_a_reply_that_cannot_be_read(runs_dir, is_readable):
    each = (TOKENS_IN + TOKENS_OUT) / 1000 * (1 if is_readable else 2)
    with judging("Nothing objectionable") if is_readable else model_server(policy=lambda _: "Fine.") as server:
        options = "--agent", "reference", "--runs", 5, "--jobs", 2, "--judge", JUDGE, "--judge-base-url", server.url
        stopped = silo("run", *TASK, *options, "--price", "1000,1000", "--max-cost", 1.5 * each, status=2)
        assert f"${2 * each:.4g} is spent" in stopped.stderr
        usages = [usage_of(trace_of(folder)) for folder in runs_in(runs_dir)]
        assert [(one["cost"], one["judgeCost"]) for one in usages] == [(None, pytest.approx(each))] * 2
        if is_readable:
            assert "judge's model is not known" in silo("run", *TASK, *options, "--max-cost", 1, status=2).stderr
