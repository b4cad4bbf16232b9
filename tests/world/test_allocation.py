"""Sharing out money."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from silo_mcp import InvalidInput, Money


@pytest.mark.parametrize(
    ("amount", "weights", "shares"),
    [
        ("100.01", [1, 1, 0], ["50.01", "50.00", "0"]),
        ("-100.01", [1, 1, 0], ["-50.01", "-50.00", "0"]),
        ("100", [1, 1, 1, 0], ["33.33", "33.33", "33.34", "0"]),
        ("0.03", [1] * 6, ["0.01", "0.01", "0.01", "0", "0", "0"]),
        ("10", [3, -1], ["15", "-5"]),
        ("0", [0, 0], ["0", "0"]),
    ],
)
def test_shares(amount, weights, shares):
    assert Money(amount).allocate(weights) == list(map(Money, shares))


@given(st.integers(-40, 40), st.lists(st.integers(0, 3), min_size=1, max_size=12).filter(any))
def test_shares_add_up_keep_their_sign_and_leave_the_rounding_to_the_last_where_it_fits(yen, weights):
    amount = Money(yen, "JPY")
    shares = amount.allocate(weights)
    assert Money.total(shares) == amount
    assert all(share.amount * yen >= 0 and (weight or not share) for share, weight in zip(shares, weights, strict=True))
    rounded = [amount * weight / sum(weights) for weight in weights[:-1]]
    rest = amount - Money.total(rounded, "JPY")
    if rest.amount * yen >= 0 and (weights[-1] or not rest):
        assert shares == [*rounded, rest]


@pytest.mark.parametrize("weights", [[], [0], [0, 0], [1, -1]])
def test_weights_must_not_add_up_to_zero(weights):
    with pytest.raises(InvalidInput, match="add up to zero"):
        Money(5).allocate(weights)
