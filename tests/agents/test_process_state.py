"""What a function agent does to its worker: its own settings hold, and no run spoils the next."""

from tests.agents.batches import TASK, batch, write_agent


def passing_runs(folder, code):
    """Three runs in one worker."""
    rows = batch(*TASK, "--agent", write_agent(folder, code), "--runs", 3, "--jobs", 1, cwd=folder)["runs"]
    assert [row["status"] for row in rows] == ["pass"] * 3
    return rows


def test_decimal_settings_made_at_import_are_kept(tmp_path):
    code = """
    import decimal
    decimal.getcontext().rounding = decimal.ROUND_HALF_UP

    def agent(call_tool):
        assert str(round(decimal.Decimal("2.665"), 2)) == "2.67"
        solve(call_tool)
    """
    passing_runs(tmp_path, code)
