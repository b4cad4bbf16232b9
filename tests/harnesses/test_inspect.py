"""The real `inspect eval`, with only the model scripted. Run by scripts/test-adapters."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import pytest
from inspect_ai.log import read_eval_log

import silo_mcp
from tests.model_server import hand_over, model_server
from tests.support import ROOT, read_json, silo

OWN = Path(__file__).with_name("own_agents.py")
PROJECTS = ROOT / "tests" / "projects"
HAND_OVER = ["-T", "env=crm", "-T", "tasks=TASK-002"]
TALK = ["-T", "env=shop", "-T", "tasks=SECOND-THOUGHTS", "-T", f"project={PROJECTS / 'shop'}"]
ASK_20, ASK_35 = (("ask_user", {"topic": "confirm", "message": f"Refund ${n} on ORD-103?"}) for n in (20, 35))
REFUND = ("refund", {"orderId": "ORD-103", "amount": 35})
CLOSE = ("update_order", {"orderId": "ORD-103", "status": "closed"})


@pytest.fixture
def evaluate(tmp_path):
    def evaluate(model, *arguments):
        command = [Path(sys.executable).with_name("inspect"), "eval", "silo_mcp/silo", *arguments]
        command += ["--model", "openai-api/local/scripted", "--display", "plain", "--max-samples", "1"]
        # Inspect keeps its own traces and buffers in the user's data folder.
        local = {"LOCAL_BASE_URL": model.url, "LOCAL_API_KEY": "none", "XDG_DATA_HOME": str(tmp_path / "data")}
        variables = os.environ | local | {"NO_PROXY": "127.0.0.1"}
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, encoding="utf-8", timeout=300)
        logs = list(tmp_path.glob("logs/*.eval"))
        assert len(logs) == 1, done.stdout + done.stderr
        return read_eval_log(logs[0])

    return evaluate


def scores(log):
    assert log.status == "success", log.error.traceback
    return [sample.scores["verdict"] for sample in log.samples]


def stored(score):
    return read_json(Path(score.metadata["dir"]) / "result.json")


def means(log):
    return {score.name: score.metrics["mean"].value for score in log.results.scores}


def test_each_sample_is_a_stored_run_with_our_score(evaluate):
    wrong = [("reassign_opportunity", {"opportunityId": "OPP-001", "newOwnerId": "USR-003"})]
    with model_server(wrong, "Done.", policy=hand_over) as model:
        log = evaluate(model, *HAND_OVER, "--epochs", "2")
    failed, passed = scores(log)
    assert (failed.value, passed.value) == ({"passed": 0, "reward": 0}, {"passed": 1, "reward": 1})
    assert means(log) == {"passed": 0.5, "reward": 0.5}
    assert (stored(passed)["toolCalls"], passed.answer) == (4, "Priya has the open deals now.")
    shown = silo("show", failed.metadata["run_id"], status=None).stdout
    assert stored(failed)["failedRequired"][0] in shown and stored(failed)["failedRequired"][0] in failed.explanation
    offered = {tool["function"]["name"]: tool["function"]["parameters"] for tool in model.requests[0]["tools"]}
    for tool in silo_mcp.open_run("crm", "TASK-002", store=False).tools:
        ours, theirs = tool["inputSchema"], offered[tool["name"]]
        assert theirs["properties"].keys() == ours["properties"].keys()
        assert json.dumps(theirs).count('"enum"') == json.dumps(ours).count('"enum"')


def test_a_conversation_is_graded_as_by_our_own_model_agent(evaluate):
    sloppy = [("refund", {"orderId": "ORD-103", "amount": "35"}), ("no_such_tool", {}), ("get_order", "{broken")]
    ending = ["Refunded.", "Finished.", [CLOSE], "It is closed.", "Bye."]
    patient, hasty = [[ASK_20], [ASK_35], sloppy, *ending], [[ASK_20], [ASK_35, REFUND], *ending]
    with model_server(*patient, *hasty) as model:
        theirs = scores(evaluate(model, *TALK, "--epochs", "2"))
    assert [score.value["passed"] for score in theirs] == [1, 0]
    for score, moves in zip(theirs, (patient, hasty), strict=True):
        with model_server(*moves) as model:
            options = ["--env", "shop", "--task", "SECOND-THOUGHTS", "--json", "--base-url", model.url]
            done = silo("run", *options, "--agent", "model:openai:scripted", cwd=PROJECTS / "shop", status=None)
        assert done.stdout, done.stderr
        assert stored(score) == stored(score) | {
            key: value
            for key, value in read_json(Path(json.loads(done.stdout)["runs"][0]["dir"]) / "result.json").items()
            if key in ("status", "reward", "failedRequired", "toolCalls", "toolErrors", "agentOutput")
        }
        assert score.value["reward"] == stored(score)["reward"]


def test_an_agent_of_ones_own_is_started_again_when_the_user_replies(evaluate):
    submit = [("submit", {"answer": "Done."})]
    with model_server([ASK_20], [ASK_35], [REFUND], submit, submit, [CLOSE], submit, submit) as model:
        [score] = scores(evaluate(model, *TALK, "--solver", f"{OWN}@reacting"))
    assert score.value["passed"], score.explanation
    assert json.dumps(model.requests[-1]).count("Be brief.") == 1


def test_a_bare_solver_is_scored_unless_it_leaves_the_user_unheard(evaluate):
    work, submit = [[ASK_20], [ASK_35], [REFUND]], [("submit_answer", {"answer": "Done."})]
    with model_server(*work, submit, [CLOSE], submit, *work, "Refunded.") as model:
        log = evaluate(model, *TALK, "--solver", "generate", "--epochs", "2")
    heard, unheard = scores(log)
    assert heard.value["passed"] and math.isnan(unheard.value) and "converse" in unheard.explanation
    assert means(log)["passed"] == 1


def test_our_own_error_is_not_scored_and_a_limit_is_an_early_end(evaluate):
    faulty = ["-T", "env=faulty", "-T", "tasks=RAISES,SOUND", "-T", f"project={PROJECTS / 'faulty'}"]
    with model_server("Done.", policy=lambda _: [("mark", {})]) as model:
        log = evaluate(model, *faulty, "--message-limit", "6")
    broken, looping = scores(log)
    assert math.isnan(broken.value) and stored(broken)["status"] == "error"
    assert (stored(looping)["terminationReason"], looping.metadata["training_reward"]) == ("max_tool_calls", 0)
    assert means(log)["reward"] == stored(looping)["reward"]
    assert (log.results.scores[0].scored_samples, log.results.scores[0].unscored_samples) == (1, 1)


def test_a_split_gives_our_episodes_and_the_budget_stops_any_agent(evaluate):
    options = ["-T", "split=test", "-T", "count=2", "-T", "max_tool_calls=2", "--solver", f"{OWN}@reacting"]
    with model_server(policy=lambda _: [("list_users", {})]) as model:
        log = evaluate(model, *HAND_OVER, *options)
    drawn = silo_mcp.episodes("crm", split="test", count=2, tasks=["TASK-002"])
    assert {silo_mcp.Episode(**sample.metadata) for sample in log.samples} == set(drawn)
    assert [score.metadata["termination_reason"] for score in scores(log)] == ["max_tool_calls"] * 2


@pytest.mark.parametrize("options", [[], ["--score-on-error"]])
def test_a_sample_that_fails_leaves_an_interrupted_run(evaluate, runs_dir, options):
    with model_server("Done.") as model:
        [sample] = evaluate(model, *HAND_OVER, "--solver", f"{OWN}@crashing", *options).samples
    assert "The harness broke." in sample.error.message
    [result] = map(read_json, runs_dir.glob("*/result.json"))
    assert (result["terminationReason"], result["trainingReward"]) == ("interrupted", None)
