"""The review of expense claims."""

from tests.worlds.test_company import staged, started


def test_a_refunded_fare_may_be_rejected_for_any_true_reason_and_no_other():
    facts, _ = staged("expense-review", 1, 4)
    case = next(case for case in facts.cases if "fare refunded" in case.kinds and "over_cap" not in case.rejections)
    for reason in ("not_reimbursable", "other", "over_cap"):
        run = started("expense-review", 1, size=4)
        run.call_tool("reject_expense_claim", {"claimId": case.subject_id, "rejection": reason})
        passed = next(one["passed"] for one in run.finish("Done.").checks if one["label"] == case.label)
        assert passed == (reason != "over_cap")


def test_a_manager_says_nothing_of_a_large_claim_until_asked():
    facts, scene = staged("expense-review", 1, 6)
    company = scene.company
    large = [company.expense_claims[case.subject_id] for case in facts.cases]
    large = [claim for claim in large if claim.total > facts.large]
    assert len(large) > 5
    for claim in large:
        manager = company.users[company.users[claim.employee_id].manager_id]
        assert [one for one in company.chat_messages.where(author=manager.email) if claim.id in one.text] == []
