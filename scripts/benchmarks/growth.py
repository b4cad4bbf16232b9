"""Every bundled tool and the commands, on worlds 10 and 100 times as large as the bundled ones."""

import gc
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from scripts.benchmarks.commands import REFERENCE_RUN
from scripts.benchmarks.enlarging import enlarged
from scripts.benchmarks.measuring import SILO, command_cost
from scripts.benchmarks.rows import duration, row
from silo_mcp.authoring.validation.probes import probe_tools
from silo_mcp.project.environment import Environment
from silo_mcp.project.locate import Location, locations
from silo_mcp.project.suite import Suite
from silo_mcp.runs.events import Request
from silo_mcp.runs.run import Run
from silo_mcp.world.diff import Change
from silo_mcp.world.records import Json

_FACTORS = (1, 10, 100)
# From 10× to 100×, linear work takes 10 times as long, or somewhat more once it outgrows the caches; quadratic, 100.
_STEEPEST = 30
_COMMANDS = (
    REFERENCE_RUN,
    ["env", "list"],
    ["env", "validate", "--env", "crm", "--task", "TASK-002", "--seeds", "0"],
    ["task", "list", "--env", "crm"],
    ["task", "show", "TASK-002", "--env", "crm"],
    ["tool", "list", "--env", "crm"],
    ["tool", "show", "list_opportunities", "--env", "crm"],
    ["tool", "call", "list_opportunities", "--env", "crm"],
    ["data", "list", "--env", "crm"],
    ["data", "show", "opportunities", "--env", "crm"],
    *([name] for name in ("runs", "show", "trace", "diff", "replay", "regrade", "report")),
)

Script = tuple[list[Change], list[tuple[str, Json]]]
"""A starting situation, and calls to make in it."""


def tools(folder: Path) -> Iterator[str]:
    for world in locations(folder):
        scripts = list(_scripts(Suite.load(world, folder)))
        small, medium, large = (tool_times(enlarged(folder / str(n), world, n), world, scripts) for n in _FACTORS)
        medians = [median(times.values()) for times in (small, medium, large)]
        yield _growth(f"{world}: median of {len(small)} tools", *medians)
        slowest = max(large, key=large.__getitem__)
        steepest = max(large, key=lambda tool: large[tool] / medium[tool])
        for tool in large:
            label = "slowest, " * (tool == slowest) + "steepest, " * (tool == steepest)
            if label or large[tool] / medium[tool] > _STEEPEST:
                yield _growth(f"{world}: {label}`{tool}`", small[tool], medium[tool], large[tool])


def _scripts(suite: Suite) -> Iterator[Script]:
    """Each task's reference solution, then sampled calls to each tool, as not all of them have a task."""
    for task_id in suite.tasks:
        run = Run.open(suite, Request(task_id))
        run.solve()
        calls = [(event["tool"], event["input"]) for event in run.events() if event["type"] == "tool_call"]
        yield run.start["changes"], calls
    for probe in probe_tools(suite.environment):
        yield [], [(step.tool, step.arguments) for step in probe.steps]


def tool_times(project: Path, world: str, scripts: list[Script]) -> dict[str, float]:
    """The CPU time of each tool's slowest call. Each call counts by its best of two, as the first builds indexes."""
    environment = Environment(Location(world, project))
    environment.load_data()
    gc.freeze()

    def play(changes: list[Change], calls: list[tuple[str, Json]]) -> list[float]:
        state, times = environment.world_after(changes), []
        for tool, arguments in calls:
            began = time.process_time()
            state.call(tool, arguments)
            times.append(time.process_time() - began)
        return times

    slowest: dict[str, float] = {}
    for script in scripts:
        for (tool, _), *times in zip(script[1], play(*script), play(*script), strict=True):
            slowest[tool] = max(slowest.get(tool, 0), min(times))
    return slowest


def commands(folder: Path) -> Iterator[str]:
    projects = [enlarged(folder / str(factor), "crm", factor) for factor in _FACTORS]
    command_cost([SILO, *REFERENCE_RUN], projects[0])  # compiles what has not been yet
    for command in _COMMANDS:
        name = " ".join(command[:2]).removesuffix(" --env")
        yield _growth(f"`{name}`", *(command_cost([SILO, *command], project).cpu for project in projects))


def _growth(work: str, small: float, medium: float, large: float) -> str:
    beside, ratio = f"10×: {duration(medium)}; 100×: {duration(large)}", large / medium
    return row(work, duration(small), beside, f" | {ratio:.1f}×", f"≤ {_STEEPEST}×", ratio <= _STEEPEST)
