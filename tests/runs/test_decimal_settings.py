"""An agent in the same process may change Python's decimal settings, before or after a world is loaded."""

import decimal
import json
import shutil
import subprocess
import sys

import silo_mcp
from tests.support import DESK, ROOT

PLAYER = """
import decimal, hashlib, pickle, sys

if sys.argv[1] == "coarse":
    for context in (decimal.getcontext(), decimal.DefaultContext):
        context.prec, context.rounding, context.traps[decimal.Inexact] = 3, decimal.ROUND_DOWN, True

import silo_mcp

for world in ("company", "crm", "erp", "finance", "projects", "support"):
    for task in silo_mcp.list_tasks(world):
        run = silo_mcp.open_run(world, task, seed=1, store=False)
        answer = run.solve()
        run = pickle.loads(pickle.dumps(run))
        run.call_tool("submit_answer", {"answer": answer or "Done."})
        seen = [run.prompt, *((event.get("output"), event.get("changes")) for event in run.events())]
        print(world, task, run.finish().status, hashlib.sha256(repr(seen).encode()).hexdigest())
"""


def test_every_bundled_task_plays_the_same_under_coarse_settings():
    usual, coarse = (
        subprocess.run([sys.executable, "-c", PLAYER, kind], cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
        for kind in ("usual", "coarse")
    )
    assert {line.split()[2] for line in usual.stdout.splitlines()} == {"pass"}
    assert coarse.stdout == usual.stdout


def test_a_call_neither_follows_nor_changes_the_agents_settings():
    run, asked = silo_mcp.open_run("finance", "TASK-001", store=False), {"direction": "payable", "asOf": "2026-03-31"}
    expected = run.call_tool("aging_report", asked)
    with decimal.localcontext(prec=3) as own:
        assert run.call_tool("aging_report", asked) == expected and not expected.is_error
        assert decimal.getcontext() is own and own.prec == 3


def test_a_task_file_is_read_under_the_usual_settings(tmp_path):
    project = shutil.copytree(DESK, tmp_path / "project")
    row = {"id": "TELL", "prompt": "What is owed?", "user": {}, "tells": [12345.67]}
    (project / "tasks" / "desk" / "tell.jsonl").write_text(json.dumps(row), encoding="utf-8")
    with decimal.localcontext(prec=6):
        run = silo_mcp.open_run("desk", "TELL", project=project, store=False)
        assert run.finish(run.solve()).passed
