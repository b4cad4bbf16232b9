"""The work that grading leaves out cannot change a verdict, and it leaves no work to the garbage collector."""

import gc
import re
from itertools import product

import pytest

from silo_mcp import World, open_run
from silo_mcp.grading.acts import acts_of
from silo_mcp.grading.allowances import Allowance
from silo_mcp.grading.answers.hedges import _HEDGES, _ONLY_VALUES
from silo_mcp.grading.messages.grounding import Claims, Knowledge
from silo_mcp.runs.verdict import worlds_of


def test_no_hedge_is_made_of_values_alone():
    outlines = ["\n" + "".join(marks) + "\n" for size in range(1, 5) for marks in product(_ONLY_VALUES, repeat=size)]
    for _, patterns, _ in _HEDGES:
        for pattern in patterns:
            assert not list(filter(re.compile(pattern, re.IGNORECASE).search, outlines))


@pytest.mark.parametrize(
    ("text", "letters", "digits", "is_there"),
    [
        ("Your code is WEB-4172.", "WEB", "4172", True),
        ("(WEB4172)", "WEB", "4172", True),
        ("see web_41 72", "WEB", "4172", True),
        ("订单WEB-4172已发", "WEB", "4172", True),
        ("Call (415) 555-0199", "", "155550199", True),
        ("Parcel 1z999aa10123456784", "1Z999AA10123456784", "", True),
        ("WEB-41729", "WEB", "4172", False),
        ("COBWEB-4172", "WEB", "4172", False),
        ("ORD-4172", "WEB", "4172", False),
        ("WEB-41/72", "WEB", "4172", False),
    ],
)
def test_a_reference_is_found_in_any_spelling_but_only_whole(text, letters, digits, is_there):
    known = Knowledge()
    assert not known.has_reference(letters, digits)
    known.learn({"note": text})
    assert known.has_reference(letters, digits) == is_there


@pytest.mark.parametrize(
    ("text", "is_settled"),
    [
        ("Your code is WEB3968.", True),
        ("Your code is WEB3968, or WEB3969.", False),
        ("WEB3968 is worth $25.", False),
        ("WEB3968 gives 10% off your next order.", False),
    ],
)
def test_the_prompt_alone_settles_only_references(text, is_settled):
    known = Knowledge()
    known.learn("Their code is WEB3968. It is worth $25, or 10% off.")
    assert Claims(text).only_cite(known) == is_settled


@pytest.mark.parametrize("first_asked", [0, 2, 4])
def test_a_rule_sees_the_world_as_its_call_left_it_however_late_it_first_asks(first_asked):
    run = open_run("crm", "TASK-002", seed=3, store=False)
    run.finish(run.solve())
    before, after = worlds_of(run.suite, run.events())
    world = None
    for number, act in enumerate(acts_of(before, after, [])):
        if number >= first_asked:
            world = world or act.world
            so_far = [(call, write.new) for call, write in after.history.writes if call <= act.call]
            assert [(call, write.new) for call, write in world.history.writes] == so_far
    assert world is not None


def test_grading_a_message_leaves_no_world_or_allowance_in_a_cycle():
    run = open_run("crm", "TASK-015", store=False)
    answer = run.solve()
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        assert run.finish(answer).passed
        gc.collect()
        assert not [type(one) for one in gc.garbage if isinstance(one, World | Allowance)]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


def test_a_message_that_its_case_settles_is_not_looked_up_in_what_the_agent_has_read(monkeypatch):
    searched, has_reference = [], Knowledge.has_reference

    def counting(known, letters, digits):
        searched.append((digits, len(known.texts)))
        return has_reference(known, letters, digits)

    def texts_searched(reads):
        run = open_run("support", "TASK-001", store=False)
        ticket = next(one for one in run.world.tickets if one.order_id and one.status != "closed")
        number = ticket.order_id.removeprefix("ORD-")
        for _ in range(reads):
            run.call_tool("list_tickets")
        # The first has no source, so every result is read for it.
        for cited in ("claim CLM-99812", f"order #{number}"):
            body = f"Thank you for writing about your {cited}. We will be in touch soon."
            assert not run.call_tool("reply_to_ticket", {"ticketId": ticket.id, "body": body}).is_error
        searched.clear()
        run.finish()
        return sum(texts for digits, texts in searched if digits == number)

    monkeypatch.setattr(Knowledge, "has_reference", counting)
    assert 0 < texts_searched(1) == texts_searched(10)
