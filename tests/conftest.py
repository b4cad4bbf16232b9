import compileall
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and so would every process that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Where Python is told to keep no bytecode, each of those processes would compile the package again.
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(config.rootpath / "silo_mcp", quiet=2)


@pytest.fixture(autouse=True)
def runs_dir(tmp_path, monkeypatch):
    """Every test keeps its runs to itself."""
    folder = tmp_path / "runs"
    monkeypatch.setenv("SILO_RUNS_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True)
def patient_client(monkeypatch):
    """On Windows the SDK kills a server's controller too, two seconds after it has hung up. No test is timed."""
    if sys.platform == "win32":
        monkeypatch.setattr("mcp.client.stdio.PROCESS_TERMINATION_TIMEOUT", 60)


@pytest.fixture
def anyio_backend():
    return "asyncio"
