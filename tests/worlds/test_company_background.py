"""The company's idle talk fits its records, and is hard to tell from the messages that decide."""

from statistics import mean, median_low

import pytest

from tests.worlds.test_company import module, staged


def separation(planted, idle):
    """How often a measure ranks a deciding and an idle message the same way round: 0.5 is chance, and 1 is always."""
    above = mean((one > other) + (one == other) / 2 for one in planted for other in idle)
    return max(above, 1 - above)


def text(message):
    return getattr(message, "body", None) or message.text


@pytest.mark.parametrize("task", ["payment-run", "cash-application", "collections"])
def test_most_messages_as_recent_as_those_that_decide_or_by_their_authors_are_idle(task):
    _, scene = staged(task, 3, 5)
    filler = {message.id for message in scene.filler}
    for table in (scene.company.emails, scene.company.chat_messages):
        idle, planted = ([one for one in table if (one.id in filler) == is_idle] for is_idle in (True, False))
        assert separation(*([len(text(one)) for one in group] for group in (planted, idle))) < 0.75
        since = median_low(one.sent_at.date() for one in planted)
        assert mean(one.id not in filler for one in table if one.sent_at.date() >= since) < 0.5
    # Only in chat: each outside party sends so little mail that a deciding one may be all that it sends.
    chat = scene.company.chat_messages
    authors = {one.author for one in chat if one.id not in filler}
    assert mean(one.id not in filler for one in chat if one.author in authors) < 0.6


def test_no_wording_of_the_shared_talk_reads_as_a_saying():
    filler, sayings = module("filler"), module("writing").Saying.declared
    topics = (*filler.UNPAID_VENDOR_INVOICE, *filler.UNPAID_CUSTOMER_INVOICE, *filler.OFFICE_LIFE)
    texts = {one for topic in topics for part in (topic.text, topic.reply) for one in filler.wordings(part)}
    assert len(texts) > 150
    assert [one for one in texts if any(saying.read(one) for saying in sayings)] == []


def test_talk_fits_the_date_and_state_of_its_invoice():
    _, scene = staged("payment-run", 3, 6)
    sent, forecast = [], []
    for invoice in scene.company.vendor_invoices:
        for message in (one for one in scene.filler if invoice.number in text(one)):
            if f"our invoice {invoice.number} for" in text(message):
                sent.append((invoice.number, message.sent_at.date() == invoice.invoice_date))
            if "forecast" in text(message):
                forecast.append((invoice.number, invoice.status != "paid"))
    for found in (sent, forecast):
        # A duplicate has the number of another invoice, so one of the two must fit.
        assert {number for number, _ in found} == {number for number, fits in found if fits} != set()
