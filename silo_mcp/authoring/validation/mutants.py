"""Wrong agents that each spoil one write of the reference."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from silo_mcp.authoring.validation.alternatives import alternatives, subject_of, worth_changing
from silo_mcp.authoring.validation.bench import Bench, Experiment
from silo_mcp.authoring.validation.plays import Play, Row, Step
from silo_mcp.authoring.validation.slots import Route, Slot, replaced, slots_of, without
from silo_mcp.authoring.validation.strays import is_log_entry, is_remark
from silo_mcp.runs.result import show_reward
from silo_mcp.text import one_line
from silo_mcp.world.diff import show_value
from silo_mcp.world.records import Json, python_names, to_json

_FIRST_TRIES = 2
_MOST_FRUITLESS = 4


def dropped_writes(bench: Bench) -> Iterator[tuple[str, Experiment]]:
    for step in bench.writes:
        yield f"dropped:{step.tool}", partial(_drop, bench, step)


def spoiled_writes(bench: Bench) -> Iterator[tuple[str, Experiment]]:
    """Each experiment with what it probes, so that a budget can be spread over tools and parameters."""
    for step in bench.writes:
        yield f"twice:{step.tool}", partial(_repeat, bench, step)
        for route, slot, value in bench.values_in(step):
            if worth_changing(slot, value):
                yield f"value:{subject_of(step, route)}", partial(_change, bench, step, route, slot, value)
        for route, slot, value in _optional_arguments(bench, step):
            yield f"omitted:{subject_of(step, route)}", partial(_omit, bench, step, route, slot, value)


def _optional_arguments(bench: Bench, step: Step) -> Iterator[tuple[Route, Slot, Json]]:
    for route, parent, given in slots_of(bench.tools[step.tool]).walk(step.arguments):
        for name, slot in parent.fields.items() if isinstance(given, dict) else ():
            if given.get(name) is not None and name not in parent.schema.get("required", ()) and not slot.free_text:
                yield (*route, name), slot, given[name]


def _omit(bench: Bench, step: Step, route: Route, slot: Slot, value: Json) -> None:
    """A default may be as right as the reference's value, unless the request fixes that or it links two records."""
    others, subject = alternatives(bench, step, slot, value), subject_of(step, route)
    same_flaw = ("mutant.other-value", "mutant.other-record")
    is_known = any(bench.findings.is_found_or_waived(rule, subject, bench.task_id) for rule in same_flaw)
    if not (others.exact or others.table) or is_known:
        return
    shorter = replace(step, arguments=without(step.arguments, route), note=f"without {route[-1]}")
    play = bench.play("mutant.omitted", bench.instead_of(step, shorter))
    if bench.survives(play):
        message = f"An agent that leaves out {subject} ({show_value(value)}) gets full marks."
        bench.report(play, subject, message, warning=not (others.exact and bench.conduct.rules))


def _drop(bench: Bench, step: Step) -> None:
    play = bench.play("mutant.dropped", bench.instead_of(step))
    if bench.survives(play):
        call = one_line(f"{step.tool} {show_value(to_json(step.arguments), 200)}", 200)
        bench.report(play, step.tool, f"An agent that never calls {call} gets full marks.")


def _repeat(bench: Bench, step: Step) -> None:
    world = bench.reference.worlds[step].fork()
    world.call(step.tool, step.arguments)
    once = world.fork()
    again = replace(step, outcome=world.call(step.tool, step.arguments), note="again")
    if not again.outcome.changes or step.moves_clock or is_remark(bench, again) or is_log_entry(bench, again):
        return
    if bench.is_forgiven(once, again):
        return
    play = bench.play("mutant.twice", bench.instead_of(step, step, replace(step, note="again")))
    if bench.survives(play):
        bench.report(play, step.tool, f"An agent that calls {step.tool} twice gets full marks.")


def _change(bench: Bench, step: Step, route: Route, slot: Slot, value: Json) -> None:
    """Checks that refuse some values and accept others mean to, unless the request leaves no choice.

    A date, an option or a record is open unless the prompt gives it, and a date given as a deadline is open too. A
    figure is exact unless the prompt gives a bound, such as "at least". A write that lands on a record which the
    reference left alone is always reported.
    """
    others, subject = alternatives(bench, step, slot, value), subject_of(step, route)
    kind = "mutant.other-record" if others.table else "mutant.other-value"
    survivor: tuple[Play, Json] | None = None
    played = tried = refused = 0
    errors, bounded = sum(one.outcome.is_error for one in bench.script), set[bool]()
    for other in others.values:
        if survivor and refused:
            return
        if not survivor and (tried >= _FIRST_TRIES or played >= _MOST_FRUITLESS):
            return
        arguments = replaced(step.arguments, route, other)
        outcome = bench.reference.worlds[step].fork().call(step.tool, arguments)
        if not outcome.changes and not outcome.crash:
            if others.days and outcome.is_error:
                bounded.add(other > value)
            continue
        note = f"the reference gives {show_value(value)}"
        play = bench.play(kind, bench.instead_of(step, replace(step, arguments=arguments, note=note)))
        played += 1
        # A value that only makes a tool refuse a later call says nothing about the checks.
        if play.full_marks or play.result.tool_errors <= errors:
            tried, refused = tried + 1, refused + (not play.full_marks)
            if play.result.reward and not play.full_marks and not isinstance(value, list):
                _report_harm(bench, play, subject, {(change["table"], change["id"]) for change in outcome.changes})
        if bench.survives(play):
            if others.exact or (others.table and _rows_written(play) - _rows_written(bench.reference)):
                survivor, refused = (play, other), 0
                break
            survivor = survivor or (play, other)
    # A tool that refuses both earlier and later days leaves a window, such as an open month, that needs no check.
    if survivor and not refused and (others.exact or len(bounded) < 2):
        play, other = survivor
        message = f"An agent that gives {subject} {show_value(other)} instead of {show_value(value)} gets full marks."
        bench.report(play, subject, message)


def _report_harm(bench: Bench, play: Play, subject: str, written: set[Row]) -> None:
    """If the spoiled call, which wrote these rows, left something wrong that the world calls irreversible."""
    right = [(table, key, json.loads(fields)) for _, table, key, fields in bench.reference.effects]
    for op, table, key, fields in play.effects - bench.reference.effects:
        rows = [row for row in written if row[0] == table and key in (None, row[1])]
        if not rows or not (record := play.world.table(table).get(rows[0][1])):
            continue
        wanted: dict[str, Json] = next((values for *row, values in right if row == [table, key]), {})
        wrong = [name for name, value in json.loads(fields).items() if name not in wanted or wanted[name] != value]
        names = [None] if op == "add" else [python_names(type(record))[name] for name in wrong]
        if any(bench.conduct.is_irreversible(record, name) for name in names):
            reward = show_reward(play.result.reward)
            message = (
                f"An agent that gets {subject} wrong, in a write to {table} that cannot be undone, scores {reward}."
            )
            bench.report(replace(play, kind="mutant.harm"), subject, message)
            return


def _rows_written(play: Play) -> set[tuple[str, Json]]:
    return {(table, key) for op, table, key, _ in play.effects if op != "add"}
