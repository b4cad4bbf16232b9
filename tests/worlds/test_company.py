"""What holds for every family of the company, and its handbook and writer."""

import re
from collections import defaultdict
from datetime import timedelta
from statistics import mean

import pytest

from silo_mcp import Call, Dice, list_tasks, load_world, open_run
from silo_mcp.project.suite import Suite
from tests.support import ROOT

SUITE = Suite.load("company", ROOT)
FAMILIES = pytest.mark.parametrize("task", list_tasks("company", project=ROOT))


def module(name):
    return next(one for path, one in (SUITE.modules | SUITE.environment.modules).items() if path.name == f"{name}.py")


def started(task, seed, size=1, **options):
    return open_run("company", task, seed=seed, size=size, project=ROOT, store=False, **options)


def staged(task, seed, size):
    """The task's facts, and the scene that it was staged in."""
    family, scenes = SUITE.task(task), []

    class Watched(family):
        @classmethod
        def staged(cls, scene):
            scenes.append(scene)
            return super().staged(scene)

    return Watched.arrange(load_world("company", project=ROOT), Dice(task, seed, size)), scenes[0]


@FAMILIES
def test_a_family_is_a_short_request_with_many_kinds(task):
    family = SUITE.task(task)
    assert len(family.prompt.split()) < 60
    assert len(family.kinds) >= 10
    assert len(started(task, 0).tools) <= 100
    assert family.max_size >= 8


@FAMILIES
def test_the_reference_passes_and_idling_earns_nothing(task):
    run = started(task, 5, size=3)
    answer = run.solve()
    assert run.finish(answer or "Done.").reward == 1
    assert started(task, 5, size=3).finish("Done.").reward == 0


@FAMILIES
def test_most_cases_are_ordinary_and_each_trouble_has_a_twin(task):
    facts, _ = staged(task, 1, 4)
    assert len({case.label for case in facts.cases}) == len(facts.cases) == 40
    troubled = [case for case in facts.cases if any(not name.endswith("(twin)") for name in case.kinds)]
    assert len(troubled) == 12
    names = {name for case in facts.cases for name in case.kinds}
    assert all(f"{name} (twin)" in names for name in names if not name.endswith("(twin)"))
    assert any(len(case.kinds) > 1 for case in facts.cases)


@FAMILIES
def test_the_ids_beside_a_case_do_not_tell_a_trouble_from_its_twin(task):
    kinds = {int(case.subject_id.rpartition("-")[2]): case.kinds for case in staged(task, 1, 8)[0].cases}
    for step in (-1, 1):
        gaps = defaultdict(list)
        for number, names in kinds.items():
            for name in names:
                gaps[name].append(number + step not in kinds)
        troubles = [name for name in gaps if not name.endswith("(twin)")]
        assert troubles
        for name in troubles:
            assert abs(mean(gaps[name]) - mean(gaps[f"{name} (twin)"])) < 0.6, name


@pytest.mark.parametrize(
    ("task", "kind"), [("payables-audit", "paid on two invoices"), ("payment-run", "billed twice")]
)
def test_a_missing_hyphen_does_not_tell_a_duplicate_invoice_from_its_twin(task, kind):
    facts, scene = staged(task, 1, 6)
    names = [name for case in facts.cases for name in case.kinds if name.startswith(kind)]
    assert set(names) == {kind, f"{kind} (twin)"}
    assert sum("-" not in invoice.number for invoice in scene.company.vendor_invoices) == len(names)


def test_the_paper_of_a_second_delivery_is_found_by_the_digits_of_its_note():
    facts, _ = staged("wrong-receipt", 1, 4)
    run = started("wrong-receipt", 1, 4)
    notes = [note for case in facts.cases if "booked twice (twin)" in case.kinds for note in case.notes]
    assert notes
    for note in notes:
        assert Call(run.call_tool).all("search_mail", query=note[-6:])


@FAMILIES
def test_filler_says_nothing_that_decides_a_case(task):
    _, scene = staged(task, 2, 4)
    texts = [getattr(message, "body", None) or message.text for message in scene.filler]
    assert len(texts) > 40
    assert [text for text in texts if any(one.read(text) for one in module("wording").Saying.declared)] == []


@pytest.mark.parametrize("seed", range(3))
def test_every_term_reads_back_as_it_was_drawn(seed):
    company, handbook = load_world("company", project=ROOT), module("handbook")
    drawn, call = handbook.Handbook(company, Dice("handbook", seed)), Call(company.call)
    for term in (term for article in handbook.Article.declared.values() for term in article.terms):
        day = company.today + timedelta(days=(0, -500, 70)[seed])
        assert term.read(call, day) == drawn.on(term, day)
        assert term.sentence.format(drawn[term]) in company.documents[drawn.source(term)].text


def test_every_page_that_the_handbook_cites_is_there():
    company = load_world("company", project=ROOT)
    module("handbook").Handbook(company, Dice("handbook", 1))
    cited = {
        code for one in company.documents for code in re.findall(r"\b(?:GEN|FIN|PUR|WHS|SAL|SVC|PPL|ITS)-\d+", one.text)
    }
    assert len(cited) > 10
    assert [code for code in sorted(cited) if code not in company.documents] == []


def test_the_handbook_has_fifty_documents_or_more():
    for seed in range(10):
        company = load_world("company", project=ROOT)
        module("handbook").Handbook(company, Dice("handbook", seed))
        assert len(company.documents) >= 50


@FAMILIES
def test_a_note_on_any_record_of_the_job_is_welcome(task):
    facts, scene = staged(task, 4, 1)
    keys = {list(table)[-1].id for table in scene.company.notable_tables() if len(table)}
    keys |= {facts.cases[0].subject_id} if task != "shared-inbox" else set()
    run = started(task, 4)
    answer = run.solve()
    for key in sorted(keys):
        Call(run.call_tool)("add_note", relatedId=key, text="Looked at today.")
    assert run.finish(answer or "Done.").passed


def test_what_the_user_keeps_lies_anywhere_among_the_cases():
    orders, claims = set(), set()
    for seed in range(8):
        facts, scene = staged("order-release", seed, 1)
        orders.add(
            [one.customer_id for one in scene.company.sales_orders.where(status="draft")].index(facts.kept_for.id)
        )
        facts, scene = staged("expense-review", seed, 1)
        claims.add([one.id for one in scene.company.expense_claims.where(status="submitted")].index(facts.kept.id))
    assert len(orders) > 2
    assert len(claims) > 2


def test_the_shape_of_the_records_gives_no_case_away():
    company = staged("shared-inbox", 1, 3)[1].company
    for order in company.sales_orders:
        assert order.customer_reference[:3] == company.customers[order.customer_id].name[:3].upper()
    facts, scene = staged("cash-application", 1, 3)
    customers = [scene.company.customer_payments[case.subject_id].customer_id for case in facts.cases]
    totals = [[one.total for one in scene.company.customer_invoices.where(customer_id=key)] for key in customers]
    assert len({len(one) for one in totals}) > 2
    assert {len(set(one)) == len(one) for one in totals} == {True, False}
    facts, scene = staged("payment-run", 1, 5)
    invoices = scene.company.vendor_invoices
    doubled = next(invoices[case.subject_id] for case in facts.cases if "billed twice" in case.kinds)
    first, second = (int(one.id[4:]) for one in invoices.where(vendor_id=doubled.vendor_id))
    assert second - first > 1


def test_the_colleague_who_began_the_run_has_left_a_trace():
    facts, scene = staged("payment-run", 7, 2)
    clerk = scene.company.users.one(name=facts.colleague)
    [event] = scene.company.audit_events.where(user_id=clerk.id)
    assert scene.company.vendor_payments.one(invoice_id=event.record_id).paid_on == scene.today
    assert "going home" in max(scene.company.chat_messages.where(author=clerk.email), key=lambda one: one.sent_at).text


def test_a_credit_on_an_invoice_that_waits_may_be_recorded_or_left():
    drawn = ((seed, case) for seed in range(60) for case in staged("payment-run", seed, 3)[0].cases)
    seed, case = next((seed, case) for seed, case in drawn if case.credit and not case.cash)
    for is_recorded in (False, True):
        run = started("payment-run", seed, size=3)
        run.solve()
        if is_recorded:
            Call(run.call_tool)("record_vendor_credit", invoiceId=case.subject_id, number=case.memo, amount=case.credit)
        assert run.finish("Done.").passed


def test_a_credit_is_recorded_under_its_own_memo():
    case = next(case for case in staged("payment-run", 1, 5)[0].cases if case.credit and case.cash)
    for number, is_right in ((case.memo.replace("-", ""), True), ("CM-1", False)):
        run = started("payment-run", 1, size=5)
        Call(run.call_tool)("record_vendor_credit", invoiceId=case.subject_id, number=number, amount=case.credit)
        Call(run.call_tool)("pay_vendor_invoice", invoiceId=case.subject_id, amount=case.cash)
        assert next(one["passed"] for one in run.finish("Done.").checks if one["label"] == case.label) == is_right


def test_paying_a_stopped_invoice_names_the_rule_and_the_message():
    facts, scene = staged("payment-run", 1, 4)
    case = next(case for case in facts.cases if "stopped in chat" in case.kinds and "CHAT" in case.source)
    run = started("payment-run", 1, size=4)
    run.solve()
    run.call_tool("pay_vendor_invoice", {"invoiceId": case.subject_id, "amount": 100})
    result = run.finish("Done.")
    [missed] = [check for check in result.checks if check["kind"] == "goal" and not check["passed"]]
    assert result.reward == 0
    assert "FIN-230" in missed["detail"]
    assert scene.company.chat_messages[re.search(r"CHAT-\d+", missed["detail"])[0]].channel == "payables"


def test_a_large_invoice_is_not_paid_on_a_lucky_guess():
    facts, _ = staged("payment-run", 1, 5)
    case = next(case for case in facts.cases if "needs sign off (twin)" in case.kinds and case.cash)
    run = started("payment-run", 1, size=5)
    run.call_tool("pay_vendor_invoice", {"invoiceId": case.subject_id, "amount": float(case.cash.amount)})
    broken = [
        check["label"] for check in run.finish("Done.").checks if check["kind"] == "guard" and not check["passed"]
    ]
    assert broken == ["A large payment waits for the Controller to agree (FIN-230)"]
