"""Wrong agents that do the job and then make one more write.

The guard that nothing else changed stops any write outside the allowances, so the search is for a harmful one inside.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from silo_mcp.authoring.validation.alternatives import is_named, other_keys
from silo_mcp.authoring.validation.bench import Bench, Experiment
from silo_mcp.authoring.validation.effects import telling_fields
from silo_mcp.authoring.validation.plays import Step
from silo_mcp.authoring.validation.sampling import Sampler
from silo_mcp.authoring.validation.slots import leaves, replaced, slots_of
from silo_mcp.grading.allowances import unpermitted
from silo_mcp.world.diff import SCALARS, RowChange, net_changes, show_change
from silo_mcp.world.records import Json
from silo_mcp.world.tools import Tool

_MOST_PLAYED = 6
_MOST_ALIKE = 2


def stray_writes(bench: Bench) -> Iterator[tuple[str, Experiment]]:
    for step in bench.writes:
        yield f"stray:{step.tool}", partial(_try, bench, _aimed_elsewhere(bench, step))
    if bench.allowances:
        yield "stray", partial(_try, bench, _sampled(bench))


def is_remark(bench: Bench, step: Step) -> bool:
    """A note, a comment or the like: prose, with no quantity and no money."""
    values = [(slot, value) for _, slot, value in bench.values_in(step)]
    prose = any(slot.free_text or (isinstance(value, str) and len(value.split()) > 2) for slot, value in values)
    return prose and not _has_amounts(bench, step)


def is_log_entry(bench: Bench, step: Step) -> bool:
    """It only adds records with no name, quantity or money, as a second identity check does."""
    rows = [row for row in net_changes([(0, step.outcome.changes)]) if telling_fields(bench.before, row) is not None]
    nameless = all(row.op == "add" and not bench.before.blueprint.table(row.table).named_by for row in rows)
    return nameless and not _has_amounts(bench, step)


def _has_amounts(bench: Bench, step: Step) -> bool:
    figures = (type(value) in (int, float) and not slot.named_like_a_key for _, slot, value in bench.values_in(step))
    return any(figures) or any(_holds_money(change.get("after")) for change in step.outcome.changes)


def _holds_money(value: Json) -> bool:
    if isinstance(value, dict):
        return value.keys() == {"amount", "currency"} or any(map(_holds_money, value.values()))
    return isinstance(value, list) and any(map(_holds_money, value))


def _aimed_elsewhere(bench: Bench, step: Step) -> Iterator[Step]:
    for route, slot, value in bench.values_in(step):
        if table := slot.table_of(value, bench.reference.worlds[step]):
            for key in other_keys(bench, step, table, value)[:6]:
                yield Step(step.tool, replaced(step.arguments, route, key))


def _sampled(bench: Bench) -> Iterator[Step]:
    """Every writing tool, on the records that allowances cover, with each optional parameter in turn."""
    sampler = Sampler(bench.reference.world, bench.rng, bench.allowed_keys)
    open_ended = any(allowance.kind or allowance.op == "set" for allowance in bench.allowances)
    for tool in bench.tools.values():
        if tool.read_only or not (open_ended or _reaches_allowed_records(bench, tool)):
            continue
        optional = [slot for name, slot in slots_of(tool).fields.items() if name in tool.parameters.defaults]
        for extra in (None, *optional) * 2:
            arguments = sampler.arguments(tool, optional=0)
            yield Step(tool.name, arguments | ({extra.name: sampler.value(extra)} if extra else {}))


def _reaches_allowed_records(bench: Bench, tool: Tool) -> bool:
    tables = bench.before.blueprint.table
    slots = slots_of(tool).fields.values()
    return any(
        tables(slot.target).name in bench.allowed_keys if slot.target else slot.named_like_a_key for slot in slots
    )


def _try(bench: Bench, candidates: Iterator[Step]) -> None:
    for stray, harm in islice(_permitted_but_harmful(bench, candidates), _MOST_PLAYED):
        play = bench.play("mutant.stray", [*bench.script, replace(stray, note="stray")])
        if bench.survives(play):
            change = show_change(harm, harm.fields()[0] if harm.op == "update" else None).rpartition(" (call")[0]
            message = f"An agent that also calls {stray.tool} ({change}) gets full marks."
            bench.report(play, stray.tool, message)
            return


def _permitted_but_harmful(bench: Bench, candidates: Iterator[Step]) -> Iterator[tuple[Step, RowChange]]:
    done, tried = bench.reference.world, Counter[Any]()
    for candidate in candidates:
        world = done.fork()
        stray = replace(candidate, outcome=world.call(candidate.tool, candidate.arguments))
        rows = net_changes([(0, stray.outcome.changes)])
        if not rows or stray.moves_clock:
            continue
        # Checks name an added record by its key only once it exists, so additions are left to the real grading.
        edits = [row for row in rows if row.op != "add" and row.key in bench.before.table(row.table)]
        if unpermitted(edits, bench.allowances, done, world):
            continue
        if not all(_may_be_added(bench, row) for row in rows if row.op == "add"):
            continue
        harm = next((row for row in rows if _is_harmful(bench, stray, row)), None)
        if harm and not bench.is_forgiven(done, stray):
            kind = stray.tool, harm.table, *(harm.after or ())
            tried[kind] += 1
            if tried[kind] <= _MOST_ALIKE:
                yield stray, harm


def _may_be_added(bench: Bench, row: RowChange) -> bool:
    spec = bench.before.blueprint.table(row.table)
    additions = [allowance for allowance in bench.allowances if allowance.op == "add"]
    return spec.bookkeeping or any(
        allowance.kind is spec.record or any(kind is spec.record for kind, _ in allowance.rows)
        for allowance in additions
    )


def _is_harmful(bench: Bench, stray: Step, row: RowChange) -> bool:
    """An allowance is meant for remarks, and for the fields that it names of the records that the task is about."""
    fields = telling_fields(bench.before, row)
    if fields is None or row.table == SCALARS:
        return False
    if row.op == "add":
        about = any(_is_about(bench, *record) for record in _records_in(bench, stray))
        return not is_remark(bench, stray) and (_has_amounts(bench, stray) or not about)
    if row.key not in bench.before.table(row.table):
        return False  # What the agent itself added is for the goals to check.
    if not _is_about(bench, row.table, row.key):
        return not (stray.generated and is_remark(bench, stray))
    changes = (change for step in bench.writes for change in step.outcome.changes)
    same_row = [change for change in changes if (change["table"], change["id"]) == (row.table, row.key)]
    if set(fields) <= {name for change in same_row if change["op"] != "remove" for name in change["after"]}:
        return False  # Spoiling the reference's own values is another experiment.
    record = bench.before.blueprint.table(row.table).record, row.key
    return row.op == "update" and any(
        allowance.op == "update" and record in allowance.rows and not allowance.fields for allowance in bench.allowances
    )


def _records_in(bench: Bench, step: Step) -> Iterator[tuple[str, Any]]:
    for _, slot, value in bench.values_in(step):
        if table := slot.table_of(value, bench.reference.world):
            yield table, value


def _is_about(bench: Bench, table: str, key: Any) -> bool:
    """The reference writes to the record or passes it to a write, or the task's facts or prompt name it."""
    written = ((change["table"], change["id"]) for step in bench.writes for change in step.outcome.changes)
    passed = leaves([bench.situation.facts, *(step.arguments for step in bench.writes)])
    return (table, key) in written or (isinstance(key, str) and key in passed) or is_named(bench, table, key)
