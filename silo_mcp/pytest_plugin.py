"""The `silo` fixture. pytest loads this in every project that has us installed, so it imports nothing until used."""

from collections.abc import Callable, Generator, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from silo_mcp.runs.local import Run
    from silo_mcp.runs.result import Result

_RUNS = pytest.StashKey[list["RunUnderTest"]]()


class RunUnderTest:
    """A `Run`, with an MCP URL and an assertion."""

    def __init__(self, run: "Run") -> None:
        self._run = run

    def __getattr__(self, name: str) -> Any:
        return getattr(self._run, name)

    @cached_property
    def mcp_url(self) -> str:
        from silo_mcp.server.embedded import mcp_url

        return mcp_url(self._run.live)

    def assert_passed(self, answer: str | None = None) -> "Result":
        """Finish the run, and fail the test with the failed checks unless it passed."""
        __tracebackhide__ = True
        result = self._run.finish(answer)
        if not result.passed:
            pytest.fail(f"{self._run.task_id} did not pass.\n{self._run.summary()}")
        return result


@pytest.fixture
def silo(request: pytest.FixtureRequest) -> Iterator[Callable[..., RunUnderTest]]:
    """Opens runs: `run = silo("crm", "TASK-002", seed=1)`. It takes the arguments of `silo_mcp.open_run`."""
    from silo_mcp.api import open_run

    runs = request.node.stash.setdefault(_RUNS, [])

    def open_for_test(env: str, task: str, **options: Any) -> RunUnderTest:
        options.setdefault("project", request.config.rootpath)
        run = RunUnderTest(open_run(env, task, **options))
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
