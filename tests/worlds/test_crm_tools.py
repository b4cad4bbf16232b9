import json
from collections import Counter

import pytest

from silo_mcp import load_world, open_run


@pytest.fixture
def crm():
    world = load_world("crm")
    yield world
    assert not list(world.broken_invariants())


def ok(crm, tool, **arguments):
    outcome = crm.call(tool, arguments)
    assert not outcome.is_error, outcome.output
    return outcome.output


def refused(crm, tool, **arguments):
    return crm.call(tool, arguments).code


def new_deal(crm, amount, **arguments):
    arguments = {"accountId": "ACC-001", "closeDate": "2026-03-31"} | arguments
    return ok(crm, "create_opportunity", name="Trial", amount=amount, **arguments)["id"]


def usd(amount):
    return {"amount": amount, "currency": "USD"}


def test_the_figures_that_the_docs_rely_on(crm):
    assert ok(crm, "get_current_user")["today"] == "2026-03-16"
    users = ok(crm, "list_users")
    assert users["count"] == users["total"]
    people = {user["id"]: (user["name"], user["active"]) for user in users["results"]}
    assert people["USR-001"] == ("Amara Osei", True)
    assert people["USR-003"] == ("Priya Nair", True)
    assert people["USR-004"] == ("Tomas Bergstrom", False)
    pipeline = ok(crm, "pipeline_summary")
    assert pipeline["openCount"] == 40
    assert (pipeline["totalAmount"], pipeline["totalWeightedAmount"]) == (usd(1_065_000), usd(507_500))
    his = ok(crm, "list_opportunities", ownerId="USR-004", status="open")["results"]
    assert [deal["id"] for deal in his] == ["OPP-005", "OPP-028"]


def test_every_default_page_is_under_10_kb(crm):
    for tool in open_run("crm", "TASK-002", store=False).tools:
        if tool["name"].startswith("list_"):
            arguments = {"days": 0} if tool["name"] == "list_stale_deals" else {}
            assert len(json.dumps(ok(crm, tool["name"], **arguments))) < 10_000, tool["name"]


def test_the_weighted_total_is_rounded_once(crm):
    for _ in range(3):
        new_deal(crm, 0.05, ownerId="USR-001")
    assert ok(crm, "pipeline_summary", ownerId="USR-001")["totalWeightedAmount"] == usd(0.02)


def test_the_forecast_takes_its_own_quarter_by_stage(crm):
    for amount, stage in ((100, "prospecting"), (2_000, "proposal"), (30_000, "negotiation")):
        new_deal(crm, amount, ownerId="USR-001", stage=stage)
    new_deal(crm, 7, ownerId="USR-001", stage="negotiation", closeDate="2026-04-01")
    ok(crm, "close_opportunity_won", opportunityId=new_deal(crm, 1, ownerId="USR-001"), finalAmount=400_000)
    ok(crm, "close_opportunity_lost", opportunityId=new_deal(crm, 9, ownerId="USR-001"), reason="price")
    assert ok(crm, "forecast_report", ownerId="USR-001") == {
        "quarter": "2026-Q1",
        "wonAmount": usd(400_000),
        "commitAmount": usd(430_000),
        "bestCaseAmount": usd(432_000),
        "weightedAmount": usd(423_510),
    }


def test_quota_credit_moves_with_a_won_deal(crm):
    def won():
        return Counter({row["userId"]: row["wonAmount"]["amount"] for row in ok(crm, "rep_performance")["results"]})

    start, deal = won(), new_deal(crm, 5_000, ownerId="USR-002")
    ok(crm, "close_opportunity_won", opportunityId=deal)
    assert won() - start == {"USR-002": 5_000}
    ok(crm, "reassign_opportunity", opportunityId=deal, newOwnerId="USR-003")
    assert won() - start == {"USR-003": 5_000}


def test_a_call_ends_the_quiet_and_a_note_does_not(crm):
    def quiet(days):
        rows = ok(crm, "list_stale_deals", days=days, ownerId="USR-004")["results"]
        return {row["opportunityId"]: row["daysQuiet"] for row in rows}.get("OPP-005")

    about = {"subject": "Hello", "relatedType": "opportunity", "relatedId": "opp-005"}
    ok(crm, "log_activity", type="call", occurredOn="2026-03-06", **about)
    ok(crm, "log_activity", type="email", occurredOn="2026-03-01", **about)
    ok(crm, "log_activity", type="note", **about)
    assert (quiet(9), quiet(10)) == (10, None)
    assert refused(crm, "log_activity", type="call", occurredOn="2026-03-17", **about) == "invalid_input"


def test_discounts_replace_each_other_and_a_typed_amount_clears_them(crm):
    deal = new_deal(crm, 999.99)
    assert ok(crm, "apply_discount", opportunityId=deal, percent=15)["amount"] == usd(849.99)
    assert ok(crm, "apply_discount", opportunityId=deal, percent=10)["amount"] == usd(899.99)
    assert ok(crm, "apply_discount", opportunityId=deal, percent=0)["amount"] == usd(999.99)
    ok(crm, "apply_discount", opportunityId=deal, percent=10)
    typed = ok(crm, "update_opportunity", opportunityId=deal, amount=500)
    assert (typed["discountPercent"], typed["listAmount"]) == (0, None)


def test_only_the_approver_decides_and_closing_withdraws_a_request(crm):
    ask = {"opportunityId": new_deal(crm, 1_000), "percent": 15, "approverId": "USR-008"}
    first = ok(crm, "request_discount_approval", **ask)["id"]
    assert refused(crm, "request_discount_approval", **ask) == "conflict"
    assert refused(crm, "decide_approval", approvalId=first, decision="approved") == "not_allowed"
    crm.acting_user_id = "USR-008"
    ok(crm, "decide_approval", approvalId=first, decision="approved")
    assert crm.opportunities[ask["opportunityId"]].amount == 1_000
    assert refused(crm, "request_discount_approval", **ask) == "not_allowed"
    second = ok(crm, "request_discount_approval", **ask | {"approverId": "USR-001"})["id"]
    ok(crm, "close_opportunity_lost", opportunityId=ask["opportunityId"], reason="price")
    assert crm.approvals[second].status == "withdrawn"


def test_a_closed_deal_is_frozen_until_it_is_reopened(crm):
    deal = new_deal(crm, 1_000)
    ok(crm, "close_opportunity_lost", opportunityId=deal, reason="price")
    assert refused(crm, "update_opportunity", opportunityId=deal, amount=5) == "invalid_state"
    assert refused(crm, "close_opportunity_won", opportunityId=deal) == "invalid_state"
    reopened = ok(crm, "reopen_opportunity", opportunityId=deal, stage="proposal", closeDate="2026-04-01")
    assert (reopened["status"], reopened["probability"], reopened["lossReason"]) == ("open", 50, None)


def test_a_lead_is_owned_then_qualified_then_converted_once_and_keeps_its_opt_out(crm):
    details = {"name": "Ida Voss", "company": "Voss Kilns", "state": "OR", "employees": 9, "source": "web"}
    lead = ok(crm, "create_lead", email="Ida@voss.example", **details)["id"]
    terms = {"leadId": lead, "amount": 800, "closeDate": "2026-05-01"}
    assert refused(crm, "qualify_lead", leadId=lead) == "invalid_state"
    assert refused(crm, "assign_lead", leadId=lead, ownerId="USR-004") == "not_allowed"
    ok(crm, "assign_lead", leadId=lead, ownerId="USR-002")
    assert refused(crm, "convert_lead", **terms) == "invalid_state"
    ok(crm, "qualify_lead", leadId=lead)
    ok(crm, "update_lead", leadId=lead, emailOptOut=True)
    made = ok(crm, "convert_lead", **terms)
    assert (made["account"]["domain"], made["contact"]["emailOptOut"]) == ("voss.example", True)
    assert (made["opportunity"]["ownerId"], made["opportunity"]["probability"]) == ("USR-002", 25)
    assert refused(crm, "convert_lead", **terms) == "invalid_state"


def test_a_merge_moves_everything_even_from_a_parent_to_its_subsidiary(crm):
    child = next(account for account in crm.accounts if account.parent_id)
    deal = new_deal(crm, 100, accountId=child.parent_id)
    ok(crm, "close_opportunity_won", opportunityId=deal)
    note = ok(crm, "log_activity", type="note", subject="Hi", relatedType="account", relatedId=child.parent_id)
    survivor = ok(crm, "merge_accounts", duplicateId=child.parent_id, survivorId=child.id)
    assert (survivor["type"], survivor["parentId"]) == ("customer", None)
    assert crm.opportunities[deal].account_id == crm.activities[note["id"]].related_id == child.id
    assert refused(crm, "merge_accounts", duplicateId=child.id, survivorId=child.parent_id) == "invalid_state"


def test_a_rep_changes_only_their_own_records(crm):
    mine = new_deal(crm, 100, ownerId="USR-002")
    crm.acting_user_id = "USR-002"
    ok(crm, "set_opportunity_stage", opportunityId=mine, stage="proposal")
    assert refused(crm, "reassign_opportunity", opportunityId="OPP-005", newOwnerId="USR-002") == "not_allowed"
    assert refused(crm, "set_quota", userId="USR-002", quarter="2026-Q1", amount=1) == "not_allowed"
    assert refused(crm, "merge_accounts", duplicateId="ACC-001", survivorId="ACC-002") == "not_allowed"
