import json

from tests.report.scripted import LOOK, SOLVED, contents, copy_desk, edit, move, note, play
from tests.support import silo


def test_replay_is_identical_until_the_world_changes(runs_dir, tmp_path):
    project = copy_desk(tmp_path)
    folder = play(runs_dir, ("list_users",), LOOK, move("DEAL-001"), project=project)
    before = contents(folder)
    assert "neither the world nor the task changed" in silo("replay", folder).stdout
    edit(project / "worlds/desk/data/deals.json", "Kiln refit", "Kiln rebuild")
    text = silo("replay", folder, status=1).stdout
    assert "the world changed" in text
    assert "DIVERGED at call 2" in text
    assert 'output.results.0.name: was "Kiln refit", now "Kiln rebuild"' in text
    assert contents(folder) == before


def test_replay_repeats_planted_faults_and_refused_arguments(runs_dir):
    calls = [("list_users", {"query": object()}), *[note("DEAL-001", "hi")] * 12]
    folder = play(runs_dir, *calls, seed=2, faults={"lost_reply": 0.3, "outage": 0.2})
    assert '"fault"' in (folder / "trace.jsonl").read_text(encoding="utf-8")
    report = json.loads(silo("replay", folder, "--json").stdout)
    assert (report["calls"], report["diverged"]) == (13, False)


def test_regrade_applies_todays_verifier_and_stores_nothing(runs_dir, tmp_path):
    project = copy_desk(tmp_path)
    folder = play(runs_dir, *SOLVED, move("DEAL-003"), project=project)
    before = contents(folder)
    assert "the same as the stored one" in silo("regrade", folder, status=1).stdout
    edit(project / "tasks/desk/hand_over.py", "may_change(deals,", "may_change(before.deals,")
    text = silo("regrade", folder).stdout
    assert "the task changed" in text
    assert "FAIL 0.00 → PASS 1.00" in text
    assert contents(folder) == before


def test_compare_finds_where_two_runs_part(runs_dir):
    good, bad = play(runs_dir, *SOLVED), play(runs_dir, LOOK, move("DEAL-001"), move("DEAL-003"))
    text = silo("compare", good, bad, status=1).stdout
    assert "The calls part at call 3" in text
    assert "only A  DEAL-002 ownerId" in text
    assert "only B  DEAL-003 ownerId" in text
    assert "DEAL-001 ownerId" not in text
    report = json.loads(silo("compare", bad, "reference", "--json").stdout)
    assert report["b"]["status"] == "pass"
    assert report["onlyInB"][0].startswith("DEAL-002 ownerId")


def test_order_and_generated_ids_are_no_difference_in_the_end_state(runs_dir):
    notes = note("DEAL-001", "a"), note("DEAL-002", "b")
    report = json.loads(silo("compare", play(runs_dir, *notes), play(runs_dir, *notes[::-1]), "--json").stdout)
    assert (report["partAtCall"], report["onlyInA"], report["onlyInB"]) == (1, [], [])
