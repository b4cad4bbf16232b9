"""Which arithmetic explains an amount that no record holds."""

import pytest

from silo_mcp.grading.messages.grounding import Claims, Knowledge


def invented(text, *amounts):
    case = Knowledge()
    case.learn([{f"amount{place}": amount} for place, amount in enumerate(amounts)])
    return list(Claims(text).invented(case, Knowledge()))


@pytest.mark.parametrize(
    "working", ["We are 25 short, at $69.66 each", "25 @ $69.66", "25 at $69.66", "25 missing units cost $69.66 each"]
)
def test_a_message_may_multiply_by_its_own_count(working):
    assert invented(f"{working}, so please credit $1,741.50.", 69.66) == []
    assert invented(f"{working}, so please credit $1,714.50.", 69.66) == ["$1,714.50"]


def test_a_stated_amount_may_be_added_to_any_in_a_long_history():
    history = [*range(1000, 200_000, 1000), 412.37, 35.25]
    assert invented("The fee is $35.25, so you now owe $447.62.", *history) == []
    assert invented("The fee is $35.25, so you now owe $474.62.", *history) == ["$474.62"]
