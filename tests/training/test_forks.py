"""Forking, copying, pickling and reopening a run."""

import copy
import pickle
import shutil
import subprocess
import sys

import pytest

from silo_mcp import open_run, reopen_run
from silo_mcp.errors import UsageError
from silo_mcp.runs.run import Run
from silo_mcp.runs.stored_run import StoredRun
from silo_mcp.runs.trace import Trace
from tests.agents.batches import batch, write_agent
from tests.support import DESK, ROOT, silo, words_of

SHOP = ROOT / "tests" / "projects" / "shop"
COPIES = {
    "fork": Run.fork,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda run: pickle.loads(pickle.dumps(run)),
}
WAYS = COPIES | {"reopen": lambda run: reopen_run(run.id)}


def desk(**options):
    return open_run("desk", "TASK-001", project=DESK, **options)


def move(run, deal, owner="USR-001"):
    return run.call_tool("reassign_deal", {"dealId": deal, "newOwnerId": owner})


@pytest.mark.parametrize(("way", "store"), [*((way, True) for way in WAYS), *((way, False) for way in COPIES)])
def test_a_fork_has_the_history_and_then_goes_its_own_way(way, store):
    run = desk(max_tool_calls=4, store=store)
    move(run, "DEAL-001")
    run.call_tool("add_note", {"dealId": "DEAL-001", "text": "Moved."})
    twin = WAYS[way](run)
    assert twin.messages() == run.messages() and twin.world.notes.added() == run.world.notes.added() != []
    move(twin, "DEAL-002")
    assert twin.call_tool("add_note", {"dealId": "DEAL-002", "text": "Too."}).output["id"] == "NOTE-002"
    assert (twin.calls, run.calls, len(run.world.notes)) == (4, 2, 1)
    assert WAYS[way](run).fork().calls == 2
    assert twin.fork().call_tool("list_users").code == "limit_exceeded"
    assert (twin.finish().reward, run.finish().reward) == (1, 0.5)
    assert [event["seq"] for event in twin.events()] == list(range(1, len(twin.events()) + 1))


@pytest.mark.parametrize("way", WAYS)
def test_a_fork_meets_the_same_faults_even_within_an_outage(way):
    def codes(run, calls):
        return [run.call_tool("list_users").code for _ in range(calls)]

    whole = codes(desk(faults="outage=0.3", store=False), 16)
    assert {None, "unavailable"} == set(whole)
    run = desk(faults="outage=0.3")
    for made in range(16):
        assert codes(WAYS[way](run), 16 - made) == whole[made:]
        codes(run, 1)


@pytest.mark.parametrize("way", WAYS)
def test_a_fork_keeps_its_place_in_the_conversation(way):
    run = open_run("shop", "SECOND-THOUGHTS", project=SHOP)
    assert run.ask_user("Shall I refund $20?", "confirm") == "Wait, make it $35."
    run.call_tool("get_order", {"orderId": "ORD-103"})
    twin = WAYS[way](run)
    for one in (twin, run):
        assert one.ask_user("How much?", "amount") == "Pay back $35."
        assert len(one.chat.replies) == 2


@pytest.mark.parametrize("way", COPIES)
def test_a_copy_of_a_finished_run_is_finished(way):
    run = desk()
    result = run.finish(run.solve())
    twin = COPIES[way](run)
    assert twin.done and twin.finish() == result and move(twin, "DEAL-001").code == "run_finished"


def test_a_stored_fork_names_its_parent_and_stands_without_it(runs_dir):
    run = desk()
    move(run, "DEAL-001")
    twin = run.fork()
    assert run.fork(store=False).folder is copy.deepcopy(run).folder is None
    move(twin, "DEAL-002")
    twin.finish(), run.finish()
    shutil.rmtree(run.folder)
    assert StoredRun.open(twin.folder).config["parent"]["runId"] == run.id
    assert f"{run.id}, after 1 call" in silo("show", twin.id).stdout
    silo("replay", twin.id)


def test_a_pickled_run_goes_on_in_another_process_unless_its_world_differs(tmp_path):
    project = shutil.copytree(DESK, tmp_path / "desk")
    run = open_run("desk", "TASK-001", project=project, store=False)
    move(run, "DEAL-001")
    code = "import pickle, sys; run = pickle.load(sys.stdin.buffer); print(run.finish(run.solve()).passed, run.calls)"

    def go_on():
        return subprocess.run([sys.executable, "-c", code], input=pickle.dumps(run), capture_output=True)

    assert go_on().stdout.split() == [b"True", b"5"]
    with (project / "worlds" / "desk" / "tools.py").open("a", encoding="utf-8") as tools:
        tools.write("EDITED = True\n")
    assert b"is not the same here" in go_on().stderr


@pytest.fixture
def mistaken():
    with desk() as run:
        move(run, "DEAL-001")
        run.call_tool("update_deal", {"dealId": "DEAL-001", "amount": 1})
    return run


def test_a_stored_run_is_reopened_just_before_its_mistake(mistaken):
    before = (mistaken.folder / "trace.jsonl").read_bytes()
    rewards = []
    for at in (0, 1, 2):
        run = reopen_run(mistaken.id, at=at)
        move(run, "DEAL-002")
        rewards.append(run.finish().reward)
    assert rewards == [0.5, 1, 0] and (mistaken.folder / "trace.jsonl").read_bytes() == before
    with pytest.raises(UsageError, match="can be reopened at 0 to 2"):
        reopen_run(mistaken.id, at=3)


def test_another_agent_takes_over_from_the_command_line(mistaken, tmp_path):
    code = """
    def agent(task, call_tool):
        assert "You called reassign_deal" in task and "update_deal" not in task
        call_tool("reassign_deal", MOVES[1])
    """
    summary = batch("--from", mistaken.id, "--at", "1", "--agent", write_agent(tmp_path, code), "--runs", "2")
    assert [(row["passed"], row["usage"]["toolCalls"]) for row in summary["runs"]] == [(True, 2)] * 2
    again = words_of(silo("show", summary["runs"][0]["runId"]).stdout.partition("Reproduce")[2])
    assert "--from" in again and "PASS" in silo(*again[1:]).stdout
    assert "--seed cannot go with --from" in silo("run", "--from", mistaken.id, "--seed", "1", status=2).stderr


@pytest.mark.parametrize("way", COPIES)
def test_a_fork_is_not_charged_for_the_time_that_its_parent_waited(way):
    run = desk(timeout=1000, store=False)
    run.started -= 5000  # it worked for 400 seconds, and was then kept to fork from
    run.last_active = run.started + 400
    twin = COPIES[way](COPIES[way](run))
    assert 500 < twin.time_left() <= 600.01
    assert twin.finish(twin.solve()).training_reward == 1


@pytest.mark.parametrize("way", COPIES)
def test_a_fork_of_a_run_that_we_broke_is_masked_too(way, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    run = desk()
    with monkeypatch.context() as patch:
        patch.setattr(Trace, "_write", full)
        assert move(run, "DEAL-001").code == "internal_error"
    assert COPIES[way](run).finish().training_reward is run.finish().training_reward is None


def test_a_run_cannot_go_on_after_a_tool_that_ended_it(tmp_path):
    project = shutil.copytree(DESK, tmp_path / "desk")
    with (project / "worlds" / "desk" / "tools.py").open("a", encoding="utf-8") as tools:
        tools.write(
            '\n\n@tool(ends_run=True)\ndef hand_over(world: Desk) -> str:\n    """Leave."""\n    return "Bye."\n'
        )
    with open_run("desk", "TASK-001", project=project) as run:
        move(run, "DEAL-001")
        assert not run.call_tool("hand_over").is_error and run.done
    with pytest.raises(UsageError, match=r"hand_over ended .* at 1 or earlier"):
        reopen_run(run.id, project=project, runs_dir=run.folder.parent)
    assert not reopen_run(run.id, at=1, project=project, runs_dir=run.folder.parent).done
    agent = write_agent(tmp_path, "def agent(task, call_tool): ...")
    assert "hand_over ended" in silo("run", "--from", run.folder, "--agent", agent, status=2).stderr
