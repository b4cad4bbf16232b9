import json
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from silo_mcp.errors import UsageError
from silo_mcp.grading.answers.parts import (
    AskChoice,
    AskDate,
    AskMoney,
    AskNumber,
    AskPercent,
    AskRecord,
    AskRecords,
    dump_form,
    instruction,
    load_form,
)
from silo_mcp.grading.answers.reading import Unreadable, read_answer

TABLES = {
    "users": {"USR-001": "Dana Kim", "USR-002": "Dana Kim", "u_3": "Studio 54", "dana@acme.test": "", "A": "One"},
    "tickets": {"1": "", "2": "", "101": "", "102": "", "2026-03": "", "INV-2026-03-16": ""},
}
AMOUNTS = st.decimals(-(10**9), 10**9, places=3) | st.integers(-3000, 3000)
OPTIONS = ["yes", "no", "on_hold", "A", "A+", "1-30", "90", "none", "not paid", "over 90 days", ">30"]
VALUES = {
    AskMoney("the total"): AMOUNTS,
    AskMoney("the fee", to=1, currency="EUR"): AMOUNTS,
    AskNumber("how many"): AMOUNTS,
    AskPercent("the rate", to=0.1): AMOUNTS,
    AskDate("the day"): st.dates(date(1900, 1, 1), date(2200, 1, 1)),
    AskChoice("the state", OPTIONS): st.sampled_from(OPTIONS),
    **{AskRecord("which", table): st.sampled_from(list(keys)) for table, keys in TABLES.items()},
    **{AskRecords("which", table): st.frozensets(st.sampled_from(list(keys))) for table, keys in TABLES.items()},
}
FORMS = st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=4).map(
    lambda parts: {f"part{index}": part for index, part in enumerate(parts)}
)
EVERY_KIND = {f"part{index}": part for index, part in enumerate(VALUES)}
PIECES = [
    *"$-−()[]{},.;:%#*_\\\n e019kſİ\ud800\x00½",
    *["Answer:", " or ", "one", " million", "Dana ", "Kim", "USR-001", "March ", "2026", "none", " cents", "a hundred"],
]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@pytest.mark.parametrize(
    ("part", "expected", "right", "wrong"),
    [
        (AskMoney("it", to=1), 1234.567, ["1234.567", "1234.57", "1234.6", "1235"], ["1234", "1236", "-1235"]),
        (AskMoney("it"), Decimal("130.00"), ["130", "130.0"], ["130.01", "129.99", "130.005"]),
        (AskMoney("it"), 2.675, ["2.67", "2.68", "2.675"], ["2.66", "2.69"]),
        (AskNumber("it"), 4, ["4", "4.0"], ["3", "5", "4.4"]),
        (AskPercent("it", to=0.1), 100 / 3, ["33.3", "33.33"], ["33", "33.4", "33.2", "0.333"]),
    ],
)
def test_right_roundings_pass_and_the_next_step_does_not(part, expected, right, wrong):
    assert [value for value in right + wrong if part.accepts(Decimal(value), expected)] == right


def test_other_kinds_compare_exactly():
    assert AskDate("it").accepts(date(2026, 3, 16), datetime(2026, 3, 16, 9))
    assert not AskDate("it").accepts(date(2026, 3, 16), "2026-03-17")
    assert AskRecords("it", "users").accepts(frozenset("ab"), iter("ba"))
    assert not AskRecords("it", "users").accepts(frozenset("ab"), ["a"])


def test_a_form_survives_json():
    form = EVERY_KIND | {"with a unit": AskNumber("how many", unit="deals")}
    assert load_form(json.loads(json.dumps(dump_form(form)))) == form


def test_the_instruction_gives_form_and_precision():
    assert instruction({"rep": AskRecord("the rep", "users"), "total": AskMoney("the total")}) == (
        "End with a line of the form `Answer: <the rep, by name or id>; <the total, in USD, to the cent>`."
    )


@pytest.mark.parametrize(
    "make", [lambda: AskNumber("it", to=0), lambda: AskMoney("it", currency="$"), lambda: AskChoice("it", "yes")]
)
def test_a_part_that_cannot_be_answered_is_refused(make):
    with pytest.raises(UsageError):
        make()


@seeded
@given(FORMS, st.data())
def test_shown_values_read_back(form, data):
    values = {name: data.draw(VALUES[part]) for name, part in form.items()}
    text = "Answer: " + "; ".join(form[name].show(value) for name, value in values.items())
    assert read_answer(text, form, TABLES.__getitem__) == values


@seeded
@given(FORMS, st.lists(st.sampled_from(PIECES) | st.characters(), max_size=20).map("".join))
def test_any_text_gives_showable_values_or_a_printable_refusal(form, text):
    try:
        values = read_answer(text, form, TABLES.__getitem__)
    except Unreadable as refusal:
        assert str(refusal).isprintable()
    else:
        assert all(part.accepts(values[name], values[name]) and part.show(values[name]) for name, part in form.items())


@pytest.mark.parametrize("piece", ["9", "1,", "$", "(", "_", "a-", "Dana ", "\\boxed{", "\u0301", "one ", "Answer:\n"])
def test_a_full_size_answer_of_noise_gives_no_date(piece):
    values = None
    with suppress(Unreadable):
        values = read_answer(piece * (65536 // len(piece)), EVERY_KIND, TABLES.__getitem__)
    assert values is None


def test_a_large_table():
    names = {f"CUS-{number}": f"Customer {number} Ltd" for number in range(100_000)}
    form = {"who": AskRecords("who", "customers")}
    assert read_answer("CUS-7, customer 99999", form, lambda table: names) == {"who": {"CUS-7", "CUS-99999"}}
