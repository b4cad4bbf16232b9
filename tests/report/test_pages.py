"""The pages, in a real browser."""

import json
import re
import shutil
import subprocess
from http.client import HTTPConnection

import pytest

from silo_mcp.report.run_page import run_report
from silo_mcp.runs.stored_run import StoredRun
from tests.report.scripted import LOOK, SOLVED, begin, hostile_run, move, play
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
    assert get("/?page=x").status == 400
    assert get("/", Host="rebound.example").status == 421
    assert get("/", Origin="https://other.example").status == 403
