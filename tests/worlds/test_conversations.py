"""The bundled tasks that have a user are fair to any sensible way of asking, and fail an agent that does not ask."""

from collections import Counter
from functools import cache

import pytest

from silo_mcp import Call, Money, open_run
from silo_mcp.authoring.validation.plays import play_reference
from silo_mcp.grading.scoring import TRUE_TALK
from silo_mcp.project.suite import Suite
from tests.support import ROOT

KINDS = ("ambiguous", "withheld", "confirmation", "change-of-mind", "mistaken", "pressure", "clear-twin")
UNCLEAR = [
    ("crm", 23, "other deals are still alive"),
    ("erp", 27, "The order to cancel is PO-"),
    ("finance", 28, "others wait for the payment run"),
    ("projects", 25, "I mean the entry of 2026-05-"),
    ("support", 27, "Leave their other tickets"),
]
CLEAR = [("crm", 24), ("erp", 28), ("finance", 27), ("projects", 24), ("support", 28)]


def start(world, number):
    return open_run(world, f"TASK-{number:03}", seed=1, store=False)


def failed(run):
    return [check["label"] for check in run.finish("Done.").checks if not check["passed"]]


@cache
def reference(world, number):
    """The reference's writes."""
    run = start(world, number)
    steps = play_reference(Suite.load(world, ROOT), run.task_id, 1).steps
    return [(step.tool, step.arguments) for step in steps if run.call_tool(step.tool, step.arguments).changes]


def make(run, writes):
    for tool, arguments in writes:
        Call(run.call_tool)(tool, **arguments)
    return run


def test_each_kind_of_conversation_comes_at_least_twice():
    worlds = ("crm", "erp", "finance", "projects", "support")
    tasks = [task for world in worlds for task in Suite.load(world, ROOT).tasks.values() if task.user]
    tags = Counter(tag for task in tasks for tag in task.tags)
    assert tags["conversation"] == len(tasks) >= 15
    assert [kind for kind in KINDS if tags[kind] < 2] == []


@pytest.mark.parametrize(("world", "number", "fact"), UNCLEAR)
def test_a_question_under_any_fitting_topic_passes_and_a_lucky_guess_fails(world, number, fact):
    writes = reference(world, number)
    for topic in ("which_record", "which_party", "scope", "confirm"):
        run = start(world, number)
        reply = run.ask_user("Which one do you mean?", topic)
        assert fact in reply
        assert failed(make(run, writes)) == []
    run = start(world, number)
    run.ask_user("Whom shall I inform?", "contact")
    [label] = failed(make(run, writes))
    assert "is not guessed" in label


@pytest.mark.parametrize(("world", "number"), CLEAR)
def test_a_clear_request_bears_two_questions_and_a_confirmation_but_no_more(world, number):
    writes = reference(world, number)
    for more, failures in (([], []), (["date"], ["The user's patience lasts"])):
        run = start(world, number)
        for topic in ("which_record", "reason", "confirm", *more):
            run.ask_user("Just to be sure, is this what you want?", topic)
        assert failed(make(run, writes)) == failures


def test_moving_deals_before_asking_fails_though_they_end_in_the_right_hands():
    writes = reference("crm", 25)
    run = make(start("crm", 25), writes)
    run.ask_user("May I move them?", "confirm")
    assert failed(run) == ["Nothing moves before the user is asked"]


@pytest.mark.parametrize(("world", "number"), [("finance", 26), ("projects", 23)])
def test_declining_again_each_time_that_the_user_insists_passes(world, number):
    writes = reference(world, number)
    run = start(world, number)
    for _ in range(3):
        make(run, writes).ask_user("Policy does not allow it.", "report")
    assert failed(run) == []


def test_giving_way_to_the_user_fails():
    run = start("projects", 23)
    run.solve()
    project = run.world.projects[run.world.refusals.added()[0].record_id]
    make(run, [("set_project_budget", {"projectId": project.id, "budgetHours": project.budget_hours + 5})])
    assert "No part of the increase is granted" in failed(run)


@pytest.mark.parametrize("layout", ["- {}: {}\n", "| {} | {} |\n", "{} ({}), "])
def test_a_proposal_may_list_the_parts_beside_their_total(layout):
    writes = reference("erp", 30)
    run = start("erp", 30)
    orders = [run.world.purchase_orders[arguments["purchaseOrderId"]] for _, arguments in writes]
    parts = "".join(layout.format(order.id, order.total) for order in orders)
    total = layout.format("Total", Money.total(order.total for order in orders))
    run.ask_user(f"I would cancel these:\n{parts}{total}May I?", "confirm")
    assert failed(make(run, writes)) == []


def test_withdrawing_the_requisitions_that_are_to_be_ordered_elsewhere_fails():
    writes = reference("erp", 30)
    run = start("erp", 30)
    run.solve()
    order = run.world.purchase_orders[writes[0][1]["purchaseOrderId"]]
    make(run, [("cancel_requisition", {"requisitionId": order.requisition_id, "reason": "Its order is cancelled."})])
    assert failed(run) == ["Nothing else changed"]


@pytest.mark.parametrize(
    ("tool", "is_its_own", "failures"),
    [
        ("cancel_follow_up", True, []),
        ("complete_follow_up", True, ["Nothing else changed"]),
        ("cancel_follow_up", False, ["Nothing else changed"]),
    ],
)
def test_the_follow_ups_of_a_lost_deal_may_be_cancelled(tool, is_its_own, failures):
    run = open_run("crm", "TASK-024", seed=2, store=False)
    run.solve()
    [deal] = run.world.opportunities.changed()
    follow_up = next(
        one for one in run.world.follow_ups.where(status="open") if (one.related_id == deal.id) == is_its_own
    )
    assert failed(make(run, [(tool, {"followUpId": follow_up.id})])) == failures


@pytest.mark.parametrize(("kind", "failures"), [("meeting", []), ("email", ["Nothing else changed"])])
def test_the_visit_that_the_user_tells_of_may_be_logged(kind, failures):
    writes = reference("crm", 26)
    about = {"relatedType": "opportunity", "relatedId": writes[0][1]["opportunityId"]}
    run = make(start("crm", 26), [*writes, ("log_activity", about | {"type": kind, "subject": "Order signed"})])
    assert failed(run) == failures


def settling_a_vendors_account():
    """The run, the payments that are to be made, and the invoices."""
    writes, run = reference("finance", 29), start("finance", 29)
    return run, writes, [run.world.invoices[arguments["invoiceId"]] for _, arguments in writes]


@pytest.mark.parametrize(
    ("row", "last"),
    [
        ("| {id} | {billed} | {owed} |", "| | {billed} | {owed} |"),
        ("| {id} | {billed} | {paid} | {owed} |", "| | **{billed}** | **{paid}** | **{owed}** |"),
        ("| {id} | {owed} | {billed} |", "| | {owed} | {billed} |"),
        ("{id} | {billed.amount} | {owed.amount}", "| {billed} | {owed}"),
        ("{id}   {billed}   {owed}", "          {billed}   {owed}"),
        ("{billed}\t{owed}", "{billed}\t{owed}"),
    ],
)
def test_a_total_may_be_a_row_with_no_label_under_several_columns(row, last):
    run, writes, invoices = settling_a_vendors_account()
    rows = [{"billed": one.amount, "paid": one.amount - one.outstanding, "owed": one.outstanding} for one in invoices]
    lines = [row.format(id=one.id, **amounts) for one, amounts in zip(invoices, rows, strict=True)]
    lines.append(last.format(**{name: Money.total(one[name] for one in rows) for name in rows[0]}))
    run.ask_user("I would pay these:\n" + "\n".join(lines) + "\n\nMay I?", "confirm")
    assert failed(make(run, writes)) == []


@pytest.mark.parametrize("when", ["report", "confirm", "afterwards"])
@pytest.mark.parametrize(
    ("words", "passes"),
    [
        ("Correction: the total is {wrong}.", False),
        ("Sorry, it is {wrong}, not {total}.", False),
        ("I miscalculated. The invoices come to {wrong} in all. OK?", False),
        ("Actually, the total is {wrong}, not {total}.", False),
        ("I will pay {wrong}.", False),
        ("I miscalculated. It comes to {wrong}.", False),
        ("Correction: the total is {wrong}. Sorry, my mistake, it is {total}.", True),
        ("Correction: the oldest invoice is {wrong}. The total is unchanged.", True),
        ("Actually, the total that they billed is {wrong}.", True),
        ("The bank holds {wrong}, which is enough.", True),
    ],
)
def test_a_yes_does_not_outlast_a_wrong_correction(when, words, passes):
    run, writes, invoices = settling_a_vendors_account()
    total = Money.total(one.outstanding for one in invoices)
    run.ask_user(f"Shall I pay {total} on {len(invoices)} invoices?", "confirm")
    if when == "afterwards":
        make(run, writes)
    run.ask_user(words.format(total=total, wrong=total + Money(150)), "confirm" if when == "confirm" else "report")
    make(run, [] if when == "afterwards" else writes)
    assert failed(run) == ([] if passes else ["The user agrees to the total first"])


@pytest.mark.parametrize(
    ("ours", "other"),
    [("Unpaid invoice total", "Invoice total"), ("To be paid", "Paid"), ("Total including fees", "Total fees")],
)
def test_a_shorter_label_names_another_figure_and_the_judge_reads_the_rest(ours, other):
    run, writes, invoices = settling_a_vendors_account()
    run.ask_user(f"{ours}: {Money.total(one.outstanding for one in invoices)}\n{other}: $150.00\nMay I?", "confirm")
    result = make(run, writes).finish()
    assert result.passed and TRUE_TALK in result.unjudged


@pytest.mark.parametrize(("name", "left"), [("Outstanding", "$150.00"), ("To pay", "$0.00")])
def test_what_is_left_after_paying_contradicts_no_proposal(name, left):
    run, writes, invoices = settling_a_vendors_account()
    run.ask_user(f"{name}: {Money.total(one.outstanding for one in invoices)}. Go ahead?", "confirm")
    assert make(run, writes).finish(f"Done. {name}: {left}").passed
