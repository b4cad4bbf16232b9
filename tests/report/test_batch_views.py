import json
import shutil

from silo_mcp.report.phrases import percent
from tests.support import DESK, silo


def run_batch(agent, status):
    done = silo("run", "--env", "desk", "--project", DESK, "--agent", agent, "--runs", 6, "--json", status=status)
    return json.loads(done.stdout)


def test_a_share_is_never_rounded_to_none_or_all():
    assert list(map(percent, (0, 1e-9, 0.125, 0.9999, 1))) == ["0%", "<0.1%", "12.5%", ">99.9%", "100%"]


def test_batches_are_shown_compared_and_regraded():
    good, bad = run_batch("reference", 0), run_batch("idle", 1)
    text = silo("show", bad["batchId"]).stdout
    assert "0 / 12" in text
    assert "never solved" in text
    assert "12 × The agent never called a tool (TASK-001, TASK-002)" in text

    worse = silo("compare", good["batchId"], bad["batchId"], status=1).stdout
    assert "TASK-001  6/6 → 0/6" in worse
    assert "-100.0 points" in worse
    assert "REGRESSED overall, in TASK-001, in TASK-002" in worse
    assert "Gained" in silo("compare", bad["batchId"], good["batchId"]).stdout
    assert "only one is a batch" in silo("compare", good["batchId"], "reference", status=2).stderr
    assert "is a batch" in silo("trace", good["batchId"], status=2).stderr

    regraded = json.loads(silo("regrade", good["batchId"], "--json").stdout)
    assert (regraded["total"], regraded["passed"], regraded["changed"]) == (12, 12, 0)

    shutil.rmtree(bad["runs"][0]["dir"])
    assert "never called a tool" in silo("show", bad["batchId"]).stdout
