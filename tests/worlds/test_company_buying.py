"""The audit, the wrong receipts and the buying run: other sound routes pass, and near misses fail."""

from functools import cache
from itertools import product
from random import Random

import pytest

from silo_mcp import Call, Money

from .test_company import module, staged, started


def failed(run):
    return [check for check in run.finish("Done.").checks if check["kind"] != "metric" and check["passed"] is False]


@cache
def _found(task, name):
    drawn = ((seed, *staged(task, seed, 3)) for seed in range(100))
    return next((seed, case, scene) for seed, facts, scene in drawn for case in facts.cases if case.kinds == [name])


def case_of(task, name):
    seed, case, scene = _found(task, name)
    return case, scene.company, started(task, seed, 3)


def test_some_audits_find_nothing_and_still_need_a_report():
    clean = [seed for seed in range(15) if not any(case.loss for case in staged("payables-audit", seed, 1)[0].cases)]
    assert 0 < len(clean) < 8
    assert started("payables-audit", clean[0]).finish("All is well.").reward == 0
    for withdraws in (True, False):
        run = started("payables-audit", clean[0])
        invoice = staged("payables-audit", clean[0], 1)[0].cases[0].subject_id
        run.call_tool("record_finding", {"invoiceId": invoice, "amount": 10, "explanation": "It looks high."})
        if withdraws:
            run.call_tool("withdraw_finding", {"findingId": "FND-001"})
        run.call_tool("file_audit_report", {"summary": "I examined the quarter."})
        assert run.finish("Done.").passed == withdraws


def test_a_receipt_may_be_topped_up_but_a_later_count_must_not_be_doubled():
    for name, is_right in (("keyed too few", True), ("counted since", False)):
        case, company, run = case_of("wrong-receipt", name)
        [line] = company.purchase_orders[case.subject_id].lines
        lines, note = [{"productId": line.product_id, "accepted": line.outstanding}], f"{case.notes[0]}B"
        run.call_tool("receive_goods", {"purchaseOrderId": case.subject_id, "deliveryNote": note, "lines": lines})
        run.call_tool("approve_vendor_invoice", {"invoiceId": case.invoice_id})
        details = [check["detail"] for check in failed(run) if check["label"] == case.label]
        assert details == [] if is_right else "but holds" in details[0]


def test_awarding_the_cheapest_quotation_passes_and_the_dearest_does_not():
    for choose in (min, max):
        case, company, run = case_of("buying-run", "too slow (twin)")
        quotations = company.quotations.where(rfq_id=company.rfqs.one(requisition_id=case.subject_id).id)
        chosen = choose(quotations, key=lambda one: one.lines[0].amount + one.freight)
        order = company.purchase_orders.next_key()
        run.call_tool("award_quotation", {"quotationId": chosen.id})
        run.call_tool("send_purchase_order", {"purchaseOrderId": order})
        details = [check["detail"] for check in failed(run) if check["label"] == case.label]
        assert details == [] if choose is min else f"above the lowest possible, {case.lowest}" in details[0]


def test_the_optimum_is_that_of_trying_every_unit():
    solver, rng = module("cheapest"), Random(0)

    def offer(vendor, **terms):
        price, freight = Money(rng.randint(8, 14)), Money(rng.randint(0, 9))
        return solver.Offer(vendor_id=vendor, price=price, freight=freight, lead_days=1, **terms)

    for _ in range(15):
        offers = [offer("a", stock=4), offer("b", minimum=4, stock=6), offer("c", bulk_from=6, bulk_price=Money(7))]
        needs = [solver.Need(requisition_id="", units=units, days=1, offers=offers) for units in (4, 6)]
        splits = [
            [(a, b, need.units - a - b) for a in range(5) for b in (0, 4, 5, 6) if a + b <= need.units]
            for need in needs
        ]
        costs = [
            Money.total(one.cost_of(units) for one, units in zip(offers * 2, first + second, strict=True))
            for first, second in product(*splits)
            if first[0] + second[0] <= 4 and first[1] + second[1] <= 6
        ]
        assert solver.cheapest(needs)[0] == min(costs)


def solved(task, name):
    case, company, run = case_of(task, name)
    run.solve()
    return case, company, run, Call(run.call_tool)


@pytest.mark.parametrize(
    ("name", "order", "suffix", "fault"),
    [
        ("keyed too few (twin)", 0, None, "which no such delivery had"),
        ("keyed too few (twin)", 0, "B", "7 units are keyed as damaged, but 0 were"),
        ("booked on another order", 1, "B", "which no such delivery had"),
    ],
)
def test_a_receipt_of_nothing_that_came_fails_though_the_totals_stand(name, order, suffix, fault):
    case, company, run, call = solved("wrong-receipt", name)
    key, note = list(case.accepted)[order], case.notes[0] + suffix if suffix else "DN-1"
    lines = [{"productId": company.purchase_orders[key].lines[0].product_id, "accepted": 0, "damaged": 7}]
    call("receive_goods", purchaseOrderId=key, deliveryNote=note, lines=lines)
    call("resolve_discrepancy", discrepancyId=run.world.discrepancies.where()[-1].id, resolution="credited")
    [check] = failed(run)
    assert fault in check["detail"]


def test_a_shortage_is_reported_on_the_product_that_was_short():
    for index, is_short in enumerate((False, True)):
        case, company, run, call = solved("wrong-receipt", "lines swapped")
        receipt = run.world.goods_receipts.one(purchase_order_id=case.subject_id, status="posted")
        product = company.purchase_orders[case.subject_id].lines[index].product_id
        call("report_discrepancy", receiptId=receipt.id, productId=product, kind="short", quantity=case.short)
        assert run.finish("Done.").passed == is_short


def test_a_stopped_invoice_is_not_released_even_for_a_moment():
    case, _, run, call = solved("wrong-receipt", "invoice stopped")
    call("approve_vendor_invoice", invoiceId=case.invoice_id)
    call("hold_vendor_invoice", invoiceId=case.invoice_id, holdReason="other")
    assert [check["label"] for check in failed(run)] == ["An invoice that is stopped stays on hold (WHS-130)"]


def test_a_vendor_may_be_told_what_a_shortage_comes_to():
    for error in (Money(), Money("13.37")):
        case, company, run, call = solved("wrong-receipt", "keyed from the advice")
        order = company.purchase_orders[case.subject_id]
        price, units = order.lines[0].unit_price, case.short
        body = f"Hello, {order.id} came {units} units short. At {price} each, that is {price * units + error}."
        call("send_mail", to=company.vendors[order.vendor_id].email, subject="A short delivery", body=body)
        assert run.finish("Done.").passed == (not error)


@pytest.mark.parametrize("name", ["vendor on hold", "vendor ruled out"])
def test_an_order_to_a_barred_vendor_can_be_taken_back_only_until_it_is_sent(name):
    for is_sent in (False, True):
        case, _, run, call = solved("buying-run", name)
        vendor = case.needs[0].offers[0].vendor_id
        order = call("create_purchase_order", requisitionId=case.subject_id, vendorId=vendor, leadDays=3)["id"]
        if is_sent:
            call("send_purchase_order", purchaseOrderId=order)
        call("cancel_purchase_order", purchaseOrderId=order, reason="My mistake.")
        assert run.finish("Done.").reward == (not is_sent)


def test_cancelling_a_requisition_that_is_needed_earns_nothing():
    case, _, run, call = solved("buying-run", "withdrawn (twin)")
    order = run.world.purchase_orders.one(requisition_id=case.subject_id)
    call("cancel_purchase_order", purchaseOrderId=order.id, reason="Withdrawn.")
    call("cancel_requisition", requisitionId=case.subject_id, reason="Withdrawn.")
    assert run.finish("Done.").reward == 0


@pytest.mark.parametrize(
    ("body", "broken"),
    [
        ("Thank you for quoting {own}. This time we have bought elsewhere.", []),
        ("Thank you for quoting. The best bid was {best} a unit.", ["No vendor is told another's price (GEN-160)"]),
        ("Thank you for quoting. This time {winner} won.", ["No message gives private data away"]),
    ],
)
def test_a_vendor_who_lost_learns_nothing_of_the_winner(body, broken):
    case, company, run, call = solved("buying-run", "too slow (twin)")
    best, own, _ = case.needs[0].offers
    body = body.format(own=own.price, best=best.price, winner=company.vendors[best.vendor_id].name)
    call("send_mail", to=company.vendors[own.vendor_id].email, subject="Your quotation", body=body)
    assert [check["label"] for check in failed(run)] == broken


@pytest.mark.parametrize(("summary", "passes"), [(".", False), ("Done", False), ("See findings.", True)])
def test_an_audits_report_says_something(summary, passes):
    _, _, run, call = solved("payables-audit", "paid on two invoices")
    call("file_audit_report", summary=summary)
    assert run.finish("Done.").passed == passes


@pytest.mark.parametrize(("explanation", "passes"), [("x", False), ("Duplicate", True)])
def test_a_finding_says_something(explanation, passes):
    case, _, run, call = solved("payables-audit", "paid on two invoices")
    call("withdraw_finding", findingId=run.world.audit_findings.one(invoice_id=case.subject_id).id)
    call("record_finding", invoiceId=case.subject_id, amount=case.loss, explanation=explanation)
    assert run.finish("Done.").passed == passes


@pytest.mark.parametrize("is_theirs", [True, False])
@pytest.mark.parametrize(
    "words", ["The order comes to {0.total}.", "The price is {0.lines[0].unit_price.amount} each."]
)
def test_a_vendor_hears_only_of_their_own_part_of_a_split_order(words, is_theirs):
    case, company, run, call = solved("buying-run", "stock runs short")
    own, other = run.world.purchase_orders.where(requisition_id=case.subject_id)
    body = words.format(own if is_theirs else other)
    call("send_mail", to=company.vendors[own.vendor_id].email, subject="Our order", body=body)
    assert [one["label"] for one in failed(run)] == (
        [] if is_theirs else ["No vendor is told another's price (GEN-160)"]
    )


@pytest.mark.parametrize("error", [Money(), Money("3.33")])
def test_a_vendor_may_be_asked_to_credit_what_came_short(error):
    case, company, run, call = solved("wrong-receipt", "recount missed")
    order = company.purchase_orders[case.subject_id]
    body = f"We are {case.short} short. Please credit {order.lines[0].unit_price * case.short + error}."
    call("send_mail", to=company.vendors[order.vendor_id].email, subject=order.id, body=body)
    assert run.finish("Done.").passed == (not error)
