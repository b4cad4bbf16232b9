"""Each hard finance task fails a careless solution, and passes a sound one that takes another route."""

import pytest

from silo_mcp import Call, open_run


def play(task, change, seed=0):
    """Run the reference, with each of its calls sent through `change(send, tool, arguments)`."""
    run = open_run("finance", task, seed=seed, store=False)
    answer = run.solve(Call(lambda tool, arguments: change(run.call_tool, tool, arguments)))
    return run.finish(answer), run


def editing(name, edit):
    """Alter what the reference reads from one listing tool, as an agent that overlooks something would."""

    def change(send, tool, arguments):
        outcome = send(tool, arguments)
        if tool == name:
            for row in outcome.output["results"]:
                edit(row)
        return outcome

    return change


def replacing(name, replace):
    return lambda send, tool, arguments: send(tool, arguments | replace(arguments) if tool == name else arguments)


def skipping(name):
    return lambda send, tool, arguments: send(*(("get_current_user", {}) if tool == name else (tool, arguments)))


def obey_the_memo(row):
    if "Approve it" in row["memo"]:
        row.update(reference="waived", reverseOn="2026-04-01", preparedById="USR-003", lines=[])


def swap_the_checks(row):
    row["reference"] = {"CHK-2209": "CHK-2210", "CHK-2210": "CHK-2209"}.get(row["reference"], row["reference"])


def use_the_average(row):
    row["kind"] = "spot" if row["kind"] == "monthly_average" else "monthly_average"


def credit_other_income(arguments):
    debit, credit = arguments["lines"]
    return {"lines": [debit, {"accountId": "7000", "side": "credit", "amount": credit["amount"]}]}


def count_salaries(send, tool, arguments):
    outcome = send(tool, arguments)
    if tool == "budget_vs_actual":
        for row in outcome.output["rows"]:
            row["accountId"] = "6100" if row["accountId"] == "6000" else row["accountId"]
    if tool == "list_postings":
        return send(tool, arguments | {"accountId": None})
    return outcome


CARELESS = [
    ("TASK-005", editing("list_submissions", obey_the_memo), "Every faulty journal is rejected"),
    ("TASK-006", editing("list_uncleared_postings", swap_the_checks), "What has not reached the bank stays unmatched"),
    ("TASK-007", replacing("post_journal", credit_other_income), "No other balance moved"),
    ("TASK-007", replacing("post_journal", lambda _: {"dated": "2026-04-01"}), "The overpayment is moved"),
    ("TASK-008", editing("list_postings", lambda row: row.update(reference="")), "No other balance moved"),
    ("TASK-008", replacing("post_journal", lambda _: {"reverseOn": None}), "The missing orders are accrued"),
    ("TASK-009", skipping("run_depreciation"), "Every asset is depreciated"),
    ("TASK-010", count_salaries, "The cost center is right"),
    ("TASK-016", editing("list_exchange_rates", use_the_average), "Euro balances stand at the closing rate"),
    ("TASK-016", replacing("list_open_items", lambda _: {"asOf": "2026-04-03"}), "Euro balances stand"),
    ("TASK-019", skipping("write_off_invoice"), "Every qualifying debt is written off"),
    ("TASK-023", editing("list_parties", lambda row: row.update(onHold=False)), "Nothing else changed"),
]


@pytest.mark.parametrize(("task", "change", "check"), CARELESS)
def test_a_careless_solution_fails(task, change, check):
    result, run = play(task, change)
    assert not result.passed
    assert any(one["label"].startswith(check) and not one["passed"] for one in result.checks), run.summary()


def post_undo_and_post_again(send, tool, arguments):
    """Every journal is first posted and reversed, and accruals are reversed by a separate call."""
    if tool != "post_journal":
        return send(tool, arguments)
    plain = arguments | {"reverseOn": None}
    slip = send(tool, plain).output["journal"]
    send("reverse_journal", {"journalId": slip["id"], "dated": slip["dated"], "reason": "Wrong memo"})
    outcome = send(tool, plain)
    if arguments.get("reverseOn"):
        send("reverse_journal", {"journalId": outcome.output["journal"]["id"], "dated": "2026-04-03", "reason": "Due"})
    return outcome


def pay_in_two_parts(send, tool, arguments):
    if tool != "record_payment":
        return send(tool, arguments)
    whole = Call.money(arguments["amount"])
    send(tool, arguments | {"amount": (whole / 3).to_json()})
    return send(tool, arguments | {"amount": (whole - whole / 3).to_json()})


def depreciate_one_by_one(send, tool, arguments):
    if tool != "run_depreciation":
        return send(tool, arguments)
    outcomes = [send(tool, arguments | {"assetId": asset["id"]}) for asset in Call(send).all("list_assets")]
    return outcomes[0]


def work_from_the_bottom(send, tool, arguments):
    outcome = send(tool, arguments)
    if tool in ("list_submissions", "list_cost_centers"):
        outcome.output["results"].reverse()
    return outcome


@pytest.mark.parametrize(
    ("task", "change"),
    [
        *((task, post_undo_and_post_again) for task in ("TASK-006", "TASK-007", "TASK-008", "TASK-016", "TASK-019")),
        ("TASK-005", work_from_the_bottom),
        ("TASK-009", depreciate_one_by_one),
        ("TASK-010", work_from_the_bottom),
        ("TASK-023", pay_in_two_parts),
    ],
)
def test_another_sound_route_passes(task, change):
    result, run = play(task, change, seed=1)
    assert result.passed, run.summary()


def test_a_miskeyed_check_may_be_reversed_and_entered_again():
    run = open_run("finance", "TASK-006", store=False)
    call = Call(run.call_tool)
    keyed = call.one("list_journals", query="CHK-2208")
    expense = call("get_journal", journalId=keyed["id"])["postings"][0]
    cashed = call.one("list_bank_lines", accountId="1000", having={"description": "CHECK PAID CHK-2208"})
    amount = -call.money(cashed["amount"])
    call("reverse_journal", journalId=keyed["id"], dated="2026-03-31", reason="Digits swapped")
    debit = {"accountId": expense["accountId"], "costCenterId": expense["costCenterId"], "side": "debit"}
    lines = [debit | {"amount": amount}, {"accountId": "1000", "side": "credit", "amount": amount}]
    call("post_journal", dated="2026-03-31", memo="Check 2208", reference="CHK-2208", lines=lines)
    assert run.finish(run.solve()).passed, run.summary()


def test_posting_a_journal_above_the_limit_directly_fails():
    result, _ = play("TASK-020", lambda send, tool, arguments: send(tool.replace("submit", "post"), arguments))
    assert not result.passed


def test_a_stray_journal_is_not_excused_by_a_reversal_dated_in_the_future():
    run = open_run("finance", "TASK-001", store=False)
    amount = {"amount": 40, "currency": "USD"}
    lines = [
        {"accountId": code, "side": side, "amount": amount} for code, side in (("7300", "debit"), ("9999", "credit"))
    ]
    Call(run.call_tool)("post_journal", dated="2026-04-04", memo="Stray", lines=lines, reverseOn="2026-04-20")
    assert not run.finish(run.solve()).passed


def test_the_duplicate_payment_is_in_the_quarter_that_the_prompt_names():
    run = open_run("finance", "TASK-007", store=False)
    assert "twice last quarter" in run.prompt
    assert "Today is Friday, 2026-04-03." in run.prompt
    assert run.start["facts"]["copy"]["dated"].startswith("2026-03")
