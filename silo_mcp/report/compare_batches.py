"""Two batches side by side, and the gate's verdict on the second."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from silo_mcp.batch.statistics import (
    FALSE_ALARMS,
    Comparison,
    Row,
    compare_batches,
    describe_change,
    describe_edit,
    grouped,
)
from silo_mcp.batch.summary import Summary
from silo_mcp.errors import UsageError
from silo_mcp.report.batch_tables import agent_label, show_difference
from silo_mcp.report.phrases import count, odds, percent
from silo_mcp.report.terminal import as_text, labelled, section
from silo_mcp.text import did_you_mean, listing, one_line, seed_and_size

Verdict = Literal["held", "regressed", "undecided"]
_MOST_LINES = 60
_BEARING_ON_NO_SCORE = {"via", "defaultTimeout", "prices"}
OptionChanges = dict[str, dict[str, object]]
"""By the option's name in a run's `config`, its value in `a` and in `b`."""


class Gate(NamedTuple):
    a: Summary
    b: Summary
    comparisons: dict[tuple[str, str], Comparison]
    """By the agent of A and the agent of B."""
    strict: bool
    include_changed: bool
    options: OptionChanges

    @property
    def unfinished(self) -> list[str]:
        return [name for name, summary in (("A", self.a), ("B", self.b)) if summary["notRun"]]

    @property
    def verdict(self) -> Verdict:
        """The trials that were not run may be the very ones that would fail, so an unfinished batch cannot hold."""
        if any(found["regressed"] for found in self.comparisons.values()):
            return "regressed"
        return "undecided" if self.unfinished else "held"

    def to_json(self) -> dict[str, Any]:
        named = ("batchId", "agent", "passed", "total", "planned", "notRun")
        sides = {side: {name: one.get(name) for name in named} for side, one in (("a", self.a), ("b", self.b))}
        each = [{"agentA": a, "agentB": b, **found} for (a, b), found in self.comparisons.items()]
        verdict = {"strict": self.strict, "regressed": self.verdict == "regressed", "verdict": self.verdict}
        return sides | (each[0] if len(each) == 1 else {"agents": each}) | {"changedOptions": self.options} | verdict


def changed_options(a: Mapping[str, object], b: Mapping[str, object]) -> OptionChanges:
    """Of two batches' plans. A judge or a limit that only one had may be all that the comparison measures."""
    names = sorted({*a, *b} - _BEARING_ON_NO_SCORE)
    return {name: {"a": a.get(name), "b": b.get(name)} for name in names if a.get(name) != b.get(name)}


def compare_summaries(
    a: Summary, b: Summary, agents: Sequence[str], options: OptionChanges, *, strict: bool, include_changed: bool
) -> Gate:
    """`agents` is one name for both batches, or A's and then B's. Without it, agents are matched by name."""
    if not set(a["environments"]) & set(b["environments"]):
        raise UsageError(f"The batches ran in different worlds, {a['environment']} and {b['environment']}.")
    pairs = _agent_pairs(a, b, agents)
    rows_a, rows_b = (grouped(summary["runs"], _agent_of) for summary in (a, b))
    comparisons = {
        (agent_a, agent_b): compare_batches(
            rows_a.get(agent_a, ()),
            rows_b.get(agent_b, ()),
            strict=strict,
            include_changed=include_changed,
            false_alarms=FALSE_ALARMS / len(pairs),
        )
        for agent_a, agent_b in pairs
    }
    return Gate(a, b, comparisons, strict, include_changed, options)


def gate_text(gate: Gate) -> str:
    lines = labelled({"A": _side_text(gate.a), "B": _side_text(gate.b)})
    values = {name: (one_line(json.dumps(one), 200) for one in sides.values()) for name, sides in gate.options.items()}
    changes = [f"{one_line(name)}  {' → '.join(sides)}" for name, sides in values.items()]
    lines += section("Run with different options, so a difference need not be the agent's", changes)
    lines += [""] if changes else []
    several = len(gate.a["agents"]) > 1 or len(gate.b["agents"]) > 1
    for (agent_a, agent_b), found in gate.comparisons.items():
        if several:
            lines += [
                "",
                *labelled({"Agent": " → ".join(one_line(one, 200) for one in dict.fromkeys((agent_a, agent_b)))}),
            ]
        lines += _comparison_lines(gate, found)
    lines += section("Agents not compared", agents_left_out(gate))
    if len(gate.comparisons) > 1:
        lines += ["", *labelled({"All agents": gate.verdict.upper()})]
    return as_text(lines)


def _agent_of(row: Row) -> str:
    return row["agent"]


def _agent_pairs(a: Summary, b: Summary, named: Sequence[str]) -> list[tuple[str, str]]:
    if len(named) > 2:
        raise UsageError("Give --agent once, for both batches, or twice: A's agent and then B's.")
    if named:
        for side, summary, agent in (("A", a, named[0]), ("B", b, named[-1])):
            if agent not in summary["agents"]:
                hint = did_you_mean(agent, summary["agents"]) or f" It ran {summary['agent']}."
                raise UsageError(f"Batch {side} has no agent '{one_line(agent)}'.{hint}")
        return [(named[0], named[-1])]
    if len(a["agents"]) == len(b["agents"]) == 1:
        return [(a["agents"][0], b["agents"][0])]
    if shared := [(agent, agent) for agent in a["agents"] if agent in b["agents"]]:
        return shared
    raise UsageError(
        f"The batches share no agent: A ran {a['agent']}; B ran {b['agent']}. "
        "Give --agent twice: A's agent and then B's."
    )


def _side_text(side: Summary) -> str:
    unfinished = f" (unfinished: {side['planned']} planned)" if side["notRun"] else ""
    return (
        f"{side['passed']} / {side['total']} passed{unfinished}  {one_line(agent_label(side), 200)}  {side['batchId']}"
    )


def agents_left_out(gate: Gate) -> list[str]:
    compared = zip("AB", (gate.a, gate.b), zip(*gate.comparisons, strict=True), strict=True)
    return [
        f"{one_line(agent, 200)} in {side}"
        for side, one, used in compared
        for agent in one["agents"]
        if agent not in used
    ]


def comparison_figures(found: Comparison) -> dict[str, str]:
    rates = f"{percent(found['passRateA'])} → {percent(found['passRateB'])}"
    lost, gained = len(found["lostSeeds"]), len(found["gainedSeeds"])
    return {
        "Pass rate": f"{rates} over {count(found['sharedTasks'], 'shared task')}",
        "Difference": show_difference(found["difference"], found["interval"]),
        "Paired seeds": f"{found['pairedSeeds']:,}: {lost:,} lost, {gained:,} gained",
        "Chance": f"{odds(found['chance'])} that an unchanged agent does this badly overall",
    }


def caveats(gate: Gate, found: Comparison) -> dict[str, list[str]]:
    """By heading, what the figures leave out."""
    changed = f"Changed between the batches, {'and counted' if gate.include_changed else 'so not counted'}"
    alone = (("A", found["onlyInA"]), ("B", found["onlyInB"]))
    left_out = [f"only {side} ran {listing(map(one_line, tasks))}" for side, tasks in alone if tasks]
    if found["runsLeftOut"]:
        left_out.append(f"{count(found['runsLeftOut'], 'run')} of seeds or sizes that only one batch ran")
    unpaired = listing(map(one_line, found["unpairedTasks"]))
    return {
        changed: list(map(describe_edit, found["changed"])),
        "No seed in common, which hides small drops": [unpaired] if unpaired else [],
        "Left out": left_out,
    }


def _comparison_lines(gate: Gate, found: Comparison) -> list[str]:
    lines = labelled(comparison_figures(found))
    for heading, tasks in (("Lost", found["lost"]), ("Gained", found["gained"])):
        lines += _section(heading, [f"{one_line(one['taskId'])}  {describe_change(one)}" for one in tasks])
    if gate.strict:
        seeds = [
            f"{one_line(one['taskId'])} {seed_and_size(one['seed'], one.get('size'))}  {describe_change(one)}"
            for one in found["lostSeeds"]
        ]
        lines += _section("Lost seeds", seeds)
    for heading, notes in caveats(gate, found).items():
        lines += _section(heading, notes)
    lines += ["", *labelled({"Verdict": verdict_text(gate, found)})]
    return lines + [" " * 16 + line for line in textwrap.wrap(explanation(gate, found), 100)]


def _section(heading: str, lines: list[str]) -> list[str]:
    rest = [f"… and {len(lines) - _MOST_LINES:,} more; --json lists them all."] if len(lines) > _MOST_LINES else []
    return section(heading, lines[:_MOST_LINES] + rest)


def verdict_text(gate: Gate, found: Comparison) -> str:
    if found["regressed"]:
        causes = ["overall"] * found["regressedOverall"] + [f"in {one_line(task)}" for task in found["regressedTasks"]]
        return f"REGRESSED {listing(causes, 20)}"
    if gate.unfinished:
        return f"UNDECIDED: {' and '.join(gate.unfinished)} did not finish; `silo-mcp run --resume` goes on"
    held = "no run was lost" if gate.strict else "no drop beyond what chance explains"
    apart = 0 if gate.include_changed else len(found["changed"])
    return held + (f", leaving aside {count(apart, 'changed task')}" if apart else "")


def explanation(gate: Gate, found: Comparison) -> str:
    """Of a verdict that the figures above it might seem to contradict."""
    if found["regressed"] and found["interval"]["high"] >= 0:
        ground = "fails on any lost run" if gate.strict else "judges these very tasks, together and one by one"
        return f"The interval reaches zero because it is for the mean over other tasks like these. The gate {ground}."
    if found["lostSeeds"] and not found["regressed"]:
        return "If the agent is deterministic, every lost seed is real: --strict fails on any."
    return ""
