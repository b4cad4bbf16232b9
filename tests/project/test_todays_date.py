"""Clients tell their model the real date, so a prompt has to give the world's."""

import json

import pytest

from silo_mcp import open_run
from silo_mcp.project.locate import locations
from silo_mcp.project.suite import Suite
from tests.support import ROOT, silo

MODEL = """
from datetime import UTC, datetime
from silo_mcp import Timestamp, World, tool

class Shop(World, {keywords}):
    {clock}

@tool({declared})
def ping(shop: Shop) -> str:
    return "pong"
"""
TASK = """
from datetime import timedelta
from silo_mcp import Task

class Later(Task):
    id, title, prompt = "later", "Later", "Wait."

    @classmethod
    def arrange(cls, shop, rng):
        shop.advance_clock(timedelta(days=1))
        return cls()
"""
CLOCK = "now: Timestamp = datetime(2031, 2, 3, 9, tzinfo=UTC)"
TOLD = "Wait.\n\nToday is Tuesday, 2031-02-04."


@pytest.mark.parametrize("world", list(locations(ROOT)))
def test_every_bundled_task_gives_its_worlds_date(world):
    suite = Suite.shared(world, ROOT)
    # One date for all of a world's tasks, so that it cannot tell twins apart.
    sentence = f"Today is {suite.environment.world().today:%A, %Y-%m-%d}."
    for task in suite.tasks:
        run = open_run(world, task, seed=1, project=ROOT, store=False)
        for prompt in (run.prompt, run.call_tool("get_task").output["prompt"], run.messages()[-1]["content"]):
            assert prompt.count(sentence) == 1, task
        assert sentence not in suite.without_notes(run.prompt)
        assert world != "company" or len(run.prompt.split()) < 60, task


def test_task_show_gives_it():
    assert "Today is Monday, 2026-03-16." in silo("task", "show", "TASK-004", "--env", "crm").stdout


@pytest.mark.parametrize(
    ("keywords", "clock", "declared", "written", "from_a_file"),
    [
        ("", CLOCK, "", TOLD, "Go."),
        ("", "pass", "", "Wait.", "Go."),
        ("", CLOCK, "input_schema={'type': 'object'}", "Wait.", "Go."),
        ("tells_date=False", CLOCK, "", "Wait.", "Go."),
        ("tells_date=True", CLOCK, "input_schema={'type': 'object'}", TOLD, "Go.\n\nToday is Monday, 2031-02-03."),
    ],
)
def test_a_world_with_a_clock_tells_it_unless_its_words_are_anothers(
    tmp_path, keywords, clock, declared, written, from_a_file
):
    files = {
        "worlds/shop/model.py": MODEL.format(keywords=keywords, clock=clock, declared=declared),
        "tasks/shop/later.py": TASK,
        "tasks/shop/rows.jsonl": json.dumps({"id": "row", "prompt": "Go.", "expectsNoChange": True}),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    suite = Suite.load("shop", tmp_path)
    assert [suite.situation(task, 0).prompt for task in ("later", "row")] == [written, from_a_file]
