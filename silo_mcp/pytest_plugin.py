"""The `silo` fixture. pytest loads this in every project that has us installed, so it imports nothing until used."""

from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from silo_mcp.runs.run import Run

_RUNS = pytest.StashKey[list["Run"]]()


@pytest.fixture
def silo(request: pytest.FixtureRequest) -> Iterator[Callable[..., "Run"]]:
    """Opens runs: `run = silo("crm", "TASK-002", seed=1)`. It takes the arguments of `silo_mcp.open_run`.

    The project is pytest's root folder, and runs that are still open are finished when the test ends.
    """
    from silo_mcp.api import open_run

    runs = request.node.stash.setdefault(_RUNS, [])

    def open_for_test(env: str, task: str, **options: Any) -> "Run":
        options.setdefault("project", request.config.rootpath)
        run = open_run(env, task, **options)
        runs.append(run)
        return run

    yield open_for_test
    for run in runs:
        run.finish()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """However a test fails, its report shows how each of its runs stood."""
    report = yield
    if report.when == "call" and report.failed:
        for run in item.stash.get(_RUNS, []):
            if (summary := run.summary()).splitlines()[0].strip() not in report.longreprtext:
                report.sections.append(("silo-mcp run", summary))
    return report
