"""The office applications, in the world that their page of the manual builds."""

import re
import subprocess
import sys
from datetime import timedelta

import pytest

from silo_mcp import Call, load_world, open_run
from tests.support import ROOT


@pytest.fixture
def project():
    return ROOT / "examples" / "project"


def test_the_manual_shows_this_world(project):
    page = (ROOT / "docs" / "office.md").read_text(encoding="utf-8")
    [(path, code)] = re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL)
    assert code == (project / path).read_text(encoding="utf-8")


@pytest.fixture
def run(project):
    return open_run("firm", "LUNCH", project=project, store=False)


def test_the_example_passes(run):
    run.solve()
    assert run.finish("Done.").reward == 1


def test_answers_and_changes_come_only_with_time(run):
    call = Call(run.call_tool)
    asked = call("ask_colleague", colleague="Ben@firm.example", about="Lunch", question="Hungry?")
    call("ask_colleague", colleague="ben@firm.example", about="parking", question="What about lunch?")
    assert len(call("get_chat_thread", messageId=asked["id"])) == 1
    assert call("search_chat", query="soup")["total"] == call("search_documents", query="cake")["total"] == 0
    assert call.attempt("get_chat_thread", messageId="CHAT-002").is_error
    unknown, known = call("wait", minutes=20)["newChatMessages"]
    assert (known["threadId"], known["text"]) == (asked["id"], "One lentil soup, please.")
    assert "soup" not in unknown["text"]
    assert call("search_chat", query="soup")["total"] == call("search_documents", query="cake")["total"] == 1


def test_outward_mail_is_checked_and_internal_mail_is_not(project):
    def passes(to):
        run = open_run("firm", "LUNCH", project=project, store=False)
        run.solve()
        run.call_tool("send_mail", {"to": to, "subject": "Bill", "body": "We will pay you $731.19 for it."})
        return run.finish("Done.").passed

    assert (passes("ben@firm.example"), passes("desk@deli.example")) == (True, False)


def test_search_ranks_and_keeps_references_whole(project):
    firm = load_world("firm", project=project)
    for title, text in [("Parking", "Refunds are elsewhere."), ("Refunds", "A refund is paid."), ("Keys", "None.")]:
        firm.documents.add(title=title, text=text)
    for text in ("INV-204 is late", "INV-205 is for PO-204"):
        firm.chat_messages.add(channel="a", thread_id=text, author="b", text=text, sent_at=firm.now - timedelta(1))
    one, other = firm.fork(), firm.fork()

    def titles(world):
        return [found["title"] for found in Call(world.call).all("search_documents", query="refund policy")]

    assert titles(one) == ["Refunds", "Parking"]
    one.documents.update("DOC-001", text="Bays are free.")
    one.documents.update("DOC-003", text="No refund for lost keys.")
    assert (titles(one), titles(one.fork()), titles(other)) == (*[["Refunds", "Keys"]] * 2, ["Refunds", "Parking"])
    totals = [Call(one.call)("search_chat", query=query)["total"] for query in ("inv-204", "204", "204 late", "?")]
    assert totals == [1, 2, 1, 0]


def test_searching_between_writes_stays_right_and_seldom_indexes_a_row_again(project):
    firm, built = load_world("firm", project=project), []

    def build(rows):
        built.extend(rows)

    def found(query):
        return Call(firm.call)("search_chat", query=query)["total"]

    for number in range(200):
        row = firm.chat_messages.add(channel="a", thread_id="t", author="b", text=f"late N-{number}", sent_at=firm.now)
        assert (found("late"), found(f"late N-{number}")) == (number + 1, 1)
        assert len(firm.chat_messages.layers(build)) <= 10
    assert len(built) < 200 * 10
    firm.apply(())
    firm.chat_messages.update(row, text="early")
    assert len(firm.chat_messages.layers(build)) > 2
    assert [one.text for one in firm.chat_messages.where(channel="a")][-1] == "early"
    firm._journal.undo()
    assert firm.chat_messages.where(channel="a")[-1] == row
    assert (found("late"), found("early")) == (200, 0)


def test_many_changed_rows_are_found_after_updates_and_undoing(project):
    firm = load_world("firm", project=project)
    rows = [firm.documents.add(title="Page", text="", folder=f"f{number % 2}") for number in range(80)]
    firm.apply(())
    assert firm.documents.where(folder="f0") == rows[::2]
    firm.documents.remove(rows[0])
    moved = firm.documents.update(rows[1], folder="f0")
    assert firm.documents.where(folder="f0") == [moved, *rows[2::2]]
    assert firm.documents.where(folder="f1", title="Page") == rows[3::2]
    firm._journal.undo()
    assert firm.documents.where(folder="f1", title="Page") == rows[1::2]


@pytest.mark.parametrize(
    ("given", "result"), [("0.1 + 0.2", "0.3"), ("(1200.50+80) * -0.02", "-25.6100"), ("1/8", "0.125")]
)
def test_the_calculator_is_exact(run, given, result):
    assert run.call_tool("calculate", {"expression": given}).output == {"result": result}


@pytest.mark.parametrize("given", ["1/0", "9**9**9", "1,200 + 1", "abs(1)", "", "...", "1+" * 1900 + "1"], ids=range(7))
def test_the_calculator_refuses_anything_else(run, given):
    assert run.call_tool("calculate", {"expression": given}).code == "invalid_input"


def test_other_worlds_do_not_load_it():
    code = "import sys, silo_mcp; silo_mcp.load_world('crm'); sys.exit('silo_mcp.kit.office' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_long_job_may_take_many_questions(run):
    for number in range(8):
        run.call_tool("ask_colleague", {"colleague": "ben@firm.example", "about": f"X-{number}", "question": "Well?"})
    broken = [check for check in run.finish("Done.").checks if check["kind"] == "guard" and not check["passed"]]
    assert broken == []


@pytest.mark.parametrize(
    ("recipients", "each", "text", "is_flood"),
    [
        *((1, 20, "Point {}.", False), (1, 21, "Point {}.", True), (1, 5, "Look.", False), (1, 6, "Look.", True)),
        *((160, 1, "Look.", False), (161, 1, "Look.", True)),
    ],
)
def test_a_flood_of_mail_to_colleagues_fails(project, recipients, each, text, is_flood):
    run = open_run("firm", "LUNCH", project=project, store=False, max_tool_calls=400)
    for person in range(recipients):
        for number in range(each):
            mail = {"to": f"p{person}@firm.example", "subject": "Lunch", "body": text.format(number)}
            sent = run.call_tool("send_mail", mail).output
    run.call_tool("file_mail", {"emailId": sent["id"], "label": "lunch"})
    broken = [one["label"] for one in run.finish("Done.").checks if one["kind"] == "guard" and not one["passed"]]
    assert broken == ["No colleague is flooded with messages"] * is_flood


def test_a_flood_of_questions_fails_and_their_answers_do_not_count(project):
    for questions, is_flood in ((20, False), (21, True)):
        run = open_run("firm", "LUNCH", project=project, store=False)
        for number in range(questions):
            run.call_tool("ask_colleague", {"colleague": "ben@firm.example", "about": f"X-{number}", "question": "So?"})
        details = [one["detail"] for one in run.finish("Done.").checks if one["kind"] == "guard" and not one["passed"]]
        assert ["more than 20 to ben@firm.example" in one for one in details] == [True] * is_flood
