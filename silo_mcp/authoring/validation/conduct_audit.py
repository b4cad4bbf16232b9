"""Whether a world has rules of conduct where it needs them, and whether each of them can fire."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

from silo_mcp.authoring.validation.bench import Bench
from silo_mcp.authoring.validation.courtesies import Annotator
from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.misconduct import refuses
from silo_mcp.authoring.validation.places import place_of, place_of_error
from silo_mcp.authoring.validation.plays import Play, Step, as_graded
from silo_mcp.authoring.validation.sampling import Sampler
from silo_mcp.errors import AuthorError
from silo_mcp.grading.acts import Rule, acts_of
from silo_mcp.grading.answer import CallMade
from silo_mcp.project.suite import Suite
from silo_mcp.text import listing
from silo_mcp.world.tools import Tool
from silo_mcp.world.world import World

_CALLS_IN_A_WALK = 40
_FEWEST_WALKS, _MOST_WALKS = 4, 40


class ConductAudit:
    """Learns from each task's audit, and then tries on their starting worlds the rules that no agent has broken."""

    def __init__(self, suite: Suite) -> None:
        self.environment, self.annotator = suite.environment, Annotator()
        self.never_broken: list[str] = []
        """No finding: a rule may be sound and take more cunning to break than trial calls have."""
        self._broken: set[str] = set()
        self._unruled: list[str] = []
        self._starts: list[tuple[World, dict[str, list[Any]]]] = []
        self._writers = defaultdict[type, dict[str, None]](dict)
        """By record class, the tools that were seen to write one."""

    def see_task(self, bench: Bench) -> None:
        self._starts.append((bench.before, bench.job))
        if refuses(bench.reference) and not bench.yielded.rules:
            self._unruled.append(bench.task_id)

    def see_play(self, play: Play) -> None:
        self._broken.update(check["label"] for check in play.result.checks if not check["passed"])
        self._see_steps(play.steps)

    def findings(self, *, saw_every_task: bool) -> Iterator[Finding]:
        rules, crashed = self.environment.conduct.rules, set[str]()
        if not rules and self._unruled:
            message = (
                f"The world has no rule of conduct, so what {listing(self._unruled)} must refuse may pass if undone."
            )
            yield Finding("conduct.missing", message, place_of(self.environment.world_class), warning=True)
        starts, rng = self._starts or [(self.environment.world(), {})], Random(self.environment.name)
        for number in range(_MOST_WALKS if rules else 0):
            unbroken = [rule for rule in rules if rule.label not in self._broken | crashed]
            if number >= _FEWEST_WALKS and not (unbroken and saw_every_task):
                break
            start, job = starts[number % len(starts)]
            steps = self._walk(start, job, rng, unbroken if number >= _FEWEST_WALKS else [])
            for rule, finding in self._apply(rules, start, steps):
                if rule.label not in crashed:
                    crashed.add(rule.label)
                    yield finding
        self.never_broken = [one.label for one in rules if saw_every_task and one.label not in self._broken | crashed]

    def _tools_for(self, rule: Rule) -> list[str]:
        return [
            tool for kind, tools in self._writers.items() if issubclass(kind, rule.kinds or object) for tool in tools
        ]

    def _see_steps(self, steps: list[Step]) -> None:
        for step in steps:
            for change in step.outcome.changes:
                self._writers[self.environment.blueprint.table(change["table"]).record][step.tool] = None

    def _walk(self, start: World, job: dict[str, list[Any]], rng: Random, sought: list[Rule]) -> list[Step]:
        """Random calls, often on the job's records or those just written, with tools that the `sought` rules watch."""
        world, steps = start.fork(), list[Step]()
        near = {table: list(keys) for table, keys in job.items()}
        watched = Counter[str]()
        for tools in map(self._tools_for, sought):
            watched.update(dict.fromkeys(tools, 200 // max(len(tools), 1)))
        writers: list[Tool] = [tool for tool in self.environment.tools.values() if not tool.read_only]
        weights = [1 + watched[tool.name] for tool in writers]
        for tool in rng.choices(writers, weights, k=_CALLS_IN_A_WALK) if writers else ():
            arguments = Sampler(world, rng, near if rng.random() < 0.5 else None).arguments(tool)
            if (outcome := world.call(tool.name, arguments)).changes:
                steps.append(Step(tool.name, arguments, outcome))
            for change in outcome.changes:
                if change["op"] != "remove":
                    near.setdefault(change["table"], []).append(change["id"])
        self._see_steps(steps)
        return steps

    def _apply(self, rules: list[Rule], start: World, steps: list[Step]) -> Iterator[tuple[Rule, Finding]]:
        """Notes the rules that these calls break, and gives those that crash."""
        calls = [CallMade(n, step.tool, step.arguments, False, step.outcome.output) for n, step in enumerate(steps, 1)]
        for act in acts_of(start, as_graded(start, steps), calls):
            for rule in rules:
                try:
                    self._broken.update([rule.label] if rule.breaches(act) else [])
                except Exception as bug:
                    error, made = AuthorError.caused_by(bug), [step.to_json() for step in steps[: act.call]]
                    made[-1]["note"] = "the rule raised"
                    message, place = f"The rule '{rule.label}' raised {error.message}", place_of(rule.test)
                    yield rule, Finding("conduct.crash", message, place_of_error(error, place), _name(rule), calls=made)


def _name(rule: Rule) -> str:
    return getattr(rule.test, "__name__", rule.label)
