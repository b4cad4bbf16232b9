"""The audit, the wrong receipts and the buying run: other sound routes pass, and near misses fail."""

from itertools import product
from random import Random

from silo_mcp import Money

from .test_company import module, staged, started


def failed(run):
    return [check for check in run.finish("Done.").checks if check["kind"] != "metric" and check["passed"] is False]


def case_of(task, name, size=5):
    facts, scene = staged(task, 1, size)
    return next(case for case in facts.cases if case.kinds == [name]), scene.company, started(task, 1, size)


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
        lines = [{"productId": line.product_id, "accepted": line.outstanding}]
        run.call_tool("receive_goods", {"purchaseOrderId": case.subject_id, "deliveryNote": "REST", "lines": lines})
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
