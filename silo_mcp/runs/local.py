"""A run that is opened, executed and graded in this process, with no wire."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from silo_mcp.grading.solving import Call
from silo_mcp.project.suite import Suite
from silo_mcp.runs.closing import ended
from silo_mcp.runs.live import LiveRun
from silo_mcp.runs.opening import Request, start_run
from silo_mcp.runs.result import Result
from silo_mcp.runs.trace import Event
from silo_mcp.runs.verdict import grade_folder, judge
from silo_mcp.world.records import Json
from silo_mcp.world.tools import Outcome


class Run:
    """With no `runs_dir` nothing is stored. Leaving a `with` block finishes the run."""

    def __init__(self, suite: Suite, request: Request, run_id: str = "", runs_dir: Path | None = None) -> None:
        self.suite = suite
        brief, trace = start_run(suite, request, run_id, runs_dir)
        self.live = LiveRun(suite.environment, brief, trace)
        self.id, self.task_id, self.seed = run_id, brief.task_id, brief.seed
        self.prompt, self.private_notes = brief.prompt, brief.private_notes
        self.system_prompt = suite.environment.options.policy
        self.folder = trace.path and trace.path.parent
        self._result: Result | None = None

    @property
    def tools(self) -> list[dict[str, Any]]:
        """Each of the world's tools as `{name, description, inputSchema}`."""
        return [tool.describe() for tool in self.suite.environment.tools.values()]

    @property
    def done(self) -> bool:
        """Whether the run has ended, by an answer or a limit."""
        return self.live.reason is not None

    def call_tool(self, name: str, arguments: Json = None) -> Outcome:
        """Gives `.output` and `.is_error`. A refusal is a result, not an exception."""
        return self.live.call(name, arguments)

    def solve(self, call: Call | None = None) -> str | None:
        """Play the task's reference solution, and return its answer."""
        facts = self.suite.situation(self.task_id, self.seed).facts
        return self.suite.task(self.task_id).load_facts(facts).solve(call or Call(self.call_tool))

    def finish(self, answer: str | None = None, *, conversation: Sequence[Mapping[str, Any]] | None = None) -> Result:
        """End the run, unless it has ended, and grade it. Later calls give the same result."""
        if self._result is None:
            self.live.end("completed", answer, conversation=conversation)
            if self.folder:
                self._result = grade_folder(self.suite, self.folder, self.live.ending or ended("completed"))
            else:
                self._result = judge(self.suite, self.events())[0]
        return self._result

    def summary(self) -> str:
        """Finish the run, and give its verdict and failed checks as text."""
        return self.finish().summary(f"{self.task_id} - {self.live.brief.title}", self.folder)

    def events(self) -> list[Event]:
        return self.live.trace.events()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error:
            self.live.end("agent_error", error=f"{type(error).__name__}: {error}")
        self.finish()
