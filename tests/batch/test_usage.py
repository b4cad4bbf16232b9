import json
from types import SimpleNamespace

import pytest
from pytest import approx

from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.runs import reference_calls
from silo_mcp.runs.folder import read_events
from silo_mcp.runs.reference_calls import ReferenceCalls
from silo_mcp.runs.run import Run
from silo_mcp.runs.usage import parse_prices, usage_of
from tests.report.scripted import LOOK, SOLVED, begin, copy_desk, edit
from tests.serving import http_server
from tests.support import DESK, silo

# gpt-4o's list price is $2.50 for a million tokens in, $1.25 from the cache and $10 out.
TOKENS = {"input_tokens": 1000, "cached_tokens": 400, "output_tokens": 100, "reasoning_tokens": 30}
LISTED = (600 * 2.5 + 400 * 1.25 + 100 * 10) / 1e6


def step(**fields):
    reply = {"text": "", "toolCalls": []}
    return {"type": "model_step", "step": 1, "sent": [], "received": reply} | fields


def test_calls_and_characters_are_counted_and_tokens_are_unknown(runs_dir):
    run = begin(runs_dir)
    outputs = [run.call_tool(*call).output for call in (LOOK, ("no_such_tool", {}))]
    assert usage_of(run.events())["durationMs"] is None
    run.finish()
    usage = usage_of(run.events())
    assert usage["charactersRead"] == sum(len(json.dumps(one, separators=",:", ensure_ascii=False)) for one in outputs)
    assert (usage["toolCalls"], usage["inputTokens"], usage["cost"]) == (2, None, None)
    assert usage["durationMs"] >= 0


def test_reports_add_up_whenever_they_come_and_leave_the_result_alone(runs_dir):
    run, plain = begin(runs_dir), begin(runs_dir)
    run.report_usage(model="openai:gpt-4o", **TOKENS)
    for one in (run, plain):
        one.call_tool("submit_answer", {"answer": "Done."})
    run.report_usage(model="gpt-4o", **TOKENS)
    assert run.finish() == plain.finish()
    run.report_usage(cost=0.5)
    events = read_events(run.folder)
    usage = usage_of(events)
    assert [usage[f"{kind}Tokens"] for kind in ("input", "cached", "output", "reasoning")] == [2000, 800, 200, 60]
    assert usage["cost"] == approx(2 * LISTED + 0.5)
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert (run.folder / "result.json").read_bytes() == (plain.folder / "result.json").read_bytes()
    shown = silo("show", run.folder).stdout
    assert "2,000 in (800 cached), 200 out (60 reasoning)" in shown
    assert "Cost          $0.5060" in shown
    assert json.loads(silo("show", run.folder, "--json").stdout)["usage"] == usage
    assert silo("trace", run.folder).stdout.count("Reported usage") == 3
    silo("replay", run.folder)


@pytest.mark.parametrize(
    ("agent", "prices", "cost"),
    [
        ("model:openai:gpt-4o", [], LISTED),
        ("model:openai:homemade", [], None),
        ("model:nobody:gpt-4o", [], None),
        ("model:openai:homemade", ["1,2"], (1000 + 200) / 1e6),
        ("model:openai:gpt-4o", ["9,9", "gpt-4o=1,2,0.5"], (600 + 200 + 200) / 1e6),
        ("model:openai:gpt-4o", ["openai:gpt-4o=0,0"], 0),
        ("model:openai:gpt-4o", ["another=1,1"], LISTED),
    ],
)
def test_a_models_steps_are_priced_by_the_list_or_an_override(runs_dir, agent, prices, cost):
    run = begin(runs_dir, agent=agent, prices=parse_prices(prices))
    run.note(step(inputTokens=1000, cachedTokens=400, outputTokens=100))
    run.note(step(received=None, inputTokens=None, outputTokens=None, error="Overloaded"))
    assert usage_of(run.events())["cost"] == approx(cost)


def test_writing_to_the_cache_has_its_own_price(runs_dir):
    for prices in ([], ["3,15,0.3,3.75"]):
        run = begin(runs_dir, agent="model:anthropic:claude-sonnet-4-5", prices=parse_prices(prices))
        run.note(step(inputTokens=1000, cachedTokens=500, cacheWriteTokens=100, outputTokens=10))
        assert usage_of(run.events())["cost"] == approx((400 * 3 + 500 * 0.3 + 100 * 3.75 + 10 * 15) / 1e6)


@pytest.mark.parametrize("unpriced", [{"model": "homemade", **TOKENS}, TOKENS, {"model": "gpt-4o", "input_tokens": 0}])
def test_one_unknown_price_makes_the_runs_cost_unknown(runs_dir, unpriced):
    run = begin(runs_dir)
    run.report_usage(model="gpt-4o", **TOKENS)
    run.report_usage(**unpriced)
    run.finish()
    assert usage_of(run.events())["cost"] is None


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ({"input_tokens": -1}, "inputTokens"),
        ({"output_tokens": "many"}, "outputTokens"),
        ({"cost": float("nan")}, "cost"),
        ({"input_tokens": 5, "cached_tokens": 6}, "input tokens include"),
        ({"reasoning_tokens": 1}, "output tokens include"),
    ],
)
def test_impossible_figures_are_refused(runs_dir, figures, words):
    with pytest.raises(UsageError, match=words):
        begin(runs_dir).report_usage(**figures)


@pytest.mark.parametrize("texts", [["3"], ["a,b"], ["1,-2"], ["1,nan"], ["1,inf"], ["1,2,3,4,5"], ["m=1,2", "m=3,4"]])
def test_a_bad_price_is_refused(texts):
    with pytest.raises(UsageError, match="price"):
        parse_prices(texts)


def test_a_harness_reports_usage_as_it_finishes_a_run(tmp_path):
    usage = {"model": "gpt-4o", "inputTokens": 1000, "cachedTokens": 400, "outputTokens": 100}
    with http_server(tmp_path, "--env", "desk", "--project", DESK, "--task", "TASK-001") as server:
        for already_ended in (False, True):
            run_id = server.control("POST", "/runs").json()["runId"]
            finish = f"/runs/{run_id}/finish"
            assert server.control("POST", finish, {"usage": {"inputTokens": -1}}).status_code == 400
            if already_ended:
                server.control("POST", finish)
            for _ in range(2):  # as when the reply was lost
                body = {"usage": usage, "conversation": [{"role": "user"}]}
                assert server.control("POST", finish, body).json()["status"] == "fail"
            assert usage_of(read_events(server.runs_dir / run_id))["cost"] == approx(LISTED)


@pytest.fixture
def plays(monkeypatch):
    """The seed of each reference solution that is played."""
    seeds, solve = [], Run.solve
    monkeypatch.setattr(Run, "solve", lambda run: seeds.append(run.seed) or solve(run))
    return seeds


def ended_run(seed, seconds=0.0):
    return SimpleNamespace(task_id="TASK-001", seed=seed, size=1, config={}, started=0.0, last_active=seconds)


def test_the_reference_is_played_once_a_seed_and_for_a_sample_of_fast_runs(plays):
    counter = ReferenceCalls(Suite.load("desk", DESK))
    counts = [counter.beside(ended_run(seed)) for _ in range(2) for seed in range(30)]
    assert (counts[0], plays) == (5, list(range(10)))
    assert counts[:30] == counts[30:] and None not in counts[:10] and set(counts[10:30]) == {None}
    assert counter.beside(ended_run(29, seconds=5)) >= 3


@pytest.mark.parametrize("flaw", ["raise SystemExit", "return None", "__import__('threading').Event().wait()"])
def test_a_broken_reference_is_unknown(tmp_path, monkeypatch, flaw):
    project = copy_desk(tmp_path)
    edit(project / "tasks/desk/hand_over.py", "        leaver = call.one", f"        {flaw}\n        leaver = call.one")
    if "wait" in flaw:
        monkeypatch.setattr(reference_calls, "_PATIENCE_SECONDS", 0.05)
    assert ReferenceCalls(Suite.load("desk", project)).beside(ended_run(0)) is None


def test_a_batch_sums_up_what_its_runs_used(tmp_path):
    agent = tmp_path / "agent.py"
    agent.write_text(
        "trials = iter((1, 2, 3))\n"
        "def agent(call_tool, report_usage):\n"
        "    trial = next(trials)\n"
        f"    for call in {SOLVED!r}[: 3 if trial == 1 else 1]:\n"
        "        call_tool(*call)\n"
        f"    report_usage(model='gpt-4o' if trial < 3 else 'homemade', **{TOKENS!r})\n",
        encoding="utf-8",
    )
    options = "--env", "desk", "--project", DESK, "--task", "TASK-001", "--agent", agent, "--runs", 3, "--json"
    summary = json.loads(silo("run", *options, status=1).stdout)
    amounts = summary["usage"]["amounts"]
    assert amounts["toolCalls"] == {"runs": 3, "total": 5, "perRun": approx(5 / 3), "perPass": 5}
    assert amounts["cost"] == approx({"runs": 2, "total": 2 * LISTED, "perRun": LISTED, "perPass": 2 * LISTED})
    assert summary["usage"]["callsOverReference"] == approx(5 / 15)
    lines = [" ".join(line.split()) for line in silo("show", summary["batchId"]).stdout.splitlines()]
    assert "Tool calls 1.7 5 5 0.33 × the reference's 5 a run" in lines
    assert "from the cache 400 1,200 1,200" in lines
    assert "Cost $0.0030 $0.0060 $0.0060 known for 2 of 3 runs" in lines
    resumed = json.loads(silo("run", "--resume", "latest", "--json", status=1).stdout)
    assert resumed["usage"] == summary["usage"]


def test_trials_not_run_and_the_cost_of_their_attempts_are_shown(tmp_path):
    agent, junit = tmp_path / "agent.py", tmp_path / "junit.xml"
    agent.write_text(
        "from silo_mcp import ProviderUnavailable\n"
        "costs = iter((0.5, 0.25))\n"
        "def agent(report_usage):\n"
        "    report_usage(cost=(cost := next(costs)))\n"
        "    if cost == 0.25:\n"
        "        raise ProviderUnavailable('The key has expired.')\n",
        encoding="utf-8",
    )
    options = "--env", "desk", "--project", DESK, "--agent", agent, "--patience", 0, "--junit", junit, "--json"
    summary = json.loads(silo("run", *options, status=2).stdout)
    assert (summary["notRun"], summary["attempts"], summary["unscoredCost"]) == (1, 2, 0.25)
    assert summary["usage"]["amounts"]["cost"]["total"] == 0.5
    assert "2, of which 1 could not be scored and cost $0.2500 more" in silo("show", summary["batchId"]).stdout
    assert 'type="unfinished"' in junit.read_text(encoding="utf-8")
