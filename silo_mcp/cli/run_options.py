"""The options that `serve` and `run` share."""

import math
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from silo_mcp.errors import UsageError

if TYPE_CHECKING:
    from silo_mcp.runs.events import RunOptions

MaxToolCalls = Annotated[
    int | None, typer.Option(min=1, max=2**53, metavar="N", help="The budget. Default: 100, or the task's own.")
]
Faults = Annotated[
    str | None,
    typer.Option(
        metavar="SPEC",
        help="Plant failures: rate_limit, outage, lost_reply or all, each as NAME[=CHANCE], with commas between them. "
        "They use the budget, and the agent is never told that they were planted.",
    ),
]
Servers = Annotated[list[str] | None, typer.Option(metavar="A,B", help="Offer only these servers' tools.")]
Tools = Annotated[list[str] | None, typer.Option(metavar="A,B", help="Offer only these, and those of --servers.")]
Judge = Annotated[
    str | None,
    typer.Option(metavar="model:PROVIDER:NAME", help="A model to decide the rubric checks, which no rule can."),
]
JudgeBaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server for the judge.")]
User = Annotated[
    str | None,
    typer.Option(metavar="model:PROVIDER:NAME", help="A model to play the tasks' users. Default: their scripts."),
]
UserBaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server for that model.")]
Verbose = Annotated[bool, typer.Option("--verbose", help="Print the prompt, calls and results as they happen.")]
NoTaskTools = Annotated[
    bool,
    typer.Option(
        "--no-task-tools",
        help="Hide get_task, submit_answer, ask_user and the MCP prompt, if the harness delivers the task.",
    ),
]


def narrowing(servers: list[str] | None, tools: list[str] | None) -> "RunOptions":
    if not (servers or tools):
        return {}
    from silo_mcp.world.servers import parse_names

    return {"servers": parse_names("--servers", servers or None), "tools": parse_names("--tools", tools or None)}


def run_config(
    via: Literal["run", "serve"],
    max_tool_calls: int | None,
    timeout: float | None,
    faults: str | None,
    no_task_tools: bool,
) -> "RunOptions":
    from silo_mcp.runs.faults import parse_faults

    if timeout is not None and not (math.isfinite(timeout) and timeout > 0):
        raise UsageError("--timeout takes a number of seconds above zero.")
    return {
        "via": via,
        "maxToolCalls": max_tool_calls,
        "timeout": timeout,
        "faults": parse_faults(faults) if faults else None,
        "taskTools": not no_task_tools,
    }
