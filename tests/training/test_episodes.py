"""The splits, and the reward that a trainer is to use."""

import doctest
import json
import subprocess
import sys
from collections import Counter
from os import environ

import pytest

from silo_mcp import Episode, episodes, list_tasks, open_run
from silo_mcp.errors import UsageError
from silo_mcp.project.locate import BUNDLED, locations
from silo_mcp.runs.events import changes_in
from tests.agents.batches import batch
from tests.support import DESK, ROOT

SIZED = ROOT / "tests" / "projects" / "sized"


def job_of(episode):
    """The prompt and what the reference leaves behind. The split itself goes by the reference's calls."""
    run = open_run(**episode._asdict(), store=False)
    answer, changes = run.solve(), changes_in(run.events())
    outcome = sorted(
        repr((row.table, row.op, row.after if row.op == "add" else (row.key, row.after))) for row in changes
    )
    return run.prompt, tuple(outcome), answer if run.start["task"]["asks"] else None


def shared(train, test):
    known = set(map(job_of, train))
    return [episode for episode in test if job_of(episode) in known]


@pytest.mark.parametrize("world", list(locations(BUNDLED)))
def test_train_and_test_share_no_prompt_with_its_outcome(world):
    train, test = episodes(world, count=3 * len(list_tasks(world))), episodes(world, split="test")
    assert shared(train, test) == []
    assert not {one.task for one in train + test} & set(list_tasks(world)[4::5])


def test_every_fifth_task_is_unseen():
    assert [one.task for one in episodes("crm", split="unseen")] == list_tasks("crm")[4::5]


def test_a_split_by_seed_would_be_caught():

    train, test = ([Episode("crm", "TASK-002", n) for n in ns] for ns in (range(40), range(40, 60)))
    assert shared(train, test)


def test_tasks_take_turns_and_a_longer_list_begins_with_a_shorter_one():
    drawn = episodes(["crm", "projects"], count=100)
    turns = Counter((one.env, one.task) for one in drawn).values()
    assert len(set(drawn)) == 100 and max(turns) - min(turns) <= 1
    assert episodes(["projects", "crm"], count=7) == drawn[:7]


def test_another_process_draws_the_same():
    code = "import json, silo_mcp; print(json.dumps(silo_mcp.episodes('crm', split='test', count=30)))"
    other = subprocess.check_output([sys.executable, "-c", code], env=environ | {"PYTHONHASHSEED": "7", "TZ": "FAR-13"})
    assert json.loads(other) == list(map(list, episodes("crm", split="test", count=30)))


def test_the_sides_do_not_move_between_releases_or_machines():
    assert [one.seed for one in episodes("queue", split="test", count=4, tasks="CLAIMS", project=SIZED)] == [3, 4, 6, 8]


def test_run_takes_the_same_episodes_and_resumes_them():
    drawn = episodes("queue", split="test", count=7, sizes=[1, 3], project=SIZED)
    assert {(one.task, one.size) for one in drawn} == {("CLAIMS", 1), ("CLAIMS", 3), ("FEW", 1)}
    options = ("--split", "test", "--count", "7", "--sizes", "1,3", "--agent", "reference")
    summary = batch("--env", "queue", "--project", SIZED, *options)
    assert [(row["environment"], row["taskId"], row["seed"], row["size"]) for row in summary["runs"]] == drawn
    assert batch("--resume", "latest")["total"] == 7


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"split": "val"}, "one of train, test, unseen"),
        ({"split": "unseen"}, "Every 5th task"),
        ({"count": 0}, "count must be a whole number"),
        ({"tasks": ["NOPE"]}, "has no task 'NOPE'"),
        ({"sizes": [2]}, "at size 2"),
    ],
)
def test_what_cannot_be_drawn_is_refused(options, said):
    with pytest.raises(UsageError, match=said):
        episodes("desk", project=DESK, **options)


@pytest.mark.parametrize(
    ("ending", "reward"),
    [("completed", 1), ("idle", 1), ("agent_error", 0), ("timeout", 0), ("max_tool_calls", 0), ("interrupted", None)],
)
def test_work_that_is_done_earns_its_reward_only_with_a_clean_ending(ending, reward):
    run = open_run("desk", "TASK-001", project=DESK, store=False)
    run.solve()
    run.end(ending)
    assert run.finish().training_reward == run.finish().to_json()["trainingReward"] == reward


def test_our_own_error_is_masked():
    run = open_run("desk", "TASK-001", project=DESK, store=False)
    run.end(failure={"broken": "The trace could not be written."})
    assert (run.finish().reward, run.finish().training_reward) == (0, None)


def test_the_examples_of_the_manual_run():
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "training.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.parametrize(("error", "reward"), [(KeyboardInterrupt, None), (RuntimeError, 0)])
def test_stopping_the_trainer_does_not_count_against_the_agent(error, reward):
    with pytest.raises(error), open_run("desk", "TASK-001", project=DESK, store=False) as run:
        raise error
    assert run.finish().training_reward == reward
