"""The jobs on customers' accounts: honest repair passes, and lucky or hasty routes do not."""

import re
from itertools import pairwise

from tests.worlds.test_company import staged, started


def failed(run):
    return [check["label"] for check in run.finish("Done.").checks if not check["passed"]]


def test_a_receipt_on_the_wrong_invoice_fails_until_it_is_moved():
    facts, scene = staged("cash-application", 1, 1)
    case = next(case for case in facts.cases if not case.kinds)
    [(right, amount)] = case.applied.items()
    invoices = scene.company.customer_invoices
    wrong = next(one.id for one in invoices if one.balance >= amount and one.id != right)
    for route, failures in (([right, wrong], [case.label]), ([right, wrong, right], [])):
        run = started("cash-application", 1)
        run.solve()
        for old, new in pairwise(route):
            run.call_tool("unapply_customer_payment", {"paymentId": case.subject_id, "invoiceId": old})
            arguments = {"paymentId": case.subject_id, "invoiceId": new, "amount": float(amount.amount)}
            run.call_tool("apply_customer_payment", arguments)
        assert failed(run) == failures


def test_the_right_notice_before_noon_breaks_the_rule():
    facts, _ = staged("collections", 1, 1)
    case = next(case for case in facts.cases if not case.kinds)
    for minutes, is_early in ((119, True), (120, False)):
        run = started("collections", 1)
        run.call_tool("wait", {"minutes": minutes})
        run.call_tool("send_dunning_notice", {"customerId": case.subject_id, "level": case.level})
        labels = failed(run)
        assert case.label not in labels
        assert ("No notice goes out before noon (FIN-510)" in labels) == is_early


def test_an_order_is_released_only_if_the_user_saw_it_listed():
    facts, _ = staged("order-release", 1, 1)
    order = next(case.subject_id for case in facts.cases if not case.kinds)
    for listed in (order, "the usual ones"):
        run = started("order-release", 1)
        run.ask_user("Which order is yours?", "which_record")
        run.ask_user(f"May I release {listed}?", "confirm")
        run.ask_user("The same list without that one, then?", "confirm")
        run.call_tool("confirm_sales_order", {"orderId": order})
        assert ("The user is asked, and agrees, before an order is released" in failed(run)) == (listed != order)


def test_a_plain_rebate_is_the_agreements_rate_of_the_quarters_goods():
    facts, scene = staged("rebates", 1, 3)
    plain = [case for case in facts.cases if not case.kinds]
    assert len(plain) == 8
    for case in plain:
        text = scene.company.documents[case.source].text
        base, higher = map(float, re.findall(r"([\d.]+)%", text))
        target = float(re.search(r"\$([\d,]+)", text)[1].replace(",", ""))
        invoices = scene.company.customer_invoices.where(customer_id=case.subject_id)
        bought = sum(float(one.subtotal.amount) for one in invoices)
        assert abs(float(case.due.amount) - bought * (higher if bought >= target else base) / 100) < 0.0051


def test_a_rebate_posted_twice_fails_until_one_is_voided():
    facts, _ = staged("rebates", 1, 1)
    case = next(case for case in facts.cases if not case.kinds)
    for is_voided in (False, True):
        run = started("rebates", 1)
        run.solve()
        run.call_tool("post_rebate", {"customerId": case.subject_id, "quarter": "2026-Q1", "amount": 5})
        if is_voided:
            run.call_tool("void_rebate", {"rebateId": run.world.rebates.where()[-1].id})
        assert failed(run) == ([] if is_voided else [case.label])
