"""Playing one seed of a task in memory: its reference, and calls derived from the reference."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from silo_mcp.authoring.validation.effects import Effects, effects_of
from silo_mcp.authoring.validation.slots import leaves
from silo_mcp.caching import cached_property
from silo_mcp.errors import AuthorError
from silo_mcp.grading.solution import Call
from silo_mcp.project.suite import Suite
from silo_mcp.runs.events import Request, RunOptions
from silo_mcp.runs.rebuilding import rebuild
from silo_mcp.runs.result import Result
from silo_mcp.runs.run import Run
from silo_mcp.runs.verdict import Verdict, judge
from silo_mcp.world.diff import SCALARS
from silo_mcp.world.records import Json
from silo_mcp.world.tools import Outcome
from silo_mcp.world.world import World

# A derived agent must fall short, or pass, on its merits and not on the task's limit.
_NO_LIMIT: RunOptions = {"maxToolCalls": 1_000_000}


@dataclass(frozen=True, eq=False)
class Step:
    tool: str
    arguments: dict[str, Json]
    outcome: Outcome = field(default_factory=lambda: Outcome(None))
    needs: frozenset[Any] = frozenset()
    """The keys that earlier calls had generated."""
    note: str = ""
    """How this call departs from the reference."""

    @cached_property
    def generated(self) -> list[tuple[str, Any]]:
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


@dataclass
class Play:
    run: Run
    steps: list[Step]
    answer: str | None
    verdict: Verdict

    @property
    def result(self) -> Result:
        return self.verdict.result

    @property
    def full_marks(self) -> bool:
        return self.result.passed and self.result.reward == 1

    @property
    def world(self) -> World:
        return self.run.world

    @cached_property
    def effects(self) -> Effects:
        changes = [step.outcome.changes for step in self.steps]
        return effects_of(self.world, changes, [made for step in self.steps for made in step.generated])


@dataclass
class Reference(Play):
    worlds: dict[Step, World]
    """The world as each call found it."""
    error: AuthorError | None
    """What `solve` raised."""


def play_reference(suite: Suite, task_id: str, seed: int) -> Reference:
    run, steps, worlds = Run.open(suite, Request(task_id, seed)), list[Step](), dict[Step, World]()
    generated: frozenset[Any] = frozenset()
    found = run.world.fork()

    def send(tool: str, arguments: Json) -> Outcome:
        nonlocal generated, found
        step = Step(tool, arguments, run.call_tool(tool, arguments), generated)
        steps.append(step)
        worlds[step] = found
        if step.outcome.changes:
            generated |= {key for _, key in step.generated if isinstance(key, str)}
            found = run.world.fork()
        # solve may edit a reply, as by popping its rows.
        return replace(step.outcome, output=_with_keys(step.outcome.output, {}))

    answer, error = None, None
    try:
        answer = run.solve(Call(send))
        if not isinstance(answer, str | None):
            raise TypeError(f"solve must return text or None, not {type(answer).__name__}.")
    except (Exception, SystemExit) as bug:
        answer, error = None, AuthorError.caused_by(bug)
    return Reference(run, steps, answer, _verdict(run, answer), worlds, error)


def play_steps(like: Run, steps: Iterable[Step], answer: str | None) -> Play:
    """Make these calls from the start that `like` had.

    Generated keys are followed to their new values, and a call whose record was never made is skipped.
    """
    run, made = rebuild(like.suite, [like.start], config=_NO_LIMIT), list[Step]()
    keys: dict[Any, Any] = {}
    for step in steps:
        needed = step.needs.intersection(leaves(step.arguments)) if step.needs else step.needs
        if not needed <= keys.keys():
            continue
        arguments = _with_keys(step.arguments, {key: keys[key] for key in needed}) if needed else step.arguments
        made.append(Step(step.tool, arguments, run.call_tool(step.tool, arguments), note=step.note))
        fresh = list(made[-1].generated)
        for table, key in step.generated:
            if match := next((one for one in fresh if one[0] == table), None):
                fresh.remove(match)
                keys.setdefault(key, match[1])
    if answer and keys:
        answer = re.sub(r"[\w#-]+", lambda word: str(keys.get(word[0], word[0])), answer)
    return Play(run, made, answer, _verdict(run, answer))


def _verdict(run: Run, answer: str | None) -> Verdict:
    run.end("completed", answer)
    return judge(run.suite, run.events())


def _with_keys(value: Json, keys: dict[Any, Any]) -> Json:
    if isinstance(value, dict):
        return {name: _with_keys(inner, keys) for name, inner in value.items()}
    if isinstance(value, list):
        return [_with_keys(inner, keys) for inner in value]
    return keys.get(value, value)
