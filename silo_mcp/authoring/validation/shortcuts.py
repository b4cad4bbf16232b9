"""Wrong agents that read nothing: one replays what worked for the same prompt, and one takes the highest id.

Either passes now and then by luck, so they are played on seeds of their own until their rate is clear.

A task is exempt if it is `easy`, a gold task or the same on every seed, or if it states no `difficulty` in a world with
no rule of conduct.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice
from math import comb
from typing import Any

from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.places import place_of_task
from silo_mcp.authoring.validation.plays import Play, Reference, Row, Step, Watcher, play_reference, play_steps
from silo_mcp.authoring.validation.slots import replaced, slots_of
from silo_mcp.authoring.validation.wording import mentions
from silo_mcp.errors import AuthorError
from silo_mcp.grading.gold_task import GoldTask
from silo_mcp.grading.task import Task
from silo_mcp.project.suite import Situation, Suite, TaskClass
from silo_mcp.runs.events import Request
from silo_mcp.runs.run import Run
from silo_mcp.world.records import key_of
from silo_mcp.world.tools import Tool

_ALONE, _AS_TWINS = 0.25, 0.55
"""The share of new seeds that a short cut may pass."""
_MOST_SEEDS = 48
_FALSE_ALARM = 0.002
"""How unlikely the passes must be, at the permitted rate, before they are reported."""
_WORD = re.compile(r"[\w#-]+")


def twins_of(suite: Suite, task: TaskClass) -> list[TaskClass]:
    """The tasks whose prompts have this one's template, itself included."""
    return [one for one in suite.tasks.values() if one.prompt.split() == task.prompt.split()]


class Shortcuts:
    def __init__(self, suite: Suite, watch: Watcher) -> None:
        self.suite, self.watch = suite, watch
        self._references: dict[tuple[str, int], Reference | None] = {}

    def findings(self, task_ids: list[str]) -> Iterator[Finding]:
        tasks = [
            task for task in map(self.suite.task, task_ids) if self._is_meant_to_be_work(task) and self._varies(task)
        ]
        for twins in dict.fromkeys(tuple(twins_of(self.suite, task)) for task in tasks):
            self._references.clear()
            chosen, limit = [task for task in tasks if task in twins], _AS_TWINS if twins[1:] else _ALONE
            if found := self._too_often(self._replays(twins), limit):
                together = f" of {' and '.join(twin.id for twin in twins)} together" if twins[1:] else ""
                how = "Replaying the calls that worked for the same prompt, with no reads,"
                yield from (self._finding(task, how, together, *found) for task in chosen)
            for task in chosen:
                if found := self._too_often((self._take_highest(task, seed) for seed in count(1)), limit):
                    yield self._finding(task, "Acting on the highest id", "", *found)

    def _finding(self, task: TaskClass, how: str, whose: str, passes: list[Play], seeds: int) -> Finding:
        own = [play for play in passes if play.run.task_id == task.id] or passes
        message, place = (
            f"{how} passes {len(passes)} of {seeds} seeds{whose}.",
            place_of_task(self.suite, task.id, "arrange"),
        )
        calls, is_new = [step.to_json() for step in own[0].steps], not self.suite.environment.conduct.rules
        return Finding(own[0].kind, message, place, "", task.id, [own[0].run.seed], calls, own[0].answer, is_new)

    def _too_often(self, plays: Iterable[Play | None], limit: float) -> tuple[list[Play], int] | None:
        """The plays that passed and the number of seeds, if they are too many. None stands for nothing to try."""
        passes, attempts = list[Play](), 0
        for seeds, play in enumerate(islice(plays, _MOST_SEEDS), 1):
            if play:
                self.watch(play)
                attempts += 1
                passes += [play] if play.full_marks else []
            luck = sum(comb(seeds, n) * limit**n * (1 - limit) ** (seeds - n) for n in range(len(passes), seeds + 1))
            if luck < _FALSE_ALARM:
                return passes, seeds
            is_hopeless = not passes and (attempts >= 3 or seeds >= 10)
            if is_hopeless or (attempts >= 8 and len(passes) <= attempts * limit):
                break
        return None

    def _is_meant_to_be_work(self, task: TaskClass) -> bool:
        """In a first world, with no rules of conduct, the default difficulty claims nothing."""
        is_stated = any("difficulty" in vars(base) for base in task.__mro__ if base is not Task)
        return task.difficulty != "easy" and (is_stated or bool(self.suite.environment.conduct.rules))

    def _varies(self, task: TaskClass) -> bool:
        """A task that is the same on every seed is so by design, and one that is broken has findings of its own."""
        if issubclass(task, GoldTask):
            return False
        first = self._situation(task, 1)
        return bool(first) and any(self._situation(task, seed) != first for seed in range(2, 9))

    def _situation(self, task: TaskClass, seed: int) -> Situation | None:
        try:
            return self.suite.situation(task.id, seed)
        except AuthorError:
            return None

    def _reference(self, task: TaskClass, seed: int) -> Reference | None:
        if (task.id, seed) not in self._references:
            played = play_reference(self.suite, task.id, seed) if self._situation(task, seed) else None
            self._references[task.id, seed] = played if played and played.full_marks else None
        return self._references[task.id, seed]

    def _replays(self, twins: tuple[TaskClass, ...]) -> Iterator[Play | None]:
        first_seen = {one.prompt: (task, 1) for task in twins if (one := self._situation(task, 1))}
        for seed, task in ((seed, task) for seed in count(2) for task in twins):
            situation = self._situation(task, seed)
            earlier = first_seen.setdefault(situation.prompt, (task, seed)) if situation else (task, seed)
            if earlier[1] != seed and (learned := self._reference(*earlier)):
                writes = [step for step in learned.steps if step.outcome.changes]
                yield play_steps(
                    "shortcut.replay", Run.open(self.suite, Request(task.id, seed)), writes, learned.answer
                )
            else:
                yield None

    def _take_highest(self, task: TaskClass, seed: int) -> Play | None:
        """It does as the reference does, but takes a table's last records where that had to find staged ones."""
        situation = self._situation(task, seed)
        added = [(one["table"], one["id"]) for one in situation.changes if one["op"] == "add"] if situation else []
        staged = [row for row in added if situation and not mentions(situation.prompt, row[1])]
        if not staged or not (reference := self._reference(task, seed)):
            return None
        writes, tools = [step for step in reference.steps if step.outcome.changes], self.suite.environment.tools
        start = reference.worlds[reference.steps[0]] if reference.steps else reference.world
        uses = [
            (number, route, row)
            for number, step in enumerate(writes)
            for route, slot, value in slots_of(tools[step.tool]).walk(step.arguments)
            if (row := (slot.table_of(value, start) or "", value)) in staged
        ]
        answered = [row for row in staged if task.asks and row[1] in _WORD.findall(reference.answer or "")]
        sought, guesses = {*(row for _, _, row in uses), *answered}, dict[Row, Any]()
        for table in {table for table, _ in sought}:
            wanted = sorted((key for one, key in sought if one == table), key=_rank, reverse=True)
            # Records that each need their own decision are not found by their ids.
            treatments = {
                tuple(_choices(writes[n], tools) for n, _, row in uses if row == (table, key)) for key in wanted
            }
            if len(treatments) > 1:
                return None
            highest = sorted(map(key_of, start.table(table)), key=_rank, reverse=True)
            guesses |= {(table, key): guess for key, guess in zip(wanted, highest, strict=False)}
        if not sought or guesses.keys() != sought:
            return None
        for number, route, row in uses:
            writes[number] = replace(writes[number], arguments=replaced(writes[number].arguments, route, guesses[row]))
        words = {row[1]: guesses[row] for row in answered}
        answer = reference.answer and _WORD.sub(lambda word: words.get(word[0], word[0]), reference.answer)
        return play_steps("shortcut.highest-id", reference.run, writes, answer)


def _choices(step: Step, tools: dict[str, Tool]) -> tuple[Any, ...]:
    values = slots_of(tools[step.tool]).walk(step.arguments)
    return step.tool, *(value for _, slot, value in values if "enum" in slot.schema or isinstance(value, bool))


def _rank(key: Any) -> tuple[int, str]:
    return len(str(key)), str(key)
