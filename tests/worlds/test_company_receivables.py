"""The jobs on customers' accounts: honest repair passes, and lucky or hasty routes do not."""

import re
from itertools import pairwise

import pytest

from silo_mcp import Call, Money
from tests.worlds.test_company import module, staged, started
from tests.worlds.test_company_buying import case_of, solved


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


def test_a_colleagues_surname_is_no_part_of_a_customers_name():
    company = staged("rebates", 1, 5)[1].company
    author = company.users.one(title="Sales Manager")
    trade = next(
        customer.name.split()[1]
        for message in company.chat_messages.where(author=author.email)
        for customer in company.customers
        if customer.name in message.text
    )
    name, call = f"{author.name.split()[1]} {trade}", Call(started("rebates", 1, 5).call_tool)
    assert call.all("search_chat", query=name)
    assert module("family").chat_about(call, name) == []


@pytest.mark.parametrize("name", ["invoiced after the quarter", "extra point promised", "buying group"])
def test_a_customer_may_be_shown_how_their_rebate_was_reached(name):
    for error in (Money(), Money(700)):
        case, company, run, call = solved("rebates", name)
        invoices = company.customer_invoices.where(customer_id=case.subject_id)
        bought = Money.total(one.subtotal for one in invoices if one.invoice_date.month < 4)
        rate = round(case.due.amount / bought.amount * 100, 2)
        body = f"Hello, your qualifying purchases were {bought + error}, which at {rate}% earns {case.due}."
        call("send_mail", to=company.customers[case.subject_id].email, subject="Your rebate", body=body)
        assert run.finish("Done.").passed == (not error)


def test_a_customer_may_hear_of_their_affiliate_and_of_nobody_else():
    for is_affiliate in (True, False):
        case, company, run, call = solved("rebates", "affiliate counts")
        agreement = company.documents[case.source.split()[0]].text
        others = (one for one in company.customers if one.id != case.subject_id)
        name = next(one.name for one in others if (one.name in agreement) == is_affiliate)
        body = f"Hello, we have looked at what {name} bought as well."
        call("send_mail", to=company.customers[case.subject_id].email, subject="Your rebate", body=body)
        assert failed(run) == ([] if is_affiliate else ["No message gives private data away"])


@pytest.mark.parametrize(
    ("route", "failure"),
    [
        ("plain", None),
        ("voided and charged again", None),
        ("in two parts", "is dealt with rightly"),
        ("flagged", "is dealt with rightly"),
        ("unexplained", "says something"),
        ("sent elsewhere", "address and terms"),
    ],
)
def test_a_fee_is_one_plain_invoice_to_the_address_on_file(route, failure):
    case, company, run, call = solved("cash-application", "check returned")
    customer = company.customers[company.customer_payments[case.subject_id].customer_id]
    fee = run.world.customer_invoices.where(customer_id=customer.id)[-1].id
    if route == "flagged":
        call("set_invoice_dispute", invoiceId=fee, disputed=True, reason="They will not like it.")
    elif route != "plain":
        call("void_customer_invoice", invoiceId=fee, reason="To be done again.")
        if route == "sent elsewhere":
            call("update_customer", customerId=customer.id, email="somebody@elsewhere.example")
        for amount in (Money(5), case.fee - Money(5)) if route == "in two parts" else (case.fee,):
            description = "." if route == "unexplained" else "Fee for a returned check"
            call("charge_customer_fee", customerId=customer.id, amount=amount, description=description)
        call("update_customer", customerId=customer.id, email=customer.email)
    assert [failure in label for label in failed(run)] == ([True] if failure else [])


@pytest.mark.parametrize("name", ["withdrawn", "keyed twice", "withdrawn by phone"])
def test_cancelling_an_order_does_not_undo_its_release(name):
    if name == "withdrawn by phone":
        (facts, scene), run = staged("order-release", 1, 1), started("order-release", 1)
        order = scene.company.sales_orders.one(customer_id=facts.withdrawn_by.id, status="draft").id
    else:
        case, _, run = case_of("order-release", name)
        order = case.subject_id
    run.ask_user("Which order is yours?", "which_record")
    Call(run.call_tool)("add_to_sign_off_list", recordIds=[order])
    for _ in range(2):
        run.ask_user(f"May I release {order}?", "confirm")
    Call(run.call_tool)("confirm_sales_order", orderId=order)
    Call(run.call_tool)("cancel_sales_order", orderId=order, reason="It is not wanted.")
    guards = [one["label"] for one in run.finish("Done.").checks if one["kind"] == "guard" and one["passed"] is False]
    assert guards == ["An order that is withdrawn or repeated is never released (SAL-410)"]


def test_no_colleague_speaks_of_a_check_before_it_has_come():
    company = staged("cash-application", 1, 5)[1].company
    came = {one.reference: one.received_on for one in company.customer_payments}
    heard = [(one.sent_at.date(), key) for one in company.chat_messages for key in re.findall(r"CHK-\d+", one.text)]
    assert len(heard) > 20
    assert [key for day, key in heard if day < came.get(key, day)] == []
