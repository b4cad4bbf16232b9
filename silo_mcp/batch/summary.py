"""A batch's summary: its statistics, what its runs used, and the table of agents by worlds."""

from collections.abc import Sequence
from contextlib import suppress
from math import fsum
from pathlib import Path
from typing import NotRequired, TypedDict, cast

from silo_mcp.batch.sizes import Sweep, sweeps
from silo_mcp.batch.statistics import Figures, Row, compare_batches, grouped, summarise
from silo_mcp.errors import UsageError
from silo_mcp.runs.events import start_of
from silo_mcp.runs.folder import read_events
from silo_mcp.runs.usage import Usage, usage_of


class Amount(TypedDict):
    """One measure of `Usage`, over the runs for which it is known."""

    runs: int
    total: float
    perRun: float
    perPass: float | None
    """What a success costs: the total, failed runs included, over the passes. None if there is none."""


class UsageFigures(TypedDict):
    amounts: dict[str, Amount]
    """By the fields of `Usage`. One that is known for no run is absent."""
    callsOverReference: float | None
    """The agent's calls as a multiple of the reference's, over the runs for which both are known."""


class Cell(TypedDict):
    agent: str
    environment: str | None
    """None for all the worlds together."""
    total: int
    passed: int
    errors: int
    passRate: float
    interval: dict[str, float]
    meanReward: float
    passAtK: dict[str, float]
    passHatK: dict[str, float]
    usage: UsageFigures


class Difference(TypedDict):
    """An agent's pass rate less the baseline's, paired by task and seed, as in a `Comparison`.

    Each 95% interval stands alone: among twenty, expect one to be wrong.
    """

    agent: str
    baseline: str
    environment: str | None
    difference: float
    interval: dict[str, float]
    chance: float
    """That two equal agents differ this much, either way, on these very tasks."""
    seedsGained: int
    seedsLost: int


class Summary(Figures):
    """The content of `summary.json`. The fields of `Figures` (`statistics.py`) pool all agents; `table` has each apart.

    A row's usage is described in `runs/usage.py`, and a sweep in `sizes.py`.
    """

    batchId: str
    environment: str
    """With commas between them, if there are several; likewise `agent`."""
    agent: str
    environments: list[str]
    agents: list[str]
    command: NotRequired[list[str]]
    """What the agent named `command` ran, less its secrets."""
    planned: int
    """The trials in the plan."""
    notRun: int
    """A batch with trials that were not run is unfinished, and passes no gate."""
    attempts: int
    """The runs that were begun, whether or not they could be scored."""
    unscoredCost: float | None
    """What is known to have been spent on attempts that were not scored. It is no part of `usage`."""
    idleBaseline: NotRequired[float]
    """The share of the runs that would pass by doing nothing."""
    usage: UsageFigures
    table: list[Cell]
    differences: list[Difference]
    """Of each later agent from the first."""
    sweeps: NotRequired[list[Sweep]]
    """For each agent, if any run is above size 1."""
    runs: list[Row]


def summary_of(
    batch_id: str, worlds: list[str], agents: list[str], rows: list[Row], planned: int, unscored: Sequence[Usage | None]
) -> Summary:
    """The first agent is the baseline. `unscored` is what each attempt that gave no row used."""
    table, differences = _agents_by_worlds(rows, agents, worlds)
    costs = [usage["cost"] for usage in unscored if usage and usage["cost"] is not None]
    about = {"batchId": batch_id, "environment": ", ".join(worlds), "agent": ", ".join(agents), "planned": planned}
    more = {
        "environments": worlds,
        "agents": agents,
        "notRun": max(0, planned - len(rows)),
        "attempts": len(rows) + len(unscored),
        "unscoredCost": fsum(costs) if costs else None,
        "usage": usage_figures(rows),
        "table": table,
        "differences": differences,
    }
    if swept := sweeps(rows, agents):
        more["sweeps"] = swept
    return cast("Summary", {**about, **summarise(rows), **more, "runs": rows})


def migrate_summary(stored: Summary, unscored: int) -> Summary:
    """0.1.0 stored one world and one agent, and left usage and fingerprints to the runs' own folders."""
    if "table" in stored:
        return stored
    world, agent = stored["environment"], stored["agent"]
    for row in stored["runs"]:
        row.update({"environment": world, "agent": agent, "attempts": 1, "size": 1})
        row.update({"usage": None, "worldFingerprint": None, "taskFingerprint": None})
        with suppress(UsageError):  # a summary outlives its runs
            events = read_events(Path(row["dir"]))
            start, row["usage"] = start_of(events), usage_of(events)
            row.update({"worldFingerprint": start["worldFingerprint"], "taskFingerprint": start["taskFingerprint"]})
    return (
        summary_of(stored["batchId"], [world], [agent], stored["runs"], stored["planned"], [None] * unscored) | stored
    )


def usage_figures(rows: Sequence[Row]) -> UsageFigures:
    used = [(cast("dict[str, float | None]", row["usage"]), row["passed"]) for row in rows if row["usage"]]
    amounts: dict[str, Amount] = {}
    for name in Usage.__annotations__:
        if known := [(value, passed) for usage, passed in used if (value := usage.get(name)) is not None]:
            total, passes = fsum(value for value, _ in known), sum(passed for _, passed in known)
            per_pass = total / passes if passes else None
            amounts[name] = {"runs": len(known), "total": total, "perRun": total / len(known), "perPass": per_pass}
    calls = sum(usage["toolCalls"] or 0 for usage, _ in used if usage["referenceCalls"] is not None)
    reference = amounts["referenceCalls"]["total"] if "referenceCalls" in amounts else 0
    return {"amounts": amounts, "callsOverReference": calls / reference if reference else None}


def _agents_by_worlds(
    rows: Sequence[Row], agents: Sequence[str], worlds: Sequence[str]
) -> tuple[list[Cell], list[Difference]]:
    """A cell for each agent and world that has runs, and each later agent's difference from the first."""
    groups: dict[tuple[str, str | None], list[Row]] = {
        **grouped(rows, lambda row: (row["agent"], cast("str | None", row["environment"]))),
        **grouped(rows, lambda row: (row["agent"], cast("str | None", None))),
    }
    columns = [*worlds, None] if len(worlds) > 1 else worlds
    places = [(agent, world) for agent in agents for world in columns if (agent, world) in groups]
    differences: list[Difference] = []
    for agent, world in places:
        if agent != agents[0]:
            with suppress(UsageError):  # an unfinished batch may have nothing to pair yet
                baseline, own = groups.get((agents[0], world), ()), groups[agent, world]
                found, reverse = compare_batches(baseline, own), compare_batches(own, baseline)
                differences.append(
                    {
                        "agent": agent,
                        "baseline": agents[0],
                        "environment": world,
                        "difference": found["difference"],
                        "interval": found["interval"],
                        "chance": min(1.0, 2 * found["chance"], 2 * reverse["chance"]),
                        "seedsGained": len(found["gainedSeeds"]),
                        "seedsLost": len(found["lostSeeds"]),
                    }
                )
    return [_cell(agent, world, groups[agent, world]) for agent, world in places], differences


def _cell(agent: str, world: str | None, rows: Sequence[Row]) -> Cell:
    figures = {name: value for name, value in summarise(rows).items() if name in Cell.__annotations__}
    return cast("Cell", {"agent": agent, "environment": world, **figures, "usage": usage_figures(rows)})
