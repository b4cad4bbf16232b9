from decimal import Decimal

import pytest

from silo_mcp import (
    Answer,
    Bookkeeping,
    Model,
    Record,
    Table,
    Task,
    World,
    goal,
    guard,
    may_add,
    may_change,
    may_remove,
    may_set,
)
from silo_mcp.grading.scoring import score
from silo_mcp.world.diff import net_changes


class Line(Model):
    unit_count: int
    unit_price: int = 1


class Box(Record, prefix="BOX"):
    sealed: bool = False
    rate: Decimal = Decimal("130.0")
    order_lines: list[Line] = []
    touched: Bookkeeping[int] = 0


class Depot(World):
    shift: int = 1
    boxes: Table[Box]


START = Depot(boxes=[Box(id=f"BOX-00{n}", sealed=n == 1, order_lines=[Line(unit_count=1)]) for n in (1, 2, 3)])


def scored(checks, *calls):
    """Grade a run of `calls`, each a function that writes, by the checks that `checks(after)` gives."""

    class Sample(Task[Depot]):
        id = "T"

        def verify(self, before, after, answer):
            yield from checks(after)

    after, made = START.fork(), []
    for number, write in enumerate(calls, 1):
        live = after.fork()
        write(live)
        made.append((number, live.pending_changes()))
        after.apply(made[-1][1], number)
    return score(Sample(), START.fork(), after, Answer("", {}, after.names_in), net_changes(made))


def sealing(after):
    yield goal("Sealed", len(after.boxes.where(sealed=True)), of=3, what="sealed")
    yield may_change(list(START.boxes), "sealed")


def edit(key, **fields):
    return lambda world: world.boxes.update(key, **fields)


SEAL_ALL = edit("BOX-002", sealed=True), edit("BOX-003", sealed=True)


def test_what_was_already_true_earns_nothing():
    assert scored(sealing).reward == 0
    half = scored(sealing, SEAL_ALL[0])
    assert (half.reward, half.met, half.checks[0]["detail"]) == (0.5, False, "2 of 3 sealed")
    assert scored(sealing, edit("BOX-001", sealed=False)).reward == 0
    assert scored(lambda after: [*sealing(after), goal("Always", True)]).reward == 0


def test_an_optional_goal_weighs_a_quarter_and_only_after_the_required_ones():
    def checks(after):
        return [*sealing(after), goal("Next shift", after.shift == 2, optional=True), may_set("shift")]

    def next_shift(world):
        world.shift = 2

    assert (scored(checks, *SEAL_ALL).reward, scored(checks, *SEAL_ALL).met) == (0.8, True)
    assert scored(checks, next_shift).reward == 0
    assert scored(checks, next_shift, *SEAL_ALL).reward == 1
    assert scored(sealing, next_shift, *SEAL_ALL).checks[-1]["detail"] == "shift 1 → 2 (call 1)"


def test_a_broken_guard_zeroes_the_reward():
    result = scored(lambda after: [*sealing(after), guard("Kept", False, "it was not")], *SEAL_ALL)
    assert (result.reward, result.met) == (0, False)


def test_the_standing_guard_judges_the_net_change_and_ignores_bookkeeping():
    there_and_back = edit("BOX-001", rate=Decimal(5)), edit("BOX-001", rate=Decimal("130.00"), touched=2)
    come_and_gone = (lambda world: world.boxes.add()), (lambda world: world.boxes.remove("BOX-004"))
    assert scored(sealing, *SEAL_ALL, *there_and_back, *come_and_gone).reward == 1
    assert "BOX-001 rate 130.0 → 5 (call 3)" in scored(sealing, *SEAL_ALL, there_and_back[0]).checks[-1]["detail"]


def test_allowances_reach_into_nested_values_by_path():
    def checks(after):
        return [*sealing(after), may_change(START.boxes["BOX-001"], "order_lines.*.unit_count")]

    assert scored(checks, *SEAL_ALL, edit("BOX-001", order_lines=[Line(unit_count=4)])).met
    for lines in ([Line(unit_count=4, unit_price=2)], [], [Line(unit_count=1), Line(unit_count=1)]):
        assert not scored(checks, *SEAL_ALL, edit("BOX-001", order_lines=lines)).met
    with pytest.raises(AttributeError, match="Did you mean unit_count"):
        may_change(START.boxes["BOX-001"], "order_lines.*.unit_cont")


def test_additions_are_counted_whatever_their_order():
    def checks(after):
        return [goal("Any", bool(after.boxes.added())), may_add(Box), may_add(Box, sealed=True)]

    def add(sealed):
        return lambda world: world.boxes.add(sealed=sealed)

    assert scored(checks, add(True), add(False)).met and scored(checks, add(False), add(True)).met
    assert not scored(checks, add(False), add(False)).met


def test_checks_can_see_the_order_of_changes():
    def checks(after):
        second, third = (after.history.changed(START.boxes[key], sealed=True) for key in ("BOX-002", "BOX-003"))
        return [*sealing(after), guard("In order", not third or (second or third) < third), may_remove(None)]

    assert scored(checks, *SEAL_ALL).met and not scored(checks, *reversed(SEAL_ALL)).met


def test_a_check_that_could_pass_by_accident_is_refused():
    with pytest.raises(TypeError, match="True or False"):
        goal("Moved", [False])
    with pytest.raises(ValueError, match="no required goal"):
        scored(lambda after: [guard("Fine", True)])
