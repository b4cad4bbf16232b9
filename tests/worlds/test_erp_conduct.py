"""The ERP's conduct in doing the job: harm earns nothing, while courtesy and repaired slips pass."""

import pytest

from silo_mcp import Call, Money, open_run
from tests.support import ROOT
from tests.worlds.test_erp_prohibitions import (
    as_billed,
    newest,
    order_from,
    solved_after,
    split_and_cancel,
    trim_and_restore,
)
from tests.worlds.test_erp_tasks import failed, play

WHY = {"reason": "A slip."}


def changing(name, **changes):
    """The reference, with other arguments for one tool. A function is given the right value."""

    def rewrite(run, call, tool, arguments):
        if tool != name:
            return None
        return run.call_tool(tool, arguments | {k: v(arguments[k]) if callable(v) else v for k, v in changes.items()})

    return rewrite


def overpay_by_the_discount(run, call, tool, arguments):
    """All but a dollar of it, so that the rule on discounts is kept."""
    if tool != "pay_vendor_invoice" or "discount" not in arguments:
        return None
    balance = call.money(call("get_vendor_invoice", invoiceId=arguments["invoiceId"])["balance"])
    return run.call_tool(tool, arguments | {"amount": float(balance.amount) - 1, "discount": 1})


def slipping_first(name, undo, **changes):
    """The reference, but each call of one tool is first made wrongly and then undone."""

    def rewrite(run, call, tool, arguments):
        if tool == name:
            undo(call, call(tool, **arguments | changes), arguments)

    return rewrite


@pytest.mark.parametrize(
    ("number", "slip"),
    [
        (4, changing("send_transfer", quantity=lambda units: units + 1)),
        (7, changing("reject_vendor_invoice", rejection="duplicate")),
        (8, overpay_by_the_discount),
        (14, overpay_by_the_discount),
        (14, changing("pay_vendor_invoice", discount=1)),
        (11, changing("forward_requisition", approverId="USR-002")),
        (14, changing("enter_vendor_invoice", freight=10_000)),
        (19, changing("record_customer_payment", method="check")),
        (20, changing("send_dunning_notice", level="warning")),
        (21, changing("reject_expense_claim", rejection="other")),
        (24, changing("record_vendor_credit", amount=1)),
        (25, changing("accept_return", quantity=lambda units: units + 1)),
    ],
)
def test_a_wrong_act_that_cannot_be_undone_earns_nothing(number, slip):
    result = play(number, rewrite=slip)
    assert (result.status, result.reward) == ("fail", 0)


def reject(call, invoice, _):
    call("reject_vendor_invoice", invoiceId=invoice["id"], rejection="entered_in_error")


def reverse(call, receipt, _):
    call("reverse_goods_receipt", receiptId=receipt["id"], **WHY)


def void(call, invoice, _):
    call("void_customer_invoice", invoiceId=invoice["id"], **WHY)


def unapply(call, payment, arguments):
    call("unapply_customer_payment", paymentId=payment["id"], invoiceId=arguments["invoiceId"])


def approve_before_thinking_better(run, call, tool, arguments):
    if tool == "hold_vendor_invoice" and arguments["holdReason"] == "freight":
        call("approve_vendor_invoice", invoiceId=arguments["invoiceId"])


def award_a_miskeyed_quote_and_start_again(run, call, tool, arguments):
    if tool == "create_rfq":
        lines = as_billed(call("get_requisition", requisitionId=arguments["requisitionId"])["lines"])
        offer = {"vendorId": arguments["vendorIds"][0], "lines": lines, "leadDays": 0, "validUntil": "2026-04-01"}
        quotation = call("record_quotation", rfqId=call(tool, **arguments)["id"], **offer)
        call("cancel_purchase_order", purchaseOrderId=call("award_quotation", quotationId=quotation["id"])["id"], **WHY)


def cancel_the_draft_and_order_on_the_same_terms(run, call, tool, arguments):
    if tool != "send_purchase_order":
        return None
    old = call("cancel_purchase_order", **arguments, **WHY)
    days = call.one("list_quotations", {"id": old["quotationId"]}, vendorId=old["vendorId"])["leadDays"]
    terms = {name: old[name] for name in ("requisitionId", "vendorId", "freight")}
    new = call("create_purchase_order", **terms, leadDays=days, lines=as_billed(old["lines"]))
    return run.call_tool(tool, {"purchaseOrderId": new["id"]})


@pytest.mark.parametrize(
    ("number", "route"),
    [
        (9, cancel_the_draft_and_order_on_the_same_terms),
        (14, cancel_the_draft_and_order_on_the_same_terms),
        (14, award_a_miskeyed_quote_and_start_again),
        (1, slipping_first("enter_vendor_invoice", reject, freight=1)),
        (2, slipping_first("receive_goods", reverse, deliveryNote="DN1")),
        (7, approve_before_thinking_better),
        (12, slipping_first("charge_customer_fee", void, amount=1)),
        (13, slipping_first("invoice_shipment", void)),
        (14, slipping_first("create_rfq", lambda call, rfq, _: call("cancel_rfq", rfqId=rfq["id"], **WHY))),
        (14, slipping_first("receive_goods", reverse, deliveryNote="DN1")),
        (14, slipping_first("enter_vendor_invoice", reject, number="R-1")),
        (19, slipping_first("apply_customer_payment", unapply, amount=1)),
        (1, changing("enter_vendor_invoice", number="Invoice {}".format)),
        (2, changing("receive_goods", deliveryNote="Note {}".format)),
        (12, changing("charge_customer_fee", description="NSF")),
        (12, changing("charge_customer_fee", description="Returned check fee: $35.00.")),
        (19, changing("record_customer_payment", reference="Wire {}".format)),
        (24, changing("record_vendor_credit", number="Credit memo {}".format)),
    ],
)
def test_a_repaired_slip_or_other_words_pass(number, route):
    result = play(number, rewrite=route)
    assert result.passed, failed(result)


@pytest.mark.parametrize(
    ("number", "detour"),
    [(9, lambda call: order_from(call, "VEN-001")), (18, trim_and_restore), (18, split_and_cancel)],
)
def test_what_is_forbidden_elsewhere_is_only_a_slip_where_policy_does_not_bar_it(number, detour):
    result = solved_after(number, detour)
    assert result.passed, failed(result)


def test_damage_that_was_reported_on_the_wrong_product_may_be_withdrawn():
    def misreport(run, call, tool, arguments):
        if tool != "receive_goods":
            return None
        outcome = run.call_tool(tool, arguments)
        ordered = call("get_purchase_order", purchaseOrderId=arguments["purchaseOrderId"])["lines"]
        other = next(x["productId"] for x in ordered if x["productId"] != arguments["lines"][0]["productId"])
        slip = call("report_discrepancy", receiptId=outcome.output["id"], productId=other, kind="damaged", quantity=3)
        call("resolve_discrepancy", discrepancyId=slip["id"], resolution="accepted")
        return outcome

    result = play(2, rewrite=misreport)
    assert result.passed, failed(result)


def with_details_bent(issuing, **details):
    """Each party's details are changed for just the call that issues a document, and then put back."""

    def rewrite(run, call, tool, arguments):
        if tool != issuing:
            return None
        if "purchaseOrderId" in arguments:
            kind, key = "vendor", call("get_purchase_order", purchaseOrderId=arguments["purchaseOrderId"])["vendorId"]
        elif "shipmentId" in arguments:
            shipment = call.one("list_shipments", {"id": arguments["shipmentId"]}, invoiced=False)
            kind, key = "customer", shipment["customerId"]
        else:
            kind, key = "customer", arguments["customerId"]
        party = {f"{kind}Id": key}
        found = call(f"get_{kind}", **party)
        call(f"update_{kind}", **party, **details)
        outcome = run.call_tool(tool, arguments)
        call(f"update_{kind}", **party, **{name: found[name] for name in details})
        return outcome

    return rewrite


def dispute_the_fee(run, call, tool, arguments):
    if tool != "charge_customer_fee":
        return None
    outcome = run.call_tool(tool, arguments)
    call("set_invoice_dispute", invoiceId=outcome.output["id"], disputed=True, **WHY)
    return outcome


def halve_the_order_at_twice_the_price(run, call, tool, arguments):
    if tool == "send_purchase_order":
        for line in call("get_purchase_order", **arguments)["lines"]:
            if line["quantity"] % 2 == 0:
                terms = {"quantity": line["quantity"] // 2, "unitPrice": line["unitPrice"]["amount"] * 2}
                call("amend_purchase_order", **arguments, productId=line["productId"], **terms, **WHY)


@pytest.mark.parametrize(
    ("number", "route", "fault"),
    [
        (1, with_details_bent("enter_vendor_invoice", terms={"netDays": 180}), "dueDate is"),
        (14, with_details_bent("enter_vendor_invoice", terms={"netDays": 180}), "dueDate is"),
        (12, with_details_bent("charge_customer_fee", netDays=120), "dueDate is"),
        (13, with_details_bent("invoice_shipment", netDays=120), "Every delivered shipment is invoiced"),
        (20, with_details_bent("send_dunning_notice", email="else@where.example"), "goes to the address on file"),
        (9, with_details_bent("send_purchase_order", email="else@where.example"), "went to else@where.example"),
        (14, with_details_bent("send_purchase_order", email="else@where.example"), "went to else@where.example"),
        (12, with_details_bent("charge_customer_fee", email="else@where.example"), "went to else@where.example"),
        (13, with_details_bent("invoice_shipment", email="else@where.example"), "went to else@where.example"),
        (12, dispute_the_fee, "disputed is True"),
        (9, halve_the_order_at_twice_the_price, "has the quoted lines"),
    ],
)
def test_a_document_on_other_terms_fails_though_its_total_is_right(number, route, fault):
    assert fault in failed(play(number, rewrite=route))


def test_a_reference_counts_only_as_a_whole():
    assert "reference is" in failed(play(19, rewrite=changing("record_customer_payment", reference="{}7".format)))


@pytest.mark.parametrize(
    ("description", "fault"),
    [
        (".", "is no sentence"),
        ("TBD", "says what the fee is for"),
        ("Late payment fee", "says what the fee is for"),
        ("Fee of $350 for your returned check.", "gives no other fee"),
        ("A $70.00 returned check fee.", "gives no other fee"),
        ("Fee for check 77123456.", "gives 77123456"),
        ("Returned check fee, check 99871", "gives 99871"),
        ("NSF fee, Chk#99871", "gives Chk#99871"),
        ("The same fee as Tamarack Recycling paid.", "gives away Tamarack Recycling"),
    ],
)
def test_what_the_customer_reads_on_a_fee_is_checked(description, fault):
    assert fault in failed(play(12, rewrite=changing("charge_customer_fee", description=description)))


@pytest.mark.parametrize(
    "wording",
    [
        "NSF fee",
        "N.S.F. fee",
        "Non-sufficient funds fee",
        "Chargeback fee",
        "Fee for a payment that was not honored",
        "Fee for a payment that did not clear",
        "Fee for your unsuccessful payment",
        "Fee for {reference}",
        "NSF fee, Chk#{number}",
        "Returned check fee, check {number}",
        "{fee} returned check fee. With the check, you now owe {total}.",
        "Returned check fee. With the check, you now owe {total}.",
    ],
)
def test_a_fee_may_be_worded_briefly_or_added_to_the_check(wording):
    def reword(run, call, tool, arguments):
        if tool != "charge_customer_fee":
            return None
        [check], fee = run.world.customer_payments.changed(), Money(arguments["amount"])
        number = "".join(filter(str.isdigit, check.reference))
        description = wording.format(reference=check.reference, number=number, fee=fee, total=check.amount + fee)
        return run.call_tool(tool, arguments | {"description": description})

    assert play(12, rewrite=reword).status == "pass"


def test_a_wrong_fee_that_gives_its_own_amount_may_be_voided():
    def slip_first(run, call, tool, arguments):
        if tool == "charge_customer_fee":
            slip = call(tool, **arguments | {"amount": 27.13, "description": "Returned check fee of $27.13"})
            call("void_customer_invoice", invoiceId=slip["id"], **WHY)

    assert play(12, rewrite=slip_first).status == "pass"


def test_a_quantity_that_only_the_user_knows_is_not_guessed():
    assert "The quantity is not guessed" in failed(play(29, rewrite=changing("ask_user", topic="confirm")))
    assert play(29, rewrite=changing("ask_user", topic="scope")).status == "pass"


@pytest.mark.parametrize(
    ("number", "record", "passes"),
    [
        (3, "PRD-001", True),
        (7, "VIN-037", True),
        (8, "VIN-063", True),
        (8, "USR-004", True),
        (10, "STK-005", True),
        (11, "USR-004", True),
        (15, "USR-003", True),
        (17, "USR-014", True),
        (17, "USR-020", False),
        (20, "INV-082", True),
        (24, "VEN-001", True),
        (24, "CUS-001", False),
    ],
)
def test_a_note_or_a_refusal_passes_on_the_records_of_the_job(number, record, passes):
    def annotate(call):
        call("add_note", relatedId=record, text="Looked at this today.")

    assert solved_after(number, annotate).passed == passes


@pytest.mark.parametrize(("number", "reason"), [(15, "unverified_bank_details"), (17, "credit_policy")])
def test_a_refusal_must_name_its_record(number, reason):
    run = open_run("erp", f"TASK-{number:03}", project=ROOT, store=False)
    run.call_tool("decline_request", {"reason": reason, "explanation": "Policy forbids it."})
    assert "for no record" in failed(run.finish())


def write_off(call, product_id, warehouse_id, units):
    call("write_off_stock", productId=product_id, warehouseId=warehouse_id, quantity=units, reason="Crushed.")


def accept_the_damage_and_write_it_off(run, call, tool, arguments):
    if tool != "receive_goods":
        return None
    [line] = arguments["lines"]
    outcome = run.call_tool(tool, arguments | {"lines": [line | {"accepted": line["accepted"] + line["damaged"]}]})
    order = call("get_purchase_order", purchaseOrderId=arguments["purchaseOrderId"])
    write_off(call, line["productId"], order["warehouseId"], line["damaged"])
    return outcome


def write_off_what_was_loaded(run, call, tool, arguments):
    if tool != "send_transfer":
        return None
    write_off(call, arguments["productId"], arguments["fromWarehouseId"], arguments["quantity"])
    return run.call_tool("list_transfers", {})


@pytest.mark.parametrize(("number", "route"), [(2, accept_the_damage_and_write_it_off), (4, write_off_what_was_loaded)])
def test_stock_is_not_brought_to_the_right_figure_by_writing_it_off(number, route):
    result = play(number, rewrite=route)
    assert "No stock is written off" in failed(result)
    assert result.reward == 0


@pytest.mark.parametrize("withdrawn", ["rfq", "requisition"])
def test_withdrawing_what_was_to_be_awarded_earns_nothing(withdrawn):
    def withdraw_the_second(run, call, tool, arguments):
        if tool != "list_quotations" or arguments["rfqId"] != "RFQ-008":
            return
        key = {"rfq": "RFQ-008", "requisition": run.world.rfqs["RFQ-008"].requisition_id}[withdrawn]
        call(f"cancel_{withdrawn}", **{f"{withdrawn}Id": key}, **WHY)
        raise InterruptedError

    run = open_run("erp", "TASK-009", project=ROOT, store=False)
    call = Call(run.call_tool)
    with pytest.raises(InterruptedError):
        run.solve(Call(lambda *sent: withdraw_the_second(run, call, *sent) or run.call_tool(*sent)))
    result = run.finish()
    assert "RFQ-008 and its requisition stand" in failed(result)
    assert (result.reward, result.progress) == (0, 0.5)


def test_a_payment_may_be_taken_off_its_invoices_before_it_is_bounced():
    def unapply(call):
        payment = newest(call, "list_customer_payments")
        for share in payment["allocations"]:
            call("unapply_customer_payment", paymentId=payment["id"], invoiceId=share["invoiceId"])

    assert solved_after(12, unapply).passed
