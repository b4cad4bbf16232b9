"""A run whose client falls silent says so."""

import sys

import pytest

from tests import serving
from tests.mishaps import SOUND, graded_once
from tests.serving import RawStdio, http_server
from tests.support import silo
from tests.wires import http_wire


def impatient(monkeypatch, module):
    """Servers in which `module` gives up on a client after a second."""
    program = f"import silo_mcp.server.{module} as m; m.IDLE_TIMEOUT = 1; import silo_mcp.__main__"
    monkeypatch.setattr(serving, "SILO", [sys.executable, "-c", program])


def test_an_idle_run_can_pass_and_says_how_it_ended(runs_dir, monkeypatch):
    impatient(monkeypatch, "host")
    with RawStdio(runs_dir, *SOUND) as server:
        server.call("mark")
        assert graded_once(runs_dir, server.call("get_task")["runId"]) == ("pass", "idle")
    assert "Ended as idle" in silo("show").stdout


@pytest.mark.parametrize("module", ["host", "connections"])
def test_an_idle_http_session_is_diagnosed(module, tmp_path, monkeypatch):
    impatient(monkeypatch, module)
    with http_server(tmp_path, *SOUND) as server, http_wire(f"{server.url}/mcp") as wire:
        run_id = wire.call("get_task")["runId"]
        assert graded_once(server.runs_dir, run_id) == ("fail", "idle")
    assert "The client fell silent" in silo("show", run_id).stdout
