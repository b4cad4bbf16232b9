import json
import re
import shutil
from xml.etree.ElementTree import parse

from silo_mcp.batch.batch_folder import read_summary
from silo_mcp.report.phrases import odds, percent
from silo_mcp.report.progress import write_junit
from tests.report.scripted import copy_desk, edit
from tests.support import DESK, ROOT, read_json, silo


def run_batch(agent, status):
    done = silo("run", "--env", "desk", "--project", DESK, "--agent", agent, "--runs", 6, "--json", status=status)
    return json.loads(done.stdout)


def test_a_share_is_never_rounded_to_none_or_all():
    assert list(map(percent, (0, 1e-9, 0.125, 0.9999, 1))) == ["0%", "<0.1%", "12.5%", ">99.9%", "100%"]


def test_a_chance_is_never_rounded_to_none():
    assert list(map(odds, (0, 2**-15, 0.0854, 1))) == ["<0.000001", "0.000031", "0.085", "1"]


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


def desk_batch(project, agent, *options):
    options = "--env", "desk", "--project", project, "--agent", agent, *options, "--json"
    return json.loads(silo("run", *options, status=None).stdout)


def test_strict_fails_on_the_one_run_that_chance_could_explain():
    good, bad = (desk_batch(DESK, agent, "--task", "TASK-001")["batchId"] for agent in ("reference", "idle"))
    text = silo("compare", good, bad).stdout
    assert "-100.0 points (95% interval -100.0 to +12.2)" in text
    assert "no drop beyond what chance explains" in text and "--strict" in text
    text = silo("compare", good, bad, "--strict", status=1).stdout
    assert "TASK-001 seed 0  1/1 → 0/1" in text
    assert "REGRESSED in TASK-001" in text and "The interval reaches zero because" in text
    assert "no run was lost" in silo("compare", bad, good, "--strict").stdout


def test_an_edit_between_two_batches_is_not_blamed_on_the_agent(tmp_path):
    project = copy_desk(tmp_path)
    before = desk_batch(project, "reference", "--runs", 4)
    edit(project / "tasks/desk/hand_over.py", "owner_id=self.heir.id", "owner_id=self.leaver.id")
    after = desk_batch(project, "reference", "--runs", 4)
    both = before["batchId"], after["batchId"]
    text = silo("compare", *both, "--strict").stdout
    assert "TASK-001  4/4 → 0/4 (the task changed)" in text
    assert "no run was lost, leaving aside 1 changed task" in text
    assert "REGRESSED" in silo("compare", *both, "--include-changed", status=1).stdout

    runs = [summary["runs"][0]["dir"] for summary in (before, after)]
    assert "the task changed, so a difference need not be the agent's" in silo("compare", *runs, status=2).stdout
    silo("compare", *runs, "--include-changed", status=1)

    edit(project / "worlds/desk/data/deals.json", "Kiln refit", "Kiln rebuild")
    refusal = silo("compare", both[0], desk_batch(project, "reference")["batchId"], status=2).stderr
    assert "TASK-002  4/4 → 1/1 (the world changed)" in refusal


def test_an_unfinished_batch_passes_no_gate(runs_dir, tmp_path):
    whole, cut = (desk_batch(DESK, "reference", "--runs", 2) for _ in range(2))
    folder = runs_dir / "batches" / cut["batchId"]
    (folder / "summary.json").unlink()
    shutil.rmtree(cut["runs"][-1]["dir"])
    assert "1 of the 4 planned; the batch is unfinished" in silo("show", folder).stdout
    assert "UNDECIDED: B did not finish" in silo("compare", whole["batchId"], folder, status=2).stdout
    assert json.loads(silo("compare", folder, whole["batchId"], "--json", status=2).stdout)["verdict"] == "undecided"
    assert "Not run       1;" in silo("regrade", folder, status=1).stdout
    write_junit(tmp_path / "junit.xml", read_summary(folder))
    root = parse(tmp_path / "junit.xml").getroot()
    assert (root.get("tests"), root.get("errors"), root.find(".//error").get("type")) == ("4", "1", "unfinished")


def test_a_batch_stored_by_the_first_release_opens_whole_and_compares(tmp_path):
    stored = shutil.copytree(ROOT / "tests/stored/format-1", tmp_path / "old")
    [folder] = (stored / "batches").iterdir()
    was, now = read_json(folder / "summary.json"), json.loads(silo("show", folder, "--json").stdout)
    assert {key: now[key] for key in was if key != "runs"} == {key: was[key] for key in was if key != "runs"}
    for old, new in zip(was["runs"], now["runs"], strict=True):
        header = read_json(stored / old["runId"] / "run.json")
        assert new.items() >= (old | {"dir": str(stored / old["runId"]), "environment": "crm"}).items()
        assert (new["usage"]["toolCalls"], new["taskFingerprint"]) == (
            header["toolCallCount"],
            header["taskFingerprint"],
        )
    assert "3: 0 lost, 0 gained" in silo("compare", folder, folder, "--strict").stdout
    silo("report", folder)
    for row in was["runs"]:
        shutil.rmtree(stored / row["runId"])
    assert "1 / 3" in silo("show", folder).stdout
    silo("compare", folder, folder)


def test_one_batch_gives_a_table_of_agents_by_worlds(tmp_path):
    worlds = "--env", "desk", "--env", "crm", "--project", DESK
    options = *worlds, "--task", "TASK-001", "--seeds", "1-6", "--agent", "reference", "--agent", "idle"
    options = *options, "--fail-under", 0.5  # which the two agents reach only if they are pooled
    summary = json.loads(silo("run", *options, "--junit", tmp_path / "junit.xml", "--json", status=1).stdout)
    batch = summary["batchId"]
    assert [(cell["agent"], cell["environment"], cell["passed"], cell["total"]) for cell in summary["table"]] == [
        *(("reference", world, runs, runs) for world, runs in (("desk", 6), ("crm", 6), (None, 12))),
        *(("idle", world, 0, runs) for world, runs in (("desk", 6), ("crm", 6), (None, 12))),
    ]
    assert [(one["environment"], one["difference"], one["seedsLost"]) for one in summary["differences"]] == [
        ("desk", -1, 6),
        ("crm", -1, 6),
        (None, -1, 12),
    ]
    assert [cell["usage"]["callsOverReference"] for cell in summary["table"]] == [1, 1, 1, 0, 0, 0]

    lines = [" ".join(line.split()) for line in silo("show", batch).stdout.splitlines()]
    assert "desk 6/6 100% (61% to 100%) 0/6 0% (0% to 39%)" in lines
    assert "idle crm -100.0 points (95% interval -100.0 to -44.8) 0 seeds gained, 6 lost 0.031" in lines
    assert "crm/TASK-001 idle 0 / 6 reward 0.00 never solved" in lines
    assert "12 × The agent never called a tool (crm/TASK-001, desk/TASK-001)" in lines
    assert "idle: 12" in lines

    cases = [(case.get("classname"), case.get("name")) for case in parse(tmp_path / "junit.xml").iter("testcase")]
    assert len(set(cases)) == 24 and ("crm [idle]", "TASK-001 [seed 1, trial 1]") in cases

    silo("report", batch, "--output", tmp_path / "batch.html")
    page = (tmp_path / "batch.html").read_text(encoding="utf-8")
    assert "<td>0/6 0% (0% to 39%)</td>" in page
    grid = re.findall(r'<span class="kind">(\S+), (\w+)</span></th>(.*?)</tr>', page, re.DOTALL)
    assert [(task, agent, cells.count("cell pass"), cells.count(f'title="{task}')) for task, agent, cells in grid] == [
        (f"{world}/TASK-001", agent, passes, 6)
        for world in ("crm", "desk")
        for agent, passes in (("idle", 0), ("reference", 6))
    ]

    regraded = json.loads(silo("regrade", batch, "--json", status=1).stdout)
    assert (regraded["changed"], {row["environment"] for row in regraded["runs"]}) == (0, {"crm", "desk"})

    same = json.loads(silo("compare", batch, batch, "--json").stdout)
    assert [(one["agentB"], one["sharedTasks"]) for one in same["agents"]] == [("reference", 2), ("idle", 2)]
    text = silo("compare", batch, batch, "--agent", "reference", "--agent", "idle", status=1).stdout
    assert "REGRESSED overall, in crm/TASK-001, in desk/TASK-001" in text
    assert "Did you mean idle?" in silo("compare", batch, batch, "--agent", "idel", status=2).stderr
