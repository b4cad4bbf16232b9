from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from silo_mcp import find_figures
from silo_mcp.figures import cell_currencies, cell_values


def written(text):
    return [text[figure.start : figure.end] for figure in find_figures(text)]


@pytest.mark.parametrize(
    "text",
    [
        "We refunded $1,057.60.",
        "- $1,057.60 for the lamp",
        r"**\$1,057\.60**",
        "_1057.60_ USD",
        "USD\u00a01\u202f057,60",
        "＄１０５７.６０",
        "$1,0\u200b57.60",
        "1057 dollars, 60 cents",
        "one thousand and fifty-seven dollars and sixty cents",
        "$1.0576k",
    ],
)
def test_an_amount_is_found_in_any_spelling(text):
    [figure] = find_figures(f"Hello,\n{text}\nThanks")
    assert figure.value == Decimal("1057.60")
    assert figure.is_in("USD") and not figure.is_in("EUR")


def test_ids_dates_times_and_links_hold_no_figures():
    text = "ORD-036 (#12) left on 2026-03-16, due March 20, 2026 or 21 March at 14:36: https://x.example/5. Pay **€5**."
    assert written(text) == ["€5"]


def test_a_figure_has_its_marks_and_its_noun():
    text = "4 stalled deals, 9h, 3 business days, a 30-day window, 42.5% and -£2m"
    assert [figure[3:] for figure in find_figures(text)] == [
        ("", False, 1, "deals", ""),
        ("", False, 1, "h", "hour"),
        ("", False, 1, "days", "day"),
        ("", False, 1, "day", "day"),
        ("", True, 1, "", ""),
        ("GBP", False, 10**6, "", ""),
    ]
    assert [figure.value for figure in find_figures(text)] == [4, 9, 3, 30, Decimal("42.5"), -2_000_000]


PIECES = [*"$-−().,*_\\\n e019kſİ²½٣\ud800\x00%", "one", " million", " cents", "a hundred", " and ", "USD", "half a "]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=20).map("".join))
def test_any_text_gives_finite_figures_inside_it(text):
    assert all(
        figure.value.is_finite() and 0 <= figure.start < figure.end <= len(text) for figure in find_figures(text)
    )


@pytest.mark.parametrize("piece", ["9", "1,", "$", "_", "*", "a-"])
def test_a_figure_is_found_after_a_long_run_of_noise(piece):
    assert written(piece * 30_000 + " and $5") == ["$5"]


def test_a_cell_has_a_value_for_each_decimal_mark_that_reads_it():
    assert cell_values("1,234") == {".": 1234, ",": Decimal("1.234")}
    assert cell_values("(€1.234,50)") == {",": Decimal("-1234.5")}
    assert cell_values("4 deals") == {}
    assert [cell_currencies(text) for text in ("US$5", "¥5", "5 ISK", "5")] == [("USD",), ("JPY", "CNY"), ("ISK",), ()]
