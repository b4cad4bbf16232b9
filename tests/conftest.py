import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def runs_dir(tmp_path, monkeypatch):
    """Every test keeps its runs to itself."""
    folder = tmp_path / "runs"
    monkeypatch.setenv("SILO_RUNS_DIR", str(folder))
    return folder


@pytest.fixture
def anyio_backend():
    return "asyncio"
