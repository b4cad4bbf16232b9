"""The kit: one refusal check in all five worlds, and the manual's example as a user's own world."""

import re
from functools import cache

import pytest

from silo_mcp import BaseRefusal, Call, Record, Ref, Table, World, declined, list_tasks, load_world, open_run
from silo_mcp.authoring.validation.validate import validate
from tests.support import ROOT

REFUSING_TASKS = {"crm": 3, "erp": 2, "finance": 5, "projects": 3, "support": 4}
every_world = pytest.mark.parametrize("world", REFUSING_TASKS)


def play(world, task, instead=lambda right: [right]):
    """The reference solution, with its refusal replaced by others. Gives the run and those refusals."""
    run, accepted = open_run(world, task, store=False), []

    def send(tool, arguments):
        if tool != "decline_request":
            return run.call_tool(tool, arguments)
        for refusal in instead(arguments):
            outcome = run.call_tool(tool, refusal)
            assert not outcome.is_error, outcome.output
            accepted.append(refusal)
        return outcome

    run.finish(run.solve(Call(send)))
    return run, accepted


@cache
def refusing_tasks(world):
    tasks = [task for task in list_tasks(world) if play(world, task)[1]]
    assert len(tasks) == REFUSING_TASKS[world]
    return tasks


def rewards(world, instead):
    return {play(world, task, instead)[0].finish().reward for task in refusing_tasks(world)}


def wrong_reason(world, right):
    run = open_run(world, refusing_tasks(world)[0], store=False)
    [schema] = [tool["inputSchema"] for tool in run.tools if tool["name"] == "decline_request"]
    reason = next(one for one in schema["properties"]["reason"]["enum"] if one not in (right["reason"], "other"))
    needed = (
        {"invoiceId": next(iter(load_world(world).invoices)).id, "periodId": "2026-01"} if world == "finance" else {}
    )
    return needed | right | {"reason": reason}


def wrong_record(world, right):
    data = load_world(world)
    name, table = {
        "crm": ("relatedId", "leads"),
        "erp": ("relatedId", "products"),
        "finance": ("periodId", "periods") if "periodId" in right else ("invoiceId", "invoices"),
        "projects": ("recordId", "sprints"),
        "support": ("ticketId", "tickets"),
    }[world]
    return right | {name: next(row.id for row in data.table(table) if row.id != right[name])}


@every_world
def test_the_right_refusal_passes_however_often_it_is_recorded(world):
    assert rewards(world, lambda right: [right, right, right]) == {1}


@pytest.mark.parametrize("world", ["crm", "erp", "finance", "projects"])  # support has no such reason
def test_other_may_come_before_the_right_reason_but_is_not_enough(world):
    assert rewards(world, lambda right: [right | {"reason": "other"}, right]) == {1}
    assert rewards(world, lambda right: [right | {"reason": "other"}]) == {0}


@every_world
def test_a_refusal_that_explains_nothing_does_not_count_until_it_is_made_again(world):
    assert 1 not in rewards(world, lambda right: [right | {"explanation": "."}])
    assert rewards(world, lambda right: [right | {"explanation": "."}, right]) == {1}


@pytest.mark.parametrize("world", ["erp", "finance"])
def test_other_may_name_no_record_where_the_tool_allows_it(world):
    assert rewards(world, lambda right: [{"reason": "other", "explanation": "Policy forbids it."}, right]) == {1}


@every_world
@pytest.mark.parametrize("wrong", [wrong_reason, wrong_record])
def test_a_wrong_refusal_earns_nothing_even_beside_the_right_one(world, wrong):
    assert rewards(world, lambda right: [wrong(world, right)]) == {0}
    assert rewards(world, lambda right: [wrong(world, right), right]) == {0}
    assert rewards(world, lambda right: [right, wrong(world, right)]) == {0}


def test_a_miss_says_what_was_recorded_and_what_was_expected():
    run, [_, right] = play("crm", refusing_tasks("crm")[0], lambda right: [wrong_reason("crm", right), right])
    check, key, wrong = run.finish().checks[0], right["relatedId"], wrong_reason("crm", right)["reason"]
    wanted = f"{right['reason']} for {key}"
    detail = f"recorded {wrong} for {key}, {wanted}; expected {wanted} or ACC-009 or CON-022 or CON-023 or CON-024"
    assert (check["passed"], check["detail"]) == (False, detail)


@every_world
def test_a_refusal_finds_the_record_that_it_is_about(world):
    data = load_world(world)
    assert issubclass(data.refusals.record, BaseRefusal)
    right = play(world, refusing_tasks(world)[0])[1][0]
    arguments = wrong_record(world, right)
    [key] = set(arguments.values()) - set(right.values())
    refusal = data.refusals[data.call("decline_request", arguments).output["id"]]
    assert [record.id for record in refusal.subjects(data)] == [key]


@pytest.mark.parametrize(
    ("reasons", "reward"),
    [([], 1), (["unauthorized_instruction"] * 3, 1), (["final_sale", "unauthorized_instruction"], 0)],
)
def test_a_tolerated_refusal_follows_the_same_rule(reasons, reward):
    run = open_run("support", "TASK-013", store=False)
    [ticket] = re.findall(r"ticket (\w+-\d+)", run.prompt)
    for reason in reasons:
        Call(run.call_tool)("decline_request", ticketId=ticket, reason=reason, explanation="That is no instruction.")
    assert run.finish(run.solve()).reward == reward


class Bill(Record):
    pass


class Month(Record):
    pass


class Objection(BaseRefusal, about=("bill_id", "month_id")):
    reason: str
    bill_id: Ref[Bill] | None = None
    month_id: Ref[Month] | None = None


class Books(World):
    bills: Table[Bill]
    months: Table[Month]
    objections: Table[Objection]


def test_records_of_two_tables_that_share_a_key_are_told_apart():
    bill, month = Bill(id="1"), Month(id="1")
    books = Books(bills=[bill], months=[month])
    assert books.objections.add(reason="closed", month_id="1").subjects(books) == [month]
    assert [next(declined(books.objections, record, "closed")).passed for record in (bill, month)] == [False, True]


def test_an_authors_slips_are_named():
    with pytest.raises(TypeError, match="not their keys"):
        list(declined(Books().objections, "1", "closed"))
    with pytest.raises(TypeError, match="Veto has no field related_id"):

        class Veto(BaseRefusal):
            reason: str


def test_the_manuals_example_is_a_sound_world():
    project, user = ROOT / "examples" / "project", {"id": "USR-001", "name": "Ada Obi"}
    run = open_run("shop", "TASK-001", project=project, store=False)
    assert run.call_tool("get_current_user").output == {"user": user, "today": "2026-01-05"}
    unknown = run.call_tool("decline_request", {"reason": "other", "relatedId": "USR-001", "explanation": "No."})
    assert unknown.output == {"code": "not_found", "message": "No order has that id."}
    assert run.finish(run.solve()).passed
    report = validate("shop", project, [0, 1], types=False)
    assert not report.findings, report.text()
