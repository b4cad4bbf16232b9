"""What a function agent does to its worker: its own settings hold, and no run spoils the next."""

import subprocess
import sys
from pathlib import Path

import pytest

from silo_mcp import open_run
from silo_mcp.agents.turns import as_answer
from tests.agents.batches import CRM, TASK, batch, result_of, write_agent
from tests.support import WINDOWS


def passing_runs(folder, code, *options):
    """Three runs in one worker."""
    rows = batch(*TASK, "--agent", write_agent(folder, code), "--runs", 3, "--jobs", 1, *options, cwd=folder)["runs"]
    assert [row["status"] for row in rows] == ["pass"] * 3
    return rows


@pytest.mark.parametrize("options", [(), ("--share-workers",)], ids=["alone", "shared"])
def test_decimal_settings_made_at_import_are_kept(tmp_path, options):
    code = """
    import decimal
    decimal.getcontext().rounding = decimal.ROUND_HALF_UP

    async def agent(call_tool):
        assert str(round(decimal.Decimal("2.665"), 2)) == "2.67"
        for move in MOVES:
            await call_tool("reassign_deal", move)
    """
    passing_runs(tmp_path, code, *options)


REWRAP = "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')"
DETACH = "sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding='utf-8')"
KEPT = "sys.stdout = sys.kept = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')"
ONLY_WRITES = "sys.stderr = types.SimpleNamespace(write=sys.stderr.write)"


@pytest.mark.parametrize(
    ("at_import", "in_run"), [(REWRAP, ""), ("", REWRAP), (DETACH, ""), ("", DETACH), ("", KEPT), (ONLY_WRITES, "")]
)
def test_every_run_can_print_after_a_stream_is_replaced(tmp_path, at_import, in_run):
    code = f"""
    import io, types
    {at_import}

    def agent(call_tool):
        {in_run}
        print("err", file=sys.stderr)
        print("out")
        solve(call_tool)
    """
    for row in passing_runs(tmp_path, code):
        assert (Path(row["dir"]) / "agent.log").read_text(encoding="utf-8").split() == ["err", "out"]


def test_each_run_starts_in_the_folder_that_the_import_left(tmp_path):
    (tmp_path / "home" / "work").mkdir(parents=True)
    code = """
    os.chdir("home")

    def agent(call_tool):
        os.chdir("work")
        solve(call_tool)
    """
    passing_runs(tmp_path, code)


@pytest.mark.skipif(WINDOWS, reason="Windows has no alarms")
def test_an_alarm_ends_with_its_run(tmp_path):
    code = """
    import signal

    def agent(call_tool):
        assert not signal.alarm(60)
        solve(call_tool)
    """
    passing_runs(tmp_path, code)


def test_freezing_time_does_not_end_a_run(tmp_path):
    code = """
    def agent(call_tool):
        real = time.monotonic
        copies = [(module, name) for module in list(sys.modules.values()) if "silo_mcp" in module.__name__
                  for name, value in vars(module).items() if value is real]
        for module, name in [(time, "monotonic"), *copies]:
            setattr(module, name, lambda: 1_800_000_000.0)
        solve(call_tool)
        for module, name in [(time, "monotonic"), *copies]:
            setattr(module, name, real)
    """
    passing_runs(tmp_path, code)


def test_an_answer_loses_secrets_but_not_what_the_world_said(tmp_path, monkeypatch):
    monkeypatch.setenv("DEAL_KEY", "DEAL-002")
    monkeypatch.setenv("API_KEY", "hush-hush-4711")
    code = """
    def agent(call_tool):
        call_tool("list_deals", {})
        assert "hush" in str(call_tool("reassign_deal", MOVES[0] | {"dealId": os.environ["API_KEY"]}))
        solve(call_tool)
        return f"Moved {os.environ['DEAL_KEY']} with {os.environ['API_KEY']}."
    """
    for row in passing_runs(tmp_path, code):
        assert result_of(row)["agentOutput"] == "Moved DEAL-002 with [redacted]."


def test_the_trace_is_read_once_for_all_of_an_answers_secrets_and_not_for_none(monkeypatch):
    run, reads = open_run("crm", "TASK-002", store=False), []
    monkeypatch.setattr(run, "events", lambda events=run.events: reads.append(1) or events())
    assert as_answer(run, "Done.") == "Done."
    assert not reads
    assert as_answer(run, "".join(f"Bearer {number:020} " for number in range(50))) == "Bearer [redacted] " * 50
    assert len(reads) == 1


def test_a_secret_sent_as_a_tools_name_is_not_the_worlds_word(monkeypatch):
    monkeypatch.setenv("API_KEY", "hush-hush-4711")
    run = open_run("crm", "TASK-002", store=False)
    assert "hush-hush-4711" in run.call_tool("hush-hush-4711").text
    assert as_answer(run, "Tried hush-hush-4711.") == "Tried [redacted]."


def test_an_answer_keeps_a_word_from_a_tools_schema(monkeypatch):
    monkeypatch.setenv("STAGE_KEY", "negotiation")
    run = open_run("crm", "TASK-002", store=False)
    assert "negotiation" not in run.prompt.lower()
    assert "negotiation" in str(run.tools).lower()
    run.call_tool("list_deals", {"stage": "negotiation"})
    assert as_answer(run, "It is in negotiation.") == "It is in negotiation."


def test_an_answer_keeps_a_guess_that_a_search_bore_out_but_not_a_secret_that_was_read_back(tmp_path, monkeypatch):
    monkeypatch.setenv("CUSTOMER_KEY", "juniperreachcouriers")
    monkeypatch.setenv("API_KEY", "hush-hush-4711")
    code = """
    def agent(call_tool):
        guess, secret = os.environ["CUSTOMER_KEY"], os.environ["API_KEY"]
        call_tool("list_accounts", {"name": guess})
        assert call_tool("list_accounts", {"query": guess}).output["total"]
        call_tool("update_account", {"accountId": "ACC-001", "name": secret})
        assert secret in str(call_tool("list_accounts", {}))
        return f"{guess} {secret}"
    """
    [row] = batch(*CRM, "--agent", write_agent(tmp_path, code), cwd=tmp_path, status=1)["runs"]
    assert result_of(row)["agentOutput"] == "juniperreachcouriers [redacted]"


def test_time_that_is_frozen_before_the_import_does_not_end_a_run():
    code = (
        "import time; frozen = 0.0; time.monotonic = lambda: frozen; import silo_mcp;"
        "run = silo_mcp.open_run('crm', 'TASK-002', store=False, timeout=600); frozen = 1e9;"
        "run.assert_passed(run.solve())"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_runs_that_share_a_worker_do_not_share_decimal_settings(tmp_path):
    code = """
    import decimal

    async def agent(call_tool):
        assert decimal.getcontext().prec == 28
        decimal.getcontext().prec = 4
        for move in MOVES:
            await call_tool("reassign_deal", move)
    """
    passing_runs(tmp_path, code, "--share-workers")
