"""What the tests of `run` share."""

import json
import textwrap
from pathlib import Path

from tests.support import DESK, read_json, silo

TASK = ("--env", "desk", "--project", DESK, "--task", "TASK-001")
CRM = ("--env", "crm", "--task", "TASK-002")

_PRELUDE = '''
import asyncio, os, subprocess, sys, time
from pathlib import Path

MOVES = [{"dealId": deal, "newOwnerId": "USR-001"} for deal in ("DEAL-001", "DEAL-002")]
HERE = Path(__file__).parent


def turn():
    """Counts the calls, from 1, across processes."""
    for number in range(1, 10_000):
        try:
            (HERE / f"turn-{number}").mkdir()
            return number
        except FileExistsError:
            pass


def solve(call_tool):
    for move in MOVES:
        call_tool("reassign_deal", move)

'''


def write_agent(folder, code, name="agent.py"):
    (folder / name).write_text(_PRELUDE + textwrap.dedent(code), encoding="utf-8")
    return folder / name


def batch(*arguments, status=0, **options):
    """The summary, with what went to stderr as `said`."""
    done = silo("run", "--json", *arguments, status=status, **options)
    return json.loads(done.stdout) | {"said": done.stderr}


def result_of(row):
    return read_json(Path(row["dir"]) / "result.json")


def endings(summary):
    return sorted(row["terminationReason"] for row in summary["runs"])


def served(server):
    return "--agent", "model:local:small", "--base-url", server.url
