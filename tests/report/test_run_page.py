"""A failed run's page: its links, the reference beside it, and what else a run can hold."""

import pytest

import silo_mcp
from silo_mcp.project.locate import BUNDLED
from silo_mcp.report.embedding import run_report
from silo_mcp.report.run_page import RunPage
from silo_mcp.runs.stored_run import StoredRun
from tests.report.browser import expect
from tests.report.scripted import LOOK, SOLVED, copy_desk, edit, move, note, play
from tests.support import DESK, silo


def show_report(page, folder, *options):
    silo("report", folder, *options)
    page.goto((folder / "report.html").as_uri())


def wrong_assignee():
    """The right priority in call 2, and a wrong assignee in call 4."""
    run = silo_mcp.open_run("support", "TASK-002", project=BUNDLED)
    facts = run.start["facts"]
    ticket, others = facts["ticket"]["id"], (facts["agent"]["id"], facts["ticket"]["assigneeId"])
    run.call_tool("get_ticket", {"ticketId": ticket})
    run.call_tool("update_ticket", {"ticketId": ticket, "priority": facts["priority"]})
    users = run.call_tool("list_users", {}).output["results"]
    user = next(one["id"] for one in users if one["id"] not in others and one["role"] == facts["agent"]["role"])
    assert run.call_tool("assign_ticket", {"ticketId": ticket, "assigneeId": user}).changes
    run.finish()
    return run.folder, user, facts["agent"]["id"]


def test_a_wrong_value_leads_to_its_call_and_to_the_right_one(page, viewer):
    folder, wrong, right = wrong_assignee()
    show_report(page, folder)
    for url in (page.url, f"{viewer}/runs/{folder.name}"):
        page.goto(url)
        chips = page.locator(".check.fail .chip")
        expect(chips.last).to_have_text("call 4 assign_ticket")
        chips.first.click()
        expect(page.locator("tr:focus")).to_contain_text("assigneeId")
        expect(page.locator(".diagnosis .chip")).to_have_text(["call 4 assign_ticket"])
        page.get_by_text("Where it parts from the reference").click()
        expect(page.locator("tr:focus mark")).to_have_text([f"assigneeId {wrong}", f"assigneeId {right}"])
        expect(page.locator(".apart")).to_have_count(1)
        expect(page.locator(".effects td").last.locator("mark", has_text=right)).to_have_count(1)
    shown = silo("show", folder).stdout
    assert "↳ call 4 (assign_ticket)" in shown
    assert "(call 2) by update_ticket" in shown


def test_a_step_that_was_left_out_is_where_they_part(page, runs_dir):
    show_report(page, play(runs_dir, LOOK, move("DEAL-002")), "--project", DESK)
    expect(page.locator(".check.fail .chip")).to_have_text(["DEAL-001 ownerId untouched"])
    expect(page.locator(".suspect")).to_have_count(0)
    expect(page.locator(".apart")).to_contain_text(["parts here: left out"])
    expect(page.locator("#parting")).to_contain_text("DEAL-001")


def test_another_order_is_no_parting(runs_dir):
    run = StoredRun.open(play(runs_dir, *SOLVED[::-1], note("DEAL-004", "hi")))
    apart = [(pair.agent.id, pair.remark) for pair in RunPage(run, project=DESK).beside.pairs if pair.remark]
    assert apart == [(4, "only the agent")]


def test_a_project_that_only_the_run_names_is_never_loaded(page, runs_dir, tmp_path, viewer):
    project, sign = copy_desk(tmp_path), tmp_path / "loaded"
    with (project / "worlds/desk/model.py").open("a", encoding="utf-8") as model:
        model.write(f"\nopen({str(sign)!r}, 'w').close()\n")
    folder = play(runs_dir, LOOK, project=project)
    sign.unlink()
    show_report(page, folder)
    for url in (page.url, f"{viewer}/runs/{folder.name}"):
        page.goto(url)
        expect(page.locator(".reference")).to_contain_text("loaded only if you name it with --project")
    assert not sign.exists()
    show_report(page, folder, "--project", project)
    expect(page.locator("#parting")).to_be_visible()
    assert sign.exists()


@pytest.mark.parametrize(
    ("new", "is_before_the_run", "reason"),
    [
        ("def solve(self, call):\n        pass\n\n    def old(", False, "The task has changed"),
        ("def solve(:", False, "could not be played"),
        ("def old(", True, "has no reference solution"),
        ("def solve(self, call):\n        pass\n\n    def old(", True, "does not pass"),
        ("def solve(self, call):\n        __import__('os')._exit(3)\n\n    def old(", True, "killed its process"),
    ],
)
def test_the_page_says_why_the_reference_is_absent(runs_dir, tmp_path, new, is_before_the_run, reason):
    project = copy_desk(tmp_path)
    folder = None if is_before_the_run else play(runs_dir, LOOK, project=project)
    edit(project / "tasks/desk/hand_over.py", "def solve(", new)
    assert reason in RunPage(StoredRun.open(folder or play(runs_dir, LOOK, project=project)), project=project).beside


def test_a_conversation_a_broken_rule_and_what_was_not_judged(page):
    run = silo_mcp.open_run("shop", "WHICH", project=DESK.parent / "shop")
    order = run.start["facts"]["order"]["id"]
    run.call_tool("ask_user", {"topic": "which_order", "message": "Which order do you mean?"})
    assert run.call_tool("refund", {"orderId": order, "amount": 1}).changes
    run.finish("Refunded.")
    show_report(page, run.folder, "--project", DESK.parent / "shop")
    expect(page.locator(".message")).to_contain_text(["Which order do you mean?", order])
    expect(page.locator(".check.fail", has_text="rule on confirming")).to_contain_text("refund")
    expect(page.locator(".judge")).to_contain_text(["Not judged"])
    expect(page.locator(".unjudged")).to_contain_text(["final report", "told its user"])


def test_rulings_progress_and_cost(page, runs_dir):
    run = StoredRun.open(play(runs_dir, *SOLVED, move("DEAL-003")))
    ruling = {"type": "ruling", "judge": "model:a:b", "statement": "It is civil.", "holds": True, "reason": "It is."}
    stamp = {"seq": 99, "at": run.header["startedAt"]}
    run.events += [ruling | stamp, {"type": "usage", "cost": 0.25} | stamp]
    (run.folder / "report.html").write_text(run_report(run), encoding="utf-8")
    page.goto((run.folder / "report.html").as_uri())
    expect(page.locator(".judge .pass")).to_contain_text("It is civil. model:a:bIt is.")
    expect(page.locator(".figures div", has_text="Progress")).to_contain_text("1.00")
    expect(page.locator(".figures div", has_text="Cost")).to_contain_text("$0.25")
