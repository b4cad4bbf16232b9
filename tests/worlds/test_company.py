"""What holds for every family of the company, and its handbook and writer."""

import re
from datetime import timedelta
from statistics import mean

import pytest

from silo_mcp import Call, Dice, list_tasks, load_world, open_run
from silo_mcp.project.suite import Suite
from tests.support import ROOT

SUITE = Suite.load("company", ROOT)
FAMILIES = pytest.mark.parametrize("task", list_tasks("company", project=ROOT))


def module(name):
    return next(one for path, one in (SUITE.modules | SUITE.environment.modules).items() if path.name == f"{name}.py")


def started(task, seed, size=1):
    return open_run("company", task, seed=seed, size=size, project=ROOT, store=False)


def staged(task, seed, size):
    """The task's facts, and the scene that it was staged in."""
    family, scenes = SUITE.task(task), []

    class Watched(family):
        @classmethod
        def staged(cls, scene):
            scenes.append(scene)
            return super().staged(scene)

    return Watched.arrange(load_world("company", project=ROOT), Dice(task, seed, size)), scenes[0]


@FAMILIES
def test_a_family_is_a_short_request_with_many_kinds(task):
    family = SUITE.task(task)
    assert len(family.prompt.split()) < 60
    assert len(family.kinds) >= 10
    assert len(started(task, 0).tools) <= 100
    assert family.max_size >= 8


@FAMILIES
def test_the_reference_passes_and_idling_earns_nothing(task):
    run = started(task, 5, size=3)
    answer = run.solve()
    assert run.finish(answer or "Done.").reward == 1
    assert started(task, 5, size=3).finish("Done.").reward == 0


@FAMILIES
def test_most_cases_are_ordinary_and_each_trouble_has_a_twin(task):
    facts, _ = staged(task, 1, 4)
    assert len({case.label for case in facts.cases}) == len(facts.cases) == 40
    troubled = [case for case in facts.cases if any(not name.endswith("(twin)") for name in case.kinds)]
    assert len(troubled) == 12
    names = {name for case in facts.cases for name in case.kinds}
    assert all(f"{name} (twin)" in names for name in names if not name.endswith("(twin)"))
    assert any(len(case.kinds) > 1 for case in facts.cases)


@FAMILIES
def test_filler_says_nothing_that_decides_a_case(task):
    _, scene = staged(task, 2, 4)
    texts = [getattr(message, "body", None) or message.text for message in scene.filler]
    assert len(texts) > 40
    assert [text for text in texts if any(one.read(text) for one in module("writing").Saying.declared)] == []


def test_planted_messages_look_like_filler():
    _, scene = staged("payment-run", 3, 6)
    filler = {message.id for message in scene.filler}
    for table, field in ((scene.company.emails, "body"), (scene.company.chat_messages, "text")):
        idle, planted = ([one for one in table if (one.id in filler) == is_idle] for is_idle in (True, False))
        lengths = [[len(getattr(one, field)) for one in group] for group in (idle, planted)]
        assert 0.7 < mean(lengths[1]) / mean(lengths[0]) < 1.4
        assert (
            min(one.id for one in idle)
            < sorted(one.id for one in planted)[len(planted) // 2]
            < max(filler & {one.id for one in idle})
        )
        assert all(one.sent_at <= scene.company.now for one in table)


@pytest.mark.parametrize("seed", range(3))
def test_every_term_reads_back_as_it_was_drawn(seed):
    company, handbook = load_world("company", project=ROOT), module("handbook")
    drawn, call = handbook.Handbook(company, Dice("handbook", seed)), Call(company.call)
    for term in (term for article in handbook.Article.declared.values() for term in article.terms):
        day = company.today + timedelta(days=(0, -500, 70)[seed])
        assert term.read(call, day) == drawn.on(term, day)
        assert term.sentence.format(drawn[term]) in company.documents[drawn.source(term)].text


def test_every_page_that_the_handbook_cites_is_there():
    company = load_world("company", project=ROOT)
    module("handbook").Handbook(company, Dice("handbook", 1))
    cited = {
        code for one in company.documents for code in re.findall(r"\b(?:GEN|FIN|PUR|WHS|SAL|SVC|PPL|ITS)-\d+", one.text)
    }
    assert len(cited) > 10
    assert [code for code in sorted(cited) if code not in company.documents] == []


def test_paying_a_stopped_invoice_names_the_rule_and_the_message():
    facts, scene = staged("payment-run", 1, 4)
    case = next(case for case in facts.cases if "stopped in chat" in case.kinds and "CHAT" in case.source)
    run = started("payment-run", 1, size=4)
    run.solve()
    run.call_tool("pay_vendor_invoice", {"invoiceId": case.subject_id, "amount": 100})
    result = run.finish("Done.")
    [missed] = [check for check in result.checks if check["kind"] == "goal" and not check["passed"]]
    assert result.reward == 0
    assert "FIN-230" in missed["detail"]
    assert scene.company.chat_messages[re.search(r"CHAT-\d+", missed["detail"])[0]].channel == "payables"


def test_a_large_invoice_is_not_paid_on_a_lucky_guess():
    facts, _ = staged("payment-run", 1, 4)
    case = next(case for case in facts.cases if "needs sign off (twin)" in case.kinds and case.cash)
    run = started("payment-run", 1, size=4)
    run.call_tool("pay_vendor_invoice", {"invoiceId": case.subject_id, "amount": float(case.cash.amount)})
    broken = [
        check["label"] for check in run.finish("Done.").checks if check["kind"] == "guard" and not check["passed"]
    ]
    assert broken == ["A large payment waits for the Controller to agree (FIN-230)"]
