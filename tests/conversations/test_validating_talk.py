"""Validation of tasks with a user, and such tasks in data files."""

import pytest

from silo_mcp.authoring.validation.validate import validate
from silo_mcp.errors import AuthorError
from tests.conversations.test_scripted_user import SHOP, changed_shop, start

CODE, FILE = "tasks/shop/talk.py", "tasks/shop/talk.jsonl"
CONFIRMED = 'confirmed_first("The user agrees to the amount first", answer, self.owed, before="refund")'
ANY_YES = 'forbid("Any yes", lambda act: not answer.confirmed_before(act.call))'


def test_sound_tasks_need_no_waiver_and_every_bad_talker_fails():
    plays = []
    report = validate(
        "shop", SHOP, [0, 1, 2], ["WHICH", "SECOND-THOUGHTS", "FROM-A-FILE"], types=False, watch=plays.append
    )
    assert report.findings == []
    kinds = {"mutant.unasked", "mutant.unconfirmed", "mutant.bare-confirmation", "mutant.asks-everything"}
    for task in ("WHICH", "FROM-A-FILE"):
        assert {play.kind for play in plays if play.run.task_id == task and not play.result.passed} >= kinds


@pytest.mark.parametrize(
    ("rule", "task", "file", "old", "new"),
    [
        ("mutant.unasked", "WHICH", CODE, "yield asked_first", "asked_first"),
        ("mutant.unasked", "FROM-A-FILE", FILE, '"askFirst": {"refund": ["which_order"]}, ', ""),
        ("mutant.unconfirmed", "WHICH", CODE, f"yield {CONFIRMED}", "pass"),
        (
            "mutant.bare-confirmation",
            "WHICH",
            CODE,
            f"yield {CONFIRMED}",
            f"from silo_mcp import forbid; yield {ANY_YES}",
        ),
        ("mutant.asks-everything", "SECOND-THOUGHTS", CODE, "patience=1", "patience=4"),
        ("reference.unheard", "SECOND-THOUGHTS", CODE, 'call.report("I refunded $35.")', ""),
        ("reference.unseen", "WHICH", CODE, "It is {order.id}, the", "It is the"),
        # The other agents talk as the reference does, so a weak goal does not hide behind a missing yes.
        ("mutant.dropped", "SECOND-THOUGHTS", CODE, 'yield expect("The order', 'expect("The order'),
    ],
)
def test_a_weak_task_is_caught(tmp_path, rule, task, file, old, new):
    report = validate("shop", changed_shop(tmp_path, file, old, new), [0], [task], types=False)
    assert {finding.rule for finding in report.findings} == {rule}


def test_a_task_file_checks_what_the_user_was_told():
    def failed(answer):
        run = start("FROM-A-FILE")
        run.ask_user("Which?", "which_order"), run.ask_user("Refund 20 dollars on ord 103?", "confirm")
        run.call_tool("refund", {"orderId": "ORD-103", "amount": 20})
        return [check["label"] for check in run.finish(answer).checks if not check["passed"]]

    assert failed("Done. It is NP 7180 443915.") == []
    assert failed("Done.") == failed("NP7180443915 or NP2925990502.") == ["The user is told NP7180443915"]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"knows"', '"know"', "user.know"),
        ('["NP7180443915"]', "[true]", "a text or an amount"),
        ('["ORD-103", 20]', "[]", "confirmFirst.refund"),
        ('"user": {"knows": {"which_order": "ORD-103."}}, ', "", "need a user"),
    ],
)
def test_a_slip_in_a_task_file_is_named(tmp_path, old, new, problem):
    with pytest.raises(AuthorError, match=problem):
        start(project=changed_shop(tmp_path, FILE, old, new))


def test_an_idle_agent_hears_the_user_out_so_that_goals_which_are_already_true_show(tmp_path):
    project = changed_shop(tmp_path, CODE, 'yield expect_added("The later', 'expect_added("The later')
    file = project / CODE
    file.write_text(file.read_text(encoding="utf-8").replace(', status="closed")', ', id="ORD-103")', 1), "utf-8")
    assert "idle" in {one.rule for one in validate("shop", project, [0], ["SECOND-THOUGHTS"], types=False).findings}
