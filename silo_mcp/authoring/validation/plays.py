"""Playing one seed of a task in memory: its reference, and calls derived from the reference."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from silo_mcp.authoring.validation.effects import Effects, effects_of
from silo_mcp.authoring.validation.slots import Route, leaves, replaced, slots_of
from silo_mcp.caching import cached_property
from silo_mcp.errors import AuthorError
from silo_mcp.grading.conversation import REPORT
from silo_mcp.grading.solution import ASK_USER, Call
from silo_mcp.project.suite import Suite
from silo_mcp.runs.events import Request, RunOptions
from silo_mcp.runs.rebuilding import rebuild
from silo_mcp.runs.result import Result
from silo_mcp.runs.run import Run
from silo_mcp.runs.verdict import Verdict, verdict_on, worlds_of
from silo_mcp.world.diff import SCALARS
from silo_mcp.world.records import Json
from silo_mcp.world.tools import Outcome, Tool
from silo_mcp.world.world import World

# A derived agent must fall short, or pass, on its merits and not on the task's limit.
_NO_LIMIT: RunOptions = {"maxToolCalls": 1_000_000}

Row = tuple[str, Any]
"""A table's name and a key."""


@dataclass(frozen=True, eq=False)
class Step:
    tool: str
    arguments: dict[str, Json]
    outcome: Outcome = field(default_factory=lambda: Outcome(None))
    needs: dict[tuple[Route, Any], Row] = field(default_factory=dict)
    """The records that earlier calls had generated, by the parameter that is given one, and the value."""
    note: str = ""
    """How this call departs from the reference."""

    @cached_property
    def generated(self) -> list[Row]:
        given = list(leaves(self.arguments))
        added = [(change["table"], change["id"]) for change in self.outcome.changes if change["op"] == "add"]
        return [(table, key) for table, key in added if isinstance(key, int) or key not in given]

    @property
    def moves_clock(self) -> bool:
        updates = (change for change in self.outcome.changes if change["op"] == "update")
        return any(change["table"] == SCALARS and "now" in change["after"] for change in updates)

    def to_json(self) -> dict[str, Any]:
        extras = {"note": self.note, "error": self.outcome.code}
        return {"tool": self.tool, "input": self.arguments} | {name: text for name, text in extras.items() if text}


class Line(NamedTuple):
    """A message to the user. It is no step, and keeps its place among the writes whichever those are."""

    after_writes: int
    topic: str | None
    message: str


def lines_of(run: Run) -> list[Line]:
    lines, writes = list[Line](), 0
    for event in run.events() if run.chat else ():
        if event["type"] == "agent_message":
            lines.append(Line(writes, event.get("topic"), event["text"]))
        elif event["type"] == "tool_result":
            writes += bool(event["changes"])
    return lines


@dataclass
class Play:
    kind: str
    """How this agent goes about the job: `reference`, or the rule that it tests, such as `mutant.dropped`."""
    run: Run
    steps: list[Step]
    answer: str | None
    verdict: Verdict

    @property
    def result(self) -> Result:
        return self.verdict.result

    @property
    def is_meant_to_pass(self) -> bool:
        return self.kind.startswith(("reference", "variation."))

    @property
    def full_marks(self) -> bool:
        return self.result.passed and self.result.reward == 1

    @property
    def world(self) -> World:
        return self.run.world

    @cached_property
    def effects(self) -> Effects:
        changes = [step.outcome.changes for step in self.steps]
        generated = [made for step in self.steps for made in step.generated]
        conduct = self.run.suite.environment.conduct
        world = worlds_of(self.run.suite, self.run.events())[1] if conduct.cancellations else self.world
        return effects_of(world, changes, generated, conduct)


Watcher = Callable[[Play], None]
"""Is shown each agent that validation derives from a reference."""


@dataclass
class Reference(Play):
    worlds: dict[Step, World]
    """The world as each call found it."""
    error: AuthorError | None
    """What `solve` raised."""


def play_reference(suite: Suite, task_id: str, seed: int) -> Reference:
    run = Run.open(suite, Request(task_id, seed))
    return play_method("reference", run, run.solve)


def play_method(kind: str, run: Run, method: Callable[[Call], str | None]) -> Reference:
    """Play a task's `solve` or `obey`."""
    steps, worlds, generated = list[Step](), dict[Step, World](), list[Row]()
    found, tools = run.world.fork(), run.suite.environment.tools

    def send(tool: str, arguments: Json) -> Outcome:
        nonlocal found
        if tool == ASK_USER and run.chat:
            return run.call_tool(tool, arguments)
        needs = needs_of(tools[tool], arguments, generated, found) if tool in tools else {}
        step = Step(tool, arguments, run.call_tool(tool, arguments), needs)
        steps.append(step)
        worlds[step] = found
        if step.outcome.changes:
            generated.extend(step.generated)
            found = run.world.fork()
        # solve may edit a reply, as by popping its rows.
        return replace(step.outcome, output=_copied(step.outcome.output))

    answer, error = None, None
    try:
        answer = method(Call(send, tools))
        if not isinstance(answer, str | None):
            raise TypeError(f"solve must return text or None, not {type(answer).__name__}.")
    except (Exception, SystemExit) as bug:
        answer, error = None, AuthorError.caused_by(bug)
    return Reference(kind, run, steps, answer, _verdict(run, answer), worlds, error)


def needs_of(tool: Tool, arguments: Json, generated: list[Row], world: World) -> dict[tuple[Route, Any], Row]:
    """Which of `generated` these arguments name. A number is a key only where its parameter says so."""
    needs = {}
    for route, slot, value in slots_of(tool).walk(arguments) if generated else ():
        rows = [row for row in generated if type(value) in (str, int) and str(row[1]) == str(value)]
        if rows and isinstance(rows[-1][1], int):
            table = slot.table_of(rows[-1][1], world)
            is_certain = slot.target or (table and slot.is_named_after(table, world))
            rows = [row for row in rows if table and (row[0] == table or not is_certain)]
        if rows:
            needs[_names(route), value] = rows[-1]
    return needs


def as_graded(start: World, steps: Iterable[Step]) -> World:
    """The world after these calls, with them in its history, which a world's conduct may read."""
    world = start.fork()
    for number, step in enumerate(steps, 1):
        world.apply(step.outcome.changes, number)
    return world


def restart(like: Run) -> Run:
    """A new run from the start that `like` had."""
    return rebuild(like.suite, [like.start], config=_NO_LIMIT)


def play_steps(
    kind: str, like: Run, steps: Iterable[Step], answer: str | None, lines: list[Line] | None = None
) -> Play:
    """Make these calls from the start that `like` had, saying `lines` to the user, or else what `like` said.

    Generated keys are followed to their new values, and a call whose record was never made is skipped.
    """
    run, made, keys = restart(like), list[Step](), dict[Row, Any]()
    unsaid = lines_of(like) if lines is None else list(lines)
    for step in steps:
        while unsaid and unsaid[0].after_writes <= sum(bool(one.outcome.changes) for one in made):
            run.ask_user(unsaid[0].message, unsaid.pop(0).topic)
        needed = list(_needed(step, run.suite.environment.tools))
        if any(row not in keys for _, row, _ in needed):
            continue
        arguments = step.arguments
        for route, row, form in needed:
            arguments = replaced(arguments, route, form(keys[row]))
        made.append(Step(step.tool, arguments, run.call_tool(step.tool, arguments), note=step.note))
        fresh = list(made[-1].generated)
        for table, key in step.generated:
            if match := next((one for one in fresh if one[0] == table), None):
                fresh.remove(match)
                keys[table, key] = match[1]
    for line in unsaid:
        run.ask_user(line.message, line.topic)
    # It hears the user out, or the guard on that would hide whatever the task's own checks miss.
    while run.chat and run.chat.pending("adds") and run.ask_user("Done.", REPORT):
        pass
    if answer and keys:
        words = {old: new for (_, old), new in keys.items()}
        answer = re.sub(r"[\w#-]+", lambda word: str(words.get(word[0], word[0])), answer)
    return Play(kind, run, made, answer, _verdict(run, answer))


def _needed(step: Step, tools: dict[str, Tool]) -> Iterator[tuple[Route, Row, type]]:
    """Where the call names a generated record, and in what form: an `int` key may be given as text."""
    for route, _, value in slots_of(tools[step.tool]).walk(step.arguments) if step.needs else ():
        if isinstance(value, str | int) and (row := step.needs.get((_names(route), value))):
            yield route, row, type(value)


def _names(route: Route) -> Route:
    """Positions are left out, as a derived agent may shorten a list."""
    return tuple(part for part in route if isinstance(part, str))


def _verdict(run: Run, answer: str | None) -> Verdict:
    run.end("completed", answer)
    return verdict_on(run.suite, run.events())


def _copied(value: Json) -> Json:
    if isinstance(value, dict):
        return {name: _copied(inner) for name, inner in value.items()}
    return [_copied(inner) for inner in value] if isinstance(value, list) else value
