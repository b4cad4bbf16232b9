"""Right agents that go about the job differently, and must still get full marks."""

from collections.abc import Iterator
from dataclasses import replace

from silo_mcp.authoring.validation.bench import Bench
from silo_mcp.authoring.validation.crashes import shortfall
from silo_mcp.authoring.validation.plays import Play, Step
from silo_mcp.authoring.validation.slots import leaves, slots_of
from silo_mcp.runs.verdict import verdict_on

_MOST_SWAPS = 3


def audit_variations(bench: Bench) -> None:
    if reads := _reads(bench):
        steps = [*reads, *bench.script, *reads]
        must_pass(bench, bench.play("variation.extra-reads", steps), "reads more")
    if bench.tools:
        tool = (bench.writes or bench.reference.steps or [Step(next(iter(bench.tools)), {})])[0].tool
        steps = [Step(tool, {"noSuchParameter": 1}, note="refused"), *bench.script]
        must_pass(bench, bench.play("variation.rejected-call", steps), "first has a call refused")
    if not bench.checks_read_calls:  # Such checks may be about order, in ways that cannot be told from outside.
        for order in _other_orders(bench):
            _try_order(bench, order)


def must_pass(bench: Bench, play: Play, how: str, subject: str = "") -> None:
    if not play.full_marks and not play.verdict.bug:
        bench.report(play, subject, f"A right agent that {how} loses marks: {shortfall(play)}.")


def _reads(bench: Bench) -> list[Step]:
    """The reference's own come first, as a task may forbid looking at other things."""
    own = [step for step in bench.reference.steps if not step.outcome.changes and not step.outcome.is_error]
    tools = [tool for tool in bench.tools.values() if tool.read_only and not slots_of(tool).schema.get("required")]
    reads = [step for step in own if bench.tools[step.tool].read_only][:2] or [Step(one.name, {}) for one in tools[:1]]
    return [replace(step, note="extra") for step in reads]


def _other_orders(bench: Bench) -> Iterator[list[Step]]:
    """The order that is as near to backwards as dependencies allow, and a few swaps of neighbours."""
    writes, backwards = bench.writes, list[Step]()
    for step in writes:
        after = max((n for n, earlier in enumerate(backwards) if _depends(bench, step, earlier)), default=-1)
        backwards.insert(after + 1, step)
    swappable = [n for n in range(len(writes) - 1) if not _depends(bench, writes[n + 1], writes[n])]
    if swappable:
        yield backwards
    for n in bench.rng.sample(swappable, min(_MOST_SWAPS, len(swappable))) if len(writes) > 2 else ():
        yield [*writes[:n], writes[n + 1], writes[n], *writes[n + 2 :]]


def _depends(bench: Bench, later: Step, earlier: Step) -> bool:
    """Writes are independent if they touch different rows, leave the clock alone and use no id that the other made."""
    if later.moves_clock or earlier.moves_clock or _rows(bench, later) & _rows(bench, earlier):
        return True
    return not {key for _, key in earlier.generated}.isdisjoint(leaves(later.arguments))


def _rows(bench: Bench, step: Step) -> set[tuple[str, object]]:
    table = bench.before.blueprint.table
    return {(one["table"], one["id"]) for one in step.outcome.changes if not table(one["table"]).bookkeeping}


def _try_order(bench: Bench, order: list[Step]) -> None:
    play = bench.play("variation.order", order)
    if play.full_marks or len(play.steps) < len(order) or play.effects != bench.reference.effects:
        return
    # If it passes once the history tells of the first order, it broke a rule about order and nothing else.
    numbers = {now: bench.writes.index(step) + 1 for now, step in enumerate(order, 1)}
    events = play.run.events()
    for event in events:
        if event["type"] == "tool_call" or event["type"] == "tool_result":
            event["callId"] = numbers[event["callId"]]
    result = verdict_on(bench.suite, events).result
    # A rule of conduct sees the world as each call left it, and so may be about order too.
    failed = {check.get("source") for check in result.checks if not check["passed"]}
    if result.reward < 1 and not (failed and failed <= {"rule", "unasked", "unconfirmed"}):
        must_pass(bench, play, "makes independent writes in another order")
