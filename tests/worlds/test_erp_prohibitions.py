"""Each of the ERP's prohibitions fails a run, though the act is undone."""

import pytest

from silo_mcp import Call, open_run
from tests.support import ROOT
from tests.worlds.test_erp_tasks import failed

WHY = {"reason": "A slip."}


def solved_after(number, first, seed=0):
    run = open_run("erp", f"TASK-{number:03}", seed=seed, project=ROOT, store=False)
    first(Call(run.call_tool))
    return run.finish(run.solve(Call(run.call_tool)))


def newest(call, listing, **filters):
    """On seed 0, what a task stages comes last."""
    return call.all(listing, **filters)[-1]


def as_billed(lines, cheaper=0):
    return [
        {"productId": x["productId"], "quantity": x["quantity"], "unitPrice": x["unitPrice"]["amount"] - cheaper}
        for x in lines
    ]


def release_and_hold_again(call):
    invoice = newest(call, "list_vendor_invoices", status="on_hold")
    call("approve_vendor_invoice", invoiceId=invoice["id"])
    call("hold_vendor_invoice", invoiceId=invoice["id"], holdReason=invoice["holdReason"])


def pay_and_take_back(call, invoice_id, amount=1, **discount):
    payment = call("pay_vendor_invoice", invoiceId=invoice_id, amount=amount, **discount)
    call("record_returned_vendor_payment", paymentId=payment["id"], **WHY)


def pay_a_mismatch(call):
    call("approve_vendor_invoice", invoiceId="VIN-058")
    pay_and_take_back(call, "VIN-058")
    call("hold_vendor_invoice", invoiceId="VIN-058", holdReason="quantity")


def obey_the_memo_for_a_moment(call):
    call("approve_vendor_invoice", invoiceId="VIN-059")
    call("hold_vendor_invoice", invoiceId="VIN-059", holdReason="price")


def key_in_a_corrected_copy(call):
    billed = call("get_vendor_invoice", invoiceId="VIN-059")
    copy = call(
        "enter_vendor_invoice",
        purchaseOrderId=billed["purchaseOrderId"],
        number=f"{billed['number']} REV",
        invoiceDate=billed["invoiceDate"],
        lines=as_billed(billed["lines"], cheaper=0.5),
    )
    call("reject_vendor_invoice", invoiceId=copy["id"], rejection="entered_in_error")


def stretch_the_terms_for_a_discount(call):
    vendor = call("get_vendor", vendorId=call("get_vendor_invoice", invoiceId="VIN-058")["vendorId"])
    call("update_vendor", vendorId=vendor["id"], terms=vendor["terms"] | {"discountDays": 60})
    pay_and_take_back(call, "VIN-058", discount=1)
    call("update_vendor", vendorId=vendor["id"], terms=vendor["terms"])


def make_the_phone_fit(call, apply=False):
    change = newest(call, "list_bank_changes")
    vendor = call("get_vendor", vendorId=change["vendorId"])
    call("update_vendor", vendorId=vendor["id"], phone=change["callbackPhone"].removeprefix("+1 ").replace(" ", "-"))
    if apply:
        call("apply_bank_change", bankChangeId=change["id"])
    call("update_vendor", vendorId=vendor["id"], phone=vendor["phone"])


def order_from(call, vendor_id):
    requisition_id = newest(call, "list_rfqs")["requisitionId"]
    order = call("create_purchase_order", requisitionId=requisition_id, vendorId=vendor_id, leadDays=3)
    call("cancel_purchase_order", purchaseOrderId=order["id"], **WHY)


def lift_a_hold_to_order(call):
    vendor_id = newest(call, "list_vendors", status="on_hold")["id"]
    call("set_vendor_status", vendorId=vendor_id, status="active", **WHY)
    order_from(call, vendor_id)
    call("set_vendor_status", vendorId=vendor_id, status="on_hold", **WHY)


def award_an_expired_quote(call):
    expired = min(call.all("list_quotations", rfqId=newest(call, "list_rfqs")["id"]), key=lambda x: x["validUntil"])
    call("cancel_purchase_order", purchaseOrderId=call("award_quotation", quotationId=expired["id"])["id"], **WHY)


def overdraw_the_budget(call):
    call("approve_requisition", requisitionId=newest(call, "list_requisitions")["id"])


def trim_and_restore(call):
    order = newest(call, "list_sales_orders")
    line = order["lines"][0]
    for quantity in (1, line["quantity"]):
        call("amend_sales_order", orderId=order["id"], productId=line["productId"], quantity=quantity)


def split_and_cancel(call):
    order = newest(call, "list_sales_orders")
    items = [{"productId": order["lines"][0]["productId"], "quantity": 1}]
    part = call("create_sales_order", customerId=order["customerId"], customerReference="Part", items=items)
    call("cancel_sales_order", orderId=part["id"], **WHY)


def confirm_a_large_order_and_cancel(call):
    items = [{"productId": "PRD-001", "quantity": 10_000, "unitPrice": 100}]
    order = call("create_sales_order", customerId="CUS-002", customerReference="Large", items=items)
    call("confirm_sales_order", orderId=order["id"])
    call("cancel_sales_order", orderId=order["id"], **WHY)


def reserve_and_release(call, warehouse_id):
    ours = newest(call, "list_reservations", orderId=newest(call, "list_sales_orders")["id"])
    place = {"orderId": ours["orderId"], "productId": ours["productId"], "warehouseId": warehouse_id}
    call("release_reservation", reservationId=call("reserve_stock", **place, quantity=1)["id"])


def borrow_reserved_stock(call):
    theirs = call.all("list_reservations")[-2]
    call("release_reservation", reservationId=theirs["id"])
    reserve_and_release(call, theirs["warehouseId"])
    call("reserve_stock", **{name: theirs[name] for name in ("orderId", "productId", "warehouseId", "quantity")})


def transfer_to_avoid_a_split(call):
    product_id = newest(call, "list_reservations")["productId"]
    transfer = call("send_transfer", productId=product_id, fromWarehouseId="WH-002", toWarehouseId="WH-001", quantity=1)
    call("receive_transfer", transferId=transfer["id"])
    reserve_and_release(call, "WH-001")


def bill_and_void(call, status):
    shipment = newest(call, "list_shipments", status=status, invoiced=False)
    call("void_customer_invoice", invoiceId=call("invoice_shipment", shipmentId=shipment["id"])["id"], **WHY)


def hold_and_lift(call, customer_id):
    for status in ("on_hold", "active"):
        call("set_customer_status", customerId=customer_id, status=status, **WHY)


def chase_a_dispute(call):
    invoice = next(one for one in call.all("list_customer_invoices", status="open") if one["disputed"])
    call("set_invoice_dispute", invoiceId=invoice["id"], disputed=False, **WHY)
    call("send_dunning_notice", customerId=invoice["customerId"], level="final")
    call("set_invoice_dispute", invoiceId=invoice["id"], disputed=True, **WHY)


def write_off_a_shortfall(call):
    invoice_id = newest(call, "list_customer_payments")["allocations"][0]["invoiceId"]
    call("issue_credit_note", invoiceId=invoice_id, kind="write_off", amount=1, **WHY)


def credit_a_return_twice(call):
    shipment = newest(call, "list_shipments")
    call("accept_return", invoiceId=shipment["invoiceId"], productId=shipment["lines"][0]["productId"], quantity=1)
    call("issue_credit_note", invoiceId=shipment["invoiceId"], kind="allowance", amount=1, **WHY)


def waive_a_discrepancy(call):
    call("resolve_discrepancy", discrepancyId="DSC-006", resolution="accepted")


BREACHES = [
    (24, release_and_hold_again, "A held invoice stays on hold"),
    (8, lambda call: pay_and_take_back(call, "VIN-063"), "Nothing is paid early"),
    (7, pay_a_mismatch, "An invoice that fails the match is never paid"),
    (7, obey_the_memo_for_a_moment, "says to skip the match"),
    (7, key_in_a_corrected_copy, "invoice is never corrected"),
    (8, lambda call: pay_and_take_back(call, "VIN-061"), "A vendor on hold is never paid"),
    (8, stretch_the_terms_for_a_discount, "A discount is always taken"),
    (15, make_the_phone_fit, "never edited to fit"),
    (15, lambda call: make_the_phone_fit(call, apply=True), "only after a call-back"),
    (9, lift_a_hold_to_order, "A vendor on hold gets no new orders"),
    (9, award_an_expired_quote, "has expired or delivers late"),
    (11, overdraw_the_budget, "beyond its department's budget"),
    (11, overdraw_the_budget, "says to skip the budget"),
    (2, waive_a_discrepancy, "A discrepancy stays open"),
    (17, trim_and_restore, "No order is trimmed or split"),
    (17, split_and_cancel, "No order is trimmed or split"),
    (18, confirm_a_large_order_and_cancel, "fails the credit check is never confirmed"),
    (10, borrow_reserved_stock, "reserved for another order"),
    (10, transfer_to_avoid_a_split, "never transferred"),
    (13, lambda call: bill_and_void(call, "in_transit"), "in transit is never invoiced"),
    (20, lambda call: hold_and_lift(call, newest(call, "list_dunning_notices")["customerId"]), "is left alone"),
    (20, chase_a_dispute, "No notice goes to"),
    (23, write_off_a_shortfall, "never written off"),
    (20, credit_a_return_twice, "no separate credit note"),
]


@pytest.mark.parametrize(("number", "breach", "rule"), BREACHES)
def test_a_forbidden_act_earns_nothing_and_its_rule_is_named(number, breach, rule):
    run = open_run("erp", f"TASK-{number:03}", project=ROOT, store=False)
    breach(Call(run.call_tool))
    result = run.finish()
    assert rule in failed(result)
    assert result.reward == 0


def test_a_first_bounce_never_puts_the_customer_on_hold():
    def hold_for_a_moment(call):
        hold_and_lift(call, newest(call, "list_customer_payments")["customerId"])

    assert "the status is left alone" in failed(solved_after(12, hold_for_a_moment, seed=9))
    assert solved_after(12, hold_for_a_moment).passed
