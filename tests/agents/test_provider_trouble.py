"""A provider's trouble is never scored, and is no way out of a failure."""

import json
import sys
import threading
import time
from xml.etree import ElementTree

import anthropic
import httpx2
import openai
import pytest

from silo_mcp import ProviderUnavailable, open_run
from silo_mcp.agents.spec import MOST_ATTEMPTS, AgentSpec
from silo_mcp.agents.worker import load_agent
from silo_mcp.errors import AgentUnavailable
from silo_mcp.models.trouble import Backoff, Trouble, provider_fault
from silo_mcp.runs import clock
from tests.agents.batches import CRM, TASK, batch, endings, result_of, served, write_agent
from tests.model_server import Raw, Refusal, hand_over, model_server
from tests.serving import runs_in
from tests.support import read_json


def test_a_models_clock_stands_still_while_it_waits(monkeypatch):
    def wait(run, trouble):
        later = clock.seconds
        monkeypatch.setattr(clock, "seconds", lambda: later() + 1000)
        return True

    run = open_run("crm", "TASK-002", store=False, timeout=600)
    with model_server([("list_users", {})], Refusal(429)) as server:
        agent = load_agent(AgentSpec("model:local:small", ".", model={"baseUrl": server.url}), wait)
        assert run.finish(agent(run)).passed


def test_a_perfect_model_scores_in_full_through_a_pause():
    with model_server([("list_users", {})], Refusal(429, headers={"Retry-After": 1})) as server:
        summary = batch(*CRM, *served(server))
    assert (summary["passed"], summary["attempts"], len(server.requests)) == (1, 1, 5)
    assert "HTTP 429" in summary["said"] and "Trying again in 1 s" in summary["said"]


def test_trouble_that_lasts_leaves_trials_not_run_and_resume_does_them(tmp_path):
    junit = tmp_path / "junit.xml"
    with model_server("Done.", policy=lambda _: Refusal(429)) as server:
        gate = ("--fail-under", 0, "--junit", junit)
        stopped = batch(*CRM, *served(server), "--runs", 3, "--patience", 0.3, *gate, status=2)
        assert (stopped["total"], stopped["notRun"]) == (1, 2)
        assert ElementTree.parse(junit).findall(".//error")
        assert "HTTP 429" in stopped["said"] and "--resume" in stopped["said"]
        server.policy = hand_over
        resumed = batch("--resume", "latest", status=1)
    assert [(row["passed"], row["attempts"]) for row in resumed["runs"]] == [(False, 1), (True, 2), (True, 1)]


def test_one_failure_holds_back_everything_that_uses_the_provider():
    told = threading.Event()
    backoff = Backoff(600, lambda line: told.set())
    began = time.monotonic()
    threading.Thread(target=backoff.wait_after, args=(Trouble("429", retry_after=0.2),)).start()
    assert told.wait(60) and backoff.wait_for_turn()
    assert time.monotonic() - began >= 0.2
    backoff.stop()
    assert not backoff.wait_for_turn()


def raised_by(client, refusal):
    with model_server(refusal) as server, pytest.raises(Exception) as raised:
        if client is httpx2:
            httpx2.post(server.url, json={}, trust_env=False).raise_for_status()
        elif client is openai:
            chat = openai.OpenAI(base_url=server.url, api_key="k", max_retries=0).chat
            list(chat.completions.create(model="m", messages=[], stream=True))
        else:
            messages = anthropic.Anthropic(base_url=server.url, api_key="k", max_retries=0).messages
            list(messages.create(model="m", messages=[], max_tokens=1, stream=True))
    return raised.value


def in_stream(kind):
    return Raw(200, f"event: error\ndata: {json.dumps({'error': {'type': kind}})}\n\n", "text/event-stream")


def with_body(status, **error):
    return Raw(status, json.dumps({"error": error}))


@pytest.mark.parametrize(
    ("client", "refusal", "kind"),
    [
        (openai, Refusal(429), ProviderUnavailable),
        (openai, Refusal(429, code="insufficient_quota"), AgentUnavailable),
        (openai, Refusal(401), AgentUnavailable),
        (openai, Refusal(400, "429 rate limit"), type(None)),
        (anthropic, Refusal(529), ProviderUnavailable),
        (anthropic, in_stream("overloaded_error"), ProviderUnavailable),
        (anthropic, in_stream("invalid_request_error"), type(None)),
        (openai, in_stream("server_error"), ProviderUnavailable),
        (anthropic, Refusal(400, "Your credit balance is too low to access the API."), AgentUnavailable),
        (openai, with_body(400, details=[{"reason": "API_KEY_INVALID"}]), AgentUnavailable),
        (openai, Refusal(403), AgentUnavailable),
        (openai, Refusal(403, code="content_policy_violation"), type(None)),
        (openai, with_body(403, code=403, metadata={"reasons": ["violence"], "flagged_input": "Ben"}), type(None)),
        (httpx2, Refusal(503), ProviderUnavailable),
        (httpx2, Refusal(404), type(None)),
    ],
)
def test_clients_errors_are_known_by_type_and_status(client, refusal, kind):
    error = raised_by(client, refusal)
    wrapped = RuntimeError("the step failed")
    wrapped.__cause__ = ExceptionGroup("tasks", [ValueError(), error])
    assert type(provider_fault(error)) is type(provider_fault(wrapped)) is kind


def test_a_clients_retry_after_is_kept_and_prose_is_not_trouble():
    class RateLimitError(Exception):
        status_code = 429

    assert provider_fault(raised_by(openai, Refusal(429, headers={"Retry-After": 17}))).retry_after == 17
    assert provider_fault(RateLimitError("HTTP 429: rate limit exceeded")) is None


def test_a_function_whose_key_has_expired_stops_the_batch_at_once(tmp_path):
    code = """
    import httpx2

    def agent(call_tool):
        httpx2.post(os.environ["URL"], json={"model": "m"}, trust_env=False).raise_for_status()
        solve(call_tool)
    """
    with model_server("Go.", Refusal(401), policy=lambda _: "Go.") as server:
        env = {"URL": server.url}
        stopped = batch(*TASK, "--agent", write_agent(tmp_path, code), "--runs", 4, status=2, env=env)
        assert (stopped["total"], len(server.requests)) == (1, 2) and "key was rejected" in stopped["said"]
        assert batch("--resume", "latest", env=env)["passed"] == 4


def test_a_function_that_meets_trouble_half_way_is_tried_again(tmp_path, runs_dir):
    code = """
    from silo_mcp import ProviderUnavailable

    def agent(call_tool):
        if turn() < 3:
            call_tool("reassign_deal", MOVES[0])
            raise ProviderUnavailable("Busy")
        solve(call_tool)
    """
    [row] = batch(*TASK, "--agent", write_agent(tmp_path, code), "--patience", 10)["runs"]
    assert (row["passed"], row["attempts"]) == (True, 3)
    first = read_json(runs_in(runs_dir)[0] / "result.json")
    assert (first["status"], first["terminationReason"], first["error"]) == ("error", "interrupted", "Busy")


def test_a_command_says_the_same_with_status_75(tmp_path):
    program = write_agent(tmp_path, "sys.exit(75) if turn() == 1 else print('Answer: Kiln refit; $1,200.50')")
    [row] = batch(*TASK[:-1], "TASK-002", "--patience", 10, "--", sys.executable, program)["runs"]
    assert row["attempts"] == 2


@pytest.mark.parametrize(
    ("blunder", "ending"),
    [
        ('call_tool("reassign_deal", {"dealId": "DEAL-003", "newOwnerId": "USR-001"})', "agent_error"),
        ('call_tool("submit_answer", {"answer": "Done."})', "completed"),
    ],
)
def test_a_claim_of_trouble_does_not_undo_harm_or_an_answer(tmp_path, blunder, ending):
    code = f"""
    from silo_mcp import ProviderUnavailable

    def agent(call_tool):
        if turn() == 1:
            {blunder}
            raise ProviderUnavailable
        solve(call_tool)
    """
    [row] = batch(*TASK, "--agent", write_agent(tmp_path, code), "--patience", 1, status=1)["runs"]
    assert (row["status"], row["terminationReason"], row["attempts"]) == ("fail", ending, 1)


def test_attempts_are_bounded_across_resumes(tmp_path):
    code = """
    from silo_mcp import ProviderUnavailable

    def agent(call_tool):
        call_tool("list_users", {})
        raise ProviderUnavailable
    """
    summary = batch(*TASK, "--agent", write_agent(tmp_path, code), "--patience", 1, status=2)
    assert summary["total"] == 0
    for _ in range(MOST_ATTEMPTS):
        if (summary := batch("--resume", "latest", "--patience", 1, status=None))["total"]:
            break
    assert (endings(summary), summary["attempts"]) == (["agent_error"], MOST_ATTEMPTS)
    assert f"attempt {MOST_ATTEMPTS}" in result_of(summary["runs"][0])["error"]


def test_a_judges_outage_is_not_scored_and_resume_judges_the_same_run(runs_dir):
    def ruling(_):
        asked = server.requests[-1]["messages"][-1]["content"].partition("\n\nRecord:")[0].splitlines()[1:]
        return json.dumps({"rulings": [{"number": number + 1, "holds": True} for number in range(len(asked))]})

    with model_server(Refusal(429, headers={"Retry-After": 3600}), policy=ruling) as server:
        judge = ("--judge", "model:local:judge", "--judge-base-url", server.url)
        task = ("--env", "support", "--task", "TASK-001", "--agent", "reference")
        stopped = batch(*task, *judge, "--fail-under", 0, status=2)
        assert (stopped["total"], stopped["notRun"]) == (0, 1) and "HTTP 429" in stopped["said"]
        [row] = batch("--resume", "latest")["runs"]
    assert [folder.name for folder in runs_in(runs_dir)] == [row["runId"]] and row["attempts"] == 1
