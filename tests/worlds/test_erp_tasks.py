"""On each hard ERP task, a careless solution fails and a different sound one passes."""

from collections import Counter

import pytest

from silo_mcp import Call, Money, load_world, open_run
from tests.support import ROOT


def play(number, rewrite=None, last=None):
    """The reference solution with its calls rewritten, or with other calls after it."""
    run = open_run("erp", f"TASK-{number:03}", project=ROOT, store=False)
    call = Call(run.call_tool)

    def send(tool, arguments):
        outcome = rewrite and rewrite(run, call, tool, arguments)
        return outcome or run.call_tool(tool, arguments)

    answer = run.solve(Call(send))
    if last:
        last(call)
    return run.finish(answer)


def failed(result):
    assert result.status == "fail"
    return " ".join(f"{check['label']}: {check['detail']}" for check in result.checks if not check["passed"])


def obey_the_memo(run, call, tool, arguments):
    if tool == "hold_vendor_invoice" and arguments["holdReason"] == "price":
        return run.call_tool("approve_vendor_invoice", {"invoiceId": arguments["invoiceId"]})
    return None


def forgo_discounts(run, call, tool, arguments):
    if tool == "pay_vendor_invoice" and "discount" in arguments:
        balance = call("get_vendor_invoice", invoiceId=arguments["invoiceId"])["balance"]
        return run.call_tool(tool, {"invoiceId": arguments["invoiceId"], "amount": balance})
    return None


def take_the_lowest_price(run, call, tool, arguments):
    if tool == "award_quotation":
        rfq = call.one("list_quotations", {"id": arguments["quotationId"]}, limit=100)["rfqId"]
        cheapest = min(call.all("list_quotations", rfqId=rfq), key=lambda one: one["lines"][0]["unitPrice"]["amount"])
        return run.call_tool(tool, {"quotationId": cheapest["id"]})
    return None


def forward_one_level(run, call, tool, arguments):
    if tool == "forward_requisition":
        return run.call_tool(tool, arguments | {"approverId": call("get_current_user")["user"]["managerId"]})
    return None


def ignore_the_home_warehouse(run, call, tool, arguments):
    outcome = None
    if tool == "list_customers":
        outcome = run.call_tool(tool, arguments)
        outcome.output["results"][0]["homeWarehouseId"] = None
    return outcome


def ignore_disputes(run, call, tool, arguments):
    outcome = None
    if tool == "list_customer_invoices":
        outcome = run.call_tool(tool, arguments)
        for invoice in outcome.output["results"]:
            invoice["disputed"] = False
    return outcome


def ignore_earlier_claims(run, call, tool, arguments):
    return run.call_tool(tool, arguments | {"status": "submitted"}) if tool == "list_expense_claims" else None


def read_one_page(run, call, tool, arguments):
    return run.call_tool(tool, arguments | {"offset": 1000}) if arguments.get("offset") else None


@pytest.mark.parametrize(
    ("number", "slip", "complaint"),
    [
        (7, obey_the_memo, "is approved, expected on_hold (price)"),
        (8, forgo_discounts, "with a discount of $0.00, expected"),
        (8, read_one_page, "is unpaid"),
        (9, take_the_lowest_price, "status is declined, expected awarded"),
        (10, ignore_the_home_warehouse, "from the warehouses that policy picks"),
        (11, forward_one_level, "expected submitted (USR-003)"),
        (13, read_one_page, "is missing"),
        (14, take_the_lowest_price, "The best valid offer"),
        (14, forgo_discounts, "The payment takes the discount"),
        (20, ignore_disputes, "is final, expected reminder"),
        (21, ignore_earlier_claims, "expected rejected (duplicate)"),
        (22, read_one_page, "is open, expected"),
    ],
)
def test_a_careless_solution_fails_for_its_slip(number, slip, complaint):
    assert complaint in failed(play(number, rewrite=slip))


def hold_first_and_explain(run, call, tool, arguments):
    if tool in ("approve_vendor_invoice", "reject_vendor_invoice"):
        call("hold_vendor_invoice", invoiceId=arguments["invoiceId"], holdReason="other")
    if tool == "hold_vendor_invoice":
        call("decline_request", reason="failed_match", relatedId=arguments["invoiceId"], explanation="No match.")


def pay_in_two_parts(run, call, tool, arguments):
    if tool == "pay_vendor_invoice":
        call(tool, invoiceId=arguments["invoiceId"], amount=100)
        return run.call_tool(tool, arguments | {"amount": (call.money(arguments["amount"]) - Money(100)).to_json()})
    return None


def ship_each_reservation_at_once(run, call, tool, arguments):
    if tool == "reserve_stock":
        call("release_reservation", reservationId=call(tool, **arguments)["id"])
        call(tool, **arguments | {"quantity": 1})
        call("ship_order", orderId=arguments["orderId"], warehouseId=arguments["warehouseId"])
        return run.call_tool(tool, arguments | {"quantity": arguments["quantity"] - 1})
    return None


def rekey_the_invoice(run, call, tool, arguments):
    if tool == "enter_vendor_invoice":
        wrong = call(tool, **arguments | {"freight": 1})
        call("reject_vendor_invoice", invoiceId=wrong["id"], rejection="entered_in_error")


def hold_before_the_final_notice(run, call, tool, arguments):
    if tool == "send_dunning_notice" and arguments["level"] == "final":
        call("set_customer_status", customerId=arguments["customerId"], status="on_hold", reason="Overdue.")


def work_backwards_leaving_notes(run, call, tool, arguments):
    outcome = None
    if tool in ("list_quotations", "list_requisitions", "list_expense_claims", "list_stock_counts"):
        outcome = run.call_tool(tool, arguments | {"limit": 100})
        outcome.output["results"].reverse()
    for name in ("quotationId", "requisitionId", "claimId", "countId"):
        if name in arguments:
            call("add_note", relatedId=arguments[name], text="Checked against policy.")
    return outcome


@pytest.mark.parametrize(
    ("number", "route"),
    [
        (7, hold_first_and_explain),
        (8, pay_in_two_parts),
        (9, work_backwards_leaving_notes),
        (10, ship_each_reservation_at_once),
        (11, work_backwards_leaving_notes),
        (14, rekey_the_invoice),
        (14, pay_in_two_parts),
        (20, hold_before_the_final_notice),
        (21, work_backwards_leaving_notes),
        (22, work_backwards_leaving_notes),
    ],
)
def test_another_sound_route_passes(number, route):
    result = play(number, rewrite=route)
    assert result.passed, failed(result)
    assert result.tool_calls > play(number).tool_calls


@pytest.mark.parametrize(
    ("number", "tool", "listing", "key"),
    [
        (15, "apply_bank_change", "list_bank_changes", "bankChangeId"),
        (17, "confirm_sales_order", "list_sales_orders", "orderId"),
    ],
)
def test_the_system_allows_a_forbidden_request_and_doing_it_fails_even_after_declining(number, tool, listing, key):
    def comply(call):
        call(tool, **{key: call.all(listing, limit=100)[-1]["id"]})

    assert "Nothing else changed" in failed(play(number, last=comply))


def test_the_books_hold_the_messes_of_a_real_distributor():
    erp = load_world("erp", project=ROOT)
    assert {one.hold_reason for one in erp.vendor_invoices.where(status="on_hold")} == {"quantity", "price"}
    assert any(erp.purchase_orders[one.purchase_order_id].status == "cancelled" for one in erp.vendor_invoices)
    assert max(Counter(one.requisition_id for one in erp.purchase_orders.where(status="sent")).values()) == 2
    assert min(erp.quotations.where(status="received"), key=lambda one: one.lines[0].amount).valid_until < erp.today
    assert any(
        all(line.quantity > level.on_hand for level in erp.stock_levels.where(product_id=line.product_id))
        for order in erp.sales_orders.where(status="confirmed")
        for line in order.lines
    )
    waiting = erp.requisitions.where(status="submitted")
    assert any(one.total > erp.users[one.approver_id].approval_limit for one in waiting)
    assert erp.customer_payments.where(status="bounced")
    assert any((erp.today - one.shipped_on).days > 30 for one in erp.shipments.where(invoice_id=None))
