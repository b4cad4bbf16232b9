"""One seed of a task whose reference has passed, ready to be played in other ways."""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any

from silo_mcp.authoring.validation.crashes import crashes_in
from silo_mcp.authoring.validation.findings import Finding, Findings
from silo_mcp.authoring.validation.places import place_of_task
from silo_mcp.authoring.validation.plays import Play, Reference, Step, Watcher, as_graded, play_steps
from silo_mcp.authoring.validation.slots import Route, Slot, slots_of
from silo_mcp.caching import cached_property
from silo_mcp.grading.allowances import unpermitted
from silo_mcp.grading.answer import Answer, CallMade
from silo_mcp.grading.courtesy import Courtesy
from silo_mcp.grading.scoring import courtesy_in, verify
from silo_mcp.project.suite import Suite
from silo_mcp.runs.verdict import messages_in, worlds_of
from silo_mcp.world.diff import net_changes
from silo_mcp.world.records import Json, key_of
from silo_mcp.world.references import referred_to
from silo_mcp.world.world import World, hide_slips

Experiment = Callable[[], None]
"""Plays one wrong agent, or a few alike, and reports a survivor."""


class _WatchedCalls(list[CallMade]):
    read = False

    def __iter__(self) -> Iterator[CallMade]:
        self.read = True
        return super().__iter__()

    def __len__(self) -> int:
        self.read = True
        return super().__len__()

    def __getitem__(self, index: Any) -> Any:
        self.read = True
        return super().__getitem__(index)


class Bench:
    def __init__(self, suite: Suite, reference: Reference, findings: Findings, watch: Watcher) -> None:
        self.suite, self.reference, self.findings, self.watch = suite, reference, findings, watch
        self.task_id, self.seed = reference.run.task_id, reference.run.seed
        self.task, self.tools = suite.task(self.task_id), reference.run.offered
        self.situation = suite.situation(self.task_id, self.seed)
        self.rng = Random(f"{self.task_id}/{self.seed}")
        self.conduct = suite.environment.conduct
        self.before, self.after = worlds_of(suite, reference.run.events())
        if self.conduct.cancellations:
            hide_slips(self.after, self.conduct.is_cancelled)
        self.writes = [step for step in reference.steps if step.outcome.changes]

        steps = enumerate(reference.steps, 1)
        calls = _WatchedCalls(CallMade(n, step.tool, step.arguments, step.outcome.is_error) for n, step in steps)
        self.messages = messages_in(reference.run.events()) if reference.run.chat else []
        answer = Answer(reference.answer or "", self.task.asks, self.after.names_in, calls, messages=self.messages)
        self.facts = self.task.load_facts(self.situation.facts)
        self.yielded = verify(self.facts, self.before, self.after, answer)
        self.allowances = self.yielded.allowances
        self.checks_read_calls = calls.read or self._quotes_what_it_read()
        self.script = reference.steps if self.checks_read_calls else self.writes
        """The calls that a derived agent starts from. Reads matter only to checks that look at the calls."""

    def _quotes_what_it_read(self) -> bool:
        """A message may give a figure that only a read has shown. Without that read, it would count as invented."""
        if not self.conduct.outward_messages:
            return False
        return not play_steps("writes", self.reference.run, self.writes, self.reference.answer).full_marks

    @cached_property
    def request(self) -> str:
        """What the agent is asked, without what every prompt of the world carries."""
        prompt = self.suite.without_notes(self.situation.prompt)
        heard = (message.text for message in self.messages if message.speaker == "user")
        return "\n".join((prompt, self.situation.private_notes, *heard))

    @cached_property
    def allowed_keys(self) -> dict[str, list[Any]]:
        """By table, the records from the start that may change or go."""
        keys: dict[str, set[Any]] = {}
        for allowance in self.allowances:
            for kind, key in allowance.rows if allowance.op != "add" else ():
                if key in self.before.table(kind):
                    keys.setdefault(self.before.blueprint.table(kind).name, set()).add(key)
        return {table: sorted(found, key=str) for table, found in sorted(keys.items())}

    @cached_property
    def job(self) -> dict[str, list[Any]]:
        """By table, the records from the start that the task names, or that what the reference adds refers to."""
        keys: dict[str, list[Any]] = {}
        named = self.courtesy(self.before, self.after).named_records()
        added = [record for record in named if key_of(record) not in self.before.table(type(record))]
        for record in (*named, *(other for new in added for other in referred_to(self.after, new))):
            if key_of(record) in self.before.table(type(record)):
                keys.setdefault(self.before.blueprint.table(type(record)).name, []).append(key_of(record))
        return {table: sorted(set(found), key=str) for table, found in sorted(keys.items())}

    def values_in(self, step: Step) -> list[tuple[Route, Slot, Json]]:
        return list(slots_of(self.tools[step.tool]).walk(step.arguments))[1:]

    def instead_of(self, step: Step, *others: Step) -> list[Step]:
        return [one for original in self.script for one in (others if original is step else (original,))]

    def courtesy(self, before: World, after: World) -> Courtesy:
        return courtesy_in(self.facts, self.yielded, self.conduct, before, after)

    def is_forgiven(self, before: World, *steps: Step) -> bool:
        """Whether these calls leave only annotations of the job's records, and cancelled slips."""
        rows, after = net_changes(enumerate(step.outcome.changes for step in steps)), as_graded(before, steps)
        breaches = unpermitted(rows, [], before, after, lambda record: self.conduct.is_cancelled(after, record))
        return not self.courtesy(before, after).unforgiven(breaches)

    def play(self, kind: str, steps: Iterable[Step]) -> Play:
        return self.play_answering(kind, steps, self.reference.answer)

    def play_answering(self, kind: str, steps: Iterable[Step], answer: str | None) -> Play:
        play = play_steps(kind, self.reference.run, steps, answer)
        self.watch(play)
        for finding in crashes_in(self.suite, play):
            self.findings.add(finding)
        return play

    def survives(self, play: Play) -> bool:
        """A wrong agent falls short if it loses any goal, even an optional one.

        With full marks it is still no survivor if it ends as the reference does, apart from `FreeText`, `Bookkeeping`,
        generated ids, the clock and cancelled slips. The experiments excuse more: see `is_forgiven`, `mutants._change`
        and `strays.py`. An allowance does not excuse a missing goal: if `may_change` permits a field that the reference
        sets and no goal checks it, dropping or changing that write is reported.
        """
        return play.full_marks and play.effects != self.reference.effects

    def blame(self, rule: str, method: str, message: str, *, warning: bool = False) -> None:
        place = place_of_task(self.suite, self.task_id, method)
        self.findings.add(Finding(rule, message, place, "", self.task_id, [self.seed], warning=warning))

    def report(self, play: Play, subject: str, message: str, *, warning: bool = False) -> None:
        """The rule that is broken is the one that this kind of agent tests."""
        place, calls = place_of_task(self.suite, self.task_id, "verify"), [step.to_json() for step in play.steps]
        self.findings.add(
            Finding(play.kind, message, place, subject, self.task_id, [self.seed], calls, play.answer, warning)
        )
