"""What any kind of agent is handed for one run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from silo_mcp.runs.local import Run
from silo_mcp.world.records import Json
from silo_mcp.world.tools import Outcome


@dataclass
class Turn:
    run: Run
    system_prompt: str | None
    """The user's `--system-prompt`, then the world's policy."""
    task_tools: bool
    recording: dict[str, Any] | None = None

    def call_tool(self, name: str, arguments: Json = None) -> Outcome:
        """The world's tools, and ours for code and recordings that were written against MCP."""
        run = self.run
        if self.task_tools and name not in run.suite.environment.tools:
            if name == "submit_answer":
                return run.live.submit(str(arguments.get("answer", "")) if isinstance(arguments, dict) else "")
            if name == "get_task":
                task = {"runId": run.id, "taskId": run.task_id, "prompt": run.prompt, "callsSoFar": run.live.calls}
                return Outcome(task)
        return run.call_tool(name, arguments)

    @cached_property
    def mcp_url(self) -> str:
        from silo_mcp.server.embedded import mcp_url  # the SDK is loaded only for agents that want a wire

        return mcp_url(self.run.live, task_tools=self.task_tools)


Agent = Callable[[Turn], str | None]
"""Returns its answer. Raising is `agent_error`."""
