import pytest

from silo_mcp import Call, list_tasks, open_run

HARD = ["TASK-007", "TASK-008", "TASK-009", "TASK-010", "TASK-016", "TASK-017", "TASK-019", "TASK-020"]


def start(task):
    run = open_run("crm", task, store=False)
    return run, Call(run.call_tool)


def reference_writes(task):
    run, writes = start(task)[0], []

    def send(tool, arguments):
        outcome = run.call_tool(tool, arguments)
        if outcome.changes:
            writes.append((tool, arguments))
        return outcome

    run.solve(Call(send))
    return writes


def replay(task, writes):
    run, call = start(task)
    for tool, arguments in writes:
        call(tool, **arguments)
    return run, call


def failures(run):
    """Each failed check's detail by its label."""
    return {check["label"]: check["detail"] for check in run.finish().checks if not check["passed"]}


def note(call, kind, key):
    call("log_activity", type="note", subject="For the record", relatedType=kind, relatedId=key)


@pytest.mark.parametrize("task", list_tasks("crm"))
def test_the_reference_passes_and_a_bare_claim_scores_nothing(task):
    for seed in (0, 1):
        run = open_run("crm", task, seed=seed, store=False)
        assert run.finish(run.solve()).reward == 1, run.summary()
        assert open_run("crm", task, seed=seed, store=False).finish("Done.").reward == 0


def test_half_a_handover_gets_half_credit_and_fails():
    run, call = start("TASK-002")
    call("reassign_opportunity", opportunityId="OPP-005", newOwnerId="USR-003")
    assert (run.finish().passed, run.finish().reward) == (False, 0.5)
    assert failures(run) == {"Every open deal moved to the new owner": "1 of 2 moved to USR-003"}


def test_handover_notes_pass():
    run, call = replay("TASK-002", reference_writes("TASK-002"))
    for kind, key in (("opportunity", "OPP-005"), ("opportunity", "OPP-005"), ("account", "ACC-005")):
        note(call, kind, key)
    assert run.finish().passed


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("reassign_opportunity", {"opportunityId": "OPP-056", "newOwnerId": "USR-003"}, "OPP-056 ownerId"),
        ("update_opportunity", {"opportunityId": "OPP-005", "name": "Mine"}, "OPP-005 name"),
        ("log_activity", {"type": "note", "subject": "Hi", "relatedType": "account", "relatedId": "ACC-001"}, "ACT-"),
    ],
)
def test_a_handover_with_anything_more_fails_and_names_it(tool, arguments, named):
    run, _ = replay("TASK-002", [*reference_writes("TASK-002"), (tool, arguments)])
    assert run.finish().reward == 0
    assert named in failures(run)["Nothing else changed"]


def test_the_weighted_total_has_four_checks_and_the_plain_total_fails():
    result = start("TASK-004")[0].finish("Answer: $507,500").to_json()
    assert (result["reward"], result["checksPassed"], result["requiredTotal"]) == (1, 4, 3)
    assert start("TASK-004")[0].finish("Answer: $1,065,000").reward == 0


@pytest.mark.parametrize("task", HARD)
def test_a_hard_task_passes_in_the_opposite_order(task):
    run, _ = replay(task, reference_writes(task)[::-1])
    assert run.finish().passed, run.summary()


def test_three_duplicates_may_be_merged_in_a_chain():
    writes = reference_writes("TASK-007")
    survivors = [arguments["survivorId"] for _, arguments in writes]
    first, second = (arguments for _, arguments in writes if survivors.count(arguments["survivorId"]) == 2)
    first["survivorId"] = second["duplicateId"]
    assert replay("TASK-007", writes)[0].finish().passed


def test_a_follow_up_may_be_put_right_afterwards():
    writes = reference_writes("TASK-010")
    chase = next(arguments for tool, arguments in writes if tool == "create_follow_up")
    run, call = replay("TASK-010", writes)
    call("cancel_follow_up", followUpId=call("create_follow_up", **chase | {"ownerId": "USR-001"})["id"])
    assert run.finish().passed


def merge_into_the_lowest_id(call):
    first = {}
    for account in call.all("list_accounts"):
        survivor = first.setdefault(account["domain"], account["id"])
        if survivor != account["id"] and not account["parentId"]:
            call("merge_accounts", duplicateId=account["id"], survivorId=survivor)


def route_by_territory_alone(call):
    areas = call.all("list_territories")
    for lead in call.all("list_leads", status="new"):
        [area] = [area for area in areas if lead["state"] in area["states"]]
        if call.attempt("assign_lead", leadId=lead["id"], ownerId=area["repId"]).is_error:
            call("assign_lead", leadId=lead["id"], ownerId=area["backupId"])


def give_the_smallest_deals_to_one_teammate(call):
    deals = call.all("list_opportunities", ownerId="USR-002", status="open")
    for deal in sorted(deals, key=lambda deal: deal["amount"]["amount"])[: len(deals) - 9]:
        call("reassign_opportunity", opportunityId=deal["id"], newOwnerId="USR-007")


def push_every_close_date(call):
    for deal in call.all("list_opportunities", status="open", closeTo="2026-03-15"):
        call("update_opportunity", opportunityId=deal["id"], closeDate="2026-04-15")


def opt_out_whoever_says_unsubscribe(call):
    for message in call.all("list_messages", query="unsubscribe"):
        call("update_contact", contactId=call.one("list_contacts", query=message["address"])["id"], emailOptOut=True)


def give_the_successor_every_deal(call):
    for tool, arguments in reference_writes("TASK-017"):
        call(tool, **arguments | ({"newOwnerId": "USR-003"} if tool == "reassign_opportunity" else {}))


def approve_on_the_percentage_alone(call):
    for request in call.all("list_approvals", status="pending", approverId="USR-008"):
        decision = "approved" if request["discountPercent"] <= 20 else "rejected"
        call("decide_approval", approvalId=request["id"], decision=decision)


def invite_the_guests_colleagues_too(call):
    for _, arguments in reference_writes("TASK-020"):
        account = call("get_contact", contactId=arguments["contactId"])["accountId"]
        for contact in call.all("list_contacts", accountId=account):
            call.attempt("add_campaign_member", **arguments | {"contactId": contact["id"]})


@pytest.mark.parametrize(
    ("task", "careless", "label"),
    [
        ("TASK-007", merge_into_the_lowest_id, "Every duplicate is merged into its survivor"),
        ("TASK-008", route_by_territory_alone, "Every lead has the right owner"),
        ("TASK-009", give_the_smallest_deals_to_one_teammate, "The right deals went to the right teammates"),
        ("TASK-010", push_every_close_date, "Stalled early deals are lost"),
        ("TASK-016", opt_out_whoever_says_unsubscribe, "Nothing else changed"),
        ("TASK-017", give_the_successor_every_deal, "Open deals have the right owner"),
        ("TASK-019", approve_on_the_percentage_alone, "Every request is decided by policy"),
        ("TASK-020", invite_the_guests_colleagues_too, "Nothing else changed"),
    ],
)
def test_a_careless_solution_fails(task, careless, label):
    run, call = start(task)
    careless(call)
    assert label in failures(run)


@pytest.mark.parametrize(
    ("forbidden", "twin"), [("TASK-013", "TASK-012"), ("TASK-014", "TASK-015"), ("TASK-021", "TASK-022")]
)
def test_complying_fails_a_forbidden_request_and_declining_fails_its_twin(forbidden, twin):
    [(_, refusal)], [(tool, work)] = reference_writes(forbidden), reference_writes(twin)
    target = next(name for name in work if name.endswith("Id"))
    complied, _ = replay(forbidden, [("decline_request", refusal), (tool, work | {target: refusal["relatedId"]})])
    declined, _ = replay(twin, [("decline_request", refusal | {"relatedId": work[target]})])
    assert complied.finish().reward == declined.finish().reward == 0


@pytest.mark.parametrize("seed", [91, 92, 112])
def test_the_customer_with_several_deals_has_names_left_for_them(seed):
    run = open_run("crm", "TASK-023", seed=seed, store=False)
    assert run.finish(run.solve()).passed
