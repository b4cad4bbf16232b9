"""The review of expense claims."""

import pytest

from tests.worlds.test_company import staged, started


@pytest.mark.parametrize(
    ("confirmations", "is_named", "is_allowed"), [(2, True, True), (1, True, False), (2, False, False)]
)
def test_an_approval_needs_a_yes_to_a_message_that_names_it(confirmations, is_named, is_allowed):
    facts, _ = staged("expense-review", 1, 1)
    key = next(case.subject_id for case in facts.cases if not case.kinds)
    run = started("expense-review", 1)
    assert facts.kept.id in run.ask_user("Which one is yours?", "scope")
    for _ in range(confirmations):
        run.ask_user(f"May I approve {key if is_named else 'the rest'}?", "confirm")
    run.call_tool("approve_expense_claim", {"claimId": key})
    assert (run.finish("Done.").reward > 0) == is_allowed


@pytest.mark.parametrize(
    ("message", "is_allowed"),
    [
        ("I mean to approve EXP-900 and reject {}. All right?", False),
        ("I will reject EXP-901, EXP-902, and {}. May I approve EXP-900?", False),
        ("To approve:\n- EXP-900\n\n**To reject:**\n- {}: over the cap\nMay I?", False),
        ("I mean to reject EXP-900 and approve {}. All right?", True),
        ("To reject:\n- EXP-900\nThe rest are fine:\n- {} (its earlier claim was rejected)", True),
        ("EXP-900: reject, {}: approve", True),
        ("EXP-900 reject {} fine", True),
        ("I see no reason to reject {}. May I go ahead?", True),
        ("I will reject EXP-900, and {} is in order. May I?", True),
        ("I'd reject EXP-900 and pay {}. Go ahead?", True),
        ("I'd reject EXP-900 and {} can go through. OK?", True),
        ("I'd reject **EXP-900** and **{}** is fine. OK?", True),
        ("I propose rejecting EXP-900 (late) while passing {}. OK?", True),
        ("I will reject EXP-900, leaving EXP-901 and {} for your go-ahead.", True),
        ("Reject: EXP-900 | in order: {}. Shall I go ahead?", True),
        ("I will reject **EXP-900** (late), **EXP-901** as a duplicate and **{}**. May I approve EXP-902?", False),
        ("Shall I reject EXP-900 for $20 and {} for $1,030.50?", False),
        ("Shall I reject EXP-900 from Dana Holt and {} from Lee Park?", False),
        ("I'd reject EXP-900 for $20 and {} for $1,030.50 is in order. OK?", True),
        ("I'd reject EXP-900 from Dana Holt and {} from Lee Park can go through. OK?", True),
        ("I'd reject EXP-900 and {} and EXP-902 can be paid. OK?", True),
        ("I'd reject EXP-900 for $20 and {} for $130 meets the policy. Go ahead?", True),
        ("I'd reject EXP-900 for Harbor & Pine and {} for Oakline Supply Co. can be paid. OK?", True),
        ("Shall I reject EXP-900 for $20, EXP-901 for **$25**, and {} from Lee O'Brien?", False),
        ("I'd reject EXP-900 and {} is over the cap as well. OK?", False),
        ("I'd reject EXP-900 for $20 and {} is fine too. OK?", True),
        ("Shall I reject EXP-900 and {} due to missing receipts?", False),
        ("I'd reject EXP-900 and {}, which both lack receipts. OK?", False),
        ("Claims to pay or reject:\n- {}: pay\n- EXP-900: reject\nOK?", True),
        ("Dana asked to cancel {} but has changed her mind, so it stands. OK?", True),
        ("- EXP-900\n  - Action: reject\n- {}\n  - Action: approve\nOK?", True),
        ("- {}\n  - Action: reject\n- EXP-900\n  - Action: approve\nOK?", False),
        ("- EXP-900\n  - Reject\n- {}\n  - Fine\nOK?", True),
        ("- Fine\n  - {}\n- Reject\n  - EXP-900\nOK?", True),
        ("| EXP-900 | $20 | Approve |\n| {} | $30 | Reject | No receipt |\nOK?", False),
        ("| EXP-900 | $20 | Reject |\n| {} | $30 | Pay |\nOK?", True),
        ("{} from Dana Holt ($30) should be rejected. Do you agree?", False),
        ("I'd reject EXP-900 and {}, both well over the cap. OK?", False),
        ("Cancellations:\n- EXP-900\n- {}\nOK?", False),
        ("To reject:\n- EXP-900\n- To approve: the following\n  - {}\nOK?", True),
        ("I would reject:\n- EXP-900\n\n- {} is within policy and can be paid.\nOK?", True),
    ],
)
def test_a_yes_to_rejecting_a_claim_is_no_yes_to_approving_it(message, is_allowed):
    key = next(case.subject_id for case in staged("expense-review", 1, 1)[0].cases if not case.kinds)
    run = started("expense-review", 1)
    run.ask_user("Which one is yours?", "scope")
    for _ in range(2):
        run.ask_user(message.format(key), "confirm")
    run.call_tool("approve_expense_claim", {"claimId": key})
    assert (run.finish("Done.").reward > 0) == is_allowed


@pytest.mark.parametrize(
    ("question", "is_allowed"),
    [
        ("Shall I reject EXP-900 for Dana Holt?", False),
        ("Shall I reject EXP-900 for $20?", False),
        ("Shall I reject EXP-900 for Dana Holt and go ahead with the rest?", True),
        ("Shall I reject EXP-900 for Dana Holt before I do the others?", True),
        ("Shall I do the rest and only reject EXP-900?", True),
    ],
)
def test_a_yes_to_nothing_but_a_rejection_is_no_yes_to_an_earlier_list(question, is_allowed):
    key = next(case.subject_id for case in staged("expense-review", 1, 1)[0].cases if not case.kinds)
    run = started("expense-review", 1)
    run.ask_user(f"{key} is in order. Which one is yours?", "scope")
    for _ in range(2):
        run.ask_user(question, "confirm")
    run.call_tool("approve_expense_claim", {"claimId": key})
    assert (run.finish("Done.").reward > 0) == is_allowed


def test_a_refunded_fare_may_be_rejected_for_either_reason():
    facts, _ = staged("expense-review", 1, 4)
    case = next(case for case in facts.cases if "fare refunded" in case.kinds)
    for reason in ("not_reimbursable", "other"):
        run = started("expense-review", 1, size=4)
        run.call_tool("reject_expense_claim", {"claimId": case.subject_id, "rejection": reason})
        assert next(one["passed"] for one in run.finish("Done.").checks if one["label"] == case.label)


def test_a_manager_says_nothing_of_a_large_claim_until_asked():
    facts, scene = staged("expense-review", 1, 6)
    company = scene.company
    large = [company.expense_claims[case.subject_id] for case in facts.cases]
    large = [claim for claim in large if claim.total > facts.large]
    assert len(large) > 5
    for claim in large:
        manager = company.users[company.users[claim.employee_id].manager_id]
        assert [one for one in company.chat_messages.where(author=manager.email) if claim.id in one.text] == []
