"""Model agents against a scripted OpenAI-compatible server. Most run in this process, as the SDKs load slowly."""

import json
import os
import re
import socket
import sys

import pytest

from silo_mcp import open_run
from silo_mcp.agents.spec import AgentSpec
from silo_mcp.agents.worker import load_agent
from silo_mcp.errors import AgentFailed, AgentUnavailable, ProviderUnavailable, UsageError
from silo_mcp.models.client import ModelClient
from silo_mcp.models.trouble import Backoff, Trouble
from tests.model_server import HANG, TOKENS_IN, TOKENS_OUT, CutShort, Refusal, hand_over, model_server
from tests.serving import runs_in, trace_of
from tests.support import silo

KEY = "a-key-that-only-the-server-may-see"
AT_ONCE = {"Retry-After": 0}


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "SILO_MODEL_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


@pytest.fixture
def run():
    return open_run("crm", "TASK-002", store=False)


def drive(run, url, name="model:local:small", task_tools=True, wait=None, **options):
    wait = wait or (lambda run, trouble: trouble.tries < 4)
    agent = load_agent(AgentSpec(name, ".", model={"baseUrl": url, **options}), wait)
    run.config["taskTools"] = task_tools
    return run.finish(agent(run))


def events(run, kind):
    return [event for event in run.events() if event["type"] == kind]


def test_a_model_passes_through_the_command_and_its_steps_can_be_read(runs_dir, tmp_path):
    with model_server(Refusal(429, headers=AT_ONCE)) as server:
        options = ["--base-url", server.url, "--sampling-seed", 7, "--system-prompt", f"Be brief. {KEY}"]
        keys = {"SILO_MODEL_API_KEY": KEY, "OPENAI_API_KEY": "meant-for-openai-alone"}
        silo("run", "--env", "crm", "--task", "TASK-002", "--agent", "model:local:small:8b", *options, env=keys)
    assert server.keys == {KEY}
    request = server.requests[0]
    assert (request["model"], request["temperature"], request["seed"]) == ("small:8b", 0, 7)
    assert request["messages"][0]["content"].startswith("Be brief.")
    [folder] = runs_in(runs_dir)
    trace = trace_of(folder)
    assert [event["type"] for event in trace[1:5]] == ["model_step", "tool_call", "tool_result", "model_step"]
    steps = [event for event in trace if event["type"] == "model_step"]
    assert [[message["role"] for message in step["sent"]] for step in steps[:2]] == [["system", "user"], ["tool"]]
    assert steps[0]["sent"][0]["content"].startswith("Be brief. [redacted]")
    asked = {"tool": "list_users", "input": {}, "id": "call_2_0"}
    assert steps[0]["received"] == {"text": None, "toolCalls": [asked], "reasoning": None}
    assert [step["retries"] for step in steps] == [1, 0, 0, 0]
    facts = {(step["inputTokens"], step["outputTokens"], step["temperature"], step["samplingSeed"]) for step in steps}
    assert facts == {(TOKENS_IN, TOKENS_OUT, 0, 7)}
    assert {(step["cachedTokens"], step["reasoningTokens"]) for step in steps} == {(1000, 20)}
    assert re.search("1,200 tokens in.* 34 out.*; retried 1 time; temperature 0", silo("trace").stdout)
    assert f"--base-url {server.url} --sampling-seed 7" in silo("show").stdout


def test_a_rejected_key_stops_the_batch_in_one_line_and_is_stored_nowhere(runs_dir):
    with model_server(policy=lambda _: Refusal(401, f"Incorrect API key:\n{KEY}")) as server:
        options = ["--agent", "model:local:small", "--base-url", server.url, "--runs", 50]
        done = silo("run", "--env", "crm", *options, env={"SILO_MODEL_API_KEY": KEY}, status=2)
    [line] = done.stderr.strip().splitlines()
    assert "was rejected (HTTP 401: Incorrect API key: [redacted])" in line
    assert (len(server.requests), server.keys) == (1, {KEY})
    stored = [file.read_text(encoding="utf-8") for file in runs_dir.rglob("*.json*")]
    assert any("Incorrect API key" in text for text in stored)
    assert not [file for file in runs_dir.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]


def test_what_may_pass_is_tried_again_after_the_pause_that_was_asked_for(run):
    troubles = []
    with model_server(Refusal(429, headers={"Retry-After": 17}), *map(Refusal, (503, 500, 409, 529))) as server:
        assert drive(run, server.url, wait=lambda run, trouble: troubles.append(trouble) or True).passed
    assert [(one.retry_after, one.tries) for one in troubles] == [(17, 0), (None, 1), (None, 2), (None, 3), (None, 4)]
    assert events(run, "model_step")[0]["retries"] == 5


def test_a_wait_longer_than_the_patience_is_not_begun():
    assert not Backoff(600).wait_after(Trouble("429", retry_after=3600))


def test_trouble_that_lasts_is_the_providers(run):
    with model_server(policy=lambda _: Refusal(500)) as server, pytest.raises(ProviderUnavailable, match="HTTP 500"):
        drive(run, server.url)
    [step] = events(run, "model_step")
    assert (len(server.requests), step["retries"], step["received"]) == (5, 4, None)
    assert "HTTP 500" in step["error"]


@pytest.mark.parametrize(
    ("reason", "words"), [("length", "cut off at its limit"), ("content_filter", "content filter")]
)
def test_a_reply_that_is_cut_short_fails_with_its_cause(run, reason, words):
    with model_server(CutShort(reason)) as server, pytest.raises(AgentFailed, match=words):
        drive(run, server.url)
    [step] = events(run, "model_step")
    assert (step["finishReason"], step["outputTokens"]) == (reason, TOKENS_OUT) and words in step["error"]


def test_effort_and_output_tokens_are_sent_and_every_step_offers_the_same_tools(run):
    with model_server() as server:
        assert drive(run, server.url, reasoningEffort="high", maxOutputTokens=777).passed
    first = server.requests[0]
    assert (first["reasoning_effort"], first.get("max_completion_tokens", first.get("max_tokens"))) == ("high", 777)
    assert len(first["tools"]) == len(run.tools) + 1
    assert all(request["tools"] == first["tools"] for request in server.requests)


def test_an_effort_reaches_a_known_model_or_is_refused(run, monkeypatch):
    with model_server() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert drive(run, None, "model:openai:gpt-6.1-sol", reasoningEffort="low").passed
        with pytest.raises(AgentUnavailable, match="does not take --reasoning-effort low"):
            drive(run, None, "model:openai:gpt-4.1", reasoningEffort="low")
    assert server.requests[0]["reasoning"]["effort"] == "low"


def test_anthropic_is_asked_to_cache_the_tools_and_the_conversation(run, monkeypatch):
    with model_server(Refusal(401)) as server, pytest.raises(AgentUnavailable):
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        drive(run, None, "model:anthropic:claude-opus-4-6")
    [request] = server.requests
    assert request["tools"][-1]["cache_control"]["type"] == request["cache_control"]["type"] == "ephemeral"


def test_one_question_is_asked_with_retries():
    with model_server(Refusal(529), "Yes.") as server:
        client = ModelClient("model:local:small", {"baseUrl": server.url})
        assert client.ask_once("Is it so?", "Be brief.", patience=5).text == "Yes."
    assert [message["content"] for message in server.requests[1]["messages"]] == ["Be brief.", "Is it so?"]


def test_a_hang_is_cut_off_and_tried_again(run):
    with model_server(HANG) as server:
        assert drive(run, server.url, requestTimeout=1.5).passed
    assert events(run, "model_step")[0]["retries"] >= 1


def test_a_server_that_always_hangs_is_in_trouble(run):
    with model_server(policy=lambda _: HANG) as server, pytest.raises(ProviderUnavailable, match="timed out"):
        drive(run, server.url, requestTimeout=0.02)
    assert events(run, "model_step")[0]["retries"] == 4


def test_a_hang_past_the_time_limit_is_a_timeout_with_its_step_traced():
    run = open_run("crm", "TASK-002", store=False, timeout=0.2)
    with model_server(policy=lambda _: HANG) as server, pytest.raises(AgentFailed, match="timed out"):
        drive(run, server.url)
    assert (run.finish().termination_reason, events(run, "model_step")[0]["retries"]) == ("timeout", 0)


def test_malformed_calls_are_traced_counted_and_answered(run):
    with model_server([("list_users", '{"query": '), ("list_users", "[1]"), ("list_user", {})]) as server:
        result = drive(run, server.url)
    assert (result.passed, result.tool_errors, result.tool_calls) == (True, 3, 7)
    assert events(run, "tool_call")[0]["input"] == '{"query": '
    told = [message["content"] for message in server.requests[1]["messages"] if message["role"] == "tool"]
    codes = ["invalid_input", "invalid_input", "tool_not_found"]
    assert [code in text for code, text in zip(codes, told, strict=True)] == [True] * 3


def test_nothing_is_asked_or_called_after_the_answer(run):
    def submitting(results):
        move = hand_over(results)
        return [("submit_answer", {"answer": move}), ("list_users", {})] if isinstance(move, str) else move

    with model_server([("submit_answer", '{"answ')], policy=submitting) as server:
        result = drive(run, server.url)
    assert (result.passed, result.tool_calls, len(server.requests)) == (True, 4, 5)
    assert len(events(run, "answer_rejected")) == 1


def test_the_budget_stops_a_model_that_never_ends():
    run = open_run("crm", "TASK-002", store=False, max_tool_calls=2)
    with model_server(policy=lambda _: [("list_users", {})]) as server:
        assert drive(run, server.url, task_tools=False).termination_reason == "max_tool_calls"
    assert len(server.requests) == 3
    assert "submit_answer" not in json.dumps(server.requests[0]["tools"])


def test_answers_that_are_sent_back_do_not_go_on_for_ever(run):
    with model_server(policy=lambda _: [("submit_answer", {})]) as server, pytest.raises(AgentFailed, match="10 steps"):
        drive(run, server.url)
    assert len(server.requests) == 10


def test_a_reasoning_model_gets_no_temperature_and_the_trace_says_so(run, monkeypatch):
    with model_server() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert drive(run, None, "model:openai:gpt-6.1-sol").passed
        with pytest.raises(AgentUnavailable, match=r"does not take --temperature 0\.5"):
            drive(open_run("crm", "TASK-002", store=False), None, "model:openai:gpt-6.1-sol", temperature=0.5)
    assert not any("temperature" in request for request in server.requests)
    assert {step["temperature"] for step in events(run, "model_step")} == {None}


def test_a_server_that_refuses_the_default_temperature_is_asked_without(run):
    with model_server(Refusal(400, "Unsupported value: 'temperature' does not support 0.")) as server:
        assert drive(run, server.url).passed
    assert ["temperature" in request for request in server.requests[:3]] == [True, False, False]
    assert events(run, "model_step")[0]["temperature"] is None


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        (Refusal(404, code="model_not_found"), "does not know model:local:small"),
        (Refusal(429, code="insufficient_quota"), "quota"),
    ],
)
def test_what_every_run_would_meet_is_not_retried(run, refusal, message):
    with model_server(refusal) as server, pytest.raises(AgentUnavailable, match=message):
        drive(run, server.url)
    assert len(server.requests) == 1


@pytest.mark.parametrize(("status", "message"), [(400, "simplest prompt.*No tools"), (403, "key .* was rejected")])
def test_a_refusal_spoils_one_run_unless_any_prompt_meets_it(run, status, message):
    with model_server(Refusal(status, "Flagged.")) as server, pytest.raises(AgentFailed, match="Flagged"):
        drive(run, server.url)
    with model_server(policy=lambda _: Refusal(status, "No tools.")) as server:
        with pytest.raises(AgentUnavailable, match=message):
            drive(run, server.url)
        assert len(server.requests) == 2


def test_a_refusal_in_mid_run_spoils_that_run_only(run):
    with model_server([("list_users", {})], Refusal(400, "Too long.")) as server, pytest.raises(AgentFailed):
        drive(run, server.url)


def test_a_refused_connection_names_the_server(run):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
    with pytest.raises(AgentUnavailable, match=f"Cannot connect to model:local:small at {url}"):
        drive(run, url)
    assert events(run, "model_step")[0]["retries"] == 0


@pytest.mark.parametrize(
    ("name", "url", "message"),
    [
        ("model:openai:gpt-6.1-sol", None, "Set the `OPENAI_API_KEY` environment variable.$"),
        ("model:gpt-6.1-sol", None, "model:PROVIDER:NAME"),
        ("model:nobody:zzz", None, "no provider 'nobody'"),
        ("model:groq:llama", None, r"needs another package.*pydantic-ai-slim\[groq\]"),
        ("model:local:small", "localhost:11434", "takes a URL"),
        ("model:local:small", "http://me:secret@127.0.0.1/v1", "takes no password"),
    ],
)
def test_what_is_wrong_is_said_in_one_line_at_load_time(name, url, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "groq", None)
    with pytest.raises((UsageError, AgentUnavailable), match=message) as raised:
        load_agent(AgentSpec(name, ".", model={"baseUrl": url}))
    assert "\n" not in str(raised.value)


def test_a_sampling_seed_that_would_be_ignored_is_refused(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(AgentUnavailable, match="does not take --sampling-seed"):
        load_agent(AgentSpec("model:openai:gpt-4.1", ".", model={"samplingSeed": 1}))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai", None)
    with pytest.raises(UsageError, match=r"-m pip install .pydantic-ai-slim"):
        load_agent(AgentSpec("model:openai:gpt-6.1-sol", "."))
