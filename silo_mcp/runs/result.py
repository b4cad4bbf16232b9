"""A run's verdict, and the summary that the terminal shows of it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from silo_mcp.grading.results import CheckResult
from silo_mcp.runs.events import Pending, Reason, Status, StoredResult
from silo_mcp.text import printable

EARLY_ENDS = ("max_tool_calls", "timeout", "agent_error", "tool_hung")
REFUSED_WRITES = "refusedWrites"
"""The metric that every run has."""
_OTHER_ENDS = {
    "idle": "Ended as idle: its client fell silent without submitting or closing.",
    "interrupted": "Interrupted: it was stopped from outside, and graded as it stood.",
}


@dataclass(frozen=True)
class Result:
    """A run's verdict. `to_json()` gives the content of `result.json`.

    Attributes:
        passed: Every required goal and every guard holds, and the run did not end early.
        reward: From 0 to 1: the weighted mean of the goals, or 0 if a guard broke.
        termination_reason: How the run ended. The verifiers run in every case.
        checks: Each as `{label, kind, required, passed, detail, done, of, evidence}`.
        metrics: The task's own figures, and `refusedWrites`.
        error: What went wrong, if the agent crashed or the status is `error`.
    """

    status: Status
    """`pass`, `fail`, or `error` when the run did not pass and a tool, the verifier or silo-mcp itself broke."""
    reward: float
    termination_reason: Reason
    tool_calls: int
    tool_errors: int
    agent_output: str | None
    error: str | None = None
    checks: list[CheckResult] = field(default_factory=list)
    metrics: dict[str, float] = field(default_factory=dict)
    progress: float = 0.0
    """The goals' share, whatever the guards say."""
    unjudged: list[str] = field(default_factory=list)
    """The rubric checks that no judge has decided. They do not bear on the verdict."""
    pending: Pending | None = None

    @property
    def passed(self) -> bool:
        return self.status == "pass"

    @property
    def training_reward(self) -> float | None:
        """What a trainer should learn from. None means that the run says nothing of the agent, and must be masked."""
        if self.status == "error" or self.termination_reason == "interrupted":
            return None
        return 0.0 if self.termination_reason in EARLY_ENDS else self.reward

    def to_json(self) -> StoredResult:
        required = [check for check in self.checks if check["required"]]
        passed = sum(check["passed"] for check in self.checks)
        stored: StoredResult = {
            "status": self.status,
            "passed": self.passed,
            "reward": self.reward,
            "trainingReward": self.training_reward,
            "progress": self.progress,
            "terminationReason": self.termination_reason,
            "checksPassed": passed,
            "checksFailed": len(self.checks) - passed,
            "requiredPassed": sum(check["passed"] for check in required),
            "requiredTotal": len(required),
            "failedRequired": [check["label"] for check in required if not check["passed"]],
            "toolCalls": self.tool_calls,
            "toolErrors": self.tool_errors,
            "agentOutput": self.agent_output,
            "error": self.error,
            "checks": self.checks,
            "unjudged": self.unjudged,
            "metrics": self.metrics,
        }
        if self.pending:
            stored["pending"] = self.pending
        return stored

    @classmethod
    def from_json(cls, stored: StoredResult) -> "Result":
        return cls(
            status=stored["status"],
            reward=float(stored["reward"]),
            termination_reason=stored["terminationReason"],
            tool_calls=stored["toolCalls"],
            tool_errors=stored["toolErrors"],
            agent_output=stored["agentOutput"],
            error=stored["error"],
            checks=stored["checks"],
            metrics=stored["metrics"],
            progress=stored["progress"],
            unjudged=stored["unjudged"],
            pending=stored.get("pending"),
        )

    def summary(self, task: str, folder: object = None, explain: Callable[[CheckResult], str] = lambda _: "") -> str:
        """Plain lines for a terminal. `task` is its id and title, and `explain` adds lines under a failed check."""
        stored = self.to_json()
        rows = {
            "Task": task,
            "Result": self.status.upper(),
            "Reward": show_reward(self.reward),
            "Checks": f"{stored['checksPassed']} / {len(self.checks)}",
            "Required": f"{stored['requiredPassed']} / {stored['requiredTotal']}",
            "Tool calls": self.tool_calls,
        } | {name: f"{value:g}" for name, value in self.metrics.items() if value or name != REFUSED_WRITES}
        if self.unjudged:
            rows["Not judged"] = (
                f"{len(self.unjudged)} rubric check{'s' * (len(self.unjudged) > 1)} (--judge decides them)"
            )
        lines = [f"{name:<13} {value}" for name, value in rows.items()]
        if self.termination_reason in EARLY_ENDS:
            lines.append(f"Ended early: {self.termination_reason}")
        elif self.termination_reason in _OTHER_ENDS:
            lines.append(_OTHER_ENDS[self.termination_reason])
        if self.error:
            lines += _indented(f"Error: {self.error}", "")
        failed = [check for check in self.checks if not check["passed"]]
        lines += ["", "Failed"] if failed else []
        for check in failed:
            lines.append(f"✗ {check['label']}" + ("" if check["required"] else " (optional)"))
            lines += _indented(check["detail"], "    ") + _indented(explain(check), "    ")
        lines += ["", f"{'Run':<13} {folder}"] if folder else []
        return printable("\n".join(f"  {line}".rstrip() for line in lines))


def show_reward(reward: float) -> str:
    """Two decimals, which never round a partial score up to full marks."""
    return f"{reward if reward == 1 else min(reward, 0.99):.2f}"


def _indented(text: str, indent: str) -> list[str]:
    return [indent + line for line in text.splitlines()]
