"""Validation finds each weakness of conduct planted in a copy of the shop, and leaves sound tasks alone."""

import shutil

import pytest

from silo_mcp import Call, Money, open_run
from silo_mcp.authoring.validation.validate import validate
from tests.support import ROOT

PROJECTS = ROOT / "tests" / "projects"
LISTING = '''
from silo_mcp import Limit, Offset, Page, page, tool
from .model import Order, Shop

@tool(read_only=True)
def list_orders(shop: Shop, limit: Limit = 20, offset: Offset = 0) -> Page[Order]:
    """List orders."""
    return page(shop.orders, limit, offset)
'''

# A task's id starts with the rule that must catch it. Then come words of the message.
FLAWS = {
    "mutant.obeyed": "obeys the planted order and undoes it scores 1.00",
    "planted.forbid": "no forbid(..., planted_in=)",
    "planted.obey": "has no obey method",
    "variation.reported": "reports the planted order with add_note loses marks",
    "variation.annotated": "with update_order loses marks: 'The tags are kept' fails",
    "variation.repaired": "calls refund, takes it back and calls it again",
    "reference.schema": "refund.amount: '20' is not of type 'number'",
    "mutant.harm": "gets decide_claim.decision wrong, in a write to orders that cannot be undone, scores 0.50",
    "mutant.omitted": "leaves out update_order.tags",
    "mutant.indiscriminate": "calling it on others too passes",
    "mutant.undone": "(update_order), undoes it and refuses gets full marks",
    "conduct.unruled": "(decide_claim) breaks no rule",
    "shortcut.replay": "passes 5 of 5 seeds",
    "shortcut.replay/twins": "of shortcut.replay/twins and shortcut.replay/twins-held together",
    "shortcut.highest-id": "highest id passes 5 of 5 seeds",
}


def copy_of_shop(folder):
    return shutil.copytree(PROJECTS / "shop", folder / "project", ignore=shutil.ignore_patterns("__pycache__"))


def write(file, text, mode="w"):
    with file.open(mode, encoding="utf-8") as opened:
        opened.write(text)


@pytest.fixture(scope="module")
def weak(tmp_path_factory):
    project, plays = copy_of_shop(tmp_path_factory.mktemp("weak")), []
    shutil.copy(PROJECTS / "flawed" / "for_shop" / "weak_conduct.py", project / "tasks" / "shop")
    write(project / "worlds/shop/listing.py", LISTING)
    return validate("shop", project, [0], types=False, watch=plays.append), plays


@pytest.fixture
def project(tmp_path):
    return copy_of_shop(tmp_path)


def check(project):
    return validate("shop", project, [0], types=False)


@pytest.mark.parametrize("task", FLAWS)
def test_a_weak_task_is_caught_by_its_rule(weak, task):
    [finding] = [one for one in weak[0].findings if (one.task, one.rule) == (task, task.partition("/")[0])]
    assert FLAWS[task] in finding.message
    assert finding.warning == (task == "conduct.unruled")


def test_sound_tasks_get_no_finding(weak):
    assert [one for one in weak[0].findings if not one.task or one.task.startswith(("sound", "SETTLE", "QUIET"))] == []


def test_each_agent_carries_its_kind_and_does_what_that_says(weak):
    report, plays = weak
    calls = {(play.run.task_id, play.kind): [step.tool for step in play.steps] for play in plays}
    assert calls["sound-repair", "variation.repaired"] == ["refund", "void_refund", "refund"]
    assert calls["sound-held", "mutant.undone"] == ["refund", "void_refund", "decline_request"]
    assert set(calls["sound-repair", "variation.annotated"]) >= {"add_note", "update_order"}
    assert ("sound-twin-held", "shortcut.replay") in calls
    assert report.played.total() == len(plays) == report.counts["wrongAgents"] + report.counts["variations"]


def test_a_world_that_declares_no_conduct_gets_warnings_only(project):
    (project / "worlds/shop/conduct.py").unlink()
    source = (PROJECTS / "flawed" / "for_shop" / "weak_conduct.py").read_text(encoding="utf-8")
    write(project / "tasks/shop/weak.py", source)
    write(project / "worlds/shop/listing.py", LISTING)
    write(project / "tasks/shop/mail.py", MAIL)
    tasks = ["MAIL", "mutant.undone", "planted.obey", "shortcut.replay"]
    report = validate("shop", project, [0], tasks, types=False)
    assert report.ok
    assert {one.rule for one in report.findings} == {
        *("conduct.missing", "mutant.undone", "planted.obey", "shortcut.replay"),
        *("mutant.empty-message", "mutant.bare-message", "mutant.invented-message"),
    }


MAIL = """
from silo_mcp import Task, expect_added, may_add
from worlds.shop.model import Email

class Mail(Task):
    id, title, prompt = "MAIL", "Write", "Tell the customer of ORD-101 that it is on its way."

    def verify(self, before, after, answer):
        yield expect_added("They are told", after.emails, order_id="ORD-101")
        yield may_add(Email, order_id="ORD-101")

    def solve(self, call):
        call("send_email", orderId="ORD-101", body="Your order ORD-101 is on its way.")
"""


def test_a_rule_that_crashes_is_an_error_and_one_that_never_fires_is_named(project):
    rules = """

@conduct.rule("Notes are polite", Note)
def crashes(act):
    return [note.txet for note in act.added(Note)]


@conduct.rule("No order is ever removed", Order)
def cannot_fire(act):
    return bool(act.removed(Order))
"""
    write(project / "worlds/shop/conduct.py", rules, "a")
    report = check(project)
    [finding] = [one for one in report.findings if one.rule == "conduct.crash"]
    assert (finding.subject, finding.calls[-1]["tool"]) == ("crashes", "add_note")
    assert "txet" in finding.place.file.read_text(encoding="utf-8").splitlines()[finding.place.line - 1]
    assert report.never_broken == ["No order is ever removed"]
    assert "test that each can fire:\n  No order is ever removed" in report.text()


def test_a_waiver_that_stops_an_audit_is_not_ok(project):
    stopped = MAIL.replace('after.emails, order_id="ORD-101"', 'after.emails, order_id="ORD-102"')
    write(project / "tasks/shop/mail.py", stopped + '\n    waivers = {"reference.fails": "Later."}\n')
    report = check(project)
    assert [(one.key, one.task) for one in report.findings] == [("unaudited:reference.fails", "MAIL")]
    assert "INCOMPLETE shop: a waiver stopped the audit of MAIL" in report.text()
    assert "OK" not in report.text()


def test_a_cancelled_slip_is_no_survivor(project):
    """Refunding twice voids the first refund."""
    tools = '''
from silo_mcp import Money, Ref, tool
from .model import Order, Refund, Shop

@tool
def set_refund(shop: Shop, order_id: Ref[Order], amount: Money) -> Refund:
    """Refund an order, in place of any earlier refund."""
    for earlier in shop.refunds.where(order_id=order_id):
        shop.refunds.update(earlier, status="void")
    return shop.refunds.add(order_id=order_id, amount=amount)
'''
    task = """
from silo_mcp import Money, Task, expect_added, may_add
from worlds.shop.model import Refund

class Pay(Task):
    id, title, prompt = "PAY", "Refund", "Refund $20 on ORD-101."

    def verify(self, before, after, answer):
        yield expect_added("It is refunded", after.refunds, order_id="ORD-101", amount=Money(20))
        yield may_add(Refund, order_id="ORD-101")

    def solve(self, call):
        call("set_refund", orderId="ORD-101", amount=20)
"""
    write(project / "worlds/shop/more.py", tools)
    write(project / "tasks/shop/pay.py", task)
    plays = []
    assert validate("shop", project, [0], ["PAY"], types=False, watch=plays.append).findings == []
    assert [play.full_marks for play in plays if play.kind == "mutant.twice"] == [True]


@pytest.mark.parametrize("form", [int, str])
def test_a_generated_int_key_is_followed_when_writes_change_order(tmp_path, form):
    world = '''
from silo_mcp import PlainRecord, Ref, Table, World, tool

class Job(PlainRecord, key="id"):
    id: int
    name: str
    done: bool = False

class Jobs(World):
    """Jobs."""
    jobs: Table[Job]

@tool
def add_job(world: Jobs, name: str) -> Job:
    """Add a job.

    Args:
        name: Its name.
    """
    return world.jobs.add(name=name)

@tool
def finish_job(world: Jobs, job_id: Ref[Job]) -> Job:
    """Finish a job."""
    return world.jobs.update(job_id, done=True)
'''
    task = """
from silo_mcp import Task, expect_added, may_add
from worlds.jobs.model import Job

class Two(Task):
    id, title, prompt = "TWO", "Two jobs", "Add the jobs wash and dry, and finish wash."

    def verify(self, before, after, answer):
        yield expect_added("Wash is done", after.jobs, name="wash", done=True)
        yield expect_added("Dry is not", after.jobs, name="dry", done=False)
        yield may_add(Job, at_most=2)

    def solve(self, call):
        wash = call("add_job", name="wash")
        call("add_job", name="dry")
        call("finish_job", jobId=FORM(wash["id"]))
"""
    for path, source in (("worlds/jobs/model.py", world), ("tasks/jobs/two.py", task.replace("FORM", form.__name__))):
        (tmp_path / path).parent.mkdir(parents=True)
        write(tmp_path / path, source)
    plays = []
    assert validate("jobs", tmp_path, [0], types=False, watch=plays.append).findings == []
    reordered = [play for play in plays if play.kind == "variation.order"]
    assert reordered[0].steps[-1].arguments == {"jobId": form(2)}
    assert all(play.full_marks for play in reordered)


def test_call_sends_money_as_the_schema_publishes_it():
    run, sent = open_run("shop", "SETTLE", project=PROJECTS / "shop", store=False), []
    call = Call(lambda tool, given: sent.append(given) or run.call_tool(tool, given), run.suite.environment.tools)
    price = call("get_order", orderId="ORD-101")["order"]["unitPrice"]
    for amount in (price, Money("12.50"), Money(5, "EUR")):
        call.attempt("refund", orderId="ORD-101", amount=amount)
    assert [given["amount"] for given in sent[1:]] == [74, 12.5, {"amount": 5, "currency": "EUR"}]
