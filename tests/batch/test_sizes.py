"""A task's size on every route, and what a sweep says of an agent."""

import json
from xml.etree import ElementTree

import pytest

import silo_mcp
from silo_mcp.batch.significance import Tally, chance_of_as_many
from silo_mcp.batch.sizes import sweeps
from silo_mcp.batch.statistics import compare_batches
from silo_mcp.errors import UsageError
from tests.agents.batches import batch
from tests.serving import call, http_server, stdio_client
from tests.support import ROOT, silo

SIZED = ROOT / "tests" / "projects" / "sized"
QUEUE = ("--env", "queue", "--project", SIZED)
TIRES = """
def agent(call_tool):
    for claim in call_tool("list_claims", {}).output[:4]:
        call_tool("decide", {"claimId": claim["id"], "approved": claim["amount"] <= 500})
"""


def test_each_step_doubles_the_work_and_the_budget():
    for size, claims, budget in ((1, 2, 4), (4, 16, 32)):
        run = silo_mcp.open_run("queue", "CLAIMS", size=size, project=SIZED)
        assert run.finish(run.solve()).passed
        assert (run.size, run.calls, run.config["maxToolCalls"]) == (size, claims + 1, budget)
    with pytest.raises(UsageError, match="has sizes 1 to 4"):
        silo_mcp.open_run("queue", "CLAIMS", size=5, project=SIZED)


def test_a_sweep_finds_where_an_agent_breaks(tmp_path, runs_dir):
    (tmp_path / "tires.py").write_text(TIRES, encoding="utf-8")
    options = ("--agent", tmp_path / "tires.py", "--sizes", "1-4", "--seeds", "1-14", "--junit", tmp_path / "j.xml")
    summary = batch(*QUEUE, *options, status=1)
    assert {row["size"] for row in summary["runs"] if row["taskId"] == "FEW"} == {1}
    [sweep] = summary["sweeps"]
    figures = [(one["size"], one["total"], one["passRate"], one["casesRight"]) for one in sweep["sizes"]]
    assert figures == [(1, 14, 1, 1), (2, 14, 1, 1), (3, 14, 0, 0.5), (4, 14, 0, 0.25)]
    assert sweep["reliableSize"] == 2
    assert "Sizes: reliable up to size 2" in silo("show", summary["batchId"], status=None).stdout
    names = [case.get("name") for case in ElementTree.parse(tmp_path / "j.xml").iter("testcase")]
    assert len(set(names)) == 70 and "CLAIMS [seed 1, size 3, trial 1]" in names

    row = next(row for row in summary["runs"] if row["size"] == 4)
    assert row["usage"]["referenceCalls"] == 17
    assert "--size 4" in silo("show", row["runId"], status=None).stdout
    versus = json.loads(silo("compare", row["runId"], "reference", "--json", status=None).stdout)
    assert (versus["sameStart"], versus["b"]["status"], versus["b"]["size"]) == (True, "pass", 4)
    assert "SIZE" in silo("runs").stdout
    silo("report", summary["batchId"], "--output", tmp_path / "batch.html")
    assert "seed 1, size 3" in (tmp_path / "batch.html").read_text(encoding="utf-8")

    (runs_dir / row["runId"]).rename(tmp_path / "lost")
    resumed = batch("--resume", summary["batchId"], status=1)
    kept = {one["runId"] for one in summary["runs"]}
    assert [(one["seed"], one["size"]) for one in resumed["runs"] if one["runId"] not in kept] == [(row["seed"], 4)]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("run", "--agent", "idle", "--task", "FEW", "--size", "2"), "FEW of queue has only one size"),
        (("run", "--agent", "idle", "--sizes", "1-5"), "No chosen task has size 5. The largest is 4."),
        (("run", "--agent", "idle", "--sizes", "0-2"), "The smallest size is 1."),
        (("run", "--agent", "idle", "--sizes", "1-2", "--size", "2"), "--size cannot go with --sizes"),
        (("serve", "--size", "5"), "No task of queue has size 5."),
        (("config", "cursor", "--task", "FEW", "--size", "2"), "has only one size"),
        (("data", "show", "claims", "--size", "2"), "--size varies a task"),
    ],
)
def test_a_size_that_is_not_there_is_refused(words, said):
    assert said in silo(*words, *QUEUE, status=2).stderr


def test_the_commands_that_look_at_a_task_take_a_size():
    def printed(*words):
        return json.loads(silo(*words, *QUEUE, "--task", "CLAIMS", "--size", "3", "--json").stdout)

    shown = printed("task", "show")
    assert (shown["size"], shown["maxSize"], shown["maxToolCalls"]) == (3, 4, 16)
    assert len(printed("data", "show", "claims")) == len(printed("tool", "call", "list_claims")["output"]) == 8
    assert '"--size", "3"' in json.dumps(printed("config", "cursor"))


def test_recorded_calls_bring_their_size(tmp_path):
    lines = [json.dumps({"taskId": "CLAIMS", "size": size, "calls": []}) for size in (1, 2, 2)]
    (tmp_path / "calls.jsonl").write_text("\n".join(lines), encoding="utf-8")
    summary = batch(*QUEUE, "--agent", f"calls:{tmp_path / 'calls.jsonl'}", status=1)
    assert [(row["size"], row["trial"]) for row in summary["runs"]] == [(1, 1), (2, 1), (2, 2)]


@pytest.mark.anyio
async def test_a_server_offers_the_tasks_that_have_its_size(runs_dir):
    async with stdio_client(runs_dir, *QUEUE, "--size", "2") as client:
        assert [task["id"] for task in (await call(client, "get_task"))["tasks"]] == ["CLAIMS"]
        assert "all 4 claims" in (await call(client, "get_task", taskId="CLAIMS"))["prompt"]


def test_the_control_api_takes_a_size(tmp_path):
    with http_server(tmp_path, *QUEUE) as server:
        assert "all 8 claims" in server.control("POST", "/runs", {"taskId": "CLAIMS", "size": 3}).json()["prompt"]
        refused = server.control("POST", "/runs", {"taskId": "FEW", "size": 3})
        assert refused.status_code == 400 and "has only one size" in refused.text


def rows(size, seeds, passed=True):
    run = {"environment": "queue", "agent": "a", "taskId": "CLAIMS", "size": size, "progress": float(passed)}
    return [run | {"seed": seed, "passed": passed, "status": "pass" if passed else "fail"} for seed in seeds]


@pytest.mark.parametrize(
    ("runs", "size"),
    [
        (rows(2, range(1, 15)), 2),
        (rows(2, range(14)), None),
        (rows(2, [1, 2] * 50), None),
        (rows(2, range(1, 22)) + rows(2, [22], False), 2),
        (rows(2, range(1, 21)) + rows(2, [21], False), None),
        (rows(1, range(1, 15)) + rows(2, range(1, 15), False) + rows(3, range(1, 15)), 1),
    ],
)
def test_a_size_is_reliable_only_on_enough_different_seeds_and_with_no_gap_below(runs, size):
    assert sweeps(runs, ["a"])[0]["reliableSize"] == size


def test_the_chance_of_as_many_passes_is_binomial():
    assert chance_of_as_many(Tally(2, 3), 0.8) == pytest.approx(3 * 0.64 * 0.2 + 0.512)


def test_batches_are_paired_by_size_and_seed():
    before, larger = rows(1, range(1, 30)) + rows(2, [1]), rows(3, range(1, 30), False)
    found = compare_batches(before, rows(2, [1], False) + larger)
    assert [(one["seed"], one["size"]) for one in found["lostSeeds"]] == [(1, 2)]
    assert (found["pairedSeeds"], found["runsLeftOut"], found["regressed"]) == (1, 58, False)
    with pytest.raises(UsageError, match="no task at the same size"):
        compare_batches(before, larger)
