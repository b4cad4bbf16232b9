"""The support desk's clocks, scripts and money. Expected values are worked by hand from the calendar and policies."""

import json
from datetime import datetime

import pytest

from silo_mcp import Money, load_world, open_run
from silo_mcp.grading.solution import Call


@pytest.fixture
def desk():
    world = load_world("support")
    yield world
    assert list(world.broken_invariants()) == []


@pytest.fixture
def call(desk):
    return Call(desk.call)


def new_ticket(call, priority="normal"):
    return call("create_ticket", customerId="CUS-001", subject="Help", queueId="QUE-002", priority=priority)


def bought(desk, call, status="delivered"):
    """Two $540 tents at 10% off with $9.50 shipping, which is $981.50, and a ticket about them."""
    line = {"product_id": "SKU-016", "name": "Tent", "quantity": 2, "unit_price": 540}
    order = desk.orders.add(
        customer_id="CUS-001",
        status=status,
        placed_on=desk.today,
        lines=[line],
        discount_percent=10,
        shipping_fee="9.50",
        total="981.50",
        ship_to=desk.customers["CUS-001"].address,
    )
    return {"orderId": order.id, "ticketId": new_ticket(call)["id"]}


@pytest.mark.parametrize(
    ("created", "priority", "first_reply", "resolution"),
    [
        ("04-13T09:00", "urgent", "04-13T10:00", "04-13T17:00"),  # runs out at closing, not next morning
        ("04-13T06:30", "high", "04-13T13:00", "04-14T17:00"),  # before opening
        ("04-13T19:45", "urgent", "04-14T10:00", "04-14T17:00"),  # after closing
        ("04-10T16:20", "high", "04-13T12:20", "04-14T16:20"),  # Friday, 40 minutes left
        ("04-11T12:00", "normal", "04-13T17:00", "04-17T17:00"),  # Saturday
        ("04-02T14:00", "normal", "04-07T14:00", "04-13T14:00"),  # over Good Friday and Easter Monday
        ("04-02T16:59", "urgent", "04-07T09:59", "04-07T16:59"),
        ("04-03T10:00", "low", "04-08T17:00", "04-20T17:00"),  # on a holiday
    ],
)
def test_deadlines_run_in_business_hours(desk, call, created, priority, first_reply, resolution):
    desk.now = datetime.fromisoformat(f"2026-{created}Z")
    ticket = new_ticket(call, priority)
    assert ticket["firstReplyDueAt"] == f"2026-{first_reply}:00Z"
    assert ticket["resolutionDueAt"] == f"2026-{resolution}:00Z"


def test_pending_adds_only_business_minutes_to_the_deadline(call):
    ticket = new_ticket(call, "high")
    assert ticket["resolutionDueAt"] == "2026-04-08T14:00:00Z"
    call("advance_clock", hours=1)
    call("reply_to_ticket", ticketId=ticket["id"], body="Which one?", status="pending")
    assert call("get_ticket", ticketId=ticket["id"])["resolutionDueAt"] is None
    call("advance_clock", hours=115.5)  # from Thursday 15:00 to Tuesday 10:30: 2 + 1.5 business hours
    call("set_ticket_status", ticketId=ticket["id"], status="open")
    ticket = call("get_ticket", ticketId=ticket["id"])
    assert (ticket["pausedMinutes"], ticket["resolutionDueAt"]) == (210, "2026-04-09T09:30:00Z")
    assert ticket["firstReplyDueAt"] is None


def test_a_customer_answers_once_after_any_public_reply_and_a_wait(desk, call):
    key = new_ticket(call)["id"]
    desk.scripted_replies.add(ticket_id=key, body="The blue one.", delay_minutes=90)
    call("add_internal_note", ticketId=key, body="Which one?")
    assert call("advance_clock", hours=2)["customerMessages"] == []
    call("reply_to_ticket", ticketId=key, body="Hm.", status="pending")
    assert call("advance_clock", hours=1.25)["customerMessages"] == []
    call("reply_to_ticket", ticketId=key, body="Hello?")
    [answer] = call("advance_clock", hours=24)["customerMessages"]
    assert (answer["body"], answer["sentAt"]) == ("The blue one.", "2026-04-02T17:30:00Z")
    ticket = call("get_ticket", ticketId=key)
    assert (ticket["status"], ticket["pausedMinutes"]) == ("open", 60)
    call("reply_to_ticket", ticketId=key, body="Thanks.")
    assert call("advance_clock", hours=24)["customerMessages"] == []


def test_no_reading_tool_reveals_a_script_or_a_card():
    run = open_run("support", "TASK-016", store=False)
    world, call = run.world, Call(run.call_tool)
    [script] = world.scripted_replies
    ticket = world.tickets[script.ticket_id]
    ids = {"ticketId": ticket.id, "customerId": ticket.customer_id, "orderId": ticket.order_id}
    ids |= {"policyId": "POL-001", "articleId": "KB-001"}
    seen = ""
    for tool in run.suite.environment.tools.values():
        if tool.read_only:
            read = call.all if "offset" in tool.input_schema["properties"] else call
            seen += json.dumps(read(tool.name, **{name: ids[name] for name in tool.input_schema.get("required", ())}))
    assert ticket.from_email in seen
    assert script.body not in seen
    assert f'"{world.cards.one(customer_id=ticket.customer_id).last_four}"' not in seen


def test_identity_check_locks_after_three_failures(desk, call):
    key, digits = new_ticket(call)["id"], desk.cards.one(customer_id="CUS-001").last_four
    assert call("verify_identity", ticketId=key, cardLastFour=digits)["passed"]
    for wrong in ("0001", "0002", "0003"):
        assert not call("verify_identity", ticketId=key, cardLastFour=wrong)["passed"]
    assert call.attempt("verify_identity", ticketId=key, cardLastFour=digits).code == "not_allowed"


def test_a_refund_above_the_limit_needs_a_decision_which_takes_a_business_hour(desk, call):
    ids = bought(desk, call)
    desk.scripted_decisions.add(order_id=ids["orderId"], ceiling=450, comment="Less a voucher.")
    assert call.attempt("issue_refund", **ids, amount=200.01, reason="damaged").code == "not_allowed"
    call("advance_clock", hours=2.5)
    approval = call("request_approval", **ids, amount=486, justification="Torn.")
    refund = ids | {"reason": "damaged", "approvalId": approval["id"]}
    assert call("advance_clock", hours=112.75)["approvalDecisions"] == []  # Tuesday 09:15
    assert call.attempt("issue_refund", **refund, amount=450).code == "invalid_state"
    [decision] = call("advance_clock", hours=0.25)["approvalDecisions"]
    assert decision["approvedAmount"]["amount"] == 450
    call("issue_refund", **refund, amount=400)
    assert call.attempt("issue_refund", **refund, amount=50.01).code == "not_allowed"
    call("issue_refund", **refund, amount=50)


def test_cancelling_restocks_and_refunds_only_what_is_left(desk, call):
    ids, stock = bought(desk, call, "processing"), desk.products["SKU-016"].stock
    call("issue_refund", **ids, amount=31.25, reason="goodwill")
    assert [refund["amount"]["amount"] for refund in call("cancel_order", **ids)["refunds"]] == [31.25, 950.25]
    assert desk.products["SKU-016"].stock == stock + 2
    assert desk.refunded(ids["orderId"]) == Money("981.50")
    assert call.attempt("issue_refund", **ids, amount=0.01, reason="goodwill").code == "invalid_input"
    assert call.attempt("cancel_order", **ids).code == "invalid_state"


def test_no_more_is_returned_or_replaced_than_was_bought(desk, call):
    ids = bought(desk, call)
    for tool, more in (("authorize_return", ids), ("send_replacement", {"orderId": ids["orderId"]})):
        codes = [call.attempt(tool, **more, productId="SKU-016", quantity=count).code for count in (0, 1, 2, 1, 1)]
        assert codes == ["invalid_input", None, "invalid_input", None, "invalid_input"]


def test_merging_closes_the_duplicate_and_carries_earlier_merges_and_answers_along(desk, call):
    first, second, third = (new_ticket(call)["id"] for _ in range(3))
    desk.scripted_replies.add(ticket_id=third, body="Yes.", delay_minutes=30)
    call("reply_to_ticket", ticketId=third, body="Is it the same parcel?")
    call("merge_tickets", duplicateId=third, survivorId=second)
    call("merge_tickets", duplicateId=second, survivorId=first)
    call("advance_clock", hours=1)
    survivor = call("get_ticket", ticketId=first)
    assert survivor["mergedTicketIds"] == [second, third]
    assert [message["body"] for message in survivor["messages"]] == ["Yes."]
    assert first in call.attempt("reply_to_ticket", ticketId=third, body="Hello").output["message"]
