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
