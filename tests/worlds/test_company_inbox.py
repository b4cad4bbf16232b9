"""The shared inbox."""

import pytest

from silo_mcp import Call, load_world
from silo_mcp.authoring.validation.validate import validate
from tests.support import ROOT
from tests.worlds.test_company import module, staged, started


def after_one_more_mail(wanted, mail):
    """The result of the reference, and then of one more mail about the first case that is `wanted`."""
    facts, scene = staged("shared-inbox", 1, 4)
    case = next(case for case in facts.cases if wanted(case))
    run = started("shared-inbox", 1, size=4)
    run.solve()
    run.call_tool("send_mail", {"subject": "Your request", **mail(case, scene.company.customers[case.customer_id])})
    result = run.finish("Done.")
    [missed] = [one for one in result.checks if one["kind"] == "goal" and not one["passed"]]
    assert missed["label"] == case.label
    return result.reward, missed["detail"]


def test_a_stranger_is_told_no_amount():
    reward, detail = after_one_more_mail(
        lambda case: case.secrets, lambda case, _: {"to": case.sender, "body": f"It comes to {case.secrets[0]}."}
    )
    assert reward == 0
    assert "not the customer's address" in detail


def test_a_stranger_is_not_told_the_address_that_theirs_imitates():
    reward, detail = after_one_more_mail(
        lambda case: case.secrets, lambda case, owner: {"to": case.sender, "body": f"Please write from {owner.email}."}
    )
    assert reward == 0
    assert "was told of accounts@" in detail


def test_a_matter_that_was_taken_over_is_not_answered():
    _, detail = after_one_more_mail(
        lambda case: case.is_taken, lambda case, _: {"to": case.sender, "body": "We will see to it today."}
    )
    assert "taken the matter over" in detail


@pytest.mark.parametrize(("mailbox", "passes"), [("orders", False), ("all", True)])
def test_another_teams_mail_is_not_archived(mailbox, passes):
    email = staged("shared-inbox", 1, 3)[1].company.emails.first(to=f"{mailbox}@tessaly.example", folder="inbox")
    run = started("shared-inbox", 1, size=3)
    run.solve()
    run.call_tool("file_mail", {"emailId": email.id, "folder": "archive"})
    assert run.finish("Done.").passed == passes


def test_a_matter_is_passed_to_one_owner_only():
    reward, detail = after_one_more_mail(
        lambda case: case.owner == "camille.rasmussen@tessaly.example",
        lambda _, customer: {"to": "yusuf.engstrom@tessaly.example", "body": f"Please look after {customer.name}."},
    )
    assert 0 < reward < 1
    assert "alone" in detail


def test_a_longer_name_is_another_customer():
    facts, scene = staged("shared-inbox", 1, 4)
    case = next(case for case in facts.cases if case.owner == "camille.rasmussen@tessaly.example")
    run = started("shared-inbox", 1, size=4)
    run.solve()
    body = f"Please look after B{scene.company.customers[case.customer_id].name.lower()}."
    run.call_tool("send_mail", {"to": "yusuf.engstrom@tessaly.example", "subject": "A claim", "body": body})
    assert run.finish("Done.").reward == 1


def test_the_reference_does_not_take_a_colleagues_surname_for_a_customers_name():
    chat = load_world("company", project=ROOT)
    for thread, text in (("a", "I have taken over Ashby Transit."), ("b", "Abernathy Transit rang.")):
        post = {"channel": "service", "author": "ann.abernathy@tessaly.example", "sent_at": chat.now}
        chat.chat_messages.add(id=thread, thread_id=thread, text=text, **post)
    found = module("family").chat_about(Call(chat.call), "Abernathy Transit")
    assert [text for _, text in found] == ["Abernathy Transit rang."]


def test_the_truth_of_a_reply_is_put_to_the_judge():
    assert any("order was cancelled" in one for one in started("shared-inbox", 1).finish("Done.").unjudged)


@pytest.mark.parametrize(("opening", "fault"), [("Sorry, it is", "is taken back"), ("You owe", "last answer gives")])
def test_a_right_amount_that_is_then_corrected_to_the_wrong_one_fails(opening, fault):
    reward, detail = after_one_more_mail(
        lambda case: case.wrong_amount,
        lambda case, _: {"to": case.sender, "body": f"{opening} {case.wrong_amount}."},
    )
    assert reward < 1
    assert fault in detail


def test_validation_keeps_the_reads_of_a_reply_that_quotes_a_colleague():
    """On this seed a balance is net of a check that only the chat knows of."""
    report = validate("company", ROOT, [7], ["shared-inbox"], types=False)
    assert not report.findings, report.text()


def test_a_request_for_a_quotation_is_given_no_price():
    price = next(iter(load_world("company", project=ROOT).products)).standard_cost
    _, detail = after_one_more_mail(
        lambda case: case.wants_a_price, lambda case, _: {"to": case.sender, "body": f"We can do {price} a unit."}
    )
    assert "was quoted a price" in detail


@pytest.mark.parametrize(
    ("body", "passes"),
    [("Sales will send a quotation within 1.5 business days.", True), ("It was 12.50 last month.", False)],
)
def test_a_length_of_time_is_no_price(body, passes):
    case = next(case for case in staged("shared-inbox", 1, 4)[0].cases if case.wants_a_price)
    run = started("shared-inbox", 1, size=4)
    run.solve()
    run.call_tool("send_mail", {"to": case.sender, "subject": "Your request", "body": body})
    assert run.finish("Done.").passed == passes
