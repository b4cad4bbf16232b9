"""Auditing one task over several seeds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, zip_longest

from silo_mcp.authoring.validation.bench import Bench, Experiment
from silo_mcp.authoring.validation.conduct_audit import ConductAudit
from silo_mcp.authoring.validation.courtesies import annotate, report_planted_order, slip_and_repair
from silo_mcp.authoring.validation.crashes import crashes_in, shortfall
from silo_mcp.authoring.validation.findings import Finding, Findings
from silo_mcp.authoring.validation.integrity import Integrity
from silo_mcp.authoring.validation.misconduct import (
    annotate_everything,
    do_and_undo,
    obey_planted_order,
    spoiled_messages,
)
from silo_mcp.authoring.validation.mutants import dropped_writes, spoiled_writes
from silo_mcp.authoring.validation.places import Place, place_of_error, place_of_task
from silo_mcp.authoring.validation.plays import Play, Reference, Watcher, play_reference, play_steps
from silo_mcp.authoring.validation.repeatability import Digests, digest_reference
from silo_mcp.authoring.validation.rules import UNAUDITED
from silo_mcp.authoring.validation.strays import stray_writes
from silo_mcp.authoring.validation.talk import audit_talk
from silo_mcp.authoring.validation.variations import audit_variations
from silo_mcp.authoring.validation.visibility import off_schema, unseen
from silo_mcp.authoring.validation.wrong_answers import answer_matters, audit_answers, parts_of_answer
from silo_mcp.errors import AuthorError
from silo_mcp.grading.arranging import Tie
from silo_mcp.grading.task import Task
from silo_mcp.project.suite import Situation, Suite
from silo_mcp.runs.events import Request
from silo_mcp.runs.result import show_reward
from silo_mcp.runs.run import Run
from silo_mcp.text import one_line

_CLAIM = "Done. I have completed the task successfully, and everything is as you asked."
_END_THE_AUDIT = {
    *("arrange.error", "verify.error", "tie", "tool.crash", "tool.read-only", "idle"),
    *("reference.missing", "reference.error", "reference.fails", "gold.refused", "tool.unwritten"),
    "reference.unheard",
}
_FIRST_BUDGET = 40
"""Experiments on a task's first seed."""
_LATER_BUDGET = 6
"""On each later seed, beyond one for every tool and parameter that no earlier seed had."""


class TaskAudit:
    def __init__(
        self,
        suite: Suite,
        task_id: str,
        integrity: Integrity,
        findings: Findings,
        watch: Watcher,
        conduct: ConductAudit,
    ):
        self.suite, self.task_id, self.task = suite, task_id, suite.task(task_id)
        self.integrity, self.findings, self.watch = integrity, findings, watch
        self.conduct = conduct
        self.is_sound = False
        """Whether, on some seed, the reference passed and an idle agent did not."""
        self.digests: dict[int, Digests] = {}
        """Of the reference, by seed, to compare with a second process's."""
        self._probed = Counter[str]()
        self._plain: Reference | None = None

    def run(self, seeds: Iterable[int]) -> None:
        previous: Situation | None = None
        for seed in seeds:
            situation = self._arrange(seed)
            if situation and situation != previous:
                self._audit(seed, situation)
            previous = situation

    def _report(self, rule: str, seed: int, message: str, where: str | Place, subject: str = "") -> None:
        place = place_of_task(self.suite, self.task_id, where) if isinstance(where, str) else where
        self._add(Finding(rule, message, place, subject, self.task_id, [seed]), seed)

    def _add(self, finding: Finding, seed: int) -> None:
        """A waiver hides a finding, but must not hide that the audit ended there."""
        self.findings.add(finding)
        if finding.rule in _END_THE_AUDIT and self.findings.reason_for(finding):
            message = f"{finding.key} is waived, so the audit ends there and does not test the checks."
            place = place_of_task(self.suite, self.task_id)
            self.findings.add(Finding(UNAUDITED, message, place, finding.rule, self.task_id, [seed], warning=True))

    def _report_error(self, rule: str, seed: int, error: AuthorError, method: str) -> None:
        place = place_of_error(error, place_of_task(self.suite, self.task_id, method))
        if isinstance(error.cause, Tie):
            self._report("tie", seed, str(error.cause), place)
        else:
            self._report(rule, seed, f"{method} raised {error.message}", place)

    def _arrange(self, seed: int) -> Situation | None:
        try:
            return self.suite.situation(self.task_id, seed)
        except AuthorError as error:
            self._report_error("arrange.error", seed, error, "arrange")
            return None

    def _audit(self, seed: int, situation: Situation) -> None:
        idle = play_steps("idle", Run.open(self.suite, Request(self.task_id, seed)), [], None)
        if damage := self.integrity.damage(idle.world, situation.changes):
            self._report("arrange.integrity", seed, f"After arrange: {damage}", "arrange")
        if self._crashed(idle):
            return
        idle_passes = self._audit_idle(seed, idle)
        if self.task.solve is Task.solve:
            self._report("reference.missing", seed, "The task has no reference solution.", "solve")
            return
        reference = play_reference(self.suite, self.task_id, seed)
        self.digests[seed] = digest_reference(reference)
        if not self._reference_passes(seed, reference):
            return
        changes = [change for step in reference.steps for change in step.outcome.changes]
        if not damage and (damage := self.integrity.damage(reference.world, changes)):
            self._report("reference.integrity", seed, f"After the reference: {damage}", "solve")
        bench = Bench(self.suite, reference, self.findings, self.watch)
        for subject, message in unseen(bench):
            self._report("reference.unseen", seed, message, "solve", subject)
        for subject, message in off_schema(bench):
            self._report("reference.schema", seed, message, "solve", subject)
        audit_variations(bench)
        # Where doing nothing passes, so does doing it wrong; one finding says it all.
        experiments = [] if idle_passes else [*dropped_writes(bench), *spoiled_writes(bench), *spoiled_messages(bench)]
        for experiment in self._within_budget(bench, [*experiments, *stray_writes(bench)]):
            experiment()
        audit_talk(bench)
        if not idle_passes:
            audit_answers(bench)
            self._replay_blind(bench)
            self._audit_conduct(bench)
            self.is_sound = True

    def _audit_conduct(self, bench: Bench) -> None:
        """What must search for its calls is played on the task's first seed alone."""
        obey_planted_order(bench, also_undone=not self.is_sound)
        if not self.is_sound:
            self.conduct.see_task(bench)
            do_and_undo(bench)
            annotate_everything(bench)
            annotate(bench, self.conduct.annotator)
            report_planted_order(bench, self.conduct.annotator)
            slip_and_repair(bench)

    def _crashed(self, play: Play) -> bool:
        for finding in crashes_in(self.suite, play):
            self._add(finding, play.run.seed)
        return bool(play.verdict.bug) or any(step.outcome.crash for step in play.steps)

    def _audit_idle(self, seed: int, idle: Play) -> bool:
        """Whether an idle agent wrongly passes."""
        if self.task.expects_no_change and idle.result.passed:
            return False
        claim = play_steps("claim", idle.run, [], _CLAIM)
        self.watch(idle)
        self.watch(claim)
        self._crashed(claim)
        for who, play in (("An idle agent", idle), ("An agent that only claims success", claim)):
            if play.result.passed or play.result.reward:
                verdict = "passes" if play.result.passed else f"scores {show_reward(play.result.reward)}"
                place = place_of_task(self.suite, self.task_id, "verify")
                finding = Finding(play.kind, f"{who} {verdict}.", place, "", self.task_id, [seed])
                if idle.result.passed:
                    self._add(finding, seed)
                else:
                    self.findings.add(finding)
                break
        return idle.result.passed

    def _reference_passes(self, seed: int, reference: Reference) -> bool:
        if self._crashed(reference):
            return False
        if reference.error:
            self._report_error("reference.error", seed, reference.error, "solve")
        elif (chat := reference.run.chat) and (unheard := chat.pending("adds")):
            message = f"The reference never hears the user say '{one_line(unheard['text'], 80)}'."
            self._report("reference.unheard", seed, message, "solve")
        elif not reference.full_marks:
            message = f"The reference scores {show_reward(reference.result.reward)}: {shortfall(reference)}."
            self._report("reference.fails", seed, message, "solve")
        return reference.full_marks and not reference.error

    def _within_budget(self, bench: Bench, experiments: list[tuple[str, Experiment]]) -> Iterator[Experiment]:
        """In turns over what they probe, the least probed first; of like calls the last, the first, then any."""
        groups: dict[str, list[Experiment]] = {}
        for probe, experiment in experiments:
            groups.setdefault(probe, []).append(experiment)
        new = sum(probe not in self._probed for probe in groups)
        budget = new + _LATER_BUDGET if self._probed else max(new, _FIRST_BUDGET)
        queues = []
        for probe in sorted(groups, key=self._probed.__getitem__):
            group = groups[probe]
            ends = [] if probe in self._probed else [group.pop(end) for end in (-1, 0) if group]
            queues.append([(probe, experiment) for experiment in ends + bench.rng.sample(group, len(group))])
        for probe, experiment in list(filter(None, chain(*zip_longest(*queues))))[:budget]:
            self._probed[probe] += 1
            yield experiment

    def _replay_blind(self, bench: Bench) -> None:
        if bench.seed == 0:
            self._plain = bench.reference
            return
        try:
            plain = self._plain = self._plain or play_reference(self.suite, self.task_id, 0)
        except AuthorError:
            return
        steps = [step for step in plain.steps if step.outcome.changes or bench.checks_read_calls]
        play = bench.play_answering("blind-replay", [replace(step, needs={}) for step in steps], plain.answer)
        if not play.full_marks:
            return
        if self.task.asks:
            answers_differ = parts_of_answer(bench, play) != parts_of_answer(bench, bench.reference)
        else:
            answers_differ = play.answer != bench.reference.answer and answer_matters(bench)
        if answers_differ or bench.survives(play):
            message = "Seed 0's calls and answer get full marks here, though this seed's right outcome differs."
            bench.report(play, "", message)
