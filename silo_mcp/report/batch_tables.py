"""A batch's tables as rows of text, the headings first. The terminal aligns them, and the page marks them up."""

import shlex
from collections.abc import Mapping

from silo_mcp.batch.sizes import FEWEST_SITUATIONS, RELIABLE_RATE, SizeFigures, Sweep
from silo_mcp.batch.statistics import TaskFigures
from silo_mcp.batch.summary import Cell, Summary
from silo_mcp.report.phrases import count, odds, percent, points
from silo_mcp.report.usage import amount_of, dollars, usage_table
from silo_mcp.text import one_line

Table = list[list[str]]
_ALL = "all worlds"
_NAME_WIDTH = 200
_USAGE_COLUMNS = {
    "calls": ("toolCalls", "perRun"),
    "characters": ("charactersRead", "perRun"),
    "tokens in": ("inputTokens", "perRun"),
    "cached": ("cachedTokens", "perRun"),
    "tokens out": ("outputTokens", "perRun"),
    "reasoning": ("reasoningTokens", "perRun"),
    "time": ("durationMs", "perRun"),
    "cost": ("cost", "perRun"),
    "cost per pass": ("cost", "perPass"),
}


def batch_tables(summary: Summary) -> dict[str, Table]:
    """By heading. A batch of one agent in one world has only its usage."""
    tables = {}
    if len(summary["agents"]) > 1 or len(summary["environments"]) > 1:
        tables["Pass rates, with 95% intervals"] = _pass_rates(summary)
        tables[f"Paired differences from {_name(summary['agents'][0])}"] = _differences(summary)
        tables["Usage per run"] = _usage_by_cell(summary["table"])
    for sweep in summary.get("sweeps", ()):
        whose = f" of {_name(sweep['agent'])}" if len(summary["agents"]) > 1 else ""
        tables[f"Sizes{whose}: {_reach(sweep)}"] = _sizes(sweep)
    usage = usage_table(summary["usage"], summary["total"])
    # A mean over several agents describes none of them.
    tables["Usage"] = usage if len(summary["agents"]) == 1 else [[row[0], *row[3:]] for row in usage]
    return {heading: table for heading, table in tables.items() if len(table) > 1}


def progress_notes(summary: Summary) -> dict[str, str]:
    """What kept the batch from being one attempt at each planned trial."""
    notes, unscored = {}, summary["attempts"] - summary["total"]
    if summary["notRun"]:
        notes["Not run"] = f"{summary['notRun']:,} of the {summary['planned']:,} planned; the batch is unfinished"
    if unscored > 0:
        notes["Attempts"] = f"{summary['attempts']:,}, of which {unscored:,} could not be scored"
        notes["Attempts"] += f" and cost {dollars(cost)} more" if (cost := summary["unscoredCost"]) else ""
    return notes


def agent_label(summary: Summary, *agents: str) -> str:
    """The agents named, or all of the batch's. A command agent goes by its command."""
    command = shlex.join(summary.get("command", ["command"]))
    return ", ".join(command if agent == "command" else agent for agent in agents or summary["agents"])


def task_label(task: TaskFigures) -> list[str]:
    """The task's name and, among several, its agent's."""
    name = one_line("/".join(filter(None, (task.get("environment"), task["taskId"]))))
    return [name, _name(task["agent"])] if "agent" in task else [name]


def show_difference(difference: float, interval: Mapping[str, float]) -> str:
    return f"{points(difference)} points (95% interval {points(interval['low'])} to {points(interval['high'])})"


def _name(text: str | None) -> str:
    return _ALL if text is None else one_line(text, _NAME_WIDTH)


def _pass_rates(summary: Summary) -> Table:
    """Worlds go down the page, as there are usually more of them than of agents."""
    cells = {(cell["environment"], cell["agent"]): cell for cell in summary["table"]}
    worlds = [*summary["environments"], *([None] if len(summary["environments"]) > 1 else [])]
    rows = [[_name(world), *(_rate(cells.get((world, agent))) for agent in summary["agents"])] for world in worlds]
    return [["", *map(_name, summary["agents"])], *rows]


def _rate(cell: Cell | SizeFigures | None) -> str:
    if not cell:
        return "not run"
    low, high = (percent(cell["interval"][end]) for end in ("low", "high"))
    return f"{cell['passed']}/{cell['total']} {percent(cell['passRate'])} ({low} to {high})"


def _reach(sweep: Sweep) -> str:
    if not sweep["reliableSize"]:
        return "none is shown to be reliable"
    return f"reliable up to size {sweep['reliableSize']}"


def _sizes(sweep: Sweep) -> Table:
    rows = [
        [str(one["size"]), str(one["tasks"]), _rate(one), percent(one["casesRight"]), _reliability(one)]
        for one in sweep["sizes"]
    ]
    return [["size", "tasks", "passed (95% interval)", "cases right", f"shown to be over {RELIABLE_RATE:.0%}"], *rows]


def _reliability(figures: SizeFigures) -> str:
    if figures["reliable"]:
        return "yes"
    if figures["situationsPassed"] == figures["situations"]:
        return (
            f"too few seeds: {figures['situations']} of the {FEWEST_SITUATIONS} needed" if figures["passed"] else "no"
        )
    return "no"


def _differences(summary: Summary) -> Table:
    rows = [
        [
            _name(one["agent"]),
            _name(one["environment"]),
            show_difference(one["difference"], one["interval"]),
            f"{count(one['seedsGained'], 'seed')} gained, {one['seedsLost']:,} lost",
            odds(one["chance"]),
        ]
        for one in summary["differences"]
    ]
    return [["agent", "world", "difference on tasks like these", "on these tasks", "chance if equal"], *rows]


def _usage_by_cell(cells: list[Cell]) -> Table:
    known = {name for cell in cells for name in cell["usage"]["amounts"]}
    columns = {heading: measure for heading, measure in _USAGE_COLUMNS.items() if measure[0] in known}
    table = [["agent", "world", *columns, "× reference's calls"]]
    for cell in cells:
        usage, ratio = cell["usage"], cell["usage"]["callsOverReference"]
        amounts = [amount_of(usage, *measure) for measure in columns.values()]
        partly = "cost" in usage["amounts"] and usage["amounts"]["cost"]["runs"] < cell["total"]
        amounts[-1:] = [f"{amount} (of some runs)" if partly else amount for amount in amounts[-1:]]
        table.append(
            [_name(cell["agent"]), _name(cell["environment"]), *amounts, "-" if ratio is None else f"{ratio:.2f}"]
        )
    return table
