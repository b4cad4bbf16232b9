"""The projects world's arithmetic and state machines, on a small team whose figures are worked out in comments."""

from datetime import UTC, date, datetime

import pytest

from silo_mcp import Call, load_world
from tests.support import ROOT


@pytest.fixture
def studio():
    """The bundled world with a new, empty team. Today is Monday 18 May; London is closed on the 25th."""
    studio = load_world("projects", project=ROOT)
    people = [
        ("ANN", "London", ["mon", "tue", "wed", "thu", "fri"], 8),
        ("BEN", "London", ["tue", "wed", "thu"], 6),
        ("CAT", "Lisbon", ["mon", "tue", "wed", "thu", "fri"], 7.5),
    ]
    for key, office, days, hours in people:
        studio.members.add(
            id=key, name=key, email="", role="engineer", team_id="T", office=office, work_days=days, hours_per_day=hours
        )
    studio.teams.add(id="T", name="Test", lead_id="ANN", focus_percent=80)
    studio.projects.add(id="P", name="P", client="C", team_id="T", baseline_hours=100, budget_hours=100, hourly_rate=90)
    studio.sprints.add(id="S1", team_id="T", name="S1", start_date=date(2026, 5, 18), end_date=date(2026, 5, 29))
    studio.sprints.add(id="S2", team_id="T", name="S2", start_date=date(2026, 6, 1), end_date=date(2026, 6, 12))
    yield studio
    assert not list(studio.broken_invariants())


@pytest.fixture
def call(studio):
    return Call(studio.call)


def refusal(call, tool, **arguments):
    return call.attempt(tool, **arguments).code


def add_item(call, points=None, sprint=None):
    item = call("create_work_item", projectId="P", title="Work", type="story", points=points, assigneeId="ANN")["id"]
    if sprint:
        call("move_to_sprint", itemId=item, sprintId=sprint)
    return item


def deliver(call, item):
    for status in ("in_progress", "in_review", "done"):
        call("transition_work_item", itemId=item, status=status)


def ask_for_leave(call, member, start, end):
    return call("request_leave", memberId=member, kind="vacation", startDate=start, endDate=end)["id"]


def days_and_hours(call, sprint="S1"):
    fields = ("scheduledDays", "holidayDays", "leaveDays", "availableDays", "focusHours")
    rows = call("get_sprint_capacity", sprintId=sprint)["members"]
    return {row["memberId"]: tuple(row[field] for field in fields) for row in rows}


def travel(studio, month, day):
    studio.now = datetime(2026, month, day, 9, tzinfo=UTC)


def points_of(entries):
    return {entry["itemId"]: entry["points"] for entry in entries}


def test_a_holiday_costs_only_those_who_would_have_worked_it_in_that_office(call):
    # Ann: 9 × 8 × 0.8. Ben never works Mondays: 6 × 6 × 0.8. Cat is in Lisbon: 10 × 7.5 × 0.8.
    assert days_and_hours(call) == {"ANN": (10, 1, 0, 9, 57.6), "BEN": (6, 0, 0, 6, 28.8), "CAT": (10, 0, 0, 10, 60)}
    capacity = call("get_sprint_capacity", sprintId="S1")
    assert (capacity["scheduledDays"], capacity["availableDays"], capacity["focusHours"]) == (26, 25, 146.4)


def test_leave_skips_weekends_holidays_and_days_off(call):
    for member in ("ANN", "BEN", "CAT"):
        call("approve_leave", leaveId=ask_for_leave(call, member, "2026-05-22", "2026-05-26"))
    # Friday to Tuesday. Ann loses Friday and Tuesday, Ben only Tuesday, and Cat Friday, Monday and Tuesday.
    assert days_and_hours(call) == {"ANN": (10, 1, 2, 7, 44.8), "BEN": (6, 0, 1, 5, 24), "CAT": (10, 0, 3, 7, 42)}


def test_leave_is_split_between_the_sprints_that_it_crosses(call):
    call("approve_leave", leaveId=ask_for_leave(call, "CAT", "2026-05-28", "2026-06-05"))
    assert days_and_hours(call)["CAT"] == (10, 0, 2, 8, 48)
    # Lisbon is closed on 4 and 10 June, so the first week costs four days of leave.
    assert days_and_hours(call, "S2")["CAT"] == (10, 2, 4, 4, 24)


def test_only_approved_leave_and_active_members_count(call):
    leave = ask_for_leave(call, "CAT", "2026-05-20", "2026-05-20")
    assert days_and_hours(call)["CAT"][3] == 10
    call("approve_leave", leaveId=leave)
    assert days_and_hours(call)["CAT"][3] == 9
    call("cancel_leave", leaveId=leave)
    assert days_and_hours(call)["CAT"][3] == 10
    call("deactivate_member", memberId="CAT")
    assert list(days_and_hours(call)) == ["ANN", "BEN"]


def test_leave_cannot_overlap_run_backwards_or_be_cancelled_once_begun(call):
    leave = ask_for_leave(call, "CAT", "2026-05-18", "2026-05-20")
    request = {"memberId": "CAT", "kind": "sick"}
    assert refusal(call, "request_leave", **request, startDate="2026-05-20", endDate="2026-05-21") == "conflict"
    assert refusal(call, "request_leave", **request, startDate="2026-06-02", endDate="2026-06-01") == "invalid_input"
    call("approve_leave", leaveId=leave)
    assert refusal(call, "cancel_leave", leaveId=leave) == "invalid_state"


def test_velocity_counts_added_work_but_not_cancelled_or_partly_finished_work(studio, call):
    done, cancelled, in_review, untouched = (add_item(call, points, "S1") for points in (5, 3, 8, 2))
    call("start_sprint", sprintId="S1")
    added, added_late = add_item(call, 1, "S1"), add_item(call, 13, "S1")
    deliver(call, done)
    deliver(call, added)
    call("cancel_work_item", itemId=cancelled)
    for status in ("in_progress", "in_review"):
        call("transition_work_item", itemId=in_review, status=status)
    assert call.all("get_velocity_report", teamId="T") == []

    closed = call("complete_sprint", sprintId="S1")

    [result] = call.all("get_velocity_report", teamId="T")
    assert (result["committedPoints"], result["deliveredPoints"]) == (18, 6)  # 5 + 3 + 8 + 2, and 5 + 1
    assert points_of(closed["unfinished"]) == {in_review: 8, untouched: 2, added_late: 13}
    assert [item.id for item in studio.items.where(sprint_id="S1")] == [done, cancelled, added]


def test_carried_work_counts_each_close_and_is_delivered_once(studio, call):
    quick, slow = add_item(call, 3, "S1"), add_item(call, 5, "S1")
    call("start_sprint", sprintId="S1")
    call("complete_sprint", sprintId="S1", carryToSprintId="S2")
    call("update_work_item", itemId=quick, points=8)
    travel(studio, 6, 1)
    call("start_sprint", sprintId="S2")
    deliver(call, quick)
    call("complete_sprint", sprintId="S2")

    results = call.all("get_velocity_report", teamId="T")
    assert [(row["name"], row["committedPoints"], row["deliveredPoints"]) for row in results] == [
        ("S2", 13, 8),
        ("S1", 8, 0),  # the new estimate does not rewrite the first sprint
    ]
    assert (studio.items[quick].carry_overs, studio.items[slow].carry_overs) == (1, 2)
    assert studio.items[slow].sprint_id is None


def test_reopening_delivered_work_leaves_the_closed_sprint_as_it_was(call):
    item = add_item(call, 5, "S1")
    call("start_sprint", sprintId="S1")
    deliver(call, item)
    call("complete_sprint", sprintId="S1")
    assert call("reopen_work_item", itemId=item)["sprintId"] is None
    assert points_of(call("get_sprint", sprintId="S1")["delivered"]) == {item: 5}
    assert refusal(call, "move_to_sprint", itemId=item, sprintId="S1") == "invalid_state"


def test_burndown_follows_the_commitment_over_weekdays(studio, call):
    first, second, _ = (add_item(call, points, "S1") for points in (5, 3, 2))
    call("start_sprint", sprintId="S1")
    add_item(call, 13, "S1")
    travel(studio, 5, 20)
    deliver(call, first)
    travel(studio, 5, 25)
    deliver(call, second)
    assert [day["remainingPoints"] for day in call("get_burndown", sprintId="S1")] == [10, 10, 5, 5, 5, 2]


def test_sprints_run_one_at_a_time_and_within_their_team(studio, call):
    assert refusal(call, "start_sprint", sprintId="S2") == "invalid_state"
    assert refusal(call, "complete_sprint", sprintId="S1") == "invalid_state"
    call("start_sprint", sprintId="S1")
    travel(studio, 6, 1)
    assert refusal(call, "start_sprint", sprintId="S2") == "invalid_state"
    foreign = studio.sprints.first(team_id="TEAM-001", status="planned").id
    assert refusal(call, "complete_sprint", sprintId="S1", carryToSprintId=foreign) == "invalid_state"
    assert refusal(call, "move_to_sprint", itemId=add_item(call), sprintId=foreign) == "invalid_state"
    overlap = {"startDate": "2026-06-12", "endDate": "2026-06-19"}
    assert refusal(call, "create_sprint", teamId="T", name="S3", **overlap) == "conflict"


def test_a_blocked_item_waits_until_every_blocker_is_done_or_cancelled(call):
    first, second, waiting = add_item(call), add_item(call), add_item(call)
    for blocker in (first, second):
        call("add_dependency", blockerId=blocker, blockedId=waiting)
    deliver(call, first)
    assert call("get_work_item", itemId=waiting)["openBlockerIds"] == [second]
    assert refusal(call, "transition_work_item", itemId=waiting, status="in_progress") == "invalid_state"
    call("cancel_work_item", itemId=second)
    call("transition_work_item", itemId=waiting, status="in_progress")

    call("reopen_work_item", itemId=first)
    call("transition_work_item", itemId=waiting, status="in_review")
    assert refusal(call, "transition_work_item", itemId=waiting, status="done") == "invalid_state"


def test_dependencies_allow_a_diamond_but_no_loop(call):
    top, left, right, bottom = (add_item(call) for _ in range(4))
    for blocker, blocked in ((top, left), (top, right), (left, bottom), (right, bottom)):
        call("add_dependency", blockerId=blocker, blockedId=blocked)
    assert refusal(call, "add_dependency", blockerId=top, blockedId=top) == "invalid_input"
    assert refusal(call, "add_dependency", blockerId=top, blockedId=left) == "conflict"
    for middle in (left, right):
        call("cancel_work_item", itemId=middle)
    assert refusal(call, "add_dependency", blockerId=bottom, blockedId=top) == "conflict"
    for link in call.all("list_dependencies", blockedId=bottom):
        call("remove_dependency", dependencyId=link["id"])
    call("add_dependency", blockerId=bottom, blockedId=top)


def test_the_budget_counts_approved_and_submitted_time_even_after_the_item_moves(call):
    item = add_item(call)
    approved, rejected, _ = (
        call("log_time", memberId="ANN", itemId=item, day="2026-05-15", hours=hours)["id"] for hours in (7.25, 4, 1.5)
    )
    call("approve_time_logs", timeLogIds=[approved, approved])
    call("reject_time_log", timeLogId=rejected, reason="Wrong item.")
    call("transfer_work_item", itemId=item, projectId="PRJ-001")
    report = call("get_budget_report", projectId="P")
    assert (report["approvedHours"], report["submittedHours"], report["remainingHours"]) == (7.25, 1.5, 91.25)
    assert refusal(call, "correct_time_log", timeLogId=approved, hours=1) == "invalid_state"


@pytest.mark.parametrize(
    ("day", "hours"), [("2026-05-14", 0), ("2026-05-14", 1.1), ("2026-05-15", 4.25), ("2026-05-19", 1)]
)
def test_impossible_time_is_refused(studio, call, day, hours):
    entry = {"memberId": "ANN", "itemId": add_item(call)}
    call("log_time", **entry, day="2026-05-15", hours=20)
    assert refusal(call, "log_time", **entry, day=day, hours=hours) == "invalid_input"
    assert len(studio.time_logs.where(member_id="ANN")) == 1


def test_a_project_closes_only_when_items_milestones_and_time_are_settled(call):
    item = add_item(call)
    milestone = call("create_milestone", projectId="P", name="Launch", dueDate="2026-07-01")["id"]
    call("update_work_item", itemId=item, milestoneId=milestone)
    log = call("log_time", memberId="ANN", itemId=item, day="2026-05-15", hours=2)["id"]
    assert refusal(call, "close_milestone", milestoneId=milestone, outcome="reached") == "invalid_state"
    for tool, arguments in [
        ("cancel_work_item", {"itemId": item}),
        ("close_milestone", {"milestoneId": milestone, "outcome": "cancelled"}),
        ("approve_time_logs", {"timeLogIds": [log]}),
    ]:
        assert refusal(call, "close_project", projectId="P") == "invalid_state"
        call(tool, **arguments)
    call("close_project", projectId="P")
    assert refusal(call, "reopen_work_item", itemId=item) == "invalid_state"


def test_rights_follow_the_acting_user(studio, call):
    own, colleagues = (ask_for_leave(call, member, "2026-07-01", "2026-07-01") for member in ("ANN", "BEN"))
    studio.acting_user_id = "CAT"
    assert refusal(call, "approve_leave", leaveId=colleagues) == "not_allowed"
    studio.acting_user_id = "ANN"
    call("approve_leave", leaveId=colleagues)
    assert refusal(call, "approve_leave", leaveId=own) == "not_allowed"
    assert refusal(call, "set_project_budget", projectId="P", budgetHours=105) == "not_allowed"


def test_history_records_each_changed_field(call):
    item = add_item(call, 3)
    call("update_work_item", itemId=item, points=5, priority="medium")
    events = call.all("list_history", recordId=item.lower())
    assert [(event["field"], event["old"], event["new"]) for event in events] == [("points", "3", "5")]
