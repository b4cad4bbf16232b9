"""The pages, in a real browser."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import pytest

from silo_mcp.project.locate import BUNDLED
from silo_mcp.project.suite import Suite
from silo_mcp.report import batch_page, embedding
from silo_mcp.report.batch_page import BatchPage, batch_html
from silo_mcp.report.embedding import run_report
from silo_mcp.runs.stored_run import StoredRun
from tests.report.scripted import LOOK, SOLVED, begin, copy_desk, edit, hostile_run, move, note, play
from tests.support import DESK, IN_CI, SILO, silo

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
FLAKY_AGENT = """
from itertools import count

trials = count()

def agent(call_tool):
    for deal in ["DEAL-001", "DEAL-002"][: 1 + next(trials) % 2]:
        call_tool("reassign_deal", {"dealId": deal, "newOwnerId": "USR-001"})
"""

if not IN_CI:
    pytest.importorskip("playwright", reason="the pages are tested with playwright")
    pytestmark = pytest.mark.skipif(not BROWSER, reason="no Chromium on PATH")

from playwright.sync_api import expect, sync_playwright  # noqa: E402

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails the test on a script error or a breach of the content policy."""
    page, complaints = browser.new_page(), []
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and complaints.append(message.text))
    yield page
    page.close()
    assert complaints == []


@pytest.fixture
def viewer(runs_dir):
    with subprocess.Popen([*SILO, "view", "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


def open_report(page, folder):
    (folder / "report.html").write_text(run_report(StoredRun.open(folder)), encoding="utf-8")
    page.goto((folder / "report.html").as_uri())


def test_a_failed_check_leads_to_its_field_and_call_by_keyboard_and_offline(page, runs_dir):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_report(page, play(runs_dir, *SOLVED, move("DEAL-003")))
    assert page.locator("h2").first.text_content() == "Failed checks"
    for _ in range(2):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("tr:focus")).to_contain_text(re.compile(r"DEAL-003.*ownerId.*USR-002.*USR-001", re.DOTALL))
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#call-4 pre").last).to_be_visible()
    expect(page.locator("#call-4")).to_contain_text('"name": "Old boiler"')
    page.get_by_label("Only writes and errors").check()
    expect(page.locator(".step:visible")).to_have_count(3)
    assert len(requests) == 1


def test_calls_sit_under_the_model_step_that_asked_for_them(page, runs_dir):
    run = begin(runs_dir)
    received = {"text": "Let me look.", "toolCalls": [{"tool": LOOK[0], "input": LOOK[1]}]}
    sent = [{"role": "user", "content": "Hand over"}]
    run.note(
        {
            "type": "model_step",
            "step": 1,
            "sent": sent,
            "received": received,
            "inputTokens": 1200,
            "outputTokens": 9,
            "durationMs": 850,
        }
    )
    run.call_tool(*LOOK)
    run.finish()
    open_report(page, run.folder)
    expect(page.locator(".model + .nested")).to_contain_text("list_deals")
    expect(page.locator(".model")).to_contain_text(
        re.compile(r"Let me look.*850 ms.*Hand over.*1,200 tokens", re.DOTALL)
    )


def test_the_theme_follows_the_system_and_the_button(page, runs_dir):
    open_report(page, play(runs_dir))
    light, dark = "rgb(245, 246, 248)", "rgb(14, 17, 22)"
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.click("#theme")
    expect(page.locator("body")).to_have_css("background-color", light)


def test_hostile_text_stays_text_in_every_page(page, runs_dir, viewer):
    folder = hostile_run(runs_dir)
    open_report(page, folder)
    for url in (page.url, viewer, f"{viewer}/runs/{folder.name}", f'{viewer}/?agent="><img src=x>'):
        page.goto(url)
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        assert not set(page.content()) & set("\x1b\x07\u202e")
        if "agent=" not in url:
            assert "<img src=x" in page.locator("main").text_content()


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


def test_an_open_run_is_followed_to_its_verdict_and_on_to_the_next(page, runs_dir, viewer):
    page.goto(viewer)
    expect(page.locator("#runs")).to_contain_text("No runs")
    run = begin(runs_dir)
    expect(page.locator("#runs .badge")).to_have_text("open")
    page.get_by_text("Follow the latest").click()
    run.call_tool(*LOOK)
    page.click("#call-1 summary")
    run.call_tool(*move("DEAL-001"))
    expect(page.locator("#changes")).to_contain_text("USR-001")
    run.finish()
    expect(page.locator(".badge.large")).to_have_text("fail")
    expect(page.locator(".diagnosis")).to_contain_text("left part of the job undone")
    expect(page.locator(".call")).to_have_count(2)
    expect(page.locator("#call-1 pre").first).to_be_visible()
    play(runs_dir, *SOLVED)
    expect(page.locator(".badge.large")).to_have_text("pass")


def test_following_starts_before_there_is_any_run(page, runs_dir, viewer):
    page.goto(f"{viewer}/latest")
    play(runs_dir, *SOLVED)
    expect(page.locator(".badge.large")).to_have_text("pass")


def test_long_lists_are_paged_and_long_runs_load_a_call_when_it_is_opened(page, runs_dir, viewer):
    play(runs_dir, *[LOOK] * 300, *SOLVED, maxToolCalls=400)
    for _ in range(55):
        play(runs_dir)
    page.goto(viewer)
    expect(page.locator("tbody tr")).to_have_count(50)
    page.get_by_text("Older").click()
    expect(page.locator("tbody tr")).to_have_count(6)
    page.select_option("select", "pass")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    page.click("tbody a")
    expect(page.locator(".call")).to_have_count(303)
    expect(page.locator(".body")).to_have_count(0)
    page.locator("#changes .chip").last.click()
    expect(page.locator("#call-303 .body")).to_contain_text("Dock doors")


def test_the_viewer_serves_only_its_own_runs_to_its_own_pages(runs_dir, viewer):
    inside, outside = play(runs_dir), play(runs_dir.parent / "elsewhere")

    def get(path, **headers):
        connection = HTTPConnection(viewer.removeprefix("http://"))
        connection.request("GET", path, headers=headers)
        reply = connection.getresponse()
        connection.close()
        return reply

    assert "default-src 'none'" in get(f"/runs/{inside.name}").headers["Content-Security-Policy"]
    for path in ("/runs/..", f"/runs/..%2Felsewhere%2F{outside.name}", "/runs/.owners", "/batches/..", "/runs/%00"):
        assert get(path).status == 404
    assert get("/batches?page=x").status == 400
    assert get("/", Host="rebound.example").status == 421
    assert get("/", Origin="https://other.example").status == 403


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


def select(locator):
    locator.evaluate("node => getSelection().selectAllChildren(node)")
    return locator.page.evaluate("getSelection().toString()")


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


@pytest.mark.parametrize("many", [False, True])
def test_a_huge_run_is_cut_to_the_limit_and_says_so(page, runs_dir, monkeypatch, many):
    monkeypatch.setattr(embedding, "MOST_BYTES", 300_000)
    filler = [LOOK] * 300 if many else [note("DEAL-001", "<" * 100_000)] * 3
    open_report(page, folder := play(runs_dir, *filler, move("DEAL-003"), *filler, maxToolCalls=999))
    assert (folder / "report.html").stat().st_size <= 300_000
    expect(page.locator(".notice")).to_contain_text("steps and 0 changes are left out" if many else "texts are cut.")
    expect(page.locator(f"#call-{len(filler) + 1}")).to_contain_text("DEAL-003")


def test_filters_take_parts_offer_choices_and_match_the_page_after_back(page, runs_dir, viewer):
    page.goto(viewer)
    expect(page.locator(".command")).to_contain_text("silo-mcp run --env crm")
    title = StoredRun.open(play(runs_dir, agent="mine.py")).task["title"]
    play(runs_dir, task="TASK-002")
    expect(page.locator("#task-choices option").first).to_have_attribute("value", f"TASK-001 {title}")
    for text in (title[2:-2].upper(), f"TASK-001 {title}"):
        page.goto(viewer + "/?" + urlencode({"task": text, "environment": "es"}))
        expect(page.locator("tbody tr")).to_have_count(1)
    page.fill("[name=agent]", "nobody")
    page.keyboard.press("Enter")
    expect(page.locator("#runs")).to_contain_text("No run matches")
    page.go_back()
    expect(page.locator("[name=agent]")).to_have_value("")
    expect(page.locator("tbody tr")).to_have_count(1)


def test_the_list_and_its_pager_update_and_keep_the_selection_and_the_place(page, runs_dir, viewer):
    folders = [play(runs_dir) for _ in range(50)]
    page.goto(viewer)
    link = page.locator(f"#run-{folders[20].name} a")
    link.evaluate("node => node.scrollIntoView()")
    selected, place = select(link), link.bounding_box()["y"]
    play(runs_dir)
    expect(page.get_by_text("Older")).to_be_visible()
    assert page.evaluate("getSelection().toString()") == selected != ""
    assert link.bounding_box()["y"] == pytest.approx(place, abs=1)
    page.get_by_text("Older").click()
    expect(page.locator("tbody tr")).to_have_id(f"run-{folders[0].name}")
    page.get_by_role("link", name="Newer").click()
    expect(page.locator("tbody tr")).to_have_count(50)


def test_following_shows_each_verdict_wherever_the_reader_is_and_begins_at_the_top(page, runs_dir, viewer):
    run = begin(runs_dir)
    for _ in range(60):
        run.call_tool(*LOOK)
    page.goto(f"{viewer}/latest")
    page.locator("#call-50").scroll_into_view_if_needed()
    selected = select(page.locator("#call-50 b"))
    play(runs_dir, *[LOOK] * 60, *SOLVED)
    expect(page.locator("#next")).to_be_visible()
    run.finish()
    page.wait_for_function("() => document.title.startsWith('FAIL')")
    assert page.evaluate("getSelection().toString()") == selected
    for part in ("#standing .fail", "#call-50"):
        expect(page.locator(part)).to_be_in_viewport()
    expect(page).to_have_title(re.compile("^PASS"))
    assert page.evaluate("scrollY") == 0


def test_a_damaged_or_deleted_run_is_named_as_such(page, runs_dir, viewer):
    folder = play(runs_dir, *SOLVED)
    page.goto(f"{viewer}/latest")
    (folder / "result.json").write_text("[]", encoding="utf-8")
    expect(page.locator("#trouble")).to_contain_text("is damaged")
    shutil.rmtree(folder)
    expect(page.locator("#trouble")).to_contain_text("deleted")
    page.route("**/news*", lambda route: route.abort())
    expect(page.locator("#trouble")).to_have_text("Viewer not reachable")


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
