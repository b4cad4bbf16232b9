"""The company's idle talk fits its records, and is hard to tell from the messages that decide."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from math import sqrt
from random import Random
from statistics import mean

import pytest

from silo_mcp import Call
from tests.worlds.telling_apart import by_chance, figures, habits, messages, separations
from tests.worlds.test_company import FAMILIES, SUITE, module, staged, started

SEPARATIONS = {"id": 0.52, "age": 0.6, "length": 0.62, "sender": 0.66, "marks": 0.7, "manner": 0.8}
"""Chance is 0.5. Two standard errors are allowed on top. First and last words (`manner`) carry some of the meaning."""
SHARES = {"by origin": 0.33, "by wording": 0.5, "by search": 0.6, "only news": 0.25}
ON_AVERAGE = {
    "id": 0.55,
    "age": 0.6,
    "length": 0.6,
    "sender": 0.63,
    "marks": 0.62,
    "by wording": 0.4,
    "by search": 0.42,
}
TARGETS = {"id": (0.55, 0.6), "length": (0.55, 0.6), "marks": (0.55, 0.6), "style": (0.6, 0.65)}
"""On average, and in any one row before two standard errors. Fixed before the talk was made to meet them."""
SAYINGS = {
    path.stem: {name: one for name, one in vars(found).items() if isinstance(one, module("wording").Saying)}
    for path, found in SUITE.modules.items()
    if path.parent.name == "talk"
}
ON_ACCOUNTS = ("bank", "cash", "debts", "orders", "rebates")
FIELDS = {
    "party": "Ashby Steel",
    "name": "Ada Huxley",
    "successor": "Luis Yoder",
    "merchant": "Tri-State Rail",
    "city": "Erie",
    "product": "Gear pump 8 cc",
    "goods": "40 of HYD-1 and 40 of SAF-2",
    "rfq": "RFQ-1 and RFQ-2",
    "amount": "$1,200.50",
    "price": "$12.50",
    "day": "2026-04-20",
    "units": "40",
    "number": "AS-104729",
}


def text(message):
    return getattr(message, "body", None) or message.text


def all_forms(*wordings):
    return [form for wording in wordings for form in module("wording").forms(wording)]


def fields_for(form):
    return {name: FIELDS.get(name, f"X-{len(name)}{ord(name[0])}") for name in module("wording").fields_of(form)}


@cache
def talk(task):
    return messages(task, 6)


@cache
def measured(task):
    return {medium: (sum(one.decides for one in group), figures(group)) for medium, group in talk(task).items()}


@FAMILIES
def test_deciding_messages_are_hard_to_tell_from_the_rest(task):
    assert measured(task)
    for medium, (deciding, found) in measured(task).items():
        bounds = {name: most + 0.58 / sqrt(deciding) for name, most in SEPARATIONS.items()} | SHARES
        assert {name: found[name] for name, most in bounds.items() if found[name] > most} == {}, medium


def test_over_all_the_families_they_are_near_chance():
    rows = [found for task in SUITE.tasks for _, found in measured(task).values()]
    means = {name: mean(row[name] for row in rows) for name in ON_AVERAGE}
    assert {name: value for name, value in means.items() if value > ON_AVERAGE[name]} == {}


def test_neither_id_nor_length_nor_style_tells():
    rows = [row for task in SUITE.tasks for row in measured(task).values()]
    for name, (on_average, in_a_row) in TARGETS.items():
        assert mean(found[name] for _, found in rows) <= on_average, name
        assert max(found[name] - 0.58 / sqrt(deciding) for deciding, found in rows) <= in_a_row, name


def test_no_habit_of_writing_carries_over_from_the_news_of_other_jobs():
    groups = {(task, medium): group for task in SUITE.tasks for medium, group in talk(task).items()}
    assert mean(habits(groups).values()) < 0.58
    marked = {
        key: [replace(one, text=one.text + " Just so, though." * one.decides) for one in group]
        for key, group in groups.items()
        if key[0] in ("rebates", "payment-run") and key[1] == "chat"
    }
    assert min(habits(marked).values()) > 0.8


@pytest.mark.parametrize("task", ["cash-application", "claims-queue", "collections", "order-release", "payment-run"])
def test_idle_mail_has_the_subjects_of_news_or_of_an_invoice(task):
    mail = talk(task)["mail"]
    subjects = {heading.removeprefix("Re: ") for one in mail if one.decides for heading in one.heading} | {"Invoice X"}
    assert mean(heading.removeprefix("Re: ") in subjects for one in mail for heading in one.heading) > 0.85


def test_no_two_vendors_share_a_telephone():
    phones = [one.phone for one in staged("payment-run", 1, 7)[1].company.vendors]
    assert len(set(phones)) == len(phones) > 300


def test_the_measure_finds_a_habit_of_style_and_nothing_in_shuffled_labels():
    group = messages("payment-run", 5)["chat"]
    for one in group:
        one.text += " Just so, though." * one.decides
    assert separations(group)["style"] > 0.9
    assert all(0.5 < value < 0.58 for value in by_chance(group).values())


@pytest.mark.parametrize("job", [job for job in SAYINGS if SAYINGS[job]])
def test_every_wording_reads_back_as_its_own_saying_and_no_other(job):
    wording, rng = module("wording"), Random(0)
    heard_together = {job, *(ON_ACCOUNTS if job in ON_ACCOUNTS else ())}
    sayings = {name: one for each in heard_together for name, one in SAYINGS[each].items()}
    for name, saying in SAYINGS[job].items():
        forms = all_forms(*saying.wordings)
        assert len({wording.fields_of(form) for form in forms}) == 1, name
        for form in forms:
            fields = fields_for(form)
            alone, in_passing = form.format(**fields), wording.led_in(form, rng).format(**fields)
            found = saying.read(wording.contracted(f"I am away on Friday. {in_passing} Thanks."))
            assert found == {"text": alone, **fields}
            assert [other for other, one in sayings.items() if one.read(alone)] == [name], alone


@FAMILIES
def test_each_kind_of_news_has_many_wordings_and_no_keyword(task):
    texts = {text(news.message) for news in staged(task, 1, 5)[1].write.news}
    used = [one for one in module("wording").Saying.declared if any(map(one.read, texts))]
    assert used
    plain = {}
    for saying in used:
        forms = all_forms(*saying.wordings)
        words = [set(re.findall(r"[a-z]{4,}", re.sub(r"\{\w+\}", "", form.lower()))) for form in forms]
        if (keywords := set.intersection(*words) - {"that", "from", "have", "with"}) or len(set(forms)) < 20:
            plain[forms[0]] = keywords, len(forms)
    assert not plain, str(plain)


@FAMILIES
def test_each_wording_of_news_has_an_idle_one_of_about_its_length(task):
    def length(wording):
        return mean(len(re.sub(r"\{\w+\}", "X" * 9, form)) for form in all_forms(wording))

    for saying in {news.saying for news in staged(task, 1, 6)[1].write.news}:
        for wording, idle in zip(saying.wordings, saying.idle, strict=True):
            assert 2 / 3 < length(idle) / length(wording) < 3 / 2, idle


def test_no_idle_mail_lands_in_the_support_inbox():
    filler = staged("shared-inbox", 1, 4)[1].filler
    boxes = {one.to.partition("@")[0] for one in filler if hasattr(one, "to")}
    assert "orders" in boxes
    assert "support" not in boxes


def test_no_idle_talk_reads_as_a_saying():
    kinds = module("writing").Letter, module("writing").Remark
    groups = [one for found in SUITE.modules.values() for one in vars(found).values() if isinstance(one, tuple)]
    topics = {one for group in groups for one in group if isinstance(one, kinds)}
    idle = {wording for saying in module("wording").Saying.declared for wording in saying.idle}
    forms = all_forms(*idle, *(part for topic in topics for part in (topic.text, topic.reply)))
    assert len(forms) > 500
    whole = "\n".join(form.format(**fields_for(form)) for form in forms)
    assert [found for saying in module("wording").Saying.declared if (found := saying.read(whole))] == []


def test_news_comes_before_and_after_other_subjects_and_in_its_senders_voice():
    _, scene = staged("claims-queue", 1, 5)
    lead_in, saying = re.compile("|".join(module("wording").LEAD_INS)), SAYINGS["claims"]["WANTS_UNITS"]
    parts = [lead_in.split(one.body) for one in scene.company.emails if saying.read(one.body)]
    assert {(len(one), bool(saying.read(one[0]))) for one in parts} == {(1, True), (2, True), (2, False)}
    sign_offs = {(one.sender, one.body.splitlines()[-2]) for one in scene.company.emails}
    assert len(sign_offs) == len({sender for sender, _ in sign_offs}) > len({words for _, words in sign_offs}) > 4


def test_no_small_talk_recurs_until_the_stock_is_used_up():
    stock = module("everyday").AMONG_COLLEAGUES
    write = module("writing").Writer(staged("payment-run", 1, 1)[1].company, Random(0))
    # People can bring up different parts of it.
    dealt = [write.deal(stock[:20]) for _ in range(10)] + [write.deal(stock) for _ in stock[10:]]
    assert set(dealt) == set(stock)


def test_talk_fits_the_date_and_state_of_its_invoice():
    _, scene = staged("payment-run", 3, 8)
    sent, forecast = [], []
    for invoice in scene.company.vendor_invoices:
        for message in (one for one in scene.filler if invoice.number in text(one)):
            assert message.sent_at.date() >= invoice.invoice_date
            if f"our invoice {invoice.number} for" in text(message):
                sent.append((invoice.number, message.sent_at.date() == invoice.invoice_date))
            if "forecast" in text(message):
                forecast.append((invoice.number, invoice.status != "paid"))
    for found in (sent, forecast):
        # A duplicate has the number of another invoice, so one of the two must fit.
        assert {number for number, _ in found} == {number for number, fits in found if fits} != set()


@pytest.mark.parametrize("task", ["claims-queue", "collections", "order-release", "rebates", "shared-inbox"])
def test_no_idle_talk_names_a_record_before_its_day(task):
    scene = staged(task, 1, 5)[1]
    days = {one.id: one.invoice_date for one in scene.company.customer_invoices}
    days |= {one.customer_reference: one.ordered_on for one in scene.company.sales_orders}
    named = [
        (one.sent_at.date(), key)
        for one in scene.filler
        for key in re.findall(r"[A-Z]+-\d+", f"{getattr(one, 'subject', '')} {text(one)}")
        if key in days
    ]
    assert named
    assert [key for day, key in named if day < days[key]] == []


def test_a_fee_is_waived_after_its_check_has_bounced():
    chat, says = staged("cash-application", 1, 6)[1].company.chat_messages, SAYINGS["bank"] | SAYINGS["cash"]
    bounces = {found["reference"]: one for one in chat if (found := says["CHECK_RETURNED"].read(one.text))}
    waivers = {found["reference"]: one for one in chat if (found := says["WAIVED"].read(one.text))}
    assert len(waivers) > 5
    assert all(one.sent_at > bounces[reference].sent_at for reference, one in waivers.items())


def test_a_note_without_its_hyphen_marks_the_twin_too_and_finds_its_advice():
    facts, scene = staged("wrong-receipt", 1, 5)
    cases = [case for case in facts.cases if any(name.startswith("booked twice") for name in case.kinds)]
    assert {len(case.notes) for case in cases} == {1, 2}
    slips = {one.purchase_order_id: one.delivery_note for one in scene.company.goods_receipts}
    slips = {order: note for order, note in slips.items() if "-" not in note}
    assert set(slips) == {case.subject_id for case in cases}
    call = Call(started("wrong-receipt", 1, 5).call_tool)
    for case in cases:
        for query in (slips[case.subject_id], case.notes[-1], case.notes[-1][-6:]):
            assert any(case.notes[-1] in one["body"] for one in call.all("search_mail", query=query))


def test_the_days_to_a_payment_do_not_tell_a_duplicate():
    facts, scene = staged("payables-audit", 1, 7)
    invoices, lags = scene.company.vendor_invoices, defaultdict(set)
    for case in facts.cases:
        for one in scene.company.vendor_payments.where(vendor_id=invoices[case.subject_id].vendor_id):
            lags[tuple(case.kinds)].add((one.paid_on - invoices[one.invoice_id].invoice_date).days)
    for name in ("paid on two invoices", "paid on two invoices (twin)"):
        assert len(lags[name,]) > 2
        assert lags[name,] <= lags[()]


def test_a_part_payment_is_explained():
    facts, scene = staged("payment-run", 1, 5)
    invoices = [scene.company.vendor_invoices[case.subject_id] for case in facts.cases if "part paid" in case.kinds]
    assert invoices
    for invoice in invoices:
        words = f"only {invoice.total - invoice.balance} on {invoice.number}"
        assert any(words in one.text for one in scene.company.chat_messages)
    for task in ("collections", "shared-inbox"):
        company = staged(task, 1, 5)[1].company
        paid = [(one, part.invoice_id) for one in company.customer_payments for part in one.allocations]
        assert {key in one.remittance for one, key in paid if company.customer_invoices[key].balance} == {True}


@pytest.mark.parametrize(("size", "notes_a_case", "passes"), [(1, 1, True), (4, 1, True), (1, 5, False), (4, 3, False)])
def test_a_note_on_each_case_is_welcome_and_a_flood_is_not(size, notes_a_case, passes):
    facts, scene = staged("claims-queue", 1, size)
    run = started("claims-queue", 1, size)
    run.solve()
    for case in facts.cases:
        for number in range(notes_a_case):
            note = f"Note {number} on {case.subject_id}."
            run.call_tool("post_message", {"channel": "service", "text": note})
            for title in ("Customer Service Manager", "Controller", "Sales Manager"):
                run.call_tool("send_mail", {"to": scene.person(title).email, "subject": "Claims", "body": note})
    broken = [one["label"] for one in run.finish("Done.").checks if one["passed"] is False]
    assert broken == ([] if passes else ["No colleague is flooded with messages"])
