"""Scripted runs in the desk world. In TASK-001, DEAL-001 and DEAL-002 must go to USR-001."""

import shutil
from functools import cache

from silo_mcp.project.suite import Suite
from silo_mcp.runs.events import Request
from silo_mcp.runs.owners import Presence, RunIds, new_owner
from silo_mcp.runs.run import Run
from tests.support import DESK

HAND_OVER, QUESTION = "TASK-001", "TASK-002"
HOSTILE = "<img src=x onerror=document.title='owned'></pre></script>[bold red]rich[/] \x1b[2J\x1b]0;owned\x07 \u202e"

_suite = cache(Suite.load)


@cache
def _ids(runs_dir):
    """The presence keeps open runs from being taken for orphans."""
    owner = new_owner()
    return RunIds(owner), Presence(runs_dir, owner)


def begin(runs_dir, task=HAND_OVER, *, project=DESK, seed=0, client=None, **config):
    request = Request(task, seed, {"via": "api"} | config, client)
    return Run.open(_suite("desk", project), request, _ids(runs_dir)[0].new(), runs_dir)


def play(runs_dir, *calls, answer=None, **options):
    """The folder of a finished run that made these calls."""
    run = begin(runs_dir, **options)
    for call in calls:
        run.call_tool(*call)
    run.finish(answer)
    return run.folder


def move(deal, to="USR-001"):
    return "reassign_deal", {"dealId": deal, "newOwnerId": to}


def note(deal, text):
    return "add_note", {"dealId": deal, "text": text}


LOOK = ("list_deals", {"status": "open"})
SOLVED = (LOOK, move("DEAL-001"), move("DEAL-002"))


def hostile_run(runs_dir):
    calls = note("DEAL-004", HOSTILE), (HOSTILE, {HOSTILE: HOSTILE}), move(HOSTILE)
    return play(runs_dir, *calls, answer=HOSTILE, client={"name": HOSTILE, "version": "1"})


def copy_desk(folder):
    return shutil.copytree(DESK, folder / "project", ignore=shutil.ignore_patterns("__pycache__"))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
