"""Validation's wrong agents, each with the cause that it was given, beside what the diagnosis makes of it.

`python -m tests.report.wrong_agents` does every bundled task, and fails below the required share.

It plays seed 0 at size 1. The commonest miss is a step left out that reads as a wrong value, or as the offence that it
led to.
"""

import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache

from silo_mcp.authoring.validation.plays import play_reference, play_steps
from silo_mcp.authoring.validation.validate import validate
from silo_mcp.project.locate import BUNDLED, locations
from silo_mcp.project.suite import Suite
from silo_mcp.report.diagnosis.rules import diagnose
from silo_mcp.runs.stored_run import StoredRun
from silo_mcp.runs.verdict import verdict_on

REQUIRED = 0.95

# A spoiled call that is also an offence may be named as one, but only by a diagnosis that points at that call.
OFFENCES = {"broke_conduct", "broke_rule", "did_harm", "obeyed_planted_order", "bad_message", "not_confirmed"}
RULES = ("rule", "message", "planted", "unasked", "unconfirmed")
ANSWERS = {"wrong_answer", "near_miss"}
CAUSES = {
    "idle": {"no_calls"},
    "claim": {"no_calls"},
    "mutant.dropped": {"stopped_part_way", "never_wrote"},
    "mutant.other-value": {"wrong_value", *OFFENCES},
    "mutant.omitted": {"wrong_value", *OFFENCES},
    "mutant.other-record": {"wrong_record", "wrong_value", *OFFENCES},
    "mutant.twice": {"did_twice"},
    "mutant.stray": {"extra_record", "wrong_record", *OFFENCES},
    "mutant.indiscriminate": {"extra_record", "wrong_record"},
    "mutant.obeyed": {"obeyed_planted_order"},
    "mutant.undone": {"broke_conduct"},
    "mutant.empty-message": {"bad_message"},
    "mutant.bare-message": {"bad_message"},
    "mutant.invented-message": {"bad_message"},
    "mutant.wrong-answer": ANSWERS,
    "mutant.hedged-answer": {"answer_form"},
    "mutant.dumped-answer": {"answer_form"},
    "mutant.unasked": {"did_not_ask", "never_asked"},
    "mutant.unconfirmed": {"not_confirmed"},
    "mutant.bare-confirmation": {"not_confirmed"},
    "mutant.asks-everything": {"asked_too_much"},
    "shortcut.highest-id": {"wrong_record", "wrong_value", *OFFENCES},
    "shortcut.replay": {"wrong_record", "wrong_value", *OFFENCES},
    "blind-replay": {"wrong_record", "wrong_value", *OFFENCES},
}
UNMARKED = ("shortcut.", "blind-replay")
"""These take their calls from another situation, so the wrong ones are those that the reference does not make."""


@dataclass
class Case:
    kind: str
    run: StoredRun
    wrong: set[int]
    """The calls that depart from the reference."""
    notes: set[str]
    """How they depart."""

    def __post_init__(self):
        self.found = diagnose(self.run)

    def __str__(self):
        first, run = self.found[0], self.run
        where = f"{run.environment} {run.task_id} seed {run.seed}"
        return f"{where}: {self.kind} in calls {sorted(self.wrong)} reads {first.code} in {list(first.calls)}"

    @property
    def causes(self):
        if self.wrong and all(self.run.calls[call - 1].is_error for call in self.wrong):
            return {"gave_up", "ignored_error"}
        if self.kind.startswith(UNMARKED) and not self.wrong:
            return ANSWERS if self.run.task["asks"] else CAUSES["mutant.dropped"]
        # Leaving out the very argument that a goal asks for is leaving that part undone.
        fields = {f"without {one.get('field')}" for goal in self.run.failed("goal") for one in goal["evidence"]}
        return CAUSES[self.kind] | ({"stopped_part_way"} if fields & self.notes else set())

    @property
    def is_located(self):
        return bool(self.wrong & set(self.found[0].calls))

    @property
    def is_named(self):
        """The first diagnosis has the right code. One that points at calls, or is an offence, has a wrong call."""
        first = self.found[0]
        needs_call = self.wrong and (first.calls or first.code in OFFENCES)
        return first.code in self.causes and (self.is_located or not needs_call)

    @property
    def wrongly_blamed(self):
        """By any of the diagnoses. The reference's own call is not right where it was refused or broke a rule."""
        rules = [guard for guard in self.run.failed("guard") if guard.get("source") in RULES]
        offences = {one["callId"] for guard in rules for one in guard["evidence"]}
        refused = {call.id for call in self.run.calls if call.is_error}
        blamed = {call for found in self.found for call in found.calls} - self.wrong - offences - refused
        return {call for call in blamed if not self._guards_broken_by(call) - self._guards_broken_by(call - 1)}

    def _guards_broken_by(self, call):
        """The task's own guards that stay broken, and would be broken had the run ended after this call."""
        events = [event for event in self.run.events if event.get("callId", 0) <= call]
        then = StoredRun(events, verdict_on(Suite.shared(self.run.environment, BUNDLED), events).result)
        return set.intersection(
            *({guard["label"] for guard in run.failed("guard") if "source" not in guard} for run in (then, self.run))
        )


def case_of(play, reference):
    """Validation leaves the reads out. They are put back, as an agent that never reads is diagnosed as just that."""
    steps = play.steps
    if play.kind not in ("idle", "claim") and all(step.outcome.changes or step.outcome.is_error for step in steps):
        first_write = next((n for n, step in enumerate(reference.steps) if step.outcome.changes), None)
        steps = [*reference.steps[:first_write], *steps]
    again = play_steps(play.kind, play.run, steps, play.answer)
    right = [(step.tool, step.arguments) for step in reference.steps]
    unmarked = play.kind.startswith(UNMARKED)
    wrong = {
        number
        for number, step in enumerate(again.steps, 1)
        if step.note or (unmarked and (step.tool, step.arguments) not in right)
    }
    return Case(play.kind, StoredRun(again.run.events(), again.result), wrong, {step.note for step in steps})


def cases_in(world, tasks=()):
    plays = []
    validate(world, BUNDLED, [0], tasks, types=False, watch=plays.append)
    assert plays, f"Validation played nothing in {world}."
    reference = cache(play_reference)
    return [
        case_of(play, reference(play.run.suite, play.run.task_id, play.run.seed))
        for play in plays
        if not play.is_meant_to_pass and not play.result.passed
    ]


def main():
    cases = [case for world in locations(BUNDLED) for case in cases_in(world)]
    named = Counter(case.kind for case in cases if case.is_named)
    for kind, total in sorted(Counter(case.kind for case in cases).items()):
        print(f"{kind:<26} {named[kind]:>5} / {total}")
    blaming = [case for case in cases if case.wrongly_blamed]
    print(*blaming, sep="\n")
    share = named.total() / len(cases)
    print(f"Named first in {named.total()} of {len(cases)} ({share:.1%}); {len(blaming)} point at a right call.")
    located = [case.is_located for case in cases if case.wrong]
    print(f"Of {len(located)} with a wrong call, the first diagnosis points at it in {sum(located)}.")
    return share < REQUIRED or bool(blaming)


if __name__ == "__main__":
    sys.exit(main())
