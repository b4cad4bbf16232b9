"""A batch's pages, in a real browser."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from silo_mcp.project.locate import BUNDLED
from silo_mcp.project.suite import Suite
from silo_mcp.report import batch_page, embedding
from silo_mcp.report.batch_page import BatchPage, batch_html
from tests.report.browser import expect, open_report, select
from tests.report.scripted import copy_desk, edit, move, play
from tests.support import DESK, SILO, silo

FLAKY_AGENT = """
from itertools import count

trials = count()

def agent(call_tool):
    for deal in ["DEAL-001", "DEAL-002"][: 1 + next(trials) % 2]:
        call_tool("reassign_deal", {"dealId": deal, "newOwnerId": "USR-001"})
"""


GATED_AGENT = """
import time
from itertools import count
from pathlib import Path

trials = count()

def agent(call_tool):
    gate = Path(__file__).with_name(f"gate-{next(trials)}")
    while not gate.exists():
        time.sleep(0.02)
    for deal in ["DEAL-001", "DEAL-002"]:
        call_tool("reassign_deal", {"dealId": deal, "newOwnerId": "USR-001"})
"""


def desk_batch(*options, project=DESK):
    return json.loads(silo("run", "--env", "desk", "--project", project, "--json", *options, status=None).stdout)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Two batches of four trials of TASK-001 and TASK-002. The first passes them all; the second only two."""
    folder = tmp_path_factory.mktemp("stored")
    (folder / "flaky.py").write_text(FLAKY_AGENT.replace("% 2", "// 2 % 2"), encoding="utf-8")
    for agent in ("reference", folder / "flaky.py"):
        desk_batch("--agent", agent, "--runs", 4, "--jobs", 1, "--runs-dir", folder / "runs")
    return folder / "runs"


@pytest.fixture
def batches(stored, runs_dir):
    shutil.copytree(stored, runs_dir, dirs_exist_ok=True)
    return sorted((runs_dir / "batches").iterdir())


def as_file(folder):
    (folder / "report.html").write_text(batch_html(BatchPage.open(folder), live=False), encoding="utf-8")
    return (folder / "report.html").as_uri()


def both_ways(folder, viewer):
    return as_file(folder), f"{viewer}/batches/{folder.name}"


def test_a_batch_has_a_grid_and_a_plot_as_a_file_and_in_the_viewer(page, tmp_path, viewer):
    (tmp_path / "flaky.py").write_text(FLAKY_AGENT, encoding="utf-8")
    options = "--task", "TASK-001", "--agent", tmp_path / "flaky.py", "--runs", 4, "--jobs", 1, "--json"
    batch = json.loads(silo("run", "--env", "desk", "--project", DESK, *options, status=1).stdout)["batchId"]
    silo("report", batch, "--output", tmp_path / "batch.html")
    for url in ((tmp_path / "batch.html").as_uri(), f"{viewer}/batches/{batch}"):
        page.goto(url)
        assert page.locator(".cell").all_text_contents() == ["✗", "✓", "✗", "✓"]
        points = page.locator(".plot .every title").all_text_contents()
        assert points == ["pass^1 = 50%", "pass^2 = 16.7%", "pass^3 = 0%", "pass^4 = 0%"]
        page.locator(".cell.fail").last.click()
        expect(page.locator(".diagnosis:visible")).to_contain_text("left part of the job undone")


def test_a_batch_looks_running_then_stopped_and_its_command_finishes_it(page, tmp_path, runs_dir, viewer):
    (tmp_path / "gated.py").write_text(GATED_AGENT, encoding="utf-8")
    options = "--project", DESK, "--task", "TASK-001", "--agent", tmp_path / "gated.py", "--runs", "3", "--jobs", "1"
    page.goto(f"{viewer}/batches")
    with subprocess.Popen([*SILO, "run", "--env", "desk", *options], stdout=subprocess.DEVNULL) as process:
        try:
            expect(page.locator("tbody .badge")).to_have_text("running: 0 of 3")
            page.click("tbody a")
            expect(page.locator(".cell.missing")).to_have_count(3)
            selected = select(page.locator("h1"))
            (tmp_path / "gate-0").touch()
            expect(page.locator(".badge.large.running")).to_have_text("running: 1 of 3")
            assert page.evaluate("getSelection().toString()") == selected
        finally:
            process.terminate()
    expect(page).to_have_title(re.compile("^STOPPED AFTER 1 OF 3"))
    [folder] = (runs_dir / "batches").iterdir()
    for url in both_ways(folder, viewer):
        page.goto(url)
        expect(page.locator(".badge.large.stopped")).to_have_text("stopped after 1 of 3")
        expect(page.locator(".grid .badge")).to_have_text("unfinished")
        expect(page.locator(".cell.missing")).to_have_count(2)
    (tmp_path / "gate-1").touch()
    silo(*shlex.split(page.locator("#progress .command").text_content())[1:])
    expect(page.locator(".badge.large.pass")).to_have_text("3 / 3 passed")
    expect(page.locator("#progress, .cell.missing")).to_have_count(0)


def test_errors_are_apart_from_failures_and_the_page_says_what_was_run(page, tmp_path, runs_dir, viewer):
    project = copy_desk(tmp_path)
    edit(project / "tasks/desk/hand_over.py", "owner_id=self.heir.id", "owner_id=1 / 0")
    options = "--seeds", "1-2", "--faults", "outage=0.25", "--max-tool-calls", 7
    name = desk_batch(*options, "--", sys.executable, "-c", "print('<img src=x>')", project=project)["batchId"]
    for url in both_ways(runs_dir / "batches" / name, viewer):
        page.goto(url)
        expect(page.locator(".badge.large:visible")).to_have_text("0 / 4 passed, 2 errors")
        assert page.locator(".grid .badge").all_text_contents() == ["not graded", "never solved"]
        assert [page.locator(f"#{kind}-groups .tally").text_content() for kind in ("fail", "error")] == ["2", "2"]
        expect(page.locator("#settings")).to_contain_text(re.compile("<img src=x>.*Seeds1-2.*outage=0.25Call limit7"))
        expect(page.locator("h1").first).to_contain_text("<img src=x>")
        assert page.locator("img").count() == 0
    assert re.search("Command .*print.*not graded", silo("show", "latest").stdout, re.DOTALL)


def test_two_batches_are_compared_and_a_lost_seed_opens_both_sides(page, batches, viewer):
    file = Path(silo("report", batches[0].name, "latest").stdout.strip())
    page.goto(f"{viewer}/batches")
    page.get_by_label("A", exact=True).last.check()
    page.get_by_label("B", exact=True).first.check()
    page.get_by_role("button", name="Compare").click()
    page.wait_for_url("**/compare?*")
    for url in (page.url, file.as_uri()):
        page.goto(url)
        expect(page).to_have_title(re.compile("^REGRESSED · reference → .*flaky.py"))
        expect(page.locator(".figures").first).to_contain_text("Paired seeds2: 2 lost, 0 gained")
        expect(page.locator("mark:visible").first).to_have_text("reference")
        page.locator(".lost .embedded").last.click()
        expect(page.locator(".sides .badge.large:visible")).to_have_text(["pass", "fail"])
    page.goto(f"{viewer}/compare?a=latest&b={batches[0].name}")
    expect(page.locator(".badge.large")).to_have_text("held")
    expect(page.locator(".gained .embedded")).to_have_count(2)


def test_a_batchs_cost_says_how_many_runs_it_covers(page, tmp_path, runs_dir, viewer):
    costly = "trials = iter([0.25, None, 1.5])\ndef agent(report_usage):\n    report_usage(cost=next(trials))\n"
    (tmp_path / "costly.py").write_text(costly, encoding="utf-8")
    name = desk_batch("--task", "TASK-001", "--agent", tmp_path / "costly.py", "--runs", 3, "--jobs", 1)["batchId"]
    for url in both_ways(runs_dir / "batches" / name, viewer):
        page.goto(url)
        expect(page.locator("#figures div", has_text="Cost")).to_have_text("Cost of 2 runs$1.75")
    page.goto(f"{viewer}/batches?page=1")
    expect(page.locator(".empty")).to_have_text("There are no older batches.")
    page.get_by_text("Newer", exact=True).click()
    expect(page.locator("tbody tr")).to_contain_text("$1.75")


def test_report_writes_the_last_batch_and_overwrites_only_reports(batches, tmp_path, runs_dir):
    for _ in range(2):
        assert silo("report").stdout.strip() == str(batches[1] / "report.html")
    (notes := tmp_path / "notes.html").write_text("<!doctype html>mine", encoding="utf-8")
    assert "is not a report" in silo("report", "--output", notes, status=2).stderr
    assert notes.read_text(encoding="utf-8") == "<!doctype html>mine"
    assert {run["batchId"] for run in json.loads(silo("runs", "--batch", "latest", "--json").stdout)} == {
        batches[1].name
    }
    alone = play(runs_dir)
    assert silo("report").stdout.strip() == str(alone / "report.html")


def test_a_full_file_keeps_a_run_of_every_task_and_every_diagnosis(page, batches, monkeypatch):
    monkeypatch.setattr(embedding, "MOST_BYTES", 250_000)
    page.goto(as_file(batches[1]))
    assert [row.locator(".cell:not(.brief)").count() for row in page.locator("#grid tr").all()] == [1, 1]
    for cell in page.locator(".cell:not(.pass)").all():
        cell.click()
        expect(page.locator(":target .diagnosis.leading")).to_be_in_viewport()
        page.go_back()
        expect(cell).to_be_focused()
    expect(page.get_by_text("diagnosis only")).to_have_count(page.locator(".cell.brief:not(.pass)").count())

    monkeypatch.setattr(batch_page, "_MOST_CELLS", 4)
    page.goto("about:blank")
    page.goto(as_file(batches[1]))
    expect(page.get_by_text("2 trials not drawn")).to_have_count(2)
    expect(page.locator(".cell.pass")).to_have_count(0)


def test_the_grid_has_titles_and_seeds_sorts_filters_and_needs_no_colour(page, batches, viewer):
    for url in both_ways(batches[1], viewer):
        page.goto(url)
        rows = page.locator("#grid tr:visible th")
        expect(rows.first).to_contain_text(re.compile(r"\w+ .* TASK-001"))
        expect(page.locator(".seed small")).to_have_text(["0", "0"])
        page.select_option("#sort", "rate")
        expect(rows).to_contain_text(["TASK-002", "TASK-001"])
        page.select_option("#diagnosis", page.locator("#task-2 .cell").first.get_attribute("data-diagnosis"))
        expect(rows).to_contain_text(["TASK-002"])
        expect(rows).to_have_count(1)
        expect(page.locator(".cell.fail").first).to_have_css("background-color", "rgb(189, 37, 48)")
        expect(page.locator(".cell.pass").first).to_have_css("background-color", re.compile(r"/ 0\.16\)"))


def test_agents_by_worlds_and_the_curve_by_size(page, runs_dir, viewer):
    sized = next(name for name, task in Suite.load("company", BUNDLED).tasks.items() if task.max_size > 1)
    agents = "--agent", "reference", "--agent", "idle"
    tasks = "--task", f"company/{sized}", "--task", "crm/TASK-001"
    silo("run", "--env", "company", "--env", "crm", *tasks, "--sizes", "1-2", *agents, status=1)
    [folder] = (runs_dir / "batches").iterdir()
    for url in both_ways(folder, viewer):
        page.goto(url)
        expect(page.locator(".amounts").first).to_contain_text(re.compile("referenceidle.*company2/2.*0/2", re.DOTALL))
        points = page.locator(".plot .every title").all_text_contents()
        assert points == [f"passed at size {size} = {rate}" for rate in ("100%", "0%") for size in (1, 2)]


def test_narrow_pages_hide_nothing_and_text_runs_in_its_own_direction(page, batches, runs_dir, viewer):
    folder = play(runs_dir, move("DEAL-003"), answer="שלום עולם!")
    open_report(page, folder)
    runs = page.url, f"{viewer}/runs/{folder.name}"
    for width in (390, 640):
        page.set_viewport_size({"width": width, "height": 800})
        for url in (*both_ways(batches[1], viewer), viewer, f"{viewer}/batches", *runs):
            page.goto(url)
            edges = "nodes => nodes.map(node => node.getBoundingClientRect().right)"
            assert max(page.locator(".cell:visible, .stacks td:visible").evaluate_all(edges)) <= width
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".diff ins").first.evaluate("node => node.getClientRects().length") == 1
    for url in runs:
        page.goto(url)
        select(page.locator(".answer .prose"))
        assert page.evaluate("getSelection().getRangeAt(0).getBoundingClientRect().left") > 320
