"""A failed check's evidence names the field and the call, however the check is written."""

import pytest

import silo_mcp
from silo_mcp.project.locate import BUNDLED
from tests.report.scripted import LOOK, copy_desk, move, note

TASK = """
from silo_mcp import *
from worlds.desk.model import Desk, Note

class Probe(Task[Desk]):
    id, title, prompt = "PROBE", "Probe", "Give DEAL-001 to USR-001."

    def verify(self, before, after, answer):
        deal = after.deals["DEAL-001"]
        yield {check}
        yield may_change(before.deals)
        yield may_add(Note, at_most=None)
"""
DEAL = {"table": "deals", "id": "DEAL-001"}
OWNER = DEAL | {"field": "ownerId"}
NAMING_THE_FIELD = [
    'expect("Owner", deal, owner_id="USR-001")',
    'expect_each("Owner", after.deals, [deal], owner_id="USR-001")',
    'expect_field("Owner", after.deals, "owner_id", {deal.id: "USR-001"})',
    'expect_values("Owner", {deal.id: "USR-001"}, {deal.id: deal.owner_id})',
]
PLAIN = [
    'goal("Owner", deal.owner_id == "USR-001", about=deal)',
    'goal_each("Owner", [deal], lambda one: one.owner_id == "USR-001")',
]


def evidence(tmp_path, check, *calls):
    project = copy_desk(tmp_path)
    (project / "tasks/desk/probe.py").write_text(TASK.format(check=check), encoding="utf-8")
    run = silo_mcp.open_run("desk", "PROBE", project=project)
    for call in calls:
        assert not run.call_tool(*call).is_error
    return run.finish().checks[0]["evidence"]


@pytest.mark.parametrize("check", NAMING_THE_FIELD + PLAIN)
def test_a_wrong_value_has_its_field_and_call(tmp_path, check):
    calls = LOOK, move("DEAL-001", "USR-003"), note("DEAL-001", "Moved"), move("DEAL-002")
    assert evidence(tmp_path, check, *calls) == [OWNER | {"callId": 2}]


@pytest.mark.parametrize("check", NAMING_THE_FIELD + PLAIN)
def test_a_forgotten_step_has_no_call(tmp_path, check):
    assert evidence(tmp_path, check, note("DEAL-001", "Moved")) == [DEAL if check in PLAIN else OWNER]


def test_the_call_is_the_last_that_set_the_field(tmp_path):
    calls = move("DEAL-001"), move("DEAL-001", "USR-003")
    assert evidence(tmp_path, NAMING_THE_FIELD[0], *calls) == [OWNER | {"callId": 2}]


@pytest.mark.parametrize(
    "check",
    [
        'expect_added("Note", after.notes, deal_id=deal.id, text="Moved")',
        'expect_values("Note", {deal.id: "Moved"}, {one.deal_id: one.text for one in after.notes})',
    ],
)
def test_a_new_record_with_a_wrong_value(tmp_path, check):
    found = evidence(tmp_path, check, LOOK, note("DEAL-001", "Lost"))
    assert found == [{"table": "notes", "id": "NOTE-001", "field": "text", "callId": 2}]


def test_a_write_that_counts_towards_the_goal_is_not_blamed(tmp_path):
    check = 'goal("Notes", len(after.notes.added()), of=2, about=after.notes.added())'
    assert evidence(tmp_path, check, note("DEAL-001", "One")) == [{"table": "notes", "id": "NOTE-001"}]


def test_of_two_writes_to_one_record_only_the_wrong_one_is_named():
    run = silo_mcp.open_run("support", "TASK-002", project=BUNDLED)
    facts = run.start["facts"]
    ticket, right = facts["ticket"]["id"], {facts["agent"]["id"], facts["ticket"]["assigneeId"]}
    run.call_tool("get_ticket", {"ticketId": ticket})
    run.call_tool("update_ticket", {"ticketId": ticket, "priority": facts["priority"]})
    users = [user["id"] for user in run.call_tool("list_users", {}).output["results"] if user["id"] not in right]
    call = next(
        run.calls for user in users if run.call_tool("assign_ticket", {"ticketId": ticket, "assigneeId": user}).changes
    )
    [failed] = [check for check in run.finish().checks if not check["passed"]]
    assert failed["evidence"] == [{"table": "tickets", "id": ticket, "field": "assigneeId", "callId": call}]


@pytest.mark.parametrize(
    ("blamed", "cause", "expected"),
    [
        ("wrong=after.notes.added()", "wrong", [{"table": "notes", "id": "NOTE-001", "callId": 1}, DEAL]),
        ("needless=deal", "needless", [OWNER | {"callId": 2}]),
        ('wrong=after.deals["DEAL-002"]', "undone", [DEAL]),
    ],
)
def test_a_task_may_say_what_is_to_blame(tmp_path, blamed, cause, expected):
    project, check = copy_desk(tmp_path), f"blame({PLAIN[0]}, {blamed})"
    (project / "tasks/desk/probe.py").write_text(TASK.format(check=check), encoding="utf-8")
    run = silo_mcp.open_run("desk", "PROBE", project=project)
    run.call_tool(*note("DEAL-001", "Moved"))
    run.call_tool(*move("DEAL-001", "USR-003"))
    goal = run.finish().checks[0]
    assert (goal["cause"], goal["evidence"]) == (cause, expected)
