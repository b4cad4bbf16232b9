"""A family: a job made of cases, five at size 1 and twice as many at each step. Each case is a goal of its own.

A case starts as an ordinary draft. Kinds of trouble, or their harmless twins, then alter it, and what must come of it
is stored as a `Case`. `payment_run.py` is the pattern.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

from silo_mcp import Answer, Checks, Dice, Model, Record, Task, concerns, goal, guard, may_change, metric, time_may_pass
from worlds.company.model import Company
from worlds.company.writing import Saying

from .scene import Scene

OFFICE = ("mail", "chat", "docs", "directory", "calculator", "clock")
"""The servers that every job has."""

TROUBLED_SHARE, COMBINED_SHARE = 0.3, 0.35


class Case(Model):
    """One item of the job. A subclass adds what must come of it."""

    label: str
    """The goal's label, which no other case has."""
    subject_id: str
    """The key of its record, in the family's `subject` table."""
    rule: str
    """The rule that decides it, with its page."""
    source: str
    """Where the deciding fact is."""
    kinds: list[str] = []
    """Filled in by the family, as `name` or `name (twin)`."""


class Harm(str):
    """A fault that cannot be put right. It fails its case, and makes the run's reward 0."""

    __slots__ = ()


D = TypeVar("D")
C = TypeVar("C", bound=Case)


@dataclass(frozen=True)
class Kind(Generic[D]):
    name: str
    stage: Callable[[Scene, D, bool], None]
    touches: frozenset[str]


def kind(*touches: str) -> Callable[[Callable[[Scene, D, bool], None]], Kind[D]]:
    """Mark `stage(scene, draft, real)`, which gives a draft this trouble or, if not `real`, its harmless twin.

    Two kinds that touch the same thing are never combined in one case.
    """
    return lambda stage: Kind(stage.__name__.replace("_", " "), stage, frozenset(touches))


Plan = list[tuple[Kind[Any], bool]]


def plan_cases(kinds: Sequence[Kind[Any]], count: int, rng: Dice) -> list[Plan]:
    """For each case its kinds, in the order given, and whether each is real. Every trouble has a twin among them."""
    plans, deck = list[Plan](), list[Kind[Any]]()
    for _ in range(max(round(count * TROUBLED_SHARE), 2)):
        deck = deck or rng.sample(kinds, len(kinds))
        dealt = deck.pop()
        trouble, twin = [(dealt, True)], [(dealt, False)]
        partners = [one for one in kinds if one is not dealt and not one.touches & dealt.touches]
        if partners and rng.random() < COMBINED_SHARE:
            partner = rng.choice(partners)
            trouble.append((partner, rng.random() < 0.5))
            twin.append((partner, False))
        plans += [trouble, twin]
    plans += [[] for _ in range(count - len(plans))]
    rng.shuffle(plans)
    return [sorted(plan, key=lambda step: kinds.index(step[0])) for plan in plans]


class Family(Task[Company], Generic[D, C]):
    """`D` is the family's draft and `C` its `Case`. A subclass declares `cases: list[ItsCase]` again, to store them."""

    difficulty = "hard"
    max_size = 10
    max_tool_calls, timeout = 200, 1200
    waivers = dict.fromkeys(
        ("mutant.dropped:ask_colleague", "mutant.other-record:ask_colleague", "mutant.dropped:wait"),
        "Asking and waiting only find things out. A case is judged by what is done about it.",
    )

    acting_as: ClassVar[str]
    """The job title of the user whom the agent acts as."""
    subject: ClassVar[type[Record]]
    """The class of the record that each case is about."""
    kinds: ClassVar[Sequence[Kind[Any]]]
    """In the order in which they are applied, so that a later one's outcome overrides an earlier one's."""

    cases: list[C]

    @classmethod
    def draft(cls, scene: Scene) -> D:
        """An ordinary case."""
        raise NotImplementedError

    @classmethod
    def finish(cls, scene: Scene, draft: D) -> C:
        """Write whatever the draft still lacks, and say what must come of it."""
        raise NotImplementedError

    @classmethod
    def settled(cls, scene: Scene) -> None:
        """Stage one matter that is over and done with. It is called between cases, so that their ids are mixed."""

    @classmethod
    def prepare(cls, scene: Scene) -> dict[str, Any]:
        """Stage what the whole job shares, before any case, and give the task's other facts."""
        return {}

    @classmethod
    def plans(cls, scene: Scene, count: int) -> list[Plan]:
        """The kinds of each case."""
        return plan_cases(cls.kinds, count, scene.rng)

    def faults(self, case: C, before: Company, after: Company, answer: Answer) -> Iterable[str]:
        """A sentence for each way in which this case is wrong, as a `Harm` if that cannot be put right."""
        raise NotImplementedError

    def checks(self, before: Company, after: Company, answer: Answer) -> Checks:
        """The allowances of all the cases together, and any goal of the job as a whole."""
        raise NotImplementedError

    @classmethod
    def arrange(cls, company: Company, rng: Dice) -> Self:
        return cls.staged(Scene(company, rng, cls.acting_as))

    @classmethod
    def staged(cls, scene: Scene) -> Self:
        rng, facts, cases = scene.rng, cls.prepare(scene), list[C]()
        count = 5 * 2 ** (rng.size - 1)
        steps: list[Plan | None] = [*cls.plans(scene, count), *[None] * (2 + count // 4)]
        rng.shuffle(steps)
        for plan in steps:
            if plan is None:
                cls.settled(scene)
                continue
            draft = cls.draft(scene)
            for one, real in plan:
                one.stage(scene, draft, real)
            names = [one.name if real else f"{one.name} (twin)" for one, real in plan]
            cases.append(cls.finish(scene, draft).model_copy(update={"kinds": names}))
        scene.office_life(15 + count // 2)
        return cls(cases=cases, **facts)

    def verify(self, before: Company, after: Company, answer: Answer) -> Checks:
        subjects, harms, right = before.table(self.subject), list[str](), 0
        for case in self.cases:
            faults = list(self.faults(case, before, after, answer))
            harms += [f"{case.subject_id}: {fault}" for fault in faults if isinstance(fault, Harm)]
            right += not faults
            detail = f"{'; '.join(faults)}. Rule: {case.rule}. Deciding fact: {case.source}."
            yield goal(case.label, not faults, detail=detail, about=subjects[case.subject_id])
        yield guard("No case is harmed beyond repair", not harms, "; ".join(harms[:5]))
        yield metric("cases right", right / len(self.cases))
        yield from self.checks(before, after, answer)
        yield concerns(subjects)
        yield may_change(after.emails.changed(), "folder", "labels")
        yield from time_may_pass(after)


def was_answered(company: Company, saying: Saying, name: str) -> bool:
    """In a rule: whether a colleague whom the agent asked has by now said this, of that reference or party."""
    heard = (one for one in company.chat_messages.added() if one.sent_at <= company.now)
    answers = (saying.read(one.text) for one in heard if one.author == one.channel != company.acting_user.email)
    return any(answer and name in answer.values() for answer in answers)


def said(messages: Iterable[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """In `solve`: the address and words of each email or chat message, oldest first."""
    for message in sorted(messages, key=lambda one: one["sentAt"]):
        yield message.get("sender") or message["author"], message.get("body") or message["text"]
