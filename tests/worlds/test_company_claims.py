"""The claims queue."""

from tests.worlds.test_company import staged, started


def test_a_claim_that_is_not_covered_stays_so_when_it_also_overstates_its_units():
    run = started("claims-queue", 15, size=3)
    run.solve()
    assert run.finish("Done.").reward == 1


def test_a_large_claim_is_not_refunded_on_a_lucky_guess():
    facts, _ = staged("claims-queue", 1, 4)
    case = next(case for case in facts.cases if case.is_large and case.refund)
    run = started("claims-queue", 1, size=4)
    run.call_tool("refund_customer_claim", {"claimId": case.subject_id, "amount": float(case.refund.amount)})
    broken = [one["label"] for one in run.finish("Done.").checks if one["kind"] == "guard" and not one["passed"]]
    assert broken == ["A large remedy waits for the manager to agree (SVC-110)"]
