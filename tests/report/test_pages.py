"""A run's page and the viewer, in a real browser."""

import re
import shutil
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from silo_mcp.report import embedding
from silo_mcp.runs.stored_run import StoredRun
from tests.report.browser import expect, open_report, select
from tests.report.scripted import LOOK, SOLVED, begin, hostile_run, move, note, play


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
